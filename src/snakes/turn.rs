//! The board as a chain whose step is a turn.

use super::board::SnakesBoard;
use super::roll::{Outcome, Position, Then};
use crate::markov::{Chain, Duration, Game, whole_step};

impl Chain for SnakesBoard {
    #[inline]
    fn state_count(&self) -> usize {
        self.cells() + 1 + self.rules.miss_turn_cells.len()
    }

    #[inline]
    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let Some(offset) = self.window_offset.filter(|_| state < self.cells()) else {
            return Moves::listed(self.list_turn(state));
        };
        let weights = self.rules.die.weights();
        let ahead = self.landings.get(state + offset..).unwrap_or_default();
        let targets = &ahead[..ahead.len().min(weights.len())];
        Moves { targets, weights, blocked_at: state, listed: Vec::new() }
    }

    fn detail(&self) -> Option<impl Chain> {
        self.has_long_turns().then(|| RollByRoll::new(self))
    }

    fn has_rounded_weights(&self) -> bool {
        self.die().is_rounded() || self.has_long_turns()
    }
}

impl Game for SnakesBoard {
    #[inline]
    fn start(&self) -> usize {
        self.rules.start
    }

    #[inline]
    fn is_goal(&self, state: usize) -> bool {
        state == self.cells()
    }
}

impl SnakesBoard {
    #[inline(never)]
    fn list_turn(&self, state: usize) -> Vec<(usize, f64)> {
        if let Some(wait) = state.checked_sub(self.cells() + 1) {
            self.miss_turn_cells().get(wait).map(|&cell| (cell, 1.0)).into_iter().collect()
        } else if self.has_long_turns() {
            // The builder has checked that turns end.
            let rolls = RollByRoll::new(self);
            let ends = whole_step(&rolls, rolls.place(state), usize::MAX).unwrap_or_default();
            ends.into_iter().map(|(place, weight)| (rolls.own_state(place), weight)).collect()
        } else {
            let mut ends = Vec::with_capacity(self.streaks() * self.die().weights().len());
            self.list_rolls(Position::on(state), 1.0, &mut ends);
            ends
        }
    }

    /// Whether turns are better read roll by roll. A penalty keeps them short, and their weights
    /// whole numbers, unless many faces roll again or the die is an unusual one.
    #[inline]
    fn has_long_turns(&self) -> bool {
        let is_short = || {
            let is_small_whole = |weight: &f64| weight.fract() == 0.0 && *weight <= 100.0;
            self.streaks() > 1
                && self.roll_again_cells().is_empty()
                && self.roll_again_on().len() == 1
                && self.die().weights().len() <= 100
                && self.die().weights().iter().all(is_small_whole)
        };
        self.can_roll_again() && !is_short()
    }

    /// Adds the ways in which a short turn can end from `at`, where it has come with this `weight`.
    fn list_rolls(&self, at: Position, weight: f64, ends: &mut Vec<(usize, f64)>) {
        // A turn that ends early weighs as much as all the rolls that it does not make.
        let unrolled = (at.streak + 1..self.streaks())
            .fold(weight, |weight, _| weight * self.die().total_weight());
        for (outcome, face_weight) in self.outcomes(at) {
            match outcome.then {
                Then::RollAgain => self.list_rolls(outcome.to, weight * face_weight, ends),
                _ => ends.push((self.state_after(outcome), unrolled * face_weight)),
            }
        }
    }

    /// The state in which a turn's last roll leaves the player.
    #[inline]
    fn state_after(&self, outcome: Outcome) -> usize {
        let cell = outcome.to.cell;
        if outcome.then == Then::MissTurn {
            self.cells() + 1 + self.miss_turn_cells().partition_point(|&other| other < cell)
        } else {
            cell
        }
    }
}

/// The board's detail. Each cell has its own state, which takes the turn, and then an instant one for
/// each position from which a player rolls there. So neighbours stay close, and elimination cheap.
struct RollByRoll<'a> {
    board: &'a SnakesBoard,
    /// A cell has `1 << shift` states.
    shift: u32,
}

impl<'a> RollByRoll<'a> {
    fn new(board: &'a SnakesBoard) -> Self {
        Self { board, shift: (board.streaks() + 1).ilog2() }
    }

    /// How many states the cells have. Those in which a turn is missed follow.
    #[inline]
    fn on_cells(&self) -> usize {
        (self.board.cells() + 1) << self.shift
    }

    #[inline]
    fn place(&self, state: usize) -> usize {
        let cells = state.min(self.board.cells() + 1);
        (cells << self.shift) + state - cells
    }

    fn own_state(&self, place: usize) -> usize {
        (place.min(self.on_cells()) >> self.shift) + place.saturating_sub(self.on_cells())
    }
}

impl Chain for RollByRoll<'_> {
    fn state_count(&self) -> usize {
        self.place(self.board.state_count())
    }

    #[inline]
    fn transitions(&self, place: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let (board, cell) = (self.board, place >> self.shift);
        let streak = (place - (cell << self.shift)).checked_sub(1).filter(|_| cell < board.cells());
        let only = match streak {
            Some(_) => None,
            None if cell < board.cells() => Some(place + 1),
            None if cell == board.cells() => (place > self.place(cell)).then(|| self.place(cell)),
            None => {
                board.miss_turn_cells().get(place - self.on_cells()).map(|&cell| self.place(cell))
            }
        };
        let from = streak.map_or(Position::on(board.cells()), |streak| Position { cell, streak });
        let rolls = board.outcomes(from).map(move |(outcome, weight)| match outcome.then {
            Then::RollAgain => (self.place(outcome.to.cell) + 1 + outcome.to.streak, weight),
            _ => (self.place(board.state_after(outcome)), weight),
        });
        rolls.chain(only.map(|to| (to, 1.0)))
    }

    #[inline]
    fn duration(&self, place: usize) -> Duration {
        let is_own = place.trailing_zeros() >= self.shift || place >= self.on_cells();
        if is_own { Duration::Step } else { Duration::Instant }
    }

    fn has_rounded_weights(&self) -> bool {
        self.board.die().is_rounded()
    }
}

/// The moves of one turn: a window of the landing table under plain rules, and otherwise a list.
struct Moves<'a> {
    targets: &'a [u32],
    /// One for each target, then one for each roll that overshoot blocks.
    weights: &'a [f64],
    blocked_at: usize,
    listed: Vec<(usize, f64)>,
}

impl Moves<'_> {
    #[inline]
    fn listed(listed: Vec<(usize, f64)>) -> Self {
        Self { targets: &[], weights: &[], blocked_at: 0, listed }
    }
}

impl Iterator for Moves<'_> {
    type Item = (usize, f64);

    #[inline]
    fn next(&mut self) -> Option<(usize, f64)> {
        let Some(&weight) = self.weights.split_off_first() else {
            return self.listed.pop();
        };
        let to = self.targets.split_off_first().map_or(self.blocked_at, |&to| to as usize);
        Some((to, weight))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let length = self.weights.len() + self.listed.len();
        (length, Some(length))
    }
}
