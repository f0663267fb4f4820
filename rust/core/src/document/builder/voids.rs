//! Elements that have no end tag: line breaks, images, check boxes, `<meta>` and `<link>`.

use super::Builder;
use super::icons::is_symbol;
use crate::document::css::Display;
use crate::document::elements::Element;
use crate::document::run::Run;
use crate::document::tag::{Attribute, Tag};
use crate::document::{Mark, Role};
use crate::text::truncate;

const METADATA: [&str; 3] = ["description", "keywords", "author"];
const LONGEST_METADATA: usize = 500;
/// A longer delay reloads a real page. Only a short one stands for a redirect.
const LONGEST_REDIRECT_DELAY: f32 = 5.0;

/// Whether a `<style>` or a `<link>` applies on every screen.
pub fn is_for_screens(tag: &Tag) -> bool {
    tag.get(Attribute::Media).split(',').any(|medium| matches!(medium.trim(), "" | "all" | "screen"))
}

impl Builder<'_> {
    pub(super) fn open_void(&mut self, element: Element, tag: &Tag) {
        if self.inherited.skipping {
            return;
        }
        if element == Element::Link {
            return self.link_sheet(tag);
        }
        let depth = self.lineage.depth();
        let (role, style) = self.look_up(element, tag);
        self.lineage.truncate(depth);
        let is_hidden = tag.has(Attribute::Hidden) || style.display == Some(Display::None);
        if !self.is_reading() || role == Some(Role::Skip) || is_hidden && role != Some(Role::Keep) {
            return;
        }
        match element {
            Element::Break => self.break_line(),
            Element::Rule => self.flush(),
            Element::Media if role == Some(Role::Formula) => self.write_formula_image(tag.get(Attribute::Alt)),
            Element::Media => self.add_media(tag),
            Element::Input => self.add_input(tag),
            Element::Meta => self.read_meta(tag),
            _ => {}
        }
    }

    fn link_sheet(&mut self, tag: &Tag) {
        let applies = tag.get(Attribute::Rel).eq_ignore_ascii_case("stylesheet") && is_for_screens(tag);
        if applies
            && self.has_room()
            && let Some(sheet) = (self.linked_sheets)(tag.get(Attribute::Href))
        {
            self.cascade.add(sheet);
        }
    }

    fn break_line(&mut self) {
        if self.inherited.verbatim {
            self.run.text.push('\n');
        } else if self.inherited.heading > 0 || self.inherited.in_label && !self.is_in_script() {
            self.run.push(" ");
        } else if !self.run.text.is_empty() {
            // An empty first line counts in a script, so there the break is kept where it stands.
            if !self.is_in_script() {
                self.run.trim_end();
            }
            self.run.text.push('\n');
        }
    }

    fn add_media(&mut self, tag: &Tag) {
        if tag.has(Attribute::Src) && self.has_room() {
            let alt = Some(tag.get(Attribute::Alt)).filter(|alt| !is_symbol(alt)).unwrap_or("");
            let (href, alt) = (self.keep_link(tag.get(Attribute::Src)), self.keep(alt));
            self.run.marks.push(Mark { range: self.run.len()..self.run.len(), href, alt: Some(alt) });
        }
        self.add_image_label(tag);
        self.separate_digits();
    }

    fn add_input(&mut self, tag: &Tag) {
        let is_listed = self.marker.is_some() && self.run.text.is_empty();
        if tag.get(Attribute::Sort).eq_ignore_ascii_case("checkbox") && (self.inherited.in_cell || is_listed) {
            self.write(if tag.has(Attribute::Checked) { "☑ " } else { "☐ " });
        }
        self.separate_digits();
    }

    fn read_meta(&mut self, tag: &Tag) {
        let sort = tag.get(Attribute::Sort);
        self.document.is_disambiguation |= sort == "mw:PageProp/disambiguation";
        let name = METADATA.into_iter().find(|name| tag.get(Attribute::Name).eq_ignore_ascii_case(name));
        if let Some(name) = name.filter(|name| self.document.metadata.iter().all(|(known, _)| known != name)) {
            let content = truncate(tag.get(Attribute::Content), LONGEST_METADATA);
            self.document.metadata.push((name, Run::of(content).text));
        }
        if !sort.eq_ignore_ascii_case("refresh") {
            return;
        }
        let (delay, target) = tag.get(Attribute::Content).split_once([';', ',']).unwrap_or_default();
        let target = target.split_once('=').map_or(target, |(_, url)| url).trim().trim_matches(['"', '\'']);
        if !target.is_empty() && delay.trim().parse::<f32>().is_ok_and(|seconds| seconds <= LONGEST_REDIRECT_DELAY) {
            self.document.redirect = Some(target.into());
        }
    }
}
