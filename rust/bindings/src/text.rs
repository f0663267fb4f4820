use crate::Outcome;
use crate::archive::Archive;
use openzim_core::{paths, rewrite, text};
use pyo3::prelude::*;
use std::sync::Arc;

#[pyfunction]
pub fn fold(name: &str) -> String {
    text::fold(name)
}

#[pyfunction]
pub fn word_count(text: &str) -> usize {
    text::word_count(text)
}

#[pyfunction]
pub fn tails(topic: &str) -> Vec<String> {
    rewrite::tails(topic)
}

#[pyfunction]
pub fn path_candidates(path: &str) -> Vec<String> {
    paths::candidates(path).into_iter().map(|(path, _)| path).collect()
}

#[pyfunction]
pub fn bare_path(path: &str) -> String {
    paths::bare(&paths::decode(path)).into()
}

#[pyfunction]
pub fn without_namespace(path: &str) -> &str {
    paths::bare(path)
}

#[pyfunction]
pub fn compare_marks(typed: &str, title: &str) -> &'static str {
    match text::compare_marks(typed, title) {
        text::Marks::Agree => "agree",
        text::Marks::Absent => "absent",
        text::Marks::Differ => "differ",
    }
}

#[pyclass(frozen)]
pub struct Language(pub Arc<text::Language>);

#[pymethods]
impl Language {
    #[new]
    fn new(tag: &str) -> Self {
        Language(text::Language::get(tag))
    }

    #[getter]
    fn code(&self) -> &str {
        &self.0.code
    }

    fn content_words(&self, query: &str) -> Vec<String> {
        self.0.content_words(query)
    }

    fn is_stop_word(&self, word: &str) -> bool {
        self.0.is_stop_word(word)
    }

    fn stem(&self, word: &str) -> String {
        self.0.stem(word)
    }
}

#[pyclass(frozen, get_all)]
pub struct Rewrite {
    text: String,
    corrections: Vec<(String, String)>,
    articles: usize,
    hint: Option<(String, String)>,
}

#[pyclass(frozen)]
pub struct Rewriter(rewrite::Misspellings);

#[pymethods]
impl Rewriter {
    #[new]
    #[pyo3(signature = (misspellings=None, exclusions=None))]
    fn new(misspellings: Option<&str>, exclusions: Option<&str>) -> Outcome<Self> {
        Ok(Rewriter(rewrite::Misspellings::parse(misspellings, exclusions)?))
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

    fn rewrite(&self, query: &str, archives: Vec<Py<Archive>>) -> Rewrite {
        let is_title = |name: &str| archives.iter().any(|archive| archive.get().0.is_title(name));
        let rewrite::Rewrite { text, corrections, articles, hint } = rewrite::rewrite(query, &self.0, is_title);
        Rewrite { text, corrections, articles, hint }
    }
}
