//! Markov chains in files.

mod axes;
mod edge_list;
mod file;
mod frame;
mod grid;
mod json;
mod matrix;
mod matrix_market;
mod moves;
mod names;
mod sums;
mod totals;
mod write;

use std::path::Path;

use super::checker::{self, Wanted};
use super::error::{Fault, FileError, Problem};
use super::line::lines;
use super::reading::Entries;
use super::table::Table;
use super::text::{extension, read_with};
use moves::Moves;

pub use file::ChainFile;
pub use moves::MAX_UNUSED_STATES;
pub(super) use moves::check_states;
pub use write::{write_edge_list, write_matrix};

/// Reads a chain, in the format that the file's name gives.
///
/// | Name | Format |
/// |---|---|
/// | `.mtx` | Matrix Market |
/// | `.umb` | the binary format of PRISM and Storm, with its labels and rewards |
/// | `.tra` | their explicit transitions, with the labels and rewards of the files beside it |
/// | `.json` | a matrix, as an array of rows |
/// | any other | CSV: a matrix, with or without state names, or an edge list |
///
/// The entries are probabilities unless the file says otherwise, by a column headed `weight`,
/// `count` or `rate`, a negative diagonal, the model type `ctmc`, or the Matrix Market field
/// `pattern`. A matrix may be rounded, in per cent or by columns: the [guide](crate::guide::files)
/// has the rules, and [`ChainFile::reading`] says which applied.
///
/// ```
/// use boardmath::{io::read_chain, prelude::*};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("weather.csv");
/// std::fs::write(&path, "from,to,probability\nsun,sun,3/4\nsun,rain,1/4\nrain,sun,1\n")?;
/// let weather = read_chain(&path)?;
/// let until_rain = weather.walk(weather.state("sun")?, weather.states("rain")?)?;
/// assert_eq!(hitting_time(&until_rain)?, 4.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read, a line is malformed, an entry is negative, or a state's
/// probabilities do not sum to 1. A model with choices needs
/// [`read_process`](super::read_process).
pub fn read_chain(path: impl AsRef<Path>) -> Result<ChainFile, FileError> {
    read(path.as_ref(), None)
}

/// Like [`read_chain`], taking the numbers as `entries` whatever the file says. Of several
/// columns in an edge list, it takes the one that is headed so.
///
/// ```
/// use boardmath::io::{Entries, read_chain_as};
/// use boardmath::prelude::*;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("counts.csv");
/// std::fs::write(&path, "30,10\n0,5\n")?;
/// let counts = read_chain_as(&path, Entries::Weights)?;
/// assert_eq!(hitting_time(&counts.walk(0, [1])?)?, 4.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As [`read_chain`], and if a UMB file, which leaves no doubt, holds other entries.
pub fn read_chain_as(path: impl AsRef<Path>, entries: Entries) -> Result<ChainFile, FileError> {
    read(path.as_ref(), Some(entries))
}

fn read(path: &Path, asked: Option<Entries>) -> Result<ChainFile, FileError> {
    let in_file = |fault: Fault| fault.in_file(path);
    let moves = match extension(path).as_str() {
        "umb" | "tra" => {
            return checker::read(path, Wanted::Chain(asked))?.into_chain().map_err(in_file);
        }
        "mtx" => read_with(path, matrix_market::parse),
        "json" => read_with(path, json::parse),
        "lab" | "sta" | "srew" | "trew" | "rew" => {
            let format = "a model's labels, states or rewards without its .tra file";
            Err(in_file(Problem::UnreadFormat(format).into()))
        }
        _ => read_with(path, |text| parse_any_text(text, asked)),
    }?;
    moves.into_chain(asked).map_err(in_file)
}

/// Parses a table, unless the text starts as only another format does.
fn parse_any_text(text: &str, asked: Option<Entries>) -> Result<Moves, Fault> {
    let start = text.trim_start();
    if start.starts_with(matrix_market::MAGIC) {
        return matrix_market::parse(text);
    }
    if start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('[')) {
        return json::parse(text);
    }
    let table = Table::new(text)?;
    let moves = match edge_list::Columns::of(&table)? {
        Some(columns) => columns.parse(&table, asked),
        None => matrix::parse(&table, asked),
    }?;
    check_comments(&table, &moves)?;
    Ok(moves)
}

/// Refuses a comment that starts with a state's name, such as `# 1`: it is that state's row.
fn check_comments(table: &Table, moves: &Moves) -> Result<(), Fault> {
    if !moves.names.iter().any(|name| name.starts_with("# ")) {
        return Ok(());
    }
    for line in lines(table.text).filter(|line| line.is_comment()) {
        if let Some((name, _)) = line.text.split_once(char::from(table.separator))
            && moves.names.find(name.trim()).is_some()
        {
            return Err(line.is_not("quotes around a name that starts like a comment"));
        }
    }
    Ok(())
}
