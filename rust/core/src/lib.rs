//! The hot path of openzim-fast. There is no Python in this crate.
//!
//! Each module uses only those above it in this list, and `tests/layers.rs` keeps it so.
//!
//! 1. [`error`], [`deadline`], [`system`] and [`fitted`]
//! 2. [`text`]: words, folding and stems
//! 3. [`zim`]: the file format, and the posting lists of its index
//! 4. [`document`]: one pass from HTML
//! 5. [`page`]: a parsed entry, its sentences, and the page cache
//! 6. [`index`]: titles, links and passages, as kept on disk
//! 7. [`query`]: rewriting, what a question asks, names and search operators
//! 8. [`rank`]: which span of which page answers a question
//! 9. [`excerpt`]: what is shown of a span

pub mod deadline;
pub mod document;
pub mod error;
pub mod excerpt;
pub mod fitted;
pub mod index;
pub mod page;
pub mod query;
pub mod rank;
pub mod system;
pub mod text;
pub mod zim;

/// Property tests give the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(0);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
