//! Which ending do an archive's titles share, as the " — Python 3.11 documentation" of each of that site's pages?

use super::{Entry, Format, Zim};
use crate::error::Result;
use rustc_hash::FxHashMap;

pub const TITLE_SEPARATORS: [&str; 7] = [" — ", " – ", " - ", " | ", " :: ", " · ", " » "];
// These were set by judgement.
const FEWEST_TITLES: usize = 3;
/// An archive may hold several sites, so an ending need only be on one title in this many.
const ONE_IN: usize = 8;

fn endings(title: &str) -> impl Iterator<Item = &str> {
    TITLE_SEPARATORS.into_iter().flat_map(|separator| title.match_indices(separator)).map(|(at, _)| &title[at..])
}

/// "git-log" for the manual page "git-log(1)". A formula such as "SU(2)" starts with a capital.
fn without_manual_section(name: &str) -> &str {
    let Some((command, section)) = name.strip_suffix(')').and_then(|name| name.split_once('(')) else { return name };
    let is_command = command.starts_with(|c: char| c.is_ascii_lowercase()) && !command.contains(' ');
    if is_command && matches!(section.as_bytes(), [b'1'..=b'9']) { command } else { name }
}

impl Zim {
    /// The entry's title without the name of its site, or of its section of the manual.
    pub fn name_of<'a>(&self, entry: &'a Entry) -> &'a str {
        without_manual_section(self.without_site(entry.title()))
    }

    fn without_site<'a>(&self, title: &'a str) -> &'a str {
        // Finding the shared endings takes some reads, which most titles do not need.
        if endings(title).next().is_none() {
            return title;
        }
        // A directory that cannot be read is reported by whatever needs it.
        let shared = self.title_endings.get_or_init(|| self.shared_endings().unwrap_or_default());
        let names = shared.iter().filter_map(|ending| title.strip_suffix(ending));
        names.filter(|name| !name.is_empty()).min_by_key(|name| name.len()).unwrap_or(title)
    }

    fn shared_endings(&self) -> Result<Vec<String>> {
        let sample = self.sample(&[Format::Html])?;
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for ending in sample.iter().flat_map(|entry| endings(entry.title())) {
            *counts.entry(ending).or_default() += 1;
        }
        let needed = FEWEST_TITLES.max(sample.len().div_ceil(ONE_IN));
        Ok(counts.into_iter().filter(|(_, count)| *count >= needed).map(|(ending, _)| ending.into()).collect())
    }
}
