//! A page's sentences and terms, worked out once whatever the question.

use crate::document::{BlockKind, Document, Reference, to_usize};
use crate::text::{Language, TermId, is_unspaced, sentences};
use std::ops::Range;

/// Rows and code stay whole up to this many bytes.
const LONGEST_UNCUT: usize = 900;
/// A character of Chinese or Thai says about as much as three of English.
const UNSPACED_SIZE: usize = 3;
const BYTES_PER_WORD: usize = 5;

/// The kinds of answer that a sentence may hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clues {
    pub has_number: bool,
    pub has_date: bool,
    pub has_name: bool,
}

/// The kind of answer that a word may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    Plain,
    Number,
    Date,
    Name,
}

impl WordKind {
    fn of(word: &str, opens_sentence: bool) -> Self {
        let initial = word.as_bytes()[0];
        if initial.is_ascii_digit() {
            // Such as "1969", "1960s" and "19th".
            let is_year = word.trim_end_matches('s').len() == 4 && initial <= b'2';
            if is_year || word.ends_with("th") { Self::Date } else { Self::Number }
        } else if is_month(word) {
            Self::Date
        } else if is_number_word(word) {
            Self::Number
        } else if !opens_sentence && !initial.is_ascii_lowercase() && word.starts_with(char::is_uppercase) {
            Self::Name
        } else {
            Self::Plain
        }
    }
}

// English only, and "May" is as often a verb, as "one" is a pronoun.
#[rustfmt::skip]
fn is_month(word: &str) -> bool {
    matches!(word, "January" | "February" | "March" | "April" | "June" | "July" | "August" | "September" | "October"
        | "November" | "December")
}

#[rustfmt::skip]
fn is_number_word(word: &str) -> bool {
    matches!(word, "two" | "three" | "four" | "five" | "six" | "seven" | "eight" | "nine" | "ten" | "eleven" | "twelve"
        | "fifteen" | "twenty" | "thirty" | "forty" | "fifty" | "hundred" | "thousand" | "million" | "billion")
}

impl Clues {
    fn note(&mut self, kind: WordKind) {
        self.has_number |= kind == WordKind::Number;
        self.has_date |= kind == WordKind::Date;
        self.has_name |= kind == WordKind::Name;
    }
}

pub struct Sentence {
    /// In the document's text.
    pub range: Range<u32>,
    /// Where its terms end in [`Analysis::terms`].
    pub terms_end: u32,
    pub block: u32,
    /// Its length in characters, as if it were English.
    pub size: u16,
    pub clues: Clues,
}

pub struct Analysis {
    /// Every word of the text in order, stop words too.
    pub terms: Vec<TermId>,
    /// One for each term.
    pub kinds: Vec<WordKind>,
    pub sentences: Vec<Sentence>,
    /// For each block, how many of its bytes are the text of links.
    pub linked_bytes: Vec<u32>,
    pub references: Vec<Reference>,
    pub title: Vec<TermId>,
    /// The title without its stop words.
    pub title_content: Vec<TermId>,
    pub is_navigation: bool,
}

/// Calls `found` with the number of each sentence's block, and its range in the text.
pub(super) fn each_sentence(document: &Document, mut found: impl FnMut(usize, Range<u32>)) {
    for (number, block) in document.blocks.iter().enumerate() {
        let (start, text) = (block.range.start, document.block_text(block));
        let is_prose = matches!(block.kind, BlockKind::Paragraph | BlockKind::Item | BlockKind::Aside);
        if is_prose || text.len() > LONGEST_UNCUT {
            sentences(text, |range| found(number, start + range.start as u32..start + range.end as u32));
        } else {
            found(number, block.range.clone());
        }
    }
}

fn size_of_text(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    text.chars().map(|c| if is_unspaced(c) { UNSPACED_SIZE } else { 1 }).sum()
}

impl Analysis {
    pub fn new(title: &str, document: &Document, language: &Language) -> Self {
        let mut terms = Vec::with_capacity(document.text.len() / BYTES_PER_WORD);
        let (mut kinds, mut sentences) = (Vec::with_capacity(terms.capacity()), Vec::new());
        each_sentence(document, |block, range| {
            let text = &document.text[to_usize(&range)];
            let (mut clues, first_term) = (Clues::default(), terms.len());
            language.terms(text, |word, term| {
                let kind = WordKind::of(word, terms.len() == first_term);
                clues.note(kind);
                kinds.push(kind);
                terms.push(term);
            });
            let size = size_of_text(text) as u16;
            sentences.push(Sentence { range, terms_end: terms.len() as u32, block: block as u32, size, clues });
        });
        terms.shrink_to_fit();
        kinds.shrink_to_fit();
        sentences.shrink_to_fit();
        let linked_bytes = document.linked_bytes();
        Analysis {
            terms,
            sentences,
            title: language.terms_of(title),
            title_content: language.content_terms(title),
            is_navigation: document.is_navigation(&linked_bytes),
            references: document.references(),
            kinds,
            linked_bytes,
        }
    }

    pub fn terms_in(&self, sentences: Range<usize>) -> &[TermId] {
        &self.terms[self.positions_of(sentences)]
    }

    /// Where the terms of these sentences stand among all.
    pub fn positions_of(&self, sentences: Range<usize>) -> Range<usize> {
        let terms_before = |sentence: usize| match sentence {
            0 => 0,
            _ => self.sentences[sentence - 1].terms_end as usize,
        };
        terms_before(sentences.start)..terms_before(sentences.end)
    }

    /// The first sentence of this block, or of a later one.
    pub fn first_sentence_from(&self, block: u32) -> usize {
        self.sentences.partition_point(|sentence| sentence.block < block)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::Page;

    #[test]
    fn a_sentence_knows_what_kinds_of_answer_it_holds() {
        let page = Page::of_html("T", "<p>It fell in 1969. Then it weighed 12 tons. Ask old Ann.");
        let clues: Vec<_> = page.analysis().sentences.iter().map(|sentence| sentence.clues).collect();
        let none = Clues::default();
        assert_eq!(
            clues,
            [Clues { has_date: true, ..none }, Clues { has_number: true, ..none }, Clues { has_name: true, ..none }]
        );
    }
}
