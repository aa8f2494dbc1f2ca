//! Where a matrix in CSV keeps its titles, its names and its numbers.

use std::cmp::Reverse;

use super::axes::counts_up;
use super::names::{Names, folded};
use crate::io::error::{Fault, Problem};
use crate::io::heading::words;
use crate::io::number::{is_failed_formula, is_number, is_text, whole};
use crate::io::table::Row;

#[derive(Default)]
pub(super) struct Frame<'t> {
    pub header: Option<&'t Row<'t>>,
    /// The header's first cell that names a state.
    pub first_heading: usize,
    /// The first rows under the header.
    pub body: &'t [Row<'t>],
    /// How many empty columns stand left of the table.
    pub margin: usize,
    pub has_row_names: bool,
    /// What stands above the rows' names.
    pub corner: &'t str,
}

impl<'t> Frame<'t> {
    pub fn of(top: &'t [Row]) -> Result<Self, Fault> {
        let start = first_numbers(top)?;
        if let Some(at) = header_position(top, start) {
            return Ok(Self::under(&top[at], &top[at + 1..]));
        }
        let (titles, body) = top.split_at(start);
        if let Some(row) = titles.iter().find(|row| !row.is_title() || is_mostly_numbers(row)) {
            return Err(mistyping(row));
        }
        let margin = margin(body);
        let has_row_names = body.iter().all(|row| is_text(row.cell(margin)));
        Ok(Self { body, margin, has_row_names, ..Self::default() })
    }

    fn under(header: &'t Row, mut body: &'t [Row]) -> Self {
        let margin = margin(body).min(indent(header));
        // R leaves the corner out, and among spaces an empty one cannot be seen.
        let wider = body.iter().filter(|row| row.width() == header.width() + 1).count();
        let narrow = body.iter().filter(|row| row.record.len() <= header.width()).count();
        let lacks_corner = wider > narrow && !is_corner(header.cell(margin));
        let mut corner = if lacks_corner { "" } else { header.cell(margin) };
        // pandas prints what the rows are on a line of its own.
        if let [label, below @ ..] = body
            && is_label(label, header)
        {
            (corner, body) = (label.cell(margin), below);
        }
        let has_row_names = is_corner(corner)
            || body.iter().all(|row| is_text(row.cell(margin)))
            || is_text(corner) && heads(header, body);
        let first_heading = margin + usize::from(has_row_names && !lacks_corner);
        Self { header: Some(header), first_heading, body, margin, has_row_names, corner }
    }

    /// The fault of a header that is mostly numbers, and so may be a mistyped row.
    pub fn mistyped_header(&self) -> Option<Fault> {
        let header = self.header.filter(|header| !is_corner(header.cell(self.margin)))?;
        bad_cell(header).filter(|_| is_mostly_numbers(header))
    }
}

/// The place of the first row that holds only numbers, perhaps after a name.
fn first_numbers(top: &[Row]) -> Result<usize, Fault> {
    let is_numbers = |row: &Row| row.is_data(1) && row.filled().skip(1).all(is_number);
    // "Table 1" is a title if a row of words follows.
    let is_words = |row: &Row| !row.is_data(1) && row.filled().count() > 1;
    let is_caption =
        |at: usize| top[at].filled().count() == 2 && top.get(at + 1).is_some_and(is_words);
    let mut rows = (0..top.len()).filter(|&at| is_numbers(&top[at]));
    rows.clone().find(|&at| !is_caption(at)).or(rows.next()).ok_or_else(|| {
        let spoiled = top.iter().find(|row| is_mostly_numbers(row) || row.is_data(3));
        match (spoiled.and_then(bad_cell), top.last()) {
            (Some(fault), _) => fault,
            (_, Some(row)) => row.line.is_not("a row of numbers, or a move as from,to,probability"),
            _ => Problem::Empty("chain").into(),
        }
    })
}

