//! What does an entry say? Joins a ZIM file to its language, its preset and the document cache.

use crate::document::{self, Document, Part, Preset, Sheet};
use crate::error::{Error, Result};
use crate::paths;
use crate::rank::Analysis;
use crate::text::Language;
use crate::titles::TitleIndex;
use crate::zim::{Blob, Entry, EntryId, Target, Zim};
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, LazyLock, OnceLock, RwLock};

/// The largest PDF or EPUB that is opened.
const BOOK_LIMIT: u64 = 128 << 20;
const MOST_REFRESHES: usize = 5;

/// A book can take a minute to convert, and must not hold the threads that every other call needs.
static BOOK_THREADS: LazyLock<Option<rayon::ThreadPool>> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().build().ok());

/// Turns a PDF or an EPUB into HTML parts, given its MIME type and bytes.
pub type Converter = Box<dyn Fn(&str, &[u8]) -> Result<Vec<Part>> + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Html,
    Text,
    Book,
}

impl Format {
    /// `None` for what has no prose, such as images and scripts.
    pub fn of(mime_type: &str) -> Option<Self> {
        match mime_type {
            "text/html" | "application/xhtml+xml" => Some(Self::Html),
            "text/plain" | "text/markdown" => Some(Self::Text),
            "application/pdf" | "application/epub+zip" => Some(Self::Book),
            _ => None,
        }
    }
}

/// A parsed entry. Its terms are worked out when a question first needs them.
pub struct Page {
    pub entry: Entry<'static>,
    pub path: String,
    pub document: Document,
    pub language: Arc<Language>,
    analysis: OnceLock<Analysis>,
}

impl Page {
    pub fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| Analysis::new(self.entry.title(), &self.document, &self.language))
    }
}

#[derive(Clone)]
struct ByMemory;

impl Weighter<(u64, EntryId), Arc<Page>> for ByMemory {
    fn weight(&self, _: &(u64, EntryId), page: &Arc<Page>) -> u64 {
        // The analysis comes later and is about as large as the text.
        (512 + page.document.heap_size() + page.document.text.len()) as u64
    }
}

pub struct PageCache(Cache<(u64, EntryId), Arc<Page>, ByMemory>);

impl PageCache {
    pub fn new(bytes: u64) -> Self {
        // Few estimated items mean few shards, so that the longest pages still fit in one.
        PageCache(Cache::with_weighter(128, bytes, ByMemory))
    }

    /// Pages, bytes, hits and misses.
    pub fn stats(&self) -> (usize, u64, u64, u64) {
        (self.0.len(), self.0.weight(), self.0.hits(), self.0.misses())
    }
}

pub struct Archive {
    pub zim: Arc<Zim>,
    pub language: Arc<Language>,
    preset: Arc<Preset>,
    cache: Arc<PageCache>,
    converter: Converter,
    /// Why these failed, as finding that out can take a minute.
    bad_books: Cache<EntryId, String>,
    /// By path. `None` for one that the archive lacks.
    sheets: Cache<String, Option<Arc<Sheet>>>,
    titles: RwLock<Option<Arc<TitleIndex>>>,
    /// How often each change of spelling has found a path here.
    pub(crate) successes: [AtomicU32; paths::Change::Case as usize + 1],
}

impl Archive {
    pub fn new(
        zim: Arc<Zim>,
        language: &str,
        preset: Arc<Preset>,
        cache: Arc<PageCache>,
        converter: Converter,
    ) -> Self {
        Archive {
            zim,
            language: Language::get(language),
            preset,
            cache,
            converter,
            bad_books: Cache::new(64),
            sheets: Cache::new(256),
            titles: RwLock::default(),
            successes: Default::default(),
        }
    }

    pub fn titles(&self) -> Option<Arc<TitleIndex>> {
        self.titles.read().expect("no panic under this lock").clone()
    }

    pub fn set_titles(&self, index: Option<Arc<TitleIndex>>) {
        *self.titles.write().expect("no panic under this lock") = index;
    }

