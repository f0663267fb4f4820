//! Which pages could this name, path or sentence mean, and how exactly?

use super::paths::{self, Change};
use super::tails::possessive;
use crate::error::{Error, Result};
use crate::index::titles::{KeySet, TitleIndex, without_extension};
use crate::text::{Language, is_unspaced, with_groups_joined};
use crate::zim::{Entry, EntryId, Zim};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, RwLock};

// These bound the work, and were set by judgement.
/// No title is longer, so longer text is not looked up.
const LONGEST_NAME: usize = 1024;
/// In characters. Nearly every shorter name is one edit from some title.
const NEAR_LENGTHS: RangeInclusive<usize> = 3..=100;
/// Joe is no way to type Jö.
const SHORTEST_WRITTEN_OUT: usize = 5;
const TWO_EDITS_FROM: usize = 10;
const MOST_NEAR_TITLES: usize = 20;
const MOST_SENTENCE_WORDS: usize = 200;
const LONGEST_MENTION: usize = 6;
const MOST_PAGES_PER_MENTION: usize = 3;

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

/// How closely a name is spelled like an entry that folds as it does, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spelling {
    Same,
    /// Wikis capitalise the first letter of every title, so that letter says little.
    ButForInitial,
    ButForCase,
    Folded,
}

impl Spelling {
    fn compare(name: &str, entry: &Entry) -> Self {
        let name = name.trim().replace('_', " ");
        let of = |stored: &str| match stored.replace('_', " ") {
            stored if stored == name => Spelling::Same,
            stored if stored.to_lowercase() != name.to_lowercase() => Spelling::Folded,
            stored if stored.chars().skip(1).eq(name.chars().skip(1)) => Spelling::ButForInitial,
            _ => Spelling::ButForCase,
        };
        of(entry.title()).min(of(without_extension(&entry.name)))
    }
}

#[derive(Clone, Debug)]
pub struct Found {
    /// The entry that has the name, which may be a redirect.
    pub named: Entry<'static>,
    pub target: Entry<'static>,
    pub how: How,
}

/// Looks names up in one archive: in its title index once that is there, and until then in its directory.
pub struct Names {
    pub zim: Arc<Zim>,
    language: Arc<Language>,
    titles: RwLock<Option<Arc<TitleIndex>>>,
    /// How often each change of spelling has found a path here.
    successes: [AtomicU32; Change::COUNT],
}

impl Names {
    pub fn new(zim: Arc<Zim>, language: Arc<Language>) -> Self {
        Names { zim, language, titles: RwLock::default(), successes: Default::default() }
    }

    fn titles(&self) -> Option<Arc<TitleIndex>> {
        self.titles.read().expect("no panic under this lock").clone()
    }

    pub fn set_titles(&self, index: Option<Arc<TitleIndex>>) {
        *self.titles.write().expect("no panic under this lock") = index;
    }

    fn found(&self, named: Entry<'static>, how: How) -> Result<Found> {
        Ok(Found { target: self.zim.follow(named.clone())?, named, how })
    }

    /// One result for each page. A redirect loop is passed over, unless it is all that the name exactly means.
    fn distinct(&self, named: impl IntoIterator<Item = (EntryId, How)>, limit: usize) -> Result<Vec<Found>> {
        let (mut seen, mut all, mut met_loop) = (FxHashSet::default(), Vec::new(), false);
        for (id, how) in named {
            if all.len() == limit {
                break;
            }
            match self.found(self.zim.entry(id)?, how) {
                Ok(found) => {
                    if seen.insert(found.target.id) {
                        all.push(found);
                    }
                }
                Err(Error::RedirectLoop) => met_loop |= !matches!(how, How::Near(_) | How::Prefix),
                Err(error) => return Err(error),
            }
        }
        if all.is_empty() && met_loop { Err(Error::RedirectLoop) } else { Ok(all) }
    }

    /// The entries whose key in the title index is the folded `name`.
    fn keyed(&self, keys: KeySet, name: &str) -> Result<Vec<EntryId>> {
        match self.titles() {
            Some(titles) if name.len() <= LONGEST_NAME => titles.exact(keys, &self.language.key(name)),
            _ => Ok(Vec::new()),
        }
    }

