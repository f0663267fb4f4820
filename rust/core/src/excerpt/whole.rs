//! Which procedure, definition, table or example is a span part of?

use crate::document::{Block, BlockKind, Definition, Document, POST_LEVEL};
use crate::page::Page;
use crate::rank::Span;
use std::ops::Range;

// These were set by judgement.
/// A plain list or a table takes at most one part in this many of the room, as the span has the rows that matter.
const PARTS_FOR_A_LIST: usize = 3;
/// The same for a section that is shown only because it has code or steps somewhere, and for a run of examples.
const PARTS_FOR_A_SECTION: usize = 2;
/// In bytes. A longer paragraph does more than lead from one piece of code to the next.
const LONGEST_LINK: usize = 400;

pub struct Unit {
    pub sentences: Range<usize>,
    /// What it is cited by.
    pub block: usize,
    pub is_cut: bool,
}

/// Runs of blocks, by their numbers.
type Blocks = Range<usize>;

struct Around<'a> {
    page: &'a Page,
    document: &'a Document,
    /// The span's.
    own: Blocks,
    room: usize,
}

/// `None` for plain prose. `room` is in bytes.
pub fn unit_around(span: &Span, room: usize) -> Option<Unit> {
    let (page, sentences) = (&*span.page, &span.page.analysis().sentences);
    let own = sentences[span.sentences.start].block as usize..sentences[span.sentences.end - 1].block as usize + 1;
    let around = Around { page, document: &page.document, own, room };
    match span.definition() {
        Some(definition) => around.definition(definition),
        None if page.document.is_question_page() => around.post(),
        None => around.worked_section().or_else(|| around.chain()),
    }
}

fn is_actionable(block: &Block) -> bool {
    block.kind == BlockKind::Code || block.is_step
}

impl Around<'_> {
    fn size(&self, blocks: &Blocks) -> usize {
        (self.document.blocks[blocks.end - 1].range.end - self.document.blocks[blocks.start].range.start) as usize
    }

    /// The blocks around the span's that pass a test.
    fn reach(&self, belongs: impl Fn(&Block) -> bool) -> Blocks {
        let blocks = &self.document.blocks;
        let before = blocks[..self.own.start].iter().rev().take_while(|block| belongs(block)).count();
        let after = blocks[self.own.end..].iter().take_while(|block| belongs(block)).count();
        self.own.start - before..self.own.end + after
    }

    /// As much of `blocks` as there is room for: from their start if that leaves room for the span, else from the span.
    fn fitted(&self, blocks: Blocks) -> Option<Unit> {
        let fits = |start: usize, end: usize| self.size(&(start..end)) <= self.room;
        let start = [blocks.start, self.own.start].into_iter().find(|&start| fits(start, self.own.end))?;
        let end = (self.own.end..=blocks.end).take_while(|&end| fits(start, end)).last()?;
        let [first, last] = [start, end].map(|block| self.page.analysis().first_sentence_from(block as u32));
        Some(Unit { sentences: first..last, block: self.own.start, is_cut: end < blocks.end })
    }

    /// With the definitions inside it that have no anchors of their own, such as its parameters.
    fn definition(&self, definition: &Definition) -> Option<Unit> {
        let definitions = &self.document.definitions;
        let is_member = |block: &Block| {
            let inner = block.definition.map(|number| &definitions[number as usize]);
            inner.is_some_and(|inner| inner.is_anchored && inner.blocks != definition.blocks)
        };
        let text = self.document.blocks[definition.blocks.start as usize].range.start
            ..self.document.blocks[definition.blocks.end as usize - 1].range.end;
        self.fitted(self.reach(|block| text.contains(&block.range.start) && !is_member(block)))
    }

    /// A whole question or answer, short of its comments.
    fn post(&self) -> Option<Unit> {
        let opens_post = |block: &Block| {
            block.kind == BlockKind::Heading && self.document.sections[block.section as usize].level == POST_LEVEL
        };
        let is_comment = |block: &Block| matches!(block.kind, BlockKind::Aside | BlockKind::Source);
        if is_comment(&self.document.blocks[self.own.start]) {
            return None;
        }
        self.fitted(self.reach(|block| !opens_post(block) && !is_comment(block)))
    }

    /// The blocks around the span in its section, outside any definition.
    fn in_section(&self) -> Blocks {
        self.reach(|block| block.kind != BlockKind::Heading && block.definition.is_none())
    }

    /// A short section that has code or steps is one worked example.
    fn worked_section(&self) -> Option<Unit> {
        let blocks = self.in_section();
        let is_worked = self.document.blocks[blocks.clone()].iter().any(is_actionable);
        (is_worked && self.size(&blocks) <= self.room / PARTS_FOR_A_SECTION).then(|| self.fitted(blocks))?
    }

    /// The blocks around the span that each lead into the next.
    fn linked(&self, leads_into: impl Fn(&[Block]) -> bool) -> Blocks {
        let limits = self.reach(|block| block.kind != BlockKind::Heading);
        let leads_on = |number: usize| leads_into(&self.document.blocks[number..limits.end]);
        let mut blocks = self.own.clone();
        while blocks.start > limits.start && leads_on(blocks.start - 1) {
            blocks.start -= 1;
        }
        while blocks.end < limits.end && leads_on(blocks.end - 1) {
            blocks.end += 1;
        }
        blocks
    }

    /// One example, list or table. A short run of examples is one procedure, and a long one is a tutorial.
    fn chain(&self) -> Option<Unit> {
        let run = self.linked(|blocks| self.leads_into_next(blocks) || leads_to_more_code(blocks));
        let is_short_run = self.size(&run) <= self.room / PARTS_FOR_A_SECTION;
        let blocks = if is_short_run { run } else { self.linked(|blocks| self.leads_into_next(blocks)) };
        let chained = &self.document.blocks[blocks.clone()];
        let is_short_list = chained
            .iter()
            .any(|block| !matches!(block.kind, BlockKind::Paragraph | BlockKind::Aside | BlockKind::Fact))
            && self.size(&blocks) <= self.room / PARTS_FOR_A_LIST;
        (is_short_list || chained.iter().any(is_actionable)).then(|| self.fitted(blocks))?
    }

    /// Whether the first of `blocks` is incomplete without the next.
    fn leads_into_next(&self, blocks: &[Block]) -> bool {
        use BlockKind::*;
        let [block, next, ..] = blocks else { return false };
        let introduces = |block: &Block| self.document.block_text(block).ends_with([':', '：']);
        match (block.kind, next.kind) {
            (Item | Code, Item | Code) | (Header | Row, Row) | (Aside, Header) | (Paragraph, Code) => true,
            (Paragraph, Item | Header) => introduces(block) || next.is_step,
            (Paragraph, Paragraph) => links_to_code(&blocks[1..]) && (introduces(next) || introduces(block)),
            _ => false,
        }
    }
}

/// Whether `blocks` open with a short paragraph and then code.
fn links_to_code(blocks: &[Block]) -> bool {
    let [link, code, ..] = blocks else { return false };
    link.kind == BlockKind::Paragraph && link.range.len() <= LONGEST_LINK && code.kind == BlockKind::Code
}

fn leads_to_more_code(blocks: &[Block]) -> bool {
    blocks[0].kind == BlockKind::Code && links_to_code(&blocks[1..])
}
