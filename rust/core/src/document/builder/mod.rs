//! Turns a stream of tags into blocks of text. This file keeps the stack of open elements.

mod anchors;
mod closing;
mod hidden;
mod icons;
mod inline;
mod lists;
mod opening;
mod tabs;
mod translations;
mod voids;

use super::assemble::assemble;
use super::css::{Cascade, Display, Lineage, Style};
use super::elements::Element;
use super::marker::{Marker, Numbering};
use super::mathml::Formula;
use super::posts::{self, Post};
use super::preset::{Preset, Role};
use super::run::{Piece, Run};
use super::symbol_fonts::Font;
use super::table::Table;
use super::tag::{Attribute, Tag};
use super::{BlockKind, Document, LinkedSheets, MOST_BLOCKS, Part, check_blocks};
use crate::error::{Error, Result};
use crate::text::fold;
use hidden::Visibility;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::ops::Range;

/// Deeper elements lose their markup and keep their text, which also bounds each search of the stack.
const DEEPEST: usize = 200;
const DEEPEST_TABLE: usize = 8;
/// The most bytes that table spans may add to a page.
const SPAN_BUDGET: isize = 16 << 20;
/// The most selectors that a page's style sheets may have us test.
const STYLE_BUDGET: usize = 50_000_000;

/// What an element inherits from those around it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    /// Nothing in here is read.
    skipping: bool,
    /// Text in here is not read, but a heading in a button or the title of a picture is.
    silent: bool,
    in_menu: bool,
    /// The parent makes a box of each child.
    in_flex: bool,
    font: Option<Font>,
    in_content: bool,
    verbatim: bool,
    in_code: bool,
    /// In inline code whose line breaks a browser would show.
    keeps_lines: bool,
    in_cell: bool,
    in_infobox: bool,
    in_label: bool,
    in_tags: bool,
    in_score: bool,
    in_svg: bool,
    quoted: bool,
    heading: u8,
    list_depth: u8,
    numbering: Option<Numbering>,
    kind: Option<BlockKind>,
}

/// A place in the text that is being built.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct TextPosition {
    /// How many runs had ended.
    run: usize,
    offset: u32,
}

/// An element whose end tag has not come yet.
struct Open {
    name: u64,
    element: Element,
    role: Option<Role>,
    outer: Inherited,
    lineage_depth: usize,
    start: TextPosition,
    /// How many blocks came before it, in the place where its own go.
    first_piece: usize,
    icons_before: usize,
    effects: inline::Effects,
    href: Option<Range<u32>>,
    /// What it stands for if it turns out to hold no text.
    label: Option<Box<str>>,
    /// Whether its class says that it holds something to unfold.
    is_foldable: bool,
}

pub struct Builder<'a> {
    preset: &'a Preset,
    linked_sheets: LinkedSheets<'a>,
    /// A first heading that says only this is dropped.
    title: Option<String>,
    stack: Vec<Open>,
    lineage: Lineage,
    cascade: Cascade,
    inherited: Inherited,
    run: Run,
    runs: usize,
    last_flushed_run: usize,
    seams: inline::Seams,
    icons: Vec<icons::Icon>,
    toggles: hidden::Toggles,
    tabs: tabs::Tabs,
    lists: Vec<lists::List>,
    /// The marker of a list item that has shown no text yet.
    marker: Option<Marker>,
    heading_id: String,
    anchors: anchors::Anchors,
    code_language: String,
    /// Takes all tags and text until its `<math>` ends.
    formula: Option<Formula>,
    /// The text so far of an open `<style>`, or of a `<script>` that holds TeX.
    source: Option<String>,
    /// Inside what the page itself asks indexers to leave out.
    pub muted: bool,
    pieces: Vec<Piece>,
    tables: Vec<Table>,
    posts: Vec<Post>,
    in_post: bool,
    in_parts: bool,
    in_titled_part: bool,
    /// The path that the current part's links start from.
    base: Option<String>,
    /// The anchor of the post that comes next.
    post_anchor: String,
    translations: translations::Translations,
    content_rank: Option<u8>,
    span_budget: isize,
    blocks: usize,
    document: Document,
}

