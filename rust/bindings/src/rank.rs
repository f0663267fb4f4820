use crate::page::Page;
use crate::text::Language;
use openzim_core::rank;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pyfunction]
pub fn feature_weights() -> Vec<(&'static str, f32)> {
    rank::WEIGHTS.named()
}

#[pyclass(frozen)]
pub struct Span(rank::Span);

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
    fn coverage(&self) -> f32 {
        self.0.features.coverage
    }

    #[getter]
    fn is_stated(&self) -> bool {
        self.0.features.stated > 0.0
    }

    #[getter]
    fn features(&self) -> Vec<(&'static str, f32)> {
        self.0.features.named()
    }

    #[getter]
    fn section(&self) -> (&str, &str) {
        let section = self.0.section();
        (&section.id, &section.title)
    }

    #[getter]
    fn text(&self) -> String {
        self.0.text()
    }
}

#[pyclass(frozen)]
pub struct Scorer(rank::Scorer);

#[pymethods]
impl Scorer {
    #[new]
    fn new(
        text: &str,
        language: &Language,
        words: Vec<(String, f32)>,
        overrides: Vec<(String, f32)>,
    ) -> PyResult<Self> {
        let mut weights = rank::WEIGHTS;
        for (name, weight) in overrides {
            let unknown = || PyValueError::new_err(format!("there is no feature \"{name}\""));
            *weights.get_mut(&name).ok_or_else(unknown)? = weight;
        }
        Ok(Scorer(rank::Scorer { words, expects: language.0.expects(text), weights }))
    }

    fn best_spans(&self, py: Python, contenders: Vec<(Py<Page>, f32, Option<String>)>, limit: usize) -> Vec<Span> {
        let contenders: Vec<_> = contenders
            .into_iter()
            .map(|(page, prior, attribute)| rank::Contender { page: page.get().0.clone(), prior, attribute })
            .collect();
        py.detach(|| self.0.best_spans(&contenders, limit)).into_iter().map(Span).collect()
    }

    fn best_span(&self, page: &Page) -> Option<Span> {
        self.0.spans_of(&page.0, 0.0, 1).pop().map(Span)
    }
}
