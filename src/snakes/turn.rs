//! The board as a chain whose step is a turn.

use super::SnakesBoard;
use super::roll::{Outcome, Position, Then};
use crate::markov::{Chain, Game, MarkovError, Refined};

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

    #[inline]
    fn refined(&self) -> Result<Option<Refined>, MarkovError> {
        self.can_roll_again().then(|| self.roll_by_roll()).transpose()
    }

    fn check_readable(&self) -> Result<(), MarkovError> {
        if self.can_roll_again() { self.check_long_turns() } else { Ok(()) }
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
        } else if state < self.cells() && self.can_roll_again() {
            self.long_turn(state)
        } else {
            let outcomes = self.outcomes(Position::on(state));
            outcomes.map(|(outcome, weight)| (self.state_after(outcome), weight)).collect()
        }
    }

    /// Each cell has a state for the start of a turn, one for a missed turn, and then one for each
    /// position within a turn. So neighbours stay close, and elimination cheap.
    fn roll_by_roll(&self) -> Result<Refined, MarkovError> {
        let (missed, within) = (1, 1 + usize::from(!self.miss_turn_cells().is_empty()));
        let stride = within + self.streaks();
        let after = move |Outcome { to, then, .. }| {
            to.cell * stride
                + match then {
                    Then::EndTurn => 0,
                    Then::MissTurn => missed,
                    Then::RollAgain => within + to.streak,
                }
        };
        let row = |state: usize| {
            let (cell, kind) = (state / stride, state % stride);
            let waits = kind > 0 && (kind < within || cell == self.cells());
            let from = Position { cell, streak: kind.saturating_sub(within) };
            let rolls = (!waits).then(|| self.outcomes(from)).into_iter().flatten();
            rolls
                .map(move |(outcome, weight)| (after(outcome), weight))
                .chain(waits.then_some((cell * stride, 1.0)))
        };
        let waiting = self.miss_turn_cells().iter().map(|cell| cell * stride + missed);
        let places = (0..=self.cells()).map(|cell| cell * stride).chain(waiting);
        Refined::new((self.cells() + 1) * stride, row, places)
    }

    /// The state in which a turn's last roll leaves the player.
    pub(super) fn state_after(&self, outcome: Outcome) -> usize {
        let cell = outcome.to.cell;
        if outcome.then == Then::MissTurn {
            self.cells() + 1 + self.miss_turn_cells().partition_point(|&other| other < cell)
        } else {
            cell
        }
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
