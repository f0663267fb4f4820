//! How do blocks become one text with a tree of sections?

use super::run::{Piece, Run};
use super::{Block, Document, Kind, Section};
use rustc_hash::FxHashMap;

pub fn assemble(pieces: Vec<Piece>, mut document: Document) -> Document {
    let mut all = Run::default();
    all.text.reserve_exact(pieces.iter().map(|piece| piece.run.text.len() + 8).sum());
    document.sections.push(Section { level: 1, ..Section::default() });
    let (mut open, mut ids) = (vec![0], FxHashMap::<String, u32>::default());
    // The page's title is the one level-1 heading, so a body that uses h1 moves down.
    let shift = u8::from(pieces.iter().any(|piece| piece.kind == Kind::Heading && piece.level == 1));
    for piece in pieces {
        if piece.run.text.is_empty() && piece.marker.is_none() {
            all.append(&piece.run);
            continue;
        }
        if let Some(previous) = document.blocks.last() {
            let listed = previous.kind == piece.kind && matches!(piece.kind, Kind::Item | Kind::Fact | Kind::Source);
            all.text.push_str(if listed || piece.kind == Kind::Row { "\n" } else { "\n\n" });
        }
        let start = all.len();
        if piece.kind == Kind::Heading {
            let level = (piece.level + shift).min(6);
            while document.sections[open[open.len() - 1]].level >= level {
                open.pop();
            }
            let number = piece.number().unwrap_or_default();
            let title = format!("{number}{}", piece.run.text);
            let mut id = if piece.id.is_empty() { piece.run.text.replace(' ', "_") } else { piece.id };
            while let Some(uses) = ids.get_mut(&id) {
                *uses += 1;
                id = format!("{id}_{uses}");
            }
            ids.insert(id.clone(), 1);
            let (parent, first_block) = (open[open.len() - 1] as u32, document.blocks.len() as u32);
            open.push(document.sections.len());
            document.sections.push(Section { id, title, level, parent, first_block });
            all.text.push_str(&"###### "[usize::from(6 - level)..]);
            all.text.push_str(&number);
        } else if piece.run.text.is_empty() {
            all.text.push_str(piece.prefix().trim_end());
        } else {
            all.text.push_str(&piece.prefix());
        }
        all.append(&piece.run);
        let section = document.sections.len() as u32 - 1;
        document.blocks.push(Block { kind: piece.kind, section, range: start..all.len() });
    }
    (document.text, document.marks) = (all.text, all.marks);
    document.marks.shrink_to_fit();
    document.blocks.shrink_to_fit();
    document.targets.shrink_to_fit();
    document
}
