//! Which blocks are terms that the page goes on to define, and which anchor leads to a term or a heading?

use super::{Builder, Open};
use crate::document::BlockKind;
use crate::document::elements::Element;
use crate::document::run::{Piece, Run, Term};
use crate::document::tag::{Attribute, Tag};
use std::mem::take;

/// Rust's documentation has a link to the source between a section's start and its heading.
const MOST_BLOCKS_BEFORE_HEADING: usize = 1;

#[derive(Default)]
pub struct Anchors {
    /// Of the block that is being read.
    block: String,
    /// Of the last `<section>`, with the number of blocks before it.
    section: Option<(String, usize)>,
    in_term: bool,
    /// Whether the last thing read was a term, so that another would share its description.
    follows_term: bool,
}

impl Anchors {
    pub fn is_in_term(&self) -> bool {
        self.in_term
    }
}

impl Builder<'_> {
    pub(super) fn note_anchor(&mut self, element: Element, tag: &Tag) {
        if element == Element::Term {
            self.anchors.in_term = true;
        }
        let id = match tag.get(Attribute::Id) {
            "" if element == Element::Anchor => tag.get(Attribute::Name),
            id => id,
        };
        if id.is_empty() {
            return;
        }
        let opens_block = matches!(element, Element::Item | Element::Paragraph) || self.run.text.is_empty();
        let may_name_block = self.anchors.in_term || opens_block && element != Element::Block;
        if tag.name == b"section" || tag.name == b"div" && tag.get(Attribute::Class) == "section" {
            self.anchors.section = Some((Run::of(id).text, self.sink().len()));
        } else if element == Element::Term || may_name_block && self.anchors.block.is_empty() {
            self.anchors.block.replace_range(.., id);
        }
    }

    /// The id of the section that the current heading opens.
    pub(super) fn take_section_anchor(&mut self) -> String {
        let blocks = self.sink().len();
        let opened = self.anchors.section.take().filter(|(_, before)| blocks <= before + MOST_BLOCKS_BEFORE_HEADING);
        opened.map(|(id, _)| id).unwrap_or_default()
    }

    pub(super) fn mark_term(&mut self, piece: &mut Piece) {
        let anchors = &mut self.anchors;
        let may_be_term = matches!(piece.kind, BlockKind::Paragraph | BlockKind::Item | BlockKind::Code);
        let len = match piece.kind {
            _ if !may_be_term => None,
            _ if anchors.in_term => Some(piece.run.text.len()),
            BlockKind::Code => None,
            _ => opening_term(&piece.run.text, &anchors.block, piece.marker.is_some()),
        };
        let shares_description = take(&mut anchors.follows_term) && anchors.in_term;
        if let Some(len) = len {
            piece.term = Some(Term { len: len as u32, shares_description });
            piece.id = Run::of(&anchors.block).text;
            anchors.follows_term = anchors.in_term;
        }
        anchors.block.clear();
    }

    pub(super) fn end_definition_part(&mut self, open: &Open) {
        match open.element {
            Element::Term => self.anchors.in_term = false,
            _ if !self.anchors.in_term => self.anchors.follows_term = false,
            _ => {}
        }
        let own = self.sink().get_mut(open.first_piece..).unwrap_or_default();
        let description = match (open.element, own) {
            (Element::Description, all) => all,
            (Element::Item, [first, rest @ ..]) if first.term.is_some() => rest,
            _ => return,
        };
        for piece in description {
            piece.description_depth = piece.description_depth.saturating_add(1);
        }
    }
}

/// The length of the term that opens a block: an option in a list, or the name that the block is anchored by.
fn opening_term(text: &str, anchor: &str, is_item: bool) -> Option<usize> {
    let Some(code) = text.strip_prefix('`') else {
        let rest = text.get(anchor.len()..).filter(|_| !anchor.is_empty())?;
        let is_named = text[..anchor.len()].eq_ignore_ascii_case(anchor) && !rest.starts_with(char::is_alphanumeric);
        return is_named.then_some(anchor.len());
    };
    let (name, rest) = code.split_once('`')?;
    let is_explained = name.starts_with('-') || rest.trim_start().starts_with([':', '-', '–', '—']);
    let is_anchored = !anchor.is_empty() && (name.contains(anchor) || anchor.contains(name.trim_matches('-')));
    (!name.is_empty() && (is_item && is_explained || is_anchored)).then_some(text.len() - rest.len())
}
