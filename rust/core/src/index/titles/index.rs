//! An FST maps each key to its first row. Rows are in key order, so a prefix is a range of rows.

use crate::error::{Error, Result};
use crate::index::Sealed;
use crate::zim::{EntryId, Zim};
use fst::{IntoStreamer, Streamer};
use levenshtein_automata::LevenshteinAutomatonBuilder;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::path::Path;
use std::sync::LazyLock;

pub(super) const FORMAT: &[u8; 8] = b"OZFTITL1";
/// Set in the weight of the last row of each key.
pub(super) const LAST_ROW: u8 = 0x80;
/// Enough for any real collision, and a bound on sites that give all pages one title.
const MOST_ROWS: usize = 32;

/// Four sets of keys share the FST, told apart by a first byte that no folded title has.
#[derive(Clone, Copy)]
pub enum KeySet {
    Titles,
    /// Titles without their qualifier.
    Unqualified,
    /// The file names of images and other assets.
    Files,
    /// Titles with "ue" for ü, or with 10000 for 10,000.
    WrittenOut,
}

impl KeySet {
    pub(super) fn prefix(self) -> &'static str {
        match self {
            KeySet::Titles => "",
            KeySet::Unqualified => "\u{1}",
            KeySet::Files => "\u{2}",
            KeySet::WrittenOut => "\u{3}",
        }
    }
}

pub struct TitleIndex {
    pub file: Sealed,
    keys: fst::Map<Sealed>,
    entries: Sealed,
    weights: Sealed,
}

impl TitleIndex {
    pub fn open(path: &Path, zim: &Zim) -> Result<Self> {
        Self::from_file(Sealed::open(path, FORMAT, zim.identity())?)
    }

    pub(super) fn from_file(file: Sealed) -> Result<Self> {
        let [keys, entries, weights] = file.parts()?;
        Ok(TitleIndex { keys: fst::Map::new(keys).map_err(|_| Error::StaleIndex)?, file, entries, weights })
    }

    fn rows(&self, first: u64) -> Result<Vec<EntryId>> {
        let weights = self.weights.as_ref().get(first as usize..).ok_or(Error::StaleIndex)?;
        let last = weights.iter().take(MOST_ROWS).position(|weight| weight & LAST_ROW != 0);
        let count = last.map_or(MOST_ROWS, |last| last + 1);
        (first as usize..).take(count).map(|row| self.entries.u32_at(row)).collect()
    }

    /// The most important entries come first.
    pub fn exact(&self, set: KeySet, key: &str) -> Result<Vec<EntryId>> {
        self.keys.get([set.prefix(), key].concat()).map_or(Ok(Vec::new()), |first| self.rows(first))
    }

    /// The most important entries whose title starts with `prefix`.
    pub fn starting_with(&self, prefix: &str, limit: usize) -> Result<Vec<EntryId>> {
        let weights = self.weights.as_ref();
        let row_at = |key: &[u8]| {
            let mut stream = self.keys.range().ge(key).into_stream();
            stream.next().map_or(weights.len(), |(_, row)| row as usize)
        };
        // No UTF-8 key holds 0xFF, so this sorts after all that share the prefix.
        let rows = row_at(prefix.as_bytes())..row_at(&[prefix.as_bytes(), &[0xFF]].concat());
        let (mut best, mut floor) = (BinaryHeap::new(), 0);
        for (row, weight) in (rows.start..).zip(weights.get(rows).ok_or(Error::StaleIndex)?) {
            let weight = weight & !LAST_ROW;
            if weight > floor {
                best.push((Reverse(weight), row));
                if best.len() > limit {
                    floor = best.pop().map_or(0, |(Reverse(weight), _)| weight);
                }
            }
        }
        best.into_sorted_vec().into_iter().map(|(_, row)| self.entries.u32_at(row)).collect()
    }

    /// The titles within `edits` (1 or 2) of `key`, where a transposition is one edit.
    /// With two, they start with one of its first two letters.
    pub fn near(&self, key: &str, edits: u8) -> Result<Vec<(String, Vec<EntryId>)>> {
        static ONE: LazyLock<LevenshteinAutomatonBuilder> = LazyLock::new(|| LevenshteinAutomatonBuilder::new(1, true));
        static TWO: LazyLock<LevenshteinAutomatonBuilder> = LazyLock::new(|| LevenshteinAutomatonBuilder::new(2, true));
        let automaton = if edits < 2 { &ONE } else { &TWO }.build_dfa(key);
        // The other sets of keys sort before a space.
        let mut starts = vec![(b" ".to_vec(), vec![0xFF])];
        if edits >= 2 {
            // Allowing two edits to any first letter costs ten times as much, and such a title is no likely slip.
            let letters: BTreeSet<_> = key.chars().take(2).map(|letter| letter.to_string().into_bytes()).collect();
            starts = letters.into_iter().map(|letter| (letter.clone(), [letter, vec![0xFF]].concat())).collect();
        }
        let mut found = Vec::new();
        for (lowest, beyond) in starts {
            let mut stream = self.keys.search(&automaton).ge(lowest).lt(beyond).into_stream();
            while let Some((key, first)) = stream.next() {
                found.push((String::from_utf8_lossy(key).into_owned(), self.rows(first)?));
            }
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::titles::build::Keys;
    use crate::index::{Progress, Scratch};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn lookups_agree_with_a_scan(titles in prop::collection::vec(("[abé]{1,5}", 1..9u8), 0..30), key in "[abé]{1,4}") {
            let scratch = Scratch::new(&std::env::temp_dir());
            let mut keys = Keys(scratch.sorter());
            for (id, (title, weight)) in (0..).zip(&titles) {
                keys.add(KeySet::Titles, title, id, *weight).unwrap();
                keys.add(KeySet::Files, title, 100 + id, 0).unwrap();
            }
            let parts = keys.into_parts(&scratch, &Progress::default(), 0).unwrap();
            let index = TitleIndex::from_file(Sealed::new(FORMAT, [0; 24], parts, &scratch).unwrap()).unwrap();
            let scan = |fits: &dyn Fn(&str) -> bool| {
                let mut ids: Vec<EntryId> = (0..titles.len() as u32).filter(|&id| fits(&titles[id as usize].0)).collect();
                ids.sort_by_key(|&id| (Reverse(titles[id as usize].1), titles[id as usize].0.clone()));
                ids
            };
            prop_assert_eq!(index.exact(KeySet::Titles, &key).unwrap(), scan(&|title| title == key));
            let mut starting = scan(&|title| title.starts_with(&key));
            starting.truncate(3);
            prop_assert_eq!(index.starting_with(&key, 3).unwrap(), starting);
            let mut near: Vec<_> = index.near(&key, 1).unwrap().into_iter().flat_map(|(_, ids)| ids).collect();
            let mut expected = scan(&|title| strsim::osa_distance(title, &key) <= 1);
            near.sort_unstable();
            expected.sort_unstable();
            prop_assert_eq!(near, expected);
        }
    }
}
