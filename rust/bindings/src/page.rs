use crate::layout::LaidOut;
use crate::zim::printable;
use openzim_core::document::{self, Block, BlockKind, Definition, Document, LinkKind};
use openzim_core::{page, query};
use pyo3::prelude::*;
use std::sync::Arc;

#[pyclass(frozen, get_all)]
pub struct Section {
    index: usize,
    id: String,
    title: String,
    level: u8,
    parent: u32,
}

#[pyclass(frozen, get_all)]
pub struct Anchor {
    id: String,
    title: String,
    fragment: String,
    is_definition: bool,
}

impl Anchor {
    pub fn of_section(section: &document::Section) -> Self {
        Anchor {
            id: section.id.clone(),
            title: section.title.clone(),
            fragment: section.id.clone(),
            is_definition: false,
        }
    }

    pub fn of_definition(document: &Document, definition: &Definition) -> Self {
        let section = &document.sections[document.blocks[definition.blocks.start as usize].section as usize];
        let fragment = if definition.is_anchored { &definition.id } else { &section.id };
        Anchor {
            id: definition.id.clone(),
            title: document.term_line(definition),
            fragment: fragment.clone(),
            is_definition: true,
        }
    }
}

#[pyclass(frozen)]
pub struct Page(pub Arc<page::Page>);

/// The text, and the start, the end and the header of each table's rows.
type Markdown = (String, Vec<(usize, usize, String)>);

impl Page {
    fn markdown_of(&self, blocks: &[Block], links: bool) -> Markdown {
        let markdown = self.0.document.markdown(blocks, links.then_some(&self.0.path));
        let tables = markdown.tables.into_iter().map(|table| (table.range.start, table.range.end, table.header));
        (markdown.text, tables.collect())
    }
}

#[pymethods]
impl Page {
    #[getter]
    fn id(&self) -> u32 {
        self.0.entry.id
    }

    #[getter]
    fn path(&self) -> &str {
        &self.0.path
    }

    #[getter]
    fn title(&self) -> String {
        printable(self.0.entry.title())
    }

    #[getter]
    fn name(&self) -> String {
        printable(&self.0.name)
    }

    #[getter]
    fn is_navigation(&self) -> bool {
        self.0.analysis().is_navigation
    }

    #[getter]
    fn is_redirect(&self) -> bool {
        self.0.document.redirect.is_some()
    }

    #[getter]
    fn is_shell(&self) -> bool {
        self.0.document.is_shell()
    }

    #[getter]
    fn route(&self) -> Option<&str> {
        self.0.route.as_deref()
    }

    #[getter]
    fn book(&self) -> Option<&str> {
        self.0.book.as_deref()
    }

    #[getter]
    fn is_disambiguation(&self) -> bool {
        self.0.document.is_disambiguation
    }

    #[getter]
    fn is_question_page(&self) -> bool {
        self.0.document.is_question_page()
    }

    fn metadata(&self) -> Vec<(&'static str, String)> {
        self.0.document.metadata.clone()
    }

    fn sections(&self) -> Vec<Section> {
        let sections = self.0.document.sections.iter().enumerate().skip(1);
        sections
            .map(|(index, s)| Section {
                index,
                id: s.id.clone(),
                title: s.title.clone(),
                level: s.level,
                parent: s.parent,
            })
            .collect()
    }

    #[pyo3(signature = (section=None, *, subsections=true, links=false))]
    fn markdown(&self, section: Option<usize>, subsections: bool, links: bool) -> Markdown {
        let document = &self.0.document;
        let blocks = section.map_or(&document.blocks[..], |section| document.section_blocks(section, subsections));
        self.markdown_of(blocks, links)
    }

    #[pyo3(signature = (id, *, links=false))]
    fn definition(&self, id: &str, links: bool) -> Option<(Anchor, Markdown)> {
        let document = &self.0.document;
        let definition = document.definition_named(id)?;
        let blocks = &document.blocks[definition.blocks.start as usize..definition.blocks.end as usize];
        Some((Anchor::of_definition(document, definition), self.markdown_of(blocks, links)))
    }

    fn layout(&self) -> Vec<LaidOut> {
        self.0.document.layout(&self.0.path).into_iter().map(LaidOut::from).collect()
    }

    fn lead(&self, most_blocks: Option<usize>) -> String {
        self.0.document.lead(most_blocks.unwrap_or(usize::MAX))
    }

    fn infobox(&self) -> Vec<(&str, &str)> {
        let document = &self.0.document;
        let rows = document.facts.iter().filter(|fact| document.blocks[fact.block as usize].kind == BlockKind::Fact);
        rows.map(|fact| (document.label(fact), document.value(fact))).collect()
    }

    fn links(&self, kind: &str) -> Vec<(&str, &str, Option<String>)> {
        let links = self.0.document.links().filter(|link| link.kind().name() == kind);
        links.map(|link| (link.href, link.text, link.path(&self.0.path))).collect()
    }

    fn link_totals(&self) -> Vec<(&'static str, usize)> {
        let mut totals = [0; LinkKind::ALL.len()];
        for link in self.0.document.links() {
            totals[link.kind() as usize] += 1;
        }
        LinkKind::ALL.iter().map(|&kind| (kind.name(), totals[kind as usize])).collect()
    }

    fn choices(&self) -> Vec<(String, &str)> {
        self.0.document.choices(&self.0.path)
    }

    #[getter]
    fn lead_chunk(&self) -> Option<u32> {
        self.0.lead_chunk().map(|chunk| chunk.range.start)
    }

    fn text_to_embed(&self, chunk: u32) -> String {
        self.0.chunk_at(chunk).map(|chunk| self.0.text_to_embed(chunk)).unwrap_or_default()
    }

    fn has_words(&self, words: Vec<String>) -> bool {
        self.0.has_words(&words)
    }

    fn has_as_typed(&self, text: &str) -> bool {
        query::has_as_typed(self.0.entry.title(), text) || query::has_as_typed(&self.0.document.text, text)
    }

    fn completions(&self, prefix: &str) -> Vec<String> {
        query::completions(&self.0.document.text, prefix)
    }
}
