//! Which elements are read? What a reader can unfold is, and what is hidden for good is not.

use super::{Builder, Open};
use crate::document::Role;
use crate::document::css::{Display, Style};
use crate::document::elements::Element;
use crate::document::tag::{Attribute, Tag};
use rustc_hash::FxHashSet;

/// Words in the classes of accordions, tabs and spoilers, and of what they hold.
const FOLDING_WORDS: [&str; 14] = [
    "accordion",
    "answer",
    "collapse",
    "collapsed",
    "collapsible",
    "expandable",
    "faq",
    "pane",
    "panel",
    "solution",
    "spoiler",
    "tab",
    "tabcontent",
    "tabs",
];
const MENU_WORDS: [&str; 6] = ["menu", "dropdown", "modal", "navbar", "cookie", "search"];
/// How many elements out from a hidden one such a class counts. A row is two inside its table.
const FOLDING_REACH: usize = 2;

pub enum Visibility {
    Shown,
    /// It takes up room and shows nothing, as an invisible cell does.
    Blank,
    /// A reader sees it, but it is not content.
    LeftOut,
    Absent,
}

/// The controls that unfold something.
#[derive(Default)]
pub struct Toggles {
    /// The ids that they name.
    targets: FxHashSet<Box<str>>,
    /// The run in which one ended. A hidden block right after it is its own.
    pub last_run: Option<usize>,
}

pub fn is_toggle(tag: &Tag) -> bool {
    (tag.has(Attribute::Controls) || tag.has(Attribute::Toggles)) && !is_about_a_menu(tag)
}

fn is_about_a_menu(tag: &Tag) -> bool {
    let attributes = [Attribute::Class, Attribute::Id, Attribute::Controls, Attribute::Toggles];
    attributes.iter().any(|&attribute| has_word(tag.bytes(attribute), &MENU_WORDS))
}

pub fn has_folding_class(tag: &Tag) -> bool {
    has_word(tag.bytes(Attribute::Class), &FOLDING_WORDS)
}

fn has_word(value: &[u8], known: &[&str]) -> bool {
    let mut words = value.split(|byte| !byte.is_ascii_alphabetic());
    words.any(|word| known.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes())))
}

impl Builder<'_> {
    pub(super) fn visibility(&self, open: &Open, style: &Style, tag: &Tag) -> Visibility {
        let is_block = open.element.is_block();
        match open.role {
            Some(Role::Keep | Role::Panel | Role::Content(_)) => return Visibility::Shown,
            Some(Role::Spoken) if !is_block || self.inherited.in_cell => return Visibility::Shown,
            Some(Role::Skip | Role::Spoken) => return Visibility::LeftOut,
            _ => {}
        }
        // KaTeX follows its MathML with a drawing of it, made of the same digits.
        let repeats_formula = tag.get(Attribute::AriaHidden) == "true" && self.follows_formula();
        if open.element == Element::Boilerplate || repeats_formula {
            return Visibility::LeftOut;
        }
        let is_absent = tag.has(Attribute::Hidden) || style.display == Some(Display::None);
        // Blocks fade in from transparent, and set a font size of zero only to close the gaps in a layout.
        let is_blank = if is_block { style.is_invisible == Some(true) } else { style.is_blank() };
        // Pages hide their whole body until a script has run.
        let is_root = tag.name == b"body" || tag.name == b"html";
        if !is_absent && !is_blank || is_root || is_block && self.can_be_unfolded(open.element, tag) {
            Visibility::Shown
        } else if is_absent {
            Visibility::Absent
        } else {
            Visibility::Blank
        }
    }

    fn can_be_unfolded(&self, element: Element, tag: &Tag) -> bool {
        // A hidden cell is a sort key, and showing it would move the others out of their columns.
        if matches!(element, Element::Cell { .. }) || is_about_a_menu(tag) {
            return false;
        }
        tag.get(Attribute::Hidden).eq_ignore_ascii_case("until-found")
            || tag.get(Attribute::Role) == "region"
            || self.toggles.targets.contains(tag.get(Attribute::Id))
            || self.toggles.last_run.is_some_and(|run| self.last_text_run() <= run)
            || has_folding_class(tag)
            || self.stack.iter().rev().take(FOLDING_REACH).any(|open| open.is_foldable)
    }

    pub(super) fn note_toggle(&mut self, tag: &Tag) {
        let ids = [Attribute::Controls, Attribute::Href].map(|attribute| tag.get(attribute));
        for id in ids.iter().flat_map(|ids| ids.split_whitespace()) {
            if self.has_room() {
                self.toggles.targets.insert(id.trim_start_matches('#').into());
            }
        }
        self.toggles.targets.remove("");
    }

    /// Whether a button's label is content: the title of an accordion, or a word in a sentence. "Copy" is not.
    pub(super) fn is_content_button(&self, open: &Open, tag: &Tag) -> bool {
        let is_in_sentence = !self.inherited.verbatim
            && self.run.text.strip_suffix(' ').is_some_and(|text| text.ends_with(char::is_alphabetic));
        self.inherited.heading > 0
            || is_in_sentence
            || self.inherited.in_cell && !self.inherited.verbatim && self.run.text.is_empty()
            || open.role == Some(Role::Tab)
            || is_toggle(tag)
            || has_folding_class(tag)
            || self.stack.last().is_some_and(|parent| {
                parent.is_foldable || matches!(parent.element, Element::Term | Element::Description)
            })
    }
}
