//! Matching by letters, where stems fail: misspelled names, and words that are run together in an identifier.

use crate::text::fold;

// In characters, and set by judgement.
/// A longer word matches any other that starts with so many of its letters.
const LOOSE_START: usize = 5;
/// Identifiers shorten words to about this, as "dir" and "ext".
const SHORTEST_PART: usize = 3;

/// The distinct runs of three characters in a text, sorted.
pub struct Trigrams(Vec<u64>);

impl Trigrams {
    pub fn of(text: &str) -> Self {
        let chars: Vec<_> = format!(" {} ", fold(text)).chars().map(u64::from).collect();
        // A character takes 21 bits.
        let mut all: Vec<_> = chars.windows(3).map(|run| run[0] << 42 | run[1] << 21 | run[2]).collect();
        all.sort_unstable();
        all.dedup();
        Trigrams(all)
    }

    pub fn share_in(&self, other: &Trigrams) -> f32 {
        self.0.iter().filter(|run| other.0.binary_search(run).is_ok()).count() as f32 / self.0.len().max(1) as f32
    }
}

/// Whether a word of the lowercase `text` starts as `word` does.
pub fn has_loosely(text: &str, word: &str) -> bool {
    let start = crate::text::truncate(word, LOOSE_START);
    start.len() > SHORTEST_PART && text.match_indices(start).any(|(at, _)| !text[..at].ends_with(char::is_alphabetic))
}

/// How many bytes from the start of `word` the lowercase `name` has, as "splitext" has three of "extension".
pub fn part_in(name: &str, word: &str) -> usize {
    let ends = word.char_indices().map(|(at, c)| at + c.len_utf8()).skip(SHORTEST_PART - 1);
    ends.take_while(|&end| name.contains(&word[..end])).last().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_match_where_stems_do_not() {
        assert!(Trigrams::of("Achondroplasia").share_in(&Trigrams::of("has achandroplasia")) > 0.7);
        assert!(has_loosely("esophageal cancer", "esophagus") && !has_loosely("the catalog", "cat"));
        assert_eq!(["split", "extension", "list"].map(|word| part_in("splitext", word)), [5, 3, 0]);
    }
}
