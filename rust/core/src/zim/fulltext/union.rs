//! The posting lists of a word's several terms, read as one.

use super::postings::{DocumentId, END, Posting, Postings};
use crate::error::Result;

pub struct Union<'a> {
    parts: Vec<Postings<'a>>,
    document: DocumentId,
    /// A document counts once for each part that has it.
    pub len: u32,
}

impl<'a> Union<'a> {
    pub fn new(mut parts: Vec<Postings<'a>>) -> Self {
        parts.retain(|part| part.len > 0);
        let document = parts.iter().map(Postings::document).min().unwrap_or(END);
        Union { len: parts.iter().fold(0, |len, part| len.saturating_add(part.len)), parts, document }
    }

    #[inline]
    pub fn document(&self) -> DocumentId {
        self.document
    }

    /// How often the current document has any of the terms.
    #[inline]
    pub fn count(&self) -> u32 {
        let here = self.parts.iter().filter(|part| part.document() == self.document);
        here.fold(0, |count, part| count.saturating_add(part.count()))
    }

    #[inline]
    pub fn advance(&mut self) -> Result<()> {
        let current = std::mem::replace(&mut self.document, END);
        for part in &mut self.parts {
            if part.document() == current {
                part.advance()?;
            }
            self.document = self.document.min(part.document());
        }
        Ok(())
    }

    /// Moves on to the first document that is not before `target`.
    #[inline]
    pub fn seek(&mut self, target: DocumentId) -> Result<()> {
        if self.document < target {
            self.document = END;
            for part in &mut self.parts {
                part.seek(target)?;
                self.document = self.document.min(part.document());
            }
        }
        Ok(())
    }
}

/// Where the first list that lacks `target` goes on.
pub fn first_beyond<'a: 'b, 'b>(
    lists: impl IntoIterator<Item = &'b mut Union<'a>>,
    target: DocumentId,
) -> Result<Option<DocumentId>> {
    for list in lists {
        list.seek(target)?;
        if list.document() != target {
            return Ok(Some(list.document()));
        }
    }
    Ok(None)
}

/// The documents that all lists have, each with the lowest of its counts.
pub fn intersection(mut lists: Vec<Union>) -> Result<Vec<Posting>> {
    lists.sort_by_key(|list| list.len);
    let (mut found, mut target) = (Vec::new(), 0);
    while target != END && !lists.is_empty() {
        match first_beyond(&mut lists, target)? {
            Some(document) => target = document,
            None => {
                found.push(Posting { document: target, count: lists.iter().map(Union::count).min().unwrap_or(1) });
                target += 1;
            }
        }
    }
    Ok(found)
}
