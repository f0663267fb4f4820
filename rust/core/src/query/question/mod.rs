//! What does a message ask? Its words with the signs of how much each matters, its symbols, and its form.

mod form;
mod symbols;
mod traces;

pub use symbols::{Symbol, declared};

use crate::fitted::{features, one_if};
use crate::text::{Expects, Language, Word, WordUse, sentences};
use rustc_hash::FxHashMap;
use std::ops::Range;

// These were set by judgement.
/// Words beyond these are not read.
const MOST_WORDS: usize = 400;
const MOST_SYMBOLS: usize = 8;
/// In words. A message often starts with its subject, as a letter's subject line does.
const OPENING_WORDS: f32 = 8.0;
/// In bytes. In a shorter quotation even a stop word is what the question is about, as in `"a" or "an"`.
const LONGEST_MENTION: usize = 20;
/// In characters. A longer word is no more telling.
const LONG_WORD: usize = 12;

features! {
    /// What a question's text shows of one of its words.
    WordCues {
        /// The logarithm of how often the question has it.
        repeats,
        /// Falls from 1 with the number of words before it.
        earliness,
        in_first_sentence,
        /// Whether a sentence that asks has it.
        in_asking_sentence,
        /// Whether it has a capital that does not just open a sentence.
        capitalised,
        quoted,
        bracketed,
        in_symbol,
        /// Whether it follows a word such as "what", and so names the kind of answer, as "year" does in "what year".
        after_question_word,
        /// Whether it follows a word such as "does", where English puts the subject of a question.
        after_auxiliary,
        /// Whether it ends a sentence or a phrase, where English puts the head of a name.
        ends_phrase,
        number,
        length,
        everyday,
        polite,
        /// Whether it is an everyday or a polite word in a message of several sentences, where those mostly pad.
        padding,
        stop_word,
    }
}

pub struct Question {
    /// Without the frames of any stack trace.
    pub text: String,
    /// Distinct, lowercased and in order. A stop word is among them only if it is quoted.
    pub words: Vec<(String, WordCues)>,
    /// The other words, distinct and lowercased. They show how it is phrased.
    pub stop_words: Vec<String>,
    pub symbols: Vec<Symbol>,
    pub expects: Expects,
    /// One word for each thing that it compares.
    pub compared: Vec<String>,
    /// The words of a condition that the answer must meet.
    pub condition: Vec<String>,
    /// Whether it only refers to something that was named before, as "and how is it treated?" does.
    pub lacks_subject: bool,
}

impl Question {
    pub fn new(message: &str, language: &Language) -> Self {
        let text = traces::without_frames(message);
        let mut symbols = symbols::symbols_of(&text);
        symbols.truncate(MOST_SYMBOLS);
        let mut judged = language.judged_words(&text);
        judged.truncate(MOST_WORDS);
        let words = Reading::of(&text, &judged, &symbols, language).words();
        let is_quoting = words.iter().any(|(_, cues)| cues.quoted > 0.0);
        let mut stop_words: Vec<_> =
            judged.iter().filter(|(_, is_meaningful)| !is_meaningful).map(|(word, _)| word.lowercase()).collect();
        stop_words.sort_unstable();
        stop_words.dedup();
        Question {
            stop_words,
            words,
            expects: language.expects(&text),
            compared: form::compared(&text, &judged, language),
            condition: form::condition(&judged, language),
            lacks_subject: symbols.is_empty() && !is_quoting && form::lacks_subject(&judged, language),
            symbols,
            text,
        }
    }
}

struct Reading<'a> {
    text: &'a str,
    judged: &'a [(Word<'a>, bool)],
    symbols: &'a [Symbol],
    language: &'a Language,
    /// Each with whether it asks.
    sentences: Vec<(Range<usize>, bool)>,
    quotations: Vec<Range<usize>>,
    brackets: Vec<Range<usize>>,
}

/// The stretches between an opening sign and the next closing one.
fn enclosed(text: &str, openings: &[char], closings: &[char]) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), None);
    for (at, c) in text.char_indices() {
        let (is_after_word, after) = (text[..at].ends_with(char::is_alphanumeric), at + c.len_utf8());
        match start {
            Some(from) if closings.contains(&c) && !text[after..].starts_with(char::is_alphanumeric) => {
                found.push(from..at);
                start = None;
            }
            None if openings.contains(&c) && !is_after_word => start = Some(after),
            _ => {}
        }
    }
    found
}

impl<'a> Reading<'a> {
    fn of(text: &'a str, judged: &'a [(Word, bool)], symbols: &'a [Symbol], language: &'a Language) -> Self {
        let mut found = Vec::new();
        sentences(text, |range| {
            let first = judged.iter().find(|(word, _)| word.start >= range.start);
            let opens_by_asking = first.is_some_and(|(word, _)| {
                [WordUse::Asks, WordUse::Auxiliary, WordUse::Requests]
                    .iter()
                    .any(|&kind| language.has_use(word.text, kind))
            });
            found.push((range.clone(), opens_by_asking || text[range].contains(['?', '？', '؟'])));
        });
        Reading {
            text,
            judged,
            symbols,
            language,
            sentences: found,
            quotations: enclosed(text, &['"', '“', '‘', '\'', '`', '«', '„'], &['"', '”', '’', '\'', '`', '»', '“']),
            brackets: enclosed(text, &['('], &[')']),
        }
    }

