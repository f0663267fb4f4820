//! What differs between platforms and processes: reads at an offset, and the threads that calls share.

use positioned_io::ReadAt;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::fs::File;
use std::io;
use std::sync::Mutex;

/// On Windows, positioned-io's own reader of a file maps and unmaps it for every read.
pub struct AtOffset<'a>(pub &'a File);

impl ReadAt for AtOffset<'_> {
    #[cfg(unix)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        std::os::unix::fs::FileExt::read_at(self.0, buffer, offset)
    }

    #[cfg(windows)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        std::os::windows::fs::FileExt::seek_read(self.0, buffer, offset)
    }
}

/// A thread for each core. A forked process has none of its parent's threads, so it starts its own.
pub struct Threads(Mutex<Option<(u32, &'static ThreadPool)>>);

pub static FOR_CALLS: Threads = Threads(Mutex::new(None));
/// A book can take a minute to convert, and must not hold the threads that every other call needs.
pub static FOR_BOOKS: Threads = Threads(Mutex::new(None));

impl Threads {
    /// Parallel iterators in `work` run on these threads.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let (mut started, process) = (self.0.lock().expect("no panic under this lock"), std::process::id());
        if started.is_none_or(|(owner, _)| owner != process) {
            // Never dropped, as that would signal threads that a forked process does not have.
            *started = ThreadPoolBuilder::new().build().ok().map(|pool| (process, &*Box::leak(Box::new(pool))));
        }
        let pool = started.map(|(_, pool)| pool);
        drop(started);
        match pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}
