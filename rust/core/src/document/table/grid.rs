//! A table of data as a Markdown grid, with each spanning cell repeated where it applies.

use super::{Cell, flatten};
use crate::document::BlockKind;
use crate::document::run::{FactParts, Piece, Run};
use std::mem::take;

const MOST_COLUMNS: u32 = 200;
const MOST_HEADER_ROWS: usize = 3;
/// A longer spanning cell is not repeated.
const LONGEST_REPEAT: usize = 120;
/// What a repeated or empty place costs of the budget, apart from its text.
const SLOT_BYTES: usize = 16;

struct Content {
    text: Run,
    code: Vec<Piece>,
    is_header: bool,
}

/// One place in the grid.
#[derive(Clone, Copy)]
struct Slot {
    /// An index into [`Grid::cells`].
    cell: usize,
    is_repeat: bool,
}

type Line = Vec<Option<Slot>>;

/// A cell from a row above that covers this column.
#[derive(Clone, Copy, Default)]
struct Hanging {
    cell: usize,
    rows_left: u32,
}

#[derive(Default)]
struct Grid {
    cells: Vec<Content>,
    hanging: Vec<Hanging>,
}

/// Repeats draw on `budget`, in bytes. Once it is below zero the result is incomplete.
pub fn write(rows: Vec<Vec<Cell>>, budget: &mut isize, out: &mut Vec<Piece>) {
    let (mut grid, mut lines) = (Grid::default(), Vec::new());
    for row in rows {
        let line = grid.lay_out(row);
        *budget -= grid.cost(&line) as isize;
        if *budget < 0 {
            return;
        }
        if !line.is_empty() {
            lines.push(line);
        }
    }

    let (titles, lines) = lines.split_at(lines.iter().take_while(|line| is_banner(line)).count());
    for slot in titles.iter().filter_map(|line| line[0]) {
        out.push(Piece::new(BlockKind::Aside, grid.cells[slot.cell].text.clone()));
        out.append(&mut grid.cells[slot.cell].code);
    }
    let Some(width) = lines.iter().map(Vec::len).max() else { return };
    let header_rows = lines.iter().take(MOST_HEADER_ROWS).take_while(|line| grid.names_columns(line)).count();
    let (headers, body) = lines.split_at(header_rows);
    let names: Vec<Run> = (0..width).map(|column| grid.column_name(headers, column)).collect();
    let header = header(&names);
    out.push(Piece::new(BlockKind::Header, header.clone()));

    let mut is_interrupted = false;
    for line in body {
        if is_interrupted {
            *budget -= header.text.len() as isize;
            if *budget < 0 {
                return;
            }
            out.push(Piece::new(BlockKind::Header, Run { text: header.text.clone(), marks: Vec::new() }));
        }
        out.push(grid.row(line));
        let code = grid.take_code(line, &names);
        is_interrupted = !code.is_empty();
        out.extend(code);
    }
}

/// One cell across the whole line.
fn is_banner(line: &Line) -> bool {
    let cell = |slot: &Option<Slot>| slot.map(|slot| slot.cell);
    line.len() > 1 && line.iter().all(|slot| cell(slot) == cell(&line[0]))
}

fn header(names: &[Run]) -> Run {
    let mut header = Run::of("|");
    for name in names {
        if !name.text.is_empty() {
            header.text.push(' ');
            header.append(name);
        }
        header.text.push_str(" |");
    }
    header.text += &format!("\n|{}", "-|".repeat(names.len()));
    header
}

