//! How does a table read as text? As infobox facts, as a Markdown grid, or as the layout it only was.

mod grid;

use super::Kind;
use super::marker::Marker;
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
        let nests = pieces().any(|piece| matches!(piece.kind, Kind::Heading | Kind::Row | Kind::Fact));
        let has_headers = self.rows.iter().flatten().any(|cell| cell.header);
        let is_one_row = self.rows.len() == 1;
        let has_code = pieces().any(|piece| is_code_block(piece) || is_one_row && piece.kind == Kind::Code);
        let one_row_of_blocks = is_one_row && self.rows[0].iter().any(|cell| cell.pieces.len() > 1);
        let is_one_column = self.rows.iter().all(|row| row.len() < 2);
        if self.is_infobox {
            facts(self.rows, &mut out);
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
    piece.kind == Kind::Code && piece.unfenced().contains('\n')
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
        } else if piece.kind == Kind::Code {
            let mut inline = Run::of(piece.unfenced());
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
        let mut bytes = line.text.into_bytes();
        for at in 1..bytes.len() - 1 {
            if bytes[at] == b'\n' && (b",;:\n".contains(&bytes[at - 1]) || bytes[at + 1] == b'(') {
                bytes[at] = b' ';
            }
        }
        line.text = String::from_utf8(bytes).expect("one ASCII byte replaced another");
        line.replace('\n', "; ");
    }
    line
}

fn facts(rows: Vec<Vec<Cell>>, out: &mut Vec<Piece>) {
    const BULLETS: [char; 4] = ['•', '-', '–', ' '];
    // "• Total" means nothing without the "Area" above it.
    let mut group = String::new();
    for row in rows {
        let is_heading = row.len() == 1 && row[0].header;
        let (mut cells, mut nested) = (Vec::new(), Vec::new());
        for cell in row {
            let (inner, own): (Vec<_>, _) = cell.pieces.into_iter().partition(|piece| piece.kind == Kind::Fact);
            nested.extend(inner);
            cells.push(flatten(own, &mut nested));
        }
        let mut line = Run::default();
        for (at, cell) in cells.iter().filter(|cell| !cell.text.is_empty()).enumerate() {
            let bare = cell.text.trim_start_matches(BULLETS);
            let indented = cell.text.starts_with('•') || cell.text.starts_with("- ");
            if at == 0 && indented && cells.len() > 1 && !group.is_empty() {
                line.text = format!("{group}, {bare}");
                continue;
            }
            match at {
                0 if is_heading || cells.len() > 1 => group = crate::text::truncate(bare, 60).into(),
                0 => {}
                1 => line.text.push_str(if line.text.ends_with(':') { " " } else { ": " }),
                _ => line.text.push_str("; "),
            }
            line.append(cell);
        }
        if line.text.is_empty() {
            cells.iter().for_each(|images| line.append(images));
        } else if is_heading {
            line.wrap(0, "**", "**");
        }
        let marker = (!line.text.is_empty()).then_some(Marker::BULLET);
        out.push(Piece { marker, ..Piece::new(Kind::Fact, line) });
        out.append(&mut nested);
    }
}
