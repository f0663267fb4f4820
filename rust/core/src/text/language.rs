//! Which words of a language carry meaning, and what are their stems?

use super::fold::plain_letters;
use super::words::{Word, is_unspaced, words};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use snowball_stemmers_rs::{Algorithm, Stemmer};
use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

/// The hash of a stem. Passages are stored and compared as these.
pub type TermId = u32;

const QUESTION_WORDS: &str = include_str!("../../data/question_words.txt");
const EVERYDAY_WORDS: &str = include_str!("../../data/everyday_words.txt");
const RELATED_WORDS: &str = include_str!("../../data/related_words.txt");
/// Stemming costs twenty times a lookup, so each thread remembers this many words.
const REMEMBERED_STEMS: usize = 100_000;
/// Xapian drops longer terms too.
const LONGEST_WORD: usize = 64;
/// In bytes, as in "dell'arte".
const LONGEST_ELISION: usize = 4;

static IRREGULAR: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("../../data/irregular_forms.txt").lines().filter(|line| !line.starts_with('#'));
    let split = lines.filter_map(|line| line.split_once(' '));
    split.flat_map(|(base, forms)| forms.split(' ').map(move |form| (form, base))).collect()
});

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
    stemmer: Option<Stemmer>,
    stop_words: FxHashSet<String>,
    cues: Vec<(Expects, String)>,
    uses: FxHashSet<(WordUse, String)>,
    everyday_stems: OnceLock<FxHashSet<String>>,
    related_groups: OnceLock<Vec<Vec<TermId>>>,
}

impl Language {
    /// The language for a ZIM `Language` value such as `eng`, `de` or `fra,eng`.
    pub fn get(tag: &str) -> Arc<Language> {
        static KNOWN: LazyLock<Mutex<FxHashMap<String, Arc<Language>>>> = LazyLock::new(Mutex::default);
        let mut subtags = tag.split(|c: char| !c.is_ascii_alphabetic()).filter(|part| !part.is_empty());
        let first = subtags.next().unwrap_or("en").to_ascii_lowercase();
        let short = isolang::Language::from_639_3(&first).and_then(|language| language.to_639_1());
        let code = short.map_or(first, String::from);
        let mut known = KNOWN.lock().expect("no panic under this lock");
        known.entry(code.clone()).or_insert_with(|| Arc::new(Language::new(code))).clone()
    }

    fn new(code: String) -> Self {
        // NLTK's English list drops words that questions turn on, such as "won", so ours stands alone.
        let published = stop_words::lookup(&code).filter(|_| code != "en").unwrap_or_default();
        let mut stop_words: FxHashSet<_> = published.iter().map(|word| plain_letters(word)).collect();
        let (mut cues, mut uses) = (Vec::new(), FxHashSet::default());
        for line in QUESTION_WORDS.lines() {
            let Some((kind, phrases)) = line.strip_prefix(&code).and_then(|rest| rest.split_once(':')) else {
                continue;
            };
            let phrases = phrases.split(',').map(|phrase| plain_letters(phrase.trim()));
            match kind {
                " stop" => stop_words.extend(phrases),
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
        self.stop_words.contains(&plain_letters(word))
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
        words(query, |word| all.push(word));
        let spoiled = self.places_of_paired_stop_words(&all);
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
        let query = format!(" {} ", super::fold(query));
        let position = |cue: &str| {
            if cue.starts_with(is_unspaced) { query.find(cue) } else { query.find(&format!(" {cue} ")) }
        };
        let found = self.cues.iter().filter_map(|(expects, cue)| Some((position(cue)?, *expects)));
        found.min_by_key(|(at, _)| *at).map_or(Expects::Anything, |(_, expects)| expects)
    }

    /// ```
    /// let english = openzim_core::text::Language::get("eng");
    /// assert_eq!(english.stem("Glaciers"), english.stem("glacier’s"));
    /// ```
    pub fn stem(&self, word: &str) -> String {
        // An archive's index tells "__init__" from "init" and "65+" from "65". A reader does not.
        let word = word[..word.floor_char_boundary(LONGEST_WORD)].trim_matches('_');
        let unsigned = word.trim_end_matches(['+', '#']);
        let word = if unsigned.ends_with(|c: char| c.is_ascii_alphabetic()) { word } else { unsigned };
        let mut plain = if word.is_ascii() { word.to_ascii_lowercase() } else { plain_letters(word) };
        if let Some((before, after)) = plain.split_once('\'') {
            let elided = matches!(self.code.as_str(), "fr" | "it" | "ca") && before.len() <= LONGEST_ELISION;
            plain = match after {
                "s" => before.into(),
                _ if elided => after.into(),
                _ => plain.replace('\'', ""),
            };
        }
        if let Some(base) = IRREGULAR.get(plain.as_str()).filter(|_| self.code == "en") {
            plain = base.to_string();
        }
        match &self.stemmer {
            Some(stemmer) => stemmer.stem(&plain).into_owned(),
            None => plain,
        }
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
            words(text, |word| {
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

    pub fn terms_of(&self, text: &str) -> Vec<TermId> {
        let mut terms = Vec::new();
        self.terms(text, |_, term| terms.push(term));
        terms
    }
}

/// Stems that a word with this prefix may have, although they do not start with it.
/// The stem of "running" is shorter than "runn", and that of "happy" ends in another letter.
pub fn cut_stems(prefix: &str) -> impl Iterator<Item = String> {
    let starts = prefix.char_indices().skip(2).map(|(end, _)| &prefix[..end]);
    starts.flat_map(|start| [start.to_string(), format!("{start}i"), format!("{start}e")])
}

pub fn snowball_stemmer(code: &str) -> Option<Stemmer> {
    use Algorithm::*;
    #[rustfmt::skip]
    let known = [
        ("ar", Arabic), ("ca", Catalan), ("cs", Czech), ("da", Danish), ("de", German), ("el", Greek),
        ("en", English), ("eo", Esperanto), ("es", Spanish), ("et", Estonian), ("eu", Basque),
        ("fa", Persian), ("fi", Finnish), ("fr", French), ("ga", Irish), ("hi", Hindi), ("hu", Hungarian),
        ("hy", Armenian), ("id", Indonesian), ("it", Italian), ("lt", Lithuanian), ("nb", Norwegian),
        ("ne", Nepali), ("nl", Dutch), ("no", Norwegian), ("pl", Polish), ("pt", Portuguese),
        ("ro", Romanian), ("ru", Russian), ("sr", Serbian), ("sv", Swedish), ("ta", Tamil),
        ("tr", Turkish), ("uk", Ukrainian), ("yi", Yiddish),
    ];
    known.into_iter().find(|(known, _)| *known == code).map(|(_, algorithm)| Stemmer::create(algorithm))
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
