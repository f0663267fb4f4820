//! What sort of thing an entry holds, and its bytes.

use super::{Blob, Entry, EntryId, Target, Zim};
use crate::error::{Error, Result};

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

/// Where an entry's bytes are. It sorts in the order of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub cluster: u32,
    pub blob: u32,
}

impl Entry<'_> {
    /// What has no content sorts last, and fails when it is read.
    pub fn location(&self) -> Location {
        match self.target {
            Target::Stored { cluster, blob, .. } => Location { cluster, blob },
            _ => Location { cluster: u32::MAX, blob: 0 },
        }
    }
}

impl Zim {
    /// The bytes of an entry, after any redirects.
    pub fn read(&self, id: EntryId, limit: u64) -> Result<Blob> {
        match self.follow(self.entry(id)?)?.target {
            Target::Stored { cluster, blob, .. } => self.blob(cluster, blob, limit),
            _ => Err(Error::Unreadable("it has no content".into())),
        }
    }

    /// The bytes of each entry, after any redirects, inflating each cluster once.
    pub fn read_all(&self, ids: &[EntryId], limit: u64) -> Result<Vec<Result<Blob>>> {
        let mut located = Vec::new();
        for (place, &id) in ids.iter().enumerate() {
            located.push((self.follow(self.entry(id)?)?.location(), place));
        }
        located.sort_unstable();
        let mut found = Vec::new();
        for together in located.chunk_by(|(one, _), (other, _)| one.cluster == other.cluster) {
            let wanted: Vec<_> = together.iter().map(|(location, _)| (location.blob, limit)).collect();
            found.extend(together.iter().map(|(_, place)| *place).zip(self.blobs(together[0].0.cluster, &wanted)));
        }
        found.sort_by_key(|(place, _)| *place);
        Ok(found.into_iter().map(|(_, blob)| blob).collect())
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

    /// The wanted entries, grouped by cluster in the order of the file.
    pub fn entries_by_cluster(&self, is_wanted: impl Fn(&Entry) -> bool) -> Result<Vec<Vec<EntryId>>> {
        let mut found = Vec::new();
        self.scan(0..self.entry_count, |entry| {
            if is_wanted(&entry) {
                found.push((entry.location(), entry.id));
            }
            Ok(())
        })?;
        found.sort_unstable();
        let clusters = found.chunk_by(|(one, _), (other, _)| one.cluster == other.cluster);
        Ok(clusters.map(|cluster| cluster.iter().map(|(_, id)| *id).collect()).collect())
    }
}
