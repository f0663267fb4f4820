//! When must a call stop working?

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

pub struct Deadline {
    start: Instant,
    allowed_micros: AtomicU64,
    cancelled: AtomicBool,
}

fn micros(seconds: f64) -> u64 {
    (seconds * 1e6) as u64
}

impl Deadline {
    pub fn after(seconds: f64) -> Self {
        Deadline { start: Instant::now(), allowed_micros: micros(seconds).into(), cancelled: false.into() }
    }

    pub fn never() -> Self {
        Self::after(f64::INFINITY)
    }

    pub fn extend(&self, seconds: f64) {
        self.allowed_micros.store(self.allowed_micros.load(Relaxed).saturating_add(micros(seconds)), Relaxed);
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// A cancelled call is past its deadline too.
    pub fn has_passed(&self) -> bool {
        self.is_cancelled() || self.start.elapsed().as_micros() >= self.allowed_micros.load(Relaxed).into()
    }
}
