//! Which paths might a writer have meant?

use crate::document::href::decode;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'_').remove(b'.').remove(b'-');

/// The last change that was made to a path to get a spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Namespace,
    UrlEncoding,
    SpaceToUnderscore,
    UnderscoreToSpace,
    UnicodeForm,
    Extension,
    Case,
}

impl Change {
    pub const COUNT: usize = Change::Case as usize + 1;

    pub fn name(self) -> &'static str {
        match self {
            Change::Namespace => "namespace",
            Change::UrlEncoding => "url_encoding",
            Change::SpaceToUnderscore => "space_to_underscore",
            Change::UnderscoreToSpace => "underscore_to_space",
            Change::UnicodeForm => "unicode_form",
            Change::Extension => "extension",
            Change::Case => "case",
        }
    }
}

fn unrooted(path: &str) -> &str {
    path.strip_prefix("./").or_else(|| path.strip_prefix('/')).unwrap_or(path)
}

/// `path` without a leading slash or a namespace that content has had in either scheme.
/// `M/`, `W/` and `X/` stay: `M/Date` is metadata and never the article "Date".
///
/// ```
/// use openzim_core::query::paths::bare;
/// assert_eq!([bare("A/X-ray"), bare("I/cone.png"), bare("/C/C++")], ["X-ray", "cone.png", "C++"]);
/// assert_eq!([bare("I/O"), bare("A/B testing"), bare("C/O")], ["I/O", "A/B testing", "C/O"]);
/// ```
pub fn bare(path: &str) -> &str {
    let path = unrooted(path);
    let Some((namespace, rest)) = path.split_once('/') else { return path };
    let is_namespace = match namespace {
        "A" | "C" => !starts_with_lone_letter(rest),
        // These two hold only files.
        "I" | "-" => rest.rsplit_once('.').is_some_and(|(_, ending)| ending.bytes().all(|b| b.is_ascii_alphanumeric())),
        _ => false,
    };
    if is_namespace && !rest.is_empty() { rest } else { path }
}

/// After "A/" or "C/", such a letter makes an abbreviation.
fn starts_with_lone_letter(text: &str) -> bool {
    matches!(text.as_bytes(), [letter] | [letter, b' ', ..] if letter.is_ascii_alphabetic())
}

/// Other spellings of `path`, the most faithful first.
///
/// ```
/// let found = openzim_core::query::paths::spellings("caf%C3%A9 au lait");
/// assert!(found.iter().any(|(path, _)| path == "Café_au_lait"));
/// ```
pub fn spellings(path: &str) -> Vec<(String, Change)> {
    let mut found = Spellings(vec![(unrooted(path.trim()).to_string(), Change::Namespace)]);
    if path.contains('%') {
        found.vary_all(Change::UrlEncoding, decode);
    }
    found.vary_all(Change::SpaceToUnderscore, |path| path.replace(' ', "_"));
    found.vary_all(Change::UnderscoreToSpace, |path| path.replace('_', " "));
    if !decode(path).is_ascii() {
        found.vary_all(Change::UnicodeForm, |path| path.nfc().collect());
        found.vary_all(Change::UnicodeForm, |path| path.nfd().collect());
    }
    // These changes are not combined with one another.
    for (path, _) in found.0.clone() {
        let lower = path.to_lowercase();
        found.add(path.strip_suffix(".html").map_or_else(|| format!("{path}.html"), String::from), Change::Extension);
        found.add(utf8_percent_encode(&path, ESCAPED).to_string(), Change::UrlEncoding);
        found.add(capitalise(&path), Change::Case);
        found.add(capitalise(&lower), Change::Case);
        found.add(lower.split_inclusive([' ', '_', '-']).map(capitalise).collect(), Change::Case);
        found.add(path.to_uppercase(), Change::Case);
        found.add(lower, Change::Case);
    }
    found.0
}

struct Spellings(Vec<(String, Change)>);

impl Spellings {
    fn add(&mut self, path: String, change: Change) {
        if !path.is_empty() && self.0.iter().all(|(known, _)| *known != path) {
            self.0.push((path, change));
        }
    }

    fn vary_all(&mut self, change: Change, respell: impl Fn(&str) -> String) {
        for at in 0..self.0.len() {
            self.add(respell(&self.0[at].0), change);
        }
    }
}

fn capitalise(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_as_given_comes_first_and_none_comes_twice() {
        let found = spellings("/new york");
        assert_eq!(
            found[..2],
            [("new york".into(), Change::Namespace), ("new_york".into(), Change::SpaceToUnderscore)]
        );
        assert!(found.contains(&("New_York".into(), Change::Case)));
        assert!(found.iter().enumerate().all(|(at, (path, _))| found[..at].iter().all(|(other, _)| other != path)));
    }
}
