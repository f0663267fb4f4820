//! Tabs. All their panels are read, each after its tab's name, so that "Windows" is not taken for "Linux".

use super::{Builder, Open};
use crate::document::BlockKind;
use crate::document::run::{Piece, Run};
use crate::document::tag::{Attribute, Tag};

const MOST_TABS: usize = 100;
const LONGEST_NAME: usize = 100;

struct Tab {
    id: String,
    panel_id: String,
    name: String,
}

/// The tabs whose panels have not come yet.
#[derive(Default)]
pub struct Tabs {
    waiting: Vec<Tab>,
    has_shown_panel: bool,
}

impl Builder<'_> {
    pub(super) fn start_tab(&mut self, tag: &Tag) {
        // Tabs after a panel are a new set, so what is left of the last set has no panels.
        if std::mem::take(&mut self.tabs.has_shown_panel) || self.tabs.waiting.len() == MOST_TABS {
            self.tabs.waiting.retain(|tab| !tab.id.is_empty() || !tab.panel_id.is_empty());
            self.tabs.waiting.truncate(MOST_TABS / 2);
        }
        let target = if tag.has(Attribute::Controls) { Attribute::Controls } else { Attribute::Href };
        let (id, panel_id) = (tag.get(Attribute::Id).into(), tag.get(target).trim_start_matches('#').into());
        self.tabs.waiting.push(Tab { id, panel_id, name: String::new() });
    }

    /// Called once the tab's text has become a block.
    pub(super) fn end_tab(&mut self, open: &Open) {
        let first = self.sink().iter().skip(open.first_piece).find(|piece| !piece.run.text.is_empty());
        let name = first.map(|piece| crate::text::truncate(&piece.run.text, LONGEST_NAME).to_string());
        if let (Some(tab), Some(name)) = (self.tabs.waiting.last_mut(), name) {
            tab.name = name;
        }
    }

    pub(super) fn start_panel(&mut self, tag: &Tag) {
        self.tabs.has_shown_panel = true;
        let (id, tab_id) = (tag.get(Attribute::Id), tag.get(Attribute::LabelledBy));
        let waiting = &self.tabs.waiting;
        let by_id = |tab: &Tab| !id.is_empty() && tab.panel_id == id || !tab_id.is_empty() && tab.id == tab_id;
        // Without ids, panels come in the order of their tabs.
        let by_order = |tab: &Tab| tab.panel_id.is_empty() && tab_id.is_empty();
        let name = match waiting.iter().position(by_id).or_else(|| waiting.iter().position(by_order)) {
            Some(at) => self.tabs.waiting.remove(at).name,
            None => Run::of(tag.get(Attribute::Label)).text,
        };
        let is_said = self.tabs.waiting.is_empty()
            && self.sink().last().is_some_and(|piece| piece.run.text == name && piece.kind != BlockKind::Code);
        if !name.is_empty() && !is_said && self.is_reading() && self.has_room() {
            self.sink().push(Piece::new(BlockKind::Paragraph, Run::of(&format!("{name}:"))));
        }
    }
}