impl Grid {
    fn lay_out(&mut self, row: Vec<Cell>) -> Line {
        let mut line = Line::new();
        for cell in row {
            self.carry_down(&mut line);
            let room = MOST_COLUMNS.saturating_sub(line.len() as u32).max(1);
            for column in 0..cell.columns.clamp(1, room) {
                self.hanging.resize(self.hanging.len().max(line.len() + 1), Hanging::default());
                self.hanging[line.len()] = Hanging { cell: self.cells.len(), rows_left: cell.rows.saturating_sub(1) };
                line.push(Some(Slot { cell: self.cells.len(), is_repeat: column > 0 }));
            }
            let mut code = Vec::new();
            let mut text = flatten(cell.pieces, &mut code);
            text.replace('|', "\\|");
            self.cells.push(Content { text, is_header: cell.header && code.is_empty(), code });
        }
        while self.hanging.last().is_some_and(|hanging| hanging.rows_left == 0) {
            self.hanging.pop();
        }
        loop {
            self.carry_down(&mut line);
            if line.len() >= self.hanging.len() {
                return line;
            }
            line.push(None);
        }
    }

    /// Fills the next places of `line` that cells from above cover.
    fn carry_down(&mut self, line: &mut Line) {
        while let Some(hanging) = self.hanging.get_mut(line.len()).filter(|hanging| hanging.rows_left > 0) {
            hanging.rows_left -= 1;
            line.push(Some(Slot { cell: hanging.cell, is_repeat: true }));
        }
    }

    /// How many bytes the line has that the page does not.
    fn cost(&self, line: &Line) -> usize {
        let cost = |slot: &Option<Slot>| match slot {
            None => SLOT_BYTES,
            Some(slot) if slot.is_repeat => SLOT_BYTES + self.cells[slot.cell].text.text.len().min(LONGEST_REPEAT),
            Some(_) => 0,
        };
        line.iter().map(cost).sum()
    }

    fn names_columns(&self, line: &Line) -> bool {
        let mut cells = line.iter().flatten().map(|slot| &self.cells[slot.cell]);
        !is_banner(line) && cells.all(|cell| cell.is_header || cell.text.text.is_empty())
    }

    fn write_slot(&self, slot: Slot, line: &mut Run) {
        match &self.cells[slot.cell].text {
            text if !slot.is_repeat => line.append(text),
            text if text.text.len() <= LONGEST_REPEAT => line.text.push_str(&text.text),
            _ => line.text.push_str("(same cell)"),
        }
    }

    /// The headers above one column, such as "Goals / Home".
    fn column_name(&self, headers: &[Line], column: usize) -> Run {
        let (mut name, mut above) = (Run::default(), None);
        for slot in headers.iter().filter_map(|line| *line.get(column)?) {
            if above != Some(slot.cell) && !self.cells[slot.cell].text.text.is_empty() {
                name.text.push_str(if above.is_some() { " / " } else { "" });
                self.write_slot(slot, &mut name);
                above = Some(slot.cell);
            }
        }
        name
    }

    fn row(&self, line: &Line) -> Piece {
        let (mut row, mut first_cell) = (Run::of("|"), None);
        for slot in if is_banner(line) { &line[..1] } else { &line[..] } {
            row.text.push(' ');
            let start = row.len();
            if let Some(slot) = slot {
                self.write_slot(*slot, &mut row);
            }
            first_cell.get_or_insert(start..row.len());
            row.text.push_str(" |");
        }
        let fact = first_cell.map(|label| FactParts { value: label.end..row.len(), label });
        if row.text.bytes().all(|byte| byte == b'|' || byte == b' ') {
            row.truncate(0);
        }
        Piece { fact, ..Piece::new(BlockKind::Row, row) }
    }

    /// The code blocks of a row. Where several cells have some, each comes after its column's name.
    fn take_code(&mut self, line: &Line, names: &[Run]) -> Vec<Piece> {
        let mut by_column = Vec::new();
        for (slot, name) in line.iter().zip(names) {
            if let Some(slot) = slot.filter(|slot| !self.cells[slot.cell].code.is_empty()) {
                by_column.push((name, take(&mut self.cells[slot.cell].code)));
            }
        }
        let needs_names = by_column.len() > 1;
        let mut pieces = Vec::new();
        for (name, code) in by_column {
            if needs_names && !name.text.is_empty() {
                let name = crate::text::truncate(&name.text, LONGEST_REPEAT);
                pieces.push(Piece::new(BlockKind::Paragraph, Run::of(&format!("{name}:"))));
            }
            pieces.extend(code);
        }
        pieces
    }
}
