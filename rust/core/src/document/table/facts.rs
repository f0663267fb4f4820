//! An infobox as a list of facts.

use super::{Cell, flatten};
use crate::document::BlockKind;
use crate::document::marker::Marker;
use crate::document::run::{FactParts, Piece, Run};
use crate::text::truncate;

const BULLETS: [char; 4] = ['•', '-', '–', ' '];
/// In characters.
const LONGEST_GROUP: usize = 60;

pub fn write(rows: Vec<Vec<Cell>>, out: &mut Vec<Piece>) {
    // The last label without a bullet. "• Total" means nothing without the "Area" above it.
    let mut group = String::new();
    for row in rows {
        let is_heading = row.len() == 1 && row[0].header;
        let (mut cells, mut below) = (Vec::new(), Vec::new());
        for cell in row {
            let (nested, own): (Vec<_>, _) = cell.pieces.into_iter().partition(|piece| piece.kind == BlockKind::Fact);
            below.extend(nested);
            cells.push(flatten(own, &mut below));
        }
        out.push(fact(&cells, is_heading, &mut group));
        out.append(&mut below);
    }
}

fn fact(cells: &[Run], is_heading: bool, group: &mut String) -> Piece {
    let mut piece = Piece::new(BlockKind::Fact, Run::default());
    let line = &mut piece.run;
    let mut with_text = cells.iter().filter(|cell| !cell.text.is_empty());
    let Some(label) = with_text.next() else {
        // Only images, which keep their place.
        for cell in cells {
            line.append(cell);
        }
        return piece;
    };
    piece.marker = Some(Marker::BULLET);

    let bare = label.text.trim_start_matches(BULLETS);
    let has_bullet = label.text.starts_with('•') || label.text.starts_with("- ");
    if has_bullet && cells.len() > 1 && !group.is_empty() {
        line.text = format!("{group}, {bare}");
    } else {
        if is_heading || cells.len() > 1 {
            *group = truncate(bare, LONGEST_GROUP).into();
        }
        line.append(label);
    }
    if is_heading {
        line.wrap(0, "**", "**");
        piece.fact = Some(FactParts { label: 2..line.len() - 2, value: line.len()..line.len() });
        return piece;
    }

    let label_end = line.text.strip_suffix(':').unwrap_or(&line.text).len();
    let mut values = with_text.peekable();
    // One cell may hold both, as "Motto: Onward" does.
    let label_end = if values.peek().is_some() { Some(label_end) } else { line.text.find(": ") };
    for (number, value) in values.enumerate() {
        line.text.push_str(match number {
            0 if line.text.ends_with(':') => " ",
            0 => ": ",
            _ => "; ",
        });
        line.append(value);
    }
    piece.fact = label_end.map(|end| FactParts { label: 0..end as u32, value: (end + ": ".len()) as u32..line.len() });
    piece
}
