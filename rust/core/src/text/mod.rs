//! When are two pieces of text the same name, or the same word?

mod fold;
mod language;
mod marks;
mod sentences;
mod words;

pub use fold::{fold, fold_into};
pub use language::{Expects, Language, TermId, WordUse, cut_stems, snowball_stemmer};
pub use marks::{Marks, compare_marks};
pub use sentences::sentences;
pub use words::{Word, is_unspaced, word_count, words};

/// Raised whenever parsing, folding or stemming would give another index of the same archive.
pub const ANALYSER_VERSION: u32 = 4;

/// The longest start of `text` that has at most `limit` characters.
pub fn truncate(text: &str, limit: usize) -> &str {
    text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end])
}
