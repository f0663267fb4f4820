//! The full-text index inside an archive: a Xapian Glass database in one file, read without Xapian.

mod bytes;
mod dictionary;
mod hyphens;
mod letters;
mod postings;
mod ranking;
mod spellings;
mod terms;
mod tree;
mod union;

pub use ranking::Bm25;
pub use spellings::Fit;
pub use tree::Source;

use super::{Target, Zim};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::text::{Language, cut_stems};
use bytes::{Bytes, broken, ensure, sortable};
use dictionary::Dictionary;
use letters::skeleton;
use postings::{DocumentId, Posting, Postings};
use quick_cache::sync::Cache;
use ranking::{Ranked, Scale, Weighted, length_code};
use spellings::Spellings;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};
use terms::Terms;
use tree::Tree;
use union::Union;

/// The magic, then the one version of the format that Xapian 1.4 writes.
const SIGNATURE: &[u8] = b"\x0f\x0dXapian Glass\x04\x6e";
const UUID_LEN: usize = 16;
const HEADER_LEN: u64 = 2048;
/// The term list, the positions, the spellings and the synonyms.
const UNUSED_TABLES: usize = 4;
/// Between the count of documents and their total length.
const UNUSED_STATISTICS: usize = 4;
const METADATA: &[u8] = b"\x00\xc0";
/// One call asks about each of its words several times.
const REMEMBERED_WORDS: usize = 256;
/// Xapian's k1 and b.
const SEARCH_BM25: Bm25 = Bm25 { k1: 1.0, b: 0.5, presence: 0.0, shortest: 0.0 };

pub struct FullText {
    postings: Tree,
    paths: Tree,
    terms: Terms,
    language: Arc<Language>,
    spellings: Cache<String, Arc<Spellings>>,
    keeps_accents: OnceLock<bool>,
    lacks_ngrams: OnceLock<bool>,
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
    pub fn open(zim: &Arc<Zim>, language: &Arc<Language>) -> Result<Opened> {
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
    pub fn from_source(source: Source, len: u64, language: &Arc<Language>, new_namespaces: bool) -> Result<Opened> {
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
        let terms = Terms::new(&named.as_ref().unwrap_or(language).code);
        let hides_namespace = new_namespaces && metadata("data")?.is_none_or(|kind| kind == b"fullPath");
        Ok(Opened::Readable(Box::new(FullText {
            postings,
            paths,
            terms,
            language: language.clone(),
            spellings: Cache::new(REMEMBERED_WORDS),
            keeps_accents: OnceLock::new(),
            lacks_ngrams: OnceLock::new(),
            document_count,
            last_document,
            average_length,
            hides_namespace,
            length_codes: Mutex::default(),
        })))
    }

    fn dictionary(&self) -> Dictionary<'_> {
        Dictionary(&self.postings)
    }

    fn spellings(&self, word: &str) -> Result<Arc<Spellings>> {
        self.spellings.get_or_insert_with(word, || self.find_spellings(word).map(Arc::new))
    }

    fn postings_of_word(&self, word: &str) -> Result<Union<'_>> {
        self.union_of(&*self.spellings(word)?)
    }

    /// The number of words in all pages.
    pub fn length(&self) -> f32 {
        self.average_length * self.document_count as f32
    }

    /// As [`Self::usage`], of just this spelling. It costs one lookup.
    pub fn usage_as_spelled(&self, word: &str) -> Result<(u32, u64)> {
        postings::frequencies(&self.postings, &self.terms.of(word))
    }

    /// How many pages hold `word`, and how often it occurs in all.
    pub fn usage(&self, word: &str) -> Result<(u32, u64)> {
        self.spellings(word).map(|spellings| (spellings.pages, spellings.uses))
    }

    /// The worst fit of any of these words.
    pub fn fit(&self, words: &[String]) -> Result<Fit> {
        words.iter().try_fold(Fit::AsInLibzim, |fit, word| Ok(fit.max(self.spellings(word)?.fit)))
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
            lists.push(Weighted { postings: self.postings_of_word(word)?, weight: *weight });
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
                Some(prefix) => Union::new(vec![self.starting_with(prefix, deadline)?]),
                None => self.postings_of_word(word)?,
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
        let mut starts = Vec::new();
        for start in BTreeSet::from([skeleton(prefix), skeleton(&self.language.bare(prefix))]) {
            starts.extend(self.dictionary().spellings("", &start, self.language.folds_han)?);
        }
        for prefix in starts {
            // These may as well be other words, so their documents rank last.
            for stem in cut_stems(&prefix) {
                add(&stem, false)?;
            }
            add(&self.terms.of_exactly(&prefix), true)?;
            self.dictionary().scan(&prefix, |term| add(term, true).map(|()| !deadline.has_passed()))?;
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

    fn path_of(&self, document: DocumentId) -> Result<String> {
        let stored = self.paths.get(&sortable(document))?.ok_or_else(broken)?;
        let path = if self.hides_namespace { stored.get("C/".len()..).ok_or_else(broken)? } else { &stored };
        Ok(String::from_utf8_lossy(path).into_owned())
    }

    fn with_paths(&self, ranked: Ranked) -> Result<Vec<(String, f32)>> {
        ranked.into_iter().map(|(document, score)| Ok((self.path_of(document)?, score))).collect()
    }
}
