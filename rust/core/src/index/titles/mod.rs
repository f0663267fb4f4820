//! The title index: which entries have this folded key, one that starts with it, or one near it?

mod build;
mod index;

pub use index::{KeySet, TitleIndex};

pub fn without_extension(name: &str) -> &str {
    name.strip_suffix(".html").or_else(|| name.strip_suffix(".htm")).unwrap_or(name)
}
