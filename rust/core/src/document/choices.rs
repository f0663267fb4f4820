//! Is it a disambiguation page? Scrapers strip the box that says so, so its shape must tell, in any language.

use super::{Block, BlockKind, Document};
use crate::text::{fold, sentences};

/// What the larger Wikipedias put after such a page's title, where an article has the name itself.
#[rustfmt::skip]
const QUALIFIERS: [&str; 18] = [
    "disambiguation", "Begriffsklärung", "homonymie", "desambiguación", "desambiguação", "disambigua",
    "doorverwijspagina", "ujednoznacznienie", "значения", "значення", "anlam ayrımı", "định hướng", "توضيح",
    "ابهام‌زدایی", "消歧义", "消歧義", "曖昧さ回避", "동음이의",
];

// These were set by judgement.
/// In bytes, of any paragraph.
const LONGEST_ANNOUNCEMENT: usize = 400;
/// In characters, as many as stand before it in "Der Begriff X bezeichnet:".
const LATEST_NAME: usize = 16;
/// A list may be this short after "X may refer to:", and must be longer without such a line.
const FEWEST_ANNOUNCED: usize = 2;
const FEWEST_UNANNOUNCED: usize = 3;

/// An article says what its subject is before it comes to a list.
fn is_one_sentence(text: &str) -> bool {
    let mut count = 0;
    sentences(text, |_| count += 1);
    count == 1
}

/// As "Acer rubrum" is of Acer. Wikipedia has many short articles that only list a genus's species.
fn is_species(item: &str, genus: &str) -> bool {
    item.strip_prefix(genus)
        .and_then(|rest| rest.strip_prefix(' '))
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()))
}

impl Document {
    pub(super) fn offers_choices(&self, title: &str) -> bool {
        let (name, qualifier) = title.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).unwrap_or((title, ""));
        let words = |block: &Block| &self.text[block.text_start as usize..block.range.end as usize];
        let of_kind = |kind| self.blocks.iter().filter(move |block| block.kind == kind);
        let opening = of_kind(BlockKind::Paragraph).next().filter(|block| block.range.len() <= LONGEST_ANNOUNCEMENT);
        if QUALIFIERS.contains(&qualifier)
            || opening.is_some_and(|block| words(block).trim_end_matches(':').ends_with("may refer to"))
        {
            return true;
        }
        let belongs = |block: &Block| match block.kind {
            BlockKind::Paragraph => block.range.len() <= LONGEST_ANNOUNCEMENT,
            BlockKind::Item => !block.is_step,
            BlockKind::Heading | BlockKind::Aside | BlockKind::Source => true,
            BlockKind::Code | BlockKind::Fact | BlockKind::Header | BlockKind::Row => false,
        };
        let name = fold(name);
        if name.is_empty() || !self.blocks.iter().all(belongs) {
            return false;
        }
        let (items, choices) = (of_kind(BlockKind::Item).count(), self.choices(""));
        let is_mostly_links = 3 * choices.len() >= 2 * items;
        let has_name = |text: &str| fold(text).contains(&name);
        let namesakes = choices.iter().filter(|(_, text)| has_name(text)).count();
        let opens_with_name =
            |text: &str| fold(text).split_once(&name).is_some_and(|(before, _)| before.chars().count() <= LATEST_NAME);
        let announcement = opening.filter(|block| block.section == 0).map(words);
        let announcement = announcement.filter(|text| opens_with_name(text) && is_one_sentence(text));
        if choices.iter().all(|(_, text)| is_species(text, title)) {
            return false;
        }
        if announcement.is_some_and(|text| text.ends_with([':', '：'])) {
            return is_mostly_links && items >= FEWEST_ANNOUNCED && 3 * namesakes >= choices.len();
        }
        // A short article has a list of links too, but under a heading, after its prose.
        let starts_in_lead = of_kind(BlockKind::Item).next().is_some_and(|item| item.section == 0);
        let is_list = announcement.is_some() && starts_in_lead || of_kind(BlockKind::Paragraph).next().is_none();
        is_list && is_mostly_links && items >= FEWEST_UNANNOUNCED && 3 * namesakes >= 2 * items
    }
}
