//! The moves that any format's parser found, and their way into a validated chain.

use super::file::{ChainFile, Labels};
use super::{Entries, names::Names};
use crate::io::error::{Fault, Problem};
use crate::io::table::Row;
use crate::markov::{MAX_STATES, MarkovError, TransitionMatrix};

/// The most states that a file may claim beyond those that its moves could mention. It keeps a few
/// bytes of header from allocating gigabytes.
pub const MAX_UNUSED_STATES: usize = 1_000_000;

pub(super) struct Move {
    pub from: u32,
    pub to: u32,
    pub entry: f64,
    pub line: usize,
}

pub(super) struct Moves {
    pub list: Vec<Move>,
    pub states: usize,
    /// Empty if the states are only numbered.
    pub names: Names,
    /// The number that the format gives its first state.
    pub first: usize,
    /// What the file says that its numbers are.
    pub entries: Entries,
}

impl Moves {
    pub fn new(states: usize, entries: Entries) -> Self {
        Self { list: Vec::new(), states, names: Names::default(), first: 0, entries }
    }

    /// The state that a cell gives by its number.
    #[inline]
    pub fn numbered(&self, row: &Row, cell: &str) -> Result<usize, Fault> {
        numbered_state(row, cell, self.first, self.states)
    }

    /// Adds a move, unless its entry is 0.
    #[inline]
    pub fn add(&mut self, row: &Row, from: usize, to: usize, entry: f64) -> Result<(), Fault> {
        if from.max(to) >= MAX_STATES {
            return Err(row.fault(Problem::TooLarge { what: "states", limit: MAX_STATES as u64 }));
        }
        if entry != 0.0 {
            self.list.push(Move { from: from as u32, to: to as u32, entry, line: row.line });
        }
        Ok(())
    }

    pub fn into_chain(self, entries: Option<Entries>) -> Result<ChainFile, Fault> {
        if self.states == 0 {
            return Err(Problem::Empty("states").into());
        }
        if self.states.saturating_sub(2 * self.list.len()) > MAX_UNUSED_STATES {
            let (what, limit) = ("states that no move mentions", MAX_UNUSED_STATES as u64);
            return Err(Problem::TooLarge { what, limit }.into());
        }
        let triplets = self.list.iter().map(|m| (m.from as usize, m.to as usize, m.entry));
        let built = match entries.unwrap_or(self.entries) {
            Entries::Probabilities => TransitionMatrix::from_triplets(self.states, triplets),
            Entries::Weights => TransitionMatrix::from_weights(self.states, triplets),
            Entries::Rates => TransitionMatrix::from_rates(self.states, triplets),
        };
        let matrix = built.map_err(|error| self.located(error))?;
        Ok(ChainFile { matrix, names: self.names, labels: Labels::new() })
    }

    /// The matrix's complaint in the file's own terms.
    fn located(&self, error: MarkovError) -> Fault {
        let name = |state: usize| match self.names.get(state) {
            Some(name) => format!("{name:?}"),
            None => (state + self.first).to_string(),
        };
        let moves_of = |state: usize| self.list.iter().filter(move |m| m.from as usize == state);
        let (culprit, problem) = match error {
            MarkovError::RowSum { row, sum } => {
                (moves_of(row).next(), Problem::RowSum { state: name(row), sum })
            }
            MarkovError::BadWeight { from, to, weight } => (
                moves_of(from).find(|m| m.to as usize == to && m.entry == weight),
                Problem::NegativeEntry { from: name(from), to: name(to), entry: weight },
            ),
            other => return other.into(),
        };
        Fault { line: culprit.map(|m| m.line), problem }
    }
}

/// The state, counted from 0, that a cell gives by a number counted from `first`.
#[inline]
pub(super) fn numbered_state(
    row: &Row,
    cell: &str,
    first: usize,
    states: usize,
) -> Result<usize, Fault> {
    let state = row.whole(cell)?;
    let index = state.checked_sub(first).filter(|&index| index < states);
    index.ok_or_else(|| row.fault(Problem::NoSuchState { state, states, first }))
}

/// Holds a file to the number of entries that its header states.
pub(super) fn check_count(header: &Row, expected: usize, found: usize) -> Result<(), Fault> {
    if expected == found {
        return Ok(());
    }
    Err(header.fault(Problem::WrongCount { what: "entries below this line", expected, found }))
}
