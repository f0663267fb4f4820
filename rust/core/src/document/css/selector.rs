//! Selectors, for site presets and for pages' own style sheets.

use crate::document::tag::{Attribute, Tag};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// The hash of a tag name, a class, an id or a role.
type Name = u64;

const TAG: u8 = b' ';
const CLASS: u8 = b'.';
const ID: u8 = b'#';
const ROLE: u8 = b'[';
const BUCKETS: usize = 1024;

fn name(kind: u8, text: &[u8]) -> Name {
    // EPUB's `epub:type="noteref"` means what ARIA's `role="doc-noteref"` does.
    let text = if kind == ROLE { text.strip_prefix(b"doc-").unwrap_or(text) } else { text };
    FxBuildHasher.hash_one((kind, text))
}

fn bucket(name: Name) -> usize {
    name as usize % BUCKETS
}

/// The names of the current element and of its ancestors.
pub struct Lineage {
    names: Vec<Name>,
    /// Where each element's names start.
    starts: Vec<usize>,
    /// A counting Bloom filter over `names`, which rules out most selectors without a walk.
    counts: Box<[u32; BUCKETS]>,
}

impl Default for Lineage {
    fn default() -> Self {
        Lineage { names: Vec::new(), starts: Vec::new(), counts: Box::new([0; BUCKETS]) }
    }
}

impl Lineage {
    /// More would only let a page make each match slow.
    const MOST_CLASSES: usize = 32;

    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    pub fn push(&mut self, tag: &Tag) {
        self.starts.push(self.names.len());
        self.add(TAG, &tag.name);
        self.add(ID, tag.bytes(Attribute::Id));
        self.add(ROLE, tag.bytes(Attribute::Role));
        if tag.has(Attribute::Class) {
            for class in tag.bytes(Attribute::Class).split(u8::is_ascii_whitespace).take(Self::MOST_CLASSES) {
                self.add(CLASS, class);
            }
        }
    }

    fn add(&mut self, kind: u8, text: &[u8]) {
        if !text.is_empty() {
            let name = name(kind, text);
            self.counts[bucket(name)] += 1;
            self.names.push(name);
        }
    }

    pub fn truncate(&mut self, depth: usize) {
        let Some(&start) = self.starts.get(depth) else { return };
        for name in self.names.drain(start..) {
            self.counts[bucket(name)] -= 1;
        }
        self.starts.truncate(depth);
    }

    fn names_at(&self, depth: usize) -> &[Name] {
        let end = self.starts.get(depth + 1).copied().unwrap_or(self.names.len());
        &self.names[self.starts[depth]..end]
    }

    fn current(&self) -> &[Name] {
        self.starts.last().map_or(&[], |&start| &self.names[start..])
    }
}

/// What a selector asks of one element, as in `td.linenos`.
#[derive(Debug)]
struct Compound {
    names: Vec<Name>,
    /// Whether it must be the parent of the next compound's element, not just an ancestor.
    is_parent: bool,
}

impl Compound {
    fn matches(&self, names: &[Name]) -> bool {
        self.names.iter().all(|name| names.contains(name))
    }
}

#[derive(Debug)]
pub struct Selector {
    /// Outermost first. The last one is about the element itself.
    compounds: Vec<Compound>,
    pub specificity: u32,
}

impl Selector {
    /// The specificity of one class. A selector below it names only tags.
    pub const CLASS_SPECIFICITY: u32 = 1 << 8;
    const ID_SPECIFICITY: u32 = 1 << 16;
    const LONGEST: usize = 500;

    /// Takes tags, `.class`, `#id` and `[role=name]`, joined by spaces or `>`. Anything else gives `None`.
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > Self::LONGEST {
            return None;
        }
        let mut selector = Selector { compounds: Vec::new(), specificity: 0 };
        for word in text.replace('>', " > ").split_whitespace() {
            if word == ">" {
                selector.compounds.last_mut()?.is_parent = true;
            } else {
                selector.add_compound(word)?;
            }
        }
        (!selector.compounds.last()?.is_parent).then_some(selector)
    }

    fn add_compound(&mut self, mut text: &str) -> Option<()> {
        let mut names = Vec::new();
        while !text.is_empty() {
            let end = text.char_indices().skip(1).find(|(_, c)| ".#[".contains(*c)).map_or(text.len(), |(at, _)| at);
            let (part, rest) = text.split_at(end);
            let (kind, value, specificity) = match part.as_bytes()[0] {
                CLASS => (CLASS, part[1..].to_string(), Self::CLASS_SPECIFICITY),
                ID => (ID, part[1..].to_string(), Self::ID_SPECIFICITY),
                ROLE => {
                    let role = part.strip_prefix("[role=")?.strip_suffix(']')?;
                    (ROLE, role.trim_matches(['"', '\'']).to_string(), Self::CLASS_SPECIFICITY)
                }
                _ => (TAG, part.to_ascii_lowercase(), 1),
            };
            if value.is_empty() || !value.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') {
                return None;
            }
            names.push(name(kind, value.as_bytes()));
            self.specificity += specificity;
            text = rest;
        }
        self.compounds.push(Compound { names, is_parent: false });
        Some(())
    }

    /// The name that the element itself must have. A class comes after its tag, and is the rarer of the two.
    fn key(&self) -> Name {
        *self.compounds.last().and_then(|compound| compound.names.last()).expect("parsing rejects an empty selector")
    }

    /// Takes the nearest ancestor that fits each compound, and does not backtrack.
    fn matches(&self, lineage: &Lineage) -> bool {
        let mut names = self.compounds.iter().flat_map(|compound| &compound.names);
        let Some((own, ancestors)) = self.compounds.split_last() else { return false };
        if !names.all(|&name| lineage.counts[bucket(name)] > 0) || !own.matches(lineage.current()) {
            return false;
        }
        let mut depth = lineage.depth() - 1;
        for compound in ancestors.iter().rev() {
            let outermost = if compound.is_parent { depth.saturating_sub(1) } else { 0 };
            match (outermost..depth).rev().find(|&at| compound.matches(lineage.names_at(at))) {
                Some(found) => depth = found,
                None => return false,
            }
        }
        true
    }
}

/// Selectors, each with a value, filed so that an element is tested against few of them.
pub struct SelectorMap<T> {
    by_key: FxHashMap<Name, Vec<(Selector, T)>>,
}

impl<T> Default for SelectorMap<T> {
    fn default() -> Self {
        SelectorMap { by_key: FxHashMap::default() }
    }
}

impl<T> SelectorMap<T> {
    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    pub fn insert(&mut self, selector: Selector, value: T) {
        self.by_key.entry(selector.key()).or_default().push((selector, value));
    }

    /// Calls `found` with the value of each selector that fits the current element. Returns how many were tested.
    pub fn each_match<'a>(&'a self, lineage: &Lineage, mut found: impl FnMut(&'a T)) -> usize {
        let mut tested = 0;
        for rules in lineage.current().iter().filter_map(|name| self.by_key.get(name)) {
            tested += rules.len();
            for (selector, value) in rules {
                if selector.matches(lineage) {
                    found(value);
                }
            }
        }
        tested
    }
}
