//! What did the writer of a query most likely mean to type?
//!
//! Three rules run once, in order: misspellings, a leading article, and "x of y". A real title stops each of them.
//! They work on words, so time is linear, and they keep the case that was typed.

use super::misspellings::Misspellings;
use super::tails::possessive;
use crate::text::words;

const ARTICLES: [&str; 4] = ["the", "a", "an", "of"];
/// "links of Y" is a command, not an attribute of Y.
#[rustfmt::skip]
const COMMAND_WORDS: &[&str] = &[
    "structure", "outline", "headings", "sections", "section", "summary", "overview", "toc", "table", "contents",
    "links", "backlinks", "references", "metadata", "list", "suggestions", "data", "namespaces",
];
const SENTENCE_WORDS: &[&str] =
    &["what", "who", "when", "where", "why", "how", "which", "is", "are", "was", "were", "did", "does", "do", "it"];
// In words, and set by judgement.
const LONGEST_ATTRIBUTE: usize = 3;
const LONGEST_OWNER: usize = 8;
const LONGEST_TITLE: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correction {
    /// In lowercase.
    pub wrong: String,
    pub right: String,
}

/// "population of Berlin" asks for the attribute "population" of the owner "berlin".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub owner: String,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rewrite {
    /// The whole query, corrected.
    pub text: String,
    /// The part of it that may name something, corrected and without a leading article.
    pub subject: String,
    pub corrections: Vec<Correction>,
    pub dropped_article: bool,
    pub attribute: Option<Attribute>,
}

impl Rewrite {
    pub fn unchanged(text: &str, subject: &str) -> Self {
        Rewrite { text: text.into(), subject: subject.into(), ..Rewrite::default() }
    }

    /// Applies all three rules, or the last two if there are no `misspellings`.
    ///
    /// ```
    /// use openzim_core::query::{Misspellings, Rewrite};
    /// let typed = "The popluation of Berlin";
    /// let found = Rewrite::new(typed, typed, Some(&Misspellings::bundled()), |_| false);
    /// assert_eq!(found.subject, "population of Berlin");
    /// assert_eq!(found.attribute.unwrap().owner, "berlin");
    /// ```
    pub fn new(
        text: &str,
        subject: &str,
        misspellings: Option<&Misspellings>,
        is_title: impl Fn(&str) -> bool,
    ) -> Self {
        let corrections = misspellings.map(|list| find_corrections(subject, list, &is_title));
        let mut rewrite = Rewrite::unchanged(text, subject).corrected(corrections.unwrap_or_default());
        let words: Vec<_> = rewrite.subject.split_whitespace().collect();
        let (articles, rest) = words.split_at(count_articles(&words, &is_title));
        let subject = rest.join(" ");
        rewrite.attribute = find_attribute(&subject.to_lowercase()).filter(|_| !is_title(&subject));
        rewrite.dropped_article = !articles.is_empty();
        rewrite.subject = subject;
        rewrite
    }

    /// With each misspelling replaced wherever it stands.
    pub fn corrected(mut self, corrections: Vec<Correction>) -> Self {
        if corrections.is_empty() {
            return self;
        }
        self.text = replace_words(&self.text, &corrections);
        self.subject = replace_words(&self.subject, &corrections);
        if let Some(attribute) = &mut self.attribute {
            attribute.owner = replace_words(&attribute.owner, &corrections);
        }
        self.corrections.extend(corrections);
        self
    }
}

fn replace_words(text: &str, corrections: &[Correction]) -> String {
    let mut replaced = String::with_capacity(text.len());
    for token in text.split_inclusive(char::is_whitespace) {
        // A listed misspelling may be a whole token, such as "e-mial". Any other is one word of it.
        let mut places = vec![(token.find(char::is_alphanumeric).unwrap_or(0), core_of(token))];
        words(token, |word| places.push((word.start, core_of(word.text))));
        let mut done = 0;
        for (start, word) in places {
            let lowercase = word.to_lowercase();
            if let Some(correction) = corrections.iter().find(|each| each.wrong == lowercase).filter(|_| start >= done)
            {
                replaced.push_str(&token[done..start]);
                replaced.push_str(&correction.right);
                done = start + word.len();
            }
        }
        replaced.push_str(&token[done..]);
    }
    replaced
}

/// A token without the punctuation around it or a possessive ending.
fn core_of(token: &str) -> &str {
    let word = token.trim_matches(|c: char| !c.is_alphanumeric());
    possessive(word).unwrap_or(word)
}

