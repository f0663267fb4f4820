//! Which parts of a question are code, and must be found just as they are typed?

use std::ops::Range;

/// In bytes. Longer ones are paths, addresses or data.
const LONGEST: usize = 60;

/// An identifier such as `os.path.join`, an option such as `-S`, or a name with signs, such as `I/O`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub text: String,
    /// In the question.
    pub range: Range<usize>,
}

fn is_in_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_option(token: &str) -> bool {
    let name = token.strip_prefix("--").or(token.strip_prefix('-'));
    name.is_some_and(|name| {
        name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.chars().all(|c| is_in_identifier(c) || c == '-')
    })
}

fn is_identifier(token: &str, is_marked: bool) -> bool {
    if !token.chars().all(|c| c.is_ascii_alphanumeric() || "_.:/".contains(c)) || token.contains("//") {
        return false;
    }
    let parts: Vec<_> = token.split(['.', ':', '/']).filter(|part| !part.is_empty()).collect();
    let is_name = |part: &&str| part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    // "U.S" and "e.g" are abbreviations, and "toes.A" lacks a space.
    let is_dotted = token.contains('.') && !token.contains("..") && parts.last().is_some_and(|last| last.len() > 1);
    let is_acronym = token.contains('/') && parts.len() == 2 && !token.contains(char::is_lowercase);
    let has_hump = token.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let looks_like_code = is_marked || token.contains('_') || token.contains("::") || is_dotted || has_hump;
    !parts.is_empty() && parts.iter().all(is_name) && (is_acronym || looks_like_code && !token.contains('/'))
}

pub fn symbols_of(question: &str) -> Vec<Symbol> {
    let mut found: Vec<Symbol> = Vec::new();
    let mut start = 0;
    for token in question.split(' ') {
        let opened = token.trim_start_matches(['"', '\'', '`', '“', '‘', '(', '[']);
        let (name, rest) = opened.split_at(opened.find(['(', '=', '<', '[', '`']).unwrap_or(opened.len()));
        let name = name.trim_end_matches(|c: char| !is_in_identifier(c));
        let is_marked = rest.starts_with("()") || token.starts_with('`') && rest.starts_with('`');
        let is_symbol = name.len() <= LONGEST && (is_option(name) || is_identifier(name, is_marked));
        if is_symbol && found.iter().all(|other| other.text != name) {
            let at = start + token.len() - opened.len();
            found.push(Symbol { text: name.into(), range: at..at + name.len() });
        }
        start += token.len() + 1;
    }
    found
}

/// Whether `text` has `name` with nothing on either side that `is_part` of a longer one.
fn has_whole(text: &str, name: &str, is_part: impl Fn(char) -> bool + Copy) -> bool {
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(is_part) && !text[at + name.len()..].starts_with(is_part))
}

impl Symbol {
    pub fn is_option(&self) -> bool {
        self.text.starts_with('-')
    }

    /// Options differ by case. An identifier may be typed in any.
    pub fn is_in(&self, text: &str) -> bool {
        if !self.is_option() {
            return has_whole(&text.to_ascii_lowercase(), &self.text.to_ascii_lowercase(), is_in_identifier);
        }
        let is_part = |c: char| is_in_identifier(c) || c == '-';
        let has = |text: &str| has_whole(&text.replace('−', "-"), &self.text, is_part);
        has(text) || text.contains("[no-]") && (has(&text.replace("[no-]", "")) || has(&text.replace("[no-]", "no-")))
    }

    /// How surely a place with this `term` and this anchor defines it, from 0 to 1. `around` is the page's name and
    /// whatever else may hold the first parts of a qualified name.
    pub fn defined_by(&self, term: &str, anchor: &str, around: &str) -> f32 {
        if self.is_option() {
            let lists_options = term.trim_start_matches(['`', '(']).starts_with('-');
            return if lists_options && self.is_in(term) { 1.0 } else { 0.0 };
        }
        // ".NET" is a name of its own, where ".split" is a method's.
        if self.text.starts_with('.') && !self.text.contains(char::is_lowercase) {
            return if self.is_in(term) { 1.0 } else { 0.0 };
        }
        let is = |text: &str, name: &str| last_name(text).is_some_and(|last| last.eq_ignore_ascii_case(name));
        let mut parts: Vec<_> = self.text.split(['.', ':']).filter(|part| !part.is_empty()).collect();
        let Some(name) = parts.pop() else { return 0.0 };
        if !is(anchor, name) && !term.split(", ").any(|each| is(declared(each), name)) {
            return 0.0;
        }
        let context = [term, anchor, around].join(" ").to_ascii_lowercase();
        let held = parts.iter().filter(|part| has_whole(&context, &part.to_ascii_lowercase(), is_in_identifier));
        (1 + held.count()) as f32 / (1 + parts.len()) as f32
    }
}

/// A signature up to its parameters: "pub fn retain" of "pub fn retain<F>(&mut self, f: F)".
pub fn declared(term: &str) -> &str {
    term[..term.find(['(', '<', '=', '[']).unwrap_or(term.len())].trim_end()
}

fn last_name(text: &str) -> Option<&str> {
    text.rsplit(|c| !is_in_identifier(c)).find(|part| !part.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(question: &str) -> Vec<String> {
        symbols_of(question).into_iter().map(|symbol| symbol.text).collect()
    }

    fn symbol(text: &str) -> Symbol {
        symbols_of(text).remove(0)
    }

    #[test]
    fn code_is_told_from_prose() {
        let question =
            "is os.path.join, Vec::retain or `ls` like zip() -S --depth=1 (__init__) I/O .NET ValueError: -40?";
        let expected = "os.path.join Vec::retain ls zip -S --depth __init__ I/O .NET ValueError -40";
        assert_eq!(texts(question).join(" "), expected);
        assert!(texts("The U.S. e.g. and/or 3.5 well-known - at 10:30 http://a.org my toes.A lot...more").is_empty());
    }

    #[test]
    fn an_option_is_matched_whole_and_in_its_case() {
        assert_eq!(
            ["-S<string>", "-s", "-Sx", "--S"].map(|term| symbol("-S").defined_by(term, "", "")),
            [1.0, 0.0, 0.0, 0.0]
        );
        assert!(symbol("--no-edit").is_in("--[no-]edit") && symbol("--edit").is_in("--[no-]edit"));
    }

    #[test]
    fn a_qualified_name_prefers_the_definition_that_has_all_its_parts() {
        let retain = |page| symbol("Vec::retain").defined_by("pub fn retain<F>(&mut self)", "method.retain", page);
        assert_eq!([retain("Vec in std::vec"), retain("String in std::string")], [1.0, 0.5]);
        assert_eq!(symbol("Vec::retain").defined_by("pub fn retain_mut()", "method.retain_mut", "Vec"), 0.0);
    }
}