impl<'a> Builder<'a> {
    pub fn new(preset: &'a Preset, title: &str, linked_sheets: LinkedSheets<'a>) -> Self {
        Builder {
            preset,
            linked_sheets,
            title: Some(fold(title)),
            stack: Vec::new(),
            lineage: Lineage::default(),
            cascade: Cascade::default(),
            inherited: Inherited::default(),
            run: Run::default(),
            runs: 0,
            last_flushed_run: 0,
            seams: inline::Seams::default(),
            icons: Vec::new(),
            toggles: hidden::Toggles::default(),
            tabs: tabs::Tabs::default(),
            lists: Vec::new(),
            marker: None,
            heading_id: String::new(),
            anchors: anchors::Anchors::default(),
            code_language: String::new(),
            formula: None,
            source: None,
            muted: false,
            pieces: Vec::new(),
            tables: Vec::new(),
            posts: Vec::new(),
            in_post: false,
            in_parts: false,
            in_titled_part: false,
            base: None,
            post_anchor: String::new(),
            translations: Default::default(),
            content_rank: None,
            span_budget: SPAN_BUDGET,
            blocks: 0,
            document: Document::default(),
        }
    }

    pub fn is_skipping(&self) -> bool {
        self.inherited.skipping
    }

    fn is_reading(&self) -> bool {
        let is_content = self.inherited.in_content || self.content_rank.is_none();
        is_content && !self.inherited.skipping && !self.inherited.silent && !self.inherited.in_menu && !self.muted
    }

    fn position(&self) -> TextPosition {
        TextPosition { run: self.runs, offset: self.run.len() }
    }

    pub fn start_part(&mut self, part: &Part) {
        self.unwind(0);
        self.flush();
        self.lineage.truncate(0);
        self.content_rank = None;
        self.base.clone_from(&part.base);
        self.in_parts = true;
        self.in_titled_part = !part.title.is_empty();
        if self.in_titled_part {
            self.pieces.push(Piece::heading(1, &part.id, &part.title));
            self.title = Some(fold(&part.title));
        }
    }

    pub fn text(&mut self, text: &str) {
        if let Some(formula) = &mut self.formula {
            formula.text(text);
        } else if let Some(source) = &mut self.source {
            source.push_str(text);
        } else if self.is_reading() {
            self.write(text);
        }
    }

    pub fn open(&mut self, tag: &Tag) {
        let element = Element::named(&tag.name);
        if let Some(formula) = &mut self.formula {
            if !element.is_block() {
                return formula.open(tag);
            }
            // The page forgot `</math>`.
            self.unwind(self.stack.len() - 1);
        }
        let is_laid_out_code = self.inherited.verbatim && self.stack.iter().any(|open| open.element == Element::Line);
        if !is_laid_out_code {
            self.close_implied_by(element);
        }
        if element == Element::Block && self.inherited.heading > 0 {
            self.text(" ");
        }
        let element = self.as_placed(element);
        if element.is_void() {
            return self.open_void(element, tag);
        }
        let must_be_tracked = element.is_never_text() && !self.inherited.skipping;
        if self.stack.len() >= DEEPEST && !must_be_tracked {
            return self.text(if element.is_block() { " " } else { "" });
        }
        let mut open = Open {
            name: FxBuildHasher.hash_one(&tag.name[..]),
            element,
            role: None,
            outer: self.inherited,
            lineage_depth: self.lineage.depth(),
            start: self.position(),
            first_piece: 0,
            icons_before: self.icons.len(),
            effects: inline::Effects::default(),
            href: None,
            label: None,
            is_foldable: false,
        };
        if !self.inherited.skipping {
            self.enter(&mut open, tag);
        }
        self.stack.push(open);
        if tag.self_closing {
            self.unwind(self.stack.len() - 1);
        }
    }

    /// Closes the elements whose end tags HTML lets a page leave out before `element`.
    fn close_implied_by(&mut self, element: Element) {
        if element.is_block() || element == Element::Anchor {
            let mut outward = self.stack.iter().enumerate().rev();
            if let Some((depth, true)) = outward.find_map(|(depth, open)| Some((depth, element.ends(open.element)?))) {
                self.unwind(depth);
            }
        }
    }

    /// Some elements mean less in some places. Highlighters lay code out in blocks and tables.
    fn as_placed(&self, element: Element) -> Element {
        match element {
            Element::Cell { .. } if self.inherited.verbatim => Element::Inline,
            Element::Block | Element::Table | Element::Row if self.inherited.verbatim => Element::Line,
            Element::Block if self.inherited.heading > 0 => Element::Inline,
            _ if element.is_tabular() && self.inherited.in_menu => Element::Block,
            Element::Table if self.tables.len() >= DEEPEST_TABLE => Element::Block,
            Element::Row | Element::Cell { .. } if self.tables.is_empty() => Element::Block,
            _ => element,
        }
    }

