//! Which words of a language carry meaning?

use super::affixes::{is_hangul, korean_particle};
use super::fold::{fold, plain_letters};
use super::han::simplified;
use super::numbers::{has_decimal_comma, length_of_groups};
use super::stems::snowball_stemmer;
use super::words::{Word, is_unspaced, words};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use snowball_stemmers_rs::Stemmer;
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

/// The hash of a stem. Passages are stored and compared as these.
pub type TermId = u32;

const QUESTION_WORDS: &str = include_str!("../../data/question_words.txt");
const EVERYDAY_WORDS: &str = include_str!("../../data/everyday_words.txt");
const RELATED_WORDS: &str = include_str!("../../data/related_words.txt");
/// Stemming costs twenty times a lookup, so each thread remembers this many words.
const REMEMBERED_STEMS: usize = 100_000;

thread_local! {
    static TERMS: RefCell<FxHashMap<u64, TermId>> = RefCell::default();
}

/// The kind of answer that a question's wording asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expects {
    Date,
    Number,
    Name,
    Steps,
    Anything,
}

/// What a word may do in a question, besides naming its subject. `question_words.txt` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WordUse {
    Everyday,
    Polite,
    Asks,
    Auxiliary,
    Requests,
    Refers,
    Aspect,
    Limits,
    Compares,
    Joins,
}

pub struct Language {
    /// ISO 639-1 where the language has such a code.
    pub code: String,
    /// Whether Simplified and Traditional characters are one. In Japanese, 机 and 機 are two words.
    pub folds_han: bool,
    pub(super) has_decimal_comma: bool,
    pub(super) stemmer: Option<Stemmer>,
    stop_words: FxHashSet<String>,
    cues: Vec<(Expects, String)>,
    uses: FxHashSet<(WordUse, String)>,
    everyday_stems: OnceLock<FxHashSet<String>>,
    related_groups: OnceLock<Vec<Vec<TermId>>>,
}

/// NLTK's English list drops words that questions turn on, such as "won", so ours stands alone.
fn published_stop_words(code: &str) -> &'static [&'static str] {
    stop_words::lookup(code).filter(|_| code != "en").unwrap_or_default()
}

/// It keeps the last letter of على, "on", or that would be the name علي.
fn stop_key(word: &str) -> String {
    let key = plain_letters(word);
    if word.ends_with('ى') { key + "ى" } else { key }
}

/// A query means either a number in groups or its parts: the parts after a name, as in "Porsche 911 300 PS".
fn with_one_reading_of_numbers(words: Vec<Word>) -> Vec<Word> {
    let (mut kept, mut done) = (Vec::<Word>::new(), 0);
    for word in words {
        if !word.text.contains(char::is_whitespace) {
            kept.extend((word.start >= done).then_some(word));
        } else if !kept.iter().nth_back(1).is_some_and(|before| before.text.starts_with(char::is_uppercase)) {
            kept.pop();
            kept.push(word);
            done = word.start + word.text.len();
        }
    }
    kept
}

/// Where the characters of the particles at the ends of Korean words stand.
fn places_of_particles(query: &str) -> impl Iterator<Item = usize> {
    let ends = query.match_indices(|c: char| !c.is_alphanumeric()).map(|(at, _)| at).chain([query.len()]);
    ends.filter(|&end| query[..end].ends_with(is_hangul)).flat_map(|end| {
        let word = query[..end].rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or("");
        end - korean_particle(word).map_or(0, str::len)..end
    })
}

impl Language {
    /// The language for a ZIM `Language` value such as `eng`, `de` or `fra,eng`.
    pub fn get(tag: &str) -> Arc<Language> {
        static KNOWN: LazyLock<Mutex<FxHashMap<String, Arc<Language>>>> = LazyLock::new(Mutex::default);
        let code = Self::code_of(tag);
        let mut known = KNOWN.lock().expect("no panic under this lock");
        known.entry(code.clone()).or_insert_with(|| Arc::new(Language::new(code))).clone()
    }

    pub fn code_of(tag: &str) -> String {
        let mut subtags = tag.split(|c: char| !c.is_ascii_alphabetic()).filter(|part| !part.is_empty());
        let first = subtags.next().unwrap_or("en").to_ascii_lowercase();
        let short = isolang::Language::from_639_3(&first).and_then(|language| language.to_639_1());
        short.map_or(first, String::from)
    }