    /// The page at `id`, after any directory redirects.
    pub fn page(&self, id: EntryId) -> Result<Arc<Page>> {
        self.pages(&[id], false).remove(0)
    }

    /// Loads pages on all cores, inflating each cluster once.
    pub fn pages(&self, ids: &[EntryId], analyse: bool) -> Vec<Result<Arc<Page>>> {
        let (mut done, mut missing) = (Vec::new(), Vec::new());
        for (at, &id) in ids.iter().enumerate() {
            let cached = |id| self.cache.0.get(&(self.zim.serial, id));
            match self.zim.entry(id).and_then(|entry| self.zim.follow(entry)) {
                Ok(entry) => match cached(entry.id) {
                    Some(page) => done.push((at, Ok(page))),
                    None => missing.push((at, entry)),
                },
                Err(error) => done.push((at, Err(error))),
            }
        }
        missing.sort_by_key(|(_, entry)| location(entry));
        let load = |group: &[(usize, Entry<'static>)]| -> Vec<_> {
            let entries: Vec<_> = group.iter().map(|(_, entry)| entry.clone()).collect();
            let pages = self.parse_cluster(entries, |page| {
                let page = Arc::new(page);
                if analyse {
                    page.analysis();
                }
                self.cache.0.insert((self.zim.serial, page.entry.id), page.clone());
                page
            });
            group.iter().map(|(at, _)| *at).zip(pages).collect()
        };
        let groups: Vec<_> = missing.chunk_by(|a, b| location(&a.1).0 == location(&b.1).0).collect();
        let load_all = || groups.into_par_iter().flat_map_iter(load).collect::<Vec<_>>();
        let has_books = missing.iter().any(|(_, entry)| self.zim.format(entry) == Some(Format::Book));
        done.extend(match has_books.then(|| BOOK_THREADS.as_ref()).flatten() {
            Some(pool) => pool.install(load_all),
            None => load_all(),
        });
        done.sort_by_key(|(at, _)| *at);
        done.into_iter().map(|(_, page)| page).collect()
    }

    /// Parses entries of one cluster, sorted by blob, and passes each page through `then`.
    pub(crate) fn parse_cluster<T: Send>(
        &self,
        entries: Vec<Entry<'static>>,
        then: impl Fn(Page) -> T + Sync,
    ) -> Vec<Result<T>> {
        let Some(cluster) = entries.first().map(|entry| location(entry).0) else { return Vec::new() };
        let limit = |entry: &Entry| match Format::of(self.zim.mime_type(entry.target)) {
            Some(Format::Book) => BOOK_LIMIT,
            _ => document::SIZE_LIMIT,
        };
        let wanted: Vec<_> = entries.iter().map(|entry| (location(entry).1, limit(entry))).collect();
        let blobs = self.zim.blobs(cluster, &wanted);
        entries.into_par_iter().zip(blobs).map(|(entry, blob)| Ok(then(self.parse(entry, &blob?)?))).collect()
    }

    fn parse(&self, entry: Entry<'static>, blob: &Blob) -> Result<Page> {
        let mime_type = self.zim.mime_type(entry.target);
        let path = self.zim.path(&entry);
        let document = match Format::of(mime_type) {
            Some(Format::Html) => {
                let sheets = |href: &str| self.sheet(&paths::join(&path, href).0);
                Document::from_styled_html(&decode(blob), entry.title(), &self.preset, &sheets)?
            }
            Some(Format::Book) => Document::from_parts(&self.convert(entry.id, mime_type, blob)?, &self.preset)?,
            _ if self.zim.is_text(&entry) => Document::from_text(&decode(blob))?,
            _ => return Err(Error::Unreadable("it is a binary file, which has no text".into())),
        };
        Ok(Page { entry, path, document, language: self.language.clone(), analysis: OnceLock::new() })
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

    fn convert(&self, id: EntryId, mime_type: &str, bytes: &[u8]) -> Result<Vec<Part>> {
        if let Some(reason) = self.bad_books.get(&id) {
            return Err(Error::Unreadable(reason));
        }
        (self.converter)(mime_type, bytes).inspect_err(|error| self.bad_books.insert(id, error.to_string()))
    }

    /// The page that a reader ends up on, after meta refreshes, with the section they point to.
    pub fn destination(&self, mut page: Arc<Page>) -> Result<(Arc<Page>, String)> {
        let mut section = String::new();
        for _ in 0..MOST_REFRESHES {
            let Some(href) = page.document.redirect.as_deref().filter(|href| !paths::is_external(href)) else {
                return Ok((page, section));
            };
            let (path, fragment) = paths::join(&page.path, href);
            let Some(entry) = self.zim.find(&path)? else { return Ok((page, section)) };
            (page, section) = (self.page(entry.id)?, fragment);
        }
        Err(Error::RedirectLoop)
    }

    /// Every entry that has prose, grouped by cluster in the order of the file.
    pub(crate) fn documents_by_cluster(&self, formats: &[Format]) -> Result<Vec<Vec<EntryId>>> {
        let mut found = Vec::new();
        self.zim.scan(0..self.zim.entry_count, |entry| {
            if self.zim.format(&entry).is_some_and(|format| formats.contains(&format)) {
                found.push((location(&entry), entry.id));
            }
            Ok(())
        })?;
        found.sort_unstable();
        Ok(found.chunk_by(|a, b| a.0.0 == b.0.0).map(|group| group.iter().map(|(_, id)| *id).collect()).collect())
    }
}

impl Zim {
    /// The stored size of each path that lies in the first `most_clusters` clusters that they touch.
    pub fn sizes(&self, paths: &[String], most_clusters: usize) -> Result<Vec<Option<u32>>> {
        let (mut places, mut clusters) = (Vec::new(), FxHashSet::default());
        for path in paths {
            let place = self.find(path)?.map(|entry| location(&entry));
            clusters.extend(place.map(|(cluster, _)| cluster));
            if clusters.len() > most_clusters {
                break;
            }
            places.push(place);
        }
        let size = |(cluster, blob)| self.blob_sizes(cluster).ok()?.get(blob as usize).copied();
        Ok(places.into_par_iter().with_min_len(16).map(|place| place.and_then(size)).collect())
    }

    /// The bytes of an entry, after any redirects.
    pub fn read(&self, id: EntryId, limit: u64) -> Result<Blob> {
        match self.follow(self.entry(id)?)?.target {
            Target::Stored { cluster, blob, .. } => self.blob(cluster, blob, limit),
            _ => Err(Error::Unreadable("it has no content".into())),
        }
    }

    /// Metadata is text unless it is a picture, whatever its type: some scrapers write `undefined`.
    pub fn is_text(&self, entry: &Entry) -> bool {
        let mime_type = self.mime_type(entry.target);
        if entry.namespace == b'M' {
            return !mime_type.starts_with("image/") && !entry.name.starts_with("Illustration_");
        }
        mime_type.starts_with("text/") || ["json", "javascript", "xml"].iter().any(|end| mime_type.ends_with(end))
    }

    pub fn has_books(&self) -> bool {
        self.mime_types().any(|mime_type| Format::of(mime_type) == Some(Format::Book))
    }

    /// The format of an entry that is part of the content. Metadata and layout files have none.
    pub fn format(&self, entry: &Entry) -> Option<Format> {
        let format = Format::of(self.mime_type(entry.target))?;
        // Old archives keep their PDFs and EPUBs among the images.
        let is_content = entry.namespace == self.content_namespace() || format == Format::Book;
        (is_content && !entry.name.starts_with("_zim_static/")).then_some(format)
    }
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Validation alone is several times faster than the lossy conversion.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into)
}

/// Cluster and blob. What has no content sorts last, and fails when it is read.
fn location(entry: &Entry) -> (u32, u32) {
    match entry.target {
        Target::Stored { cluster, blob, .. } => (cluster, blob),
        _ => (u32::MAX, 0),
    }
}
