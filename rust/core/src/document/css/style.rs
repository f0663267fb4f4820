//! What do an element's declarations say about its text?

use crate::document::marker::Numbering;
use crate::document::symbol_fonts::Font;

// Lengths are in em. The thresholds are judged by eye, and checked by benches/rendering.py.
/// A shift this large is an exponent or an index at any font size.
const CLEAR_SHIFT: f32 = 0.3;
/// In a smaller font, so is this. Less only lines text up.
const SLIGHT_SHIFT: f32 = 0.1;
const SMALL_FONT: f32 = 0.9;
/// A narrower margin groups the digits of one number, as in 299 792 458.
const SEPARATING_MARGIN: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Display {
    None,
    Inline,
    /// In the line, but with a width of its own.
    InlineBlock,
    Block,
    /// A block that makes a box of each child.
    Flex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Raised,
    Lowered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Position {
    Static,
    Relative,
    OutOfFlow,
}

/// `None` is a property that is not set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub display: Option<Display>,
    pub is_invisible: Option<bool>,
    pub is_struck: Option<bool>,
    pub is_overlined: Option<bool>,
    pub font: Option<Font>,
    pub keeps_lines: Option<bool>,
    pub is_unselectable: Option<bool>,
    pub numbering: Option<Numbering>,
    /// `list-style: inherit`, by which a list takes the numbering of a block around it.
    pub inherits_numbering: Option<bool>,
    /// The list draws its numbers with a CSS counter, whatever its `list-style`.
    pub has_counter: Option<bool>,
    is_transparent: Option<bool>,
    has_background: Option<bool>,
    position: Option<Position>,
    is_floated: Option<bool>,
    vertical_align: Option<f32>,
    /// Upwards, from `top` or `bottom`.
    offset: Option<f32>,
    font_size: Option<f32>,
    left_margin: Option<f32>,
    right_margin: Option<f32>,
}

impl Style {
    /// Reads a `style` attribute.
    pub fn parse(declarations: &str) -> Self {
        let mut style = Style::default();
        for (property, value) in declarations.split(';').filter_map(|each| each.split_once(':')) {
            style.set(property.trim(), value.split('!').next().unwrap_or("").trim());
        }
        style
    }

    pub(super) fn set(&mut self, property: &str, value: &str) {
        if property.bytes().chain(value.bytes()).any(|byte| byte.is_ascii_uppercase()) {
            return self.set(&property.to_ascii_lowercase(), &value.to_ascii_lowercase());
        }
        match property {
            "display" => self.display = Some(display(value)),
            "visibility" => self.is_invisible = Some(matches!(value, "hidden" | "collapse")),
            "opacity" => self.is_transparent = Some(value.parse() == Ok(0.0)),
            "color" if value == "transparent" => self.is_transparent = Some(true),
            "background-clip" | "-webkit-background-clip" => self.has_background = Some(true),
            "text-decoration" | "text-decoration-line" => {
                self.is_struck = Some(value.contains("line-through"));
                self.is_overlined = Some(value.contains("overline"));
            }
            "font-family" => self.font = Some(Font::named(value)),
            "white-space" => self.keeps_lines = Some(value.starts_with("pre")),
            "user-select" | "-webkit-user-select" => self.is_unselectable = Some(value == "none"),
            "list-style" | "list-style-type" => {
                self.inherits_numbering = Some(value == "inherit");
                self.numbering = value.split(' ').find_map(Numbering::from_css).or(self.numbering);
            }
            "counter-reset" | "counter-increment" => self.has_counter = Some(value != "none"),
            "position" => self.position = Some(position(value)),
            "float" => self.is_floated = Some(value != "none"),
            "vertical-align" => self.vertical_align = Some(vertical_align(value)),
            "top" => self.offset = length(value).map(|down| -down),
            "bottom" => self.offset = length(value),
            "font-size" => self.font_size = Some(font_size(value)),
            "margin-left" | "padding-left" => self.left_margin = length(value),
            "margin-right" | "padding-right" => self.right_margin = length(value),
            _ => {}
        }
    }

