//! How does a table read as text? As infobox facts, as a Markdown grid, or as the layout it only was.

mod facts;
mod grid;

use super::BlockKind;
use super::run::{Piece, Run};

#[derive(Default)]
pub struct Cell {
    pub pieces: Vec<Piece>,
    pub header: bool,
    pub columns: u32,
    pub rows: u32,
}

#[derive(Default)]
pub struct Table {
    pub is_infobox: bool,
    pub rows: Vec<Vec<Cell>>,
    pub in_cell: bool,
    /// The caption, and whatever else stands outside the cells.
    pub loose: Vec<Piece>,
}

impl Table {
    pub fn sink(&mut self) -> &mut Vec<Piece> {
        match self.rows.last_mut().and_then(|row| row.last_mut()) {
            Some(cell) if self.in_cell => &mut cell.pieces,
            _ => &mut self.loose,
        }
    }

    pub fn starts_with_header(&self) -> bool {
        self.rows.first().is_some_and(|row| row.iter().any(|cell| cell.header))
    }

    /// Spans draw on `budget`, in bytes. Once it is below zero the result is incomplete.
    pub fn into_pieces(mut self, budget: &mut isize) -> Vec<Piece> {
        let mut out = std::mem::take(&mut self.loose);
        let pieces = || self.rows.iter().flatten().flat_map(|cell| &cell.pieces);
        let nests = pieces().any(|piece| matches!(piece.kind, BlockKind::Heading | BlockKind::Row | BlockKind::Fact));
        let has_headers = self.rows.iter().flatten().any(|cell| cell.header);
        let is_one_row = self.rows.len() == 1;
        let has_code = pieces().any(|piece| is_code_block(piece) || is_one_row && piece.kind == BlockKind::Code);
        let one_row_of_blocks = is_one_row && self.rows[0].iter().any(|cell| cell.pieces.len() > 1);
        let is_one_column = self.rows.iter().all(|row| row.len() < 2);
        if self.is_infobox {
            facts::write(self.rows, &mut out);
        } else if nests || is_one_column || !has_headers && (has_code || one_row_of_blocks) {
            out.extend(self.rows.into_iter().flatten().flat_map(|cell| cell.pieces));
        } else {
            grid::write(self.rows, budget, &mut out);
        }
        out
    }
}

/// Code of several lines, which would change its meaning on one.
fn is_code_block(piece: &Piece) -> bool {
    piece.kind == BlockKind::Code && piece.run.text.trim_start_matches('\n').contains('\n')
}

/// One line for all the blocks of a cell, kept apart so that 12 and 34 never become 1234.
/// Code blocks are moved to `code`, to be shown below the row.
fn flatten(pieces: Vec<Piece>, code: &mut Vec<Piece>) -> Run {
    let mut line = Run::default();
    for piece in pieces {
        let number = piece.number();
        let mut run = if is_code_block(&piece) {
            code.push(piece);
            Run::of("(code below)")
        } else if piece.kind == BlockKind::Code {
            let mut inline = Run::of(&piece.run.text);
            inline.wrap_as_code(0);
            inline
        } else {
            piece.run
        };
        if let Some(number) = number {
            run.insert(0, &number);
        }
        if line.text.is_empty() && line.marks.is_empty() {
            line = run;
            continue;
        }
        if !line.text.is_empty() && !run.text.is_empty() {
            line.text.push('\n');
        }
        line.append(&run);
    }
    if line.text.contains('\n') {
        join_lines(&mut line);
    }
    line
}

/// With a semicolon, or with a space where there is punctuation already.
fn join_lines(run: &mut Run) {
    let breaks: Vec<_> = run.text.match_indices('\n').map(|(at, _)| at).collect();
    for at in breaks {
        let (before, after) = (&run.text[..at], &run.text[at + 1..]);
        if !after.is_empty()
            && (before.ends_with([',', ';', ':', '\n']) || !before.is_empty() && after.starts_with('('))
        {
            run.text.replace_range(at..at + 1, " ");
        }
    }
    run.replace('\n', "; ");
}
