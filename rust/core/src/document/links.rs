//! Where does a page point?

use super::href;
use super::{Block, BlockKind, Document, to_usize};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rustc_hash::FxBuildHasher;
use std::borrow::Cow;
use std::hash::BuildHasher;

/// What would end a Markdown link early.
const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'<').add(b'>').add(b'\\');
// These were set by judgement, and checked on the documentation of Python, Git, Rust and SQLite.
const FEWEST_LINKS_OF_AN_INDEX: usize = 15;
const LINKED_SHARE_OF_AN_INDEX: f32 = 0.6;
const MOST_PROSE_OF_AN_INDEX: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    Internal,
    External,
    Media,
    /// To a place on the same page.
    Anchor,
}

impl LinkKind {
    pub const ALL: [LinkKind; 4] = [Self::Internal, Self::External, Self::Media, Self::Anchor];

    pub fn name(self) -> &'static str {
        match self {
            Self::Internal => "internal",
            Self::External => "external",
            Self::Media => "media",
            Self::Anchor => "anchor",
        }
    }
}

pub struct Link<'a> {
    pub href: &'a str,
    /// For media, the alternative text.
    pub text: &'a str,
    pub(super) is_media: bool,
    pub(super) offset: usize,
}

impl Link<'_> {
    pub fn kind(&self) -> LinkKind {
        match self.href {
            _ if self.is_media => LinkKind::Media,
            target if target.is_empty() || target.starts_with('#') => LinkKind::Anchor,
            target if href::is_external(target) => LinkKind::External,
            _ => LinkKind::Internal,
        }
    }

    /// The path in the archive that it leads to from the page at `base`.
    pub fn path(&self, base: &str) -> Option<String> {
        let href::Destination { path, fragment } =
            (!href::is_external(self.href)).then(|| href::join(base, self.href))?;
        // All of a script's routes are on one page, so the page alone says nothing.
        Some(if fragment.starts_with('/') && self.href.starts_with('/') { format!("{path}#{fragment}") } else { path })
    }

    /// A Markdown destination that can be passed back as an entry path.
    pub(super) fn destination(&self, base: &str) -> String {
        let mut target = self.href.to_string();
        if matches!(self.kind(), LinkKind::Internal | LinkKind::Media) && !href::is_external(self.href) {
            let href::Destination { path, fragment } = href::join(base, self.href);
            target = if fragment.is_empty() { path } else { format!("{path}#{fragment}") };
        }
        if target.contains(|c: char| c.is_ascii_control() || matches!(c, ' ' | '<' | '>' | '\\')) {
            let encode = |c: char| {
                if c.is_ascii() { utf8_percent_encode(&c.to_string(), UNSAFE).to_string() } else { c.into() }
            };
            target = target.chars().map(encode).collect();
        }
        if !is_balanced(&target, b'(', b')') {
            target = target.replace('(', "%28").replace(')', "%29");
        }
        target
    }
}

/// A link to one place in a page of the archive, as the [`name_key`]s of both.
pub struct Reference {
    /// `None` for the page that it is on.
    pub page: Option<u32>,
    pub anchor: u32,
}

/// Stands for an anchor, or for the last part of a path. That tells a few pages apart, and needs no resolving.
pub fn name_key(name: &str) -> u32 {
    FxBuildHasher.hash_one(name.rsplit('/').next()) as u32
}

fn is_balanced(text: &str, open: u8, close: u8) -> bool {
    let mut depth = 0;
    for at in memchr::memchr2_iter(open, close, text.as_bytes()) {
        depth += if text.as_bytes()[at] == open { 1 } else { -1 };
        if depth < 0 {
            return false;
        }
    }
    depth == 0
}

/// A link's text, such that it cannot end the link or start another.
pub(super) fn escaped(text: &str) -> Cow<'_, str> {
    if is_balanced(text, b'[', b']') && !text.contains("](") && !text.ends_with('\\') {
        return text.into();
    }
    text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").into()
}

impl Document {
    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        self.marks.iter().map(|mark| Link {
            href: &self.targets[to_usize(&mark.href)],
            text: mark
                .alt
                .as_ref()
                .map_or_else(|| self.text.get(to_usize(&mark.range)).unwrap_or(""), |alt| &self.targets[to_usize(alt)]),
            is_media: mark.alt.is_some(),
            offset: mark.range.start as usize,
        })
    }

    pub fn references(&self) -> Vec<Reference> {
        let reference = |link: Link| {
            let (path, anchor) = link.href.split_once('#').filter(|_| !href::is_external(link.href))?;
            let page = (!path.is_empty()).then(|| name_key(path));
            Some(Reference { page, anchor: name_key(anchor) })
        };
        self.links().filter_map(reference).collect()
    }

    /// For each block, how many of its bytes are the text of links.
    pub fn linked_bytes(&self) -> Vec<u32> {
        let mut marks = self.marks.iter().peekable();
        let in_block = |block: &Block| {
            std::iter::from_fn(|| marks.next_if(|mark| mark.range.start < block.range.end))
                .map(|mark| mark.range.len() as u32)
                .sum()
        };
        self.blocks.iter().map(in_block).collect()
    }

    /// Whether it is an index or a table of contents: most of its text is links, and hardly any is prose or data.
    pub fn is_navigation(&self, linked_bytes: &[u32]) -> bool {
        let (mut linked, mut total, mut prose) = (0.0, 0.0, 0.0);
        if self.marks.len() < FEWEST_LINKS_OF_AN_INDEX {
            return false;
        }
        for (block, &links) in self.blocks.iter().zip(linked_bytes) {
            let (links, len) = (links as f32, (block.range.end - block.text_start) as f32);
            linked += links;
            total += len;
            if block.kind == BlockKind::Row
                || block.kind == BlockKind::Paragraph && links < LINKED_SHARE_OF_AN_INDEX * len
            {
                prose += len;
            }
        }
        linked > LINKED_SHARE_OF_AN_INDEX * total && prose < MOST_PROSE_OF_AN_INDEX * total
    }

    /// What a disambiguation page offers: the first link of each list item, with the item's text.
    pub fn choices(&self, base: &str) -> Vec<(String, &str)> {
        let mut links = self.links().filter(|link| link.kind() == LinkKind::Internal).peekable();
        let mut found = Vec::new();
        for block in self.blocks.iter().filter(|block| block.kind == BlockKind::Item) {
            while links.next_if(|link| link.offset < block.range.start as usize).is_some() {}
            let first = links.peek().filter(|link| link.offset < block.range.end as usize);
            if let Some(path) = first.and_then(|link| link.path(base)) {
                found.push((path, &self.text[to_usize(&(block.text_start..block.range.end))]));
            }
        }
        found
    }
}
