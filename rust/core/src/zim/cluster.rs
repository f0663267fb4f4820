//! What does an entry contain?

use super::{Zim, u32_at, u64_at};
use crate::error::{Error, Result, damaged};
use positioned_io::Cursor;
use std::cell::RefCell;
use std::io::{BufReader, Read};
use std::ops::Range;
use zstd::zstd_safe::{DCtx, ResetDirective};

/// The most that is ever inflated to reach one entry. Clusters normally hold 2 MiB.
const INFLATE_LIMIT: u64 = 256 << 20;
const READ_AT_ONCE: usize = 1 << 16;
/// Small enough to stay in the processor's nearest cache.
const SKIPPED_AT_ONCE: usize = 1 << 14;
// A cluster's first byte.
const COMPRESSION: u8 = 0x0F;
const WIDE_OFFSETS: u8 = 0x10;
/// This and 0 mean no compression.
const RAW: u8 = 1;
const XZ: u8 = 4;
const ZSTD_FRAME: u8 = 5;

thread_local! {
    // A new context faults in a fresh window, which costs more than a short read.
    static ZSTD: RefCell<DCtx<'static>> = RefCell::new(DCtx::create());
}

pub type Blob = Vec<u8>;

/// A blob's number, and the most bytes that it may have.
pub type Wanted = (u32, u64);

/// Where the cluster's offset table keeps the two bounds of one blob.
#[derive(Clone, Copy)]
struct Slot {
    blob: u64,
    width: u64,
}

impl Slot {
    fn start(self) -> u64 {
        self.blob * self.width
    }

    fn end(self) -> u64 {
        (self.blob + 2) * self.width
    }

    /// `first` starts at the table's first offset and `bounds` at this blob's.
    fn range(self, first: &[u8], bounds: &[u8], limit: u64) -> Result<Range<u64>> {
        let offset = |bytes, at| offset_at(bytes, at, self.width);
        let (table, start, end) = (offset(first, 0), offset(bounds, 0), offset(bounds, self.width as usize));
        if table < self.end() || start < table || end < start {
            return damaged("a cluster's offsets are out of order");
        }
        if end - start > limit {
            let size = end - start;
            return Err(Error::Unreadable(format!("it holds {size} bytes, over the limit of {limit}")));
        }
        Ok(start..end)
    }
}

fn offset_at(bytes: &[u8], at: usize, width: u64) -> u64 {
    if width == 8 { u64_at(bytes, at) } else { u32_at(bytes, at).into() }
}

struct Head {
    start: u64,
    compression: u8,
    width: u64,
}

/// A cluster that is inflated once, from its start, keeping only what is asked for.
struct Inflating<R> {
    decoder: R,
    position: u64,
    /// After a failure the decoder's place is unknown.
    failure: Option<String>,
}

impl<R: Read> Inflating<R> {
    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        if self.failure.is_none() {
            self.failure = self.decoder.read_exact(buffer).err().map(|error| error.to_string());
            self.position += buffer.len() as u64;
        }
        self.failure.as_ref().map_or(Ok(()), |error| damaged(format!("a cluster does not decompress ({error})")))
    }

    fn read(&mut self, range: Range<u64>) -> Result<Vec<u8>> {
        if range.end > INFLATE_LIMIT {
            return Err(Error::Unreadable(format!("it lies over {INFLATE_LIMIT} bytes into its cluster")));
        }
        if range.start < self.position && self.failure.is_none() {
            return damaged("a cluster's offsets are out of order");
        }
        let mut skipped = [0; SKIPPED_AT_ONCE];
        while self.position < range.start {
            self.fill(&mut skipped[..SKIPPED_AT_ONCE.min((range.start - self.position) as usize)])?;
        }
        let mut bytes = vec![0; (range.end - range.start) as usize];
        self.fill(&mut bytes)?;
        Ok(bytes)
    }
}

