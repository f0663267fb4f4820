//! Does a page satisfy a search with operators?
//!
//! Indexes only propose pages. Each is checked here against its text, so an operator means the
//! same on every kind of index. Nothing is a syntax error: what is no operator is text.

use crate::page::Page;
use crate::text::{TermId, fold, words};

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Atom {
    /// One word, or several that must stand in this order.
    Text(String),
    Prefix(String),
    Title(Box<Atom>),
    Tag(String),
    MinimumScore(i64),
}

/// Every clause needs one of its atoms, and no excluded atom may hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub clauses: Vec<Vec<Atom>>,
    pub excluded: Vec<Atom>,
    pub has_operators: bool,
    /// Each exclusion as it was typed, without its dash.
    pub exclusions: Vec<String>,
    /// The operators that ordinary text may also spell, as typed: "-rf", "tag:latest", "char*", "CREATE OR REPLACE".
    pub doubtful: Vec<String>,
}

/// Splits at spaces, except between a pair of quotes.
fn split(query: &str) -> Vec<&str> {
    let (mut rest, mut found) = (query.trim(), Vec::new());
    while !rest.is_empty() {
        let mut end = rest.find(char::is_whitespace).unwrap_or(rest.len());
        let mut quotes = rest.match_indices(QUOTES);
        let opens = |at: usize| ["", "-", "title:", "-title:"].contains(&rest[..at].to_ascii_lowercase().as_str());
        if rest[..end].find(QUOTES).is_some_and(opens)
            && let Some((at, quote)) = quotes.nth(1)
        {
            end = at + quote.len();
        }
        found.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    found
}

impl Atom {
    /// The atom, and whether it took an operator to write it.
    fn parse(token: &str) -> Option<(Atom, bool)> {
        if let Some((field, value)) = token.split_once(':').filter(|(_, value)| !value.is_empty()) {
            let minimum = match value.strip_prefix('>') {
                Some(rest) if !rest.starts_with('=') => rest.parse().map(|score: i64| score.saturating_add(1)),
                _ => value.trim_start_matches(['>', '=']).parse(),
            };
            match (field.to_ascii_lowercase().as_str(), minimum) {
                ("title", _) => return Some((Atom::Title(Box::new(Atom::plain(value)?.0)), true)),
                ("tag", _) => return Some((Atom::Tag(fold(value)), true)),
                ("score", Ok(minimum)) => return Some((Atom::MinimumScore(minimum), true)),
                _ => {}
            }
        }
        Atom::plain(token)
    }

    fn plain(token: &str) -> Option<(Atom, bool)> {
        let inner = token.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES));
        // One letter and a star is a name, as in "A* search".
        let stem =
            token.strip_suffix('*').filter(|stem| stem.chars().count() > 1 && stem.chars().all(char::is_alphanumeric));
        token.contains(char::is_alphanumeric).then(|| match (inner, stem) {
            (Some(phrase), _) => (Atom::Text(phrase.into()), true),
            (_, Some(stem)) => (Atom::Prefix(fold(stem)), true),
            _ => (Atom::Text(token.into()), false),
        })
    }

    fn holds(&self, page: &Page, title_only: bool) -> bool {
        match self {
            Atom::Text(text) => has_phrase(page, text, title_only),
            Atom::Prefix(prefix) => {
                !completions(page.entry.title(), prefix).is_empty()
                    || !title_only && !completions(&page.document.text, prefix).is_empty()
            }
            Atom::Title(inner) => inner.holds(page, true),
            Atom::Tag(tag) => page.document.tags.iter().any(|own| fold(own) == *tag),
            Atom::MinimumScore(minimum) => page.document.score.is_some_and(|score| score >= *minimum),
        }
    }
}

/// A phrase must stand within one sentence, unless it has a sentence's end in it.
fn has_phrase(page: &Page, phrase: &str, title_only: bool) -> bool {
    let (wanted, analysis) = (page.language.terms_of(phrase), page.analysis());
    let Some(&first) = wanted.first() else { return true };
    let is_in = |terms: &[TermId]| terms.windows(wanted.len()).any(|run| run[0] == first && run == wanted);
    if is_in(&analysis.title) {
        return true;
    }
    if title_only || !is_in(&analysis.terms) {
        return false;
    }
    phrase.contains(['.', '!', '?']) || (0..analysis.sentences.len()).any(|at| is_in(analysis.terms_in(at..at + 1)))
}

