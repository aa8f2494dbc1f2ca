//! Where a turn of several rolls ends.
//!
//! A turn is known once we know how often it rolls from each position. Those positions may form
//! cycles: a six, a snake, another six.

use std::collections::BTreeMap;
use std::ops::Range;

use super::SnakesBoard;
use super::roll::{Outcome, Position, Then};

/// The most cells on which a turn is followed through runs of extra rolls until their chance
/// underflows. On larger boards a run is ended, with its turn, once its chance is below 1e-20.
///
/// That leaves the rolls as they are, and so the chance of winning. It adds about one turn in
/// 1e20, which can spoil only a tiny probability that hinges on such a run.
pub const MAX_CELLS_FOR_FULL_RUNS: usize = 2_000;

/// With these two limits, the whole-number weights of a line stay far from overflow.
const MAX_LINE_ROLLS: usize = 40;
const MAX_LINE_WEIGHT: f64 = 1e6;

/// The weight of certainty: large, so that the smallest chances followed keep their digits.
const CERTAIN: f64 = 1e30;

/// A position's last arrivals are left out once they are this small a share of its visits.
const SETTLED: f64 = 1e-19;

impl SnakesBoard {
    /// The states in which a turn from `cell` can end, with weights.
    pub(super) fn long_turn(&self, cell: usize) -> Vec<(usize, f64)> {
        match self.line_visits(cell) {
            Some(visits) => visits.into_iter().flat_map(|(at, v)| self.endings(at, v)).collect(),
            None => Spread::new(self, cell).settle(),
        }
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

    /// The visits in whole-number proportion, if the turn has only one way to go on from each
    /// position. Its positions then form a line, which may end in a loop.
    fn line_visits(&self, cell: usize) -> Option<Vec<(Position, f64)>> {
        let total = self.die().total_weight();
        if total > MAX_LINE_WEIGHT || !self.die().has_whole_weights() {
            return None;
        }
        // Each position, with the weight of going on from it.
        let mut line: Vec<(Position, f64)> = Vec::new();
        let mut at = Position::on(cell);
        let loop_start = loop {
            if let Some(index) = line.iter().position(|&(seen, _)| seen == at) {
                break index;
            }
            let mut ways = self.continuations(at);
            let Some((next, mut weight)) = ways.next() else {
                line.push((at, 0.0));
                break line.len() - 1;
            };
            for (other, more) in ways {
                weight += (other == next).then_some(more)?;
            }
            line.push((at, weight));
            at = (line.len() < MAX_LINE_ROLLS).then_some(next)?;
        };

        // The loop's geometric series divides its visits by `leaves`. Multiply the others instead.
        let the_loop = &line[loop_start..];
        let all_runs: f64 = the_loop.iter().map(|_| total).product();
        let leaves = all_runs - the_loop.iter().map(|step| step.1).product::<f64>();
        let mut arrivals = 1.0;
        for (_, weight) in &mut line {
            arrivals *= std::mem::replace(weight, arrivals);
        }
        let mut scale = 1.0;
        for (index, (_, visits)) in line.iter_mut().enumerate().rev() {
            *visits *= scale;
            scale = if index == loop_start { leaves } else { scale * total };
        }
        Some(line)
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
}

impl<'a> Spread<'a> {
    fn new(board: &'a SnakesBoard, cell: usize) -> Self {
        let total_weight = board.die().total_weight();
        let (stops, stop_of, links) = Default::default();
        let mut spread = Self { board, total_weight, stops, stop_of, links };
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

    fn settle(mut self) -> Vec<(usize, f64)> {
        let floor = if self.board.cells() <= MAX_CELLS_FOR_FULL_RUNS { 1e-315 } else { 1e-20 };
        while self.sweep(floor * CERTAIN) {}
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
    fn sweep(&mut self, floor: f64) -> bool {
        let mut rolled = false;
        let mut index = 0;
        while let Some(stop) = self.stops.get(index) {
            // A streak is never cut, since the next turn would forget it.
            let too_rare = stop.pending < floor && stop.at.streak == 0;
            if !too_rare && !stop.is_settled() {
                self.roll_on(index);
                rolled = true;
            }
            index += 1;
        }
        rolled
    }

    fn roll_on(&mut self, index: usize) {
        let links = self.stops[index].links.clone().unwrap_or_else(|| self.link(index));
        let chance = std::mem::take(&mut self.stops[index].pending);
        self.stops[index].visits += chance;
        for &(next, share) in &self.links[links] {
            self.stops[next].pending += chance * share;
        }
    }

    fn link(&mut self, index: usize) -> Range<usize> {
        let first = self.links.len();
        for (next, weight) in self.board.continuations(self.stops[index].at) {
            let next = self.stop(next);
            self.links.push((next, weight / self.total_weight));
        }
        self.stops[index].links.insert(first..self.links.len()).clone()
    }
}
