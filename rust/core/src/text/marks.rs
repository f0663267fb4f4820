//! Do the accents that a user typed agree with a title's? Folding cannot tell Bơ from Bò.

use super::fold::plain_letters;
use super::han::{has_two_meanings, simplify};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Marks {
    /// Each letter that was typed with a mark has that mark in the title. Leaving marks out is no disagreement.
    Agree,
    /// The title has such a letter plain.
    Absent,
    Differ,
}

struct Word {
    plain: String,
    /// Each marked letter, after its place in `plain`.
    marked: Vec<(usize, String)>,
}

/// ```
/// use openzim_core::text::{Marks, compare_marks};
/// assert_eq!(compare_marks("Bo", "Bò"), Marks::Agree);
/// assert_eq!(compare_marks("Bơ", "Bò"), Marks::Differ);
/// assert_eq!(compare_marks("año", "Ano"), Marks::Absent);
/// ```
pub fn compare_marks(typed: &str, title: &str) -> Marks {
    if has_other_traditional(typed, title) || is_other_character(typed, title) {
        return Marks::Differ;
    }
    let title = words_of(title);
    let mut worst = Marks::Agree;
    for word in words_of(typed).iter().filter(|word| !word.marked.is_empty()) {
        let alike = title.iter().filter(|other| other.plain == word.plain);
        worst = worst.max(alike.map(|other| compare(word, other)).min().unwrap_or(Marks::Agree));
    }
    worst
}

/// 髮 and 發 are two words, although both are simplified to 发.
fn has_other_traditional(typed: &str, title: &str) -> bool {
    let is_traditional = |c: &char| simplify(*c) != *c;
    let mut lacking = typed.chars().filter(is_traditional).filter(|&c| !title.contains(c));
    lacking.any(|c| title.chars().filter(is_traditional).any(|other| simplify(other) == simplify(c)))
}

/// In a longer name, the other characters tell which meaning it has.
fn is_other_character(typed: &str, title: &str) -> bool {
    let (Ok(typed), Ok(title)) = (typed.trim().parse::<char>(), title.parse::<char>()) else { return false };
    typed != title && simplify(typed) == simplify(title) && has_two_meanings(simplify(typed))
}

fn compare(typed: &Word, title: &Word) -> Marks {
    let verdict = |(place, letter): &(usize, String)| match title.marked.iter().find(|(other, _)| other == place) {
        Some((_, other)) if other == letter => Marks::Agree,
        Some(_) => Marks::Differ,
        None => Marks::Absent,
    };
    typed.marked.iter().map(verdict).max().unwrap_or(Marks::Agree)
}

fn words_of(text: &str) -> Vec<Word> {
    let decomposed: String = text.to_lowercase().nfd().collect();
    decomposed.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c)).map(word_of).collect()
}

fn word_of(mut rest: &str) -> Word {
    let mut word = Word { plain: String::new(), marked: Vec::new() };
    while let Some(base) = rest.chars().next() {
        let end = rest.char_indices().skip(1).find(|(_, c)| !is_combining_mark(*c)).map_or(rest.len(), |(at, _)| at);
        let letter = &rest[..end];
        // Only in Latin and Greek does a folded mark make another word. Vowel points and the dots of ё are optional.
        let has_mark = base < '\u{0400}' && letter.len() > base.len_utf8();
        if has_mark || matches!(base, 'ø' | 'ł' | 'đ' | 'ħ' | 'ı') {
            word.marked.push((word.plain.len(), letter.into()));
        }
        word.plain += &plain_letters(letter);
        rest = &rest[end..];
    }
    word
}
