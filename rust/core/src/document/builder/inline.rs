//! Text within a line: exponents, fractions, footnote marks, formulas, and the gaps that keep numbers apart.

use super::{Builder, Open, TextPosition};
use crate::document::Role;
use crate::document::css::{Display, Shift, Style};
use crate::document::elements::Element;
use crate::document::run::{Piece, Run};
use crate::document::symbol_fonts::Font;
use crate::document::tag::{Attribute, Tag};
use crate::document::to_usize;

/// Longer text that CSS moves up or down is being laid out, and is no exponent.
const LONGEST_STYLED_SCRIPT: usize = 24;
/// Room for "12, 13" or "note 4".
const LONGEST_NOTE_MARK: usize = 12;
const LONGEST_NOTE_NUMBER: usize = 3;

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
    is_overlined: bool,
    is_out_of_flow: bool,
    gap_after: Gap,
}

struct Numerator {
    start: u32,
    end: TextPosition,
    text: String,
}

/// What has just ended, where that changes how the next thing reads.
#[derive(Default)]
pub struct Seams {
    gap: Gap,
    /// Where a space was last put between two digits.
    gap_at: Option<TextPosition>,
    formula_end: Option<TextPosition>,
    /// Of a plus sign that only screen readers get.
    spoken_plus_end: Option<TextPosition>,
    numerator: Option<Numerator>,
}

