use crate::Outcome;
use crate::index::TitleIndex;
use crate::text::Language;
use crate::zim::{Entry, Zim};
use openzim_core::error::Result;
use openzim_core::query::{self, How};
use pyo3::prelude::*;

#[pyclass(frozen, get_all)]
pub struct Found {
    named: Entry,
    target: Entry,
    how: &'static str,
    similarity: f32,
}

#[pyclass(frozen)]
pub struct Names(pub query::Names);

impl Names {
    fn found(&self, found: query::Found) -> Found {
        let how = match found.how {
            How::Direct => "direct",
            How::Path(change) => change.name(),
            How::Title => "title",
            How::Case => "case",
            How::Folded => "folded",
            How::Reordered => "reordered",
            How::FileName => "file_name",
            How::Singular => "singular",
            How::Unqualified => "unqualified",
            How::Near(_) => "near_title",
            How::Prefix => "prefix",
        };
        let similarity = if let How::Near(similarity) = found.how { similarity } else { 1.0 };
        let zim = &self.0.zim;
        Found { named: Entry::new(zim, &found.named), target: Entry::new(zim, &found.target), how, similarity }
    }

    fn all(&self, found: Result<impl IntoIterator<Item = query::Found>>) -> Outcome<Vec<Found>> {
        Ok(found?.into_iter().map(|found| self.found(found)).collect())
    }
}

#[pymethods]
impl Names {
    #[new]
    fn new(zim: &Zim, language: &Language) -> Self {
        Names(query::Names::new(zim.0.clone(), language.0.clone()))
    }

    fn set_titles(&self, index: Option<&TitleIndex>) {
        self.0.set_titles(index.map(|index| index.0.clone()));
    }

    fn at_path(&self, path: &str) -> Outcome<Vec<Found>> {
        self.all(self.0.at_path(path))
    }

    fn near_path(&self, path: &str) -> Outcome<Vec<Found>> {
        self.all(self.0.near_path(path))
    }

    fn titled(&self, name: &str) -> Outcome<Vec<Found>> {
        self.all(self.0.titled(name))
    }

    fn is_title(&self, name: &str) -> bool {
        self.0.is_title(name)
    }

    fn loosely_titled(&self, name: &str) -> Outcome<Vec<Found>> {
        self.all(self.0.loosely_titled(name))
    }

    fn nearly_titled(&self, py: Python, name: &str) -> Outcome<Vec<Found>> {
        self.all(py.detach(|| self.0.nearly_titled(name)))
    }

    fn suggestions(&self, start: &str, limit: usize) -> Outcome<Vec<Found>> {
        self.all(self.0.suggestions(start, limit))
    }

    fn mentions(&self, sentence: &str) -> Outcome<Vec<(String, Found)>> {
        Ok(self.0.mentions(sentence)?.into_iter().map(|(phrase, found)| (phrase, self.found(found))).collect())
    }
}