fn find_corrections(subject: &str, list: &Misspellings, is_title: &impl Fn(&str) -> bool) -> Vec<Correction> {
    let lowercase = subject.to_lowercase();
    let tokens: Vec<_> = lowercase.split_whitespace().collect();
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let wrong = core_of(token);
        let Some(right) = list.correct(wrong) else { continue };
        let correction = Correction { wrong: wrong.into(), right: right.into() };
        if !found.contains(&correction) && !is_title(wrong) && !is_in_a_title(&tokens, at, is_title) {
            found.push(correction);
        }
    }
    found
}

/// "Pet Sematary" is spelled as its title is, though "sematary" alone is no title.
fn is_in_a_title(tokens: &[&str], at: usize, is_title: &impl Fn(&str) -> bool) -> bool {
    for start in at.saturating_sub(LONGEST_TITLE - 1)..=at {
        for end in at + 1..=tokens.len().min(start + LONGEST_TITLE) {
            if is_title(&tokens[start..end].join(" ")) {
                return true;
            }
        }
    }
    false
}

/// The last word always stays.
fn count_articles(words: &[&str], is_title: &impl Fn(&str) -> bool) -> usize {
    let is_article = |word: &str| ARTICLES.iter().any(|article| word.eq_ignore_ascii_case(article));
    let can_go = |&at: &usize| is_article(words[at]) && !is_title(&words[at..].join(" "));
    (0..words.len().saturating_sub(1)).take_while(can_go).count()
}

/// Reads "x of y" and "y's x".
fn find_attribute(lowercase: &str) -> Option<Attribute> {
    let words: Vec<_> = lowercase.split_whitespace().collect();
    let (owner, name) = if let Some(at) = words.iter().position(|word| *word == "of") {
        (words[at + 1..].to_vec(), &words[..at])
    } else {
        let (at, last) = words.iter().enumerate().find_map(|(at, word)| Some((at, possessive(word)?)))?;
        ([&words[..at], &[last]].concat(), &words[at + 1..])
    };
    let is_command = name.iter().any(|word| COMMAND_WORDS.contains(word));
    let is_sentence = words.iter().any(|word| SENTENCE_WORDS.contains(word));
    if is_command || is_sentence || name.len() > LONGEST_ATTRIBUTE || owner.len() > LONGEST_OWNER {
        return None;
    }
    let joined = |words: &[&str]| words.join(" ").trim_end_matches(['?', '!', ' ']).to_string();
    let attribute = Attribute { owner: joined(&owner), name: joined(name) };
    (!attribute.owner.is_empty() && !attribute.name.is_empty()).then_some(attribute)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fold;
    use proptest::prelude::*;

    fn rewrite(query: &str) -> Rewrite {
        let titles = ["the beatles", "of mice and men", "lord of the flies", "pet sematary"];
        Rewrite::new(query, query, Some(&Misspellings::bundled()), |name| titles.contains(&fold(name).as_str()))
    }

    fn attribute(query: &str) -> Option<(String, String)> {
        rewrite(query).attribute.map(|found| (found.owner, found.name))
    }

    #[test]
    fn a_correction_keeps_the_case_and_punctuation_around_it() {
        assert_eq!(rewrite("Is DNA (Bilogy's) part of bilogy?").text, "Is DNA (biology's) part of biology?");
        assert_eq!(rewrite("bilogy bilogy").corrections.len(), 1);
    }

    #[test]
    fn leading_articles_leave_the_subject_but_not_the_text() {
        let found = rewrite("The a Volcano");
        assert_eq!((&*found.text, &*found.subject, found.dropped_article), ("The a Volcano", "Volcano", true));
        assert_eq!(rewrite("the").subject, "the");
    }

    #[test]
    fn a_title_stops_every_rule() {
        for title in ["The Beatles", "Of Mice and Men", "Lord of the Flies", "Pet Sematary"] {
            assert_eq!(rewrite(title), Rewrite::unchanged(title, title));
        }
    }

    #[test]
    fn an_attribute_is_found_in_both_wordings_but_not_in_a_command() {
        for query in ["population of berlin", "Berlin’s population?"] {
            assert_eq!(attribute(query), Some(("berlin".into(), "population".into())));
        }
        for query in ["structure of lava", "table of contents", "the evolution section of biology", "who is king of x"]
        {
            assert_eq!(attribute(query), None);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn rewriting_the_subject_again_changes_nothing(
            words in prop::collection::vec("the|A|of|Berlin|berlin's|popluation|bilogy's|links|\\?|İ|\\PC{1,4}", 0..9)
        ) {
            let once = rewrite(&words.join(" "));
            let twice = rewrite(&once.subject);
            prop_assert_eq!((twice.subject, twice.attribute), (once.subject, once.attribute));
        }
    }
}
