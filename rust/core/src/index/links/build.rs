//! Builds the link graph with two sorts on disk: links by the path that they name, then by the page that it leads to.

use super::{FORMAT, LinkGraph};
use crate::document::{LinkKind, href};
use crate::error::{Error, Result};
use crate::index::scratch::{Part, Scratch, Sorter, reread, split_number};
use crate::index::{Progress, Sealed, Skipped, count_entries, each_page, on_all_cores};
use crate::page::{Page, Reader};
use crate::zim::{EntryId, Format, Zim};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::io::{Read, Write};
use std::sync::atomic::Ordering::Relaxed;

const MOST_REFRESHES: usize = 4;
const CLUSTERS_PER_STEP: usize = 16;

/// What one page says of others.
struct Outbound {
    source: EntryId,
    paths: Vec<String>,
    /// Set if the page only refreshes to another. It is then a redirect, and no source.
    refresh: Option<String>,
}

impl Outbound {
    fn of(page: Page) -> Self {
        let links = page.document.links().filter(|link| link.kind() == LinkKind::Internal);
        let paths = links.filter_map(|link| link.path(&page.path)).collect();
        let refresh = page.document.redirect.as_ref().map(|link| href::join(&page.path, link).path);
        Outbound { source: page.entry.id, paths, refresh }
    }
}

struct Links {
    /// Each record is a path, a zero byte and the page that links to it.
    by_path: Sorter,
    refreshes: FxHashMap<EntryId, EntryId>,
}

impl LinkGraph {
    pub fn build(reader: &Reader, scratch: &Scratch, progress: &Progress) -> Result<(Self, Vec<Skipped>)> {
        let zim = &reader.zim;
        on_all_cores(|| {
            let (links, skipped) = Links::read(reader, scratch, progress)?;
            let by_target = links.by_target(zim, scratch, progress)?;
            let parts = invert(by_target, zim.entry_count, scratch, progress)?;
            Ok((Self::from_file(Sealed::new(FORMAT, zim.identity(), parts, scratch)?)?, skipped))
        })
    }
}

impl Links {
    fn read(reader: &Reader, scratch: &Scratch, progress: &Progress) -> Result<(Self, Vec<Skipped>)> {
        let clusters = reader.pages_by_cluster(&[Format::Html])?;
        progress.total.store(count_entries(&clusters), Relaxed);
        let (mut links, mut skipped) =
            (Links { by_path: scratch.sorter(), refreshes: FxHashMap::default() }, Vec::new());
        for step in clusters.chunks(CLUSTERS_PER_STEP.max(2 * rayon::current_num_threads())) {
            let (pages, left_out) = each_page(reader, step, progress, Outbound::of)?;
            skipped.extend(left_out);
            for page in pages {
                links.add(page, &reader.zim)?;
            }
        }
        Ok((links, skipped))
    }

    fn add(&mut self, page: Outbound, zim: &Zim) -> Result<()> {
        if let Some(path) = &page.refresh
            && let Some(target) = zim.find_target(path)?
        {
            self.refreshes.insert(page.source, target.id);
            return Ok(());
        }
        page.paths.iter().try_for_each(|path| self.by_path.push(&[path.as_bytes(), b"\0", &page.source.to_be_bytes()]))
    }

    /// Records of a target and a source. Paths come in the directory's order, so the lookups read it about once.
    fn by_target(self, zim: &Zim, scratch: &Scratch, progress: &Progress) -> Result<Sorter> {
        let after_refreshes = |id| (0..MOST_REFRESHES).fold(id, |id, _| *self.refreshes.get(&id).unwrap_or(&id));
        let (mut edges, mut last_path, mut target) = (scratch.sorter(), Vec::new(), None);
        self.by_path.for_each(|record| {
            let (path, source) = split_number(record);
            if path != last_path {
                progress.stop_if_cancelled()?;
                let found = zim.find_target(&String::from_utf8_lossy(&path[..path.len() - 1]))?;
                target = found.map(|entry| after_refreshes(entry.id));
                path.clone_into(&mut last_path);
            }
            match target {
                Some(target) if target != source => edges.push(&[&target.to_be_bytes(), &source.to_be_bytes()]),
                _ => Ok(()),
            }
        })?;
        Ok(edges)
    }
}

/// The `starts` and the `sources` of the graph.
fn invert(edges: Sorter, entry_count: u32, scratch: &Scratch, progress: &Progress) -> Result<[Part; 2]> {
    let (mut degrees, mut unranked) = (vec![0u32; entry_count as usize], scratch.writer());
    edges.for_each(|record| {
        progress.stop_if_cancelled()?;
        let (target, source) = split_number(record);
        degrees[split_number(target).1 as usize] += 1;
        Ok(unranked.write_all(&source.to_le_bytes())?)
    })?;

    // Only now are all degrees known, by which each target's sources are ranked.
    let mut unranked = reread(unranked)?;
    let (mut starts, mut sources) = (scratch.writer(), scratch.writer());
    let (mut start, mut group) = (0u32, Vec::<[u8; 4]>::new());
    starts.write_all(&start.to_le_bytes())?;
    for &degree in &degrees {
        progress.stop_if_cancelled()?;
        group.resize(degree as usize, [0; 4]);
        unranked.read_exact(group.as_flattened_mut())?;
        group.sort_by_key(|source| Reverse(degrees[u32::from_le_bytes(*source) as usize]));
        sources.write_all(group.as_flattened())?;
        start = start.checked_add(degree).ok_or_else(|| Error::Unreadable("it has over four billion links".into()))?;
        starts.write_all(&start.to_le_bytes())?;
    }
    Ok([starts, sources])
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn the_inverse_agrees_with_a_scan(links in prop::collection::vec((0..8u32, 0..8u32), 0..50)) {
            let scratch = Scratch::new(&std::env::temp_dir());
            let mut edges = scratch.sorter();
            for (source, target) in &links {
                edges.push(&[&target.to_be_bytes(), &source.to_be_bytes()]).unwrap();
            }
            let parts = invert(edges, 8, &scratch, &Progress::default()).unwrap();
            let graph = LinkGraph::from_file(Sealed::new(FORMAT, [0; 24], parts, &scratch).unwrap()).unwrap();
            let linking_to = |target: u32| (0..8u32).filter(|&page| links.contains(&(page, target))).collect::<Vec<_>>();
            for target in 0..8 {
                let mut expected = linking_to(target);
                expected.sort_by_key(|&source| Reverse(linking_to(source).len()));
                prop_assert_eq!(graph.inbound(target, 0, 8).unwrap(), expected);
            }
        }
    }
}
