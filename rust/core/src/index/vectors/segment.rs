//! One file of vectors. Each is kept twice: as its signs, for a quick scan, and as bytes, for its cosine.

use crate::error::{Error, Result};
use crate::index::{Scratch, Sealed};
use crate::system::AtOffset;
use crate::zim::{EntryId, Identity, u32_at, u64_at};
use positioned_io::ReadAt;
use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

const FORMAT: &[u8; 8] = b"OZFVECT1";
/// Both of our embedders give so many numbers.
pub const DIMENSIONS: usize = 384;
const SIGN_BYTES: usize = DIMENSIONS / 8;
const KEY_BYTES: usize = 8;

pub type Vector = [f32; DIMENSIONS];
pub type Signs = [u8; SIGN_BYTES];
/// A page, and where a chunk starts in its text.
pub type Key = (EntryId, u32);

pub fn vectors_in(bytes: &[u8]) -> impl Iterator<Item = Vector> {
    let numbers = bytes.as_chunks::<4>().0.as_chunks::<DIMENSIONS>().0;
    numbers.iter().map(|vector| vector.map(f32::from_le_bytes))
}

pub fn signs_of(vector: &Vector) -> Signs {
    let byte = |numbers: &[f32]| numbers.iter().fold(0, |bits, &number| bits << 1 | u8::from(number > 0.0));
    std::array::from_fn(|at| byte(&vector[8 * at..8 * at + 8]))
}

/// A cosine does not depend on scale, so none is kept.
fn quantised(vector: &Vector) -> [u8; DIMENSIONS] {
    let largest = vector.iter().fold(f32::EPSILON, |largest, number| largest.max(number.abs()));
    vector.map(|number| (number / largest * f32::from(i8::MAX)).round() as i8 as u8)
}

/// A question's vector, in the form of the stored ones.
pub struct Probe {
    pub signs: Signs,
    bytes: [u8; DIMENSIONS],
}

impl Probe {
    pub fn new(vector: &Vector) -> Self {
        Probe { signs: signs_of(vector), bytes: quantised(vector) }
    }

    fn cosine(&self, stored: &[u8; DIMENSIONS]) -> f32 {
        let dot = |a: &[u8; DIMENSIONS], b: &[u8; DIMENSIONS]| -> f32 {
            a.iter().zip(b).map(|(&a, &b)| i32::from(a as i8) * i32::from(b as i8)).sum::<i32>() as f32
        };
        dot(&self.bytes, stored) / (dot(&self.bytes, &self.bytes) * dot(stored, stored)).sqrt().max(1.0)
    }
}

pub struct Segment {
    path: PathBuf,
    /// Which of a build's steps it holds, and how many there are in all.
    pub steps: Range<u64>,
    pub all_steps: u64,
    keys: Sealed,
    signs: Sealed,
    bytes_at: u64,
}

impl Segment {
    pub fn write(path: &Path, archive: Identity, steps: [u64; 3], mut rows: Vec<(Key, Vector)>) -> Result<()> {
        rows.sort_unstable_by_key(|(key, _)| *key);
        let scratch = Scratch::new(path.parent().unwrap_or(Path::new(".")));
        let [mut head, mut keys, mut signs, mut bytes] = [(); 4].map(|()| scratch.writer());
        head.write_all(steps.map(u64::to_le_bytes).as_flattened())?;
        for ((entry, offset), vector) in &rows {
            keys.write_all([entry.to_le_bytes(), offset.to_le_bytes()].as_flattened())?;
            signs.write_all(&signs_of(vector))?;
            bytes.write_all(&quantised(vector))?;
        }
        Sealed::new(FORMAT, archive, [head, keys, signs, bytes], &scratch)?.save(path)
    }

    pub fn open(path: &Path, archive: Identity) -> Result<Self> {
        let [head, keys, signs, bytes] = Sealed::open(path, FORMAT, archive)?.parts()?;
        let rows = keys.as_ref().len() / KEY_BYTES;
        let lengths = [&head, &signs, &bytes].map(|part| part.as_ref().len());
        if lengths != [3 * size_of::<u64>(), rows * SIGN_BYTES, rows * DIMENSIONS] {
            return Err(Error::StaleIndex);
        }
        let [start, end, all_steps] = [0, 8, 16].map(|at| u64_at(head.as_ref(), at));
        Ok(Segment { path: path.into(), steps: start..end, all_steps, keys, signs, bytes_at: bytes.offset() })
    }

    /// It is mapped afresh, so that what is read for this does not stay in memory.
    pub fn verify(&self, archive: Identity) -> bool {
        Sealed::open(&self.path, FORMAT, archive).is_ok_and(|file| file.verify())
    }

    pub fn signs(&self) -> &[Signs] {
        self.signs.as_ref().as_chunks().0
    }

    pub fn rows_of(&self, entry: EntryId) -> Range<usize> {
        let keys = self.keys.as_ref().as_chunks::<KEY_BYTES>().0;
        keys.partition_point(|key| u32_at(key, 0) < entry)..keys.partition_point(|key| u32_at(key, 0) <= entry)
    }

    /// The bytes are read rather than mapped, or in time they would all count as our memory.
    pub fn cosines(&self, probe: &Probe, runs: &[Range<usize>]) -> Result<Vec<(Key, f32)>> {
        let mut found = Vec::new();
        if runs.iter().all(Range::is_empty) {
            return Ok(found);
        }
        let (file, keys) = (File::open(&self.path)?, self.keys.as_ref().as_chunks::<KEY_BYTES>().0);
        for rows in runs {
            let mut stored = vec![[0; DIMENSIONS]; rows.len()];
            AtOffset(&file)
                .read_exact_at(self.bytes_at + (rows.start * DIMENSIONS) as u64, stored.as_flattened_mut())?;
            let keys = keys[rows.clone()].iter().map(|key| (u32_at(key, 0), u32_at(key, 4)));
            found.extend(keys.zip(stored.iter().map(|vector| probe.cosine(vector))));
        }
        Ok(found)
    }
}
