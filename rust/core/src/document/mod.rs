//! What does a page say?
//!
//! One pass turns HTML into a [`Document`]. Markdown, outlines, links and passages are views of it.

mod assemble;
mod builder;
mod choices;
mod css;
mod definitions;
mod elements;
pub mod href;
mod html;
pub mod layout;
mod links;
mod markdown;
mod marker;
mod mathml;
mod posts;
mod preset;
mod run;
mod symbol_fonts;
mod table;
mod tag;

pub use css::Sheet;
pub use definitions::Definition;
pub use links::{Link, LinkKind, Reference, name_key};
pub use markdown::{Markdown, TableRows};
pub use posts::POST_LEVEL;
pub use preset::{Preset, Role};

use crate::error::{Error, Result};
use std::ops::Range;
use std::sync::Arc;

/// The most HTML or text that one document may hold.
pub const SIZE_LIMIT: u64 = 32 << 20;
const MOST_BLOCKS: usize = 500_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Heading,
    Paragraph,
    Item,
    Code,
    /// An infobox row, as `- label: value`.
    Fact,
    /// A table's column names, with the rule below them.
    Header,
    Row,
    /// A caption, a hatnote or a comment: part of the page, but not of its argument.
    Aside,
    /// An entry in a list of sources, or a post's tags: never a passage.
    Source,
}

/// A stretch of [`Document::text`].
#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub section: u32,
    pub range: Range<u32>,
    /// Where its own words start, after any marker or fence.
    pub text_start: u32,
    /// The innermost one that it is in.
    pub definition: Option<u32>,
    /// Whether it opens an item of a list whose order counts.
    pub is_step: bool,
}

/// A row of an infobox, or of a table in the lead. A label without a value heads the rows below it.
#[derive(Clone, Debug)]
pub struct Fact {
    pub block: u32,
    label: Range<u32>,
    value: Range<u32>,
}

/// Section 0 is the lead. It has level 1, and no id or title.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub id: String,
    pub title: String,
    pub level: u8,
    pub parent: u32,
    pub first_block: u32,
}

#[derive(Clone, Debug)]
struct Mark {
    /// The link's text. Empty for media.
    range: Range<u32>,
    /// In [`Document::targets`], as is `alt`.
    href: Range<u32>,
    alt: Option<Range<u32>>,
}

/// Finds the style sheet that a page links to by this `href`.
pub type LinkedSheets<'a> = &'a dyn Fn(&str) -> Option<Arc<Sheet>>;

/// A page or a chapter of a book, or text that a page gets from another file, already in HTML.
#[derive(Default)]
pub struct Part {
    pub id: String,
    /// Without one, it opens no section.
    pub title: String,
    pub html: String,
    /// The path that its links start from, if that is not the page's.
    pub base: Option<String>,
}

