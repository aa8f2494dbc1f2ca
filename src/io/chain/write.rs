//! Any chain as CSV or Matrix Market.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;

use super::matrix_market::MAGIC;
use super::names::{Names, cell_for, folded};
use crate::io::error::{Fault, FileError, Problem};
use crate::io::text::{extension, write_with};
use crate::markov::{Chain, Clock, MAX_DENSE_STATES, TransitionMatrix, distinct_moves, matrix_of};

/// Writes a chain's probabilities, or its rates, as Matrix Market (`.mtx`) or as CSV (`.csv`).
///
/// Rates are written as a generator, whose negative diagonal marks them as rates.
///
/// ```
/// use boardmath::{io::write_matrix, prelude::*};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("chain.csv");
/// write_matrix(&path, &TransitionMatrix::from_weights(2, [(0, 0, 3.0), (0, 1, 1.0)])?)?;
/// assert_eq!(std::fs::read_to_string(&path)?, "0.75,0.25\n0.0,1.0\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the name has another ending, the chain is malformed or too large for CSV, which spells out
/// every zero ([`MAX_DENSE_STATES`]), or the file cannot be written.
pub fn write_matrix(path: impl AsRef<Path>, chain: &impl Chain) -> Result<(), FileError> {
    let path = path.as_ref();
    write_with(path, || match extension(path).as_str() {
        "mtx" => matrix_market(&matrix_of(chain)?),
        "csv" if chain.state_count() > MAX_DENSE_STATES => {
            let (what, limit) = ("states for a matrix in CSV", MAX_DENSE_STATES as u64);
            Err(Problem::TooLarge { what, limit }.into())
        }
        "csv" => dense_csv(&matrix_of(chain)?),
        _ => Err(Problem::UnknownExtension { expected: ".mtx or .csv" }.into()),
    })
}

/// Writes a chain as CSV, one move a row, calling each state by its `name`.
///
/// A name that a spreadsheet would run as a formula gets an apostrophe in front, which reading
/// takes off again. One in which it could find a formula, such as `a;=1+1`, is put in quotes.
///
/// ```
/// use boardmath::{io::write_edge_list, prelude::*};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("part.csv");
/// let part = TransitionMatrix::from_rates(2, [(0, 1, 0.5), (1, 0, 2.0)])?;
/// write_edge_list(&path, &part, |state| ["up", "down"][state])?;
/// assert_eq!(std::fs::read_to_string(&path)?, "from,to,rate\nup,down,0.5\ndown,up,2.0\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the chain is malformed, a name is empty, used twice (as by `2` and `2.0`) or has spaces
/// around it, or the file cannot be written.
pub fn write_edge_list<N: Display>(
    path: impl AsRef<Path>,
    chain: &impl Chain,
    mut name: impl FnMut(usize) -> N,
) -> Result<(), FileError> {
    write_with(path.as_ref(), || {
        let matrix = matrix_of(chain)?;
        let mut names = Names::default();
        for name in (0..matrix.state_count()).map(|state| name(state).to_string()) {
            if name.is_empty() || name.trim() != name || name.contains('\r') {
                let expected = "a state's name, without spaces around it";
                return Err(Problem::unexpected(expected, &name).into());
            }
            if !names.add(&name) {
                return Err(Problem::RepeatedName(name).into());
            }
        }
        let cells: Vec<_> = names.iter().map(cell_for).collect();
        let mut table = TableWriter::new(b',');
        let is_rates = matrix.clock() == Clock::Rates;
        table.row(("from", "to", if is_rates { "rate" } else { "probability" }));
        let seems_misspelt = seems_misspelt(&matrix, &names);
        for (from, cell) in cells.iter().enumerate() {
            if seems_misspelt[from] {
                table.row((cell, cell, 0.0));
            }
            for (to, entry) in entries(&matrix, from)? {
                table.row((cell, &cells[to], entry));
            }
        }
        Ok(table.finish())
    })
}

