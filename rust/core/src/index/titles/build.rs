//! Builds the title index, by scanning the directory. No cluster is read.

use super::index::{FORMAT, KeySet, LAST_ROW, TitleIndex};
use super::without_extension;
use crate::error::Result;
use crate::index::scratch::{Part, Scratch, Sorter, split_number};
use crate::index::{Progress, Sealed, on_all_cores};
use crate::text::{Language, fold_into, with_groups_joined, written_out};
use crate::zim::{Entry, EntryId, TITLE_SEPARATORS, Target, Zim};
use std::io::{self, Write};
use std::sync::atomic::Ordering::Relaxed;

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

/// Each record is a key, a zero byte, the inverse of a weight and an entry, so a key's best entry sorts first.
pub(super) struct Keys(pub Sorter);

/// What the first pass learns of each entry, in three bytes. All else is kept on disk.
struct Survey {
    /// The number of redirects to a page is the one sign of its importance in the directory.
    redirects: Vec<u16>,
    is_asset: Vec<bool>,
}

impl TitleIndex {
    pub fn build(zim: &Zim, language: &Language, scratch: &Scratch, progress: &Progress) -> Result<Self> {
        progress.total.store(PASSES * u64::from(zim.entry_count), Relaxed);
        on_all_cores(|| {
            let survey = Survey::of(zim, progress)?;
            let (mut keys, mut buffers) = (Keys(scratch.sorter()), Default::default());
            scan(zim, progress, |entry| keys.add_entry(&entry, zim.name_of(&entry), language, &survey, &mut buffers))?;
            drop(survey);
            let parts = keys.into_parts(scratch, progress, zim.entry_count.into())?;
            Self::from_file(Sealed::new(FORMAT, zim.identity(), parts, scratch)?)
        })
    }
}

fn scan(zim: &Zim, progress: &Progress, mut visit: impl FnMut(Entry) -> Result<()>) -> Result<()> {
    for first in (0..zim.entry_count).step_by(STEP as usize) {
        zim.scan(first..first.saturating_add(STEP), &mut visit)?;
        progress.advance(STEP.min(zim.entry_count - first).into())?;
    }
    Ok(())
}

impl Survey {
    fn of(zim: &Zim, progress: &Progress) -> Result<Self> {
        let count = zim.entry_count as usize;
        let mut survey = Survey { redirects: vec![0; count], is_asset: vec![false; count] };
        scan(zim, progress, |entry| {
            match entry.target {
                Target::Redirect(page) => {
                    let redirects = &mut survey.redirects[page as usize];
                    *redirects = redirects.saturating_add(1);
                }
                _ => survey.is_asset[entry.id as usize] = zim.format(&entry).is_none(),
            }
            Ok(())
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

/// A title without its qualifier: "Republic" for "Republic (Plato)", "Paris" for "Paris, Texas", and "json" for
/// "json — JSON encoder and decoder".
fn unqualified(title: &str) -> Option<&str> {
    let bracketed = title.strip_suffix(')').and_then(|title| title.rsplit_once(" ("));
    let subtitled = || TITLE_SEPARATORS.iter().find_map(|separator| title.split_once(separator));
    bracketed.or_else(subtitled).or_else(|| title.split_once(", ")).map(|(base, _)| base)
}

/// Whether this is a site's short link to a record, such as "a/10000008". Unlike "9/11" or "AS/400", it is no name.
fn is_short_link(entry: &Entry) -> bool {
    let is_untitled_redirect = matches!(entry.target, Target::Redirect(_)) && entry.title() == entry.name;
    let is_number = |segment: &str| !segment.is_empty() && segment.bytes().all(|byte| byte.is_ascii_digit());
    is_untitled_redirect
        && entry.name.starts_with(|c: char| c.is_ascii_lowercase())
        && entry.name.split('/').skip(1).any(is_number)
}

impl Keys {
    /// A weight of 0 keeps a key out of the suggestions.
    fn add_entry(
        &mut self,
        entry: &Entry,
        name: &str,
        language: &Language,
        survey: &Survey,
        [title_key, key]: &mut [String; 2],
    ) -> Result<()> {
        if UNTITLED_NAMESPACES.contains(&entry.namespace) || is_short_link(entry) {
            return Ok(());
        }
        let fold_into = |name: &str, key: &mut String| fold_into(&language.in_one_script(name), key);
        let page = if let Target::Redirect(target) = entry.target { target } else { entry.id };
        if survey.is_asset[page as usize] {
            fold_into(entry.name.rsplit('/').next().unwrap_or(""), key);
            return self.add(KeySet::Files, key, entry.id, 0);
        }
        let weight = survey.weight(entry, page);
        fold_into(entry.title(), title_key);
        self.add(KeySet::Titles, title_key, entry.id, weight.max(1))?;
        fold_into(without_extension(&entry.name), key);
        if key != title_key {
            self.add(KeySet::Titles, key, entry.id, 0)?;
        }
        if name != entry.title() {
            // A path may already have made this key, and a repeated row does no harm.
            fold_into(name, key);
            self.add(KeySet::Titles, key, entry.id, 0)?;
        }
        if let Some(joined) = with_groups_joined(title_key) {
            self.add(KeySet::WrittenOut, &joined, entry.id, 0)?;
        }
        if let Some(written) = written_out(name) {
            fold_into(&written, key);
            self.add(KeySet::WrittenOut, key, entry.id, 0)?;
        }
        if let Some(base) = unqualified(name) {
            fold_into(base, key);
            self.add(KeySet::Unqualified, key, entry.id, weight)?;
        }
        Ok(())
    }

    pub(super) fn add(&mut self, set: KeySet, key: &str, entry: EntryId, weight: u8) -> Result<()> {
        if key.is_empty() {
            return Ok(());
        }
        self.0.push(&[set.prefix().as_bytes(), key.as_bytes(), &[0, !weight], &entry.to_be_bytes()])
    }

    /// The FST, each row's entry and each row's weight. It advances `progress` by `steps` in all.
    pub(super) fn into_parts(self, scratch: &Scratch, progress: &Progress, steps: u64) -> Result<[Part; 3]> {
        let (done_before, row_count) = (progress.done.load(Relaxed), self.0.count);
        let mut fst = fst::MapBuilder::new(scratch.writer()).map_err(io::Error::other)?;
        let (mut entries, mut weights) = (scratch.writer(), scratch.writer());
        // A weight is written one row late, when it is known whether its row was the last of its key.
        let (mut row, mut last_key, mut last_weight) = (0u64, Vec::new(), None::<u8>);
        self.0.for_each(|record| {
            let (rest, entry) = split_number(record);
            let (key, [_, inverse_weight]) = rest.split_last_chunk().expect("`add` wrote this record");
            let is_new_key = key != last_key;
            if let Some(weight) = last_weight.replace(!inverse_weight) {
                weights.write_all(&[if is_new_key { weight | LAST_ROW } else { weight }])?;
            }
            if is_new_key {
                fst.insert(key, row).map_err(io::Error::other)?;
                key.clone_into(&mut last_key);
            }
            entries.write_all(&entry.to_le_bytes())?;
            row += 1;
            if row.is_multiple_of(STEP.into()) {
                progress.done.store(done_before + steps * row / row_count, Relaxed);
                progress.stop_if_cancelled()?;
            }
            Ok(())
        })?;
        weights.write_all(last_weight.map(|weight| weight | LAST_ROW).as_slice())?;
        progress.done.store(done_before + steps, Relaxed);
        Ok([fst.into_inner().map_err(io::Error::other)?, entries, weights])
    }
}
