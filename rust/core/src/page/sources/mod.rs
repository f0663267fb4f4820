//! Where is a page's text, on a site whose scripts would fetch it? The site's preset says so, and this reads it.

mod embeds;
mod markdown;
mod subtitles;

use super::Reader;
use super::reader::{BOOK_LIMIT, decode};
use crate::document::{Part, SIZE_LIMIT, href};
use crate::error::{Error, Result};
use crate::zim::{Entry, EntryId, Format};
use rustc_hash::FxHashSet;
use subtitles::Track;

/// How many files of a folder are looked at for subtitles.
const MOST_LISTED: u32 = 500;
/// What the converter is given in place of a MIME type.
const CATALOGUE: &str = "catalogue";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceFormat {
    Html,
    Text,
    Markdown,
    /// The page's `<track>` elements, or else the WebVTT files in the folder that `key` names.
    Subtitles,
    /// What the page's `<iframe>` shows, itself or through a viewer.
    Frame,
    /// A list of the archive's files, with their titles.
    Catalogue,
}

impl SourceFormat {
    pub fn named(name: &str) -> Result<Self> {
        Ok(match name {
            "html" => Self::Html,
            "text" => Self::Text,
            "markdown" => Self::Markdown,
            "subtitles" => Self::Subtitles,
            "frame" => Self::Frame,
            CATALOGUE => Self::Catalogue,
            _ => return Err(Error::Invalid(format!("\"{name}\" is no format of text"))),
        })
    }
}

pub struct TextSource {
    /// The paths of the pages that it is for. A `*` stands for the same characters here and in `file`.
    pub page: String,
    pub file: Option<String>,
    /// If the file is JSON, its key that holds the text.
    pub key: Option<String>,
    pub format: SourceFormat,
    /// The headings of Markdown sections that no reader is shown.
    pub hidden_sections: Vec<String>,
}

/// What the `*` of `pattern` stands for in `path`, if that fits.
fn wildcard<'a>(pattern: &str, path: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((start, end)) => path.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == path).then_some(""),
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// The text that a page gets from other files.
#[derive(Default)]
pub(super) struct Gathered {
    pub parts: Vec<Part>,
    /// The PDF or EPUB that it shows.
    pub book: Option<String>,
}

impl Reader {
    /// `app` is the path of the page whose scripts would show this one. A file that the archive lacks adds nothing.
    pub(super) fn gather(&self, entry: &Entry, html: &str, app: Option<&str>) -> Result<Gathered> {
        let (path, mut gathered) = (self.zim.path(entry), Gathered::default());
        let untitled =
            |html: String, base: Option<&str>| Part { html, base: base.map(String::from), ..Part::default() };
        for source in &self.sources {
            let Some(name) = wildcard(&source.page, &entry.name) else { continue };
            let Some(text) = self.text_of(source, name, html)? else { continue };
            match source.format {
                SourceFormat::Html => gathered.parts.push(untitled(text, app)),
                SourceFormat::Markdown => {
                    gathered.parts.push(untitled(markdown::to_html(&text, &source.hidden_sections), app))
                }
                SourceFormat::Text => {
                    let lines = escaped(&text).replace("\r\n", "\n").replace("\n\n", "<p>").replace('\n', "<br>");
                    gathered.parts.push(untitled(lines, None));
                }
                SourceFormat::Subtitles => {
                    let tracks = match source.key {
                        Some(_) => self.tracks_in_folder(&text)?,
                        None => self.tracks_of_page(&path, &text)?,
                    };
                    gathered.parts.extend(self.transcript(&tracks)?);
                }
                SourceFormat::Frame => {
                    let Some(framed) = self.framed(&path, &text)? else { continue };
                    let (mime_type, framed_path) = (self.zim.mime_type(framed.target), self.zim.path(&framed));
                    if Format::of(mime_type) == Some(Format::Book) {
                        let bytes = self.zim.read(framed.id, BOOK_LIMIT)?;
                        gathered.parts.extend(self.convert(framed.id, mime_type, &bytes)?);
                        gathered.book = Some(framed_path);
                    } else {
                        gathered.parts.push(untitled(self.read_text(framed.id)?, Some(&framed_path)));
                    }
                }
                SourceFormat::Catalogue => gathered.parts.extend(self.convert(entry.id, CATALOGUE, text.as_bytes())?),
            }
        }
        Ok(gathered)
    }

    fn read_text(&self, id: EntryId) -> Result<String> {
        Ok(decode(&self.zim.read(id, SIZE_LIMIT)?).into())
    }