    fn new(code: String) -> Self {
        let mut stop_words: FxHashSet<_> = published_stop_words(&code).iter().map(|word| stop_key(word)).collect();
        let (mut cues, mut uses) = (Vec::new(), FxHashSet::default());
        for line in QUESTION_WORDS.lines() {
            let Some((kind, phrases)) = line.strip_prefix(&code).and_then(|rest| rest.split_once(':')) else {
                continue;
            };
            let listed = phrases.split(',').map(str::trim);
            let phrases = listed.clone().map(plain_letters);
            match kind {
                " stop" => stop_words.extend(listed.map(stop_key)),
                " date" => cues.extend(phrases.map(|phrase| (Expects::Date, phrase))),
                " number" => cues.extend(phrases.map(|phrase| (Expects::Number, phrase))),
                " name" => cues.extend(phrases.map(|phrase| (Expects::Name, phrase))),
                " steps" => cues.extend(phrases.map(|phrase| (Expects::Steps, phrase))),
                " polite" => uses.extend(phrases.map(|word| (WordUse::Polite, word))),
                " asks" => uses.extend(phrases.map(|word| (WordUse::Asks, word))),
                " limits" => uses.extend(phrases.map(|word| (WordUse::Limits, word))),
                " auxiliary" => uses.extend(phrases.map(|word| (WordUse::Auxiliary, word))),
                " requests" => uses.extend(phrases.map(|word| (WordUse::Requests, word))),
                " refers" => uses.extend(phrases.map(|word| (WordUse::Refers, word))),
                " aspect" => uses.extend(phrases.map(|word| (WordUse::Aspect, word))),
                " compares" => uses.extend(phrases.map(|word| (WordUse::Compares, word))),
                " joins" => uses.extend(phrases.map(|word| (WordUse::Joins, word))),
                _ => {}
            }
        }
        Language {
            folds_han: !matches!(code.as_str(), "ja" | "ko"),
            has_decimal_comma: has_decimal_comma(&code),
            stemmer: snowball_stemmer(&code),
            code,
            stop_words,
            cues,
            uses,
            everyday_stems: OnceLock::new(),
            related_groups: OnceLock::new(),
        }
    }

    pub fn has_use(&self, word: &str, wanted: WordUse) -> bool {
        match wanted {
            WordUse::Everyday => self.everyday_stems.get_or_init(|| self.everyday()).contains(&self.stem(word)),
            WordUse::Aspect => {
                let stem = self.stem(word);
                self.uses.iter().any(|(listed, other)| *listed == wanted && self.stem(other) == stem)
            }
            _ => self.uses.contains(&(wanted, plain_letters(word))),
        }
    }

    fn everyday(&self) -> FxHashSet<String> {
        self.lines_of(EVERYDAY_WORDS).flat_map(str::split_whitespace).map(|word| self.stem(word)).collect()
    }

    /// Of a list of English words. Other languages have none.
    fn lines_of(&self, list: &'static str) -> impl Iterator<Item = &'static str> {
        list.lines().filter(|line| self.code == "en" && !line.starts_with('#'))
    }

    /// The terms that may be used in place of this one, as "death" is of "die". It may be among them.
    pub fn related(&self, term: TermId) -> impl Iterator<Item = TermId> {
        let groups =
            self.related_groups.get_or_init(|| self.lines_of(RELATED_WORDS).map(|line| self.terms_of(line)).collect());
        groups.iter().filter(move |group| group.contains(&term)).flatten().copied()
    }

    pub fn is_stop_word(&self, word: &str) -> bool {
        self.stop_words.contains(&*self.in_one_script(&stop_key(word)))
    }

    pub fn published_stop_words(&self) -> &'static [&'static str] {
        published_stop_words(&self.code)
    }

