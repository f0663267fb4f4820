//! Builds the title index, by scanning the directory. No cluster is read.

use super::index::{FORMAT, KeySet, LAST_ROW, TitleIndex};
use super::without_extension;
use crate::error::Result;
use crate::index::{Progress, Sealed};
use crate::text::fold_into;
use crate::zim::{Entry, EntryId, Target, Zim};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

const LONGEST_KEY: usize = 255;
/// Entries between two reports of progress.
const STEP: u32 = 1 << 16;
/// Counting redirects, making keys, and writing them.
const PASSES: u64 = 3;
/// Metadata, indexes and HTTP headers have no titles worth finding.
const UNTITLED_NAMESPACES: &[u8] = b"MWXZH";

// A title's weight orders suggestions, and must fit in seven bits. These were set by judgement.
const WEIGHT_PER_LOG_REDIRECTS: f32 = 7.0;
const WEIGHT_OF_OWN_TITLE: f32 = 12.0;
/// A title gains half a point for each byte by which it is shorter than this.
const LONG_TITLE: usize = 80;

/// A key in the arena and the entry that it names.
struct Row {
    /// The key's first bytes, which settle most comparisons without a cache miss.
    head: u32,
    start: u32,
    entry: EntryId,
    len: u8,
    weight: u8,
}

/// All keys in one buffer, because millions of small strings would take several times the memory.
#[derive(Default)]
pub(super) struct Keys {
    arena: Vec<u8>,
    rows: Vec<Row>,
}

/// What the first pass learns of each entry.
struct Survey {
    /// The number of redirects to a page is the one sign of its importance in the directory.
    redirects: Vec<u16>,
    is_asset: Vec<bool>,
}

impl TitleIndex {
    pub fn build(zim: &Zim, progress: &Progress) -> Result<Self> {
        progress.total.store(PASSES * u64::from(zim.entry_count), Relaxed);
        let survey = Survey::of(zim, progress)?;
        let (mut keys, mut buffers) = (Keys::default(), Default::default());
        scan(zim, progress, |entry| keys.add_entry(&entry, &survey, &mut buffers))?;
        let [keys, entries, weights] = keys.into_parts(progress, zim.entry_count.into())?;
        Self::from_file(Sealed::new(FORMAT, zim.identity(), &[&keys, &entries, &weights]))
    }
}

fn scan(zim: &Zim, progress: &Progress, mut visit: impl FnMut(Entry)) -> Result<()> {
    for first in (0..zim.entry_count).step_by(STEP as usize) {
        zim.scan(first..first.saturating_add(STEP), |entry| {
            visit(entry);
            Ok(())
        })?;
        progress.advance(STEP.min(zim.entry_count - first).into())?;
    }
    Ok(())
}

impl Survey {
    fn of(zim: &Zim, progress: &Progress) -> Result<Self> {
        let count = zim.entry_count as usize;
        let mut survey = Survey { redirects: vec![0; count], is_asset: vec![false; count] };
        scan(zim, progress, |entry| match entry.target {
            Target::Redirect(page) => {
                let redirects = &mut survey.redirects[page as usize];
                *redirects = redirects.saturating_add(1);
            }
            _ => survey.is_asset[entry.id as usize] = zim.format(&entry).is_none(),
        })?;
        Ok(survey)
    }

    fn weight(&self, entry: &Entry, page: EntryId) -> u8 {
        let mut weight = WEIGHT_PER_LOG_REDIRECTS * f32::from(self.redirects[page as usize]).ln_1p();
        if page == entry.id {
            weight += WEIGHT_OF_OWN_TITLE;
        }
        weight += LONG_TITLE.saturating_sub(entry.title().len()) as f32 / 2.0;
        (weight as u8).min(!LAST_ROW)
    }
}

/// A title without its qualifier: "Republic" for "Republic (Plato)", "Paris" for "Paris, Texas".
fn unqualified(title: &str) -> Option<&str> {
    let bracketed = title.strip_suffix(')').and_then(|title| title.rsplit_once(" ("));
    bracketed.or_else(|| title.split_once(", ")).map(|(base, _)| base)
}

impl Keys {
    /// A weight of 0 keeps a key out of the suggestions.
    fn add_entry(&mut self, entry: &Entry, survey: &Survey, [title_key, key]: &mut [String; 2]) {
        if UNTITLED_NAMESPACES.contains(&entry.namespace) {
            return;
        }
        let page = if let Target::Redirect(target) = entry.target { target } else { entry.id };
        if survey.is_asset[page as usize] {
            fold_into(entry.name.rsplit('/').next().unwrap_or(""), key);
            return self.add(KeySet::Files, key, entry.id, 0);
        }
        let weight = survey.weight(entry, page);
        fold_into(entry.title(), title_key);
        self.add(KeySet::Titles, title_key, entry.id, weight.max(1));
        fold_into(without_extension(&entry.name), key);
        if key != title_key {
            self.add(KeySet::Titles, key, entry.id, 0);
        }
        if let Some(base) = unqualified(entry.title()) {
            fold_into(base, key);
            self.add(KeySet::Unqualified, key, entry.id, weight);
        }
    }

    pub(super) fn add(&mut self, set: KeySet, key: &str, entry: EntryId, weight: u8) {
        let start = self.arena.len();
        if key.is_empty() || key.len() >= LONGEST_KEY || start >= u32::MAX as usize - LONGEST_KEY {
            return;
        }
        self.arena.extend(set.prefix().bytes().chain(key.bytes()));
        let head = u32::from_be_bytes(std::array::from_fn(|at| self.arena.get(start + at).copied().unwrap_or(0)));
        self.rows.push(Row { head, start: start as u32, entry, len: (self.arena.len() - start) as u8, weight });
    }

    /// The FST, each row's entry and each row's weight. It advances `progress` by `steps` in all.
    pub(super) fn into_parts(self, progress: &Progress, steps: u64) -> Result<[Vec<u8>; 3]> {
        let Keys { arena, mut rows } = self;
        let key = |row: &Row| &arena[row.start as usize..][..usize::from(row.len)];
        let importance = |row: &Row| (Reverse(row.weight), row.entry);
        rows.par_sort_unstable_by(|a, b| {
            a.head.cmp(&b.head).then_with(|| key(a).cmp(key(b))).then_with(|| importance(a).cmp(&importance(b)))
        });

        let done_before = progress.done.load(Relaxed);
        let mut fst = fst::MapBuilder::memory();
        let (mut entries, mut weights) = (Vec::with_capacity(4 * rows.len()), Vec::with_capacity(rows.len()));
        for (number, same_key) in rows.chunk_by(|a, b| key(a) == key(b)).enumerate() {
            fst.insert(key(&same_key[0]), weights.len() as u64).expect("keys are sorted and distinct");
            for row in same_key {
                entries.extend(row.entry.to_le_bytes());
                weights.push(row.weight);
            }
            *weights.last_mut().expect("a key has a row") |= LAST_ROW;
            if number % STEP as usize == 0 {
                progress.done.store(done_before + steps * weights.len() as u64 / rows.len() as u64, Relaxed);
                progress.stop_if_cancelled()?;
            }
        }
        progress.done.store(done_before + steps, Relaxed);
        Ok([fst.into_inner().expect("writing to memory cannot fail"), entries, weights])
    }
}
