//! A scored run of whole sentences.

use super::asked::Words;
use super::{Details, Features};
use crate::document::{Definition, Section};
use crate::page::{Chunk, Page};
use std::ops::Range;
use std::sync::Arc;

/// Where a span has each of the question's words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Held {
    pub own: Words,
    /// In the term that it defines.
    pub term: Words,
    pub headings: Words,
    pub title: Words,
    pub site: Words,
    /// Anywhere on its page, and several times there.
    pub page: Words,
    pub often: Words,
}

impl Held {
    pub fn with_context(&self) -> Words {
        self.own | self.term | self.headings | self.title | self.site
    }
}

#[derive(Clone)]
pub struct Span {
    pub page: Arc<Page>,
    /// Which of the contenders the page was.
    pub contender: usize,
    pub(crate) sentences: Range<usize>,
    pub score: f32,
    /// What the ranker gave it, whatever is shown before it.
    pub own_score: f32,
    pub features: Features,
    pub details: Details,
    pub held: Held,
    /// Whether it is where the page that the question names states the attribute asked for.
    pub is_stated: bool,
    /// Whether it is a chunk that its contender proposed.
    pub is_proposed: bool,
}

impl Span {
    pub fn scored(&self, score: f32) -> Span {
        Span { score, ..self.clone() }
    }

    pub(super) fn overlaps(&self, other: &Span) -> bool {
        self.contender == other.contender
            && self.sentences.start < other.sentences.end
            && other.sentences.start < self.sentences.end
    }

    /// In the order of [`super::feature_names`].
    pub fn values(&self) -> Vec<f32> {
        [&self.features.values()[..], &self.details.values()].concat()
    }

    /// The one that holds its middle.
    pub fn chunk(&self) -> Option<&Chunk> {
        let start = self.page.analysis().sentences[self.sentences.start].range.start;
        self.page.chunk_at(start + self.own_text().len() as u32 / 2)
    }

    pub fn section(&self) -> &Section {
        &self.page.document.sections[self.page.block_of(self.sentences.start).section as usize]
    }

    pub fn definition(&self) -> Option<&Definition> {
        self.page.document.definition_of(self.page.analysis().sentences[self.sentences.start].block as usize)
    }

    /// The term that it defines, or else its heading.
    pub(super) fn place_name(&self) -> &str {
        self.definition().map_or(&self.section().title, |definition| self.page.document.term(definition))
    }

    pub(super) fn place_id(&self) -> &str {
        self.definition().map_or(&self.section().id, |definition| &definition.id)
    }

    pub(super) fn own_text(&self) -> &str {
        self.page.text_of(&self.sentences)
    }
}
