//! Markdown, as a view of a document's blocks.

use super::links::escaped;
use super::{Block, BlockKind, Document};
use std::ops::Range;

/// Where a table's rows stand in some Markdown, so that a slice that starts among them can repeat the header.
#[derive(Debug, PartialEq, Eq)]
pub struct TableRows {
    /// In characters.
    pub range: Range<usize>,
    pub header: String,
}

#[derive(Debug, Default)]
pub struct Markdown {
    pub text: String,
    pub tables: Vec<TableRows>,
}

impl Document {
    /// `blocks` must be consecutive. Given the page's own path as `base`, links and images get markup.
    pub fn markdown(&self, blocks: &[Block], base: Option<&str>) -> Markdown {
        let (Some(first), Some(last)) = (blocks.first(), blocks.last()) else { return Markdown::default() };
        let mut text = String::with_capacity((last.range.end - first.range.start) as usize);
        let mut links = self.links().filter(|link| base.is_some() && !link.text.is_empty()).peekable();
        let mut places = Vec::with_capacity(blocks.len());
        let mut done = first.range.start as usize;
        for block in blocks {
            let (start, end) = (block.range.start as usize, block.range.end as usize);
            text.push_str(&self.text[done..start]);
            done = start;
            let place = text.len();
            // An image between two blocks has the place where the first one ends.
            while let Some((base, link)) = base.and_then(|base| Some((base, links.next_if(|link| link.offset <= end)?)))
            {
                let stop = if link.is_media { link.offset } else { link.offset + link.text.len() };
                let is_in_code = block.kind == BlockKind::Code && link.offset < end;
                if link.offset < done || stop > end || is_in_code || !self.text.is_char_boundary(link.offset) {
                    continue;
                }
                let opening = if link.is_media { "![" } else { "[" };
                text.extend([
                    &self.text[done..link.offset],
                    opening,
                    &escaped(link.text),
                    "](",
                    &link.destination(base),
                    ")",
                ]);
                done = stop;
            }
            text.push_str(&self.text[done..end]);
            done = end;
            places.push(place..text.len());
        }
        Markdown { tables: table_rows(&text, blocks, &places), text }
    }

    /// The opening prose: the lead's, or the first section's where the lead has none.
    pub fn lead(&self, most_blocks: usize) -> String {
        let is_prose = |block: &&Block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Item | BlockKind::Code);
        let section = self.blocks.iter().find(is_prose).map(|block| block.section);
        let mut text = String::new();
        for block in
            self.blocks.iter().filter(is_prose).take_while(|block| Some(block.section) == section).take(most_blocks)
        {
            if !text.is_empty() {
                text.push_str(if block.kind == BlockKind::Item { "\n" } else { "\n\n" });
            }
            text.push_str(self.block_text(block));
        }
        text
    }
}

/// `places` has the bytes of `text` that each block became.
fn table_rows(text: &str, blocks: &[Block], places: &[Range<usize>]) -> Vec<TableRows> {
    let (mut tables, mut bytes, mut characters) = (Vec::new(), 0, 0);
    let mut characters_before = |offset: usize| {
        characters += text[bytes..offset].chars().count();
        bytes = offset;
        characters
    };
    for (number, _) in blocks.iter().enumerate().filter(|(_, block)| block.kind == BlockKind::Header) {
        let rows = blocks[number + 1..].iter().take_while(|block| block.kind == BlockKind::Row).count();
        if rows > 0 {
            let range = characters_before(places[number + 1].start)..characters_before(places[number + rows].end);
            tables.push(TableRows { range, header: text[places[number].clone()].into() });
        }
    }
    tables
}
