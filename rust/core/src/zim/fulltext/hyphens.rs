//! Which pages may have a word with soft hyphens in it? Xapian ends a word at each, so the index has only its pieces.

use super::FullText;
use super::postings::{DocumentId, END, Postings};
use super::union::Union;
use crate::error::Result;
use std::ops::Range;

// These bound the work, and were set by judgement.
/// In letters: first the parts of a compound, and then syllables.
const SHORTEST_PIECES: [usize; 2] = [4, 2];
const MOST_DOCUMENTS: u32 = 2000;

struct Piece<'a> {
    /// In letters of the word.
    range: Range<usize>,
    postings: Postings<'a>,
}

impl FullText {
    /// Up to `limit` pages that have all the pieces of one way to cut `word`, each with the word cut in that way.
    /// The shortest pages come first, as they are the least likely to have the pieces by chance.
    pub fn hyphenations(&self, word: &str, limit: usize) -> Result<Vec<(String, String)>> {
        let letters: Vec<char> = word.chars().collect();
        let length_codes = self.length_codes()?;
        let mut found: Vec<(DocumentId, String)> = Vec::new();
        for shortest in SHORTEST_PIECES {
            let mut cut = self.documents_with_pieces(&letters, shortest)?;
            cut.retain(|(document, _)| found.iter().all(|(known, _)| known != document));
            cut.sort_by_key(|(document, _)| length_codes.get(*document as usize));
            found.extend(cut.into_iter().take(limit / SHORTEST_PIECES.len()));
        }
        found.into_iter().map(|(document, spelling)| Ok((self.path_of(document)?, spelling))).collect()
    }

    fn postings_of(&self, letters: &[char]) -> Result<Postings<'_>> {
        Postings::of_term(&self.postings, &self.terms.of(&String::from_iter(letters)))
    }

    /// The terms that can be part of a way to cut the word, in the order of their starts.
    fn pieces(&self, letters: &[char], shortest: usize) -> Result<Vec<Piece<'_>>> {
        let mut pieces: Vec<Piece> = Vec::new();
        for start in (0..letters.len()).rev() {
            for end in start + shortest..=letters.len() {
                if end == letters.len() || pieces.iter().any(|next| next.range.start == end) {
                    let postings = self.postings_of(&letters[start..end])?;
                    pieces.extend((postings.len > 0).then_some(Piece { range: start..end, postings }));
                }
            }
        }
        let mut reached = vec![0];
        let mut usable = Vec::new();
        for piece in pieces.into_iter().rev() {
            if reached.contains(&piece.range.start) {
                reached.push(piece.range.end);
                usable.push(piece);
            }
        }
        Ok(usable)
    }

    fn documents_with_pieces(&self, letters: &[char], shortest: usize) -> Result<Vec<(DocumentId, String)>> {
        let mut pieces = self.pieces(letters, shortest)?;
        // Every way to cut the word has a piece with each letter, so those of the rarest letter lead to all pages.
        let with_letter = |at: usize| pieces.iter().filter(move |piece| piece.range.contains(&at));
        let documents = |at: usize| with_letter(at).fold(0, |sum: u32, piece| sum.saturating_add(piece.postings.len));
        let rarest = (0..letters.len()).min_by_key(|&at| documents(at));
        let Some(rarest) = rarest.filter(|&at| documents(at) <= MOST_DOCUMENTS) else { return Ok(Vec::new()) };
        let leading = with_letter(rarest).map(|piece| self.postings_of(&letters[piece.range.clone()]));
        let (mut leading, mut found) = (Union::new(leading.collect::<Result<_>>()?), Vec::new());
        while leading.document() != END {
            let spelling = cut_in(leading.document(), letters, &mut pieces)?;
            found.extend(spelling.map(|spelling| (leading.document(), spelling)));
            leading.advance()?;
        }
        Ok(found)
    }
}

/// The word with a soft hyphen between pieces that `document` has. Documents must be asked for in order.
fn cut_in(document: DocumentId, letters: &[char], pieces: &mut [Piece]) -> Result<Option<String>> {
    // For each number of letters, where the last piece of a way to cut them starts.
    let mut starts = vec![None; letters.len() + 1];
    for Piece { range, postings } in pieces {
        if (range.start == 0 || starts[range.start].is_some()) && starts[range.end].is_none() {
            postings.seek(document)?;
            starts[range.end] = (postings.document() == document).then_some(range.start);
        }
    }
    let (mut end, mut parts) = (letters.len(), Vec::new());
    while let Some(start) = starts[end] {
        parts.insert(0, String::from_iter(&letters[start..end]));
        end = start;
    }
    Ok((!parts.is_empty()).then(|| parts.join("\u{AD}")))
}
