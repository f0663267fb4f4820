//! Parsed pages in memory, shared by all archives.

use super::Page;
use crate::zim::EntryId;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use std::sync::Arc;

/// An opening of an archive, and an entry in it.
type Key = (u64, EntryId);

/// The cache makes shards by this. Few shards are large, so that the longest pages still fit in one.
const ESTIMATED_PAGES: usize = 128;
const PAGE_OVERHEAD: usize = 512;

#[derive(Clone)]
struct ByMemory;

impl Weighter<Key, Arc<Page>> for ByMemory {
    fn weight(&self, _: &Key, page: &Arc<Page>) -> u64 {
        // The analysis comes later and is about as large as the text.
        (PAGE_OVERHEAD + page.document.heap_size() + page.document.text.len()) as u64
    }
}

pub struct PageCache(Cache<Key, Arc<Page>, ByMemory>);

impl PageCache {
    pub fn new(bytes: u64) -> Self {
        PageCache(Cache::with_weighter(ESTIMATED_PAGES, bytes, ByMemory))
    }

    pub(super) fn get(&self, serial: u64, id: EntryId) -> Option<Arc<Page>> {
        self.0.get(&(serial, id))
    }

    pub(super) fn insert(&self, serial: u64, page: Arc<Page>) {
        self.0.insert((serial, page.entry.id), page);
    }

    /// Pages, bytes, hits and misses.
    pub fn stats(&self) -> (usize, u64, u64, u64) {
        (self.0.len(), self.0.weight(), self.0.hits(), self.0.misses())
    }
}