/// The states that the reader would take for slips of the hand, unless a row of 0 enters them: no
/// move does, and their names look like others.
fn seems_misspelt(matrix: &TransitionMatrix, names: &Names) -> Vec<bool> {
    let mut is_entered = vec![false; names.len()];
    let targets = (0..names.len()).flat_map(|state| matrix.rows.targets(state));
    targets.for_each(|&to| is_entered[to as usize] = true);
    let unentered = names.iter().zip(&is_entered).filter(|(_, is_entered)| !**is_entered);
    let mut namesakes: HashMap<String, usize> =
        unentered.map(|(name, _)| (folded(name), 0)).collect();
    for name in names.iter() {
        namesakes.entry(folded(name)).and_modify(|count| *count += 1);
    }
    names
        .iter()
        .zip(is_entered)
        .map(|(name, is_entered)| !is_entered && namesakes[&folded(name)] > 1)
        .collect()
}

fn matrix_market(matrix: &TransitionMatrix) -> Result<Vec<u8>, Fault> {
    let states = matrix.state_count();
    let count = (0..states).map(|from| Ok(matrix_row(matrix, from)?.len()));
    let mut table = TableWriter::new(b' ');
    table.row([MAGIC, "matrix", "coordinate", "real", "general"]);
    table.row((states, states, count.sum::<Result<usize, Fault>>()?));
    for from in 0..states {
        for (to, entry) in matrix_row(matrix, from)? {
            table.row((from + 1, to + 1, entry));
        }
    }
    Ok(table.finish())
}

fn dense_csv(matrix: &TransitionMatrix) -> Result<Vec<u8>, Fault> {
    let mut table = TableWriter::new(b',');
    for from in 0..matrix.state_count() {
        let mut row = vec![0.0; matrix.state_count()];
        for (to, entry) in matrix_row(matrix, from)? {
            row[to] = entry;
        }
        table.row(row);
    }
    Ok(table.finish())
}

/// A state's probabilities, or its row of the generator. With no rates, the diagonal is `-0.0`.
fn matrix_row(matrix: &TransitionMatrix, state: usize) -> Result<Vec<(usize, f64)>, Fault> {
    let mut row = entries(matrix, state)?;
    if matrix.clock() == Clock::Rates {
        row.retain(|&(to, _)| to != state);
        let leaving = row.iter().fold(0.0, |sum, &(_, rate)| sum + rate);
        row.insert(row.partition_point(|&(to, _)| to < state), (state, -leaving));
    }
    Ok(row)
}

/// A state's probabilities or rates, one for each next state, in order. A state that stays put has
/// an entry too, so that every state is in the file.
fn entries(matrix: &TransitionMatrix, state: usize) -> Result<Vec<(usize, f64)>, Fault> {
    let mut entries = Vec::new();
    distinct_moves(matrix, state, &mut entries);
    if matrix.clock() == Clock::Rates {
        return Ok(if entries.is_empty() { vec![(state, 0.0)] } else { entries });
    }
    let total: f64 = entries.iter().map(|&(_, weight)| weight).sum();
    for (_, entry) in &mut entries {
        let probability = *entry / total;
        if probability == 0.0 {
            let expected = "a weight whose share of its row fits in f64";
            return Err(Problem::unexpected(expected, &format!("{entry:e}")).into());
        }
        *entry = probability;
    }
    Ok(if entries.is_empty() { vec![(state, 1.0)] } else { entries })
}

/// Rows on their way to a file. Names come with their quotes, from [`cell_for`].
struct TableWriter(csv::Writer<Vec<u8>>);

impl TableWriter {
    fn new(separator: u8) -> Self {
        let mut builder = csv::WriterBuilder::new();
        builder.flexible(true).delimiter(separator).quote_style(csv::QuoteStyle::Never);
        Self(builder.from_writer(Vec::new()))
    }

    /// Adds a tuple or a slice of text and numbers.
    fn row(&mut self, cells: impl serde::Serialize) {
        self.0.serialize(cells).expect("flat rows always serialise into memory");
    }

    fn finish(self) -> Vec<u8> {
        self.0.into_inner().expect("flushing into memory cannot fail")
    }
}
