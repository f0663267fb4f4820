//! Vectors of an archive's chunks. A build adds one segment at a time, and any number of them can be searched.

mod build;
mod scan;
mod segment;

pub use build::VectorBuild;
pub use segment::{Key, Probe, vectors_in};

use crate::error::{Error, Result};
use crate::system::FOR_CALLS;
use crate::zim::{EntryId, Identity};
use rayon::prelude::*;
use segment::Segment;
use std::path::{Path, PathBuf};

/// So many of the nearest by their signs get their cosines (Yamada et al. 2021). Set by trial.
const RESCORED: usize = 300;

pub struct VectorIndex {
    segments: Vec<Segment>,
    archive: Identity,
}

fn segment_path(folder: &Path, first_step: u64) -> PathBuf {
    folder.join(format!("{first_step:012}.segment"))
}

impl VectorIndex {
    /// With the segments that follow one another from the start.
    pub fn open(folder: &Path, archive: Identity) -> Result<Self> {
        let index = Self::as_far_as(folder, archive, |_| true);
        if index.segments.is_empty() { Err(Error::StaleIndex) } else { Ok(index) }
    }

    fn as_far_as(folder: &Path, archive: Identity, is_sound: impl Fn(&Segment) -> bool) -> Self {
        let mut index = VectorIndex { segments: Vec::new(), archive };
        while !index.is_complete()
            && let Ok(next) = Segment::open(&segment_path(folder, index.steps_done()), archive)
            && next.steps.end > index.steps_done()
            && is_sound(&next)
        {
            index.segments.push(next);
        }
        index
    }

    fn steps_done(&self) -> u64 {
        self.segments.last().map_or(0, |last| last.steps.end)
    }

    pub fn is_complete(&self) -> bool {
        self.segments.last().is_some_and(|last| last.steps.end == last.all_steps)
    }

    pub fn count(&self) -> usize {
        self.segments.iter().map(|segment| segment.signs().len()).sum()
    }

    pub fn verify(&self) -> bool {
        self.segments.iter().all(|segment| segment.verify(self.archive))
    }

    /// Best first, each with its cosine.
    pub fn nearest(&self, probe: &Probe, count: usize) -> Result<Vec<(Key, f32)>> {
        let rescored = RESCORED.max(count);
        let in_segment = |(number, segment): (usize, &Segment)| {
            let near = scan::nearest(segment.signs(), &probe.signs, rescored);
            near.into_iter().map(move |(distance, row)| (distance, number, row as usize))
        };
        let mut near: Vec<_> =
            FOR_CALLS.run(|| self.segments.par_iter().enumerate().flat_map_iter(in_segment).collect());
        scan::keep_lowest(&mut near, rescored);
        let mut rows = vec![Vec::new(); self.segments.len()];
        for (_, number, row) in near {
            rows[number].push(row..row + 1);
        }
        let mut found = Vec::new();
        for (segment, rows) in self.segments.iter().zip(rows) {
            found.extend(segment.cosines(probe, &rows)?);
        }
        found.sort_unstable_by(|(key, cosine), (other_key, other)| other.total_cmp(cosine).then(key.cmp(other_key)));
        found.truncate(count);
        Ok(found)
    }

    /// Of every chunk of these pages that has a vector.
    pub fn cosines(&self, probe: &Probe, pages: &[EntryId]) -> Result<Vec<(Key, f32)>> {
        let mut found = Vec::new();
        for segment in &self.segments {
            let rows: Vec<_> = pages.iter().map(|&page| segment.rows_of(page)).collect();
            found.extend(segment.cosines(probe, &rows)?);
        }
        Ok(found)
    }
}
