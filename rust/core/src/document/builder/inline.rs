//! Text within a line: exponents, fractions, footnote marks, formulas, and the gaps that keep numbers apart.

use super::{Builder, Cursor, Open};
use crate::document::Role;
use crate::document::css::{Display, Shift, Style};
use crate::document::elements::Element;
use crate::document::run::{Piece, Run};
use crate::document::span;

/// Longer text that CSS moves up or down is being laid out, and is no exponent.
const LONGEST_STYLED_SCRIPT: usize = 24;
/// Room for "12, 13" or "note 4".
const LONGEST_NOTE_MARK: usize = 12;

/// What a reader sees between two pieces of text that the HTML leaves touching.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    /// Enough to part two numbers. A word may run on, as after a drop capital.
    Slight,
    Line,
}

/// What is to be done with an element's text when it ends.
#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub has_begun: bool,
    pub is_toggle: bool,
    shift: Option<Shift>,
    is_struck: bool,
    gap_after: Gap,
}

struct Numerator {
    start: u32,
    end: Cursor,
    text: String,
}

/// What has just ended, where that changes how the next thing reads.
#[derive(Default)]
pub struct Seams {
    gap: Gap,
    formula_end: Option<Cursor>,
    /// Of a plus sign that only screen readers get.
    spoken_plus_end: Option<Cursor>,
    numerator: Option<Numerator>,
}

