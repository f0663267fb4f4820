use crate::Outcome;
use crate::index::Progress;
use crate::reader::Reader;
use crate::zim::Zim;
use openzim_core::error::Error;
use openzim_core::index::Skipped;
use openzim_core::index::vectors::{self, Key, Probe, vectors_in};
use openzim_core::zim::EntryId;
use pyo3::prelude::*;
use std::path::PathBuf;

fn probe_of(vector: &[u8]) -> Result<Probe, Error> {
    vectors_in(vector)
        .next()
        .map(|vector| Probe::new(&vector))
        .ok_or_else(|| Error::Invalid("too short a vector".into()))
}

#[pyclass(frozen)]
pub struct VectorIndex(vectors::VectorIndex);

#[pymethods]
impl VectorIndex {
    #[new]
    fn new(py: Python, folder: PathBuf, zim: &Zim) -> Outcome<Self> {
        Ok(VectorIndex(py.detach(|| vectors::VectorIndex::open(&folder, zim.0.identity()))?))
    }

    #[getter]
    fn count(&self) -> usize {
        self.0.count()
    }

    #[getter]
    fn is_complete(&self) -> bool {
        self.0.is_complete()
    }

    fn verify(&self, py: Python) -> bool {
        py.detach(|| self.0.verify())
    }

    fn nearest(&self, py: Python, vector: &[u8], count: usize) -> Outcome<Vec<(Key, f32)>> {
        Ok(py.detach(|| self.0.nearest(&probe_of(vector)?, count))?)
    }

    fn cosines(&self, py: Python, vector: &[u8], pages: Vec<EntryId>) -> Outcome<Vec<(Key, f32)>> {
        Ok(py.detach(|| self.0.cosines(&probe_of(vector)?, &pages))?)
    }
}

#[pyclass]
pub struct VectorBuild(vectors::VectorBuild);

#[pymethods]
impl VectorBuild {
    #[new]
    fn new(py: Python, reader: &Reader, folder: PathBuf, force: bool, progress: &Progress) -> Outcome<Self> {
        Ok(VectorBuild(py.detach(|| vectors::VectorBuild::open(reader.0.clone(), &folder, force, &progress.0))?))
    }

    #[getter]
    fn done(&self) -> usize {
        self.0.chunks_done
    }

    #[getter]
    fn expected(&self) -> usize {
        self.0.expected()
    }

    #[getter]
    fn skipped(&self) -> Vec<Skipped> {
        self.0.skipped.clone()
    }

    fn next_texts(&mut self, py: Python, progress: &Progress) -> Outcome<Option<Vec<String>>> {
        Ok(py.detach(|| self.0.next_texts(&progress.0))?)
    }

    fn add(&mut self, py: Python, vectors: &[u8]) -> Outcome<()> {
        Ok(py.detach(|| self.0.add(vectors_in(vectors).collect()))?)
    }
}
