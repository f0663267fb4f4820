//! Where are the words in a text?
//!
//! The boundaries follow Xapian's, so that most words found here are terms of an archive's own index.

use super::han::is_han;
use super::numbers::ascii_digit;
use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Word<'_> {
    pub fn lowercase(&self) -> String {
        self.text.to_lowercase().replace('’', "'")
    }

    /// Where each of its characters starts in the text.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.text.char_indices().map(|(at, _)| self.start + at)
    }
}

/// Han, kana and Hangul, which libzim indexes as single characters and pairs.
pub fn is_cjk(c: char) -> bool {
    is_han(c) || matches!(c, '\u{3041}'..='\u{3096}' | 'ゝ'..='\u{30FA}' | 'ー' | '가'..='힣' | 'ｦ'..='ﾝ')
}

/// Whether `c` is from a script in which spaces do not mark every word.
pub fn is_unspaced(c: char) -> bool {
    // Thai and Lao, Myanmar, Khmer.
    c >= '\u{0E01}'
        && (is_cjk(c) || matches!(c, '\u{0E01}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17D3}'))
}

fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric() || c == '_'
    } else {
        !is_unspaced(c) && (c.is_alphanumeric() || is_combining_mark(c))
    }
}

/// Apostrophes, the Catalan middle dot, the Hebrew gershayim, and what has no width, as the Persian half-space.
fn joins_letters(c: char) -> bool {
    matches!(c, '\'' | '’' | '‛' | '&' | '·' | '״' | '‧' | '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}')
        || c == '\u{AD}'
}

fn joins_digits(c: char) -> bool {
    matches!(c, '.' | ',' | ';' | '⁄' | '٬' | '٫')
}

/// Calls `found` with each word. Unspaced scripts give overlapping pairs, and CJK single characters too.
///
/// ```
/// let mut found = Vec::new();
/// openzim_core::text::words("C++ isn't 3.5 in 東京", |word| found.push(word.text));
/// assert_eq!(found, ["C++", "isn't", "3.5", "in", "東", "東京", "京"]);
/// ```
pub fn words<'a>(text: &'a str, mut found: impl FnMut(Word<'a>)) {
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        if byte.is_ascii() && !is_letter(byte.into()) {
            at += 1;
            continue;
        }
        let (start, first) = (at, char_at(text, at));
        at += first.len_utf8();
        if is_unspaced(first) {
            at += voicing_mark(text, at);
            if is_cjk(first) {
                found(Word { text: &text[start..at], start });
            }
            let second = char_at(text, at);
            if is_unspaced(second) {
                let end = at + second.len_utf8();
                found(Word { text: &text[start..end + voicing_mark(text, end)], start });
            }
        } else if is_letter(first) {
            at = end_of_word(text, at);
            let is_rule = first == '_' && !text[start..at].contains(char::is_alphanumeric);
            if !is_rule {
                found(Word { text: &text[start..at], start });
            }
        }
    }
}

/// The length of the mark that makes ガ of カ, where it is a character of its own.
fn voicing_mark(text: &str, at: usize) -> usize {
    let c = char_at(text, at);
    if matches!(c, '\u{3099}' | '\u{309A}' | 'ﾞ' | 'ﾟ') { c.len_utf8() } else { 0 }
}

/// A space past the end.
fn char_at(text: &str, at: usize) -> char {
    text[at..].chars().next().unwrap_or(' ')
}

/// `at` is just after a letter of the word.
#[inline]
fn end_of_word(text: &str, mut at: usize) -> usize {
    /// As in C++ and C#.
    const MOST_SIGNS: usize = 3;
    let bytes = text.as_bytes();
    loop {
        at += bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        if matches!(bytes.get(at), None | Some(b' ')) {
            return at;
        }
        let c = char_at(text, at);
        let after = at + c.len_utf8();
        let is_between_digits =
            || ascii_digit(char_at(text, after)).is_some() && text[..at].ends_with(|c| ascii_digit(c).is_some());
        let continues = match c {
            _ if joins_letters(c) => !is_between_digits() && is_letter(char_at(text, after)),
            // Uzbek writes oʻ and gʻ with it.
            '‘' => b"ogOG".contains(&bytes[at - 1]) && is_letter(char_at(text, after)),
            _ if joins_digits(c) => is_between_digits(),
            '+' | '#' => {
                let signs = bytes[at..].iter().take(MOST_SIGNS + 1).take_while(|byte| b"+#".contains(byte)).count();
                let ends_word = signs <= MOST_SIGNS && !is_letter(char_at(text, at + signs));
                return if ends_word { at + signs } else { at };
            }
            _ => is_letter(c),
        };
        if !continues {
            return at;
        }
        at = after;
    }
}

/// About how many words a reader would count.
pub fn word_count(text: &str) -> usize {
    const CJK_CHARACTERS_PER_WORD: f64 = 1.5;
    const THAI_CHARACTERS_PER_WORD: f64 = 4.0;
    let (mut spaced, mut cjk, mut thai) = (0.0, 0.0, 0.0);
    words(text, |word| {
        let mut chars = word.text.chars();
        match (chars.next(), chars.next()) {
            (Some(c), None) if is_cjk(c) => cjk += 1.0,
            // Its characters have been counted singly.
            (Some(c), _) if is_cjk(c) => {}
            (Some(c), _) if is_unspaced(c) => thai += 1.0,
            _ => spaced += 1.0,
        }
    });
    f64::ceil(spaced + cjk / CJK_CHARACTERS_PER_WORD + thai / THAI_CHARACTERS_PER_WORD) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn signs_and_stops_join_only_where_xapian_joins_them() {
        let mut found = Vec::new();
        words("a+b C# 1,500. 2+ x++++ R&D a.b __init__ ___ l·l 5'8", |word| found.push(word.text));
        assert_eq!(found, ["a", "b", "C#", "1,500", "2+", "x", "R&D", "a", "b", "__init__", "l·l", "5", "8"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn each_word_is_where_it_says_and_no_ascii_letter_is_lost(text in "[a-z1 .'+é東ก]{0,30}|\\PC{0,30}") {
            let mut covered = vec![false; text.len()];
            words(&text, |word| {
                assert!(text[word.start..].starts_with(word.text));
                covered[word.start..][..word.text.len()].fill(true);
            });
            prop_assert!(text.bytes().zip(covered).all(|(byte, is_covered)| is_covered || !byte.is_ascii_alphanumeric()));
        }
    }
}
