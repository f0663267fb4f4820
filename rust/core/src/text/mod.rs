//! When are two pieces of text the same name, or the same word?

mod affixes;
mod fold;
mod han;
mod language;
mod marks;
mod numbers;
mod sentences;
mod stems;
mod words;

pub use fold::{fold, fold_into, plain_letters, written_out};
pub use han::traditional_forms;
pub use language::{Expects, Language, TermId, WordUse};
pub use marks::{Marks, compare_marks};
pub use numbers::{ZEROS, ascii_digit, with_groups_joined};
pub use sentences::sentences;
pub use stems::{cut_stems, snowball_stemmer};
pub use words::{Word, is_cjk, is_unspaced, word_count, words};

/// Raised whenever parsing, folding or stemming would give another index of the same archive.
pub const ANALYSER_VERSION: u32 = 5;

/// The longest start of `text` that has at most `limit` characters.
pub fn truncate(text: &str, limit: usize) -> &str {
    text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end])
}
