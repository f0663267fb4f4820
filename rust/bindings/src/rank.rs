use crate::page::Page;
use crate::text::Language;
use openzim_core::rank::{self, Atom};
use pyo3::prelude::*;

#[pyfunction]
pub fn feature_weights() -> Vec<(&'static str, f32)> {
    rank::FEATURES.into()
}

#[pyclass(frozen)]
pub struct Passage(rank::Passage);

#[pymethods]
impl Passage {
    #[staticmethod]
    fn about(page: &Page, attribute: &str) -> Option<Passage> {
        rank::attribute_passage(&page.0, attribute).map(Passage)
    }

    #[getter]
    fn candidate(&self) -> usize {
        self.0.candidate
    }

    #[getter]
    fn score(&self) -> f32 {
        self.0.score
    }

    #[getter]
    fn coverage(&self) -> f32 {
        self.0.coverage()
    }

    #[getter]
    fn features(&self) -> Vec<f32> {
        self.0.features.into()
    }

    #[getter]
    fn section(&self) -> (&str, &str) {
        let section = &self.0.page.document.sections[self.0.section()];
        (&section.id, &section.title)
    }

    #[getter]
    fn text(&self) -> String {
        self.0.text()
    }
}

#[pyclass(frozen)]
pub struct Question(rank::Question);

#[pymethods]
impl Question {
    #[new]
    fn new(text: &str, language: &Language, words: Vec<(String, f32)>) -> Self {
        Question(rank::Question { words, expects: language.0.expects(text) })
    }

    fn best_passages(&self, py: Python, candidates: Vec<(Py<Page>, f32)>, limit: usize) -> Vec<Passage> {
        let candidates: Vec<_> = candidates.iter().map(|(page, prior)| (page.get().0.clone(), *prior)).collect();
        py.detach(|| rank::best_passages(&self.0, &candidates, limit)).into_iter().map(Passage).collect()
    }

    fn best_passage(&self, page: &Page) -> Option<Passage> {
        rank::page_passages(&self.0, &page.0, 0.0, 1).pop().map(Passage)
    }
}

#[pyclass(frozen)]
pub struct Filter(rank::Filter);

fn describe(atom: &Atom) -> (&'static str, &str) {
    match atom {
        Atom::Text(text) => ("text", text),
        Atom::Prefix(prefix) => ("prefix", prefix),
        Atom::Title(inner) => describe(inner),
        Atom::Tag(tag) => ("text", tag),
        Atom::MinimumScore(_) => ("score", ""),
    }
}

#[pymethods]
impl Filter {
    #[new]
    #[pyo3(signature = (query, literal=Vec::new()))]
    fn new(query: &str, literal: Vec<String>) -> Self {
        Filter(rank::Filter::parse(query, &literal))
    }

    #[getter]
    fn exclusions(&self) -> Vec<String> {
        self.0.exclusions.clone()
    }

    #[getter]
    fn doubtful(&self) -> Vec<String> {
        self.0.doubtful.clone()
    }

    #[getter]
    fn has_operators(&self) -> bool {
        self.0.has_operators
    }

    #[getter]
    fn clauses(&self) -> Vec<Vec<(&'static str, &str)>> {
        self.0.clauses.iter().map(|clause| clause.iter().map(describe).collect()).collect()
    }

    fn accepts(&self, py: Python, page: &Page) -> bool {
        py.detach(|| self.0.accepts(&page.0))
    }
}