impl Builder<'_> {
    pub(super) fn write(&mut self, text: &str) {
        if self.seams.gap != Gap::None && !text.is_empty() {
            self.write_gap(text);
        }
        if self.inherited.verbatim || self.inherited.keeps_lines {
            self.run.push_verbatim(text);
        } else if self.inherited.in_code && text.contains('\u{A0}') {
            // No-break spaces are how such code is indented.
            for (number, part) in text.split('\u{A0}').enumerate() {
                self.run.text.push_str(if number > 0 { " " } else { "" });
                self.run.push(part);
            }
        } else {
            self.run.push(text);
        }
    }

    fn write_gap(&mut self, next: &str) {
        let before = &self.run.text;
        let joins = |belongs: fn(char) -> bool| before.ends_with(belongs) && next.starts_with(belongs);
        match std::mem::take(&mut self.seams.gap) {
            Gap::Line if self.inherited.verbatim => {
                if !before.is_empty() && !before.ends_with('\n') && !next.starts_with('\n') {
                    self.run.text.push('\n');
                }
            }
            Gap::Line if joins(char::is_alphanumeric) => self.run.text.push(' '),
            _ if joins(char::is_numeric) => self.run.text.push(' '),
            _ => {}
        }
    }

    pub(super) fn separate_digits(&mut self) {
        self.seams.gap = self.seams.gap.max(Gap::Slight);
    }

    pub(super) fn begin_inline(&mut self, open: &mut Open, style: &Style) {
        open.effects.is_struck = open.element == Element::Struck || style.is_struck == Some(true);
        open.effects.shift = match open.element {
            Element::Sup => Some(Shift::Raised),
            Element::Sub => Some(Shift::Lowered),
            _ => style.shift(),
        };
        if self.inherited.verbatim && style.is_unselectable == Some(true) {
            open.role = open.role.or(Some(Role::Margin));
        }
        if open.effects.shift.is_some() {
            self.seams.gap = Gap::None;
            return;
        }
        let gap = |stands_apart: bool| match style.display {
            Some(Display::Block) => Gap::Line,
            Some(Display::InlineBlock) => Gap::Slight,
            _ if stands_apart || open.element == Element::Button => Gap::Slight,
            _ => Gap::None,
        };
        let (before, after) = style.stands_apart();
        self.seams.gap = self.seams.gap.max(gap(before));
        open.effects.gap_after = gap(after);
    }

    /// `start` is where the element's text starts in the current run.
    pub(super) fn end_inline(&mut self, open: &Open, start: u32) {
        let text = self.run.text[start as usize..].trim();
        let is_styled_script = !matches!(open.element, Element::Sup | Element::Sub);
        match (open.role, open.effects.shift) {
            _ if text.is_empty() => {}
            (Some(Role::Spoken), _) => self.end_spoken(start),
            (Some(Role::Margin), _) if is_margin_number(text) => self.leave_out(start),
            (Some(Role::Note), _) if text.len() <= LONGEST_NOTE_MARK => self.end_note_mark(start),
            // With nothing before it, a long `<sup>` is small print.
            (_, Some(_)) if text.len() > LONGEST_STYLED_SCRIPT && (is_styled_script || start == 0) => {}
            (_, Some(_)) if self.run.text[start as usize..].contains('\n') => self.end_stacked_scripts(start),
            (_, Some(Shift::Raised)) => self.end_raised(start),
            (_, Some(Shift::Lowered)) => self.end_lowered(start),
            _ => {}
        }
        let start = self.run.text.floor_char_boundary(start as usize) as u32;
        if open.effects.is_struck && !self.inherited.verbatim {
            self.run.wrap(start, "~~", "~~");
        }
        self.seams.gap = self.seams.gap.max(open.effects.gap_after);
    }

    pub(super) fn is_in_script(&self) -> bool {
        self.stack.last().is_some_and(|open| open.effects.shift.is_some())
    }

    fn leave_out(&mut self, start: u32) {
        self.run.split_off(start);
        self.separate_digits();
    }

    /// A sign, such as the bar of a fraction, is read. Words are read only where they label an icon in a cell.
    fn end_spoken(&mut self, start: u32) {
        if !self.run.text[start as usize..].contains(char::is_alphanumeric) {
            if self.run.text.ends_with('+') {
                self.seams.spoken_plus_end = Some(self.cursor());
            }
            return;
        }
        let words = self.run.split_off(start);
        self.separate_digits();
        if self.inherited.in_cell && self.run.text.is_empty() {
            self.add_icon(&words);
        }
    }

    fn end_note_mark(&mut self, start: u32) {
        if !self.run.text[start as usize..].trim_start().starts_with('[') {
            self.run.wrap(start, "[", "]");
        }
    }

    fn end_raised(&mut self, start: u32) {
        let text = self.run.text[start as usize..].trim();
        let has_link = self.run.marks.last().is_some_and(|mark| mark.range.end > start);
        if let Some(inner) = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')) {
            // A reference mark that no class gives away. In a formula, "[k]" is an exponent.
            if has_link || !inner.chars().all(char::is_alphabetic) || inner.len() > 2 {
                return self.leave_out(start);
            }
        }
        if text.len() <= LONGEST_NOTE_MARK && self.is_linked_to_a_note(start) {
            return self.end_note_mark(start);
        }
        let text = text.to_string();
        self.run.shift(start, Shift::Raised);
        self.seams.numerator = Some(Numerator { start, end: self.cursor(), text });
    }

    /// Whether the raised text from `start` holds a link to a place on a page, or is all that such a link holds.
    fn is_linked_to_a_note(&self, start: u32) -> bool {
        let inner = self.run.marks.last().filter(|mark| mark.range.end > start).map(|mark| &mark.href);
        let wrapper = self.stack.last().filter(|open| open.start == Cursor { run: self.runs, offset: start });
        let href = inner.or(wrapper.and_then(|open| open.href.as_ref()));
        href.is_some_and(|href| self.document.targets[span(href)].contains('#'))
    }

    /// Raised text, a slash and lowered text are a fraction.
    fn end_lowered(&mut self, start: u32) {
        let numerator = self.seams.numerator.take().filter(|above| {
            let between = self.run.text.get(above.end.offset as usize..start as usize);
            above.end.run == self.runs
                && self.run.text.is_char_boundary(above.start as usize)
                && matches!(between.map(str::trim), Some("/" | "⁄" | "∕"))
        });
        let Some(numerator) = numerator else { return self.run.shift(start, Shift::Lowered) };
        let denominator = self.run.split_off(start);
        self.run.split_off(numerator.start);
        // Wikipedia says 3½ aloud as "3+1/2".
        if self.seams.spoken_plus_end == Some(self.cursor()) && self.run.text.ends_with('+') {
            self.run.truncate(self.run.len() - 1);
        }
        self.separate_digits();
        self.write(&format!("{}/{}", grouped(&numerator.text), grouped(denominator.trim())));
        self.write(if denominator.ends_with(' ') { " " } else { "" });
        self.separate_digits();
    }

    /// Two lines in one script, as the numbers before an isotope are.
    fn end_stacked_scripts(&mut self, start: u32) {
        let text = self.run.split_off(start);
        let (above, below) = text.split_once('\n').unwrap_or((&text, ""));
        for (line, shift) in [(above, Shift::Raised), (below, Shift::Lowered)] {
            let start = self.run.len();
            self.run.push(line.trim());
            // An inner `<sup>` or `<sub>` has been shifted already.
            if line.chars().all(|c| c.is_ascii() || !c.is_numeric()) && !line.contains(['^', '_', '⁺', '⁻']) {
                self.run.shift(start, shift);
            }
        }
        self.separate_digits();
    }

    /// Inline code of several lines is a code block.
    pub(super) fn end_code(&mut self, start: u32) {
        if !self.run.text[start as usize..].trim().contains('\n') || self.inherited.heading > 0 {
            return self.run.wrap_as_code(start);
        }
        let mut code = Run { text: self.run.split_off(start), marks: Vec::new() };
        code.trim_end();
        self.flush();
        self.show_number_alone();
        if self.has_room() {
            self.sink().push(Piece::code(&code, ""));
        }
    }

    pub(super) fn write_formula(&mut self, tex: &str) {
        let tex = tex.trim();
        let styled = ["{\\displaystyle ", "{\\textstyle "].iter().find_map(|style| tex.strip_prefix(style));
        let tex = styled.and_then(|inner| inner.strip_suffix('}')).unwrap_or(tex).trim();
        if self.is_reading() && !tex.is_empty() {
            self.write(&format!("${tex}$"));
            self.seams.formula_end = Some(self.cursor());
        }
    }

    pub(super) fn follows_formula(&self) -> bool {
        self.seams.formula_end == Some(Cursor { run: self.runs, offset: self.run.text.trim_end().len() as u32 })
    }

    /// MediaWiki gives a formula twice: as MathML, then as an image.
    pub(super) fn write_formula_image(&mut self, tex: &str) {
        if !self.follows_formula() {
            self.write_formula(tex);
        }
        self.seams.formula_end = None;
    }
}

/// Such as "17", "[Pg 17]", "xiv" or a column of line numbers.
pub fn is_margin_number(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || c.is_whitespace() || "[](){}.:|".contains(c));
    is_plain
        && words.all(|word| {
            word.chars().all(char::is_numeric)
                || word.chars().all(|c| "ivxl".contains(c))
                || ["p", "pg", "page"].contains(&word.to_lowercase().as_str())
        })
}

/// In brackets, unless it is one number or one word.
fn grouped(text: &str) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || c == '.' || c == ',') { text.into() } else { format!("({text})") }
}
