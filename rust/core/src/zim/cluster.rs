//! What does an entry contain?

use super::{Zim, u32_at, u64_at};
use crate::error::{Error, Result, damaged};
use positioned_io::Cursor;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use std::cell::RefCell;
use std::io::{BufReader, Read};
use std::ops::{Deref, Range};
use std::sync::{Arc, LazyLock};
use zstd::zstd_safe::{DCtx, ResetDirective};

/// The most that is ever inflated to reach one entry. Clusters normally hold 2 MiB.
const INFLATE_LIMIT: u64 = 256 << 20;
const CACHE_BYTES: u64 = 8 << 20;
// A cluster's first byte.
const COMPRESSION: u8 = 0x0F;
const WIDE_OFFSETS: u8 = 0x10;
/// This and 0 mean no compression.
const RAW: u8 = 1;
const XZ: u8 = 4;
const ZSTD_FRAME: u8 = 5;

#[derive(Clone)]
struct ByLength;

impl Weighter<(u64, u32), Arc<Vec<u8>>> for ByLength {
    fn weight(&self, _: &(u64, u32), bytes: &Arc<Vec<u8>>) -> u64 {
        bytes.capacity() as u64 + 64
    }
}

type Inflated = Cache<(u64, u32), Arc<Vec<u8>>, ByLength>;

/// The inflated start of recently read clusters.
static INFLATED: LazyLock<Inflated> = LazyLock::new(|| Cache::with_weighter(16, CACHE_BYTES, ByLength));

thread_local! {
    // A new context faults in a fresh window, which costs more than a short read.
    static ZSTD: RefCell<DCtx<'static>> = RefCell::new(DCtx::create());
}

pub struct Blob {
    bytes: Arc<Vec<u8>>,
    range: Range<usize>,
    /// The width of the cluster's offsets, if `bytes` starts with them.
    width: Option<u64>,
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[self.range.clone()]
    }
}

/// Where the cluster's offset table keeps the two bounds of one blob.
#[derive(Clone, Copy)]
struct Slot {
    blob: u64,
    width: u64,
}

impl Slot {
    fn table_end(self) -> u64 {
        (self.blob + 2) * self.width
    }

    /// `first` starts at the table's first offset and `bounds` at this blob's.
    fn range(self, first: &[u8], bounds: &[u8], limit: u64) -> Result<Range<u64>> {
        let offset = |bytes, at| offset(bytes, at, self.width);
        let (table, start, end) = (offset(first, 0), offset(bounds, 0), offset(bounds, self.width as usize));
        if table < self.table_end() || start < table || end < start {
            return damaged("a cluster's offsets are out of order");
        }
        if end - start > limit {
            let size = end - start;
            return Err(Error::Unreadable(format!("it holds {size} bytes, over the limit of {limit}")));
        }
        Ok(start..end)
    }

    fn range_in(self, inflated: &[u8], limit: u64) -> Result<Range<u64>> {
        if (inflated.len() as u64) < self.table_end() {
            return damaged("a cluster ends inside its offsets");
        }
        self.range(inflated, &inflated[(self.blob * self.width) as usize..], limit)
    }

    /// How much of a cluster it takes to reach this blob's end, as far as `inflated` tells.
    fn end_in(self, inflated: &[u8], limit: u64) -> Result<u64> {
        if inflated.is_empty() { Ok(self.table_end()) } else { Ok(self.range_in(inflated, limit)?.end) }
    }

    fn blob_in(self, bytes: Arc<Vec<u8>>, limit: u64) -> Result<Blob> {
        let range = self.range_in(&bytes, limit)?;
        if range.end > bytes.len() as u64 {
            return damaged("a cluster's offsets are out of order");
        }
        Ok(Blob { bytes, range: range.start as usize..range.end as usize, width: Some(self.width) })
    }
}

struct Head {
    start: u64,
    compression: u8,
    width: u64,
}

impl Zim {
    fn head(&self, cluster: u32) -> Result<Head> {
        if cluster >= self.cluster_count {
            return damaged(format!("it refers to cluster {cluster} of {}", self.cluster_count));
        }
        let position = self.file.read_u64(self.cluster_pointers + 8 * u64::from(cluster))?;
        let flags = self.file.read(position, 1)?[0];
        Ok(Head {
            start: position + 1,
            compression: flags & COMPRESSION,
            width: if flags & WIDE_OFFSETS == 0 { 4 } else { 8 },
        })
    }

    /// Reads one blob of at most `limit` bytes, inflating its cluster no further than its end.
    pub fn blob(&self, cluster: u32, blob: u32, limit: u64) -> Result<Blob> {
        let Head { start, compression, width } = self.head(cluster)?;
        let slot = Slot { blob: blob.into(), width };
        if compression <= RAW {
            return self.raw_blob(start, slot, limit);
        }
        let key = (self.serial, cluster);
        let holds = |bytes: &[u8]| slot.range_in(bytes, limit).is_ok_and(|range| range.end <= bytes.len() as u64);
        let bytes = match INFLATED.get(&key).filter(|bytes| holds(bytes)) {
            Some(bytes) => bytes,
            None => {
                let bytes = Arc::new(self.inflate(start, compression, |bytes| slot.end_in(bytes, limit))?);
                INFLATED.insert(key, bytes.clone());
                bytes
            }
        };
        slot.blob_in(bytes, limit)
    }