#[derive(Debug, Default)]
pub struct Document {
    /// Markdown without link markup.
    pub text: String,
    pub blocks: Vec<Block>,
    pub sections: Vec<Section>,
    pub definitions: Vec<Definition>,
    pub facts: Vec<Fact>,
    marks: Vec<Mark>,
    targets: String,
    /// Where a meta refresh sends the reader.
    pub redirect: Option<String>,
    pub is_disambiguation: bool,
    has_scripts: bool,
    /// The page's description, keywords and author, from its `<meta>` elements.
    pub metadata: Vec<(&'static str, String)>,
    /// Of a question on a Q&A site.
    pub tags: Vec<String>,
    pub score: Option<i64>,
}

pub(crate) fn to_usize(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Document {
    /// A first heading that only repeats `title` is left out.
    ///
    /// ```
    /// use openzim_core::document::{Document, Preset};
    /// let page = Document::from_html("<h1>Ice</h1><p>H<sub>2</sub>O<h2>Uses</h2>", "Ice", &Preset::default());
    /// assert_eq!(page.unwrap().text, "H₂O\n\n## Uses");
    /// ```
    pub fn from_html(html: &str, title: &str, preset: &Preset) -> Result<Self> {
        Self::from_styled_html(html, &[], title, preset, &|_| None)
    }

    /// A page's own HTML, and then its parts. A book has only those.
    pub fn from_styled_html(
        html: &str,
        parts: &[Part],
        title: &str,
        preset: &Preset,
        sheets: LinkedSheets,
    ) -> Result<Self> {
        check_size(html.len() + parts.iter().map(|part| part.html.len()).sum::<usize>())?;
        let mut builder = builder::Builder::new(preset, title, sheets);
        html::feed(html, &mut builder);
        for part in parts {
            builder.start_part(part);
            html::feed(&part.html, &mut builder);
        }
        let mut document = builder.finish()?;
        document.is_disambiguation |= document.offers_choices(title);
        Ok(document)
    }

    /// Blank lines separate the paragraphs of plain text.
    pub fn from_text(text: &str) -> Result<Self> {
        check_size(text.len())?;
        let (mut pieces, mut run) = (Vec::new(), run::Run::default());
        for line in text.trim_start_matches('\u{FEFF}').lines().chain([""]) {
            if !line.trim().is_empty() {
                run.push_verbatim(line);
                run.text.push('\n');
            } else if !run.text.is_empty() {
                run.trim_end();
                pieces.push(run::Piece::new(BlockKind::Paragraph, std::mem::take(&mut run)));
                check_blocks(pieces.len())?;
            }
        }
        Ok(assemble::assemble(pieces, Document::default()))
    }

    pub fn block_text(&self, block: &Block) -> &str {
        &self.text[to_usize(&block.range)]
    }

    pub fn label(&self, fact: &Fact) -> &str {
        &self.text[to_usize(&fact.label)]
    }

    pub fn value(&self, fact: &Fact) -> &str {
        &self.text[to_usize(&fact.value)]
    }

    /// Whether it has no text, or only the few words that stand in until a script has drawn it.
    pub fn is_shell(&self) -> bool {
        const LONGEST_PLACEHOLDER: usize = 80;
        self.text.is_empty() || self.has_scripts && self.text.len() <= LONGEST_PLACEHOLDER
    }

    pub fn is_question_page(&self) -> bool {
        self.score.is_some()
    }

    /// The header of the table that the block with this number is a row of.
    pub fn header_of(&self, block: usize) -> Option<&Block> {
        let is_row = |block: &Block| block.kind == BlockKind::Row;
        if !is_row(&self.blocks[block]) {
            return None;
        }
        self.blocks[..block].iter().rfind(|above| !is_row(above)).filter(|above| above.kind == BlockKind::Header)
    }

    /// The blocks of a section after its heading. The lead has neither a heading nor subsections.
    pub fn section_blocks(&self, number: usize, subsections: bool) -> &[Block] {
        let Some(section) = self.sections.get(number) else { return &[] };
        let is_lead = number == 0;
        let is_inside = |other: &Section| subsections && !is_lead && other.level > section.level;
        let next = self.sections[number + 1..].iter().find(|other| !is_inside(other));
        let start = if is_lead { 0 } else { section.first_block as usize + 1 };
        &self.blocks[start..next.map_or(self.blocks.len(), |next| next.first_block as usize)]
    }

    pub fn heap_size(&self) -> usize {
        /// With its id and title. A definition takes about as much.
        const SECTION_BYTES: usize = 128;
        let lists = size_of_val(&*self.blocks) + size_of_val(&*self.marks) + size_of_val(&*self.facts);
        self.text.len() + self.targets.len() + lists + SECTION_BYTES * (self.sections.len() + self.definitions.len())
    }
}

fn check_blocks(count: usize) -> Result<()> {
    if count > MOST_BLOCKS {
        return Err(Error::Unreadable(format!(
            "it has over {MOST_BLOCKS} blocks, cells and links, which is the limit"
        )));
    }
    Ok(())
}

fn check_size(len: usize) -> Result<()> {
    if len as u64 > SIZE_LIMIT {
        return Err(Error::Unreadable(format!("it holds {len} bytes of text, over the limit of {SIZE_LIMIT}")));
    }
    Ok(())
}

#[cfg(test)]
mod tests;
