use crate::derived::TitleIndex;
use crate::page::Page;
use crate::text::Language;
use crate::{Outcome, Raised};
use openzim_core::archive;
use openzim_core::document::{self, Part};
use openzim_core::error::{Error, Result};
use openzim_core::titles::{self, How};
use openzim_core::zim::{self, EntryId, Target};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::path::PathBuf;
use std::sync::Arc;

#[pyclass(frozen, get_all)]
#[derive(Clone)]
pub struct Entry {
    id: EntryId,
    path: String,
    title: String,
    namespace: char,
    mime_type: String,
    is_redirect: bool,
    is_document: bool,
    is_text: bool,
}

impl Entry {
    fn new(zim: &zim::Zim, entry: &zim::Entry) -> Self {
        Entry {
            id: entry.id,
            path: zim.path(entry),
            title: entry.title().chars().filter(|c| !c.is_control()).collect(),
            namespace: entry.namespace.into(),
            mime_type: zim.mime_type(entry.target).into(),
            is_redirect: matches!(entry.target, Target::Redirect(_)),
            is_document: zim.format(entry).is_some(),
            is_text: zim.is_text(entry),
        }
    }
}

#[pyclass(frozen, get_all)]
pub struct Found {
    named: Entry,
    target: Entry,
    how: &'static str,
    similarity: f32,
}

#[pyclass(frozen)]
pub struct Zim(pub Arc<zim::Zim>);

#[pymethods]
impl Zim {
    #[new]
    fn new(parts: Vec<PathBuf>) -> Outcome<Self> {
        Ok(Zim(Arc::new(zim::Zim::open(&parts)?)))
    }

    #[getter]
    fn uuid(&self) -> &[u8] {
        &self.0.uuid
    }

    #[getter]
    fn digest(&self) -> u64 {
        self.0.digest
    }

    #[getter]
    fn serial(&self) -> u64 {
        self.0.serial
    }

    #[getter]
    fn size(&self) -> u64 {
        self.0.size()
    }

    #[getter]
    fn entry_count(&self) -> u32 {
        self.0.entry_count
    }

    #[getter]
    fn content_namespace(&self) -> char {
        self.0.content_namespace().into()
    }

    #[getter]
    fn main_entry(&self) -> Option<EntryId> {
        self.0.main_entry
    }

    #[getter]
    fn has_books(&self) -> bool {
        self.0.has_books()
    }

    fn namespaces(&self) -> Outcome<Vec<(char, EntryId, EntryId)>> {
        Ok(self.0.namespaces()?.into_iter().map(|(letter, ids)| (letter.into(), ids.start, ids.end)).collect())
    }

    fn entries(&self, start: EntryId, end: EntryId) -> Outcome<Vec<Entry>> {
        let mut found = Vec::new();
        self.0.scan(start..end, |entry| {
            found.push(Entry::new(&self.0, &entry));
            Ok(())
        })?;
        Ok(found)
    }

    fn follow(&self, id: EntryId) -> Outcome<Entry> {
        Ok(Entry::new(&self.0, &self.0.follow(self.0.entry(id)?)?))
    }

    fn find_all(&self, py: Python, paths: Vec<String>) -> Outcome<Vec<Option<Entry>>> {
        let find = |path: &String| match self.0.find(path)?.map(|entry| self.0.follow(entry)).transpose() {
            Err(Error::RedirectLoop) => Ok(None),
            outcome => Ok(outcome?.map(|entry| Entry::new(&self.0, &entry))),
        };
        py.detach(|| paths.iter().map(find).collect())
    }

    fn sizes(&self, py: Python, paths: Vec<String>, most_clusters: usize) -> Outcome<Vec<Option<u32>>> {
        Ok(py.detach(|| self.0.sizes(&paths, most_clusters))?)
    }

