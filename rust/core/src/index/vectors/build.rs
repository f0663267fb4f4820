//! Which chunks are embedded next? The leads of all pages come first and then the rest, both by importance.
//!
//! A step is one page's lead, or the rest of one page. The caller runs the model.

use super::segment::{Key, Segment, Vector};
use super::{VectorIndex, segment_path};
use crate::error::Result;
use crate::index::{Lock, Progress, Skipped, beside, each_page, lock, on_all_cores, remove_folder};
use crate::page::{Page, Reader};
use crate::zim::{EntryId, Format, Location, Target, Zim};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

// In chunks, and set by judgement. Each batch is twice the last, so that the first can soon be searched.
const FIRST_BATCH: f64 = 1500.0;
const LARGEST_BATCH: f64 = 24_000.0;
/// Until some pages have been read.
const BYTES_PER_CHUNK: f64 = 1000.0;

struct Planned {
    id: EntryId,
    bytes: u32,
    importance: f32,
    location: Location,
}

pub struct VectorBuild {
    reader: Arc<Reader>,
    folder: PathBuf,
    _lock: Lock,
    pages: Vec<Planned>,
    steps_done: usize,
    pub chunks_done: usize,
    batch: f64,
    /// Of the pages that have been read, for the estimate.
    seen_bytes: f64,
    seen_chunks: f64,
    /// The steps that the last texts came from, and each text's own step and key.
    pending_steps: Range<usize>,
    pending: Vec<(usize, Key)>,
    pub skipped: Vec<Skipped>,
}

/// A page matters more the longer it is, and the more other names lead to it.
fn by_importance(zim: &Zim) -> Result<Vec<Planned>> {
    let (mut pages, mut redirects) = (Vec::new(), vec![0u16; zim.entry_count as usize]);
    zim.scan(0..zim.entry_count, |entry| {
        if let Target::Redirect(target) = entry.target
            && let Some(count) = redirects.get_mut(target as usize)
        {
            *count = count.saturating_add(1);
        }
        if zim.format(&entry).is_some_and(|format| [Format::Html, Format::Text, Format::Book].contains(&format)) {
            pages.push(Planned { id: entry.id, bytes: 0, importance: 0.0, location: entry.location() });
        }
        Ok(())
    })?;
    pages.sort_unstable_by_key(|page| page.location);
    pages.par_chunk_by_mut(|a, b| a.location.cluster == b.location.cluster).try_for_each(|together| -> Result<()> {
        let sizes = zim.blob_sizes(together[0].location.cluster)?;
        for page in together {
            page.bytes = sizes.get(page.location.blob as usize).map_or(0, |&size| size.min(u32::MAX.into()) as u32);
            page.importance = page.bytes as f32 * (1.0 + f32::from(redirects[page.id as usize]));
        }
        Ok(())
    })?;
    pages.sort_unstable_by(|a, b| b.importance.total_cmp(&a.importance).then(a.id.cmp(&b.id)));
    Ok(pages)
}

/// With how many chunks it has in all.
fn texts_of(page: &Page, wants_lead: bool) -> (EntryId, usize, Vec<(u32, String)>) {
    if page.document.redirect.is_some() || page.analysis().is_navigation {
        return (page.entry.id, 0, Vec::new());
    }
    let lead = page.lead_chunk().map(|chunk| chunk.range.start);
    let wanted = page.chunks().iter().filter(|chunk| (Some(chunk.range.start) == lead) == wants_lead);
    (page.entry.id, page.chunks().len(), wanted.map(|chunk| (chunk.range.start, page.text_to_embed(chunk))).collect())
}

