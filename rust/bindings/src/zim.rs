use crate::{Outcome, Raised, value_or_exception};
use openzim_core::zim::{self, EntryId, Format, Target};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::collections::HashMap;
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
    cluster: u32,
}

pub fn printable(title: &str) -> String {
    title.chars().filter(|c| !c.is_control()).collect()
}

impl Entry {
    pub fn new(zim: &zim::Zim, entry: &zim::Entry) -> Self {
        Entry {
            id: entry.id,
            path: zim.path(entry),
            title: printable(entry.title()),
            namespace: entry.namespace.into(),
            mime_type: zim.mime_type(entry.target).into(),
            is_redirect: matches!(entry.target, Target::Redirect(_)),
            is_document: zim.format(entry).is_some(),
            is_text: zim.is_text(entry),
            cluster: entry.location().cluster,
        }
    }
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

    fn sample(&self, py: Python) -> Outcome<Vec<EntryId>> {
        let sample = py.detach(|| self.0.sample(&[Format::Html, Format::Text, Format::Book]))?;
        Ok(sample.iter().map(|entry| entry.id).collect())
    }

    fn give_titles(&self, titles: HashMap<String, String>) {
        self.0.given_titles.get_or_init(|| titles.into_iter().collect());
    }

    fn follow(&self, id: EntryId) -> Outcome<Entry> {
        Ok(Entry::new(&self.0, &self.0.follow(self.0.entry(id)?)?))
    }

    fn find_all(&self, py: Python, paths: Vec<String>) -> Outcome<Vec<Option<Entry>>> {
        let find = |path: &String| Ok(self.0.find_target(path)?.map(|entry| Entry::new(&self.0, &entry)));
        py.detach(|| paths.iter().map(find).collect())
    }

    fn read_all(&self, py: Python, ids: Vec<EntryId>, limit: u64) -> PyResult<Vec<Py<PyAny>>> {
        let blobs = py.detach(|| self.0.read_all(&ids, limit)).map_err(Raised)?;
        blobs.into_iter().map(|blob| value_or_exception(py, blob)).collect()
    }

    fn read<'py>(&self, py: Python<'py>, id: EntryId, limit: u64) -> Outcome<Bound<'py, PyBytes>> {
        let blob = py.detach(|| self.0.read(id, limit))?;
        Ok(PyBytes::new(py, &blob))
    }
}
