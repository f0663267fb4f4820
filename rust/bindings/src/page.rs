use crate::Outcome;
use crate::archive::Preset;
use openzim_core::archive;
use openzim_core::document::{Document, Kind, LinkKind};
use openzim_core::rank;
use pyo3::prelude::*;
use std::sync::Arc;

#[pyfunction]
pub fn parse_html(py: Python, html: &str, preset: &Preset) -> Outcome<String> {
    Ok(py.detach(|| Document::from_html(html, "", &preset.0))?.text)
}

#[pyclass(frozen, get_all)]
pub struct Section {
    index: usize,
    id: String,
    title: String,
    level: u8,
    parent: u32,
}

#[pyclass(frozen)]
pub struct Page(pub Arc<archive::Page>);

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
        self.0.entry.title().chars().filter(|c| !c.is_control()).collect()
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
    fn is_post(&self) -> bool {
        self.0.document.score.is_some()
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
    fn markdown(&self, section: Option<usize>, subsections: bool, links: bool) -> String {
        let document = &self.0.document;
        let blocks = section.map_or(&document.blocks[..], |section| document.section_blocks(section, subsections));
        document.markdown(blocks, links.then_some(&self.0.path))
    }

    fn lead(&self) -> Vec<&str> {
        self.0.document.lead().into_iter().map(|block| self.0.document.block_text(block)).collect()
    }

    fn facts(&self) -> Vec<&str> {
        let facts = self.0.document.blocks.iter().filter(|block| block.kind == Kind::Fact);
        facts.map(|block| self.0.document.block_text(block)).collect()
    }

    fn links(&self, kind: &str) -> Vec<(&str, &str, Option<String>)> {
        let links = self.0.document.links().filter(|link| link.kind().name() == kind);
        links.map(|link| (link.href, link.text, link.path(&self.0.path))).collect()
    }

    fn link_totals(&self) -> Vec<(&'static str, usize)> {
        let mut totals = LinkKind::ALL.map(|kind| (kind.name(), 0));
        self.0.document.links().for_each(|link| totals[link.kind() as usize].1 += 1);
        totals.into()
    }

    fn choices(&self) -> Vec<(String, &str)> {
        self.0.document.choices(&self.0.path)
    }

    fn has_as_typed(&self, text: &str) -> bool {
        rank::has_as_typed(self.0.entry.title(), text) || rank::has_as_typed(&self.0.document.text, text)
    }

    fn completions(&self, prefix: &str) -> Vec<String> {
        rank::completions(&self.0.document.text, prefix)
    }
}
