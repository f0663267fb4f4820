//! Of a text that a page has in several languages, only the best suited is read.

use super::Builder;
use std::ops::Range;

#[derive(Default)]
pub struct Translations {
    best_rank: Option<u8>,
    /// The blocks of the best so far.
    pieces: Range<usize>,
}

impl Builder<'_> {
    /// Whether this one is better than any before it. If so, it takes that one's place.
    pub(super) fn start_translation(&mut self, rank: u8) -> bool {
        if self.translations.best_rank.is_some_and(|best| best <= rank) {
            return false;
        }
        self.flush();
        if self.translations.pieces.end <= self.pieces.len() {
            self.pieces.drain(self.translations.pieces.clone());
        }
        self.translations = Translations { best_rank: Some(rank), pieces: self.pieces.len()..self.pieces.len() };
        true
    }

    pub(super) fn end_translation(&mut self) {
        self.translations.pieces.end = self.pieces.len().max(self.translations.pieces.start);
    }
}