    /// Makes `tag` the current element, and finds its role and its style.
    fn look_up(&mut self, element: Element, tag: &Tag) -> (Option<Role>, Style) {
        self.lineage.push(tag);
        let role = self.preset.role(&self.lineage);
        self.document.is_disambiguation |= role == Some(Role::Disambiguation);
        let may_set_numbering = matches!(element, Element::Block | Element::List { .. } | Element::Item);
        let asks_sheets = may_set_numbering || !element.is_block();
        let mut style = Style::default();
        if asks_sheets && !element.is_void() && self.cascade.work <= STYLE_BUDGET {
            style = self.cascade.style(&self.lineage);
            // Sheets hide blocks mostly for a script to show them.
            if element.is_block() {
                style.display = style.display.filter(|&display| display != Display::None);
                style.is_invisible = None;
            }
        }
        if tag.has(Attribute::Style) {
            style = Style::parse(tag.get(Attribute::Style)).over(style);
        }
        if tag.has(Attribute::Face) {
            style.font = style.font.or(Some(Font::named(tag.get(Attribute::Face))));
        }
        (role, style)
    }

    fn enter(&mut self, open: &mut Open, tag: &Tag) {
        let (role, style) = self.look_up(open.element, tag);
        open.role = role;
        if let Some(Role::Content(rank)) = role.filter(|_| !self.in_parts && !self.inherited.in_menu) {
            self.enter_content(rank);
            open.outer = self.inherited;
        }
        self.document.has_scripts |= open.element == Element::Script;
        if let Some(Role::Translation(rank)) = role
            && !self.start_translation(rank)
        {
            self.inherited.skipping = true;
            return;
        }
        match self.visibility(open, &style, tag) {
            Visibility::Shown => self.begin(open, &style, tag),
            Visibility::Blank => {
                self.begin(open, &Style::default(), tag);
                self.inherited.skipping = true;
                self.separate_digits();
            }
            Visibility::LeftOut => {
                self.inherited.skipping = true;
                self.separate_digits();
            }
            Visibility::Absent => self.inherited.skipping = true,
        }
    }

    pub fn close(&mut self, name: &[u8]) {
        if self.formula.as_mut().is_some_and(|formula| formula.close(name)) {
            return;
        }
        let hash = FxBuildHasher.hash_one(name);
        for depth in (0..self.stack.len()).rev() {
            if self.stack[depth].name == hash {
                return self.unwind(depth);
            }
            // A stray end tag inside a table must not close what is around the table.
            if self.stack[depth].element == Element::Table {
                return;
            }
        }
    }

    pub fn finish(mut self) -> Result<Document> {
        self.unwind(0);
        self.flush();
        if self.span_budget < 0 {
            return Err(Error::Unreadable(format!("its table spans expand past the limit of {SPAN_BUDGET} bytes")));
        }
        if self.cascade.work > STYLE_BUDGET {
            return Err(Error::Unreadable(format!("its styles take over {STYLE_BUDGET} tests, which is the limit")));
        }
        check_blocks(self.blocks)?;
        if !self.posts.is_empty() {
            self.pieces = posts::arrange(self.posts, &mut self.document);
        }
        Ok(assemble(self.pieces, self.document))
    }

    /// Counts one more thing to keep in memory, and says whether there is room for it.
    fn has_room(&mut self) -> bool {
        self.blocks += 1;
        self.blocks <= MOST_BLOCKS
    }

    /// Forgets all that came before, if this is the best sign so far of where the content is.
    fn enter_content(&mut self, rank: u8) {
        if self.content_rank.is_some_and(|best| best <= rank) {
            return;
        }
        // The lineage stays, as selectors still see the content's ancestors.
        while let Some(open) = self.stack.pop() {
            self.leave(open);
        }
        self.flush();
        self.pieces.clear();
        self.posts.clear();
        self.content_rank = Some(rank);
    }

    /// Closes open elements until `depth` are left.
    fn unwind(&mut self, depth: usize) {
        while self.stack.len() > depth {
            let Some(open) = self.stack.pop() else { break };
            self.lineage.truncate(open.lineage_depth);
            self.leave(open);
        }
    }

    fn leave(&mut self, mut open: Open) {
        if open.effects.has_begun {
            self.end(&mut open);
        }
        self.inherited = open.outer;
    }
}
