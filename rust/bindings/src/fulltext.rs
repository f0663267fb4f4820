use crate::deadline::Deadline;
use crate::text::Language;
use crate::zim::Zim;
use crate::{CoreError, Outcome, Raised};
use openzim_core::zim::fulltext::{self, Bm25, Fit, Opened};
use pyo3::create_exception;
use pyo3::prelude::*;

create_exception!(_core, UnknownFormat, CoreError);

#[pyclass(frozen)]
pub struct FullText(Box<fulltext::FullText>);

#[pymethods]
impl FullText {
    #[staticmethod]
    fn open(py: Python, zim: &Zim, language: &Language) -> PyResult<Option<Self>> {
        match py.detach(|| fulltext::FullText::open(&zim.0, &language.0)).map_err(Raised)? {
            Opened::Absent => Ok(None),
            Opened::UnknownFormat => Err(UnknownFormat::new_err("its search index is not in the Glass format")),
            Opened::Readable(index) => Ok(Some(FullText(index))),
        }
    }

    fn usages_as_spelled(&self, py: Python, words: Vec<String>) -> Outcome<Vec<(u32, u64)>> {
        Ok(py.detach(|| words.iter().map(|word| self.0.usage_as_spelled(word)).collect::<Result<_, _>>())?)
    }

    #[getter]
    fn length(&self) -> f32 {
        self.0.length()
    }

    fn usages(&self, py: Python, words: Vec<String>) -> Outcome<Vec<(u32, u64)>> {
        Ok(py.detach(|| words.iter().map(|word| self.0.usage(word)).collect::<Result<_, _>>())?)
    }

    fn fit(&self, py: Python, words: Vec<String>) -> Outcome<&'static str> {
        Ok(match py.detach(|| self.0.fit(&words))? {
            Fit::AsInLibzim => "as_in_libzim",
            Fit::Widened => "widened",
            Fit::Doubtful => "doubtful",
        })
    }

    fn lacks_ngrams(&self, py: Python) -> Outcome<bool> {
        Ok(py.detach(|| self.0.lacks_ngrams())?)
    }

    fn hyphenations(&self, py: Python, word: &str, limit: usize) -> Outcome<Vec<(String, String)>> {
        Ok(py.detach(|| self.0.hyphenations(word, limit))?)
    }

    fn best(
        &self,
        py: Python,
        words: Vec<(String, f32)>,
        bm25: (f32, f32, f32, f32),
        limit: usize,
        deadline: &Deadline,
    ) -> Outcome<Vec<(String, f32)>> {
        let (k1, b, presence, shortest) = bm25;
        Ok(py.detach(|| self.0.best(&words, Bm25 { k1, b, presence, shortest }, limit, &deadline.0))?)
    }

    fn pages_with(
        &self,
        py: Python,
        words: Vec<String>,
        limit: usize,
        deadline: &Deadline,
    ) -> Outcome<(Vec<String>, usize)> {
        Ok(py.detach(|| self.0.pages_with(&words, limit, &deadline.0))?)
    }
}