    /// With Traditional characters as Simplified ones, in a language where they mean the same.
    pub fn in_one_script<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.folds_han { simplified(text) } else { text.into() }
    }

    /// The key of a title or a path in an archive of this language.
    pub fn key(&self, name: &str) -> String {
        fold(&self.in_one_script(name))
    }

    /// As [`words`]. In a language that writes its numbers so, 12 500 is also one word, which comes after the 12.
    pub fn words<'a>(&self, text: &'a str, mut found: impl FnMut(Word<'a>)) {
        if !self.has_decimal_comma {
            return words(text, found);
        }
        let mut done = 0;
        words(text, |word| {
            found(word);
            let may_open = word.text.len() <= 3 && !word.text.starts_with('0') && word.start >= done;
            if may_open && word.text.bytes().all(|byte| byte.is_ascii_digit()) {
                let end = word.start + word.text.len();
                done = end + length_of_groups(&text[end..]);
                if done > end {
                    found(Word { text: &text[word.start..done], start: word.start });
                }
            }
        });
    }

    /// The distinct words of a query that carry meaning, lowercased, in order.
    pub fn content_words(&self, query: &str) -> Vec<String> {
        let mut seen = FxHashSet::default();
        let meaningful = self.judged_words(query).into_iter().filter(|(_, is_meaningful)| *is_meaningful);
        meaningful.filter(|(word, _)| seen.insert(self.term(word.text))).map(|(word, _)| word.lowercase()).collect()
    }

    /// Each word of a query, and whether it carries meaning. If none would, all do.
    pub fn judged_words<'a>(&self, query: &'a str) -> Vec<(Word<'a>, bool)> {
        let mut all = Vec::new();
        self.words(query, |word| all.push(word));
        let all = with_one_reading_of_numbers(all);
        let mut spoiled = self.places_of_paired_stop_words(&all);
        spoiled.extend(places_of_particles(query));
        let is_all_capitals = !query.chars().any(char::is_lowercase);
        let is_meaningful = |word: &Word| {
            // "WHO" and "US" are names when the rest is not in capitals.
            let is_acronym =
                !is_all_capitals && word.text.len() > 1 && word.text.bytes().all(|b| b.is_ascii_uppercase());
            !word.places().any(|place| spoiled.contains(&place)) && (is_acronym || !self.is_stop_word(word.text))
        };
        let has_meaningful = all.iter().any(is_meaningful);
        all.iter().map(|word| (*word, !has_meaningful || is_meaningful(word))).collect()
    }

    /// A stop word of two characters, such as 什么, also spoils the pairs that overlap it.
    fn places_of_paired_stop_words(&self, words: &[Word]) -> FxHashSet<usize> {
        let is_pair = |word: &&Word| word.text.starts_with(is_unspaced) && word.text.chars().count() == 2;
        words.iter().filter(is_pair).filter(|word| self.is_stop_word(word.text)).flat_map(Word::places).collect()
    }

    pub fn expects(&self, query: &str) -> Expects {
        let query = format!(" {} ", self.key(query));
        let position = |cue: &str| {
            if cue.starts_with(is_unspaced) { query.find(cue) } else { query.find(&format!(" {cue} ")) }
        };
        let found = self.cues.iter().filter_map(|(expects, cue)| Some((position(cue)?, *expects)));
        found.min_by_key(|(at, _)| *at).map_or(Expects::Anything, |(_, expects)| expects)
    }

    pub fn term(&self, word: &str) -> TermId {
        let hash = FxBuildHasher.hash_one(self.stem(word));
        (hash ^ (hash >> 32)) as TermId
    }

    /// Calls `found` with each word of `text` and its term.
    pub fn terms(&self, text: &str, mut found: impl FnMut(&str, TermId)) {
        let salt = FxBuildHasher.hash_one(&self.code);
        TERMS.with_borrow_mut(|known| {
            if known.len() > REMEMBERED_STEMS {
                known.clear();
            }
            self.words(text, |word| {
                let key = FxBuildHasher.hash_one(word.text.as_bytes()) ^ salt;
                found(word.text, *known.entry(key).or_insert_with(|| self.term(word.text)));
            });
        });
    }

    pub fn content_terms(&self, text: &str) -> Vec<TermId> {
        self.content_words(text).iter().map(|word| self.term(word)).collect()
    }

    /// Those of `words` that `text` has in no form.
    pub fn missing_from(&self, text: &str, mut words: Vec<String>) -> Vec<String> {
        let terms = self.terms_of(text);
        words.retain(|word| !terms.contains(&self.term(word)));
        words
    }

    /// `text` in pieces, each with whether it is a word with one of the `wanted` terms.
    pub fn marked<'a>(&self, text: &'a str, wanted: &HashSet<TermId>) -> Vec<(&'a str, bool)> {
        let (mut pieces, mut done) = (Vec::new(), 0);
        self.words(text, |word| {
            // The pairs of an unspaced script overlap.
            let (start, end) = (word.start.max(done), word.start + word.text.len());
            if start < end && !wanted.is_empty() && wanted.contains(&self.term(word.text)) {
                pieces.extend([(&text[done..start], false), (&text[start..end], true)]);
                done = end;
            }
        });
        pieces.push((&text[done..], false));
        pieces
    }

    pub fn terms_of(&self, text: &str) -> Vec<TermId> {
        let mut terms = Vec::new();
        self.terms(text, |_, term| terms.push(term));
        terms
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_words_are_distinct_and_keep_acronyms() {
        let english = Language::get("eng");
        assert_eq!(english.content_words("Who runs the WHO, and ran it?"), ["runs", "who"]);
        assert_eq!(english.content_words("to be"), ["to", "be"]);
    }

    #[test]
    fn the_first_cue_says_what_answer_is_expected() {
        let expects = |query| Language::get("eng").expects(query);
        assert_eq!(
            [expects("when did who win"), expects("how many"), expects("why")],
            [Expects::Date, Expects::Number, Expects::Anything]
        );
    }

    #[test]
    fn any_form_of_a_language_tag_will_do() {
        assert_eq!(["fra,eng", "FR", "fr-CA", ""].map(|tag| Language::get(tag).code.clone()), ["fr", "fr", "fr", "en"]);
    }
}
