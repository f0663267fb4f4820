//! Room on disk for a build, so that its memory does not grow with the archive.

use crate::error::{Error, Result};
use grenad::{ChunkCreator, CompressionType, MergeFunction, SortAlgorithm};
use std::borrow::Cow;
use std::convert::Infallible;
use std::io::{BufReader, BufWriter, Seek};
use std::path::{Path, PathBuf};
use tempfile::SpooledTempFile;

/// A scratch file stays in memory up to this size, so a small archive needs no disk.
const IN_MEMORY: usize = 4 << 20;
/// What a sorter holds before it writes a sorted run.
const RUN_BYTES: usize = 24 << 20;
/// Each run is an open file, and macOS allows a process 256. Beyond this many, they are merged into one.
const MOST_RUNS: usize = 64;

pub type Part = BufWriter<SpooledTempFile>;

#[derive(Clone)]
pub struct Scratch(PathBuf);

impl Scratch {
    /// `folder` comes first, as the system's temporary one may be in memory.
    pub fn new(folder: &Path) -> Self {
        let is_writable = std::fs::create_dir_all(folder).is_ok() && tempfile::tempfile_in(folder).is_ok();
        Scratch(if is_writable { folder.into() } else { std::env::temp_dir() })
    }

    /// It has no name, so it goes with the process however that ends.
    pub fn file(&self) -> SpooledTempFile {
        tempfile::spooled_tempfile_in(IN_MEMORY, &self.0)
    }

    /// A file to be written in small pieces.
    pub fn writer(&self) -> Part {
        BufWriter::new(self.file())
    }

    pub fn sorter(&self) -> Sorter {
        let mut builder = grenad::Sorter::builder(NoValue).chunk_creator(self.clone());
        builder.dump_threshold(RUN_BYTES).max_nb_chunks(MOST_RUNS).chunk_compression_type(CompressionType::Snappy);
        builder.sort_algorithm(SortAlgorithm::Unstable).sort_in_parallel(true);
        Sorter { runs: builder.build(), record: Vec::new(), count: 0 }
    }
}

/// Turns from writing `part` to reading it.
pub fn reread(part: Part) -> Result<BufReader<SpooledTempFile>> {
    let mut file = part.into_inner().map_err(std::io::Error::from)?;
    file.rewind()?;
    Ok(BufReader::new(file))
}

impl ChunkCreator for Scratch {
    type Chunk = SpooledTempFile;
    type Error = Infallible;

    fn create(&self) -> std::result::Result<SpooledTempFile, Infallible> {
        Ok(self.file())
    }
}

/// A record is all key.
struct NoValue;

impl MergeFunction for NoValue {
    type Error = Infallible;

    fn merge<'a>(&self, _: &[u8], _: &[Cow<'a, [u8]>]) -> std::result::Result<Cow<'a, [u8]>, Infallible> {
        Ok(Cow::Borrowed(&[]))
    }
}

/// Sorts any number of records by their bytes, and drops repeats. Numbers in them must be big-endian.
pub struct Sorter {
    runs: grenad::Sorter<NoValue, Scratch>,
    record: Vec<u8>,
    /// Of the records pushed.
    pub count: u64,
}

fn failed(error: grenad::Error) -> Error {
    std::io::Error::other(error).into()
}

impl Sorter {
    pub fn push(&mut self, fields: &[&[u8]]) -> Result<()> {
        self.record.clear();
        for field in fields {
            self.record.extend_from_slice(field);
        }
        self.count += 1;
        self.runs.insert(&self.record, []).map_err(failed)
    }

    pub fn for_each(self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut merged = self.runs.into_stream_merger_iter().map_err(failed)?;
        while let Some((record, _)) = merged.next().map_err(failed)? {
            visit(record)?;
        }
        Ok(())
    }
}

/// What comes before the number at the end of `record`, and that number.
pub fn split_number(record: &[u8]) -> (&[u8], u32) {
    let (rest, number) = record.split_last_chunk().expect("the record ends in a number");
    (rest, u32::from_be_bytes(*number))
}
