use crate::text::Language;
use openzim_core::query::{self, WordCues};
use openzim_core::text::Expects;
use pyo3::prelude::*;
use std::sync::Arc;

#[pyfunction]
pub fn word_cue_names() -> Vec<&'static str> {
    WordCues::NAMES.into()
}

#[pyclass(frozen)]
pub struct Question(pub Arc<query::Question>);

#[pymethods]
impl Question {
    #[new]
    fn new(message: &str, language: &Language) -> Self {
        Question(Arc::new(query::Question::new(message, &language.0)))
    }

    #[getter]
    fn text(&self) -> &str {
        &self.0.text
    }

    #[getter]
    fn words(&self) -> Vec<(&str, Vec<f32>)> {
        self.0.words.iter().map(|(word, cues)| (word.as_str(), cues.values().into())).collect()
    }

    #[getter]
    fn stop_words(&self) -> Vec<String> {
        self.0.stop_words.clone()
    }

    #[getter]
    fn symbols(&self) -> Vec<&str> {
        self.0.symbols.iter().map(|symbol| symbol.text.as_str()).collect()
    }

    #[getter]
    fn compared(&self) -> Vec<String> {
        self.0.compared.clone()
    }

    #[getter]
    fn asks_for_a_fact(&self) -> bool {
        matches!(self.0.expects, Expects::Date | Expects::Number | Expects::Name)
    }

    #[getter]
    fn lacks_subject(&self) -> bool {
        self.0.lacks_subject
    }

    fn symbols_missing_from(&self, text: &str) -> Vec<&str> {
        self.0.symbols.iter().filter(|symbol| !symbol.is_in(text)).map(|symbol| symbol.text.as_str()).collect()
    }
}