    /// The source's file or its key there, or else the page's own HTML.
    fn text_of(&self, source: &TextSource, name: &str, html: &str) -> Result<Option<String>> {
        let Some(pattern) = &source.file else { return Ok(Some(html.into())) };
        let Some(file) = self.zim.find(&pattern.replace('*', name))? else { return Ok(None) };
        let text = self.read_text(file.id)?;
        let Some(key) = &source.key else { return Ok(Some(text)) };
        let record: serde_json::Value = serde_json::from_str(&text)
            .map_err(|error| Error::Unreadable(format!("the JSON file with its text is broken: {error}")))?;
        Ok(record[key].as_str().map(String::from))
    }

    /// Some of Kolibri's pages name their files as if they stood at the archive's root.
    fn linked(&self, base: &str, link: &str) -> Result<Option<Entry<'static>>> {
        match self.zim.find_target(&href::join(base, link).path)? {
            None => self.zim.find_target(&href::join("", link).path),
            found => Ok(found),
        }
    }

    fn framed(&self, path: &str, html: &str) -> Result<Option<Entry<'static>>> {
        let Some(link) = embeds::frame(html).filter(|link| !href::is_external(link)) else { return Ok(None) };
        // A viewer is told what to show, as in "viewer.html?file=../book.pdf".
        let (viewer, query) = link.split_once('?').unwrap_or((&link, ""));
        let found = match query.split('&').find_map(|pair| pair.strip_prefix("file=").or(pair.strip_prefix("url="))) {
            Some(file) => self.linked(&href::join(path, viewer).path, &href::decode(file))?,
            None => self.linked(path, viewer)?,
        };
        Ok(found.filter(|entry| matches!(self.zim.format(entry), Some(Format::Html | Format::Book))))
    }

    fn tracks_of_page(&self, path: &str, html: &str) -> Result<Vec<Track>> {
        let mut tracks = Vec::new();
        for (link, language) in embeds::subtitles(html) {
            tracks.extend(self.linked(path, &link)?.map(|file| Track { file: file.id, language }));
        }
        Ok(tracks)
    }

    /// Those named as "video.pt-BR.vtt" is.
    fn tracks_in_folder(&self, folder: &str) -> Result<Vec<Track>> {
        let (start, mut tracks) = (format!("{folder}/"), Vec::new());
        let first = self.zim.lower_bound(self.zim.content_namespace(), &start)?;
        for id in first..self.zim.entry_count.min(first.saturating_add(MOST_LISTED)) {
            let entry = self.zim.entry(id)?;
            let Some(name) = entry.name.strip_prefix(&start) else { break };
            if let Some((_, language)) = name.strip_suffix(".vtt").and_then(|name| name.rsplit_once('.')) {
                tracks.push(Track { file: id, language: language.into() });
            }
        }
        Ok(tracks)
    }

    fn transcript(&self, tracks: &[Track]) -> Result<Option<Part>> {
        let Some(track) = subtitles::choose(tracks, &self.language.code) else { return Ok(None) };
        let html = subtitles::to_html(&self.read_text(track.file)?);
        Ok((!html.is_empty()).then(|| Part { id: "transcript".into(), title: "Transcript".into(), html, base: None }))
    }

    pub(super) fn has_frames(&self) -> bool {
        self.sources.iter().any(|source| source.format == SourceFormat::Frame)
    }

    /// The entries in these formats, grouped by cluster, without those that are read as part of another page.
    pub fn pages_by_cluster(&self, formats: &[Format]) -> Result<Vec<Vec<EntryId>>> {
        let framed = if self.has_frames() { self.all_framed()? } else { FxHashSet::default() };
        let files: Vec<_> = self.sources.iter().filter_map(|source| source.file.as_deref()).collect();
        self.zim.entries_by_cluster(|entry| {
            self.zim.format(entry).is_some_and(|format| formats.contains(&format))
                && !framed.contains(&entry.id)
                && !files.iter().any(|pattern| wildcard(pattern, &entry.name).is_some())
        })
    }

    fn all_framed(&self) -> Result<FxHashSet<EntryId>> {
        let mut found = FxHashSet::default();
        for ids in self.zim.entries_by_cluster(|entry| self.zim.format(entry) == Some(Format::Html))? {
            // A page that cannot be read is reported when it is parsed.
            for (&id, html) in ids.iter().zip(self.zim.read_all(&ids, SIZE_LIMIT)?) {
                let Ok(html) = html else { continue };
                let framed = self.framed(&self.zim.path(&self.zim.entry(id)?), &decode(&html))?;
                found.extend(framed.map(|entry| entry.id).filter(|&framed| framed != id));
            }
        }
        Ok(found)
    }
}
