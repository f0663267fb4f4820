//! What is shown of a span? Windows are for ranking, and a reader needs what can be acted on.

mod context;
mod text;
mod whole;

use crate::document::{Definition, Section};
use crate::page::Page;
use crate::rank::Span;
use std::ops::Range;
use std::sync::Arc;

/// Some sentences of one section or one definition.
#[derive(Clone)]
pub struct Excerpt {
    pub page: Arc<Page>,
    /// Of the sentence that it is cited by.
    block: usize,
    /// In order, and apart.
    runs: Vec<Range<usize>>,
    /// Whether it stops short of the end of a procedure, a definition or an example.
    is_cut: bool,
}

/// How much of what surrounds a span comes with it.
#[derive(Clone, Copy)]
pub enum Reach {
    /// The sentence that says what it is about.
    Context,
    /// Its whole procedure, definition, table or example, in at most so many bytes.
    Whole(usize),
}

impl Excerpt {
    /// Just the span, with its term or its table's header.
    pub fn bare(span: &Span) -> Self {
        let block = span.page.analysis().sentences[span.sentences.start].block as usize;
        Excerpt { page: span.page.clone(), block, runs: vec![span.sentences.clone()], is_cut: false }
    }

    pub fn new(span: &Span, reach: Reach) -> Self {
        let mut excerpt = Self::bare(span);
        if let Reach::Whole(room) = reach
            && let Some(unit) = whole::unit_around(span, room)
        {
            excerpt.add(unit.sentences);
            excerpt.block = unit.block;
            excerpt.is_cut = unit.is_cut;
        }
        for sentences in context::of(span, &excerpt.runs[0]) {
            excerpt.add(sentences);
        }
        excerpt
    }

    pub fn section(&self) -> &Section {
        &self.page.document.sections[self.page.document.blocks[self.block].section as usize]
    }

    pub fn definition(&self) -> Option<&Definition> {
        self.page.document.definition_of(self.block)
    }

    fn add(&mut self, sentences: Range<usize>) {
        self.runs.push(sentences);
        self.runs.sort_by_key(|run| run.start);
        self.runs.dedup_by(|next, run| {
            let touches = next.start <= run.end;
            if touches {
                run.end = run.end.max(next.end);
            }
            touches
        });
    }

    /// Whether the two read as one: they overlap, or they are neighbours or in one paragraph under one name.
    fn belongs_with(&self, other: &Excerpt) -> bool {
        if !Arc::ptr_eq(&self.page, &other.page) {
            return false;
        }
        let [own, others] = [self, other].map(|excerpt| &excerpt.page.document.blocks[excerpt.block]);
        let has_same_name = own.section == others.section && own.definition == others.definition;
        let sentences = &self.page.analysis().sentences;
        let is_near = |a: &Range<usize>, b: &Range<usize>| {
            a.end == b.start || sentences[a.end - 1].block == sentences[b.start].block
        };
        let joins = |a: &Range<usize>, b: &Range<usize>| {
            a.start < b.end && b.start < a.end || has_same_name && (is_near(a, b) || is_near(b, a))
        };
        self.runs.iter().any(|run| other.runs.iter().any(|other_run| joins(run, other_run)))
    }

    fn take_in(&mut self, other: Excerpt) {
        for run in other.runs {
            self.add(run);
        }
    }

    fn holds(&self, span: &Span) -> bool {
        let holds = |run: &Range<usize>| run.start <= span.sentences.start && span.sentences.end <= run.end;
        Arc::ptr_eq(&self.page, &span.page) && self.runs.iter().any(holds)
    }
}

/// What to show of each span, with the number of the best span in it. Of the first `joinable` spans, those that
/// belong together become one. A later one stands alone, so that asking for more changes nothing before it.
pub fn excerpts(spans: &[(Span, Reach)], joinable: usize) -> Vec<(usize, Excerpt)> {
    let mut shown: Vec<(usize, Excerpt)> = Vec::new();
    for (number, (span, reach)) in spans.iter().enumerate() {
        if shown.iter().any(|(_, earlier)| earlier.holds(span)) {
            continue;
        }
        let next = Excerpt::new(span, *reach);
        let Some(first) = shown.iter().position(|(_, earlier)| number < joinable && earlier.belongs_with(&next)) else {
            shown.push((number, next));
            continue;
        };
        let bridged: Vec<_> = shown.extract_if(first + 1.., |(_, later)| later.belongs_with(&next)).collect();
        for other in bridged.into_iter().map(|(_, later)| later).chain([next]) {
            shown[first].1.take_in(other);
        }
    }
    shown
}

#[cfg(test)]
mod tests;