    fn words(&self) -> Vec<(String, WordCues)> {
        let (mut words, mut places) = (Vec::<(String, WordCues)>::new(), FxHashMap::default());
        for (number, (word, is_meaningful)) in self.judged.iter().enumerate() {
            let is_mentioned =
                |quotation: &Range<usize>| quotation.len() <= LONGEST_MENTION && quotation.contains(&word.start);
            if !is_meaningful && !self.quotations.iter().any(is_mentioned) {
                continue;
            }
            let cues = self.cues(number);
            let place = *places.entry(self.language.term(word.text)).or_insert(words.len());
            match words.get_mut(place) {
                Some((_, earlier)) => earlier.repeat(&cues),
                None => words.push((word.lowercase(), cues)),
            }
        }
        words
    }

    fn cues(&self, number: usize) -> WordCues {
        let (word, is_meaningful) = self.judged[number];
        let holds = |range: &Range<usize>| range.contains(&word.start);
        let sentence = self.sentences.iter().position(|(range, _)| holds(range)).unwrap_or(0);
        let (range, asks) = &self.sentences[sentence];
        let opens_sentence = !self.text[range.start.min(word.start)..word.start].contains(char::is_alphanumeric);
        let has_capital = word.text.chars().skip(usize::from(opens_sentence)).any(char::is_uppercase);
        let previous = number.checked_sub(1).map(|before| self.judged[before].0.text);
        let is_followed = self.text[word.start + word.text.len()..].starts_with([' ', '-'])
            && self.judged.get(number + 1).is_some_and(|(_, is_meaningful)| *is_meaningful);
        let follows = |wanted| previous.is_some_and(|word| self.language.has_use(word, wanted));
        let in_symbol = self.symbols.iter().any(|symbol| holds(&symbol.range));
        let [everyday, polite] =
            [WordUse::Everyday, WordUse::Polite].map(|kind| !in_symbol && self.language.has_use(word.text, kind));
        WordCues {
            repeats: 0.0,
            earliness: (1.0 + number as f32 / OPENING_WORDS).recip(),
            in_first_sentence: one_if(sentence == 0),
            in_asking_sentence: one_if(*asks),
            capitalised: one_if(has_capital && self.text.contains(char::is_lowercase)),
            quoted: one_if(self.quotations.iter().any(holds)),
            bracketed: one_if(self.brackets.iter().any(holds)),
            in_symbol: one_if(in_symbol),
            after_question_word: one_if(follows(WordUse::Asks)),
            after_auxiliary: one_if(follows(WordUse::Auxiliary)),
            ends_phrase: one_if(!is_followed),
            number: one_if(word.text.starts_with(|c: char| c.is_ascii_digit())),
            length: word.text.chars().count().min(LONG_WORD) as f32 / LONG_WORD as f32,
            everyday: one_if(everyday),
            polite: one_if(polite),
            padding: one_if((everyday || polite) && self.sentences.len() > 1),
            stop_word: one_if(!is_meaningful),
        }
    }
}

impl WordCues {
    /// Takes in a later use of the same word.
    fn repeat(&mut self, later: &WordCues) {
        self.repeats = self.repeats.exp().ln_1p();
        self.in_asking_sentence = self.in_asking_sentence.max(later.in_asking_sentence);
        self.capitalised = self.capitalised.max(later.capitalised);
        self.quoted = self.quoted.max(later.quoted);
        self.in_symbol = self.in_symbol.max(later.in_symbol);
        self.bracketed = self.bracketed.min(later.bracketed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn read(message: &str) -> Question {
        Question::new(message, &Language::get("en"))
    }

    #[test]
    fn cues_say_where_and_how_a_word_stands() {
        let question = read("Hi, Rex bit me (on Monday). Is the bite serious? Thanks");
        let cues = |word: &str| question.words.iter().find(|(each, _)| each == word).unwrap().1;
        assert_eq!((cues("hi").polite, cues("rex").capitalised, cues("monday").bracketed), (1.0, 1.0, 1.0));
        assert_eq!((cues("rex").in_asking_sentence, cues("serious").in_asking_sentence), (0.0, 1.0));
        assert!(cues("rex").earliness > cues("serious").earliness);
    }

    #[test]
    fn a_quoted_stop_word_counts() {
        let words: Vec<_> =
            read("Is it \"an\" hour, or the dog's 'a'?").words.into_iter().map(|(word, _)| word).collect();
        assert_eq!(words, ["an", "hour", "dog's", "a"]);
    }

    #[test]
    fn the_things_that_are_compared_are_found() {
        for (question, things) in [
            ("is a cheetah faster than a lion", "cheetah lion"),
            ("git merge vs git rebase", "merge rebase"),
            ("compare the density of gold, lead and iron", "gold lead iron"),
            ("which is longer, the Nile or the Amazon?", "nile amazon"),
            ("how do I mix salt and water", ""),
        ] {
            assert_eq!(read(question).compared.join(" "), things, "{question}");
        }
    }

    #[test]
    fn a_follow_up_lacks_its_subject() {
        for question in
            ["and how is it treated?", "when did he die", "what are its side effects", "tell me more about that"]
        {
            assert!(read(question).lacks_subject, "{question}");
        }
        for question in [
            "how is rabies treated",
            "is it safe to eat acorns",
            "what is basalt and how is it used",
            "what is IT",
            "when to use \"that\"",
        ] {
            assert!(!read(question).lacks_subject, "{question}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_text_can_be_read(text in "(at|-->|vs|or|it|a\\.b:1|Traceback \\(most recent call last\\):|[-\"'`(),.?é東 ]|\\PC){0,30}") {
            let question = read(&text);
            prop_assert!(question.symbols.iter().all(|symbol| question.text[symbol.range.clone()] == symbol.text));
        }
    }
}
