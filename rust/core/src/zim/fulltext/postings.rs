//! Which documents hold a term, and how often? A list is stored in chunks of about 2 kB, and read one at a time.

use super::bytes::{Bytes, broken, ensure, sortable};
use super::tree::{Cursor, Tree};
use crate::error::Result;

/// A page's number in the search index, from 1.
pub type DocumentId = u32;

/// Where a list stands after its last posting.
pub const END: DocumentId = DocumentId::MAX;
/// The documents' lengths are stored as the list of this key.
const LENGTHS: &[u8] = b"\x00\xe0";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Posting {
    pub document: DocumentId,
    pub count: u32,
}

/// The chunks of a list that are still on disk.
struct Unread<'a> {
    tree: &'a Tree,
    /// On the chunk that was read last.
    cursor: Cursor<'a>,
    /// A later chunk's key is this and its first document.
    key_start: Vec<u8>,
}

pub struct Postings<'a> {
    chunk: Vec<Posting>,
    place: usize,
    unread: Option<Unread<'a>>,
    /// How many documents the whole list has.
    pub len: u32,
}

/// How many documents hold `term`, and how often it occurs in all. Only the head of its list is read.
pub fn frequencies(tree: &Tree, term: &str) -> Result<(u32, u64)> {
    let Some(value) = tree.get(term.as_bytes())?.filter(|_| !term.is_empty()) else { return Ok((0, 0)) };
    let mut bytes = Bytes(&value);
    Ok((bytes.small_varint()?, bytes.varint()?))
}

impl<'a> Postings<'a> {
    /// A list that is already in memory, in the order of the documents.
    pub fn of(chunk: Vec<Posting>) -> Self {
        Postings { len: chunk.len() as u32, chunk, place: 0, unread: None }
    }

    pub fn of_term(tree: &'a Tree, term: &str) -> Result<Self> {
        Self::open(tree, term.as_bytes(), [term.as_bytes(), b"\0"].concat())
    }

    pub fn of_lengths(tree: &'a Tree) -> Result<Self> {
        Self::open(tree, LENGTHS, LENGTHS.to_vec())
    }

    fn open(tree: &'a Tree, key: &[u8], key_start: Vec<u8>) -> Result<Self> {
        let (mut postings, mut cursor) = (Postings::of(Vec::new()), tree.floor(key)?);
        if key.is_empty() || cursor.key()? != Some(key) {
            return Ok(postings);
        }
        let value = cursor.value()?;
        let mut bytes = Bytes(&value);
        postings.len = bytes.small_varint()?;
        let _occurrences = bytes.varint()?;
        let first = u64::from(bytes.small_varint()?) + 1;
        postings.unread = Some(Unread { tree, cursor, key_start });
        postings.decode(first, bytes)?;
        Ok(postings)
    }

    fn decode(&mut self, first: u64, mut bytes: Bytes) -> Result<()> {
        let flag = bytes.byte()?;
        let last = first + u64::from(bytes.small_varint()?);
        ensure(matches!(flag, b'0' | b'1') && last < END.into())?;
        if flag == b'1' {
            self.unread = None;
        }
        self.chunk.clear();
        self.place = 0;
        let mut document = first;
        loop {
            self.chunk.push(Posting { document: document as DocumentId, count: bytes.small_varint()? });
            if bytes.0.is_empty() {
                return ensure(document == last);
            }
            document += u64::from(bytes.small_varint()?) + 1;
        }
    }

    /// Reads the chunk that holds `target`, or the first after it. Those in between are never read.
    fn read_towards(&mut self, target: DocumentId) -> Result<()> {
        let last = self.chunk[self.chunk.len() - 1].document;
        let Some(Unread { tree, cursor, key_start }) = &mut self.unread else {
            self.place = self.chunk.len();
            return Ok(());
        };
        let first_in = |cursor: &Cursor| match cursor.key()?.and_then(|key| key.strip_prefix(&key_start[..])) {
            Some(id) if !id.is_empty() => Bytes(id).sortable(),
            // The list's first chunk.
            _ => Ok(0),
        };
        if target > last + 1 {
            *cursor = tree.floor(&[&key_start[..], &sortable(target)].concat())?;
        }
        if first_in(cursor)? <= last {
            cursor.advance()?;
        }
        let first = first_in(cursor)?;
        if first <= last {
            return Err(broken());
        }
        let value = cursor.value()?;
        self.decode(first.into(), Bytes(&value))
    }

    #[inline]
    pub fn document(&self) -> DocumentId {
        self.chunk.get(self.place).map_or(END, |posting| posting.document)
    }

    /// How often the current document has the term.
    #[inline]
    pub fn count(&self) -> u32 {
        self.chunk[self.place].count
    }

    #[inline]
    pub fn advance(&mut self) -> Result<()> {
        self.place += 1;
        if self.place == self.chunk.len() { self.read_towards(0) } else { Ok(()) }
    }

    /// Moves on to the first document that is not before `target`.
    #[inline]
    pub fn seek(&mut self, target: DocumentId) -> Result<()> {
        /// Most seeks are short, and then a scan beats a binary search.
        const NEAR: usize = 16;
        while self.document() < target {
            if self.chunk[self.chunk.len() - 1].document < target {
                self.read_towards(target)?;
                continue;
            }
            let rest = &self.chunk[self.place..];
            let near = rest.iter().take(NEAR).position(|posting| posting.document >= target);
            self.place += near.unwrap_or_else(|| rest.partition_point(|posting| posting.document < target));
        }
        Ok(())
    }

    pub fn for_each(mut self, mut visit: impl FnMut(Posting) -> Result<()>) -> Result<()> {
        while self.place < self.chunk.len() {
            self.chunk[self.place..].iter().copied().try_for_each(&mut visit)?;
            self.read_towards(0)?;
        }
        Ok(())
    }
}
