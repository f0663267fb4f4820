//! How do the parts of a split archive read as one file?

use crate::error::{Error, Result, damaged};
use crate::system::AtOffset;
use positioned_io::ReadAt;
use std::fs::File;
use std::io;
use std::path::PathBuf;

const PAST_THE_END: &str = "it points past the end of the file";

pub struct SplitFile {
    /// Each part with the offset at which it starts.
    parts: Vec<(u64, File)>,
    len: u64,
}

impl SplitFile {
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let (mut parts, mut len) = (Vec::new(), 0);
        for path in paths {
            let file = File::open(path)?;
            let size = file.metadata()?.len();
            parts.push((len, file));
            len += size;
        }
        Ok(SplitFile { parts, len })
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn read_into(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.read_exact_at(offset, buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Error::Damaged(PAST_THE_END.into()),
            _ => error.into(),
        })
    }

    pub fn read(&self, offset: u64, len: usize) -> Result<Vec<u8>> {
        if offset.saturating_add(len as u64) > self.len {
            return damaged(PAST_THE_END);
        }
        let mut buffer = vec![0; len];
        self.read_into(offset, &mut buffer)?;
        Ok(buffer)
    }

    pub fn read_u64(&self, offset: u64) -> Result<u64> {
        let mut bytes = [0; 8];
        self.read_into(offset, &mut bytes)?;
        Ok(u64::from_le_bytes(bytes))
    }
}

impl ReadAt for SplitFile {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if offset >= self.len {
            return Ok(0);
        }
        let (start, file) = &self.parts[self.parts.partition_point(|(start, _)| *start <= offset) - 1];
        AtOffset(file).read_at(offset - start, buffer)
    }
}
