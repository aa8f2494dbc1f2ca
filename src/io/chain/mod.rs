//! Markov chains in files.

mod edge_list;
mod explicit;
mod file;
mod matrix;
mod matrix_market;
mod moves;
mod names;
mod write;

use std::path::Path;

use super::error::{Fault, FileError};
use super::table::Table;
use super::text::{extension, read_with};
use crate::markov::Chain;
use moves::Moves;

pub use file::ChainFile;
pub use moves::MAX_UNUSED_STATES;
pub use write::{write_edge_list, write_matrix};

/// What the numbers in a chain's file are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Entries {
    /// Each state's sum to 1, within 1e-6.
    Probabilities,
    /// Counts or other weights: a move's chance is its share of its state's total.
    Weights,
    /// Rates of a continuous-time chain. The diagonal is ignored.
    Rates,
}

/// Reads a chain, in the format that the file's name gives.
///
/// | Name | Format |
/// |---|---|
/// | `.mtx` | Matrix Market |
/// | `.tra` | explicit transitions of PRISM or Storm, with the labels of a `.lab` file beside it |
/// | any other | CSV: a matrix, with or without state names, or an edge list |
///
/// The entries are probabilities unless the file says otherwise, by a column headed `weight`,
/// `count` or `rate`, the model type `ctmc`, or the Matrix Market field `pattern`.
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
/// probabilities do not sum to 1.
pub fn read_chain(path: impl AsRef<Path>) -> Result<ChainFile, FileError> {
    read(path.as_ref(), None)
}

/// Like [`read_chain`], taking the numbers as `entries` whatever the file says.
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
/// As [`read_chain`].
pub fn read_chain_as(path: impl AsRef<Path>, entries: Entries) -> Result<ChainFile, FileError> {
    read(path.as_ref(), Some(entries))
}

fn read(path: &Path, entries: Option<Entries>) -> Result<ChainFile, FileError> {
    let extension = extension(path);
    let parse = match extension.as_str() {
        "mtx" => matrix_market::parse,
        "tra" => explicit::parse_transitions,
        _ => parse_csv,
    };
    let moves = read_with(path, |text| parse(&Table::new(text)))?;
    let mut chain = moves.into_chain(entries).map_err(|fault| fault.in_file(path))?;

    let mut beside = ["lab", "LAB"].into_iter().map(|ending| path.with_extension(ending));
    if extension == "tra"
        && let Some(labels) = beside.find(|labels| labels.exists())
    {
        let states = chain.state_count();
        chain.labels =
            read_with(&labels, |text| explicit::parse_labels(&Table::new(text), states))?;
    }
    Ok(chain)
}

fn parse_csv(table: &Table) -> Result<Moves, Fault> {
    match edge_list::Layout::of(&table.top()?)? {
        Some(layout) => edge_list::parse(table, &layout),
        None => matrix::parse(table),
    }
}
