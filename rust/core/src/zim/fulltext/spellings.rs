//! Where does an archive's own index keep a word?
//!
//! libzim folds less than our analyser does, and cuts words in other places. So one word of ours may be several terms
//! there, or several terms together.

use super::FullText;
use super::letters::{in_other_width, skeleton, with_accented_ending};
use super::postings::{self, Posting, Postings};
use super::terms::unstemmed;
use super::union::{Union, intersection};
use crate::error::{Error, Result};
use crate::text::{is_cjk, plain_letters};
use std::collections::BTreeMap;

// These bound the work, and were set by judgement.
/// An English word of plain letters on so many pages, and on one page in `COMMON_ONE_IN`, is taken as it is.
const COMMON_PAGES: u32 = 20;
const COMMON_ONE_IN: u32 = 2000;
const MOST_TERMS: usize = 24;
const MOST_SCANNED: usize = 300;
const SHORTEST_INFLECTED: usize = 3;
/// An index of up to this many words in all can be read through for each word of a query.
const SMALL_INDEX: f32 = 30_000.0;

/// How the pages found compare with those that hold the word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// They are what libzim finds too.
    #[default]
    AsInLibzim,
    /// They include other spellings, which libzim does not find.
    Widened,
    /// Some may not hold it, which only their text can tell.
    Doubtful,
}

#[derive(Default)]
pub struct Spellings {
    terms: Vec<String>,
    /// Where the word is no term of its own, but in pieces or inside longer terms.
    gathered: Vec<Vec<Posting>>,
    /// A page with several spellings counts for each.
    pub pages: u32,
    pub uses: u64,
    pub fit: Fit,
}

impl Spellings {
    fn gather(&mut self, postings: Vec<Posting>) {
        if !postings.is_empty() {
            self.pages = self.pages.saturating_add(postings.len() as u32);
            self.uses = postings.iter().fold(self.uses, |uses, posting| uses.saturating_add(posting.count.into()));
            self.gathered.push(postings);
            self.fit = Fit::Doubtful;
        }
    }
}

/// In these scripts the marks that libzim drops tell words apart: the Indic ones up to Burmese, and kana.
fn loses_letters(c: char) -> bool {
    matches!(c, '\u{0900}'..='\u{109F}' | '\u{3041}'..='\u{30FA}') && c.is_alphabetic()
}

/// We see one word, and Xapian sees its end.
fn splits_for_xapian(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{AD}' | '‘' | '٬' | '٫')
}

