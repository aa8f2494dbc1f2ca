//! The Matrix Market exchange format.

use super::Entries;
use super::moves::{Moves, check_count};
use crate::io::error::{Fault, Problem};
use crate::io::table::{Row, Rows, Table};

pub(super) const BANNER: [&str; 5] = ["%%MatrixMarket", "matrix", "coordinate", "real", "general"];

/// What the banner says of the entries.
struct Kind {
    /// Every entry is listed, column by column, without its place.
    is_array: bool,
    /// Only places are listed.
    is_pattern: bool,
    /// Only one triangle is listed.
    is_symmetric: bool,
}

pub(super) fn parse(table: &Table) -> Result<Moves, Fault> {
    let mut rows = table.rows();
    let kind = banner(&mut rows)?;
    let header = loop {
        let row = rows.next()?.ok_or(Problem::Empty("matrix"))?;
        if !row.cell(0).starts_with('%') {
            break row.clone();
        }
    };
    let (states, expected) = size(&header, &kind)?;
    let entries = if kind.is_pattern { Entries::Weights } else { Entries::Probabilities };
    let mut moves = Moves { first: 1, ..Moves::new(states, entries) };

    let top_of = |column| if kind.is_symmetric { column } else { 0 };
    let mut places = (0..states).flat_map(|to| (top_of(to)..states).map(move |from| (from, to)));
    let mut found = 0;
    while let Some(row) = rows.next()? {
        found += 1;
        let mut cells = row.filled();
        let mut cell = || cells.next().unwrap_or_default();
        let place = if kind.is_array {
            places.next()
        } else {
            Some((moves.numbered(row, cell())?, moves.numbered(row, cell())?))
        };
        let entry = if kind.is_pattern { 1.0 } else { row.real(cell())? };
        if !cell().is_empty() {
            return Err(row.is_not("one entry on the line"));
        }
        if let Some((from, to)) = place {
            moves.add(row, from, to, entry)?;
            if kind.is_symmetric && from != to {
                moves.add(row, to, from, entry)?;
            }
        }
    }
    check_count(&header, expected, found)?;
    Ok(moves)
}

fn banner(rows: &mut Rows) -> Result<Kind, Fault> {
    const EXPECTED: &str = "%%MatrixMarket matrix, then coordinate or array; real, integer or \
                            pattern; and general or symmetric";
    loop {
        let row = rows.next_with_remarks()?.ok_or(Problem::Empty("%%MatrixMarket line"))?;
        let words: Vec<String> = row.words().map(str::to_lowercase).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        match words[..] {
            [
                "%%matrixmarket" | "%matrixmarket",
                "matrix",
                layout @ ("coordinate" | "array"),
                field @ ("real" | "double" | "integer" | "pattern"),
                symmetry @ ("general" | "symmetric"),
            ] => {
                return Ok(Kind {
                    is_array: layout == "array",
                    is_pattern: field == "pattern",
                    is_symmetric: symmetry == "symmetric",
                });
            }
            [first, ..] if row.is_title() && !first.ends_with("%matrixmarket") => {}
            _ => return Err(row.is_not(EXPECTED)),
        }
    }
}

/// How many states there are, and how many entries follow.
fn size(header: &Row, kind: &Kind) -> Result<(usize, usize), Fault> {
    let counts = header.words().map(|word| header.whole(word)).collect::<Result<Vec<_>, _>>()?;
    let (rows, columns, entries) = match (kind.is_array, &counts[..]) {
        (false, &[rows, columns, entries]) => (rows, columns, entries),
        (true, &[rows, columns]) if kind.is_symmetric => {
            (rows, columns, rows.saturating_mul(rows.saturating_add(1)) / 2)
        }
        (true, &[rows, columns]) => (rows, columns, rows.saturating_mul(columns)),
        (false, _) => return Err(header.is_not("the numbers of rows, columns and entries")),
        (true, _) => return Err(header.is_not("the numbers of rows and columns")),
    };
    if rows != columns {
        return Err(header.is_not("as many rows as columns"));
    }
    Ok((rows, entries))
}
