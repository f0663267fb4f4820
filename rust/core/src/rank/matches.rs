//! Where the words of a question stand in one page.

use crate::page::Page;
use crate::text::TermId;
use std::ops::Range;

/// A set of the question's words, with one bit for each.
pub type Words = u64;

/// The size of a filter that rules out most of a page's terms with one lookup.
const FILTER_SLOTS: usize = 1024;

#[derive(Clone, Copy)]
pub struct Hit {
    /// Among the page's terms.
    pub position: u32,
    /// Its place in the question.
    pub word: u8,
}

pub struct Matches {
    pub terms: Vec<TermId>,
    /// How often the page has each word.
    pub counts: Vec<u32>,
    pub in_sentence: Vec<Words>,
    pub in_block: Vec<Words>,
    /// Each word's share of the question's weight.
    shares: Vec<f32>,
    hits: Vec<Hit>,
    /// How many hits come before each sentence, and before the end.
    hits_before: Vec<u32>,
}

impl Matches {
    pub fn new(words: &[(String, f32)], page: &Page) -> Self {
        let words = &words[..words.len().min(Words::BITS as usize)];
        let total: f32 = words.iter().map(|(_, weight)| weight).sum();
        let analysis = page.analysis();
        let mut matches = Matches {
            terms: words.iter().map(|(word, _)| page.language.term(word)).collect(),
            counts: vec![0; words.len()],
            in_sentence: Vec::with_capacity(analysis.sentences.len()),
            in_block: vec![0; page.document.blocks.len()],
            shares: words.iter().map(|(_, weight)| weight / total.max(f32::EPSILON)).collect(),
            hits: Vec::new(),
            hits_before: vec![0],
        };
        let mut may_be_asked = [false; FILTER_SLOTS];
        for &term in &matches.terms {
            may_be_asked[term as usize % FILTER_SLOTS] = true;
        }
        let mut start = 0;
        for sentence in &analysis.sentences {
            let mut found: Words = 0;
            for (position, &term) in (start..).zip(&analysis.terms[start as usize..sentence.terms_end as usize]) {
                if may_be_asked[term as usize % FILTER_SLOTS]
                    && let Some(word) = matches.terms.iter().position(|&asked| asked == term)
                {
                    matches.hits.push(Hit { position, word: word as u8 });
                    matches.counts[word] += 1;
                    found |= 1 << word;
                }
            }
            matches.in_sentence.push(found);
            matches.in_block[sentence.block as usize] |= found;
            matches.hits_before.push(matches.hits.len() as u32);
            start = sentence.terms_end;
        }
        matches
    }

    /// The question's words that are among `terms`.
    pub fn among(&self, terms: &[TermId]) -> Words {
        let present = self.terms.iter().enumerate().filter(|(_, term)| terms.contains(term));
        present.fold(0, |words, (word, _)| words | 1 << word)
    }

    /// The sum over `words` of each one's share times its `factor`.
    pub fn weigh(&self, mut words: Words, factor: impl Fn(usize) -> f32) -> f32 {
        let mut sum = 0.0;
        while words != 0 {
            let word = words.trailing_zeros() as usize;
            sum += self.shares[word] * factor(word);
            words &= !(1 << word);
        }
        sum
    }

    pub fn share(&self, words: Words) -> f32 {
        self.weigh(words, |_| 1.0)
    }

    pub fn hits_in(&self, sentences: &Range<usize>) -> &[Hit] {
        &self.hits[self.hits_before[sentences.start] as usize..self.hits_before[sentences.end] as usize]
    }
}
