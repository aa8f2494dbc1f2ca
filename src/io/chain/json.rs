//! A matrix as a JSON array of rows.

use serde_json::value::RawValue;

use super::moves::Moves;
use crate::io::error::{Fault, Problem};
use crate::io::line::Line;

pub(super) fn parse(text: &str) -> Result<Moves, Fault> {
    if text.trim_start().starts_with('{') {
        return Err(Problem::UnreadFormat("a JSON object (a matrix is an array of rows)").into());
    }
    // The numbers are kept as text, whose digits show how they were rounded.
    let rows: Vec<Vec<&RawValue>> = serde_json::from_str(text)?;
    let mut moves = Moves::matrix(rows.len());
    if let Some(columns) = rows.iter().map(Vec::len).find(|&columns| columns != rows.len())
        && rows.iter().all(|row| row.len() == columns)
    {
        return Err(Problem::NotSquare { rows: rows.len(), columns }.into());
    }
    let (mut line, mut counted) = (Line { number: 1, text: "" }, 0);
    for (from, row) in rows.iter().enumerate() {
        for (to, cell) in row.iter().map(|cell| cell.get()).enumerate() {
            let offset = cell.as_ptr().addr() - text.as_ptr().addr();
            line.number += text[counted..offset].matches('\n').count();
            counted = offset;
            let cell = cell.trim_matches('"');
            let entry = line.real(cell, Some(','))?;
            moves.digits.note(cell, entry);
            moves.add(&line, from, to, entry)?;
        }
        if row.len() != rows.len() {
            let (expected, found) = (rows.len(), row.len());
            return Err(line.fault(Problem::WrongCount {
                what: "numbers in a row",
                expected,
                found,
            }));
        }
    }
    Ok(moves)
}
