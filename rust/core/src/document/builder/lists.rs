//! Which number does a list item have?

use super::{Builder, Open};
use crate::document::css::Style;
use crate::document::marker::{Marker, Numbering};
use crate::document::run::{Piece, Run};
use crate::document::tag::{Attribute, Tag};
use crate::document::{BlockKind, Role};

pub struct List {
    /// What the next item gets.
    next: Marker,
    step: i64,
    length: i64,
    role: Option<Role>,
}

/// CSS overrides the `type` attribute.
fn numbering(style: &Style, tag: &Tag) -> Option<Numbering> {
    let draws_own_numbers = style.has_counter == Some(true) && style.numbering == Some(Numbering::Bullet);
    style.numbering.filter(|_| !draws_own_numbers).or_else(|| Numbering::from_type(tag.get(Attribute::Sort)))
}

impl Builder<'_> {
    pub(super) fn start_list(&mut self, ordered: bool, role: Option<Role>, style: &Style, tag: &Tag) {
        if role != Some(Role::StepLines) {
            self.show_number_alone();
            self.inherited.list_depth += 1;
        }
        let is_reversed = ordered && tag.has(Attribute::Reversed);
        let start: Option<i32> = tag.number(Attribute::Start);
        let inherited = self.inherited.numbering.filter(|_| style.inherits_numbering == Some(true));
        let next = Marker {
            numbering: inherited.or(numbering(style, tag)).unwrap_or(if ordered {
                Numbering::Decimal
            } else {
                Numbering::Bullet
            }),
            number: start.unwrap_or(if is_reversed { 0 } else { 1 }).into(),
            awaits_length: is_reversed && start.is_none(),
        };
        self.lists.push(List { next, step: if is_reversed { -1 } else { 1 }, length: 0, role });
    }

    /// Steps that follow no heading get one, or they would be cited as part of the list of tools before them.
    pub(super) fn head_steps(&mut self) {
        let pieces = self.sink();
        if pieces.iter().rfind(|piece| !piece.run.text.is_empty()).is_none_or(|last| last.kind != BlockKind::Heading) {
            pieces.push(Piece::heading(2, "", "Steps"));
        }
    }

    pub(super) fn start_item(&mut self, style: &Style, tag: &Tag) {
        let Some(list) = self.lists.last_mut() else {
            self.marker = Some(Marker::BULLET);
            return;
        };
        if list.role == Some(Role::StepLines) {
            return;
        }
        if let Some(value) = tag.number::<i32>(Attribute::Value) {
            list.next.number = value.into();
            list.next.awaits_length = false;
        }
        // Such a site draws the numbers itself, so no style takes them away.
        let own = if list.role == Some(Role::Steps) { Some(Numbering::Decimal) } else { numbering(style, tag) };
        self.marker = Some(Marker { numbering: own.unwrap_or(list.next.numbering), ..list.next });
        list.next.number += list.step;
        list.length += 1;
    }

    pub(super) fn end_list(&mut self, open: &Open) {
        let Some(list) = self.lists.pop().filter(|list| list.step < 0) else { return };
        let depth = self.inherited.list_depth;
        let own = self.sink().iter_mut().skip(open.first_piece).filter(|piece| piece.list_depth == depth);
        for marker in own.filter_map(|piece| piece.marker.as_mut()).filter(|marker| marker.awaits_length) {
            marker.number += list.length;
            marker.awaits_length = false;
        }
    }

    /// Gives an item's number a line of its own, before code, a table or a list that cannot carry it.
    pub(super) fn show_number_alone(&mut self) {
        let marker = self.marker.take().filter(Marker::is_numbered);
        if marker.is_some() && self.is_reading() && self.has_room() {
            let kind = self.inherited.kind.unwrap_or(BlockKind::Item);
            let piece = Piece { marker, list_depth: self.inherited.list_depth, ..Piece::new(kind, Run::default()) };
            self.sink().push(piece);
        }
    }
}
