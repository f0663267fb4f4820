//! One table of a Glass database: a B-tree from keys to values.
//!
//! A long value is cut into numbered components, each in an item of its own.

use super::bytes::{Bytes, broken, ensure};
use crate::error::Result;
use quick_cache::sync::Cache;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

/// Gives a range of the database's bytes.
pub type Source = Arc<dyn Fn(Range<u64>) -> Result<Vec<u8>> + Send + Sync>;

// In a block.
const LEVEL_AT: usize = 4;
const DIRECTORY_END_AT: usize = 9;
const DIRECTORY_AT: usize = 11;
// The first two bytes of a leaf item.
const COMPRESSED: u64 = 0x8000;
const LAST_COMPONENT: u64 = 0x4000;
const FIRST_COMPONENT: u64 = 0x2000;
const SIZE_LESS_THREE: u64 = 0x1FFF;
/// The values that we read hold 2 kB of postings, a path, or a list of stop words.
const LONGEST_VALUE: usize = 1 << 20;
const DEEPEST: u64 = 10;
/// Of 8 KiB each. Every lookup starts with the same few branches.
const CACHED_BLOCKS: usize = 512;

static BLOCKS: LazyLock<Cache<(u64, u32), Arc<Block>>> = LazyLock::new(|| Cache::new(CACHED_BLOCKS));

struct Block {
    bytes: Vec<u8>,
    level: u8,
    count: usize,
}

struct Item<'a> {
    key: &'a [u8],
    component: u64,
    /// In a branch, the number of the block below. In a leaf, the flags.
    head: u64,
    piece: &'a [u8],
}

impl Block {
    fn new(bytes: Vec<u8>) -> Result<Self> {
        let directory_end = Bytes(&bytes[DIRECTORY_END_AT..]).big_endian(2)? as usize;
        ensure((DIRECTORY_AT + 2..=bytes.len()).contains(&directory_end))?;
        Ok(Block { level: bytes[LEVEL_AT], count: (directory_end - DIRECTORY_AT) / 2, bytes })
    }

    fn item(&self, number: usize) -> Result<Item<'_>> {
        let start = Bytes(&self.bytes[DIRECTORY_AT + 2 * number..]).big_endian(2)? as usize;
        let mut bytes = Bytes(self.bytes.get(start..).ok_or_else(broken)?);
        let is_leaf = self.level == 0;
        let head = bytes.big_endian(if is_leaf { 2 } else { 4 })?;
        if is_leaf {
            // Two of its bytes have been read.
            bytes = Bytes(bytes.take((head & SIZE_LESS_THREE) as usize + 1)?);
        }
        let key_len = bytes.byte()?;
        let key = bytes.take(key_len.into())?;
        let component = if is_leaf && head & FIRST_COMPONENT != 0 { 1 } else { bytes.big_endian(2)? };
        Ok(Item { key, component, head, piece: bytes.0 })
    }

    /// The last item that is not after the first component of `key`. The first item counts as the lowest.
    fn floor(&self, key: &[u8]) -> Result<usize> {
        let (mut low, mut high) = (0, self.count);
        while high - low > 1 {
            let middle = low + (high - low) / 2;
            let item = self.item(middle)?;
            if (item.key, item.component) <= (key, 1) {
                low = middle;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }
}

pub struct Tree {
    source: Source,
    serial: u64,
    root: u32,
    level: u8,
    block_size: u64,
    is_empty: bool,
}

impl Tree {
    /// Reads the table's record in the database's header.
    pub fn parse(header: &mut Bytes, source: &Source) -> Result<Self> {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let (root, level_and_flags) = (header.small_varint()?, header.varint()?);
        let (entries, block_size) = (header.varint()?, u64::from(header.small_varint()?) << 11);
        let _compression_threshold = header.varint()?;
        let free_list_len = header.small_varint()?;
        header.take(free_list_len as usize)?;
        let level = level_and_flags >> 2;
        ensure(level <= DEEPEST && (entries == 0 || (2048..=65536).contains(&block_size)))?;
        let serial = SERIALS.fetch_add(1, Relaxed);
        Ok(Tree { source: source.clone(), serial, root, level: level as u8, block_size, is_empty: entries == 0 })
    }

    fn block(&self, number: u32, level: u8) -> Result<Arc<Block>> {
        let start = u64::from(number) * self.block_size;
        let read = || Block::new((self.source)(start..start + self.block_size)?).map(Arc::new);
        let block = BLOCKS.get_or_insert_with(&(self.serial, number), read)?;
        // Levels fall by one, so no descent can go round in circles.
        ensure(block.level == level)?;
        Ok(block)
    }

    /// A cursor on the last value whose key is not after `key`, or else on the first.
    pub fn floor(&self, key: &[u8]) -> Result<Cursor<'_>> {
        let mut cursor = Cursor { tree: self, path: Vec::new(), last_key: None };
        if self.is_empty {
            return Ok(cursor);
        }
        cursor.descend(self.root, |block| block.floor(key))?;
        let mut components = 0;
        // A branch's key may be shorter than the first key below it, and a value may start in an earlier leaf.
        while let Some(item) = cursor.item()?.filter(|item| (item.key, item.component) > (key, 1) || item.component > 1)
        {
            components += 1;
            ensure(components <= u16::MAX.into() && item.component > 0)?;
            if !cursor.step(Direction::Back)? {
                break;
            }
        }
        Ok(cursor)
    }

    pub fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        let mut cursor = self.floor(key)?;
        if cursor.key()? != Some(key) {
            return Ok(None);
        }
        Ok(Some(cursor.value()?))
    }
}

