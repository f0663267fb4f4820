//! Which entries does an archive have?

use super::{HEADER_LEN, Zim, u16_at, u32_at, u64_at};
use crate::error::{Error, Result, damaged};
use quick_cache::sync::Cache;
use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

/// A position in the directory, which is sorted by namespace and path.
pub type EntryId = u32;

/// libzim's own limit.
const REDIRECT_LIMIT: usize = 50;
// What an entry has in place of a MIME type.
const REDIRECT: u16 = 0xFFFF;
const LINK_TARGET: u16 = 0xFFFE;
const DELETED: u16 = 0xFFFD;
// In bytes.
const SCAN_WINDOW: usize = 1 << 15;
const TYPICAL_ENTRY: usize = 320;
const LONGEST_ENTRY: usize = 1 << 16;

type Probed = Cache<(u64, EntryId), Arc<Entry<'static>>>;

/// Every binary search starts with the same few entries, and a read costs twenty times a lookup.
static PROBED: LazyLock<Probed> = LazyLock::new(|| Cache::new(16_384));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Stored {
        mime: u16,
        cluster: u32,
        blob: u32,
    },
    Redirect(EntryId),
    /// A link target or a deleted entry, both long obsolete.
    Nothing,
}

#[derive(Clone, Debug)]
pub struct Entry<'a> {
    pub id: EntryId,
    pub namespace: u8,
    /// The path within the namespace.
    pub name: Cow<'a, str>,
    stated_title: Cow<'a, str>,
    pub target: Target,
}

impl<'a> Entry<'a> {
    /// `None` if `bytes` ends before the entry does.
    fn parse(id: EntryId, bytes: &'a [u8]) -> Option<Self> {
        let fixed = bytes.get(..16)?;
        let (target, strings) = match u16_at(fixed, 0) {
            REDIRECT => (Target::Redirect(u32_at(fixed, 8)), &bytes[12..]),
            LINK_TARGET | DELETED => (Target::Nothing, &bytes[8..]),
            mime => (Target::Stored { mime, cluster: u32_at(fixed, 8), blob: u32_at(fixed, 12) }, &bytes[16..]),
        };
        let mut ends = memchr::memchr_iter(0, strings);
        let (name_end, title_end) = (ends.next()?, ends.next()?);
        let name = String::from_utf8_lossy(&strings[..name_end]);
        let stated_title = String::from_utf8_lossy(&strings[name_end + 1..title_end]);
        Some(Entry { id, namespace: fixed[3], name, stated_title, target })
    }

    pub fn title(&self) -> &str {
        if self.stated_title.is_empty() { &self.name } else { &self.stated_title }
    }

    /// One that is in no archive.
    #[cfg(test)]
    pub(crate) fn titled(title: &str) -> Entry<'static> {
        Entry {
            id: 0,
            namespace: b'C',
            name: title.to_string().into(),
            stated_title: "".into(),
            target: Target::Nothing,
        }
    }

    pub fn into_owned(self) -> Entry<'static> {
        let (name, stated_title) = (self.name.into_owned().into(), self.stated_title.into_owned().into());
        Entry { id: self.id, namespace: self.namespace, name, stated_title, target: self.target }
    }
}

