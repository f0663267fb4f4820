//! How often do the pages that were read link to each span's place? A manual keeps pointing at what is much used.
//!
//! Only links to an anchor count. An encyclopedia has few of them, and its other links gained nothing in trials.

use super::Span;
use super::matches::Matches;
use crate::document::name_key;
use rustc_hash::FxHashMap;

pub struct Importance {
    /// To its section or its definition.
    pub links: u32,
    /// From other pages, to any place on its page.
    pub page_links: u32,
}

/// One for each span.
pub fn importances(pool: &[Span], pages: &[Matches]) -> Vec<Importance> {
    let page_keys: Vec<_> = pages.iter().map(|matches| name_key(&matches.page.path)).collect();
    let places: Vec<_> = pool.iter().map(|span| (page_keys[span.contender], name_key(span.place_id()))).collect();
    let mut by_place: FxHashMap<_, u32> = places.iter().map(|&place| (place, 0)).collect();
    let mut by_page: FxHashMap<_, u32> = page_keys.iter().map(|&page| (page, 0)).collect();
    for (matches, &own) in pages.iter().zip(&page_keys) {
        for reference in &matches.page.analysis().references {
            if let Some(links) = by_place.get_mut(&(reference.page.unwrap_or(own), reference.anchor)) {
                *links += 1;
            }
            if let Some(links) = reference.page.and_then(|page| by_page.get_mut(&page)) {
                *links += 1;
            }
        }
    }
    places.iter().map(|place| Importance { links: by_place[place], page_links: by_page[&place.0] }).collect()
}