fn inflate(decoder: impl Read, width: u64, wanted: &[Wanted]) -> Result<Vec<Result<Blob>>> {
    let mut cluster = Inflating { decoder, position: 0, failure: None };
    let slot = |blob: u32| Slot { blob: blob.into(), width };
    // The first offset is also the length of the table, so a blob that the cluster lacks spoils no other.
    let mut table = cluster.read(0..width)?;
    let table_len = offset_at(&table, 0, width);
    let needed = wanted.iter().map(|&(blob, _)| slot(blob).end()).filter(|&end| end <= table_len).max();
    table.extend(cluster.read(width..needed.unwrap_or(width))?);

    let mut blobs: Vec<Result<Blob>> = Vec::new();
    for (number, &(blob, limit)) in wanted.iter().enumerate() {
        let range = match table.get(slot(blob).start() as usize..slot(blob).end() as usize) {
            Some(bounds) => slot(blob).range(&table, bounds, limit),
            None => damaged("a cluster's offsets are out of order"),
        };
        blobs.push(range.and_then(|range| match blobs.last() {
            // Aliases share a blob.
            Some(Ok(same)) if wanted[number - 1].0 == blob => Ok(same.clone()),
            _ => cluster.read(range),
        }));
    }
    Ok(blobs)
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

    pub fn blob(&self, cluster: u32, blob: u32, limit: u64) -> Result<Blob> {
        self.blobs(cluster, &[(blob, limit)]).remove(0)
    }

    /// Reads blobs of one cluster, given in ascending order. It is inflated once, and no further than the last of them.
    pub fn blobs(&self, cluster: u32, wanted: &[Wanted]) -> Vec<Result<Blob>> {
        self.read_cluster(cluster, wanted).unwrap_or_else(|error| wanted.iter().map(|_| Err(error.again())).collect())
    }

    fn read_cluster(&self, cluster: u32, wanted: &[Wanted]) -> Result<Vec<Result<Blob>>> {
        let head @ Head { start, compression, width } = self.head(cluster)?;
        if compression > RAW {
            return self.decoding(&head, |decoder| inflate(decoder, width, wanted));
        }
        let read = |&(blob, limit): &Wanted| {
            let range = self.raw_range(start, Slot { blob: blob.into(), width }, limit)?;
            self.file.read(range.start, (range.end - range.start) as usize)
        };
        Ok(wanted.iter().map(read).collect())
    }

    /// Calls `read` with the cluster's bytes, from its offsets on.
    fn decoding<T>(&self, head: &Head, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let mut source = BufReader::with_capacity(READ_AT_ONCE, Cursor::new_pos(&self.file, head.start));
        match head.compression {
            0 | RAW => read(&mut source),
            XZ => {
                let stream = liblzma::stream::Stream::new_stream_decoder(INFLATE_LIMIT, 0);
                read(&mut liblzma::bufread::XzDecoder::new_stream(source, stream.map_err(std::io::Error::from)?))
            }
            ZSTD_FRAME => ZSTD.with_borrow_mut(|context| {
                // Resetting only the session cannot fail.
                let _ = context.reset(ResetDirective::SessionOnly);
                read(&mut zstd::stream::read::Decoder::with_context(source, context))
            }),
            other => damaged(format!("a cluster uses compression {other}, which is neither xz nor zstd")),
        }
    }

    /// Only the start of the cluster is inflated.
    pub fn blob_sizes(&self, cluster: u32) -> Result<Vec<u64>> {
        let head @ Head { width, .. } = self.head(cluster)?;
        self.decoding(&head, |decoder| {
            let mut cluster = Inflating { decoder, position: 0, failure: None };
            let mut table = cluster.read(0..width)?;
            table.extend(cluster.read(width..offset_at(&table, 0, width).max(width))?);
            let offsets: Vec<_> = table.chunks_exact(width as usize).map(|bytes| offset_at(bytes, 0, width)).collect();
            Ok(offsets.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).collect())
        })
    }

    /// Which bytes of the file a blob is, unless it is compressed.
    pub(super) fn place_in_file(&self, cluster: u32, blob: u32) -> Result<Option<Range<u64>>> {
        let Head { start, compression, width } = self.head(cluster)?;
        let slot = Slot { blob: blob.into(), width };
        (compression <= RAW).then(|| self.raw_range(start, slot, u64::MAX)).transpose()
    }

    fn raw_range(&self, start: u64, slot: Slot, limit: u64) -> Result<Range<u64>> {
        let first = self.file.read(start, slot.width as usize)?;
        let bounds = self.file.read(start + slot.start(), 2 * slot.width as usize)?;
        let range = slot.range(&first, &bounds, limit)?;
        if start.saturating_add(range.end) > self.size() {
            return damaged("a cluster's offsets point past the end of the file");
        }
        Ok(start + range.start..start + range.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn cluster(blobs: &[Vec<u8>], width: usize) -> Vec<u8> {
        let mut offsets = vec![(blobs.len() + 1) * width];
        for blob in blobs {
            offsets.push(offsets[offsets.len() - 1] + blob.len());
        }
        let table = offsets.iter().flat_map(|offset| (*offset as u64).to_le_bytes().into_iter().take(width));
        table.chain(blobs.concat()).collect()
    }

    #[test]
    fn a_blob_over_its_limit_is_refused_and_spoils_no_other() {
        let found = inflate(&cluster(&[vec![1; 10], vec![2]], 4)[..], 4, &[(0, 9), (1, 9)]).unwrap();
        assert!(matches!(&found[..], [Err(Error::Unreadable(_)), Ok(second)] if *second == [2]));
    }

    #[test]
    fn nothing_past_the_last_wanted_blob_is_read() {
        let bytes = cluster(&[vec![1; 10], vec![2; 10]], 4);
        let found = inflate(&bytes[..bytes.len() - 10], 4, &[(0, 99), (1, 99)]).unwrap();
        assert!(matches!(&found[..], [Ok(_), Err(Error::Damaged(_))]));
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn each_blob_comes_back_and_no_further_one(
            blobs: Vec<Vec<u8>>,
            mut numbers in prop::collection::vec(0..60u32, 1..9),
            is_wide: bool,
        ) {
            let width = if is_wide { 8 } else { 4 };
            numbers.sort_unstable();
            let wanted: Vec<_> = numbers.iter().map(|&number| (number, u64::MAX)).collect();
            let found = inflate(&cluster(&blobs, width)[..], width as u64, &wanted).unwrap();
            for (number, blob) in numbers.into_iter().zip(found) {
                prop_assert_eq!(blob.as_ref().ok(), blobs.get(number as usize));
            }
        }
    }
}
