//! Which pages could this name, path or sentence mean, and how exactly?

use super::build::without_extension;
use super::index::Shelf;
use crate::archive::Archive;
use crate::error::{Error, Result};
use crate::paths::{self, Change};
use crate::rewrite::possessive;
use crate::text::{fold, is_unspaced};
use crate::zim::{Entry, EntryId};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

/// No title is longer, so longer text is not looked up.
const LONGEST_NAME: usize = 1024;
const LONGEST_MENTION: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum How {
    Direct,
    Path(Change),
    /// The title as it is spelled.
    Title,
    /// The title but for case.
    Case,
    Folded,
    /// "Plato's Republic" for "Republic (Plato)".
    Reordered,
    FileName,
    /// "volcanoes" for "Volcano".
    Singular,
    /// "Republic" for "Republic (Plato)".
    Unqualified,
    /// With its similarity, from 0 to 1.
    Near(f32),
    Prefix,
}

#[derive(Clone, Debug)]
pub struct Found {
    /// The entry that bears the name, which may be a redirect.
    pub named: Entry<'static>,
    pub target: Entry<'static>,
    pub how: How,
}

impl Archive {
    fn found(&self, named: Entry<'static>, how: How) -> Result<Found> {
        Ok(Found { target: self.zim.follow(named.clone())?, named, how })
    }

    /// One result for each page. A redirect loop is passed over, unless nothing else is left.
    fn distinct(&self, named: impl IntoIterator<Item = (EntryId, How)>) -> Result<Vec<Found>> {
        self.first_distinct(named, usize::MAX)
    }

    fn first_distinct(&self, named: impl IntoIterator<Item = (EntryId, How)>, limit: usize) -> Result<Vec<Found>> {
        let (mut seen, mut all, mut looping) = (FxHashSet::default(), Vec::new(), None);
        for (id, how) in named {
            if all.len() == limit {
                break;
            }
            match self.found(self.zim.entry(id)?, how) {
                Ok(found) => all.extend(seen.insert(found.target.id).then_some(found)),
                Err(error @ Error::RedirectLoop) if !matches!(how, How::Near(_) | How::Prefix) => looping = Some(error),
                Err(Error::RedirectLoop) => {}
                Err(error) => return Err(error),
            }
        }
        looping.filter(|_| all.is_empty()).map_or(Ok(all), Err)
    }

    fn shelved(&self, shelf: Shelf, name: &str) -> Result<Vec<EntryId>> {
        match self.titles() {
            Some(titles) if name.len() <= LONGEST_NAME => titles.exact(shelf, &fold(name)),
            _ => Ok(Vec::new()),
        }
    }

    /// The entry at exactly this path.
    pub fn at_path(&self, path: &str) -> Result<Option<Found>> {
        let Some(entry) = self.zim.find(path)? else { return Ok(None) };
        // A new archive's paths have no "C/", so there it is a namespace only if it can be nothing else.
        let adds_namespace = entry.namespace == b'C' && entry.name != path;
        if adds_namespace && (paths::bare(path) == path || self.is_title(path)) {
            return Ok(None);
        }
        self.found(entry, How::Direct).map(Some)
    }

    /// The entry at another spelling of this path. Changes of case are left to the title index
    /// once it is ready, because it sees all spellings at once and so can tell a tie.
    pub fn near_path(&self, path: &str) -> Result<Option<Found>> {
        if path.len() > LONGEST_NAME {
            return Ok(None);
        }
        let namespaces: &[u8] = if self.zim.new_namespaces { b"C" } else { b"AI-" };
        let indexed = self.titles().is_some();
        let mut candidates = paths::candidates(path);
        candidates.retain(|(_, change)| !indexed || *change != Change::Case);
        // These candidates all fold alike. If just one entry has that key, their order cannot matter.
        let alike = candidates.iter().take_while(|(_, change)| *change != Change::Extension).count();
        if !path.contains('%') && self.shelved(Shelf::Titles, without_extension(path))?.len() == 1 {
            candidates[..alike].sort_by_key(|(_, change)| Reverse(self.successes[*change as usize].load(Relaxed)));
        }
        for (name, change) in candidates {
            for &namespace in namespaces {
                if let Some(entry) = self.zim.find_in(namespace, &name)? {
                    self.successes[change as usize].fetch_add(1, Relaxed);
                    return self.found(entry, How::Path(change)).map(Some);
                }
            }
        }
        Ok(None)
    }

