//! Is this word a well-known misspelling?

use crate::error::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};

const MAP: &str = include_str!("../../data/misspellings.txt");
const EXCLUSIONS: &str = include_str!("../../data/exclusions.txt");
/// A curated list stays trustworthy only while it is short.
const MOST_ENTRIES: usize = 500;
const MOST_TITLE_ROWS: usize = 3;
/// What the columns of such a list are called. None of these is a misspelling itself.
const WRONG_COLUMN: &str = "bad before col1 column column1 error errors find from incorrect input key misspelled \
    misspelling misspellings misspelt mistake old original search source term typo typos variant word words wrong \
    erreur falsch faute faux fehler incorrecto";
const RIGHT_COLUMN: &str =
    "col2 column2 correct corrected correction corrections fix replacement right correcto richtig";
const QUOTES: [char; 15] = ['\'', '`', '‘', '’', '“', '”', '„', '«', '»', '{', '}', '[', ']', '(', ')'];

/// A line's number and its words.
type Row = (usize, Vec<String>);

pub struct Misspellings {
    pairs: FxHashMap<String, String>,
    excluded: FxHashSet<String>,
    /// About lines that were read but may not do what their writer meant.
    pub warnings: Vec<String>,
}

impl Misspellings {
    pub fn bundled() -> Self {
        Self::parse(None, None).expect("the bundled lists are well formed")
    }

    /// A `map` replaces the bundled one. `exclusions` add to the bundled ones.
    pub fn parse(map: Option<&str>, exclusions: Option<&str>) -> Result<Self> {
        let invalid = |message: String| Err(Error::Invalid(message));
        let (mut pairs, mut warnings) = (FxHashMap::default(), Vec::new());
        for (number, fields) in without_header(rows(map.unwrap_or(MAP)).collect()) {
            let Ok([wrong, right]) = <[String; 2]>::try_from(fields) else {
                return invalid(format!("line {number} of the misspellings is not one pair: write wrong=right"));
            };
            if !wrong.starts_with(char::is_alphanumeric) || !wrong.ends_with(char::is_alphanumeric) {
                warnings.push(format!("line {number} never applies, as no word starts or ends like \"{wrong}\""));
            } else if pairs.is_empty() && !is_alike(&wrong, &right) {
                warnings
                    .push(format!("line {number} corrects \"{wrong}\" to \"{right}\": if it is a header, remove it"));
            }
            if pairs.insert(wrong.clone(), right.clone()).is_some_and(|earlier| earlier != right) {
                return invalid(format!("line {number} of the misspellings corrects \"{wrong}\" a second way"));
            }
        }
        if pairs.len() > MOST_ENTRIES {
            return invalid(format!("there are {} misspellings: keep at most {MOST_ENTRIES}", pairs.len()));
        }
        let mut excluded = FxHashSet::default();
        for (_, fields) in rows(EXCLUSIONS).chain(rows(exclusions.unwrap_or(""))) {
            excluded.extend(fields);
        }
        pairs.retain(|wrong, right| wrong != right && !excluded.contains(wrong));
        if let Some(right) = pairs.values().find(|right| pairs.contains_key(*right)) {
            return invalid(format!("\"{right}\" is both a correction and a misspelling: remove one of the two"));
        }
        Ok(Misspellings { pairs, excluded, warnings })
    }

    pub fn correct(&self, lowercase_word: &str) -> Option<&str> {
        self.pairs.get(lowercase_word).map(String::as_str)
    }

    pub fn excludes(&self, lowercase_word: &str) -> bool {
        self.excluded.contains(lowercase_word)
    }
}

fn is_alike(wrong: &str, right: &str) -> bool {
    2 * strsim::osa_distance(wrong, right) <= wrong.chars().count().max(right.chars().count())
}

fn is_among(names: &str, field: &str) -> bool {
    let first_word = field.split(['_', '-']).next().unwrap_or("");
    names.split_whitespace().any(|name| name == first_word)
}

/// Such as "wrong,right" or "Misspelled word;Correction". "from,form" is a pair.
fn is_header(fields: &[String]) -> bool {
    let is_named = is_among(WRONG_COLUMN, &fields[0]);
    match fields {
        [_] => false,
        [wrong, right] => is_named && (!is_alike(wrong, right) || is_among(RIGHT_COLUMN, right)),
        _ => is_named,
    }
}

fn is_reversed_header(fields: &[String]) -> bool {
    matches!(fields, [right, wrong] if is_among(RIGHT_COLUMN, right) && is_among(WRONG_COLUMN, wrong))
}

/// The rows below the header and any title above it, each with its misspelling first.
fn without_header(mut rows: Vec<Row>) -> Vec<Row> {
    let is_pair = |fields: &[String]| matches!(fields, [wrong, right] if is_alike(wrong, right));
    for (at, (_, fields)) in rows.iter().enumerate().take(MOST_TITLE_ROWS + 1) {
        let is_reversed = is_reversed_header(fields);
        if is_reversed || is_header(fields) && (at == 0 || is_among(RIGHT_COLUMN, &fields[fields.len() - 1])) {
            let mut body = rows.split_off(at + 1);
            if is_reversed {
                for (_, fields) in &mut body {
                    fields.reverse();
                }
            }
            return body;
        }
        if is_pair(fields) {
            break;
        }
    }
    rows
}

/// The words on each line that has any, with its number. Any usual separator or quote will do.
fn rows(text: &str) -> impl Iterator<Item = Row> {
    let rows = text.lines().zip(1..).map(|(line, number)| {
        let line = line.split('#').next().unwrap_or("").to_lowercase().replace("->", "=").replace("=>", "=");
        let fields = line.split(|c: char| c.is_whitespace() || "=,;:|→\"".contains(c)).map(unquoted);
        (number, fields.filter(|field| field.contains(char::is_alphanumeric)).map(String::from).collect::<Vec<_>>())
    });
    rows.filter(|(_, fields)| !fields.is_empty())
}

/// An apostrophe at only one end belongs to the word, as in "'tis".
fn unquoted(field: &str) -> &str {
    if field.starts_with(QUOTES) && field.ends_with(QUOTES) { field.trim_matches(QUOTES) } else { field }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_skipped_but_a_pair_that_resembles_one_is_not() {
        let parse = |map| Misspellings::parse(Some(map), None).unwrap();
        assert_eq!(parse("wrong,right\nteh,the").correct("wrong"), None);
        assert_eq!(parse("from,form").correct("from"), Some("form"));
        assert_eq!(parse("'tis=it's\n'teh','the'").correct("teh"), Some("the"));
    }

    #[test]
    fn the_bundled_list_raises_no_warning() {
        assert_eq!(Misspellings::bundled().warnings, Vec::<String>::new());
    }
}
