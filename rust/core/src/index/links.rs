//! Which pages link to this one?

use super::{Progress, Sealed, Skipped, count_entries, each_page, on_all_cores};
use crate::document::{LinkKind, href};
use crate::error::Result;
use crate::page::{Page, Reader};
use crate::zim::{EntryId, Format, Target, Zim};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

const FORMAT: &[u8; 8] = b"OZFLINK1";
const MOST_REDIRECTS: usize = 4;

/// For each entry, the pages that link to it, the most linked-to first.
pub struct LinkGraph {
    pub file: Sealed,
    /// Where each entry's sources start, as in a compressed sparse row matrix.
    starts: Sealed,
    sources: Sealed,
}

/// The directory in memory, because a search of the file for each link would cost more than the parse.
struct Directory {
    by_path_hash: FxHashMap<u64, EntryId>,
    /// The entry that each redirects to, or else itself.
    onward: Vec<EntryId>,
}

impl Directory {
    fn read(zim: &Zim) -> Result<Self> {
        let mut directory = Directory { by_path_hash: FxHashMap::default(), onward: (0..zim.entry_count).collect() };
        zim.scan(0..zim.entry_count, |entry| {
            directory.by_path_hash.insert(hash(&zim.path(&entry)), entry.id);
            if let Target::Redirect(target) = entry.target {
                directory.onward[entry.id as usize] = target;
            }
            Ok(())
        })?;
        Ok(directory)
    }

    fn find(&self, path: &str) -> Option<EntryId> {
        self.by_path_hash.get(&hash(path)).copied()
    }

    fn follow(&self, mut id: EntryId) -> EntryId {
        for _ in 0..MOST_REDIRECTS {
            id = self.onward[id as usize];
        }
        id
    }
}

fn hash(path: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(path)
}

struct Outbound {
    source: EntryId,
    targets: Vec<EntryId>,
    /// Set if the page only refreshes to another.
    refresh: Option<EntryId>,
}

impl Outbound {
    fn of(page: &Page, directory: &Directory) -> Self {
        let links = page.document.links().filter(|link| link.kind() == LinkKind::Internal);
        Outbound {
            source: page.entry.id,
            targets: links.filter_map(|link| directory.find(&link.path(&page.path)?)).collect(),
            refresh: page
                .document
                .redirect
                .as_ref()
                .and_then(|link| directory.find(&href::join(&page.path, link).path)),
        }
    }
}

/// Leaves each page with its distinct final targets. A page that only refreshes is a redirect, and no source.
fn resolve_targets(pages: &mut Vec<Outbound>, mut directory: Directory) {
    for page in pages.iter() {
        if let Some(target) = page.refresh {
            directory.onward[page.source as usize] = target;
        }
    }
    pages.retain(|page| page.refresh.is_none());
    for page in pages {
        for target in &mut page.targets {
            *target = directory.follow(*target);
        }
        page.targets.sort_unstable();
        page.targets.dedup();
        page.targets.retain(|&target| target != page.source);
    }
}

/// The `starts` and the `sources` of the graph.
fn invert(mut pages: Vec<Outbound>, entry_count: usize) -> (Vec<u32>, Vec<EntryId>) {
    let mut degrees = vec![0u32; entry_count];
    for &target in pages.iter().flat_map(|page| &page.targets) {
        degrees[target as usize] += 1;
    }
    pages.sort_unstable_by_key(|page| (Reverse(degrees[page.source as usize]), page.source));
    let mut starts = vec![0];
    for degree in degrees {
        starts.push(starts[starts.len() - 1] + degree);
    }
    let mut next_free = starts.clone();
    let mut sources = vec![0; starts[entry_count] as usize];
    for page in pages {
        for target in page.targets {
            sources[next_free[target as usize] as usize] = page.source;
            next_free[target as usize] += 1;
        }
    }
    (starts, sources)
}

fn to_bytes(numbers: Vec<u32>) -> Vec<u8> {
    numbers.into_iter().map(u32::to_le_bytes).collect::<Vec<_>>().into_flattened()
}

impl LinkGraph {
    pub fn open(path: &Path, zim: &Zim) -> Result<Self> {
        Self::from_file(Sealed::open(path, FORMAT, zim.identity())?)
    }

    fn from_file(file: Sealed) -> Result<Self> {
        let [starts, sources] = file.parts()?;
        Ok(LinkGraph { file, starts, sources })
    }

    pub fn build(reader: &Reader, progress: &Progress) -> Result<(Self, Vec<Skipped>)> {
        let zim = &reader.zim;
        let directory = Directory::read(zim)?;
        let clusters = zim.documents_by_cluster(&[Format::Html])?;
        progress.total.store(count_entries(&clusters), Relaxed);
        let (mut pages, skipped) =
            on_all_cores(|| each_page(reader, &clusters, progress, |page| Outbound::of(&page, &directory)))?;
        resolve_targets(&mut pages, directory);
        let (starts, sources) = invert(pages, zim.entry_count as usize);
        let file = Sealed::new(FORMAT, zim.identity(), &[&to_bytes(starts), &to_bytes(sources)]);
        Ok((Self::from_file(file)?, skipped))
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

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn links_follow_redirects_and_refreshes_and_count_once() {
        let directory = Directory { by_path_hash: FxHashMap::default(), onward: vec![0, 2, 2, 3] };
        let mut pages = vec![
            Outbound { source: 0, targets: vec![1, 3, 0], refresh: None },
            Outbound { source: 2, targets: vec![0], refresh: Some(3) },
        ];
        resolve_targets(&mut pages, directory);
        assert_eq!(pages.iter().map(|page| (page.source, &page.targets[..])).collect::<Vec<_>>(), [(0, &[3][..])]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn the_inverse_agrees_with_a_scan(links in prop::collection::vec(prop::collection::btree_set(0..8u32, 0..8), 8)) {
            let outbound = |(source, targets): (u32, &std::collections::BTreeSet<u32>)| Outbound {
                source,
                targets: targets.iter().copied().collect(),
                refresh: None,
            };
            let (starts, sources) = invert((0..).zip(&links).map(outbound).collect(), 8);
            let linking_to = |target: u32| (0..8u32).filter(|&page| links[page as usize].contains(&target)).collect::<Vec<_>>();
            for target in 0..8 {
                let mut expected = linking_to(target as u32);
                expected.sort_by_key(|&source| Reverse(linking_to(source).len()));
                prop_assert_eq!(&sources[starts[target] as usize..starts[target + 1] as usize], expected);
            }
        }
    }
}
