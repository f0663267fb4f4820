use crate::zim::printable_title;
use openzim_core::document::{BlockKind, LinkKind};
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

#[pyclass(frozen)]
pub struct Page(pub Arc<page::Page>);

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
        printable_title(&self.0.entry)
    }

    #[getter]
    fn is_redirect(&self) -> bool {
        self.0.document.redirect.is_some()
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
    fn markdown(
        &self,
        section: Option<usize>,
        subsections: bool,
        links: bool,
    ) -> (String, Vec<(usize, usize, String)>) {
        let document = &self.0.document;
        let blocks = section.map_or(&document.blocks[..], |section| document.section_blocks(section, subsections));
        let markdown = document.markdown(blocks, links.then_some(&self.0.path));
        let tables = markdown.tables.into_iter().map(|table| (table.range.start, table.range.end, table.header));
        (markdown.text, tables.collect())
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

    fn has_as_typed(&self, text: &str) -> bool {
        query::has_as_typed(self.0.entry.title(), text) || query::has_as_typed(&self.0.document.text, text)
    }

    fn completions(&self, prefix: &str) -> Vec<String> {
        query::completions(&self.0.document.text, prefix)
    }
}
