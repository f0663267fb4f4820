//! Which paths might a writer have meant, and where does a link lead?

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'_').remove(b'.').remove(b'-');

/// The last change that was made to a path to get a candidate.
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

pub fn decode(path: &str) -> String {
    percent_decode_str(path).decode_utf8().map_or_else(|_| path.into(), Into::into)
}

fn unrooted(path: &str) -> &str {
    path.strip_prefix("./").or_else(|| path.strip_prefix('/')).unwrap_or(path)
}

/// `path` without a leading slash or a namespace that content has had in either scheme.
/// `M/`, `W/` and `X/` stay: `M/Date` is metadata and never the article "Date".
///
/// ```
/// use openzim_core::paths::bare;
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
/// let found = openzim_core::paths::candidates("caf%C3%A9 au lait");
/// assert!(found.iter().any(|(path, _)| path == "Café_au_lait"));
/// ```
pub fn candidates(path: &str) -> Vec<(String, Change)> {
    let mut found = vec![(unrooted(path.trim()).to_string(), Change::Namespace)];
    let mut vary = |change: Change, spell: &dyn Fn(&str) -> String| {
        for at in 0..found.len() {
            let spelling = spell(&found[at].0);
            if !spelling.is_empty() && found.iter().all(|(known, _)| *known != spelling) {
                found.push((spelling, change));
            }
        }
    };
    if path.contains('%') {
        vary(Change::UrlEncoding, &decode);
    }
    vary(Change::SpaceToUnderscore, &|path| path.replace(' ', "_"));
    vary(Change::UnderscoreToSpace, &|path| path.replace('_', " "));
    if !decode(path).is_ascii() {
        vary(Change::UnicodeForm, &|path| path.nfc().collect());
        vary(Change::UnicodeForm, &|path| path.nfd().collect());
    }
    let respelled = found.len();
    for at in 0..respelled {
        let path = found[at].0.clone();
        let lower = path.to_lowercase();
        let others = [
            (path.strip_suffix(".html").map_or_else(|| format!("{path}.html"), String::from), Change::Extension),
            (utf8_percent_encode(&path, ESCAPED).to_string(), Change::UrlEncoding),
            (capitalise(&path), Change::Case),
            (capitalise(&lower), Change::Case),
            (lower.split_inclusive([' ', '_', '-']).map(capitalise).collect(), Change::Case),
            (path.to_uppercase(), Change::Case),
            (lower, Change::Case),
        ];
        for other in others {
            if found.iter().all(|(known, _)| *known != other.0) {
                found.push(other);
            }
        }
    }
    found
}

fn capitalise(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

pub fn is_external(href: &str) -> bool {
    // RFC 3986 would also read the MediaWiki link "File:X.jpg" as a scheme, so ask for more.
    let scheme = href.split_once(':').map_or("", |(scheme, _)| scheme);
    let has_host = href[scheme.len()..].starts_with("://") && !scheme.contains(['/', '?', '#']);
    has_host || href.starts_with("//") || ["mailto", "tel", "geo", "data", "javascript", "news"].contains(&scheme)
}

/// The path and the fragment that a relative `href` names, seen from the entry at `base`.
/// The query stays, because crawled sites keep it in their paths.
///
/// ```
/// use openzim_core::paths::join;
/// assert_eq!(join("A/q/1.html", "../Caf%C3%A9?p=2#Menu"), ("A/Café?p=2".into(), "Menu".into()));
/// ```
pub fn join(base: &str, href: &str) -> (String, String) {
    let (target, fragment) = href.split_once('#').unwrap_or((href, ""));
    if target.is_empty() {
        return (base.into(), decode(fragment));
    }
    let mut segments: Vec<_> = if target.starts_with('/') { Vec::new() } else { base.split('/').collect() };
    segments.pop();
    for segment in target.trim_start_matches('/').split('/') {
        match segment {
            "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    // Only the link is percent-encoded. The base is already a path.
    let kept = segments.iter().zip(base.split('/')).take_while(|(a, b)| std::ptr::eq(**a, *b)).count();
    let decoded = segments.iter().enumerate().map(|(at, &part)| if at < kept { part.into() } else { decode(part) });
    (decoded.collect::<Vec<String>>().join("/"), decode(fragment))
}
