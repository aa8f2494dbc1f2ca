//! Where a turn of several rolls ends.
//!
//! A turn is known once we know how often it rolls from each position. Those positions may form
//! cycles: a six, a snake, another six.

use std::collections::BTreeMap;
use std::ops::Range;

use super::SnakesBoard;
use super::roll::{Outcome, Position, Then};
use crate::markov::MarkovError;

/// The most rolls that may be followed to find where every turn of a board can end: about ten
/// seconds of work. Means and chances of winning are found roll by roll, and have no such limit.
pub const MAX_FOLLOWED_ROLLS: usize = 400_000_000;

/// How many cells stand for the others when that work is estimated.
const SAMPLED_CELLS: usize = 8;

/// A run of extra rolls is followed down to this chance, far below any that is promised.
const NEGLIGIBLE: f64 = 1e-315;

/// The weight of certainty: large, so that the smallest chances followed keep their digits.
const CERTAIN: f64 = 1e30;

/// A position's last arrivals are left out once they are this small a share of its visits.
const SETTLED: f64 = 1e-19;

impl SnakesBoard {
    /// The states in which a turn from `cell` can end, with weights.
    pub(super) fn long_turn(&self, cell: usize) -> Vec<(usize, f64)> {
        let mut spread = Spread::new(self, cell);
        while spread.sweep() {}
        spread.ends()
    }

    pub(super) fn check_long_turns(&self) -> Result<(), MarkovError> {
        let stride = self.cells().div_ceil(SAMPLED_CELLS);
        let mut left = MAX_FOLLOWED_ROLLS / stride;
        for cell in (0..self.cells()).step_by(stride) {
            let mut spread = Spread::new(self, cell);
            while spread.work <= left && spread.sweep() {}
            let what = "rolls to follow through the turns of this board";
            let too_large = MarkovError::TooLarge { what, limit: MAX_FOLLOWED_ROLLS };
            left = left.checked_sub(spread.work).ok_or(too_large)?;
        }
        Ok(())
    }

    /// The rolls from `at` that end the turn, with their weights times `visits`.
    fn endings(&self, at: Position, visits: f64) -> impl Iterator<Item = (usize, f64)> {
        let last = self.outcomes(at).filter(|(outcome, _)| outcome.then != Then::RollAgain);
        last.map(move |(outcome, weight)| (self.state_after(outcome), visits * weight))
    }

    fn continuations(&self, at: Position) -> impl Iterator<Item = (Position, f64)> {
        let again = |(outcome, weight): (Outcome, f64)| {
            (outcome.then == Then::RollAgain).then_some((outcome.to, weight))
        };
        self.outcomes(at).filter_map(again)
    }
}

/// A position that the turn reaches.
struct Stop {
    at: Position,
    visits: f64,
    /// The chance that has arrived and not yet rolled on.
    pending: f64,
    /// Its part of `Spread::links`, once it has been rolled from.
    links: Option<Range<usize>>,
}

impl Stop {
    fn is_settled(&self) -> bool {
        self.pending <= (SETTLED * self.visits).max(f64::MIN_POSITIVE)
    }
}

/// Spreads the turn's chance over its positions. It only adds and multiplies chances, and it ends
/// because the builder has checked that turns do.
struct Spread<'a> {
    board: &'a SnakesBoard,
    total_weight: f64,
    stops: Vec<Stop>,
    stop_of: BTreeMap<usize, usize>,
    /// A stop that another rolls on to, and the chance of that.
    links: Vec<(usize, f64)>,
    /// In rolls, counting a look at a stop as one.
    work: usize,
}

impl<'a> Spread<'a> {
    fn new(board: &'a SnakesBoard, cell: usize) -> Self {
        let total_weight = board.die().total_weight();
        let (stops, stop_of, links) = Default::default();
        let mut spread = Self { board, total_weight, stops, stop_of, links, work: 0 };
        let first = spread.stop(Position::on(cell));
        spread.stops[first].pending = CERTAIN;
        spread
    }

    fn stop(&mut self, at: Position) -> usize {
        *self.stop_of.entry(self.board.index_of(at)).or_insert_with(|| {
            self.stops.push(Stop { at, visits: 0.0, pending: 0.0, links: None });
            self.stops.len() - 1
        })
    }

    fn ends(&self) -> Vec<(usize, f64)> {
        let mut ends = Vec::new();
        for stop in &self.stops {
            if stop.links.is_some() {
                ends.extend(self.board.endings(stop.at, stop.visits / self.total_weight));
            }
            if !stop.is_settled() {
                // Ending the turn here changes the count of turns, but not the rolls that follow.
                ends.push((stop.at.cell, stop.pending));
            }
        }
        ends.sort_by_key(|end| end.0);
        let same_state = ends.chunk_by(|a, b| a.0 == b.0);
        same_state.map(|ends| (ends[0].0, ends.iter().map(|end| end.1).sum())).collect()
    }

    /// Rolls on from every stop that needs it, and says whether any did.
    fn sweep(&mut self) -> bool {
        let mut rolled = false;
        let mut index = 0;
        while let Some(stop) = self.stops.get(index) {
            // A streak is never cut, since the next turn would forget it.
            let too_rare = stop.pending < NEGLIGIBLE * CERTAIN && stop.at.streak == 0;
            if !too_rare && !stop.is_settled() {
                self.roll_on(index);
                rolled = true;
            }
            index += 1;
        }
        self.work += index;
        rolled
    }

    fn roll_on(&mut self, index: usize) {
        let links = self.stops[index].links.clone().unwrap_or_else(|| self.link(index));
        let chance = std::mem::take(&mut self.stops[index].pending);
        self.stops[index].visits += chance;
        self.work += links.len() / 4;
        for &(next, share) in &self.links[links] {
            self.stops[next].pending += chance * share;
        }
    }

    fn link(&mut self, index: usize) -> Range<usize> {
        let first = self.links.len();
        self.work += 2 * self.board.die().faces().count();
        for (next, weight) in self.board.continuations(self.stops[index].at) {
            let next = self.stop(next);
            self.links.push((next, weight / self.total_weight));
        }
        self.stops[index].links.insert(first..self.links.len()).clone()
    }
}
