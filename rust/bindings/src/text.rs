use openzim_core::text;
use pyo3::prelude::*;
use std::collections::HashSet;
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
pub fn compare_marks(typed: &str, title: &str) -> &'static str {
    match text::compare_marks(typed, title) {
        text::Marks::Agree => "agree",
        text::Marks::Absent => "absent",
        text::Marks::Differ => "differ",
    }
}

#[pyclass(frozen)]
pub struct Marker(Arc<text::Language>, HashSet<text::TermId>);

#[pymethods]
impl Marker {
    #[new]
    fn new(query: &str, language: &Language) -> Self {
        Marker(language.0.clone(), language.0.content_terms(query).into_iter().collect())
    }

    fn pieces<'a>(&self, text: &'a str) -> Vec<(&'a str, bool)> {
        self.0.marked(text, &self.1)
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

    fn missing_from(&self, text: &str, words: Vec<String>) -> Vec<String> {
        self.0.missing_from(text, words)
    }

    fn is_stop_word(&self, word: &str) -> bool {
        self.0.is_stop_word(word)
    }

    fn stem(&self, word: &str) -> String {
        self.0.stem(word)
    }
}