impl Builder<'_> {
    pub(super) fn write(&mut self, text: &str) {
        if let Some(font) = self.inherited.font.take_if(|font| *font != Font::Ordinary) {
            self.write(&font.as_drawn(text));
            self.inherited.font = Some(font);
            return;
        }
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
        let is_mid_line = !before.is_empty() && !before.ends_with('\n') && !next.starts_with('\n');
        match std::mem::take(&mut self.seams.gap) {
            Gap::Line if self.inherited.verbatim && is_mid_line => self.run.text.push('\n'),
            Gap::Line if joins(char::is_alphanumeric) => self.run.text.push(' '),
            _ if joins(char::is_numeric) => {
                self.seams.gap_at = Some(self.position());
                self.run.text.push(' ');
            }
            _ => {}
        }
    }

    pub(super) fn separate_digits(&mut self) {
        self.seams.gap = self.seams.gap.max(Gap::Slight);
    }

    pub(super) fn begin_inline(&mut self, open: &mut Open, style: &Style, tag: &Tag) {
        open.effects.is_struck = open.element == Element::Struck || style.is_struck == Some(true);
        open.effects.shift = match open.element {
            Element::Sup => Some(Shift::Raised),
            Element::Sub => Some(Shift::Lowered),
            _ => style.shift(),
        };
        open.effects.is_overlined = style.is_overlined == Some(true);
        open.effects.is_out_of_flow = style.is_out_of_flow();
        if self.inherited.verbatim && self.may_be_line_number(style, tag) {
            open.role = open.role.or(Some(Role::Margin));
        }
        if open.effects.shift.is_some() {
            self.seams.gap = Gap::None;
            return;
        }
        let is_a_thing_apart = !self.is_in_script()
            && (matches!(open.element, Element::Button | Element::Anchor) || has_telling_class(tag));
        let gap = |stands_apart: bool| match style.display {
            _ if open.element == Element::Line => Gap::Line,
            Some(Display::Block | Display::Flex) => Gap::Line,
            _ if self.inherited.in_flex && !self.inherited.verbatim => Gap::Line,
            Some(Display::InlineBlock) => Gap::Slight,
            _ if stands_apart || is_a_thing_apart => Gap::Slight,
            _ => Gap::None,
        };
        let (before, after) = style.stands_apart();
        self.seams.gap = self.seams.gap.max(gap(before));
        open.effects.gap_after = gap(after);
    }

    /// At the start of a line of code: what cannot be selected, is set off by padding, or links to that line.
    fn may_be_line_number(&self, style: &Style, tag: &Tag) -> bool {
        let starts_line = self.run.text.is_empty() || self.run.text.ends_with('\n') || self.seams.gap == Gap::Line;
        let links_to_line = tag.get(Attribute::Href).starts_with('#');
        starts_line && (style.is_unselectable == Some(true) || style.has_right_margin() || links_to_line)
    }

    /// `start` is where the element's text starts in the current run.
    pub(super) fn end_inline(&mut self, open: &Open, start: u32) {
        let text = self.run.text[start as usize..].trim();
        let is_styled_script = !matches!(open.element, Element::Sup | Element::Sub);
        match (open.role, open.effects.shift) {
            _ if text.is_empty() => {}
            (Some(Role::Spoken), _) => self.end_spoken(start),
            (Some(Role::Margin), _) if is_margin_number(text) => self.end_margin_number(open, start),
            (Some(Role::Note), _) if text.len() <= LONGEST_NOTE_MARK => self.end_note_mark(start),
            // With nothing before it, a long `<sup>` is small print.
            (_, Some(_)) if text.len() > LONGEST_STYLED_SCRIPT && (is_styled_script || start == 0) => {}
            (_, Some(_)) if self.run.text[start as usize..].contains('\n') => self.end_stacked_scripts(start),
            (_, Some(Shift::Raised)) => self.end_raised(start),
            (_, Some(Shift::Lowered)) => self.end_lowered(start),
            _ if open.element == Element::Anchor && self.is_attached_note_link(open, start) => {
                self.end_note_mark(start)
            }
            _ if open.effects.is_overlined && text.len() <= LONGEST_STYLED_SCRIPT => {
                // The bar marks the digits of a decimal that repeat.
                let text = self.run.split_off(start);
                self.run.text.extend(text.chars().flat_map(|c| [c, '\u{305}']));
            }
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
        // The line that it opened stays open.
        if self.run.split_off(start).starts_with('\n') {
            self.run.text.push('\n');
        }
        self.separate_digits();
    }

    /// A bare number in running text may be one that the sentence speaks of, so it stays, in brackets.
    fn end_margin_number(&mut self, open: &Open, start: u32) {
        let is_bare = self.run.text[start as usize..].trim().chars().all(char::is_numeric);
        if is_bare && !self.inherited.verbatim && !open.effects.is_out_of_flow {
            self.end_note_mark(start);
        } else {
            self.leave_out(start);
        }
    }

    /// A number that touches the word before it and links to a place on a page.
    fn is_attached_note_link(&self, open: &Open, start: u32) -> bool {
        let (before, text) = self.run.text.split_at(start as usize);
        let is_number =
            text.trim().len() <= LONGEST_NOTE_NUMBER && text.trim().bytes().all(|byte| byte.is_ascii_digit());
        is_number
            && !self.inherited.verbatim
            && !self.stack.iter().rev().take(3).any(|outer| outer.effects.shift.is_some())
            && before.ends_with(char::is_alphanumeric)
            && open.href.as_ref().is_some_and(|href| self.document.targets[to_usize(href)].contains('#'))
    }

    /// A sign, such as the bar of a fraction, is read. Words are read only where they label an icon in a cell.
    fn end_spoken(&mut self, start: u32) {
        if !self.run.text[start as usize..].contains(char::is_alphanumeric) {
            if self.run.text.ends_with('+') {
                self.seams.spoken_plus_end = Some(self.position());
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
        // The space that parted it from a digit is not needed beside a bracket.
        if self.seams.gap_at == Some(TextPosition { run: self.runs, offset: start }) {
            let mark = self.run.split_off(start);
            self.run.text.push_str(mark.trim_start());
        }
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
        self.seams.numerator = Some(Numerator { start, end: self.position(), text });
    }

    /// Whether the raised text from `start` holds a link to a place on a page, or is all that such a link holds.
    fn is_linked_to_a_note(&self, start: u32) -> bool {
        let inner = self.run.marks.last().filter(|mark| mark.range.end > start).map(|mark| &mark.href);
        let wrapper = self.stack.last().filter(|open| open.start == TextPosition { run: self.runs, offset: start });
        let href = inner.or(wrapper.and_then(|open| open.href.as_ref()));
        href.is_some_and(|href| self.document.targets[to_usize(href)].contains('#'))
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
        if self.seams.spoken_plus_end == Some(self.position()) && self.run.text.ends_with('+') {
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
            self.sink().push(Piece::code(code, String::new()));
        }
    }

    pub(super) fn write_formula(&mut self, tex: &str) {
        let tex = tex.trim();
        let styled = ["{\\displaystyle ", "{\\textstyle "].iter().find_map(|style| tex.strip_prefix(style));
        let tex = styled.and_then(|inner| inner.strip_suffix('}')).unwrap_or(tex).trim();
        if self.is_reading() && !tex.is_empty() {
            self.write(&format!("${tex}$"));
            self.seams.formula_end = Some(self.position());
        }
    }

    pub(super) fn follows_formula(&self) -> bool {
        self.seams.formula_end == Some(TextPosition { run: self.runs, offset: self.run.text.trim_end().len() as u32 })
    }

    /// MediaWiki gives a formula twice: as MathML, then as an image.
    pub(super) fn write_formula_image(&mut self, tex: &str) {
        if !self.follows_formula() {
            self.write_formula(tex);
        }
        self.seams.formula_end = None;
    }
}

/// Whether a class says that the element is a number or a note of its own, even if its style sheet is missing.
fn has_telling_class(tag: &Tag) -> bool {
    let class = tag.bytes(Attribute::Class);
    let parts: [&[u8]; 6] = [b"num", b"note", b"badge", b"verse", b"frac", b"d-none"];
    parts.iter().any(|part| class.windows(part.len()).any(|window| window.eq_ignore_ascii_case(part)))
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
