//! How does a derived file prove that it is whole, current and made from this archive?

use super::scratch::{Part, Scratch, reread};
use crate::error::{Error, Result};
use crate::zim::{Identity, u32_at, u64_at};
use memmap2::Mmap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use tempfile::SpooledData;

/// Smaller files are read and checked at once. Larger ones are mapped, and checked by [`Sealed::verify`].
const READ_WHOLE: u64 = 4 << 20;
const COPIED_AT_ONCE: usize = 1 << 18;
// The header is a format tag and the archive's identity, then the body's length and its CRC-32.
const LENGTH_AT: usize = 8 + size_of::<Identity>();
const CHECKSUM_AT: usize = LENGTH_AT + 8;
const HEADER: usize = CHECKSUM_AT + 4;

#[derive(Clone)]
pub struct Sealed {
    file: Arc<dyn AsRef<[u8]> + Send + Sync>,
    range: Range<usize>,
    /// The scratch file that is mapped, for one that has just been built.
    unnamed: Option<Arc<File>>,
}

impl AsRef<[u8]> for Sealed {
    fn as_ref(&self) -> &[u8] {
        &self.whole()[self.range.clone()]
    }
}

fn opening(format: &[u8; 8], archive: Identity) -> Vec<u8> {
    [&format[..], &archive].concat()
}

impl Sealed {
    /// Seals the concatenation of `parts`, each after its length.
    pub fn new<const N: usize>(
        format: &[u8; 8],
        archive: Identity,
        parts: [Part; N],
        scratch: &Scratch,
    ) -> Result<Self> {
        let (mut file, mut checksum) = (scratch.file(), crc32fast::Hasher::new());
        file.write_all(&[0; HEADER])?;
        for mut part in parts {
            let len = part.stream_position()?.to_le_bytes();
            let mut bytes = BufReader::with_capacity(COPIED_AT_ONCE, len.chain(reread(part)?));
            while let piece @ [_, ..] = bytes.fill_buf()? {
                checksum.update(piece);
                file.write_all(piece)?;
                let copied = piece.len();
                bytes.consume(copied);
            }
        }
        let len = file.stream_position()?;
        file.rewind()?;
        file.write_all(&opening(format, archive))?;
        file.write_all(&(len - HEADER as u64).to_le_bytes())?;
        file.write_all(&checksum.finalize().to_le_bytes())?;
        let range = HEADER..len as usize;
        Ok(match file.into_inner() {
            SpooledData::InMemory(bytes) => Sealed { file: Arc::new(bytes.into_inner()), range, unnamed: None },
            SpooledData::OnDisk(file) => {
                // SAFETY: the file has no name, so nothing else can change it.
                let mapped = unsafe { Mmap::map(&file)? };
                Sealed { file: Arc::new(mapped), range, unnamed: Some(Arc::new(file)) }
            }
        })
    }

    pub fn open(path: &Path, format: &[u8; 8], archive: Identity) -> Result<Self> {
        let mut file = File::open(path)?;
        let is_small = file.metadata()?.len() <= READ_WHOLE;
        let file: Arc<dyn AsRef<[u8]> + Send + Sync> = if is_small {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            Arc::new(bytes)
        } else {
            // SAFETY: we replace these files only by renaming, so mapped bytes do not change.
            Arc::new(unsafe { Mmap::map(&file)? })
        };
        let bytes = (*file).as_ref();
        if bytes.len() < HEADER
            || !bytes.starts_with(&opening(format, archive))
            || u64_at(bytes, LENGTH_AT) != (bytes.len() - HEADER) as u64
        {
            return Err(Error::StaleIndex);
        }
        let sealed = Sealed { range: HEADER..bytes.len(), file, unnamed: None };
        if is_small && !sealed.verify() { Err(Error::StaleIndex) } else { Ok(sealed) }
    }

    fn whole(&self) -> &[u8] {
        (*self.file).as_ref()
    }

    pub fn verify(&self) -> bool {
        crc32fast::hash(&self.whole()[HEADER..]) == u32_at(self.whole(), CHECKSUM_AT)
    }

    /// Writes under a temporary name and renames, so that no reader meets half a file.
    pub fn save(&self, path: &Path) -> Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let create = |path: &Path| File::create_new(path);
        let mut file = tempfile::Builder::new().suffix(".tmp").make_in(folder, create)?;
        match &self.unnamed {
            // Copying from the map would bring all of it into memory.
            Some(unnamed) => {
                let mut bytes = BufReader::with_capacity(
                    COPIED_AT_ONCE,
                    positioned_io::Cursor::new(crate::system::AtOffset(unnamed)),
                );
                std::io::copy(&mut bytes, &mut file)?;
            }
            None => file.write_all(self.whole())?,
        }
        file.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    }

    pub fn parts<const N: usize>(&self) -> Result<[Sealed; N]> {
        let (mut parts, mut at) = (Vec::new(), HEADER);
        while let Some(length) = self.whole().get(at..at + 8) {
            let end = (at + 8).saturating_add(u64_at(length, 0) as usize);
            if end > self.whole().len() {
                return Err(Error::StaleIndex);
            }
            parts.push(Sealed { range: at + 8..end, ..self.clone() });
            at = end;
        }
        parts.try_into().map_err(|_| Error::StaleIndex)
    }

    /// Where this part starts in the file.
    pub fn offset(&self) -> u64 {
        self.range.start as u64
    }

    /// Reads this part as an array of `u32`.
    pub fn u32_at(&self, index: usize) -> Result<u32> {
        self.as_ref().get(4 * index..4 * index + 4).map(|bytes| u32_at(bytes, 0)).ok_or(Error::StaleIndex)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: &[u8; 8] = b"OZFTEST1";

    fn save(first_part: &[u8], path: &Path) {
        let scratch = Scratch::new(path.parent().unwrap());
        let mut part = scratch.writer();
        part.write_all(first_part).unwrap();
        Sealed::new(FORMAT, [1; 24], [part, scratch.writer()], &scratch).unwrap().save(path).unwrap();
    }

    #[test]
    fn a_file_too_large_for_memory_comes_back_whole_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let (path, bytes) = (folder.path().join("index"), b"seven b".repeat(1 << 20));
        save(&bytes, &path);
        let sealed = Sealed::open(&path, FORMAT, [1; 24]).unwrap();
        assert!(sealed.verify() && sealed.parts::<2>().unwrap()[0].as_ref() == bytes);
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_file_opens_only_whole_and_for_its_own_archive() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("index");
        save(b"one", &path);
        let [one, two] = Sealed::open(&path, FORMAT, [1; 24]).unwrap().parts().unwrap();
        assert_eq!((one.as_ref(), two.as_ref()), (&b"one"[..], &b""[..]));
        assert!(matches!(Sealed::open(&path, FORMAT, [2; 24]), Err(Error::StaleIndex)));

        let whole = std::fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 1;
            for harmed in [&flipped[..], &whole[..at]] {
                std::fs::write(&path, harmed).unwrap();
                assert!(matches!(Sealed::open(&path, FORMAT, [1; 24]), Err(Error::StaleIndex)));
            }
        }
    }
}
