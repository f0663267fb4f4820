//! Inline text that keeps track of its links as it is moved around.

use super::css::Shift;
use super::marker::{Marker, indent};
use super::{BlockKind, Mark};
use std::ops::Range;

const SUPERSCRIPTS: (&str, &str) = ("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ");
const SUBSCRIPTS: (&str, &str) = ("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎");

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub text: String,
    pub marks: Vec<Mark>,
}

/// A finished block that has not yet been given its place in the document.
#[derive(Debug)]
pub struct Piece {
    pub kind: BlockKind,
    pub run: Run,
    /// Set on the first block of a list item.
    pub marker: Option<Marker>,
    pub list_depth: u8,
    pub is_quoted: bool,
    /// For a heading.
    pub level: u8,
    /// For a heading or a term.
    pub id: String,
    pub term: Option<Term>,
    /// How many terms' descriptions it is in.
    pub description_depth: u8,
    /// For code.
    pub language: String,
    pub fact: Option<FactParts>,
}

/// What opens a definition.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// How many bytes of its block it takes.
    pub len: u32,
    /// With the term before it.
    pub shares_description: bool,
}

/// Where a row's label and value are in its run.
#[derive(Debug)]
pub struct FactParts {
    pub label: Range<u32>,
    pub value: Range<u32>,
}

impl Piece {
    pub fn new(kind: BlockKind, run: Run) -> Self {
        Piece {
            kind,
            run,
            marker: None,
            list_depth: 0,
            is_quoted: false,
            level: 0,
            id: String::new(),
            term: None,
            description_depth: 0,
            language: String::new(),
            fact: None,
        }
    }

    pub fn code(code: Run, language: String) -> Self {
        Piece { language, ..Piece::new(BlockKind::Code, code) }
    }

    /// The item's number, such as "3. ", if it has one.
    pub fn number(&self) -> Option<String> {
        self.marker.filter(Marker::is_numbered).map(|marker| marker.text())
    }

    /// The quote sign, the indent and the list marker.
    pub fn prefix(&self) -> String {
        let mut prefix = String::from(if self.is_quoted { "> " } else { "" });
        match self.marker {
            Some(marker) => prefix.extend([indent(self.list_depth.saturating_sub(1)), marker.text()]),
            None => prefix.push_str(&indent(self.list_depth)),
        }
        prefix
    }

    pub fn heading(level: u8, id: &str, title: &str) -> Self {
        Piece { level, id: id.into(), ..Piece::new(BlockKind::Heading, Run::of(title)) }
    }
}

impl Run {
    pub fn of(text: &str) -> Self {
        let mut run = Run::default();
        run.push(text);
        run.trim_end();
        run
    }

    pub fn len(&self) -> u32 {
        self.text.len() as u32
    }

    /// Adds text as a browser shows it: white space collapses. Control characters go.
    pub fn push(&mut self, text: &str) {
        let bytes = text.as_bytes();
        let (mut done, mut at) = (0, 0);
        let mut after_space = matches!(self.text.as_bytes().last(), None | Some(b' ' | b'\n'));
        while at < bytes.len() {
            // How many bytes to take out, and whether they count as white space.
            let (width, is_space) = match bytes[at] {
                b' ' if !after_space => (0, true),
                b' ' | b'\t' | b'\n' | b'\r' => (1, true),
                0..0x20 | 0x7F => (1, false),
                // In UTF-8: a no-break space, then the C1 controls and the soft hyphen.
                0xC2 if bytes[at + 1] == 0xA0 => (2, true),
                0xC2 if matches!(bytes[at + 1], 0x80..=0x9F | 0xAD) => (2, false),
                // A space of no width that parts nothing. Wikipedia has lines of only that.
                0xE2 if after_space && text[at..].starts_with('\u{200B}') => (3, false),
                _ => (0, false),
            };
            if width == 0 {
                at += 1;
                after_space = is_space;
                continue;
            }
            self.text.push_str(&text[done..at]);
            if is_space && !after_space {
                self.text.push(' ');
                after_space = true;
            }
            at += width;
            done = at;
        }
        self.text.push_str(&text[done..]);
    }

