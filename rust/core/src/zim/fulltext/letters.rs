//! Which characters may an index have, where we see one plain letter?

use super::terms::unstemmed;
use crate::text::{ZEROS, plain_letters, traditional_forms};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

/// Latin with its small digits and apostrophes, Greek, Cyrillic, Arabic, and the Latin ligatures.
const BLOCKS: [(char, char); 6] = [('²', 'ɏ'), ('Ͱ', 'ӿ'), ('ؠ', 'ە'), ('Ḁ', 'ῼ'), ('⁰', '₉'), ('ﬀ', 'ﬆ')];
/// Full-width letters and digits, and half-width kana.
const WIDTH_FORMS: (char, char) = ('０', 'ﾟ');
/// They may stand inside a word, and add no letter to it. Xapian writes its other apostrophes as the first.
const APOSTROPHES: [char; 3] = ['\'', 'ʻ', 'ʼ'];
const DIGIT_SEPARATORS: [char; 2] = [',', '.'];

/// By the first of the plain letters that each stands for.
static VARIANTS: LazyLock<FxHashMap<char, Vec<(char, String)>>> = LazyLock::new(|| {
    let digits = ZEROS.into_iter().flat_map(|zero| (zero..).take(10));
    let mut variants: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for written in BLOCKS.into_iter().flat_map(|(first, last)| first..=last).chain(digits) {
        if written.is_alphanumeric() && !written.is_uppercase() {
            let letters = skeleton(&written.to_string());
            if let Some(first) = letters.chars().next().filter(|&first| first != written) {
                variants.entry(first).or_default().push((written, letters));
            }
        }
    }
    variants
});

static OTHER_WIDTHS: LazyLock<FxHashMap<char, char>> = LazyLock::new(|| {
    let forms = (WIDTH_FORMS.0..=WIDTH_FORMS.1).filter(|c| c.is_alphanumeric());
    forms.filter_map(|form| Some((std::iter::once(form).nfkd().next()?, form))).collect()
});

/// What is left of a word once both we and libzim have folded it.
pub fn skeleton(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase().replace('\'', "");
    }
    unstemmed(&plain_letters(word)).replace(['\'', '^'], "")
}

/// The characters that may be written next, in order, each with the number of bytes of `rest` that it stands for.
pub fn choices(written: &str, rest: &str, folds_han: bool) -> Vec<(char, usize)> {
    let Some(next) = rest.chars().next() else { return Vec::new() };
    let mut choices = vec![(next, next.len_utf8())];
    let variants = VARIANTS.get(&next).into_iter().flatten();
    choices.extend(variants.filter(|(_, letters)| rest.starts_with(letters)).map(|(c, letters)| (*c, letters.len())));
    if folds_han {
        choices.extend(traditional_forms(next).iter().map(|&c| (c, next.len_utf8())));
    }
    match written.chars().next_back() {
        Some(last) if last.is_numeric() && next.is_ascii_digit() => choices.extend(DIGIT_SEPARATORS.map(|c| (c, 0))),
        Some(last) if last.is_alphabetic() && !APOSTROPHES.contains(&last) => {
            choices.extend(APOSTROPHES.map(|c| (c, 0)))
        }
        _ => {}
    }
    choices.sort_unstable();
    choices
}

/// The word with one accent on one of its last letters, in each way that a stemmer may know as an ending.
pub fn with_accented_ending(word: &str) -> Vec<String> {
    const LONGEST_ENDING: usize = 5;
    let mut found = Vec::new();
    for (at, letter) in word.char_indices().rev().take(LONGEST_ENDING) {
        let accented = VARIANTS.get(&letter).into_iter().flatten();
        for (c, _) in accented.filter(|(c, letters)| ('à'..='ž').contains(c) && letters.len() == 1) {
            found.push(format!("{}{c}{}", &word[..at], &word[at + letter.len_utf8()..]));
        }
    }
    found
}

/// "ｕｓｂ" for "usb", and "ｶﾞｽ" for "ガス".
pub fn in_other_width(plain: &str) -> Option<Vec<char>> {
    plain.nfd().map(|c| OTHER_WIDTHS.get(&c).copied()).collect()
}