    /// Reads blobs of one cluster with a single inflation. `wanted` holds each blob and its limit,
    /// in ascending order.
    pub fn blobs(&self, cluster: u32, wanted: &[(u32, u64)]) -> Vec<Result<Blob>> {
        let mut inflated: Option<(Arc<Vec<u8>>, u64)> = None;
        let mut blobs = Vec::with_capacity(wanted.len());
        // Inflating up to the last blob also gives all those before it.
        for &(blob, limit) in wanted.iter().rev() {
            if let Some((bytes, width)) = &inflated {
                blobs.push(Slot { blob: blob.into(), width: *width }.blob_in(bytes.clone(), limit));
                continue;
            }
            let found = self.blob(cluster, blob, limit);
            if let Ok(Blob { bytes, width: Some(width), .. }) = &found {
                inflated = Some((bytes.clone(), *width));
            }
            blobs.push(found);
        }
        blobs.reverse();
        blobs
    }

    /// Which bytes of the file a blob is, unless it is compressed.
    pub(super) fn place_in_file(&self, cluster: u32, blob: u32) -> Result<Option<Range<u64>>> {
        let Head { start, compression, width } = self.head(cluster)?;
        let slot = Slot { blob: blob.into(), width };
        (compression <= RAW).then(|| self.raw_range(start, slot, u64::MAX)).transpose()
    }

    fn raw_range(&self, start: u64, slot: Slot, limit: u64) -> Result<Range<u64>> {
        let first = self.file.read(start, slot.width as usize)?;
        let bounds = self.file.read(start + slot.blob * slot.width, 2 * slot.width as usize)?;
        let range = slot.range(&first, &bounds, limit)?;
        if start.saturating_add(range.end) > self.size() {
            return damaged("a cluster's offsets point past the end of the file");
        }
        Ok(start + range.start..start + range.end)
    }

    fn raw_blob(&self, start: u64, slot: Slot, limit: u64) -> Result<Blob> {
        let range = self.raw_range(start, slot, limit)?;
        let bytes = self.file.read(range.start, (range.end - range.start) as usize)?;
        Ok(Blob { range: 0..bytes.len(), bytes: Arc::new(bytes), width: None })
    }

    /// Inflates until there are as many bytes as `wanted` asks for, given those so far.
    fn inflate(&self, start: u64, compression: u8, wanted: impl Fn(&[u8]) -> Result<u64>) -> Result<Vec<u8>> {
        let source = BufReader::with_capacity(1 << 16, Cursor::new_pos(&self.file, start));
        match compression {
            0 | RAW => read_until(source, wanted),
            XZ => {
                let stream = liblzma::stream::Stream::new_stream_decoder(INFLATE_LIMIT, 0);
                let stream = stream.map_err(std::io::Error::from)?;
                read_until(liblzma::bufread::XzDecoder::new_stream(source, stream), wanted)
            }
            ZSTD_FRAME => ZSTD.with_borrow_mut(|context| {
                // Resetting only the session cannot fail.
                let _ = context.reset(ResetDirective::SessionOnly);
                read_until(zstd::stream::read::Decoder::with_context(source, context), wanted)
            }),
            other => damaged(format!("a cluster uses compression {other}, which is neither xz nor zstd")),
        }
    }
}

fn read_until(mut decoder: impl Read, wanted: impl Fn(&[u8]) -> Result<u64>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let (filled, len) = (bytes.len(), wanted(&bytes)?);
        if len <= filled as u64 {
            return Ok(bytes);
        }
        if len > INFLATE_LIMIT {
            return Err(Error::Unreadable(format!("it lies over {INFLATE_LIMIT} bytes into its cluster")));
        }
        bytes.resize(len as usize, 0);
        decoder
            .read_exact(&mut bytes[filled..])
            .or_else(|error| damaged(format!("a cluster does not decompress ({error})")))?;
    }
}

fn offset(bytes: &[u8], at: usize, width: u64) -> u64 {
    if width == 8 { u64_at(bytes, at) } else { u32_at(bytes, at).into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn cluster(blobs: &[Vec<u8>], width: usize) -> Arc<Vec<u8>> {
        let mut offsets = vec![(blobs.len() + 1) * width];
        for blob in blobs {
            offsets.push(offsets[offsets.len() - 1] + blob.len());
        }
        let table = offsets.iter().flat_map(|offset| (*offset as u64).to_le_bytes().into_iter().take(width));
        Arc::new(table.chain(blobs.concat()).collect())
    }

    #[test]
    fn a_blob_over_its_limit_is_refused_and_is_no_damage() {
        let found = Slot { blob: 0, width: 4 }.blob_in(cluster(&[vec![1; 10]], 4), 9);
        assert!(matches!(found, Err(Error::Unreadable(_))));
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn each_blob_comes_back_and_no_further_one(blobs: Vec<Vec<u8>>, is_wide: bool) {
            let width = if is_wide { 8 } else { 4 };
            let bytes = cluster(&blobs, width);
            let read = |blob: usize| Slot { blob: blob as u64, width: width as u64 }.blob_in(bytes.clone(), u64::MAX);
            for (number, blob) in blobs.iter().enumerate() {
                prop_assert_eq!(&*read(number).unwrap(), &blob[..]);
            }
            prop_assert!(read(blobs.len()).is_err());
        }
    }
}