impl Zim {
    pub fn entry(&self, id: EntryId) -> Result<Entry<'static>> {
        if id >= self.entry_count {
            return damaged(format!("it refers to entry {id} of {}", self.entry_count));
        }
        let offset = self.file.read_u64(self.entry_pointers + 8 * u64::from(id))?;
        for len in [TYPICAL_ENTRY, LONGEST_ENTRY] {
            if let Some(entry) = Entry::parse(id, &self.read_up_to(offset, len)?) {
                return self.checked(entry, offset).map(Entry::into_owned);
            }
        }
        damaged(format!("directory entry {id} has no end"))
    }

    /// Zeros would otherwise read as a sound entry with an empty name, and a zeroed pointer as one in the header.
    fn checked<'a>(&self, mut entry: Entry<'a>, offset: u64) -> Result<Entry<'a>> {
        let has_target = match entry.target {
            Target::Stored { mime, cluster, .. } => {
                usize::from(mime) < self.mime_types.len() && cluster < self.cluster_count
            }
            Target::Redirect(target) => target < self.entry_count,
            Target::Nothing => true,
        };
        if offset < HEADER_LEN as u64 || !entry.namespace.is_ascii_graphic() || !has_target {
            return damaged(format!("directory entry {} is not valid", entry.id));
        }
        if let Some(title) = self.given_titles.get().and_then(|titles| titles.get(&*entry.name)) {
            entry.stated_title = title.clone().into();
        }
        Ok(entry)
    }

    fn read_up_to(&self, offset: u64, len: usize) -> Result<Vec<u8>> {
        self.file.read(offset, self.size().saturating_sub(offset).min(len as u64) as usize)
    }

    /// The path as libzim reports it: bare for new-scheme content, else with its namespace.
    pub fn path(&self, entry: &Entry) -> String {
        if self.new_namespaces && entry.namespace == b'C' {
            entry.name.to_string()
        } else {
            format!("{}/{}", char::from(entry.namespace), entry.name)
        }
    }

    /// The entry with exactly this path. Unlike libzim, never drops a prefix to find one.
    pub fn find(&self, path: &str) -> Result<Option<Entry<'static>>> {
        if self.new_namespaces
            && let Some(entry) = self.find_in(b'C', path)?
        {
            return Ok(Some(entry));
        }
        match path.as_bytes() {
            [namespace, b'/', ..] => self.find_in(*namespace, &path[2..]),
            _ => Ok(None),
        }
    }

    /// The entry that `path` leads to, after any redirects. A loop of them leads nowhere.
    pub fn find_target(&self, path: &str) -> Result<Option<Entry<'static>>> {
        match self.find(path)?.map(|entry| self.follow(entry)).transpose() {
            Err(Error::RedirectLoop) => Ok(None),
            found => found,
        }
    }

    pub fn find_in(&self, namespace: u8, name: &str) -> Result<Option<Entry<'static>>> {
        let id = self.lower_bound(namespace, name)?;
        if id == self.entry_count {
            return Ok(None);
        }
        Ok(Some(self.entry(id)?).filter(|entry| entry.namespace == namespace && entry.name == name))
    }

    /// The first entry that does not sort before this path.
    pub fn lower_bound(&self, namespace: u8, name: &str) -> Result<EntryId> {
        let (mut low, mut high) = (0, self.entry_count);
        while low < high {
            let middle = low + (high - low) / 2;
            let entry = PROBED.get_or_insert_with(&(self.serial, middle), || self.entry(middle).map(Arc::new))?;
            if (entry.namespace, &*entry.name) < (namespace, name) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    pub fn namespace_range(&self, namespace: u8) -> Result<Range<EntryId>> {
        let end = match namespace.checked_add(1) {
            Some(next) => self.lower_bound(next, "")?,
            None => self.entry_count,
        };
        Ok(self.lower_bound(namespace, "")?..end)
    }

    pub fn namespaces(&self) -> Result<Vec<(u8, Range<EntryId>)>> {
        let (mut found, mut next) = (Vec::new(), 0);
        while next < self.entry_count {
            let namespace = self.entry(next)?.namespace;
            let end = self.namespace_range(namespace)?.end;
            if end <= next {
                return damaged("its directory is not sorted");
            }
            found.push((namespace, next..end));
            next = end;
        }
        Ok(found)
    }

    /// The entry at the end of a chain of redirects.
    pub fn follow(&self, start: Entry<'static>) -> Result<Entry<'static>> {
        let Target::Redirect(mut next) = start.target else { return Ok(start) };
        for _ in 0..REDIRECT_LIMIT {
            let entry = self.entry(next)?;
            let Target::Redirect(onward) = entry.target else { return Ok(entry) };
            next = onward;
        }
        Err(Error::RedirectLoop)
    }

    /// Visits entries in order, with one read for hundreds of them.
    pub fn scan(&self, ids: Range<EntryId>, mut visit: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        const BATCH: u32 = 4096;
        let end = ids.end.min(self.entry_count);
        let (mut window_start, mut window) = (0, Vec::new());
        for first in (ids.start..end).step_by(BATCH as usize) {
            let count = BATCH.min(end - first) as usize;
            let pointers = self.file.read(self.entry_pointers + 8 * u64::from(first), 8 * count)?;
            for (id, pointer) in (first..).zip(pointers.chunks_exact(8)) {
                let offset = u64_at(pointer, 0);
                let buffered = offset.checked_sub(window_start).and_then(|skip| window.get(skip as usize..));
                if let Some(entry) = buffered.and_then(|bytes| Entry::parse(id, bytes)) {
                    visit(self.checked(entry, offset)?)?;
                } else {
                    visit(self.entry(id)?)?;
                    window = self.read_up_to(offset, SCAN_WINDOW)?;
                    window_start = offset;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORED: &[u8] = b"\x02\0\0C\0\0\0\0\x07\0\0\0\x09\0\0\0Moon\0\0";

    #[test]
    fn an_entry_without_a_title_goes_by_its_path() {
        let entry = Entry::parse(0, STORED).unwrap();
        assert_eq!((entry.title(), entry.target), ("Moon", Target::Stored { mime: 2, cluster: 7, blob: 9 }));
        let redirect = Entry::parse(0, b"\xFF\xFF\0A\0\0\0\0\x05\0\0\0luna\0Luna\0").unwrap();
        assert_eq!((redirect.title(), redirect.target), ("Luna", Target::Redirect(5)));
    }

    #[test]
    fn an_entry_that_is_cut_short_is_none() {
        assert!((0..STORED.len()).all(|len| Entry::parse(0, &STORED[..len]).is_none()));
    }
}
