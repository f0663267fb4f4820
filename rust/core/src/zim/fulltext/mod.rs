//! The full-text index inside an archive: a Xapian Glass database in one file, read without Xapian.

mod bytes;
mod postings;
mod ranking;
mod terms;
mod tree;

pub use ranking::Bm25;
pub use tree::Source;

use super::{Target, Zim};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::text::{Language, cut_stems};
use bytes::{Bytes, broken, ensure, sortable};
use postings::{DocumentId, Posting, Postings};
use ranking::{Ranked, Scale, Weighted, length_code};
use std::ops::Range;
use std::sync::{Arc, Mutex};
use terms::{Terms, unstemmed};
use tree::Tree;

/// The magic, then the one version of the format that Xapian 1.4 writes.
const SIGNATURE: &[u8] = b"\x0f\x0dXapian Glass\x04\x6e";
const UUID_LEN: usize = 16;
const HEADER_LEN: u64 = 2048;
/// The term list, the positions, the spellings and the synonyms.
const UNUSED_TABLES: usize = 4;
/// Between the count of documents and their total length.
const UNUSED_STATISTICS: usize = 4;
const METADATA: &[u8] = b"\x00\xc0";
/// Xapian's k1 and b.
const SEARCH_BM25: Bm25 = Bm25 { k1: 1.0, b: 0.5, presence: 0.0, shortest: 0.0 };

pub struct FullText {
    postings: Tree,
    paths: Tree,
    terms: Terms,
    pub document_count: u32,
    last_document: DocumentId,
    average_length: f32,
    /// Whether each path starts with a namespace that the archive's own paths do not show.
    hides_namespace: bool,
    /// By document, read on first use.
    length_codes: Mutex<Option<Arc<Vec<u8>>>>,
}

/// What an archive has by way of a full-text index.
pub enum Opened {
    Absent,
    UnknownFormat,
    Readable(Box<FullText>),
}

impl FullText {
    pub fn open(zim: &Arc<Zim>, language: &Language) -> Result<Opened> {
        let entry = match zim.find_in(b'X', "fulltext/xapian")? {
            None => zim.find_in(b'Z', "/fulltextIndex/xapian")?,
            found => found,
        };
        let Some(Target::Stored { cluster, blob, .. }) = entry.map(|entry| entry.target) else {
            return Ok(Opened::Absent);
        };
        // libzim cannot use a compressed index either.
        let Some(whole) = zim.place_in_file(cluster, blob)? else { return Ok(Opened::Absent) };
        let (archive, len) = (zim.clone(), whole.end - whole.start);
        let source = move |range: Range<u64>| {
            ensure(range.end <= len)?;
            archive.file.read(whole.start + range.start, (range.end - range.start) as usize)
        };
        Self::from_source(Arc::new(source), len, language, zim.new_namespaces)
    }

    /// `language` is assumed for an index from before 2017, which names none.
    pub fn from_source(source: Source, len: u64, language: &Language, new_namespaces: bool) -> Result<Opened> {
        let header = source(0..HEADER_LEN.min(len))?;
        let Some(rest) = header.strip_prefix(SIGNATURE) else {
            ensure(header.iter().any(|&byte| byte != 0))?;
            return Ok(Opened::UnknownFormat);
        };
        let mut header = Bytes(rest);
        header.take(UUID_LEN)?;
        let _revision = header.varint()?;
        let (postings, paths) = (Tree::parse(&mut header, &source)?, Tree::parse(&mut header, &source)?);
        for _ in 0..UNUSED_TABLES {
            Tree::parse(&mut header, &source)?;
        }
        let document_count = header.small_varint()?;
        let last_document = document_count.saturating_add(header.small_varint()?);
        // Each document takes some bytes, so this bounds what is allocated for them.
        ensure(u64::from(last_document) <= len)?;
        for _ in 0..UNUSED_STATISTICS {
            header.varint()?;
        }
        let average_length = (header.varint()? as f32 / document_count.max(1) as f32).max(1.0);

        let metadata = |key: &str| postings.get(&[METADATA, key.as_bytes()].concat());
        let named = metadata("language")?.map(|tag| Language::get(&String::from_utf8_lossy(&tag)));
        let terms = Terms::new(&named.as_deref().unwrap_or(language).code);
        let hides_namespace = new_namespaces && metadata("data")?.is_none_or(|kind| kind == b"fullPath");
        Ok(Opened::Readable(Box::new(FullText {
            postings,
            paths,
            terms,
            document_count,
            last_document,
            average_length,
            hides_namespace,
            length_codes: Mutex::default(),
        })))
    }

    fn term(&self, word: &str) -> String {
        self.terms.of(word)
    }

