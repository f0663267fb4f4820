//! Turns the entries of one archive into pages, by its language and its site's preset.

use super::{Page, PageCache, TextSource};
use crate::deadline::Deadline;
use crate::document::{self, Document, Part, Preset, Sheet, href};
use crate::error::{Error, Result};
use crate::system::{FOR_BOOKS, FOR_CALLS};
use crate::text::Language;
use crate::zim::{Blob, Entry, EntryId, Format, Zim};
use quick_cache::sync::Cache;
use rayon::prelude::*;
use std::borrow::Cow;
use std::sync::Arc;

/// The largest PDF or EPUB that is opened.
pub(super) const BOOK_LIMIT: u64 = 128 << 20;
/// A late answer from a few pages is better than none.
const LOADED_WHEN_LATE: usize = 3;
const MOST_REFRESHES: usize = 5;
const REMEMBERED_BAD_BOOKS: usize = 64;
/// In bytes. The page that a site's scripts draw on has a few words of its own at most.
const LONGEST_APP_TEXT: usize = 200;
const REMEMBERED_APPS: usize = 16;
const REMEMBERED_SHEETS: usize = 256;

/// Turns a PDF, an EPUB or a catalogue into HTML parts, given its MIME type and bytes.
pub type Converter = Box<dyn Fn(&str, &[u8]) -> Result<Vec<Part>> + Send + Sync>;

/// An entry that is not in the cache, and its place among those asked for.
struct Wanted {
    place: usize,
    entry: Entry<'static>,
}

pub struct Reader {
    pub zim: Arc<Zim>,
    pub language: Arc<Language>,
    preset: Arc<Preset>,
    pub(super) sources: Vec<TextSource>,
    cache: Arc<PageCache>,
    converter: Converter,
    /// Why these failed, as finding that out can take a minute.
    bad_books: Cache<EntryId, String>,
    /// By path. `None` for one that the archive lacks.
    sheets: Cache<String, Option<Arc<Sheet>>>,
    /// By path, whether a page that others refresh to is one that scripts draw on.
    apps: Cache<String, bool>,
}

impl Reader {
    pub fn new(
        zim: Arc<Zim>,
        language: Arc<Language>,
        preset: Arc<Preset>,
        sources: Vec<TextSource>,
        cache: Arc<PageCache>,
        converter: Converter,
    ) -> Self {
        let (bad_books, sheets) = (Cache::new(REMEMBERED_BAD_BOOKS), Cache::new(REMEMBERED_SHEETS));
        Reader {
            zim,
            language,
            preset,
            sources,
            cache,
            converter,
            bad_books,
            sheets,
            apps: Cache::new(REMEMBERED_APPS),
        }
    }

    /// The page at `id`, after any directory redirects.
    pub fn page(&self, id: EntryId) -> Result<Arc<Page>> {
        self.pages(&[id], false, &Deadline::never()).remove(0)
    }

    /// Loads pages on all cores, inflating each cluster once. Past the deadline, all but the first few fail.
    pub fn pages(&self, ids: &[EntryId], analyse: bool, deadline: &Deadline) -> Vec<Result<Arc<Page>>> {
        let (mut done, mut wanted) = (Vec::new(), Vec::new());
        for (place, &id) in ids.iter().enumerate() {
            match self.zim.entry(id).and_then(|entry| self.zim.follow(entry)) {
                Ok(entry) => match self.cache.get(self.zim.serial, entry.id) {
                    Some(page) => done.push((place, Ok(page))),
                    None => wanted.push(Wanted { place, entry }),
                },
                Err(error) => done.push((place, Err(error))),
            }
        }
        wanted.sort_by_key(|each| each.entry.location());
        let clusters: Vec<_> =
            wanted.chunk_by(|a, b| a.entry.location().cluster == b.entry.location().cluster).collect();
        let load_all = || -> Vec<_> {
            clusters.into_par_iter().flat_map_iter(|cluster| self.load_cluster(cluster, analyse, deadline)).collect()
        };
        let has_books = wanted.iter().any(|each| self.zim.format(&each.entry) == Some(Format::Book));
        if !wanted.is_empty() {
            done.extend(if has_books || self.has_frames() { &FOR_BOOKS } else { &FOR_CALLS }.run(load_all));
        }
        done.sort_by_key(|(place, _)| *place);
        done.into_iter().map(|(_, page)| page).collect()
    }

    fn load_cluster(&self, wanted: &[Wanted], analyse: bool, deadline: &Deadline) -> Vec<(usize, Result<Arc<Page>>)> {
        let is_needed = wanted.iter().any(|each| each.place < LOADED_WHEN_LATE);
        if deadline.is_cancelled() || deadline.has_passed() && !is_needed {
            return wanted.iter().map(|each| (each.place, Err(Error::Interrupted))).collect();
        }
        let entries = wanted.iter().map(|each| each.entry.clone()).collect();
        let pages = self.parse_cluster(entries, |page| {
            let page = Arc::new(page);
            if analyse {
                page.analysis();
            }
            self.cache.insert(self.zim.serial, page.clone());
            page
        });
        wanted.iter().map(|each| each.place).zip(pages).collect()
    }

