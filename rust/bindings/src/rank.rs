use crate::Outcome;
use crate::page::{Anchor, Page};
use crate::question::Question;
use openzim_core::excerpt::{self, Reach};
use openzim_core::fitted::{self, StoredTree};
use openzim_core::rank::{self, Features, Penalties};
use pyo3::prelude::*;
use std::sync::Arc;

/// Each feature's name with its weight, and the trees.
type StoredModel = (Vec<(String, f32)>, Vec<StoredTree>);
/// A page, its prior, the share that names it, its archive's fit and name, the attribute that is asked of it,
/// and the chunks that it proposes.
type Contender = (Py<Page>, f32, f32, f32, String, Option<String>, Vec<u32>);

#[pyfunction]
pub fn feature_names() -> (Vec<&'static str>, usize) {
    (rank::feature_names(), Features::NAMES.len())
}

#[pyclass(frozen)]
pub struct Model(fitted::Model);

#[pymethods]
impl Model {
    #[new]
    fn new(features: Vec<String>, stored: StoredModel) -> Outcome<Self> {
        Ok(Model(fitted::Model::new(&features, &stored.0, stored.1)?))
    }

    fn score(&self, values: Vec<f32>) -> f32 {
        self.0.score(&values)
    }
}

#[pyclass(frozen)]
pub struct Rankers(Arc<rank::Models>);

#[pymethods]
impl Rankers {
    #[new]
    fn new(first_pass: StoredModel, ranker: StoredModel) -> Outcome<Self> {
        Ok(Rankers(Arc::new(rank::Models {
            first_pass: fitted::Model::new(Features::NAMES, &first_pass.0, first_pass.1)?,
            ranker: fitted::Model::new(&rank::feature_names(), &ranker.0, ranker.1)?,
        })))
    }

    fn contributions(&self, span: &Span) -> Vec<(&'static str, f32)> {
        rank::feature_names().into_iter().zip(self.0.ranker.contributions(&span.0.values())).collect()
    }
}

#[pyclass(frozen, get_all)]
pub struct Held {
    own: u64,
    term: u64,
    headings: u64,
    title: u64,
    site: u64,
    page: u64,
    often: u64,
    with_context: u64,
}

#[pyclass(frozen)]
pub struct Span(rank::Span);

fn anchor_of(excerpt: &excerpt::Excerpt) -> Anchor {
    match excerpt.definition() {
        Some(definition) => Anchor::of_definition(&excerpt.page.document, definition),
        None => Anchor::of_section(excerpt.section()),
    }
}

#[pymethods]
impl Span {
    #[getter]
    fn contender(&self) -> usize {
        self.0.contender
    }

    #[getter]
    fn score(&self) -> f32 {
        self.0.score
    }

    #[getter]
    fn is_stated(&self) -> bool {
        self.0.is_stated
    }

    #[getter]
    fn own_score(&self) -> f32 {
        self.0.own_score
    }

    #[getter]
    fn is_proposed(&self) -> bool {
        self.0.is_proposed
    }

    #[getter]
    fn chunk(&self) -> Option<u32> {
        self.0.chunk().map(|chunk| chunk.range.start)
    }

    #[getter]
    fn values(&self) -> Vec<f32> {
        self.0.values()
    }

    #[getter]
    fn held(&self) -> Held {
        let rank::Held { own, term, headings, title, site, page, often } = self.0.held;
        Held { own, term, headings, title, site, page, often, with_context: self.0.held.with_context() }
    }

    #[getter]
    fn anchor(&self) -> Anchor {
        anchor_of(&excerpt::Excerpt::bare(&self.0))
    }

    #[getter]
    fn text(&self) -> String {
        excerpt::Excerpt::bare(&self.0).text()
    }
}

#[pyfunction]
pub fn excerpts(spans: Vec<(Py<Span>, Option<usize>)>, joinable: usize) -> Vec<(usize, Anchor, String)> {
    let spans: Vec<_> =
        spans.iter().map(|(span, room)| (span.get().0.clone(), room.map_or(Reach::Context, Reach::Whole))).collect();
    let shown = excerpt::excerpts(&spans, joinable).into_iter();
    shown.map(|(number, excerpt)| (number, anchor_of(&excerpt), excerpt.text())).collect()
}

#[pyclass(frozen)]
pub struct Scorer(rank::Scorer);

fn converted(contenders: Vec<Contender>) -> Vec<rank::Contender> {
    let convert = |(page, prior, named, archive_fit, site, attribute, proposed): Contender| rank::Contender {
        page: page.get().0.clone(),
        prior,
        named,
        archive_fit,
        site,
        attribute,
        proposed,
    };
    contenders.into_iter().map(convert).collect()
}

#[pymethods]
impl Scorer {
    #[new]
    fn new(question: &Question, words: Vec<(String, f32, f32)>, rankers: &Rankers) -> Self {
        Scorer(rank::Scorer::new(question.0.clone(), words, rankers.0.clone()))
    }

    fn best_spans(&self, py: Python, contenders: Vec<Contender>, penalties: (f32, f32), limit: usize) -> Vec<Span> {
        let (contenders, (same_page, length)) = (converted(contenders), penalties);
        py.detach(|| self.0.best_spans(&contenders, Penalties { same_page, length }, limit))
            .into_iter()
            .map(Span)
            .collect()
    }

    fn reordered(&self, spans: Vec<(Py<Span>, f32)>, same_page: f32) -> Vec<Span> {
        let spans = spans.into_iter().map(|(span, score)| span.get().0.scored(score)).collect();
        self.0.reordered(spans, same_page).into_iter().map(Span).collect()
    }

    fn pool(&self, py: Python, contenders: Vec<Contender>) -> Vec<Span> {
        let contenders = converted(contenders);
        py.detach(|| self.0.pool(&contenders, 0)).into_iter().map(Span).collect()
    }

    fn best_span(&self, page: &Page) -> Option<Span> {
        self.0.best_span(&page.0).map(Span)
    }
}