    /// The number of words in all pages.
    pub fn length(&self) -> f32 {
        self.average_length * self.document_count as f32
    }

    /// How many pages hold `word`.
    pub fn frequency(&self, word: &str) -> Result<u32> {
        Ok(self.usage(word)?.0)
    }

    /// How many pages hold `word`, and how often it occurs in all.
    pub fn usage(&self, word: &str) -> Result<(u32, u64)> {
        let term = self.term(word);
        if term.is_empty() { Ok((0, 0)) } else { postings::frequencies(&self.postings, &term) }
    }

    /// The path and the score of each of the best pages with any of these words, which come with their weights.
    pub fn best(
        &self,
        words: &[(String, f32)],
        bm25: Bm25,
        limit: usize,
        deadline: &Deadline,
    ) -> Result<Vec<(String, f32)>> {
        let mut lists = Vec::new();
        for (word, weight) in words {
            lists.push(Weighted { postings: Postings::of_term(&self.postings, &self.term(word))?, weight: *weight });
        }
        let length_codes = self.length_codes()?;
        let scale = Scale::new(bm25, &length_codes, self.average_length);
        self.with_paths(ranking::with_any(lists, &scale, limit, deadline)?)
    }

    /// The best pages that hold every word, and how many do. A word that ends in `*` is a prefix.
    pub fn pages_with(&self, words: &[String], limit: usize, deadline: &Deadline) -> Result<(Vec<String>, usize)> {
        let mut lists = Vec::new();
        for word in words {
            let postings = match word.strip_suffix('*') {
                Some(prefix) => self.starting_with(&unstemmed(prefix), deadline)?,
                None => Postings::of_term(&self.postings, &self.term(word))?,
            };
            if postings.len == 0 {
                return Ok((Vec::new(), 0));
            }
            lists.push(Weighted { weight: (self.document_count as f32 / postings.len as f32).ln_1p(), postings });
        }
        let length_codes = self.length_codes()?;
        let scale = Scale::new(SEARCH_BM25, &length_codes, self.average_length);
        let (ranked, total) = ranking::with_all(lists, &scale, limit, deadline)?;
        Ok((self.with_paths(ranked)?.into_iter().map(|(path, _)| path).collect(), total))
    }

    /// One list of all documents that may have a word with this prefix.
    fn starting_with(&self, prefix: &str, deadline: &Deadline) -> Result<Postings<'_>> {
        let mut counts: Vec<Option<u8>> = vec![None; self.last_document as usize + 1];
        let mut add = |term: &str, is_sure: bool| {
            Postings::of_term(&self.postings, term)?.for_each(|Posting { document, count }| {
                let total = counts.get_mut(document as usize).ok_or_else(broken)?.get_or_insert(0);
                if is_sure {
                    *total = total.saturating_add(count.try_into().unwrap_or(u8::MAX));
                }
                Ok(())
            })
        };
        // These may as well be other words, so their documents rank last.
        for stem in cut_stems(prefix) {
            add(&stem, false)?;
        }
        add(&self.term(prefix), true)?;
        let mut cursor = self.postings.floor(prefix.as_bytes())?;
        while let Some(key) = cursor.key()?.filter(|_| !deadline.has_passed()) {
            // A key with a zero byte is that of a later chunk.
            if key.starts_with(prefix.as_bytes()) && !key.contains(&0) {
                add(&String::from_utf8_lossy(key), true)?;
            } else if key > prefix.as_bytes() && !key.starts_with(prefix.as_bytes()) {
                break;
            }
            cursor.advance()?;
        }
        let held = (0..).zip(counts).filter_map(|(document, count)| Some(Posting { document, count: count?.into() }));
        Ok(Postings::of(held.collect()))
    }

    fn length_codes(&self) -> Result<Arc<Vec<u8>>> {
        let mut known = self.length_codes.lock().expect("no panic under this lock");
        if let Some(codes) = &*known {
            return Ok(codes.clone());
        }
        let mut codes = vec![0; self.last_document as usize + 1];
        Postings::of_lengths(&self.postings)?.for_each(|Posting { document, count }| {
            *codes.get_mut(document as usize).ok_or_else(broken)? = length_code(count);
            Ok(())
        })?;
        Ok(known.insert(Arc::new(codes)).clone())
    }

    fn with_paths(&self, ranked: Ranked) -> Result<Vec<(String, f32)>> {
        let with_path = |(document, score)| {
            let stored = self.paths.get(&sortable(document))?.ok_or_else(broken)?;
            let path = if self.hides_namespace { stored.get("C/".len()..).ok_or_else(broken)? } else { &stored };
            Ok((String::from_utf8_lossy(path).into_owned(), score))
        };
        ranked.into_iter().map(with_path).collect()
    }
}