    /// The pages whose title or path folds as `name` does, the closest spelling first.
    pub fn titled(&self, name: &str) -> Result<Vec<Found>> {
        let spelled = name.trim().replace('_', " ");
        let lower = spelled.to_lowercase();
        let mut ranked = Vec::new();
        for id in self.shelved(Shelf::Titles, without_extension(name))? {
            let entry = self.zim.entry(id)?;
            let spellings = [entry.title(), without_extension(&entry.name)].map(|text| text.replace('_', " "));
            // Wikis capitalise the first letter of every title, so that letter says little.
            let tail = |text: &str| text.chars().skip(1).collect::<String>();
            let same = |text: &&String| text.to_lowercase() == lower;
            ranked.push(match spellings.iter().find(same) {
                _ if spellings.contains(&spelled) => (0, id, How::Title),
                Some(text) if tail(text) == tail(&spelled) => (1, id, How::Title),
                Some(_) => (2, id, How::Case),
                None => (3, id, How::Folded),
            });
        }
        ranked.sort_by_key(|(rank, ..)| *rank);
        let best = ranked.first().map_or(0, |(rank, ..)| *rank);
        // Only the closest spelling keeps its rank, so that two results of one kind mean a tie.
        let demoted = |(rank, id, how)| (id, if how == How::Title && rank > best { How::Case } else { how });
        self.distinct(ranked.into_iter().map(demoted))
    }

    /// The pages that `name` names once a qualifier is moved or added, or a folder is left off.
    pub fn loosely_titled(&self, name: &str) -> Result<Vec<Found>> {
        let words: Vec<_> = name.split_whitespace().collect();
        let mut named = Vec::new();
        if let Some((at, owner)) = words.iter().enumerate().find_map(|(at, word)| Some((at, possessive(word)?))) {
            let reordered = [&words[at + 1..], &words[..at], &[owner]].concat().join(" ");
            let ids = if at + 1 < words.len() { self.shelved(Shelf::Titles, &reordered)? } else { Vec::new() };
            named.extend(ids.into_iter().map(|id| (id, How::Reordered)));
        }
        let file = name.rsplit('/').next().filter(|file| file.contains('.')).unwrap_or("");
        named.extend(self.shelved(Shelf::Files, file)?.into_iter().map(|id| (id, How::FileName)));
        named.extend(self.shelved(Shelf::Unqualified, name)?.into_iter().map(|id| (id, How::Unqualified)));
        named.extend(self.singular(name)?.into_iter().map(|id| (id, How::Singular)));
        self.distinct(named)
    }

    /// The titles that `name` is the English plural of.
    fn singular(&self, name: &str) -> Result<Vec<EntryId>> {
        let mut found = Vec::new();
        for (plural, singular) in [("s", ""), ("es", ""), ("ies", "y")] {
            let Some(base) = name.strip_suffix(plural).filter(|base| base.len() > 2 && self.language.code == "en")
            else {
                continue;
            };
            let base = format!("{base}{singular}");
            // "-es" follows only these, so "cares" is not the plural of "car".
            let is_regular = plural != "es" || base.ends_with(['s', 'x', 'z', 'o', 'h']);
            if is_regular && found.is_empty() && !name.ends_with("ss") {
                found = self.shelved(Shelf::Titles, &base)?;
            }
        }
        Ok(found)
    }

