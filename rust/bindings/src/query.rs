use crate::Outcome;
use crate::names::Names;
use crate::page::Page;
use openzim_core::document::href;
use openzim_core::query::{self, Atom, Correction, paths};
use pyo3::prelude::*;

#[pyfunction]
pub fn one_slip_from(word: &str) -> Vec<String> {
    query::one_slip_from(word)
}

#[pyfunction]
pub fn tails(topic: &str) -> Vec<String> {
    query::tails(topic)
}

#[pyfunction]
pub fn path_spellings(path: &str) -> Vec<String> {
    paths::spellings(path).into_iter().map(|(path, _)| path).collect()
}

#[pyfunction]
pub fn bare_path(path: &str) -> String {
    paths::bare(&href::decode(path)).into()
}

#[pyfunction]
pub fn without_namespace(path: &str) -> &str {
    paths::bare(path)
}

#[pyclass(frozen)]
pub struct Misspellings(query::Misspellings);

#[pymethods]
impl Misspellings {
    #[new]
    #[pyo3(signature = (pairs=None, exclusions=None))]
    fn new(pairs: Option<&str>, exclusions: Option<&str>) -> Outcome<Self> {
        Ok(Misspellings(query::Misspellings::parse(pairs, exclusions)?))
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings.clone()
    }

    fn correct(&self, word: &str) -> Option<&str> {
        self.0.correct(word)
    }

    fn excludes(&self, word: &str) -> bool {
        self.0.excludes(word)
    }
}

#[pyclass(frozen)]
pub struct Rewrite(query::Rewrite);

#[pymethods]
impl Rewrite {
    #[new]
    fn new(text: &str, subject: &str, misspellings: Option<&Misspellings>, archives: Vec<Py<Names>>) -> Self {
        let is_title = |name: &str| archives.iter().any(|names| names.get().0.is_title(name));
        Rewrite(query::Rewrite::new(text, subject, misspellings.map(|list| &list.0), is_title))
    }

    #[staticmethod]
    fn unchanged(text: &str, subject: &str) -> Self {
        Rewrite(query::Rewrite::unchanged(text, subject))
    }

    fn corrected(&self, corrections: Vec<(String, String)>) -> Self {
        Rewrite(
            self.0
                .clone()
                .corrected(corrections.into_iter().map(|(wrong, right)| Correction { wrong, right }).collect()),
        )
    }

    #[getter]
    fn text(&self) -> &str {
        &self.0.text
    }

    #[getter]
    fn subject(&self) -> &str {
        &self.0.subject
    }

    #[getter]
    fn corrections(&self) -> Vec<(&str, &str)> {
        self.0.corrections.iter().map(|each| (&*each.wrong, &*each.right)).collect()
    }

    #[getter]
    fn dropped_article(&self) -> bool {
        self.0.dropped_article
    }

    #[getter]
    fn attribute(&self) -> Option<(&str, &str)> {
        self.0.attribute.as_ref().map(|attribute| (&*attribute.owner, &*attribute.name))
    }
}

#[pyclass(frozen)]
pub struct Filter(query::Filter);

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
        Filter(query::Filter::parse(query, &literal))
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
