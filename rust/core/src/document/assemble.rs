//! Joins finished blocks into one text with a tree of sections.

use super::definitions::{Gatherer, id_from};
use super::run::{Piece, Run};
use super::{Block, BlockKind, Document, Fact, Section, to_usize};
use rustc_hash::FxHashMap;
use std::ops::Range;

const DEEPEST_HEADING: u8 = 6;
/// Room for a block's marker and the line breaks before it.
const BLOCK_OVERHEAD: usize = 8;

struct Assembly {
    document: Document,
    text: Run,
    definitions: Gatherer,
    /// The section that text goes into, after those that it is under.
    open_sections: Vec<usize>,
    /// How often each id has been wanted.
    ids: FxHashMap<String, u32>,
    /// The page's title is the one heading of level 1, so a body that uses `<h1>` moves down a level.
    demotes_headings: bool,
}

pub fn assemble(pieces: Vec<Piece>, mut document: Document) -> Document {
    document.sections.push(Section { level: 1, ..Section::default() });
    let mut assembly = Assembly {
        document,
        text: Run::default(),
        definitions: Gatherer::default(),
        open_sections: vec![0],
        ids: FxHashMap::default(),
        demotes_headings: pieces.iter().any(|piece| piece.kind == BlockKind::Heading && piece.level == 1),
    };
    assembly.text.text.reserve_exact(pieces.iter().map(|piece| piece.run.text.len() + BLOCK_OVERHEAD).sum());
    for piece in &pieces {
        assembly.add(piece);
    }
    assembly.name_definitions();
    let Assembly { mut document, text, .. } = assembly;
    document.text = text.text;
    document.marks = text.marks;
    document.marks.shrink_to_fit();
    document.blocks.shrink_to_fit();
    document.targets.shrink_to_fit();
    document
}

impl Assembly {
    fn add(&mut self, piece: &Piece) {
        if piece.run.text.is_empty() && piece.marker.is_none() {
            // Only images, which are no block.
            return self.text.append(&piece.run);
        }
        if let Some(previous) = self.document.blocks.last() {
            let is_listed = matches!(piece.kind, BlockKind::Item | BlockKind::Fact | BlockKind::Source);
            let is_next_line = piece.kind == BlockKind::Row || is_listed && previous.kind == piece.kind;
            self.text.text.push_str(if is_next_line { "\n" } else { "\n\n" });
        }
        let start = self.text.len();
        let (opening, closing) = match piece.kind {
            BlockKind::Heading => (self.open_section(piece), String::new()),
            BlockKind::Code => fences(piece),
            _ if piece.run.text.is_empty() => (piece.prefix().trim_end().into(), String::new()),
            _ => (piece.prefix(), String::new()),
        };
        self.text.text.push_str(&opening);
        let text_start = self.text.len();
        self.text.append(&piece.run);
        self.text.text.push_str(&closing);

        let section = self.document.sections.len() as u32 - 1;
        // A table in the lead often stands in for an infobox.
        if let Some(parts) = piece.fact.as_ref().filter(|_| piece.kind == BlockKind::Fact || section == 0) {
            let placed = |range: &Range<u32>| text_start + range.start..text_start + range.end;
            let block = self.document.blocks.len() as u32;
            self.document.facts.push(Fact { block, label: placed(&parts.label), value: placed(&parts.value) });
        }
        let words = if piece.kind == BlockKind::Code { start } else { text_start }..self.text.len();
        self.document.blocks.push(Block {
            kind: piece.kind,
            section,
            range: start..self.text.len(),
            text_start,
            definition: self.definitions.add(piece, self.document.blocks.len() as u32, words),
            is_step: piece.marker.is_some_and(|marker| marker.is_numbered()),
        });
    }

    /// After all sections, whose ids must not depend on the definitions.
    fn name_definitions(&mut self) {
        let mut definitions = std::mem::take(&mut self.definitions.definitions);
        for definition in &mut definitions {
            let wanted = match definition.is_anchored {
                true => definition.id.clone(),
                false => id_from(&self.text.text[to_usize(&definition.term)]),
            };
            definition.id = self.unused_id(wanted.clone());
            definition.is_anchored &= definition.id == wanted;
        }
        self.document.definitions = definitions;
    }

    /// Returns what stands before the heading's text.
    fn open_section(&mut self, heading: &Piece) -> String {
        let level = DEEPEST_HEADING.min(if self.demotes_headings { heading.level + 1 } else { heading.level });
        let sections = &self.document.sections;
        while self.open_sections.pop_if(|open| sections[*open].level >= level).is_some() {}
        let number = heading.number().unwrap_or_default();
        let section = Section {
            id: self.unused_id(if heading.id.is_empty() {
                heading.run.text.replace(' ', "_")
            } else {
                heading.id.clone()
            }),
            title: format!("{number}{}", heading.run.text),
            level,
            parent: self.open_sections.last().map_or(0, |&parent| parent as u32),
            first_block: self.document.blocks.len() as u32,
        };
        self.open_sections.push(self.document.sections.len());
        self.document.sections.push(section);
        format!("{} {number}", "#".repeat(level.into()))
    }

    /// A repeated id gets a number, as on Wikipedia.
    fn unused_id(&mut self, mut id: String) -> String {
        while let Some(uses) = self.ids.get_mut(&id) {
            *uses += 1;
            id = format!("{id}_{uses}");
        }
        self.ids.insert(id.clone(), 1);
        id
    }
}

/// They are longer than any run of backticks in the code.
fn fences(code: &Piece) -> (String, String) {
    let longest = code.run.text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let newline = if code.run.text.starts_with('\n') { "" } else { "\n" };
    (format!("{fence}{}{newline}", code.language), format!("\n{fence}"))
}
