//! CSV with one state a row and one a column, perhaps with their names.

use std::collections::HashSet;

use super::Entries;
use super::moves::Moves;
use super::names::{Names, unescaped};
use crate::io::error::{Fault, Problem};
use crate::io::number::is_number;
use crate::io::table::{Row, Table};

pub(super) fn parse(table: &Table) -> Result<Moves, Fault> {
    let (mut titles, mut body) = titles_and_body(table)?;
    if is_numbered_header(&body) {
        titles.push(body.remove(0));
    }
    let states = body.len();
    let header = titles.pop_if(|row| is_header(row, states));
    if header.is_none()
        && let Some(mistyped) = titles.iter().find(|row| !row.is_title() || is_half_numbers(row))
    {
        return Err(mistyping(mistyped));
    }

    // The table may stand some columns in from the left.
    let indent = |row: &Row| row.cells().take_while(|cell| cell.is_empty()).count();
    let margin = body.iter().chain(&header).map(indent).min().unwrap_or(0);
    let columns = body.iter().map(Row::width).max().unwrap_or(0) - margin;
    let starts_with_name = |row: &Row| !row.cell(margin).is_empty() && !is_number(row.cell(margin));
    let has_row_names = body.iter().all(starts_with_name) || (header.is_some() && columns > states);
    let first_column = margin + usize::from(has_row_names);
    let columns = columns - usize::from(has_row_names);
    let is_rectangle = body.windows(2).all(|pair| pair[0].width() == pair[1].width());
    if header.is_none() && columns != states && is_rectangle {
        return Err(Problem::NotSquare { rows: states, columns }.into());
    }

    let mut moves = Moves::new(states, Entries::Probabilities);
    if let Some(header) = &header {
        let corner = header.filled().count() - states;
        moves.names = distinct(header.filled().skip(corner).map(|cell| (header, cell)))?;
    }
    let mut row_states: Vec<usize> = (0..states).collect();
    if has_row_names {
        let row_names = distinct(body.iter().map(|row| (row, row.cell(margin))))?;
        // R heads the columns V1, V2, … whatever the rows are called.
        if row_names.iter().all(|name| moves.names.find(name).is_none()) {
            moves.names = row_names;
        } else {
            for ((row, name), state) in body.iter().zip(row_names.iter()).zip(&mut row_states) {
                let unknown = || row.fault(Problem::unexpected("the name of a column", name));
                *state = moves.names.find(name).ok_or_else(unknown)?;
            }
        }
    }

    for (row, from) in body.iter().zip(row_states) {
        row.check_width(first_column + states)?;
        // Under a header a blank is plainly a zero; without one the columns may have slipped.
        if header.is_none() && row.width() < first_column + states {
            let (expected, found) = (first_column + states, row.width());
            return Err(row.fault(Problem::WrongCount { what: "cells", expected, found }));
        }
        for (to, cell) in row.cells().skip(first_column).take(states).enumerate() {
            if !cell.is_empty() || header.is_none() {
                moves.add(row, from, to, row.real(cell)?)?;
            }
        }
    }
    Ok(moves)
}

/// The rows above the first row of numbers, and the rows from there on.
fn titles_and_body(table: &Table) -> Result<(Vec<Row>, Vec<Row>), Fault> {
    let mut titles = table.top()?;
    titles.retain(|row| !row.is_remark());
    let is_numbers = |row: &Row| row.filled().any(is_number) && row.filled().skip(1).all(is_number);
    let Some(first) = titles.iter().position(is_numbers) else {
        if let Some(mistyped) = titles.iter().find(|row| is_half_numbers(row)) {
            return Err(mistyping(mistyped));
        }
        let last = titles.last().ok_or(Problem::Empty("chain"))?;
        return Err(last.is_not("a row of numbers, or a move as from,to,probability"));
    };
    let mut rows = table.rows_from(titles[first].line);
    titles.truncate(first);

    let mut columns = titles.last().map_or(0, Row::width);
    let mut body = Vec::new();
    while let Some(row) = rows.next()? {
        columns = columns.max(row.width());
        body.push(row.clone());
        if body.len() > columns + 1 {
            let mut count = body.len();
            while rows.next()?.is_some() {
                count += 1;
            }
            return Err(Problem::NotSquare { rows: count, columns }.into());
        }
    }
    Ok((titles, body))
}

fn is_half_numbers(row: &Row) -> bool {
    2 * row.filled().filter(|cell| is_number(cell)).count() >= row.filled().count()
}

/// The fault of a row that is neither a title nor a row of numbers.
fn mistyping(row: &Row) -> Fault {
    let bad_cell = row.filled().skip(1).find_map(|cell| row.real(cell).err());
    let bad_cell = bad_cell.filter(|_| is_half_numbers(row));
    bad_cell.unwrap_or_else(|| row.is_not("a row of numbers (or a title after a #)"))
}

/// Whether the first row of numbers holds the states' names, as pandas writes them.
fn is_numbered_header(body: &[Row]) -> bool {
    let [first, rest @ ..] = body else { return false };
    let has_corner = !is_number(first.cell(0));
    let names = first.filled().skip_while(|cell| !is_number(cell));
    let Some(names) = names.map(|cell| cell.parse().ok()).collect::<Option<Vec<i64>>>() else {
        return false;
    };
    let counts_up = [0, 1].into_iter().any(|start| (start..).zip(&names).all(|(a, &b)| a == b));
    let headings: HashSet<&str> = first.filled().collect();
    let heads_rows = rest.iter().all(|row| headings.contains(row.cell(0)));
    names.len() == rest.len() && if has_corner { heads_rows } else { counts_up }
}

/// Whether a row names each state, perhaps after a corner cell, and is no mistyped row of numbers.
fn is_header(row: &Row, states: usize) -> bool {
    let is_fraction = |cell: &str| is_number(cell) && cell.parse::<i64>().is_err();
    let has_corner = row.filled().count() == states + 1 && !is_number(row.cell(0));
    (row.filled().count() == states || has_corner) && !row.filled().any(is_fraction)
}

fn distinct<'a>(cells: impl Iterator<Item = (&'a Row, &'a str)>) -> Result<Names, Fault> {
    let mut names = Names::default();
    for (row, cell) in cells {
        if cell.is_empty() {
            return Err(row.fault(Problem::unexpected("a state's name", cell)));
        }
        if !names.add(unescaped(cell)) {
            return Err(row.fault(Problem::RepeatedName(cell.into())));
        }
    }
    Ok(names)
}