/// Whether `text` has `typed` letter for letter, and not as part of something longer such as "x-rf" or "**bold**".
pub fn has_as_typed(text: &str, typed: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() || c == '-' || c == '*';
    text.match_indices(typed)
        .any(|(at, _)| !text[..at].ends_with(continues) && !text[at + typed.len()..].starts_with(continues))
}

/// Each word of `text` that starts with the folded `prefix`, folded.
pub fn completions(text: &str, prefix: &str) -> Vec<String> {
    let mut found = Vec::new();
    words(text, |word| {
        let start = word.text.trim_start_matches('_').as_bytes().get(..prefix.len());
        if !word.text.is_ascii() || start.is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes())) {
            found.extend(Some(fold(word.text)).filter(|folded| folded.starts_with(prefix)));
        }
    });
    found
}

/// What a token such as "-basalt" excludes. "-40" is a number, and "-v" and "--force" are options.
fn excluded_by(token: &str) -> Option<&str> {
    let rest = token.strip_prefix('-')?;
    (rest.len() > 1 && rest.starts_with(|c: char| c.is_alphabetic() || c == '"' || c == '“')).then_some(rest)
}

impl Filter {
    /// `literal` holds those of [`Filter::doubtful`] that are to be read as text.
    ///
    /// ```
    /// use openzim_core::query::Filter;
    /// assert!(Filter::parse("lava -basalt", &[]).has_operators);
    /// assert!(!Filter::parse("rm -rf", &["-rf".into()]).has_operators);
    /// assert!(!Filter::parse("C++ at -40 degrees, 5\" wide", &[]).has_operators);
    /// ```
    pub fn parse(query: &str, literal: &[String]) -> Self {
        let (mut filter, tokens) = (Filter::default(), split(query));
        let mut follows_or = false;
        for (at, &token) in tokens.iter().enumerate() {
            if token == "OR" && !filter.clauses.is_empty() && at + 1 < tokens.len() {
                let phrase = tokens[at - 1..=at + 1].join(" ");
                if !literal.contains(&phrase) {
                    filter.doubtful.push(phrase);
                    follows_or = true;
                    continue;
                }
            }
            let is_literal = literal.iter().any(|text| text == token);
            // Alone, an exclusion would have nothing to exclude from.
            let excluded = excluded_by(token).filter(|_| !is_literal && tokens.len() > 1);
            let parsed = if is_literal {
                Some((Atom::Text(token.into()), false))
            } else {
                Atom::parse(excluded.unwrap_or(token))
            };
            let Some((atom, has_syntax)) = parsed else { continue };
            let is_operator = has_syntax || excluded.is_some();
            filter.has_operators |= is_operator || follows_or;
            if is_operator && !token.contains(QUOTES) {
                filter.doubtful.push(token.into());
            }
            match (excluded, filter.clauses.last_mut()) {
                (Some(text), _) => {
                    filter.excluded.push(atom);
                    filter.exclusions.push(text.trim_matches(QUOTES).into());
                }
                (None, Some(clause)) if follows_or => clause.push(atom),
                (None, _) => filter.clauses.push(vec![atom]),
            }
            follows_or = false;
        }
        filter
    }

    /// A lone stop word is not required, as in a search without operators.
    pub fn accepts(&self, page: &Page) -> bool {
        let optional = |clause: &[Atom]| matches!(clause, [Atom::Text(word)] if page.language.is_stop_word(word));
        let holds = |atom: &Atom| atom.holds(page, false);
        self.clauses.iter().all(|clause| optional(clause) || clause.iter().any(holds))
            && !self.excluded.iter().any(holds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(query: &str) -> bool {
        let page = Page::of_html("Lava", "<p>It is molten. Rock flows from volcanoes.");
        Filter::parse(query, &[]).accepts(&page)
    }

    #[test]
    fn each_operator_is_checked_against_the_page() {
        for query in ["\"rock flowing\"", "ice OR rock", "volc* -ice", "title:lava the", "\"molten. Rock\""] {
            assert!(accepts(query), "{query}");
        }
        for query in ["\"molten rock\"", "ice OR snow", "lava -rock", "title:rock", "score:1", "tag:lava"] {
            assert!(!accepts(query), "{query}");
        }
    }

    #[test]
    fn only_unquoted_operators_may_be_text() {
        let filter = Filter::parse("a OR b -rf -\"x y\" char*", &[]);
        assert_eq!(filter.doubtful, ["a OR b", "-rf", "char*"]);
        assert_eq!(filter.exclusions, ["rf", "x y"]);
        assert!(
            has_as_typed("rm -rf /", "-rf")
                && !has_as_typed("a-rf **char**", "-rf")
                && !has_as_typed("**char**", "char*")
        );
    }
}