#[derive(Clone, Copy)]
enum Direction {
    Back,
    Forward,
}

pub struct Cursor<'a> {
    tree: &'a Tree,
    /// From the root to a leaf, with the place in each. Empty past the end.
    path: Vec<(Arc<Block>, usize)>,
    last_key: Option<Vec<u8>>,
}

impl Cursor<'_> {
    fn descend(&mut self, mut number: u32, choose: impl Fn(&Block) -> Result<usize>) -> Result<()> {
        for level in (0..=self.tree.level - self.path.len() as u8).rev() {
            let block = self.tree.block(number, level)?;
            let place = choose(&block)?;
            number = block.item(place)?.head as u32;
            self.path.push((block, place));
        }
        Ok(())
    }

    fn item(&self) -> Result<Option<Item<'_>>> {
        self.path.last().map(|(leaf, place)| leaf.item(*place)).transpose()
    }

    /// Moves by one item, unless there is none.
    fn step(&mut self, direction: Direction) -> Result<bool> {
        let beside = |(block, place): &(Arc<Block>, usize)| match direction {
            Direction::Back => place.checked_sub(1),
            Direction::Forward => Some(place + 1).filter(|&next| next < block.count),
        };
        let mut levels = self.path.iter().enumerate().rev();
        let Some((depth, place)) = levels.find_map(|(depth, at)| Some((depth, beside(at)?))) else { return Ok(false) };
        self.path.truncate(depth + 1);
        self.path[depth].1 = place;
        let block = &self.path[depth].0;
        if block.level > 0 {
            self.descend(block.item(place)?.head as u32, |block| match direction {
                Direction::Back => Ok(block.count - 1),
                Direction::Forward => Ok(0),
            })?;
        }
        Ok(true)
    }

    /// `None` past the end.
    pub fn key(&self) -> Result<Option<&[u8]>> {
        Ok(self.item()?.map(|item| item.key))
    }

    /// Leaves the cursor on the value's last component.
    pub fn value(&mut self) -> Result<Vec<u8>> {
        let (mut value, mut is_compressed) = (Vec::new(), false);
        for component in 1.. {
            let item = self.item()?.ok_or_else(broken)?;
            ensure(item.component == component && value.len() <= LONGEST_VALUE)?;
            value.extend_from_slice(item.piece);
            is_compressed |= item.head & COMPRESSED != 0;
            if item.head & LAST_COMPONENT != 0 {
                break;
            }
            ensure(self.step(Direction::Forward)?)?;
        }
        if is_compressed {
            return miniz_oxide::inflate::decompress_to_vec_with_limit(&value, LONGEST_VALUE).map_err(|_| broken());
        }
        Ok(value)
    }

    /// Moves to the next value.
    pub fn advance(&mut self) -> Result<()> {
        let key = self.key()?.map(<[u8]>::to_vec);
        // Keys only rise, so a damaged tree cannot lead through the same leaves for ever.
        ensure(key > self.last_key)?;
        self.last_key = key;
        for _ in 0..u16::MAX {
            if !self.step(Direction::Forward)? {
                self.path.clear();
            }
            if self.item()?.is_none_or(|item| item.component == 1) {
                return Ok(());
            }
        }
        Err(broken())
    }
}
