//! What bytes does a ZIM file hold?
//!
//! Every read is a bounds-checked `pread`. Nothing is memory-mapped, so a file that shrinks
//! while it is open gives an error and not a SIGBUS.

mod cluster;
mod content;
mod directory;
mod file;
pub mod fulltext;
mod sample;
mod site_name;

pub use cluster::Blob;
pub use content::{Format, Location};
pub use directory::{Entry, EntryId, Target};
pub use site_name::TITLE_SEPARATORS;

use crate::error::{Result, damaged};
use file::SplitFile;
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

const MAGIC: u32 = 0x044D_495A;
const HEADER_LEN: usize = 80;
const CHECKSUM_LEN: u64 = 16;
const TAIL_LEN: u64 = 1 << 14;
/// Downloaders fill a file with zeros first. A checksum of zeros is shorter than this.
const UNWRITTEN_LEN: usize = 64;
const MIME_LIST_LIMIT: u64 = 1 << 16;

/// Where each field is in the header.
mod field {
    pub const MAJOR_VERSION: usize = 4;
    pub const MINOR_VERSION: usize = 6;
    pub const UUID: usize = 8;
    pub const ENTRY_COUNT: usize = 24;
    pub const CLUSTER_COUNT: usize = 28;
    pub const ENTRY_POINTERS: usize = 32;
    pub const CLUSTER_POINTERS: usize = 48;
    pub const MIME_LIST: usize = 56;
    pub const MAIN_ENTRY: usize = 64;
    pub const CHECKSUM: usize = 72;
}

/// An archive's UUID and digest.
pub type Identity = [u8; 24];

pub struct Zim {
    file: SplitFile,
    /// Unique to this opening. Caches key on it, since a rewritten file can keep its UUID.
    pub serial: u64,
    pub uuid: [u8; 16],
    /// Tells apart files that share a UUID. It covers the header and the file's end, which holds the MD5 of it all.
    pub digest: u64,
    pub entry_count: u32,
    pub cluster_count: u32,
    /// Whether all content lives in namespace `C`, as it has since libzim 7.
    pub new_namespaces: bool,
    pub main_entry: Option<EntryId>,
    entry_pointers: u64,
    cluster_pointers: u64,
    mime_types: Vec<String>,
    title_endings: OnceLock<Vec<String>>,
    /// By path, where a site keeps its titles in a file and not in the directory.
    pub given_titles: OnceLock<FxHashMap<String, String>>,
}

impl Zim {
    /// Opens an archive from its parts, in order. A plain `.zim` has one part.
    pub fn open(parts: &[PathBuf]) -> Result<Self> {
        static OPENINGS: AtomicU64 = AtomicU64::new(0);
        let file = SplitFile::open(parts)?;
        let size = file.len();
        let mut header = [0; HEADER_LEN];
        if file.read_into(0, &mut header).is_err() || u32_at(&header, 0) != MAGIC {
            return damaged("it does not start with a ZIM header");
        }
        let (major, minor) = (u16_at(&header, field::MAJOR_VERSION), u16_at(&header, field::MINOR_VERSION));
        if !(5..=6).contains(&major) {
            return damaged(format!("it has ZIM format version {major}, and only 5 and 6 are known"));
        }
        let expected = u64_at(&header, field::CHECKSUM).saturating_add(CHECKSUM_LEN);
        if size < expected {
            return damaged(format!("it is cut short, at {size} of {expected} bytes"));
        }
        let tail_len = TAIL_LEN.min(size);
        let tail = file.read(size - tail_len, tail_len as usize)?;
        if tail.iter().rev().take(UNWRITTEN_LEN).all(|&byte| byte == 0) {
            return damaged("it ends in zeros, where its data has not arrived");
        }
        let digest = u64::from(crc32fast::hash(&header)) << 32 | u64::from(crc32fast::hash(&tail));
        let (entry_count, cluster_count) = (u32_at(&header, field::ENTRY_COUNT), u32_at(&header, field::CLUSTER_COUNT));
        let (entry_pointers, cluster_pointers) =
            (u64_at(&header, field::ENTRY_POINTERS), u64_at(&header, field::CLUSTER_POINTERS));
        let mime_list = u64_at(&header, field::MIME_LIST);
        let fits = |start: u64, count: u32| start.saturating_add(8 * u64::from(count)) <= size;
        if !fits(entry_pointers, entry_count) || !fits(cluster_pointers, cluster_count) || mime_list > size {
            return damaged("its header points outside the file");
        }
        let mime_types = file
            .read(mime_list, MIME_LIST_LIMIT.min(size - mime_list) as usize)?
            .split(|&byte| byte == 0)
            .take_while(|name| !name.is_empty())
            .map(|name| String::from_utf8_lossy(name).split(';').next().unwrap_or("").trim().to_string())
            .collect();
        Ok(Zim {
            file,
            serial: OPENINGS.fetch_add(1, Ordering::Relaxed),
            uuid: std::array::from_fn(|i| header[field::UUID + i]),
            digest,
            entry_count,
            cluster_count,
            new_namespaces: minor >= 1,
            main_entry: Some(u32_at(&header, field::MAIN_ENTRY)).filter(|&id| id < entry_count),
            entry_pointers,
            cluster_pointers,
            mime_types,
            title_endings: OnceLock::new(),
            given_titles: OnceLock::new(),
        })
    }

    /// What a derived file records of the archive that it was made from.
    pub fn identity(&self) -> Identity {
        let mut identity = [0; size_of::<Identity>()];
        identity[..16].copy_from_slice(&self.uuid);
        identity[16..].copy_from_slice(&self.digest.to_le_bytes());
        identity
    }

    pub fn size(&self) -> u64 {
        self.file.len()
    }

    /// The namespace that holds articles.
    pub fn content_namespace(&self) -> u8 {
        if self.new_namespaces { b'C' } else { b'A' }
    }

    /// The MIME type of a stored entry, without parameters. Empty for a redirect.
    pub fn mime_type(&self, target: Target) -> &str {
        let Target::Stored { mime, .. } = target else { return "" };
        self.mime_types.get(usize::from(mime)).map_or("", String::as_str)
    }

    pub fn mime_types(&self) -> impl Iterator<Item = &str> {
        self.mime_types.iter().map(String::as_str)
    }
}

pub(crate) fn u16_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

pub(crate) fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|i| bytes[at + i]))
}

pub(crate) fn u64_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|i| bytes[at + i]))
}