    /// This style, with what it leaves unset taken from `weaker`.
    pub fn over(self, weaker: Style) -> Style {
        Style {
            display: self.display.or(weaker.display),
            is_invisible: self.is_invisible.or(weaker.is_invisible),
            is_struck: self.is_struck.or(weaker.is_struck),
            is_overlined: self.is_overlined.or(weaker.is_overlined),
            font: self.font.or(weaker.font),
            keeps_lines: self.keeps_lines.or(weaker.keeps_lines),
            is_unselectable: self.is_unselectable.or(weaker.is_unselectable),
            numbering: self.numbering.or(weaker.numbering),
            inherits_numbering: self.inherits_numbering.or(weaker.inherits_numbering),
            has_counter: self.has_counter.or(weaker.has_counter),
            is_transparent: self.is_transparent.or(weaker.is_transparent),
            has_background: self.has_background.or(weaker.has_background),
            position: self.position.or(weaker.position),
            is_floated: self.is_floated.or(weaker.is_floated),
            vertical_align: self.vertical_align.or(weaker.vertical_align),
            offset: self.offset.or(weaker.offset),
            font_size: self.font_size.or(weaker.font_size),
            left_margin: self.left_margin.or(weaker.left_margin),
            right_margin: self.right_margin.or(weaker.right_margin),
        }
    }

    /// Whether text in this style leaves no mark. Transparent letters may still show a background.
    pub fn is_blank(&self) -> bool {
        let is_clear = self.is_transparent == Some(true) && self.has_background.is_none();
        self.is_invisible == Some(true) || is_clear || self.font_size == Some(0.0)
    }

    pub fn shift(&self) -> Option<Shift> {
        let offset = if self.position == Some(Position::Relative) { self.offset } else { None };
        let rise = self.vertical_align.unwrap_or(0.0) + offset.unwrap_or(0.0);
        let is_small = self.font_size.is_some_and(|size| size < SMALL_FONT);
        if rise.abs() < if is_small { SLIGHT_SHIFT } else { CLEAR_SHIFT } {
            return None;
        }
        Some(if rise > 0.0 { Shift::Raised } else { Shift::Lowered })
    }

    pub fn is_out_of_flow(&self) -> bool {
        self.position == Some(Position::OutOfFlow) || self.is_floated == Some(true)
    }

    pub fn has_right_margin(&self) -> bool {
        self.right_margin.is_some_and(|width| width > 0.0)
    }

    /// Whether a reader sees a space between this element and the text before it, and after it.
    pub fn stands_apart(&self) -> (bool, bool) {
        let is_boxed = matches!(self.display, Some(Display::Block | Display::Flex)) || self.is_out_of_flow();
        let separates = |margin: Option<f32>| is_boxed || margin.is_some_and(|width| width >= SEPARATING_MARGIN);
        (separates(self.left_margin), separates(self.right_margin))
    }
}

fn display(value: &str) -> Display {
    match value {
        "none" => Display::None,
        "inline" | "contents" | "initial" | "unset" | "inherit" => Display::Inline,
        _ if value.ends_with("flex") || value.ends_with("grid") => Display::Flex,
        _ if value.contains("inline") => Display::InlineBlock,
        _ => Display::Block,
    }
}

fn position(value: &str) -> Position {
    match value {
        "relative" => Position::Relative,
        "absolute" | "fixed" => Position::OutOfFlow,
        _ => Position::Static,
    }
}

fn vertical_align(value: &str) -> f32 {
    match value {
        "super" => CLEAR_SHIFT,
        "sub" => -CLEAR_SHIFT,
        "top" | "text-top" => SLIGHT_SHIFT,
        _ => length(value).unwrap_or(0.0),
    }
}

fn font_size(value: &str) -> f32 {
    if value.contains("small") { 0.8 } else { length(value).unwrap_or(1.0) }
}

/// In em, with a font of 16 pixels.
fn length(value: &str) -> Option<f32> {
    let (number, unit) = value.split_at(value.find(|c: char| c.is_alphabetic() || c == '%').unwrap_or(value.len()));
    let per_em = match unit {
        "em" | "rem" | "" => 1.0,
        "ex" | "ch" => 2.0,
        "pt" => 12.0,
        "px" => 16.0,
        "%" => 100.0,
        _ => return None,
    };
    Some(number.parse::<f32>().ok()? / per_em)
}
