//! CSV with one state a row and one a column, perhaps with their names.

use super::axes::counts_up;
use super::frame::{Frame, indent};
use super::grid::{Axis, Grid};
use super::moves::Moves;
use super::names::{Names, name_in};
use crate::io::error::{Fault, Problem};
use crate::io::heading::{End, Heading};
use crate::io::number::is_number;
use crate::io::reading::{Entries, Layout, Reading};
use crate::io::table::{Row, Table};

pub(super) fn parse(table: &Table, asked: Option<Entries>) -> Result<Moves, Fault> {
    let frame = Frame::of(&table.top)?;
    let grid = grid(table, &frame);
    if let (None, [first, below @ ..]) = (frame.header, frame.body)
        && first.filled().all(is_number)
        && counts_up(first.filled())
    {
        return under_count(grid?, first, below, asked);
    }
    grid.and_then(Grid::into_moves).map_err(|fault| frame.mistyped_header().unwrap_or(fault))
}

fn grid(table: &Table, frame: &Frame) -> Result<Grid, Fault> {
    let &Frame { header, margin, has_row_names, corner, .. } = frame;
    let first_column = margin + usize::from(has_row_names);
    let columns = columns(frame, first_column)?;
    let expected = first_column + columns.len;
    let (mut moves, mut rows) = (Moves::matrix(0), Axis::default());
    let first_line = frame.body.first().map_or(usize::MAX, |row| row.line.number);
    let (mut reader, thousands) = (table.rows_from(first_line), table.thousands_mark());
    while let Some(row) = reader.next()? {
        let line = &row.line;
        let is_lone_name = has_row_names && row.width() == first_column;
        if indent(row) < margin
            || is_lone_name && columns.names.find(name_in(row, margin)?).is_none()
        {
            return Err(line.is_not("a row of numbers (or a comment after a #)"));
        }
        // Under a header an empty cell is plainly 0. Without one, the columns may have slipped.
        let found = if header.is_some() { row.record.len() } else { row.width() };
        if found < expected && !is_lone_name {
            return Err(line.fault(Problem::WrongCount { what: "cells", expected, found }));
        }
        row.check_width(expected)?;
        if has_row_names {
            add_name(&mut rows.names, row, margin)?;
        }
        for (to, cell) in row.record.iter().take(expected).skip(first_column).enumerate() {
            if !cell.is_empty() || header.is_none() {
                let entry = line.real(cell, thousands)?;
                moves.digits.note(cell, entry);
                moves.add(line, rows.len, to, entry)?;
            }
        }
        rows.len += 1;
    }
    moves.layout = match Heading::of(corner).filter(|_| has_row_names) {
        Some(Heading::End(End::From)) => Some(Layout::ByRows),
        Some(Heading::End(End::To)) => Some(Layout::ByColumns),
        _ => None,
    };
    let header_line = header.map(|header| header.line.number);
    Ok(Grid { moves, rows, columns, header_line, has_corner: !corner.is_empty() })
}

fn columns(frame: &Frame, first_column: usize) -> Result<Axis, Fault> {
    let mut names = Names::default();
    let Some(header) = frame.header else {
        // The usual width, so that the odd row gets the blame.
        let mut widths: Vec<usize> = frame.body.iter().map(Row::width).collect();
        widths.sort_unstable();
        return Ok(Axis { names, len: widths[widths.len() / 2] - first_column });
    };
    (frame.first_heading..header.width()).try_for_each(|at| add_name(&mut names, header, at))?;
    Ok(Axis { len: names.len(), names })
}

fn add_name(names: &mut Names, row: &Row, column: usize) -> Result<(), Fault> {
    if names.add(name_in(row, column)?) {
        return Ok(());
    }
    Err(row.line.fault(Problem::RepeatedName(row.cell(column).into())))
}

/// Bare numbers whose `first` row counts up, as the header that pandas writes does. It is one only
/// if it is unlike the rows `below`: they sum as a chain's do, or are all written with points.
fn under_count(
    grid: Grid,
    first: &Row,
    below: &[Row],
    asked: Option<Entries>,
) -> Result<Moves, Fault> {
    const EXPECTED: &str = "a row like the others, or a header with a row for each of its states \
                            (to settle it, name the rows and the columns)";
    let (rows, columns) = (grid.rows.len, grid.columns.len);
    let mut rest = grid.moves.clone();
    rest.list.retain(|m| m.from > 0);
    rest.list.iter_mut().for_each(|m| m.from -= 1);
    (rest.states, rest.layout) = (rows.max(columns), (rows <= columns).then_some(Layout::ByRows));

    let is_probabilities = columns == 1 || first.filled().eq(["0", "1"]);
    let sums_unlike =
        !is_probabilities && !rest.list.is_empty() && Reading::of(&rest, None).is_ok();
    let has_points = below.iter().all(|row| row.filled().all(|cell| cell.parse::<i64>().is_err()));
    if rows == columns + 1 && (sums_unlike || has_points) {
        (rest.states, rest.names) = (columns, first.filled().collect());
        return Ok(rest);
    }
    if rows == columns + 1 || rows <= columns && sums_unlike {
        return Err(first.line.is_not(EXPECTED));
    }
    let moves = grid.into_moves()?;
    match Reading::of(&moves, asked) {
        // The advice to read it as weights would be wrong for a header.
        Err(Fault { problem: Problem::RowSum { .. }, .. }) if !is_probabilities => {
            Err(first.line.is_not(EXPECTED))
        }
        _ => Ok(moves),
    }
}