/// The header is the row that shares most names with the rows of numbers, or else the one right
/// above them, or else the first of them.
fn header_position(top: &[Row], start: usize) -> Option<usize> {
    let (above, body) = top.split_at(start);
    let margin = margin(body);
    let names = body.iter().map(|row| row.cell(margin)).filter(|cell| is_text(cell));
    let names: Vec<String> = names.map(folded).collect();
    let shared = |row: &Row| row.filled().filter(|cell| names.contains(&folded(cell))).count();
    let sharing = (0..start).map(|at| (shared(&above[at]), at)).filter(|&(shared, _)| shared > 0);
    if let Some((_, at)) = sharing.min_by_key(|&(shared, at)| (Reverse(shared), at)) {
        return Some(at);
    }
    if above.last().is_some_and(|row| fits_above(row, body, margin)) {
        return Some(start - 1);
    }
    is_numbered_header(&body[0], &body[1..], margin).then_some(start)
}

/// Whether a row of words has an empty corner or a heading for each column, and so is no title.
fn fits_above(row: &Row, body: &[Row], margin: usize) -> bool {
    let (filled, width) = (row.filled().count(), body.iter().map(Row::width).max().unwrap_or(0));
    let first_cells = || body.iter().map(|row| row.cell(margin));
    if filled > 1 && indent(row) == margin + 1 {
        true
    } else if margin + filled + 1 < width {
        false
    } else if row.width() < width {
        let is_indexed = counts_up(first_cells()) || counts_up(row.filled());
        first_cells().all(is_text) || heads(row, body) || is_indexed && body.len() <= filled
    } else {
        row.width() <= width.max(body[0].record.len())
    }
}

/// Whether numbers are names: a corner stands before them, or the rows `below` start with them.
fn is_numbered_header(row: &Row, below: &[Row], margin: usize) -> bool {
    match row.cell(margin) {
        corner if below.is_empty() || is_failed_formula(corner) => false,
        // An empty first cell may also be an entry that was left out.
        "" => heads(row, below) || row.filled().all(|cell| whole(cell).is_ok()),
        corner if is_corner(corner) => true,
        corner if is_text(corner) => heads(row, below),
        _ => below.iter().all(|below| below.width() == row.width() + 1) && heads(row, below),
    }
}

/// Whether most of the rows start with one of the header's cells.
fn heads(header: &Row, rows: &[Row]) -> bool {
    let headings: Names = header.filled().collect();
    let names = rows.iter().filter_map(|row| row.filled().next());
    2 * names.filter(|name| headings.find(name).is_some()).count() > rows.len()
}

/// Whether a cell is empty, or says what the rows are.
fn is_corner(cell: &str) -> bool {
    let is_known = |word: &String| ["from", "to", "state", "index"].contains(&&word[..]);
    let words = words(cell);
    cell.is_empty() || cell == "row_0" || !words.is_empty() && words.iter().all(is_known)
}

/// Whether a row is one word or phrase that is no state's name.
fn is_label(row: &Row, header: &Row) -> bool {
    let text = row.filled().next().unwrap_or_default();
    row.filled().count() == 1
        && row.is_title()
        && !text.split([' ', ',', ';', '\t']).any(is_number)
        && !header.filled().any(|heading| heading == text)
}

pub(super) fn indent(row: &Row) -> usize {
    row.record.iter().take_while(|cell| cell.is_empty()).count()
}

fn margin(rows: &[Row]) -> usize {
    rows.iter().map(indent).min().unwrap_or(0)
}

fn is_mostly_numbers(row: &Row) -> bool {
    2 * row.filled().filter(|cell| is_number(cell)).count() >= row.filled().count()
}

/// The fault of the first cell after a row's name that is no number.
fn bad_cell(row: &Row) -> Option<Fault> {
    row.filled().skip(1).find_map(|cell| row.line.real(cell, None).err())
}

/// The fault of a row that is neither a title nor a row of numbers.
fn mistyping(row: &Row) -> Fault {
    let bad_cell = bad_cell(row).filter(|_| is_mostly_numbers(row));
    bad_cell.unwrap_or_else(|| row.line.is_not("a row of numbers (or a title after a #)"))
}
