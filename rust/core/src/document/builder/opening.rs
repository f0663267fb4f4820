//! What a start tag sets in motion.

use super::hidden::{has_folding_class, is_toggle};
use super::voids::is_for_screens;
use super::{Builder, Open};
use crate::document::css::{Display, Style};
use crate::document::elements::Element;
use crate::document::mathml::Formula;
use crate::document::posts::Post;
use crate::document::run::Run;
use crate::document::table::{Cell, Table};
use crate::document::tag::{Attribute, Tag};
use crate::document::{BlockKind, Role, href};
use std::ops::Range;

impl Open {
    /// Whether the text before it and the text in it are separate blocks.
    pub(super) fn is_block(&self) -> bool {
        self.element.is_block() || matches!(self.role, Some(Role::Tab | Role::Panel))
    }
}

impl Builder<'_> {
    pub(super) fn begin(&mut self, open: &mut Open, style: &Style, tag: &Tag) {
        open.effects.has_begun = true;
        if open.is_block() {
            self.flush();
            open.is_foldable = has_folding_class(tag);
        } else {
            self.begin_inline(open, style, tag);
        }
        self.inherited.in_flex = style.display == Some(Display::Flex);
        self.inherited.font = style.font.or(self.inherited.font);
        if is_toggle(tag) || open.role == Some(Role::Tab) {
            open.effects.is_toggle = true;
            self.note_toggle(tag);
        }
        if self.inherited.heading > 0 && self.heading_id.is_empty() {
            self.heading_id = Run::of(tag.get(Attribute::Id)).text;
        }
        self.note_anchor(open.element, tag);
        self.begin_role(open, tag);
        self.begin_element(open, style, tag);
        if self.inherited.in_cell && tag.has(Attribute::Label) {
            open.label = Some(tag.get(Attribute::Label).into());
        }
        open.start = self.position();
        if open.is_block() {
            open.first_piece = self.sink().len();
        }
    }

    fn begin_role(&mut self, open: &mut Open, tag: &Tag) {
        match open.role {
            Some(Role::Content(rank)) => self.inherited.in_content |= self.content_rank == Some(rank),
            Some(Role::Infobox) => {
                self.inherited.in_infobox = true;
                // A box around several tables has a title and captions too, which are not the page's lead.
                if open.element != Element::Table {
                    self.inherited.kind = Some(BlockKind::Aside);
                }
            }
            Some(Role::Steps) => self.head_steps(),
            Some(Role::Warning) => self.text("⚠ "),
            Some(Role::PostAnchor) => self.post_anchor = Run::of(tag.get(Attribute::Id)).text,
            Some(Role::Aside) => self.inherited.kind = Some(BlockKind::Aside),
            Some(Role::Sources) => self.inherited.kind = Some(BlockKind::Source),
            Some(Role::Tags) => self.inherited.in_tags = true,
            Some(Role::Score) => self.inherited.in_score = open.element.is_block(),
            Some(Role::Tab) => {
                self.inherited.in_menu = false;
                self.start_tab(tag);
            }
            Some(Role::Panel) => self.start_panel(tag),
            Some(Role::Tick) if self.inherited.in_cell => open.label = Some("✓".into()),
            Some(Role::Cross) if self.inherited.in_cell => open.label = Some("✗".into()),
            Some(Role::Post) if !self.in_post && self.has_room() => {
                self.posts.push(Post { anchor: std::mem::take(&mut self.post_anchor), ..Post::default() });
                self.in_post = true;
            }
            Some(Role::Post) => open.role = None,
            Some(Role::Accepted) => {
                if let Some(post) = self.posts.last_mut() {
                    post.accepted = true;
                }
            }
            _ => {}
        }
    }

    fn begin_element(&mut self, open: &mut Open, style: &Style, tag: &Tag) {
        match open.element {
            Element::Anchor if tag.has(Attribute::Href) => open.href = Some(self.keep_link(tag.get(Attribute::Href))),
            Element::Heading(level) => {
                self.inherited.heading = if self.in_titled_part { level + 1 } else { level };
                if std::mem::take(&mut self.inherited.silent) {
                    // It is the title of an accordion, inside its button.
                    open.effects.is_toggle = true;
                }
                self.heading_id = Run::of(tag.get(Attribute::Id)).text;
            }
            Element::Block => self.inherited.numbering = style.numbering.or(self.inherited.numbering),
            Element::Menu => self.inherited.in_menu = true,
            Element::Quote => self.inherited.quoted = true,
            Element::Caption => self.inherited.kind = self.inherited.kind.or(Some(BlockKind::Aside)),
            Element::List { ordered } => {
                self.start_list(ordered, open.role, style, tag);
            }
            Element::Item => self.start_item(style, tag),
            Element::Code => {
                self.inherited.in_code = true;
                self.inherited.keeps_lines |= self.inherited.in_cell && style.keeps_lines == Some(true);
            }
            Element::Pre if !self.inherited.verbatim => {
                self.inherited.verbatim = true;
                self.code_language = tag.get(Attribute::Language).chars().filter(char::is_ascii_alphanumeric).collect();
            }
            Element::Math if !tag.get(Attribute::Alt).trim().is_empty() => {
                self.write_formula(tag.get(Attribute::Alt));
                self.inherited.skipping = true;
            }
            Element::Math => self.formula = Some(Formula::new()),
            Element::Script if tag.get(Attribute::Sort).starts_with("math/tex") => self.source = Some(String::new()),
            Element::Style if is_for_screens(tag) => self.source = Some(String::new()),
            Element::Button => {
                open.effects.is_toggle |= self.inherited.heading > 0 || has_folding_class(tag);
                self.inherited.silent = !self.is_content_button(open, tag);
            }
            Element::Svg if self.inherited.in_cell => {
                self.inherited.in_svg = true;
                self.inherited.silent = true;
            }
            Element::Title if self.inherited.in_svg => {
                open.role = Some(Role::Spoken);
                self.inherited.silent = false;
            }
            Element::Script | Element::Style | Element::Svg | Element::Title => self.inherited.skipping = true,
            Element::Table => {
                self.show_number_alone();
                self.tables.push(Table { is_infobox: self.inherited.in_infobox, ..Table::default() });
            }
            Element::Row | Element::Cell { .. } if self.has_room() => {
                self.inherited.in_cell = open.element != Element::Row;
                self.inherited.in_label = open.element == Element::Cell { header: true };
                self.extend_table(open.element, tag);
            }
            _ => {}
        }
    }

    fn extend_table(&mut self, element: Element, tag: &Tag) {
        let Some(table) = self.tables.last_mut() else { return };
        if element == Element::Row || table.rows.is_empty() {
            table.rows.push(Vec::new());
        }
        if let (Element::Cell { header }, Some(row)) = (element, table.rows.last_mut()) {
            let span = |attribute| tag.number(attribute).unwrap_or(1);
            // A row span of zero means "to the end of the table".
            let rows = Some(span(Attribute::Rowspan)).filter(|&rows| rows > 0).unwrap_or(u32::MAX);
            row.push(Cell { pieces: Vec::new(), header, columns: span(Attribute::Colspan), rows });
            table.in_cell = true;
        }
    }

    pub(super) fn keep_link(&mut self, link: &str) -> Range<u32> {
        match self.base.as_deref().and_then(|base| href::from_root(base, link.trim())) {
            Some(rooted) => self.keep(&rooted),
            None => self.keep(link),
        }
    }

    /// Stores a link's target or an image's text, without control characters.
    pub(super) fn keep(&mut self, text: &str) -> Range<u32> {
        let start = self.document.targets.len() as u32;
        let text = text.trim();
        // The C1 controls start with 0xC2 in UTF-8.
        if text.bytes().any(|byte| byte.is_ascii_control() || byte == 0xC2) {
            self.document.targets.extend(text.split(char::is_control));
        } else {
            self.document.targets.push_str(text);
        }
        start..self.document.targets.len() as u32
    }
}
