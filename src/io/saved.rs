//! Whole boards and surveys as TOML or JSON.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{Fault, FileError, Problem};
use super::text::{extension, line_at, read_with, write_with};
use crate::sampling::Tally;
use crate::snakes::SnakesBoard;

/// Reads a race board with its rules from a `.toml` or `.json` file, and checks it as its builder
/// would. The [guide](crate::guide::files) lists the keys.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("board.toml");
/// std::fs::write(&path, "cells = 16\novershoot = 'win'\njumps = [[2, 7], [8, 3]]\n")?;
/// assert_eq!(boardmath::io::read_race_board(&path)?.jumps(), [(2, 7), (8, 3)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the name has another ending, the file cannot be read or parsed, a key is unknown or missing,
/// or the builder refuses the board.
pub fn read_race_board(path: impl AsRef<Path>) -> Result<SnakesBoard, FileError> {
    read(path.as_ref())
}

/// Writes a race board with all its rules to a `.toml` or `.json` file.
///
/// ```
/// use boardmath::{io, prelude::*};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("board.json");
/// io::write_race_board(&path, &SnakesBoard::classic())?;
/// assert_eq!(io::read_race_board(&path)?, SnakesBoard::classic());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the name has another ending, or the file cannot be written.
pub fn write_race_board(path: impl AsRef<Path>, board: &SnakesBoard) -> Result<(), FileError> {
    write(path.as_ref(), board)
}

/// Reads a survey's tally from a `.toml` or `.json` file. [`write_tally`] has an example.
///
/// # Errors
/// If the name has another ending, the file cannot be read or parsed, or its counts do not add up.
pub fn read_tally(path: impl AsRef<Path>) -> Result<Tally, FileError> {
    read(path.as_ref())
}

/// Writes a survey's tally to a `.toml` or `.json` file, to be merged with others later.
///
/// ```
/// use boardmath::{io, prelude::*, sampling::Survey};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("part.json");
/// let survey = Survey::uniform::<ArrowBoard>(11, 42)?;
/// io::write_tally(&path, &survey.run(0..500)?)?;
///
/// let mut whole = io::read_tally(&path)?;
/// whole.merge(&survey.run(500..1000)?)?;
/// assert_eq!(whole, survey.run(0..1000)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the name has another ending, or the file cannot be written.
pub fn write_tally(path: impl AsRef<Path>, tally: &Tally) -> Result<(), FileError> {
    write(path.as_ref(), tally)
}

enum Format {
    Toml,
    Json,
}

impl Format {
    fn of(path: &Path) -> Result<Self, Fault> {
        match extension(path).as_str() {
            "toml" => Ok(Self::Toml),
            "json" => Ok(Self::Json),
            _ => Err(Problem::UnknownExtension { expected: ".toml or .json" }.into()),
        }
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    let format = Format::of(path).map_err(|fault| fault.in_file(path))?;
    read_with(path, |text| match format {
        Format::Toml => toml::from_str(text).map_err(|error| Fault {
            // A fault of the whole is put at the very start, with no length.
            line: error.span().filter(|span| span.end > 0).map(|span| line_at(text, span.start)),
            problem: Problem::Invalid(error.message().into()),
        }),
        Format::Json => Ok(serde_json::from_str(text)?),
    })
}

fn write(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    write_with(path, || {
        let text = match Format::of(path)? {
            Format::Toml => toml::to_string(value).map_err(|error| error.to_string()),
            Format::Json => serde_json::to_string_pretty(value)
                .map(|text| text + "\n")
                .map_err(|error| error.to_string()),
        };
        Ok(text.map_err(Problem::Invalid)?.into_bytes())
    })
}
