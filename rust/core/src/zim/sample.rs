//! A few of an archive's pages, from all over its directory.

use super::{Entry, Format, Zim};
use crate::error::Result;

// These were set by judgement.
const SAMPLED_PLACES: u32 = 48;
/// A crawled site has many more pictures than pages.
const ENTRIES_PER_PLACE: u32 = 32;

impl Zim {
    /// The first entry in one of these formats after each of some evenly spread places.
    pub fn sample(&self, formats: &[Format]) -> Result<Vec<Entry<'static>>> {
        let ids = self.namespace_range(self.content_namespace())?;
        let step = (ids.end - ids.start).div_ceil(SAMPLED_PLACES).max(1);
        let mut sample = Vec::new();
        for first in ids.clone().step_by(step as usize) {
            let mut found = None;
            self.scan(first..ids.end.min(first.saturating_add(step.min(ENTRIES_PER_PLACE))), |entry| {
                if found.is_none() && self.format(&entry).is_some_and(|format| formats.contains(&format)) {
                    found = Some(entry.into_owned());
                }
                Ok(())
            })?;
            sample.extend(found);
        }
        Ok(sample)
    }
}