impl FullText {
    pub(super) fn union_of(&self, spellings: &Spellings) -> Result<Union<'_>> {
        let mut parts: Vec<_> = spellings.gathered.iter().cloned().map(Postings::of).collect();
        for term in &spellings.terms {
            parts.push(Postings::of_term(&self.postings, term)?);
        }
        Ok(Union::new(parts))
    }

    pub(super) fn find_spellings(&self, word: &str) -> Result<Spellings> {
        let mut found = Spellings::default();
        self.add_terms(&mut found, vec![self.terms.of(word)], Fit::AsInLibzim)?;
        let is_common = found.pages >= COMMON_PAGES.max(self.document_count / COMMON_ONE_IN);
        if is_common && self.language.code == "en" && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return Ok(found);
        }
        let mut respelled = self.respelled(word)?;
        if self.language.code == "en" && found.pages > 0 {
            // Or "shell" would find "she'll".
            respelled.retain(|each| !each.contains('\''));
        }
        self.add_terms(&mut found, respelled.iter().map(|each| self.terms.of_exactly(each)).collect(), Fit::Widened)?;
        if !self.terms.has_stemmer() && self.language.has_stemmer() {
            self.add_terms(&mut found, self.inflections(word, &respelled)?, Fit::Widened)?;
        }
        self.add_accented(&mut found, word, &respelled)?;
        if word.starts_with(is_cjk) && self.lacks_ngrams()? {
            found.gather(self.inside_phrases(word, &respelled)?);
        }
        for pieces in self.cuts(word, found.pages == 0) {
            found.gather(self.with_all_of(&pieces)?);
        }
        if found.pages > 0 && word.contains(loses_letters) {
            found.fit = Fit::Doubtful;
        }
        found.pages = found.pages.min(self.document_count);
        Ok(found)
    }

    /// Adds those that the index has, the commonest first.
    fn add_terms(&self, found: &mut Spellings, mut terms: Vec<String>, fit: Fit) -> Result<()> {
        terms.sort_unstable();
        terms.dedup();
        let mut counted = Vec::new();
        for term in terms.into_iter().filter(|term| !found.terms.contains(term)) {
            counted.push((postings::frequencies(&self.postings, &term)?, term));
        }
        counted.retain(|((pages, _), _)| *pages > 0);
        counted.sort_by(|(one, _), (other, _)| other.cmp(one));
        for ((pages, uses), term) in counted.into_iter().take(MOST_TERMS.saturating_sub(found.terms.len())) {
            found.terms.push(term);
            found.pages = found.pages.saturating_add(pages);
            found.uses = found.uses.saturating_add(uses);
            found.fit = found.fit.max(fit);
        }
        Ok(())
    }

    /// The word with each prefix of its language, in each spelling that the dictionary leads to.
    fn respelled(&self, word: &str) -> Result<Vec<String>> {
        let (language, mut found) = (&self.language, Vec::new());
        for (prefix, base) in language.forms(word) {
            if language.code == "he" && !self.may_be_hebrew_base(&base, word)? {
                continue;
            }
            found.extend(self.dictionary().spellings(prefix, &skeleton(&base), language.folds_han)?);
        }
        if word.contains(char::is_numeric) && !word.contains(char::is_alphabetic) {
            // A separator in another place makes another number.
            found.retain(|number| language.stem(number) == language.stem(word));
        }
        if matches!(language.code.as_str(), "tr" | "az") {
            // The stemmer knows an ending only if its vowel suits those before it.
            let harmonious = |each: &String| each.rsplit_once('ı').map(|(a, b)| format!("{a}ı{}", b.replace('i', "ı")));
            found.extend(found.iter().filter_map(harmonious).collect::<Vec<_>>());
        }
        Ok(found)
    }

    /// "And" and "the" are sure prefixes. Another first letter may be the word's own, unless the rest is a word too.
    fn may_be_hebrew_base(&self, base: &str, word: &str) -> Result<bool> {
        let is_term = |term: &str| Ok::<_, Error>(postings::frequencies(&self.postings, term)?.0 > 0);
        let is_sure =
            skeleton(word).strip_suffix(base).is_none_or(|prefix| prefix.is_empty() || prefix.contains(['ו', 'ה']));
        Ok(is_sure || is_term(base)? || is_term(&format!("ה{base}"))?)
    }

    /// The terms with our stem, for a language that Xapian does not stem.
    fn inflections(&self, word: &str, respelled: &[String]) -> Result<Vec<String>> {
        let stem = skeleton(&self.language.stem(word));
        let shared = stem.chars().zip(skeleton(word).chars()).take_while(|(one, other)| one == other).count();
        let mut starts: Vec<_> = respelled.iter().map(|each| crate::text::truncate(each, shared)).collect();
        starts.sort_unstable();
        starts.dedup();
        let mut found = Vec::new();
        for start in starts.into_iter().filter(|_| shared >= SHORTEST_INFLECTED) {
            let mut scanned = 0;
            self.dictionary().scan(start, |term| {
                if skeleton(&self.language.stem(term)) == stem {
                    found.push(term.to_string());
                }
                scanned += 1;
                Ok(scanned < MOST_SCANNED)
            })?;
        }
        Ok(found)
    }

    /// Text that a scraper gives the index keeps its accents, and a stemmer cuts an accented ending in another place.
    /// Such a stem may be another word's in an index without accents, so there it is the last resort.
    fn add_accented(&self, found: &mut Spellings, word: &str, respelled: &[String]) -> Result<()> {
        let typed = word.to_lowercase();
        let mut words = vec![typed.clone()];
        if found.pages > 0 && !self.keeps_accents()? {
            words.retain(|word| unstemmed(&self.terms.of_exactly(word)) != self.terms.of_exactly(word));
        } else if self.terms.has_stemmer() && self.language.code != "en" && unstemmed(&typed) == typed {
            words.extend(respelled.iter().flat_map(|each| with_accented_ending(each)));
        }
        self.add_terms(found, words.iter().map(|each| self.terms.of_exactly(each)).collect(), Fit::Doubtful)
    }

    /// Whether the language's commonest accented words are mostly there with their accents.
    fn keeps_accents(&self) -> Result<bool> {
        if let Some(&known) = self.keeps_accents.get() {
            return Ok(known);
        }
        let mut lead = 0;
        for word in self.language.published_stop_words().iter().filter(|word| unstemmed(word) != **word) {
            lead += i64::from(postings::frequencies(&self.postings, &self.terms.of_exactly(word))?.0);
            lead -= i64::from(postings::frequencies(&self.postings, &self.terms.of(word))?.0);
        }
        Ok(*self.keeps_accents.get_or_init(|| lead > 0))
    }

    /// Whether it is from before libzim 8.2.1, which made one term of each unbroken run of Chinese, Japanese or Korean.
    pub fn lacks_ngrams(&self) -> Result<bool> {
        if let Some(&known) = self.lacks_ngrams.get() {
            return Ok(known);
        }
        let (mut scanned, mut has_run) = (0, false);
        self.dictionary().scan_from("ぁ", "", |term| {
            has_run = term.chars().filter(|&c| is_cjk(c)).count() > 2;
            scanned += 1;
            Ok(!has_run && scanned < MOST_SCANNED)
        })?;
        Ok(*self.lacks_ngrams.get_or_init(|| has_run))
    }

    /// The pages with a run that holds `word`. In a large index, only runs that start with it can be found.
    fn inside_phrases(&self, word: &str, respelled: &[String]) -> Result<Vec<Posting>> {
        let (wanted, mut counts) = (self.language.key(&skeleton(word)), BTreeMap::new());
        let is_small = self.length() <= SMALL_INDEX;
        let starts = if is_small { &[String::new()] } else { respelled };
        for start in starts {
            let mut scanned = 0;
            self.dictionary().scan(start, |term| {
                if !respelled.iter().any(|whole| whole == term) && self.language.in_one_script(term).contains(&wanted) {
                    Postings::of_term(&self.postings, term)?.for_each(|Posting { document, count }| {
                        counts
                            .entry(document)
                            .and_modify(|sum: &mut u32| *sum = sum.saturating_add(count))
                            .or_insert(count);
                        Ok(())
                    })?;
                }
                scanned += 1;
                Ok(is_small || scanned < MOST_SCANNED)
            })?;
        }
        Ok(counts.into_iter().map(|(document, count)| Posting { document, count }).collect())
    }

    /// Each way in which Xapian may have cut the word into pieces.
    fn cuts(&self, word: &str, is_absent: bool) -> Vec<Vec<String>> {
        let (plain, mut cuts) = (plain_letters(word), Vec::new());
        if word.contains(splits_for_xapian) {
            cuts.push(word.split(splits_for_xapian).map(String::from).collect());
        } else if let Some(groups) = self.language.digit_groups(word) {
            cuts.push(groups);
        } else if plain.contains('^') {
            // libzim reads 10<sup>6</sup> as 106.
            cuts.push(vec![skeleton(word)]);
        } else if word.ends_with(['²', '³', '⁴']) {
            // We end the word before the sign of Ca²⁺, and Xapian after it.
            cuts.push(vec![skeleton(word) + "+"]);
        } else if is_absent && plain.contains('\'') && !plain.ends_with("'s") {
            cuts.push(plain.split('\'').map(String::from).collect());
        }
        // Xapian takes the forms of another width for Chinese, and indexes them in pairs.
        if let Some(wide) = in_other_width(&plain) {
            cuts.push(wide.windows(wide.len().clamp(1, 2)).map(String::from_iter).collect());
        }
        cuts
    }

    fn with_all_of(&self, pieces: &[String]) -> Result<Vec<Posting>> {
        let mut lists = Vec::new();
        for piece in pieces {
            let mut terms = vec![self.terms.of(piece)];
            if piece.chars().all(|c| crate::text::ascii_digit(c).is_some()) {
                let spelled = self.dictionary().spellings("", &skeleton(piece), false)?;
                terms.extend(spelled.into_iter().filter(|digits| digits.chars().all(char::is_numeric)));
            }
            let mut spellings = Spellings::default();
            self.add_terms(&mut spellings, terms, Fit::Doubtful)?;
            if spellings.pages == 0 {
                return Ok(Vec::new());
            }
            lists.push(self.union_of(&spellings)?);
        }
        intersection(lists)
    }
}
