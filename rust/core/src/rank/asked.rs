//! A question as the terms of one language, since each page is read in its own.

use super::Scorer;
use crate::text::{Language, TermId};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A set of the question's words, with one bit for each.
pub type Words = u64;

/// The size of a filter that rules out most of a page's terms with one lookup.
const FILTER_SLOTS: usize = 1024;
/// In a pair, a stop word weighs this much of an average word. Set by judgement.
const STOP_WORD_WEIGHT: f32 = 0.15;

/// Each word's share of a question's weight.
pub struct Shares(pub Vec<f32>);

impl Shares {
    pub fn of(weights: impl Iterator<Item = f32>) -> Self {
        let weights: Vec<_> = weights.collect();
        let total = weights.iter().sum::<f32>().max(f32::EPSILON);
        Shares(weights.into_iter().map(|weight| weight / total).collect())
    }

    /// The sum over `words` of each one's share times its `factor`.
    pub fn weigh(&self, words: Words, factor: impl Fn(usize) -> f32) -> f32 {
        each_word(words).map(|word| self.0[word] * factor(word)).sum()
    }

    pub fn share(&self, words: Words) -> f32 {
        self.weigh(words, |_| 1.0)
    }
}

pub fn each_word(mut words: Words) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let word = (words != 0).then(|| words.trailing_zeros() as usize)?;
        words &= words - 1;
        Some(word)
    })
}

pub struct Asked {
    pub language: Arc<Language>,
    /// One for each of the scorer's words.
    pub terms: Vec<TermId>,
    /// Each two neighbouring terms, with their share of the weight of all such pairs.
    pub pairs: FxHashMap<[TermId; 2], f32>,
    /// Every term of the question, stop words too.
    pub sequence: Vec<TermId>,
    /// Each term that is related to some of the words, with those.
    related: FxHashMap<TermId, Words>,
    may_be_asked: [bool; FILTER_SLOTS],
}

impl Asked {
    pub fn new(scorer: &Scorer, language: &Arc<Language>) -> Self {
        let terms: Vec<_> = scorer.words.iter().map(|word| language.term(word)).collect();
        let mut may_be_asked = [false; FILTER_SLOTS];
        let mut related: FxHashMap<TermId, Words> = FxHashMap::default();
        for (word, &term) in terms.iter().enumerate() {
            for other in language.related(term) {
                *related.entry(other).or_default() |= 1 << word;
            }
        }
        for &term in terms.iter().chain(related.keys()) {
            may_be_asked[term as usize % FILTER_SLOTS] = true;
        }
        let sequence = language.terms_of(&scorer.question.text);
        let weight = |term: &TermId| match terms.iter().position(|asked| asked == term) {
            Some(word) => scorer.subject.0[word],
            None => STOP_WORD_WEIGHT / terms.len().max(1) as f32,
        };
        let weighed =
            sequence.windows(2).map(|pair| ([pair[0], pair[1]], (weight(&pair[0]) * weight(&pair[1])).sqrt()));
        let mut pairs: FxHashMap<_, _> = weighed.collect();
        let total = pairs.values().sum::<f32>().max(f32::EPSILON);
        for weight in pairs.values_mut() {
            *weight /= total;
        }
        Asked { language: language.clone(), terms, pairs, sequence, related, may_be_asked }
    }

    /// False for nearly every term that is neither one of the words nor related to one.
    #[inline]
    pub fn may_matter(&self, term: TermId) -> bool {
        self.may_be_asked[term as usize % FILTER_SLOTS]
    }

    /// Which of the question's words `term` is.
    pub fn word_of(&self, term: TermId) -> Option<usize> {
        self.terms.iter().position(|&asked| asked == term)
    }

    pub fn related_to(&self, term: TermId) -> Words {
        self.related.get(&term).copied().unwrap_or(0)
    }

    /// The question's words that are among `terms`.
    pub fn among(&self, terms: &[TermId]) -> Words {
        terms.iter().filter_map(|&term| self.word_of(term)).fold(0, |words, word| words | 1 << word)
    }

    pub fn all_words(&self) -> Words {
        (0..self.terms.len()).fold(0, |words, word| words | 1 << word)
    }

    /// The share of the question's pairs that are among these.
    pub fn share_of_pairs(&self, pairs: impl Iterator<Item = [TermId; 2]>) -> f32 {
        let mut held: Vec<_> = pairs.filter(|pair| self.pairs.contains_key(pair)).collect();
        held.sort_unstable();
        held.dedup();
        held.iter().map(|pair| self.pairs[pair]).sum()
    }
}