    fn read<'py>(&self, py: Python<'py>, id: EntryId, limit: u64) -> Outcome<Bound<'py, PyBytes>> {
        let blob = py.detach(|| self.0.read(id, limit))?;
        Ok(PyBytes::new(py, &blob))
    }
}

#[pyclass(frozen)]
pub struct Preset(pub Arc<document::Preset>);

#[pymethods]
impl Preset {
    #[new]
    fn new(roles: Vec<(String, Vec<String>)>) -> Outcome<Self> {
        Ok(Preset(Arc::new(document::Preset::new(&roles)?)))
    }
}

#[pyclass(frozen)]
pub struct PageCache(Arc<archive::PageCache>);

#[pymethods]
impl PageCache {
    #[new]
    fn new(max_bytes: u64) -> Self {
        PageCache(Arc::new(archive::PageCache::new(max_bytes)))
    }

    fn stats(&self) -> (usize, u64, u64, u64) {
        self.0.stats()
    }
}

#[pyclass(frozen)]
pub struct Archive(pub archive::Archive);

impl Archive {
    fn found(&self, found: titles::Found) -> Found {
        let (how, similarity) = match found.how {
            How::Direct => ("direct", 1.0),
            How::Path(change) => (change.name(), 1.0),
            How::Title => ("title", 1.0),
            How::Case => ("case", 1.0),
            How::Folded => ("folded", 1.0),
            How::Reordered => ("reordered", 1.0),
            How::FileName => ("file_name", 1.0),
            How::Singular => ("singular", 1.0),
            How::Unqualified => ("unqualified", 1.0),
            How::Near(similarity) => ("near_title", similarity),
            How::Prefix => ("prefix", 1.0),
        };
        let zim = &self.0.zim;
        Found { named: Entry::new(zim, &found.named), target: Entry::new(zim, &found.target), how, similarity }
    }

    fn all(&self, found: Result<impl IntoIterator<Item = titles::Found>>) -> Outcome<Vec<Found>> {
        Ok(found?.into_iter().map(|found| self.found(found)).collect())
    }
}

#[pymethods]
impl Archive {
    #[new]
    fn new(zim: &Zim, language: &str, preset: &Preset, cache: &PageCache, convert: Py<PyAny>) -> Self {
        let converter = move |mime_type: &str, bytes: &[u8]| {
            Python::attach(|py| {
                let parts = convert.call1(py, (mime_type, PyBytes::new(py, bytes)));
                let parts = parts.and_then(|parts| parts.extract::<Vec<(String, String, String)>>(py));
                let parts = parts.map_err(|error| Error::Unreadable(error.value(py).to_string()))?;
                Ok(parts.into_iter().map(|(id, title, html)| Part { id, title, html }).collect())
            })
        };
        Archive(archive::Archive::new(zim.0.clone(), language, preset.0.clone(), cache.0.clone(), Box::new(converter)))
    }

    #[getter]
    fn language(&self) -> Language {
        Language(self.0.language.clone())
    }

    fn set_titles(&self, index: Option<&TitleIndex>) {
        self.0.set_titles(index.map(|index| index.0.clone()));
    }

    fn page(&self, py: Python, id: EntryId) -> Outcome<Page> {
        Ok(Page(py.detach(|| self.0.page(id))?))
    }

    fn pages(&self, py: Python, ids: Vec<EntryId>, analyse: bool) -> PyResult<Vec<Py<PyAny>>> {
        let convert = |page: Result<_>| match page {
            Ok(page) => Page(page).into_py_any(py),
            Err(error) => Ok(PyErr::from(Raised(error)).into_value(py).into_any()),
        };
        py.detach(|| self.0.pages(&ids, analyse)).into_iter().map(convert).collect()
    }

    fn destination(&self, py: Python, page: &Page) -> Outcome<(Page, Entry, String)> {
        let (page, section) = py.detach(|| self.0.destination(page.0.clone()))?;
        let entry = Entry::new(&self.0.zim, &page.entry);
        Ok((Page(page), entry, section))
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
