//! Simplified and Traditional Chinese, character by character, from OpenCC's table.

use hanconv::RawDictionary;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::LazyLock;

/// A constant, so that the crate's megabyte of phrases stays out of the build.
const TABLE: &str = RawDictionary::TSCharacters.text();

static SIMPLIFIED: LazyLock<FxHashMap<char, char>> = LazyLock::new(|| {
    let pair = |line: &str| {
        let mut characters = line.split_whitespace().filter_map(|field| field.chars().next());
        Some((characters.next()?, characters.next()?))
    };
    let pairs = TABLE.lines().filter(|line| !line.starts_with('#')).filter_map(pair);
    pairs.filter(|(traditional, simplified)| traditional != simplified).collect()
});

static TRADITIONAL: LazyLock<FxHashMap<char, Vec<char>>> = LazyLock::new(|| {
    let mut forms: FxHashMap<char, Vec<char>> = FxHashMap::default();
    for (&traditional, &simplified) in SIMPLIFIED.iter() {
        forms.entry(simplified).or_default().push(traditional);
    }
    forms
});

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{2FA1F}')
}

pub fn simplify(c: char) -> char {
    if is_han(c) { SIMPLIFIED.get(&c).copied().unwrap_or(c) } else { c }
}

pub fn simplified(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || !text.contains(is_han) { text.into() } else { text.chars().map(simplify).collect() }
}

/// Whether a simplified character is also a traditional one of another meaning: 面 is a face, and stands for 麵 too.
pub fn has_two_meanings(simplified: char) -> bool {
    const FORMS: &str = RawDictionary::STCharacters.text();
    FORMS.lines().find_map(|line| line.strip_prefix(simplified)).is_some_and(|forms| forms.contains(simplified))
}

/// There may be several: 发 stands for both 發 and 髮.
pub fn traditional_forms(simplified: char) -> &'static [char] {
    if is_han(simplified) { TRADITIONAL.get(&simplified).map_or(&[], Vec::as_slice) } else { &[] }
}
