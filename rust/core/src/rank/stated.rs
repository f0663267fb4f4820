//! Where does a page state one attribute of its subject, such as its population?

use super::window::Window;
use crate::document::{BlockKind, Fact};
use crate::page::Page;
use crate::text::TermId;
use std::ops::Range;

// These were set by judgement.
const MOST_ROWS: usize = 4;
/// How many words a label may have beyond those asked for, as in "Population, 2010 census".
const MOST_EXTRA_WORDS: usize = 4;
/// In bytes. A shorter first paragraph is often a note or coordinates.
const SHORTEST_OPENING: usize = 80;
/// How many blocks after its heading a section's first paragraph may stand.
const SECTION_REACH: u32 = 4;

/// The sentences of the infobox rows with that label, or else those that open the section with that heading.
/// An empty `attribute` gives the opening of the page.
pub fn find(page: &Page, attribute: &str) -> Option<Range<usize>> {
    let asked = Asked { page, terms: page.language.content_terms(attribute) };
    if asked.terms.is_empty() {
        return opening(page);
    }
    let facts = page.document.facts.iter().enumerate();
    match facts.filter_map(|(number, fact)| Some((asked.extra_words_in_label(fact)?, number))).min() {
        Some((_, best)) => asked.rows_from(best),
        None => asked.section_opening(),
    }
}

fn opening(page: &Page) -> Option<Range<usize>> {
    let mut paragraphs =
        (0..page.analysis().sentences.len()).filter(|&sentence| page.block_of(sentence).kind == BlockKind::Paragraph);
    let long = paragraphs.clone().find(|&sentence| page.block_of(sentence).range.len() > SHORTEST_OPENING);
    Some(Window::starting_at(page, long.or(paragraphs.next())?).sentences)
}

struct Asked<'a> {
    page: &'a Page,
    terms: Vec<TermId>,
}

impl Asked<'_> {
    /// How many more words `name` has than were asked for, if it starts with one of them and has them all.
    fn extra_words_in(&self, name: &str) -> Option<usize> {
        let terms = self.page.language.terms_of(name);
        let extra = terms.len().saturating_sub(self.terms.len());
        let has_all = self.terms.iter().all(|term| terms.contains(term));
        (self.terms.contains(terms.first()?) && has_all && extra <= MOST_EXTRA_WORDS).then_some(extra)
    }

    fn extra_words_in_label(&self, fact: &Fact) -> Option<usize> {
        self.extra_words_in(self.page.document.label(fact))
    }

    /// The fact with this number, and those right below it that go on with it.
    fn rows_from(&self, number: usize) -> Option<Range<usize>> {
        let (document, analysis) = (&self.page.document, self.page.analysis());
        let has_value = |fact: &Fact| document.value(fact).contains(char::is_alphanumeric);
        let kind = |fact: &Fact| document.blocks[fact.block as usize].kind;
        let first = &document.facts[number];
        // A label alone on its row has its values on the rows below.
        let is_heading = !has_value(first);
        let mut end = first.block + 1;
        for fact in document.facts[number + 1..].iter().take(MOST_ROWS - 1) {
            let is_under_heading = is_heading && (has_value(fact) || kind(fact) == BlockKind::Row);
            let goes_on = is_under_heading || self.extra_words_in_label(fact).is_some();
            if fact.block != end || kind(fact) != kind(first) || !goes_on {
                break;
            }
            end += 1;
        }
        if is_heading && end == first.block + 1 {
            return None;
        }
        // A row of many sentences, such as a long list, is cut short.
        let start = analysis.first_sentence_from(first.block);
        Some(start..analysis.first_sentence_from(end).min(start + MOST_ROWS))
    }

    fn section_opening(&self) -> Option<Range<usize>> {
        let (page, analysis) = (self.page, self.page.analysis());
        let section = page.document.sections.iter().find(|section| self.extra_words_in(&section.title) == Some(0))?;
        let [start, end] =
            [1, 1 + SECTION_REACH].map(|blocks| analysis.first_sentence_from(section.first_block + blocks));
        let first = (start..end).find(|&sentence| page.block_of(sentence).kind == BlockKind::Paragraph)?;
        Some(Window::starting_at(page, first).sentences)
    }
}