    pub fn is_title(&self, name: &str) -> bool {
        match self.titles() {
            Some(_) => self.shelved(Shelf::Titles, name).is_ok_and(|ids| !ids.is_empty()),
            None => self.near_path(name).is_ok_and(|found| found.is_some()),
        }
    }

    /// Titles one edit away, or two for a name of ten letters or more, the most similar first.
    pub fn nearly_titled(&self, name: &str) -> Result<Vec<Found>> {
        let key = fold(name);
        let length = key.chars().count();
        let Some(titles) = self.titles().filter(|_| (3..=100).contains(&length)) else {
            return Ok(Vec::new());
        };
        let mut near = titles.near(&key, 1)?;
        if near.is_empty() && length >= 10 {
            near = titles.near(&key, 2)?;
        }
        let mut named = Vec::new();
        for (other, ids) in near {
            let similarity = 1.0 - strsim::osa_distance(&key, &other) as f32 / length.max(other.chars().count()) as f32;
            named.extend(ids.into_iter().map(|id| (id, similarity)));
        }
        named.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.distinct(named.into_iter().take(20).map(|(id, similarity)| (id, How::Near(similarity))))
    }

    /// The exact title first, then important pages before obscure ones.
    pub fn suggestions(&self, start: &str, limit: usize) -> Result<Vec<Found>> {
        let key = fold(start) + if start.ends_with(' ') { " " } else { "" };
        let mut ids = Vec::new();
        if let Some(titles) = self.titles() {
            // Several redirects may lead to one page, so ask for more than are needed.
            ids = titles.starting_with(&key, 3 * limit + 10)?;
        } else {
            for (name, _) in paths::candidates(start) {
                let first = self.zim.lower_bound(self.zim.content_namespace(), &name)?;
                self.zim.scan(first..first.saturating_add(limit as u32), |entry| {
                    ids.extend(entry.name.starts_with(&name).then_some(entry.id));
                    Ok(())
                })?;
            }
        }
        let exact = self.titled(start).unwrap_or_default().into_iter().map(|found| (found.named.id, found.how));
        self.first_distinct(exact.chain(ids.into_iter().map(|id| (id, How::Prefix))), limit)
    }

    /// The pages that are named inside `sentence`, each with the phrase that names it.
    pub fn mentions(&self, sentence: &str) -> Result<Vec<(String, Found)>> {
        let mut units = Vec::new();
        for word in sentence.split_whitespace() {
            let mut rest = word;
            while let Some(first) = rest.chars().next() {
                let len =
                    if is_unspaced(first) { first.len_utf8() } else { rest.find(is_unspaced).unwrap_or(rest.len()) };
                let start = rest.as_ptr() as usize - sentence.as_ptr() as usize;
                units.push(start..start + len);
                rest = &rest[len..];
            }
        }
        units.truncate(64);
        let is_stop = |at: usize| self.language.is_stop_word(sentence[units[at].clone()].trim_matches(['?', ',', '.']));
        let stops: Vec<_> = (0..units.len()).map(is_stop).collect();
        let mut found = Vec::new();
        for first in 0..units.len() {
            for last in first..units.len().min(first + LONGEST_MENTION) {
                if stops[first..=last].iter().all(|&stop| stop) {
                    continue;
                }
                let phrase = &sentence[units[first].start..units[last].end];
                let phrase = possessive(phrase).unwrap_or(phrase);
                let mut ids = self.shelved(Shelf::Titles, phrase)?;
                ids.extend(self.shelved(Shelf::Unqualified, phrase)?);
                if ids.is_empty() {
                    ids = self.singular(phrase.trim_end_matches('?'))?;
                }
                let pages = self.distinct(ids.into_iter().take(3).map(|id| (id, How::Prefix)))?;
                found.extend(pages.into_iter().map(|page| (phrase.to_string(), page)));
            }
        }
        Ok(found)
    }
}