    /// Parses entries of one cluster, sorted by blob, and passes each page through `then`.
    pub(crate) fn parse_cluster<T: Send>(
        &self,
        entries: Vec<Entry<'static>>,
        then: impl Fn(Page) -> T + Sync,
    ) -> Vec<Result<T>> {
        let Some(first) = entries.first() else { return Vec::new() };
        let limit = |entry: &Entry| match Format::of(self.zim.mime_type(entry.target)) {
            Some(Format::Book) => BOOK_LIMIT,
            _ => document::SIZE_LIMIT,
        };
        let wanted: Vec<_> = entries.iter().map(|entry| (entry.location().blob, limit(entry))).collect();
        let blobs = self.zim.blobs(first.location().cluster, &wanted);
        entries.into_par_iter().zip(blobs).map(|(entry, blob)| Ok(then(self.parse(entry, &blob?)?))).collect()
    }

    fn parse(&self, entry: Entry<'static>, blob: &Blob) -> Result<Page> {
        let (mime_type, path) = (self.zim.mime_type(entry.target), self.zim.path(&entry));
        let name = self.zim.name_of(&entry).to_string();
        let document = match Format::of(mime_type) {
            Some(Format::Html) => return self.parse_html(entry, path, name, &decode(blob)),
            Some(Format::Book) => {
                let parts = self.convert(entry.id, mime_type, blob)?;
                Document::from_styled_html("", &parts, "", &self.preset, &|_| None)?
            }
            _ if self.zim.is_text(&entry) => Document::from_text(&decode(blob))?,
            _ => return Err(Error::Unreadable("it is a binary file, which has no text".into())),
        };
        Ok(Page::new(entry, path, name, document, self.language.clone()))
    }

    fn parse_html(&self, entry: Entry<'static>, path: String, name: String, html: &str) -> Result<Page> {
        let sheets = |link: &str| self.sheet(&href::join(&path, link).path);
        let mut document = Document::from_styled_html(html, &[], &name, &self.preset, &sheets)?;
        let app = self.app_of(&document, &path)?;
        let gathered = self.gather(&entry, html, app.as_ref().map(|app| app.path.as_str()))?;
        if !gathered.parts.is_empty() {
            document = Document::from_styled_html(html, &gathered.parts, &name, &self.preset, &sheets)?;
        }
        if app.is_some() || !gathered.parts.is_empty() {
            document.redirect = None;
        }
        let mut page = Page::new(entry, path, name, document, self.language.clone());
        (page.route, page.book) = (app.map(|app| app.fragment), gathered.book);
        Ok(page)
    }

    /// Where a page refreshes to, if that is a route of a script and not a section of another page.
    fn app_of(&self, document: &Document, path: &str) -> Result<Option<href::Destination>> {
        let Some(link) = document.redirect.as_deref().filter(|link| !href::is_external(link)) else { return Ok(None) };
        let place = href::join(path, link);
        let may_be_route = place.fragment.contains(['/', '!']) || place.path.ends_with("index.html");
        if place.fragment.is_empty() || !may_be_route {
            return Ok(None);
        }
        if let Some(is_app) = self.apps.get(&place.path) {
            return Ok(is_app.then_some(place));
        }
        let Some(entry) = self.zim.find_target(&place.path)? else { return Ok(Some(place)) };
        let html = self.zim.read(entry.id, document::SIZE_LIMIT)?;
        let target = Document::from_html(&decode(&html), "", &self.preset)?;
        let is_app = target.sections.len() == 1 && target.text.len() <= LONGEST_APP_TEXT;
        self.apps.insert(place.path.clone(), is_app);
        Ok(is_app.then_some(place))
    }

    /// As in a browser, a page is still shown if its sheet is missing or cannot be read.
    fn sheet(&self, path: &str) -> Option<Arc<Sheet>> {
        if let Some(known) = self.sheets.get(path) {
            return known;
        }
        // Only crawled sites keep the query of "site.css?v=2" in the path.
        let spellings = [path, path.split('?').next().unwrap_or(path)];
        let entry = spellings.iter().find_map(|path| self.zim.find(path).ok().flatten());
        let css = entry.and_then(|entry| self.zim.read(entry.id, Sheet::SIZE_LIMIT).ok());
        let sheet = css.map(|css| Arc::new(Sheet::parse(&decode(&css))));
        self.sheets.insert(path.into(), sheet.clone());
        sheet
    }

    pub(super) fn convert(&self, id: EntryId, mime_type: &str, bytes: &[u8]) -> Result<Vec<Part>> {
        if let Some(reason) = self.bad_books.get(&id) {
            return Err(Error::Unreadable(reason));
        }
        let parts = (self.converter)(mime_type, bytes);
        if let Err(error) = &parts {
            self.bad_books.insert(id, error.to_string());
        }
        parts
    }

    /// The page that a person ends up on, after meta refreshes, with the section they point to.
    pub fn destination(&self, mut page: Arc<Page>) -> Result<(Arc<Page>, String)> {
        let mut section = String::new();
        for _ in 0..MOST_REFRESHES {
            let Some(link) = page.document.redirect.as_deref().filter(|link| !href::is_external(link)) else {
                return Ok((page, section));
            };
            let place = href::join(&page.path, link);
            let Some(entry) = self.zim.find(&place.path)? else { return Ok((page, section)) };
            page = self.page(entry.id)?;
            section = place.fragment;
        }
        Err(Error::RedirectLoop)
    }
}

pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Validation alone is several times faster than the lossy conversion.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into)
}
