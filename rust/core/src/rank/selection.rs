//! Which of the scored spans are shown, and in what order? One at a time, each given those before it.

use super::asked::{Words, each_word};
use super::{Scorer, Span};
use crate::text::TermId;
use rustc_hash::FxHashSet;

// These two were set by trial on the tuning sets.
/// Spans that share this much of their wording say the same thing.
const DUPLICATE_OVERLAP: f32 = 0.8;
/// A copy covers about as much of the question as its original does.
const DUPLICATE_COVERAGE_GAP: f32 = 0.3;
/// Set by judgement. Few of the questions that are fitted on have a condition, and what ignores one may do harm.
const UNMET_CONDITION: f32 = 2.5;

/// All are in the ranker's units, which are logarithms of odds.
#[derive(Clone, Copy, Default)]
pub struct Penalties {
    /// For each span of the same page that is shown before it.
    pub same_page: f32,
    /// For the logarithm of how many times longer than a window it is.
    pub length: f32,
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
        // Look-alikes on one page are different rows of a table, unless they are the same words again.
        if self.span.contender == other.span.contender {
            return self.span.own_text() == other.span.own_text() && self.span.place_name() == other.span.place_name();
        }
        let coverage_gap = (self.span.features.coverage - other.span.features.coverage).abs();
        let needed = DUPLICATE_OVERLAP * self.terms.len().max(other.terms.len()) as f32;
        coverage_gap < DUPLICATE_COVERAGE_GAP
            && self.terms.len().min(other.terms.len()) as f32 >= needed
            && self.terms.intersection(&other.terms).count() as f32 >= needed
    }
}

/// Up to `limit` spans that neither overlap nor repeat one another. Their scores include the penalties.
pub fn select(scorer: &Scorer, mut pool: Vec<Span>, penalties: Penalties, limit: usize) -> Vec<Span> {
    for span in &mut pool {
        span.score -= penalties.length * span.features.excess_length + UNMET_CONDITION * span.details.lacks_condition;
    }
    let mut chosen: Vec<Worded> = Vec::new();
    while chosen.len() < limit {
        let Some(best) = best_of(&pool, |_| true) else { break };
        let uncovered = for_an_uncovered_thing(scorer, &pool, &chosen);
        let mut next = Worded::new(pool.remove(uncovered.unwrap_or(best)));
        if chosen.iter().any(|earlier| next.repeats(earlier)) {
            continue;
        }
        if let (Some(_), Some(previous)) = (uncovered, chosen.last()) {
            // It is as much a part of the answer as the one before it.
            next.span.score = previous.span.score;
        }
        pool.retain(|span| !span.overlaps(&next.span));
        for span in pool.iter_mut().filter(|span| span.contender == next.span.contender) {
            span.score -= penalties.same_page;
        }
        chosen.push(next);
    }
    chosen.into_iter().map(|worded| worded.span).collect()
}

/// Of two with one score, the earlier.
fn best_of(pool: &[Span], is_wanted: impl Fn(&Span) -> bool) -> Option<usize> {
    let wanted = (0..pool.len()).rev().filter(|&number| is_wanted(&pool[number]));
    wanted.max_by(|&a, &b| pool[a].score.total_cmp(&pool[b].score))
}

/// In a comparison, the best span about a thing that none of the `chosen` is about. The first is just the best.
fn for_an_uncovered_thing(scorer: &Scorer, pool: &[Span], chosen: &[Worded]) -> Option<usize> {
    let about = |span: &Span| -> Words { span.held.title | span.held.term };
    let covered = chosen.iter().map(|each| about(&each.span)).reduce(|all, words| all | words)?;
    let mentioned = chosen.iter().fold(0, |all, each| all | each.span.held.with_context());
    each_word(scorer.compared & !covered).find_map(|word| {
        let thing: Words = 1 << word;
        // A page that the question names comes before one that only has the word in its title.
        best_of(pool, |span| {
            about(span) & thing != 0 && (span.features.named > 0.0 || span.features.defines_symbol > 0.0)
        })
        .or_else(|| best_of(pool, |span| span.held.with_context() & !mentioned & thing != 0))
    })
}
