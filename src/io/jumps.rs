//! A board's snakes and ladders as a table.

use std::path::Path;

use super::error::{Fault, FileError, Problem};
use super::number::is_number;
use super::table::{Row, Table, TableWriter};
use super::text::{read_with, write_with};

const FROM: &[&str] = &["from", "start", "source", "begin"];
const TO: &[&str] = &["to", "end", "target", "destination"];

/// Reads the `(from, to)` cells of a board's snakes and ladders from CSV.
///
/// Columns headed `from` and `to`, or `start` and `end`, are taken by name and any others are
/// ignored. Without such a header, each row holds just the two numbers and perhaps a note.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("board.csv");
/// std::fs::write(&path, "My board\n\nEnd;Start;Note\n7;2;ladder\n3;8;snake\n")?;
/// assert_eq!(boardmath::io::read_jumps(&path)?, [(2, 7), (8, 3)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read or is empty, or a row is not a jump. Whether the jumps fit a board is
/// for its builder to say.
pub fn read_jumps(path: impl AsRef<Path>) -> Result<Vec<(usize, usize)>, FileError> {
    read_with(path.as_ref(), parse)
}

/// Writes jumps as CSV, under the header `from,to`.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("board.csv");
/// boardmath::io::write_jumps(&path, &[(2, 7), (8, 3)])?;
/// assert_eq!(std::fs::read_to_string(&path)?, "from,to\n2,7\n8,3\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be written.
pub fn write_jumps(path: impl AsRef<Path>, jumps: &[(usize, usize)]) -> Result<(), FileError> {
    write_with(path.as_ref(), || {
        let mut table = TableWriter::new(b',');
        table.row(("from", "to"));
        jumps.iter().for_each(|jump| table.row(jump));
        Ok(table.finish())
    })
}

/// Where a header puts the two ends of a jump.
struct Columns {
    from: usize,
    to: usize,
    width: usize,
}

fn parse(text: &str) -> Result<Vec<(usize, usize)>, Fault> {
    let table = Table::new(text);
    let (columns, first_line) = layout(&table.top()?)?;
    let (mut rows, mut jumps) = (table.rows_from(first_line), Vec::new());
    while let Some(row) = rows.next()? {
        jumps.push(match &columns {
            Some(columns) => named_jump(row, columns)?,
            None => bare_jump(row)?,
        });
    }
    Ok(jumps)
}

/// The header's columns, if there is one, and the line on which the jumps begin.
fn layout(top: &[Row]) -> Result<(Option<Columns>, usize), Fault> {
    let is_jump =
        |row: &&Row| !row.is_remark() && row.filled().filter(|c| is_number(c)).count() > 1;
    let above: Vec<&Row> = top.iter().take_while(|row| !is_jump(row)).collect();
    for header in above.iter().rev().filter_map(|row| row.as_header(2)) {
        let (from, to) = match (header.column(FROM), header.column(TO)) {
            (Ok(Some(from)), Ok(Some(to))) => (from, to),
            // Of two columns, one name is enough to show that they are swapped.
            (Ok(Some(1)), _) | (_, Ok(Some(0))) if header.width() == 2 => (1, 0),
            (Ok(None), _) | (_, Ok(None)) => continue,
            (Err(repeated), _) | (_, Err(repeated)) => return Err(repeated),
        };
        return Ok((Some(Columns { from, to, width: header.width() }), header.line + 1));
    }
    let first = top.iter().find(|row| !row.is_title()).ok_or(Problem::Empty("jumps"))?;
    Ok((None, first.line))
}

fn named_jump(row: &Row, columns: &Columns) -> Result<(usize, usize), Fault> {
    row.check_width(columns.width)?;
    Ok((row.whole(row.cell(columns.from))?, row.whole(row.cell(columns.to))?))
}

fn bare_jump(row: &Row) -> Result<(usize, usize), Fault> {
    let mut cells = row.filled();
    match (cells.next(), cells.next()) {
        (Some(from), Some(to)) if !cells.any(is_number) => Ok((row.whole(from)?, row.whole(to)?)),
        _ => Err(row.is_not("two cells, as in 4,14 (or a header from,to above more columns)")),
    }
}
