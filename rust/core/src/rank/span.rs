//! A scored run of whole sentences.

use super::Features;
use crate::document::{BlockKind, Section, to_usize};
use crate::page::Page;
use std::ops::Range;
use std::sync::Arc;

/// In bytes. A longer header would crowd out the rows that it explains.
const LONGEST_HEADER: usize = 500;

#[derive(Clone)]
pub struct Span {
    pub page: Arc<Page>,
    /// Which of the contenders the page was.
    pub contender: usize,
    pub(super) sentences: Range<usize>,
    pub score: f32,
    pub features: Features,
}

impl Span {
    pub(super) fn overlaps(&self, sentences: &Range<usize>) -> bool {
        self.sentences.start < sentences.end && sentences.start < self.sentences.end
    }

    pub fn section(&self) -> &Section {
        &self.page.document.sections[self.page.block_of(self.sentences.start).section as usize]
    }

    /// Rows come with their table's header, and code with both of its fences.
    pub fn text(&self) -> String {
        let (first, last) = (self.sentences.start, self.sentences.end - 1);
        let sentences = &self.page.analysis().sentences;
        let range = sentences[first].range.start..sentences[last].range.end;
        let (opening, closing) = (self.page.block_of(first), self.page.block_of(last));
        let mut text = String::new();
        if let Some(header) = self.table_header() {
            text = format!("{header}\n");
        } else if opening.kind == BlockKind::Code && range.start > opening.range.start {
            text.push_str("```\n");
        }
        text.push_str(&self.page.document.text[to_usize(&range)]);
        if closing.kind == BlockKind::Code && range.end < closing.range.end {
            text.push_str("\n```");
        }
        text
    }

    fn table_header(&self) -> Option<&str> {
        let document = &self.page.document;
        let header = document.header_of(self.page.analysis().sentences[self.sentences.start].block as usize)?;
        let text = document.block_text(header);
        (text.len() < LONGEST_HEADER && text.contains(char::is_alphanumeric)).then_some(text)
    }
}