    pub fn push_verbatim(&mut self, text: &str) {
        self.text.extend(text.split(|c: char| c.is_control() && c != '\n' && c != '\t'));
    }

    pub fn append(&mut self, other: &Run) {
        let shift = self.len();
        let moved = |mark: &Mark| Mark { range: mark.range.start + shift..mark.range.end + shift, ..mark.clone() };
        self.marks.extend(other.marks.iter().map(moved));
        self.text.push_str(&other.text);
    }

    pub fn truncate(&mut self, len: u32) {
        self.text.truncate(len as usize);
        for mark in self.marks.iter_mut().rev().take_while(|mark| mark.range.end > len) {
            mark.range = mark.range.start.min(len)..len;
        }
    }

    pub fn trim_end(&mut self) {
        self.truncate(self.text.trim_end().len() as u32);
    }

    /// Replaces a one-byte character, keeping each link on its text.
    pub fn replace(&mut self, from: char, to: &str) {
        let found: Vec<_> = self.text.match_indices(from).map(|(at, _)| at as u32).collect();
        if found.is_empty() {
            return;
        }
        let moved = |at: u32| at + found.partition_point(|&hit| hit < at) as u32 * (to.len() as u32 - 1);
        for mark in &mut self.marks {
            mark.range = moved(mark.range.start)..moved(mark.range.end);
        }
        self.text = self.text.replace(from, to);
    }

    /// Puts `open` and `close` around the text from `start` on, unless that is blank.
    pub fn wrap(&mut self, start: u32, open: &str, close: &str) {
        let ends_in_space = self.text.ends_with(' ');
        let inner = &self.text[start as usize..];
        let (start, len) = (self.len() - inner.trim_start().len() as u32, inner.trim().len() as u32);
        if len == 0 {
            return;
        }
        self.truncate(start + len);
        self.insert(start, open);
        self.text.push_str(close);
        if ends_in_space {
            self.text.push(' ');
        }
    }

    /// Adds `text` at `at`, keeping each link on its own text.
    pub fn insert(&mut self, at: u32, text: &str) {
        self.text.insert_str(at as usize, text);
        let added = text.len() as u32;
        for mark in self.marks.iter_mut().rev().take_while(|mark| mark.range.end > at) {
            if mark.range.start >= at {
                mark.range.start += added;
            }
            mark.range.end += added;
        }
    }

    /// Takes away the text from `start` on, with its links.
    pub fn split_off(&mut self, start: u32) -> String {
        let rest = self.text[start as usize..].to_string();
        while self.marks.pop_if(|mark| mark.range.start >= start && mark.alt.is_none()).is_some() {}
        self.truncate(start);
        rest
    }

    /// Marks the text from `start` on as code.
    pub fn wrap_as_code(&mut self, start: u32) {
        if self.text[start as usize..].contains('`') {
            self.wrap(start, "`` ", " ``");
        } else {
            self.wrap(start, "`", "`");
        }
    }

    /// Raises or lowers the text from `start` on, so that 10⁶ never reads as 106.
    pub fn shift(&mut self, start: u32, shift: Shift) {
        let (before, inner) = self.text.split_at(start as usize);
        let is_ordinal = ["st", "nd", "rd", "th", "er", "re", "ème"].contains(&inner.trim_end());
        if shift == Shift::Raised && is_ordinal && before.ends_with(|c: char| c.is_ascii_digit()) {
            return;
        }
        let ((plain, shifted), opening) = match shift {
            Shift::Raised => (SUPERSCRIPTS, "^("),
            Shift::Lowered => (SUBSCRIPTS, "_("),
        };
        let small = |c| if c == ' ' { Some(c) } else { shifted.chars().nth(plain.chars().position(|p| p == c)?) };
        match inner.chars().map(small).collect::<Option<String>>() {
            Some(small) => {
                self.truncate(start);
                self.text.push_str(&small);
            }
            None => self.wrap(start, opening, ")"),
        }
    }
}