    /// "Mueller" is Müller only where no title is Mueller, with or without a qualifier.
    fn with_title(&self, name: &str) -> Result<Vec<EntryId>> {
        let found = self.keyed(KeySet::Titles, name)?;
        if !found.is_empty() || name.len() < SHORTEST_WRITTEN_OUT {
            return Ok(found);
        }
        let mut others = self.keyed(KeySet::WrittenOut, name)?;
        if name.contains(',') {
            others
                .extend(self.keyed(KeySet::Titles, &with_groups_joined(&self.language.key(name)).unwrap_or_default())?);
        }
        Ok(if others.is_empty() || self.keyed(KeySet::Unqualified, name)?.is_empty() { others } else { found })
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
        let mut spellings = paths::spellings(path);
        if self.titles().is_some() {
            spellings.retain(|(_, change)| *change != Change::Case);
        }
        // The first spellings all fold alike. If just one entry has that key their order cannot matter,
        // so the one that has worked most often is tried first.
        let alike = spellings.iter().take_while(|(_, change)| *change != Change::Extension).count();
        if !path.contains('%') && self.keyed(KeySet::Titles, without_extension(path))?.len() == 1 {
            spellings[..alike].sort_by_key(|(_, change)| Reverse(self.successes[*change as usize].load(Relaxed)));
        }
        for (name, change) in spellings {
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
        let mut ranked = Vec::new();
        for id in self.with_title(without_extension(name))? {
            ranked.push((Spelling::compare(name, &self.zim.entry(id)?), id));
        }
        ranked.sort_by_key(|(spelling, _)| *spelling);
        let closest = ranked.first().map(|(spelling, _)| *spelling);
        let how = |spelling: Spelling| match spelling {
            // Only the closest spelling counts as the title, so that two results of one kind mean a tie.
            Spelling::Same | Spelling::ButForInitial if Some(spelling) == closest => How::Title,
            Spelling::Folded => How::Folded,
            _ => How::Case,
        };
        self.distinct(ranked.iter().map(|&(spelling, id)| (id, how(spelling))), usize::MAX)
    }

    /// The pages that `name` names once a qualifier is moved or added, or a folder is left off.
    pub fn loosely_titled(&self, name: &str) -> Result<Vec<Found>> {
        let file = name.rsplit('/').next().filter(|file| file.contains('.')).unwrap_or("");
        let ways = [
            (self.keyed(KeySet::Titles, &with_owner_last(name).unwrap_or_default())?, How::Reordered),
            (self.keyed(KeySet::Files, file)?, How::FileName),
            (self.keyed(KeySet::Unqualified, name)?, How::Unqualified),
            (self.singular(name)?, How::Singular),
        ];
        self.distinct(ways.into_iter().flat_map(|(ids, how)| ids.into_iter().map(move |id| (id, how))), usize::MAX)
    }

    /// The titles that `name` is the English plural of.
    fn singular(&self, name: &str) -> Result<Vec<EntryId>> {
        if self.language.code == "en" {
            for singular in singulars(name) {
                let found = self.keyed(KeySet::Titles, &singular)?;
                if !found.is_empty() {
                    return Ok(found);
                }
            }
        }
        Ok(Vec::new())
    }

    pub fn is_title(&self, name: &str) -> bool {
        match self.titles() {
            Some(_) => self.with_title(name).is_ok_and(|ids| !ids.is_empty()),
            None => self.near_path(name).is_ok_and(|found| found.is_some()),
        }
    }

    /// Titles one edit away, or two for a long name, the most similar first.
    pub fn nearly_titled(&self, name: &str) -> Result<Vec<Found>> {
        let key = self.language.key(name);
        let length = key.chars().count();
        let Some(titles) = self.titles().filter(|_| NEAR_LENGTHS.contains(&length)) else { return Ok(Vec::new()) };
        let mut near = titles.near(&key, 1)?;
        if near.is_empty() && length >= TWO_EDITS_FROM {
            near = titles.near(&key, 2)?;
        }
        let mut similar = Vec::new();
        for (other, ids) in near {
            let longer = length.max(other.chars().count());
            let similarity = 1.0 - strsim::osa_distance(&key, &other) as f32 / longer as f32;
            similar.extend(ids.into_iter().map(|id| (id, similarity)));
        }
        similar.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        similar.truncate(MOST_NEAR_TITLES);
        self.distinct(similar.into_iter().map(|(id, similarity)| (id, How::Near(similarity))), usize::MAX)
    }

    /// The exact title first, then important pages before obscure ones.
    pub fn suggestions(&self, start: &str, limit: usize) -> Result<Vec<Found>> {
        let ids = match self.titles() {
            Some(titles) => {
                let key = self.language.key(start) + if start.ends_with(' ') { " " } else { "" };
                // Several redirects may lead to one page, so ask for more than are needed.
                titles.starting_with(&key, 3 * limit + 10)?
            }
            None => self.paths_starting_with(start, limit)?,
        };
        let exact = self.titled(start).unwrap_or_default().into_iter().map(|found| (found.named.id, found.how));
        self.distinct(exact.chain(ids.into_iter().map(|id| (id, How::Prefix))), limit)
    }

    fn paths_starting_with(&self, start: &str, limit: usize) -> Result<Vec<EntryId>> {
        let mut ids = Vec::new();
        for (spelling, _) in paths::spellings(start) {
            let first = self.zim.lower_bound(self.zim.content_namespace(), &spelling)?;
            self.zim.scan(first..first.saturating_add(limit as u32), |entry| {
                if entry.name.starts_with(&spelling) {
                    ids.push(entry.id);
                }
                Ok(())
            })?;
        }
        Ok(ids)
    }

    /// The pages that are named inside `sentence`, each with the phrase that names it.
    pub fn mentions(&self, sentence: &str) -> Result<Vec<(String, Found)>> {
        let units = units_of(sentence);
        let is_stop_word =
            |unit: &Range<usize>| self.language.is_stop_word(sentence[unit.clone()].trim_matches(['?', ',', '.']));
        let stop_words: Vec<_> = units.iter().map(is_stop_word).collect();
        let mut found = Vec::new();
        for first in 0..units.len() {
            for last in first..units.len().min(first + LONGEST_MENTION) {
                if stop_words[first..=last].contains(&false) {
                    let phrase = &sentence[units[first].start..units[last].end];
                    let phrase = possessive(phrase).unwrap_or(phrase);
                    found.extend(self.named_by(phrase)?.into_iter().map(|page| (phrase.to_string(), page)));
                }
            }
        }
        Ok(found)
    }

    fn named_by(&self, phrase: &str) -> Result<Vec<Found>> {
        let mut ids = self.with_title(phrase)?;
        ids.extend(self.keyed(KeySet::Unqualified, phrase)?);
        if ids.is_empty() {
            ids = self.singular(phrase.trim_end_matches('?'))?;
        }
        ids.truncate(MOST_PAGES_PER_MENTION);
        self.distinct(ids.into_iter().map(|id| (id, How::Prefix)), usize::MAX)
    }
}

/// "Republic Plato" for "Plato's Republic". It folds as "Republic (Plato)" does.
fn with_owner_last(name: &str) -> Option<String> {
    let words: Vec<_> = name.split_whitespace().collect();
    let (at, owner) = words.iter().enumerate().find_map(|(at, word)| Some((at, possessive(word)?)))?;
    let (before, owned) = (&words[..at], &words[at + 1..]);
    (!owned.is_empty()).then(|| [owned, before, &[owner]].concat().join(" "))
}

/// What `name` may be the English plural of, the likeliest first.
fn singulars(name: &str) -> Vec<String> {
    let without = |ending: &str| name.strip_suffix(ending).filter(|base| base.len() > 2 && !name.ends_with("ss"));
    // "-es" follows only these, so "cares" is not the plural of "car".
    let takes_es = |base: &&str| base.ends_with(['s', 'x', 'z', 'o', 'h']);
    let spellings = [
        without("s").map(String::from),
        without("es").filter(takes_es).map(String::from),
        without("ies").map(|base| format!("{base}y")),
    ];
    spellings.into_iter().flatten().collect()
}

/// The ranges at which a title may start and end: words, and single characters of scripts without spaces.
fn units_of(sentence: &str) -> Vec<Range<usize>> {
    let mut units: Vec<Range<usize>> = Vec::new();
    let mut is_in_word = false;
    for (start, c) in sentence.char_indices() {
        let (end, is_word_character) = (start + c.len_utf8(), !c.is_whitespace() && !is_unspaced(c));
        match units.last_mut() {
            Some(word) if is_in_word && is_word_character => word.end = end,
            _ if c.is_whitespace() => {}
            _ => units.push(start..end),
        }
        is_in_word = is_word_character;
    }
    units.truncate(MOST_SENTENCE_WORDS);
    units
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_are_undone_only_where_english_makes_them() {
        assert_eq!(singulars("volcanoes"), ["volcanoe", "volcano"]);
        assert_eq!(singulars("cares"), ["care"]);
        assert_eq!(singulars("cities").last().unwrap(), "city");
        assert!(singulars("glass").is_empty());
    }

    #[test]
    fn an_owner_moves_behind_what_it_owns() {
        assert_eq!(with_owner_last("Karl Marx's Capital").unwrap(), "Capital Karl Marx");
        assert_eq!(with_owner_last("Macy's"), None);
    }

    #[test]
    fn each_character_of_chinese_may_start_a_title() {
        let sentence = "is DNA在東京 here?";
        let units: Vec<_> = units_of(sentence).into_iter().map(|unit| &sentence[unit]).collect();
        assert_eq!(units, ["is", "DNA", "在", "東", "京", "here?"]);
    }
}
