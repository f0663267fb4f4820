//! A document's blocks with their cells, links and images, for a face that draws them.

use super::{Block, BlockKind, Document, Link, LinkKind, href};
use std::iter::Peekable;
use std::ops::Range;

pub enum Target {
    /// A path in the archive, and a fragment.
    Page(href::Destination),
    Image(String),
    External(String),
}

/// For an image, `text` is what stands in for it.
pub struct Inline<'a> {
    pub text: &'a str,
    pub target: Option<Target>,
}

pub struct LaidOut<'a> {
    pub kind: BlockKind,
    /// Of the section or the definition that it opens.
    pub id: &'a str,
    /// Of a heading.
    pub level: u8,
    /// Its indent, quote sign and list marker.
    pub prefix: &'a str,
    /// Only a table's row has more than one.
    pub cells: Vec<Vec<Inline<'a>>>,
}

fn target_of(link: &Link, base: &str) -> Option<Target> {
    match (link.kind(), href::is_external(link.href)) {
        (LinkKind::Media, true) => None,
        (LinkKind::Media, false) => Some(Target::Image(href::join(base, link.href).path)),
        (_, true) => Some(Target::External(link.href.into())),
        (_, false) => Some(Target::Page(href::join(base, link.href))),
    }
}

impl Document {
    /// `base` is the page's own path.
    pub fn layout(&self, base: &str) -> Vec<LaidOut<'_>> {
        let mut links = self.links().peekable();
        let lay_out = |(number, block): (usize, &Block)| {
            let section = &self.sections[block.section as usize];
            let definition = block.definition.map(|own| &self.definitions[own as usize]);
            let opened = definition.filter(|definition| definition.blocks.start as usize == number);
            let mut cells: Vec<_> =
                self.cells_of(block).into_iter().map(|cell| self.inlines(cell, &mut links, base)).collect();
            // An image between two blocks has the place where the first one ends.
            let end = block.range.end as usize;
            if let Some(last) = cells.last_mut() {
                last.extend(self.inlines(end..end, &mut links, base));
            }
            LaidOut {
                kind: block.kind,
                id: if block.kind == BlockKind::Heading { &section.id } else { opened.map_or("", |own| &own.id) },
                level: section.level,
                prefix: match block.kind {
                    BlockKind::Code => "",
                    _ => self.text[block.range.start as usize..block.text_start as usize].trim_start_matches('#'),
                },
                cells,
            }
        };
        self.blocks.iter().enumerate().map(lay_out).collect()
    }

    /// Without a code block's fence, a header's rule, or the bars between cells.
    fn cells_of(&self, block: &Block) -> Vec<Range<usize>> {
        let start = block.text_start as usize;
        let text = &self.text[start..block.range.end as usize];
        let text = match block.kind {
            BlockKind::Code | BlockKind::Header => text.rsplit_once('\n').map_or(text, |(kept, _)| kept),
            _ => text,
        };
        if !matches!(block.kind, BlockKind::Header | BlockKind::Row) {
            return std::iter::once(start..start + text.len()).collect();
        }
        let bars = text.match_indices('|').map(|(at, _)| at).filter(|&at| !text[..at].ends_with('\\'));
        bars.collect::<Vec<_>>().windows(2).map(|pair| start + pair[0] + 1..start + pair[1]).collect()
    }

    fn inlines<'a>(
        &'a self,
        range: Range<usize>,
        links: &mut Peekable<impl Iterator<Item = Link<'a>>>,
        base: &str,
    ) -> Vec<Inline<'a>> {
        let (mut found, mut done) = (Vec::new(), range.start);
        while let Some(link) = links.next_if(|link| link.offset <= range.end) {
            let (start, len) = if link.is_media { (link.offset.max(done), 0) } else { (link.offset, link.text.len()) };
            let Some(before) = self.text.get(done..start).filter(|_| start + len <= range.end) else { continue };
            found.push(Inline { text: before, target: None });
            let target = target_of(&link, base);
            if target.is_some() {
                found.push(Inline { text: link.text, target });
            }
            done = start + len;
        }
        found.push(Inline { text: &self.text[done..range.end], target: None });
        found.retain(|inline| !inline.text.is_empty() || inline.target.is_some());
        found
    }
}
