//! What an end tag makes of the text before it.

use super::inline::is_margin_number;
use super::{Builder, Open};
use crate::document::css::Sheet;
use crate::document::elements::Element;
use crate::document::run::{Piece, Run};
use crate::document::{BlockKind, Mark, Role};
use crate::text::fold;
use std::mem::take;
use std::ops::Range;

impl Builder<'_> {
    /// Where the text of `open` starts, unless a block has ended since.
    fn start_of(&self, open: &Open) -> Option<u32> {
        let start = self.run.text.floor_char_boundary(open.start.offset as usize) as u32;
        (open.start.run == self.runs).then_some(start)
    }

    pub(super) fn end(&mut self, open: &mut Open) {
        if let Some(label) = open.label.take() {
            let has_icon = self.icons.len() > open.icons_before;
            if self.position() == open.start && !has_icon && !self.muted && !self.inherited.in_menu {
                self.add_icon(&label);
            }
        }
        match open.element {
            Element::Anchor => self.end_link(open.href.clone(), self.start_of(open).unwrap_or(0)),
            Element::Math | Element::Script | Element::Style => self.end_source(open.element),
            _ => {}
        }
        if open.effects.is_toggle {
            self.toggles.last_run = Some(self.runs);
        }
        if open.is_block() {
            self.end_block(open);
        } else if let Some(start) = self.start_of(open) {
            self.end_inline(open, start);
            if open.element == Element::Code && !open.outer.in_code && !self.inherited.verbatim {
                self.end_code(self.start_of(open).unwrap_or(0));
            }
        }
        if open.role == Some(Role::Post) {
            self.in_post = false;
        }
    }

    fn end_source(&mut self, element: Element) {
        let source = self.formula.take().map(|formula| formula.finish()).or(self.source.take());
        match source {
            Some(css) if element == Element::Style => self.cascade.add(Sheet::embedded(&css)),
            Some(tex) => self.write_formula(&tex),
            None => {}
        }
    }

    fn end_block(&mut self, open: &Open) {
        if let Some(start) = self.start_of(open).filter(|_| open.role == Some(Role::Spoken)) {
            self.end_inline(open, start);
        }
        self.flush();
        self.end_definition_part(open);
        match (open.role, open.element) {
            (Some(Role::Tab), _) => self.end_tab(open),
            (Some(Role::Translation(_)), _) => self.end_translation(),
            (_, Element::Table | Element::Row) => {}
            // Under a header, a column of line numbers is data.
            (Some(Role::Margin), _) if !self.tables.last().is_some_and(|table| table.starts_with_header()) => {
                let pieces = self.sink();
                if pieces.iter().skip(open.first_piece).all(|piece| is_margin_number(&piece.run.text)) {
                    pieces.truncate(open.first_piece);
                }
            }
            _ => {}
        }
        match open.element {
            // An empty item keeps its number, or Markdown would give that to the next.
            Element::Item => self.show_number_alone(),
            Element::List { .. } => self.end_list(open),
            Element::Cell { .. } => {
                if let Some(table) = self.tables.last_mut() {
                    table.in_cell = false;
                }
            }
            Element::Table => {
                let pieces = self.tables.pop().map(|table| table.into_pieces(&mut self.span_budget));
                self.sink().extend(pieces.into_iter().flatten());
            }
            _ => {}
        }
    }

    fn end_link(&mut self, href: Option<Range<u32>>, start: u32) {
        let inner = &self.run.text[start as usize..];
        let (start, text) = (self.run.len() - inner.trim_start().len() as u32, inner.trim());
        let range = start..start + text.len() as u32;
        if (self.inherited.heading > 0 || self.anchors.is_in_term()) && ["¶", "#", "§"].contains(&text) {
            self.run.truncate(start);
        } else if self.inherited.in_tags {
            self.document.tags.push(text.into());
        } else if let Some(href) = href.filter(|_| !range.is_empty() && self.has_room()) {
            self.run.marks.push(Mark { range, href, alt: None });
        }
    }

    /// Where finished blocks go.
    pub(super) fn sink(&mut self) -> &mut Vec<Piece> {
        match (self.tables.last_mut(), self.posts.last_mut()) {
            (Some(table), _) => table.sink(),
            (None, Some(post)) if self.in_post => &mut post.pieces,
            _ => &mut self.pieces,
        }
    }

    /// The last run that had any text.
    pub(super) fn last_text_run(&self) -> usize {
        if self.run.text.is_empty() { self.last_flushed_run } else { self.runs }
    }

    /// Ends the current block.
    pub(super) fn flush(&mut self) {
        self.runs += 1;
        if !self.icons.is_empty() {
            self.place_icons();
        }
        if self.run.text.is_empty() && self.run.marks.is_empty() {
            return;
        }
        self.last_flushed_run = self.runs - 1;
        self.run.trim_end();
        // Copying leaves the buffer for the next block, and gives each piece one exact allocation.
        let run = self.run.clone();
        self.run.text.clear();
        self.run.marks.clear();
        let is_post_detail = self.in_post && (self.take_score(&run.text) || self.inherited.in_tags);
        if !is_post_detail
            && self.has_room()
            && let Some(mut piece) = self.piece_of(run)
        {
            if !piece.run.text.is_empty() {
                self.mark_term(&mut piece);
            }
            self.sink().push(piece);
        }
    }

    fn piece_of(&mut self, run: Run) -> Option<Piece> {
        let inherited = self.inherited;
        if run.text.is_empty() {
            // Only images. They keep their place and leave the list marker for the text.
            return Some(Piece::new(BlockKind::Paragraph, run));
        }
        if inherited.verbatim && inherited.heading == 0 {
            self.show_number_alone();
            return Some(Piece::code(run, take(&mut self.code_language)));
        }
        let mut piece = Piece::new(BlockKind::Paragraph, run);
        piece.marker = self.marker.take();
        piece.list_depth = inherited.list_depth;
        piece.is_quoted = inherited.quoted;
        if inherited.heading > 0 {
            let section_anchor = self.take_section_anchor();
            if self.is_page_title(&piece.run.text) {
                return None;
            }
            piece.kind = BlockKind::Heading;
            piece.level = inherited.heading;
            piece.id = if self.heading_id.is_empty() { section_anchor } else { take(&mut self.heading_id) };
        } else if let Some(kind) = inherited.kind {
            piece.kind = kind;
        } else if piece.marker.is_some() || inherited.list_depth > 0 {
            piece.kind = BlockKind::Item;
        }
        Some(piece)
    }

    /// Only the first heading can be.
    fn is_page_title(&mut self, heading: &str) -> bool {
        let Some(title) = self.title.take() else { return false };
        title == fold(heading) || self.inherited.heading == 1 && self.pieces.is_empty()
    }

    /// Whether `text` is a vote count, which belongs in the post's heading.
    fn take_score(&mut self, text: &str) -> bool {
        let inside = self.inherited.in_score;
        if let Some(post) = self.posts.last_mut().filter(|post| inside && post.score.is_none()) {
            post.score = text.replace([',', ' '], "").parse().ok();
        }
        inside
    }
}
