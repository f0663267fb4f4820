use crate::deadline::Deadline;
use crate::page::Page;
use crate::text::Language;
use crate::zim::{Entry, Zim};
use crate::{Outcome, value_or_exception};
use openzim_core::document::{self, Part};
use openzim_core::error::Error;
use openzim_core::page;
use openzim_core::zim::EntryId;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::sync::Arc;

#[pyclass(frozen)]
pub struct Preset(pub Arc<document::Preset>);

#[pymethods]
impl Preset {
    #[new]
    fn new(roles: Vec<(String, Vec<String>)>) -> Outcome<Self> {
        Ok(Preset(Arc::new(document::Preset::new(&roles)?)))
    }
}

#[pyfunction]
pub fn parse_html(py: Python, html: &str, preset: &Preset) -> Outcome<String> {
    Ok(py.detach(|| document::Document::from_html(html, "", &preset.0))?.text)
}

#[pyclass(frozen)]
pub struct PageCache(Arc<page::PageCache>);

#[pymethods]
impl PageCache {
    #[new]
    fn new(max_bytes: u64) -> Self {
        PageCache(Arc::new(page::PageCache::new(max_bytes)))
    }

    fn stats(&self) -> (usize, u64, u64, u64) {
        self.0.stats()
    }
}

#[pyclass(frozen)]
pub struct Reader(pub Arc<page::Reader>);

#[derive(FromPyObject)]
struct TextSource {
    page: String,
    file: Option<String>,
    key: Option<String>,
    format: String,
    hidden_sections: Vec<String>,
}

impl TextSource {
    fn into_core(self) -> Result<page::TextSource, Error> {
        let TextSource { page, file, key, format, hidden_sections } = self;
        Ok(page::TextSource { page, file, key, format: page::SourceFormat::named(&format)?, hidden_sections })
    }
}

fn converter(convert: Py<PyAny>) -> page::Converter {
    Box::new(move |mime_type: &str, bytes: &[u8]| {
        Python::attach(|py| {
            let parts = convert.call1(py, (mime_type, PyBytes::new(py, bytes)));
            let parts = parts.and_then(|parts| parts.extract::<Vec<(String, String, String)>>(py));
            let parts = parts.map_err(|error| Error::Unreadable(error.value(py).to_string()))?;
            Ok(parts.into_iter().map(|(id, title, html)| Part { id, title, html, base: None }).collect())
        })
    })
}

#[pymethods]
impl Reader {
    #[new]
    fn new(
        zim: &Zim,
        language: &Language,
        preset: &Preset,
        sources: Vec<TextSource>,
        cache: &PageCache,
        convert: Py<PyAny>,
    ) -> Outcome<Self> {
        Ok(Reader(Arc::new(page::Reader::new(
            zim.0.clone(),
            language.0.clone(),
            preset.0.clone(),
            sources.into_iter().map(TextSource::into_core).collect::<Result<_, _>>()?,
            cache.0.clone(),
            converter(convert),
        ))))
    }

    fn page(&self, py: Python, id: EntryId) -> Outcome<Page> {
        Ok(Page(py.detach(|| self.0.page(id))?))
    }

    fn pages(&self, py: Python, ids: Vec<EntryId>, analyse: bool, deadline: &Deadline) -> PyResult<Vec<Py<PyAny>>> {
        let pages = py.detach(|| self.0.pages(&ids, analyse, &deadline.0));
        pages.into_iter().map(|page| value_or_exception(py, page.map(Page))).collect()
    }

    fn destination(&self, py: Python, page: &Page) -> Outcome<(Page, Entry, String)> {
        let (page, section) = py.detach(|| self.0.destination(page.0.clone()))?;
        let entry = Entry::new(&self.0.zim, &page.entry);
        Ok((Page(page), entry, section))
    }
}
