use crate::Outcome;
use crate::reader::Reader;
use crate::text::Language;
use crate::zim::Zim;
use openzim_core::index::{self, Scratch, Skipped, links, passages, titles};
use openzim_core::zim::EntryId;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

#[pyclass(frozen)]
pub struct Progress(pub index::Progress);

#[pymethods]
impl Progress {
    #[new]
    fn new() -> Self {
        Progress(index::Progress::default())
    }

    #[getter]
    fn done(&self) -> u64 {
        self.0.done.load(Relaxed)
    }

    #[getter]
    fn total(&self) -> u64 {
        self.0.total.load(Relaxed)
    }

    #[getter]
    fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    fn set(&self, done: u64, total: u64) {
        self.0.done.store(done, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }
}

#[pyclass(frozen)]
pub struct TitleIndex(pub Arc<titles::TitleIndex>);

#[pymethods]
impl TitleIndex {
    #[new]
    fn new(path: PathBuf, zim: &Zim) -> Outcome<Self> {
        Ok(TitleIndex(Arc::new(titles::TitleIndex::open(&path, &zim.0)?)))
    }

    #[staticmethod]
    fn build(py: Python, zim: &Zim, language: &Language, folder: PathBuf, progress: &Progress) -> Outcome<Self> {
        Ok(TitleIndex(Arc::new(
            py.detach(|| titles::TitleIndex::build(&zim.0, &language.0, &Scratch::new(&folder), &progress.0))?,
        )))
    }

    fn save(&self, py: Python, path: PathBuf) -> Outcome<()> {
        Ok(py.detach(|| self.0.file.save(&path))?)
    }

    fn verify(&self, py: Python) -> bool {
        py.detach(|| self.0.file.verify())
    }
}

#[pyclass(frozen)]
pub struct LinkGraph(links::LinkGraph);

#[pymethods]
impl LinkGraph {
    #[new]
    fn new(path: PathBuf, zim: &Zim) -> Outcome<Self> {
        Ok(LinkGraph(links::LinkGraph::open(&path, &zim.0)?))
    }

    #[staticmethod]
    fn build(py: Python, reader: &Reader, folder: PathBuf, progress: &Progress) -> Outcome<(Self, Vec<Skipped>)> {
        let (graph, skipped) = py.detach(|| links::LinkGraph::build(&reader.0, &Scratch::new(&folder), &progress.0))?;
        Ok((LinkGraph(graph), skipped))
    }

    fn save(&self, py: Python, path: PathBuf) -> Outcome<()> {
        Ok(py.detach(|| self.0.file.save(&path))?)
    }

    fn verify(&self, py: Python) -> bool {
        py.detach(|| self.0.file.verify())
    }

    fn degree(&self, id: EntryId) -> Outcome<u32> {
        Ok(self.0.degree(id)?)
    }

    fn inbound(&self, id: EntryId, offset: usize, limit: usize) -> Outcome<Vec<EntryId>> {
        Ok(self.0.inbound(id, offset, limit)?)
    }
}

#[pyclass(frozen)]
pub struct PassageIndex(passages::PassageIndex);

#[pymethods]
impl PassageIndex {
    #[new]
    fn new(folder: PathBuf, reader: &Reader) -> Outcome<Self> {
        Ok(PassageIndex(passages::PassageIndex::open(&folder, reader.0.language.clone())?))
    }

    #[staticmethod]
    fn build(py: Python, reader: &Reader, folder: PathBuf, force: bool, progress: &Progress) -> Outcome<Vec<Skipped>> {
        Ok(py.detach(|| passages::PassageIndex::build(&reader.0, &folder, force, &progress.0))?)
    }

    fn verify(&self, py: Python) -> bool {
        py.detach(|| self.0.verify())
    }

    fn frequency(&self, word: &str) -> Outcome<u64> {
        Ok(self.0.frequency(word)?)
    }

    fn length(&self) -> Outcome<u64> {
        Ok(self.0.length()?)
    }

    fn usage(&self, word: &str) -> Outcome<(u64, u64)> {
        Ok(self.0.usage(word)?)
    }

    fn pages_with(&self, py: Python, words: Vec<String>, limit: usize) -> Outcome<(Vec<EntryId>, usize)> {
        Ok(py.detach(|| self.0.pages_with(&words, limit))?)
    }

    fn best(&self, py: Python, words: Vec<String>, whole_pages: bool, limit: usize) -> Outcome<Vec<(EntryId, f32)>> {
        Ok(py.detach(|| self.0.best(&words, whole_pages, limit))?)
    }
}
