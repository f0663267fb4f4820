//! Which span of which page answers a question?
//!
//! Every span gets [`Features`], and its score is their weighted sum. Nothing else moves a span up or down.

mod features;
mod matches;
mod posts;
mod scoring;
mod span;
mod stated;
mod window;

pub use features::{Features, WEIGHTS};
pub use span::Span;

use crate::page::Page;
use crate::text::{Expects, TermId};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::sync::Arc;

// These three were set by trial on the tuning sets.
/// The most spans that a page gives, unless there are too few pages to fill the limit otherwise.
const SPANS_PER_PAGE: usize = 12;
/// Spans that share this much of their wording say the same thing.
const DUPLICATE_OVERLAP: f32 = 0.8;
/// A copy covers about as much of the question as its original does.
const DUPLICATE_COVERAGE_GAP: f32 = 0.3;

pub struct Scorer {
    /// The question's content words in the order asked, each with its inverse document frequency. At most 64 count.
    pub words: Vec<(String, f32)>,
    pub expects: Expects,
    pub weights: Features,
}

/// A page to score, with what its retrievers knew of it.
pub struct Contender {
    pub page: Arc<Page>,
    /// From 0 to 1.
    pub prior: f32,
    /// What the question asks of this page's subject, if it names it. Empty asks what the subject is.
    pub attribute: Option<String>,
}

impl Scorer {
    /// The best spans of one page that do not overlap, best first.
    pub fn spans_of(&self, page: &Arc<Page>, prior: f32, limit: usize) -> Vec<Span> {
        let mut windows = scoring::score_windows(self, page, prior);
        windows.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.sentences.start.cmp(&b.sentences.start)));
        let mut chosen: Vec<Span> = Vec::new();
        for window in windows {
            if chosen.len() == limit {
                break;
            }
            if !chosen.iter().any(|span| span.overlaps(&window.sentences)) {
                let features = Features { better_on_page: chosen.len() as f32, ..window.features };
                chosen.push(self.span(page, window.sentences, features));
            }
        }
        chosen
    }

    fn span(&self, page: &Arc<Page>, sentences: std::ops::Range<usize>, features: Features) -> Span {
        Span { page: page.clone(), contender: 0, sentences, score: features.dot(&self.weights), features }
    }

    fn spans_of_contender(&self, number: usize, contender: &Contender, limit: usize) -> Vec<Span> {
        let page = &contender.page;
        let mut spans = posts::with_top_answer(self, self.spans_of(page, contender.prior, limit));
        if let Some(sentences) = contender.attribute.as_ref().and_then(|attribute| stated::find(page, attribute)) {
            spans.retain(|span| span.sentences.start < sentences.start || span.sentences.end > sentences.end);
            let features = Features { stated: 1.0, coverage: 1.0, page_prior: contender.prior, ..Features::default() };
            spans.insert(0, self.span(page, sentences, features));
        }
        for span in &mut spans {
            span.contender = number;
        }
        spans
    }

    /// The best spans of all `contenders`, without near-duplicates.
    pub fn best_spans(&self, contenders: &[Contender], limit: usize) -> Vec<Span> {
        let per_page = SPANS_PER_PAGE.max(limit / contenders.len().max(1));
        let numbered = contenders.par_iter().enumerate();
        let mut all: Vec<_> = numbered
            .flat_map_iter(|(number, contender)| self.spans_of_contender(number, contender, per_page))
            .collect();
        all.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut kept: Vec<Worded> = Vec::new();
        for span in all {
            if kept.len() == limit {
                break;
            }
            let next = Worded::new(span);
            if !kept.iter().any(|earlier| next.repeats(earlier)) {
                kept.push(next);
            }
        }
        kept.into_iter().map(|worded| worded.span).collect()
    }
}

/// A span with the set of its terms.
struct Worded {
    span: Span,
    terms: FxHashSet<TermId>,
}

impl Worded {
    fn new(span: Span) -> Self {
        let terms = span.page.analysis().terms_in(span.sentences.clone()).iter().copied().collect();
        Worded { span, terms }
    }

    fn repeats(&self, other: &Worded) -> bool {
        // Look-alikes on one page are different rows of a table.
        let is_same_page = self.span.contender == other.span.contender;
        let coverage_gap = (self.span.features.coverage - other.span.features.coverage).abs();
        let needed = DUPLICATE_OVERLAP * self.terms.len().max(other.terms.len()) as f32;
        !is_same_page
            && coverage_gap < DUPLICATE_COVERAGE_GAP
            && self.terms.len().min(other.terms.len()) as f32 >= needed
            && self.terms.intersection(&other.terms).count() as f32 >= needed
    }
}

#[cfg(test)]
mod tests;
