//! Which pages link to this one?

mod build;

use super::Sealed;
use crate::error::Result;
use crate::zim::{EntryId, Zim};
use std::path::Path;

const FORMAT: &[u8; 8] = b"OZFLINK1";

/// For each entry, the pages that link to it, the most linked-to first.
pub struct LinkGraph {
    pub file: Sealed,
    /// Where each entry's sources start, as in a compressed sparse row matrix.
    starts: Sealed,
    sources: Sealed,
}

impl LinkGraph {
    pub fn open(path: &Path, zim: &Zim) -> Result<Self> {
        Self::from_file(Sealed::open(path, FORMAT, zim.identity())?)
    }

    fn from_file(file: Sealed) -> Result<Self> {
        let [starts, sources] = file.parts()?;
        Ok(LinkGraph { file, starts, sources })
    }

    pub fn degree(&self, id: EntryId) -> Result<u32> {
        Ok(self.starts.u32_at(id as usize + 1)?.saturating_sub(self.starts.u32_at(id as usize)?))
    }

    pub fn inbound(&self, id: EntryId, offset: usize, limit: usize) -> Result<Vec<EntryId>> {
        let start = self.starts.u32_at(id as usize)? as usize;
        let all = start..start + self.degree(id)? as usize;
        all.skip(offset).take(limit).map(|at| self.sources.u32_at(at)).collect()
    }
}
