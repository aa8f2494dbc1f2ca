//! Arrow boards as text.

use std::path::Path;

use super::error::{Fault, FileError, Problem};
use super::line::lines;
use super::text::{read_with, write_with};
use crate::arrow::{ArrowError, Geometry, Grid};

/// Reads an arrow board of the kind asked for: one row a line, of arrows or of compass names in any
/// case, parted by spaces, commas, semicolons or tabs.
///
/// ```
/// use boardmath::{io::read_arrow_board, prelude::*};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("board.txt");
/// std::fs::write(&path, "The longest of size 3\ne,se,e\ne,e,sw\n↑,→,←\n")?;
/// let board: ArrowBoard = read_arrow_board(&path)?;
/// assert_eq!(board.length(), Some(7));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read, a word is no arrow, or the rows do not make a board of odd size.
pub fn read_arrow_board<G: Geometry>(path: impl AsRef<Path>) -> Result<Grid<G>, FileError> {
    read_with(path.as_ref(), parse)
}

/// Writes an arrow board as it prints.
///
/// ```
/// use boardmath::{io::write_arrow_board, prelude::*};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("board.txt");
/// write_arrow_board(&path, &"E SE E\nE E SW\nN E W".parse::<ArrowBoard>()?)?;
/// assert_eq!(std::fs::read_to_string(&path)?, "→ ↘ →\n→ → ↙\n↑ → ←\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be written.
pub fn write_arrow_board<G: Geometry>(
    path: impl AsRef<Path>,
    board: &Grid<G>,
) -> Result<(), FileError> {
    write_with(path.as_ref(), || Ok(format!("{board}\n").into_bytes()))
}

fn parse<G: Geometry>(text: &str) -> Result<Grid<G>, Fault> {
    // The bare rows, each on its own line of the file, so that errors name that line.
    let (mut bare, mut line) = (String::with_capacity(text.len()), 1);
    let mut last_title = None;
    for row in lines(text).filter(|row| !row.is_comment()) {
        let is_first = bare.len() + 1 == line;
        bare.extend((line..row.number).map(|_| '\n'));
        line = row.number;
        let start = bare.len();
        bare.extend(row.text.split('"').flat_map(|piece| [piece, " "]));
        if is_first && let Err(error) = bare[start..].parse::<Grid<G>>() {
            match error {
                ArrowError::UnknownArrow { .. } => {
                    last_title = Some(Fault { line: Some(line), ..located(error) })
                }
                ArrowError::NoArrows => {}
                _ => continue,
            }
            bare.truncate(start);
        }
    }
    bare.parse().map_err(|error| match (error, last_title) {
        // With a row missing, what passed for a title was a mistyped row.
        (ArrowError::RowCount { found, expected, .. }, Some(title)) if found < expected => title,
        (ArrowError::NoArrows, Some(title)) => title,
        (error, _) => located(error),
    })
}

fn located(error: ArrowError) -> Fault {
    match error {
        ArrowError::UnknownArrow { line, text, .. } => {
            Problem::unexpected("an arrow such as ↗ or a name such as NE", &text).on_line(line)
        }
        ArrowError::RaggedRow { line, found, expected } => {
            Problem::WrongCount { what: "arrows, as in the first row", expected, found }
                .on_line(line)
        }
        other => Problem::Arrow(Box::new(other)).into(),
    }
}