impl VectorBuild {
    /// Goes on after the last sound segment. Another process that builds the same index is waited for.
    pub fn open(reader: Arc<Reader>, folder: &Path, force: bool, progress: &Progress) -> Result<Self> {
        std::fs::create_dir_all(folder.parent().unwrap_or(Path::new(".")))?;
        let _lock = lock(&beside(folder, ".lock"), progress)?;
        if force {
            remove_folder(folder)?;
        }
        let archive = reader.zim.identity();
        let done = VectorIndex::as_far_as(folder, archive, |segment| segment.verify(archive));
        Ok(VectorBuild {
            pages: by_importance(&reader.zim)?,
            reader,
            folder: folder.into(),
            _lock,
            steps_done: done.steps_done() as usize,
            chunks_done: done.count(),
            batch: FIRST_BATCH.max(done.count() as f64).min(LARGEST_BATCH),
            seen_bytes: BYTES_PER_CHUNK,
            seen_chunks: 1.0,
            pending_steps: 0..0,
            pending: Vec::new(),
            skipped: Vec::new(),
        })
    }

    fn expected_chunks(&self, step: usize) -> f64 {
        match step.checked_sub(self.pages.len()) {
            None => 1.0,
            Some(page) => (f64::from(self.pages[page].bytes) * self.seen_chunks / self.seen_bytes - 1.0).max(0.0),
        }
    }

    /// An estimate of how many chunks there will be in the end.
    pub fn expected(&self) -> usize {
        let later = self.steps_done.max(self.pending_steps.end)..2 * self.pages.len();
        self.chunks_done + self.pending.len() + later.map(|step| self.expected_chunks(step)).sum::<f64>() as usize
    }

    /// `None` at the end.
    pub fn next_texts(&mut self, progress: &Progress) -> Result<Option<Vec<String>>> {
        let (start, count) = (self.steps_done, self.pages.len());
        if start >= 2 * count {
            return Ok(None);
        }
        let (wants_lead, mut end, mut expected) = (start < count, start, 0.0);
        while end < if wants_lead { count } else { 2 * count } && expected < self.batch {
            // A page without text still has to be read.
            expected += self.expected_chunks(end).max(0.5);
            end += 1;
        }
        let mut pages: Vec<_> = (start..end).map(|step| (step, &self.pages[step % count])).collect();
        pages.sort_unstable_by_key(|(_, page)| page.location);
        let clusters = pages.chunk_by(|(_, a), (_, b)| a.location.cluster == b.location.cluster);
        let clusters: Vec<Vec<_>> = clusters.map(|each| each.iter().map(|(_, page)| page.id).collect()).collect();
        progress.stop_if_cancelled()?;
        let read = || each_page(&self.reader, &clusters, &Progress::default(), |page| texts_of(&page, wants_lead));
        let (found, skipped) = on_all_cores(read)?;

        let planned: FxHashMap<_, _> = pages.iter().map(|(step, page)| (page.id, (*step, page.bytes))).collect();
        let mut rows = Vec::new();
        for (id, chunks, texts) in found {
            let (step, bytes) = planned[&id];
            self.seen_bytes += f64::from(bytes);
            self.seen_chunks += chunks as f64;
            rows.extend(texts.into_iter().map(|(offset, text)| ((step, (id, offset)), text)));
        }
        if wants_lead {
            self.skipped.extend(skipped);
        }
        rows.sort_unstable();
        let (pending, texts) = rows.into_iter().unzip();
        (self.pending_steps, self.pending, self.batch) = (start..end, pending, LARGEST_BATCH.min(2.0 * self.batch));
        Ok(Some(texts))
    }

    /// Saves the vectors of the last texts. If they stop short, the steps that are whole are saved.
    pub fn add(&mut self, vectors: Vec<Vector>) -> Result<()> {
        let end = self.pending.get(vectors.len()).map_or(self.pending_steps.end, |(step, _)| *step);
        let whole = self.pending.drain(..).take_while(|(step, _)| *step < end);
        let rows: Vec<_> = whole.map(|(_, key)| key).zip(vectors).collect();
        if end > self.steps_done {
            let steps = [self.steps_done, end, 2 * self.pages.len()].map(|step| step as u64);
            self.chunks_done += rows.len();
            std::fs::create_dir_all(&self.folder)?;
            Segment::write(&segment_path(&self.folder, steps[0]), self.reader.zim.identity(), steps, rows)?;
            self.steps_done = end;
        }
        Ok(())
    }
}
