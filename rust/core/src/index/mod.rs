//! What is worked out from an archive and kept on disk.

pub mod links;
pub mod passages;
mod scratch;
mod sealed;
pub mod titles;
pub mod vectors;

pub use scratch::Scratch;
pub use sealed::Sealed;

use crate::error::{Error, Result};
use crate::page::{Page, Reader};
use crate::zim::EntryId;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

const LOCK_POLL: Duration = Duration::from_millis(100);

/// How far a build has come, and the way to stop it from another thread.
#[derive(Default)]
pub struct Progress {
    pub done: AtomicU64,
    pub total: AtomicU64,
    pub cancelled: AtomicBool,
}

impl Progress {
    fn stop_if_cancelled(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn advance(&self, steps: u64) -> Result<()> {
        self.done.fetch_add(steps, Relaxed);
        self.stop_if_cancelled()
    }
}

/// The path of an entry that a build had to leave out, and why.
pub type Skipped = (String, String);

/// Held until it is dropped.
struct Lock(std::fs::File);

impl Drop for Lock {
    /// Closing the file would not do, as a forked process may have it open too.
    fn drop(&mut self) {
        self.0.unlock().ok();
    }
}

fn lock(path: &Path, progress: &Progress) -> Result<Lock> {
    let file = std::fs::File::create(path)?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Lock(file)),
            Err(std::fs::TryLockError::Error(error)) => return Err(error.into()),
            Err(std::fs::TryLockError::WouldBlock) => progress.stop_if_cancelled()?,
        }
        std::thread::sleep(LOCK_POLL);
    }
}

fn beside(folder: &Path, suffix: &str) -> PathBuf {
    let mut name = folder.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn remove_folder(folder: &Path) -> Result<()> {
    match std::fs::remove_dir_all(folder) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}

/// Runs a build on threads of its own, so that questions never queue behind it.
fn on_all_cores<T: Send>(build: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().build().map_err(std::io::Error::other)?.install(build)
}

fn count_entries(clusters: &[Vec<EntryId>]) -> u64 {
    clusters.iter().map(|ids| ids.len() as u64).sum()
}

/// Parses `clusters` in parallel, bypassing the page cache. A bad entry does not stop the rest.
fn each_page<T: Send>(
    reader: &Reader,
    clusters: &[Vec<EntryId>],
    progress: &Progress,
    visit: impl Fn(Page) -> T + Sync,
) -> Result<(Vec<T>, Vec<Skipped>)> {
    let visit_cluster = |ids: &Vec<EntryId>| -> Result<Vec<(String, Result<T>)>> {
        progress.stop_if_cancelled()?;
        let entries = ids.iter().map(|&id| reader.zim.entry(id)).collect::<Result<Vec<_>>>()?;
        let paths: Vec<_> = entries.iter().map(|entry| reader.zim.path(entry)).collect();
        let outcomes = reader.parse_cluster(entries, &visit);
        progress.advance(ids.len() as u64)?;
        Ok(paths.into_iter().zip(outcomes).collect())
    };
    let visited = clusters.par_iter().map(visit_cluster).collect::<Result<Vec<_>>>()?;
    let (mut results, mut skipped) = (Vec::new(), Vec::new());
    for (path, outcome) in visited.into_iter().flatten() {
        match outcome {
            Ok(result) => results.push(result),
            Err(error @ Error::Io(_)) => return Err(error),
            Err(error) => skipped.push((path, error.to_string())),
        }
    }
    Ok((results, skipped))
}
