//! Icons that say something, such as a tick in a table or the arrow before a figure.

use super::Builder;
use crate::document::run::Run;
use crate::document::tag::{Attribute, Tag};

/// In pixels. A wider image is a picture, and its alternative text is a description.
const WIDEST_ICON: u32 = 48;
const LONGEST_LABEL: usize = 60;
/// For one block. Each is looked for in the block's text.
const MOST_ICONS: usize = 50;
const IMAGE_ENDINGS: [&str; 6] = [".svg", ".png", ".gif", ".jpg", ".jpeg", ".webp"];

pub struct Icon {
    offset: u32,
    label: String,
}

impl Builder<'_> {
    pub(super) fn add_icon(&mut self, label: &str) {
        let label = Run::of(label).text;
        let offset = self.run.len();
        let is_repeat = self.icons.last().is_some_and(|last| last.offset == offset && last.label == label);
        if (1..=LONGEST_LABEL).contains(&label.len()) && !is_repeat && self.icons.len() < MOST_ICONS {
            self.icons.push(Icon { offset, label });
        }
    }

    pub(super) fn add_image_label(&mut self, tag: &Tag) {
        let alt = tag.get(Attribute::Alt).trim();
        let label = if alt.is_empty() && self.inherited.in_cell { tag.get(Attribute::Label) } else { alt };
        let is_icon = match tag.number::<u32>(Attribute::Width) {
            Some(width) => width <= WIDEST_ICON,
            None => self.inherited.in_cell,
        };
        let is_in_text = self.inherited.in_cell || !self.run.text.is_empty() || self.marker.is_some();
        if is_symbol(alt) {
            self.write(alt);
        } else if is_icon && is_in_text && self.inherited.heading == 0 && !self.inherited.verbatim {
            self.add_icon(label);
        }
    }

    /// Writes the labels into the finished block, except where its text says the same, as beside a flag.
    pub(super) fn place_icons(&mut self) {
        let text = self.run.text.to_lowercase();
        while let Some(Icon { offset, label }) = self.icons.pop() {
            let lower = label.to_lowercase();
            let ending = IMAGE_ENDINGS.iter().find(|ending| lower.ends_with(**ending));
            let offset = self.run.text.floor_char_boundary(offset as usize);
            let (before, after) = self.run.text.split_at(offset);
            let mut written = match ending {
                // A file name is a poor label, but better than an empty cell.
                Some(_) if text.is_empty() => label.rsplit_once('.').map_or("", |(name, _)| name).into(),
                None if text.is_empty() => label,
                None if !has_word(&text, &lower) => format!("({label})"),
                _ => continue,
            };
            if !after.is_empty() && !after.starts_with([' ', '\n']) {
                written.push(' ');
            }
            if !before.is_empty() && !before.ends_with([' ', '\n']) {
                written.insert(0, ' ');
            }
            self.run.insert(offset as u32, &written);
        }
    }
}

/// An image of ½ or of an emoji stands for just that.
pub fn is_symbol(alt: &str) -> bool {
    (1..=2).contains(&alt.chars().count()) && !alt.contains(|c: char| c.is_ascii())
}

/// "No" is not said by "Note".
fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}
