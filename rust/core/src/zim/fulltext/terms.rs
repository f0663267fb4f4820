//! Which term does libzim's writer make of a word?
//!
//! These are not our own stems. They must be those of Xapian 1.4, whose stemmers are older than Snowball 3.

use crate::text::snowball_stemmer;
use rust_stemmers::Algorithm;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

enum Stemmer {
    Old(rust_stemmers::Stemmer),
    /// For a language that the older crate lacks.
    New(snowball_stemmers_rs::Stemmer),
}

pub struct Terms(Option<Stemmer>);

impl Terms {
    /// `code` is ISO 639-1.
    pub fn new(code: &str) -> Self {
        let algorithm = match code {
            "ar" => Algorithm::Arabic,
            "da" => Algorithm::Danish,
            "de" => Algorithm::German,
            "en" => Algorithm::English,
            "es" => Algorithm::Spanish,
            "fi" => Algorithm::Finnish,
            "fr" => Algorithm::French,
            "hu" => Algorithm::Hungarian,
            "it" => Algorithm::Italian,
            "nb" | "nn" | "no" => Algorithm::Norwegian,
            "nl" => Algorithm::Dutch,
            "pt" => Algorithm::Portuguese,
            "ro" => Algorithm::Romanian,
            "ru" => Algorithm::Russian,
            "sv" => Algorithm::Swedish,
            "ta" => Algorithm::Tamil,
            "tr" => Algorithm::Turkish,
            "ca" | "eu" | "ga" | "hy" | "id" | "lt" | "ne" => return Terms(snowball_stemmer(code).map(Stemmer::New)),
            _ => return Terms(None),
        };
        Terms(Some(Stemmer::Old(rust_stemmers::Stemmer::create(algorithm))))
    }

    pub fn of(&self, word: &str) -> String {
        self.of_exactly(&unstemmed(word))
    }

    pub fn has_stemmer(&self) -> bool {
        self.0.is_some()
    }

    /// Without folding it first.
    pub fn of_exactly(&self, word: &str) -> String {
        match &self.0 {
            Some(Stemmer::Old(stemmer)) => stemmer.stem(word).into_owned(),
            Some(Stemmer::New(stemmer)) => stemmer.stem(word).into_owned(),
            None => word.into(),
        }
    }
}

/// Lowercase, without any mark, and without the characters of no width.
pub fn unstemmed(word: &str) -> String {
    let lowercase = word.to_lowercase();
    let is_skipped =
        |c: char| is_combining_mark(c) || matches!(c, '\0' | '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}');
    let kept = lowercase.nfd().filter(|&c| !is_skipped(c));
    kept.map(|c| if matches!(c, '’' | '‛') { '\'' } else { c }).nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_those_of_the_older_stemmers() {
        // Snowball 3 gives "universiti", "add" and "alcatraz".
        assert_eq!(["University", "added"].map(|word| Terms::new("en").of(word)), ["univers", "ad"]);
        assert_eq!(Terms::new("fr").of("d’Alcatraz"), "d'alcatraz");
        assert_eq!(Terms::new("fa").of("می\u{200C}روم"), "میروم");
    }
}
