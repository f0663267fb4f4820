//! Which words of a text are one term? Titles are compared whole, by [`super::fold`].

use super::affixes::{hebrew_stem, prefixes, without_arabic_article};
use super::fold::{plain_letters, written_out};
use super::language::Language;
use super::numbers::ungrouped;
use rustc_hash::FxHashMap;
use snowball_stemmers_rs::{Algorithm, Stemmer};
use std::sync::LazyLock;

/// Xapian drops longer terms too.
const LONGEST_WORD: usize = 64;
/// In bytes, as in "dell'arte".
const LONGEST_ELISION: usize = 4;
/// Up to this, a number of four digits is mostly a year, which nobody writes in groups.
const LAST_YEAR: u64 = 2100;

static IRREGULAR: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("../../data/irregular_forms.txt").lines().filter(|line| !line.starts_with('#'));
    let split = lines.filter_map(|line| line.split_once(' '));
    split.flat_map(|(base, forms)| forms.split(' ').map(move |form| (form, base))).collect()
});

impl Language {
    /// ```
    /// let english = openzim_core::text::Language::get("eng");
    /// assert_eq!(english.stem("Glaciers"), english.stem("glacier’s"));
    /// assert_eq!(["CO₂", "12,500", "۱۲", "長城"].map(|word| english.stem(word)), ["co2", "12500", "12", "长城"]);
    /// ```
    pub fn stem(&self, word: &str) -> String {
        let bare = self.bare(word);
        match &self.stemmer {
            Some(stemmer) => stemmer.stem(&bare).into_owned(),
            None => bare,
        }
    }

    /// All but the loss of its ending, so that it also serves for the start of a word.
    pub fn bare(&self, word: &str) -> String {
        let plain = self.plain(word);
        match self.code.as_str() {
            "en" => IRREGULAR.get(plain.as_str()).map_or(plain, |base| base.to_string()),
            "he" => hebrew_stem(&plain).into(),
            "ar" => without_arabic_article(&plain).into(),
            // Its stemmer knows the endings in Persian letters.
            "fa" => plain.replace('ي', "ی").replace('ك', "ک"),
            // The German stemmer does this itself.
            "da" | "nb" | "nn" | "no" | "sv" => self.without_pairs(&plain),
            _ => plain,
        }
    }

    pub fn has_stemmer(&self) -> bool {
        self.stemmer.is_some()
    }

    /// In plain letters and digits, without an elided article or a possessive ending.
    fn plain(&self, word: &str) -> String {
        // An archive's index tells "__init__" from "init" and "65+" from "65". A reader does not.
        let word = word[..word.floor_char_boundary(LONGEST_WORD)].trim_matches('_');
        let unsigned = word.trim_end_matches(['+', '#']);
        let word = if unsigned.ends_with(|c: char| c.is_ascii_alphabetic()) { word } else { unsigned };
        let plain =
            if word.is_ascii() { word.to_ascii_lowercase() } else { self.in_one_script(&plain_letters(word)).into() };
        if plain.starts_with(|c: char| c.is_ascii_digit())
            && let Some(number) = ungrouped(&plain, self.has_decimal_comma)
        {
            return number;
        }
        let Some((before, after)) = plain.split_once('\'') else { return plain };
        let is_elided = matches!(self.code.as_str(), "fr" | "it" | "ca") && before.len() <= LONGEST_ELISION;
        match after {
            "s" => before.into(),
            _ if is_elided => after.into(),
            _ => plain.replace('\'', ""),
        }
    }

    /// Two letters stand for one that a keyboard lacks, as "ue" does for ü.
    fn without_pairs(&self, plain: &str) -> String {
        let pairs: &[&str] = match self.code.as_str() {
            "de" => &["ae", "oe", "ue"],
            "sv" => &["aa", "ae", "oe"],
            "da" | "nb" | "nn" | "no" => &["aa", "oe"],
            _ => &[],
        };
        pairs.iter().fold(plain.into(), |word, pair| word.replace(pair, &pair[..1]))
    }

    /// Ways to write the word that differ by more than the form of a letter, each as a prefix and the rest.
    pub fn forms(&self, word: &str) -> Vec<(&'static str, String)> {
        let (stem, plain, prefixes) = (self.stem(word), self.plain(word), prefixes(&self.code));
        let mut bases = vec![plain.clone(), self.without_pairs(&plain)];
        bases.extend(written_out(word).map(|written| self.plain(&written)));
        bases.extend(prefixes.iter().filter_map(|prefix| plain.strip_prefix(prefix)).map(String::from));
        bases.sort_unstable();
        bases.dedup();
        let may_precede = |prefix: &str, base: &str| match prefix.ends_with('\'') {
            true => base.starts_with(['a', 'e', 'h', 'i', 'o', 'u', 'y']),
            false => prefix.is_empty() || !base.is_ascii(),
        };
        let mut forms = Vec::new();
        for base in bases {
            for &prefix in [""].iter().chain(prefixes).filter(|prefix| may_precede(prefix, &base)) {
                if self.stem(&format!("{prefix}{base}")) == stem {
                    forms.push((prefix, base.clone()));
                }
            }
        }
        forms
    }

    /// The groups of a whole number, in a language that puts a space or a separator of its own between them.
    pub fn digit_groups(&self, word: &str) -> Option<Vec<String>> {
        let is_spaced = self.has_decimal_comma || matches!(self.code.as_str(), "ar" | "fa" | "ur");
        let digits = is_spaced.then(|| self.plain(word)).filter(|digits| !digits.starts_with('0'))?;
        digits.parse::<u64>().ok().filter(|number| *number > LAST_YEAR)?;
        Some(digits.as_bytes().rchunks(3).rev().map(|group| String::from_utf8_lossy(group).into()).collect())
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
