//! Which terms does an index have? They are the keys of its table of posting lists, in order.

use super::letters;
use super::tree::Tree;
use crate::error::Result;

/// It bounds the work for one word. A word of twenty letters with several variants takes about a hundred.
const MOST_SEEKS: usize = 400;

pub struct Dictionary<'a>(pub &'a Tree);

impl Dictionary<'_> {
    /// The first key that is not before `start`.
    fn ceiling(&self, start: &str) -> Result<Option<Vec<u8>>> {
        let mut cursor = self.0.floor(start.as_bytes())?;
        if cursor.key()?.is_some_and(|key| key < start.as_bytes()) {
            cursor.advance()?;
        }
        Ok(cursor.key()?.map(<[u8]>::to_vec))
    }

    /// Calls `visit` with each term that starts with `prefix`, for as long as it returns true.
    pub fn scan(&self, prefix: &str, visit: impl FnMut(&str) -> Result<bool>) -> Result<()> {
        self.scan_from(prefix, prefix, visit)
    }

    pub fn scan_from(&self, start: &str, prefix: &str, mut visit: impl FnMut(&str) -> Result<bool>) -> Result<()> {
        let mut cursor = self.0.floor(start.as_bytes())?;
        while let Some(key) = cursor.key()? {
            let is_reached = key >= start.as_bytes();
            if is_reached && !key.starts_with(prefix.as_bytes()) {
                break;
            }
            // A key with a zero byte is that of a later chunk, or is the index's own.
            if is_reached && !key.contains(&0) && !visit(&String::from_utf8_lossy(key))? {
                break;
            }
            cursor.advance()?;
        }
        Ok(())
    }

    /// `prefix` and `skeleton` together, in each spelling with which some term starts. The plain one is always there.
    ///
    /// It walks the keys as a trie. A term is a stem, so a spelling counts once its last variant has been seen.
    pub fn spellings(&self, prefix: &str, skeleton: &str, folds_han: bool) -> Result<Vec<String>> {
        let mut found = vec![format!("{prefix}{skeleton}")];
        let (mut open, mut seeks) = (vec![(prefix.to_string(), skeleton)], 0);
        while let Some((written, rest)) = open.pop().filter(|_| seeks < MOST_SEEKS) {
            // One seek answers for every choice up to the key that it finds.
            let mut key = Vec::new();
            for (choice, used) in letters::choices(&written, rest, folds_han) {
                let longer = format!("{written}{choice}");
                if key.as_slice() < longer.as_bytes() {
                    seeks += 1;
                    match self.ceiling(&longer)? {
                        Some(next) if next.starts_with(written.as_bytes()) => key = next,
                        _ => break,
                    }
                }
                if key.starts_with(longer.as_bytes()) {
                    if !rest.starts_with(choice) {
                        found.push(format!("{longer}{}", &rest[used..]));
                    }
                    open.push((longer, &rest[used..]));
                }
            }
        }
        Ok(found)
    }
}
