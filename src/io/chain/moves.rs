//! The moves that any format's parser found, and their way into a validated chain.

use super::names::Names;
use crate::io::error::{Fault, Problem};
use crate::io::line::Line;
use crate::io::number::Digits;
use crate::io::reading::{Entries, Layout};
use crate::markov::MAX_STATES;

/// The most states that a file may claim beyond those that its moves could mention. It keeps a few
/// bytes of header from allocating gigabytes.
pub const MAX_UNUSED_STATES: usize = 1_000_000;

/// An entry that is not 0. In a matrix, `from` is its row and `to` its column.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub from: u32,
    pub to: u32,
    pub entry: f64,
    pub line: usize,
}

impl Move {
    /// The state that the move leaves, and the one that it enters.
    #[inline]
    pub fn ends(&self, layout: Layout) -> (usize, usize) {
        let (from, to) = (self.from as usize, self.to as usize);
        if layout == Layout::ByColumns { (to, from) } else { (from, to) }
    }
}

#[derive(Clone, Default)]
pub(super) struct Moves {
    pub list: Vec<Move>,
    pub states: usize,
    /// Empty if the states are only numbered.
    pub names: Names,
    /// The number that the format gives its first state.
    pub first: usize,
    /// What the file says that its numbers are, if it does.
    pub entries: Option<Entries>,
    /// Where the file says that a state's moves stand, if it does.
    pub layout: Option<Layout>,
    /// How finely a matrix is written.
    pub digits: Digits,
    pub had_totals: bool,
    /// How many entries of 0 the list leaves out.
    pub zeros: usize,
    has_negative_zero: bool,
}

impl Moves {
    pub fn list(states: usize, entries: Entries) -> Self {
        Self { entries: Some(entries), layout: Some(Layout::List), ..Self::matrix(states) }
    }

    pub fn matrix(states: usize) -> Self {
        Self { states, ..Self::default() }
    }

    /// The state that a word gives by its number.
    #[inline]
    pub fn numbered(&self, line: &Line, word: &str) -> Result<usize, Fault> {
        line.state(word, self.first, self.states)
    }

    #[inline]
    pub fn add(&mut self, line: &Line, from: usize, to: usize, entry: f64) -> Result<(), Fault> {
        if from.max(to) >= MAX_STATES {
            return Err(line.fault(Problem::TooLarge { what: "states", limit: MAX_STATES as u64 }));
        }
        if entry == 0.0 {
            self.zeros += 1;
            self.has_negative_zero |= entry.is_sign_negative();
        } else {
            self.list.push(Move { from: from as u32, to: to as u32, entry, line: line.number });
        }
        Ok(())
    }

    /// Whether the diagonal is a generator's. With no rates at all, it shows that by `-0`.
    pub fn has_negative_diagonal(&self) -> bool {
        self.list.iter().any(|m| m.entry < 0.0 && m.from == m.to)
            || self.list.is_empty() && self.has_negative_zero
    }

    pub fn check_signs(&self, entries: Entries) -> Result<(), Fault> {
        let is_bad = |m: &&Move| m.entry < 0.0 && (m.from != m.to || entries != Entries::Rates);
        self.list.iter().find(is_bad).map_or(Ok(()), |m| {
            let (from, to) = (self.name(m.from as usize), self.name(m.to as usize));
            Err(Problem::NegativeEntry { from, to, entry: m.entry }.on_line(m.line))
        })
    }

    /// A state as the file calls it, for a message.
    pub fn name(&self, state: usize) -> String {
        match self.names.get(state) {
            Some(name) => format!("{name:?}"),
            None => (state + self.first).to_string(),
        }
    }
}

/// Refuses a model with no states, or with far more than so many `moves` could mention.
pub(in crate::io) fn check_states(states: usize, moves: usize) -> Result<(), Problem> {
    if states == 0 {
        return Err(Problem::Empty("states"));
    }
    if states.saturating_sub(moves.saturating_mul(2)) > MAX_UNUSED_STATES {
        let (what, limit) = ("states that no move mentions", MAX_UNUSED_STATES as u64);
        return Err(Problem::TooLarge { what, limit });
    }
    Ok(())
}
