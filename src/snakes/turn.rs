//! The board as a chain whose step is a turn.

use super::cells::CellRules;
use super::roll::{Face, Outcome, PENALISED_RUN, Position, Then};
use super::{SnakesBoard, SnakesBuilder, ThirdInARow};
use crate::markov::{Chain, Duration, Game, whole_step};

/// The cheapest way to read a board's turns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Turns {
    /// As a window of the landing table, which begins at this lowest roll. There are no house rules,
    /// and the die has consecutive faces.
    Window(usize),
    /// As a list, since a turn has one roll.
    Listed,
    /// Only the face with this index rolls again, and a penalty keeps its run short. So a turn is a run
    /// of that face and then one other, and its weights are whole numbers.
    ShortRun(usize),
    RollByRoll,
}

impl Turns {
    pub(super) fn of(rules: &SnakesBuilder, cell_rules: &CellRules, faces: &[Face]) -> Self {
        let is_small_whole = |face: &Face| face.weight.fract() == 0.0 && face.weight <= 100.0;
        let is_short = rules.third_in_a_row != ThirdInARow::Play
            && rules.roll_again_cells.is_empty()
            && faces.iter().filter(|face| face.rolls_again).count() == 1
            && (2..=100).contains(&faces.len())
            && faces.iter().all(is_small_whole);
        let is_plain =
            !rules.can_roll_again() && rules.enter_on.is_empty() && cell_rules.is_empty();
        match (rules.die.start_of_run(), faces.iter().position(|face| face.rolls_again)) {
            (Some(lowest), _) if is_plain => Self::Window(lowest),
            (_, Some(lucky)) if is_short => Self::ShortRun(lucky),
            _ if rules.can_roll_again() => Self::RollByRoll,
            _ => Self::Listed,
        }
    }
}

impl Chain for SnakesBoard {
    #[inline]
    fn state_count(&self) -> usize {
        self.cells() + 1 + self.cell_rules.waits().len()
    }

    #[inline]
    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let offset = match self.turns {
            Turns::Window(offset) if state < self.cells() => offset,
            _ => return Moves::listed(self.list_turn(state)),
        };
        let weights = self.rules.die.weights();
        let ahead = self.landings.get(state + offset..).unwrap_or_default();
        let targets = &ahead[..ahead.len().min(weights.len())];
        Moves { targets, weights, blocked_at: state, listed: Vec::new() }
    }

    fn detail(&self) -> Option<impl Chain> {
        self.can_roll_again().then(|| RollByRoll::new(self))
    }

    fn has_rounded_weights(&self) -> bool {
        self.die().is_rounded() || self.turns == Turns::RollByRoll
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
    /// The cell on which a player stands in a state of the board's chain, if there is such a state.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board = SnakesBoard::builder(20, Overshoot::Win).miss_turns([(7, 2)]).build()?;
    /// let cells = [20, 21, 22, 23].map(|state| board.cell_of(state));
    /// assert_eq!(cells, [Some(20), Some(7), Some(7), None]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    #[inline]
    pub fn cell_of(&self, state: usize) -> Option<usize> {
        let wait = |index: usize| Some(self.cell_rules.waits().get(index)?.cell as usize);
        state.checked_sub(self.cells() + 1).map_or(Some(state), wait)
    }

    /// The state that follows one in which a turn is missed.
    #[inline]
    pub(super) fn after_wait(&self, state: usize) -> Option<usize> {
        let wait = self.cell_rules.waits().get(state.checked_sub(self.cells() + 1)?)?;
        Some(if wait.turns == 1 { wait.cell as usize } else { state - 1 })
    }

    #[inline(never)]
    fn list_turn(&self, state: usize) -> Vec<(usize, f64)> {
        if state >= self.cells() {
            self.after_wait(state).map(|next| (next, 1.0)).into_iter().collect()
        } else if self.turns == Turns::RollByRoll {
            // The builder has checked that turns end.
            let rolls = RollByRoll::new(self);
            let ends = whole_step(&rolls, rolls.place(state), usize::MAX).unwrap_or_default();
            ends.into_iter().map(|(place, weight)| (rolls.own_state(place), weight)).collect()
        } else if let Turns::ShortRun(lucky) = self.turns {
            let mut ends = Vec::with_capacity(self.streaks() * self.faces.len());
            for (end, weight) in self.runs(state, self.faces[lucky]) {
                match end {
                    RunEnd::TurnEnds(state) => {
                        ends.push((state, weight * self.faces[lucky].weight))
                    }
                    RunEnd::OtherFace(cell) => {
                        ends.extend(self.last_rolls(cell).map(|(to, face)| (to, weight * face)));
                    }
                }
            }
            ends
        } else {
            let ends = self.outcomes(Position::on(state));
            ends.map(|(outcome, weight)| (self.state_after(outcome), weight)).collect()
        }
    }

    /// The state and the weight for each face that does not roll again, if no cell does either.
    #[inline]
    fn last_rolls(&self, cell: usize) -> impl Iterator<Item = (usize, f64)> {
        let faces = self.faces.iter().filter(|face| !face.rolls_again);
        faces.map(move |&face| (self.state_after(self.play(Position::on(cell), face)), face.weight))
    }

    /// The ways in which a [short run](Turns::ShortRun) of the `lucky` face can end, each with its
    /// weight before the last roll.
    #[inline]
    fn runs(&self, cell: usize, lucky: Face) -> impl Iterator<Item = (RunEnd, f64)> {
        // A run that ends early weighs as much as all the rolls that it does not make.
        let unrolled = self.total_weight.powi(self.streaks() as i32 - 1);
        let (mut at, mut weight, mut ends) =
            (Position::on(cell), unrolled, [None; PENALISED_RUN + 1]);
        for streak in 0..PENALISED_RUN {
            ends[streak] = Some((RunEnd::OtherFace(at.cell), weight));
            let outcome = self.play(at, lucky);
            if outcome.then != Then::RollAgain {
                ends[streak + 1] = Some((RunEnd::TurnEnds(self.state_after(outcome)), weight));
                break;
            }
            (at, weight) = (outcome.to, weight / self.total_weight * lucky.weight);
        }
        ends.into_iter().flatten()
    }

    /// The state in which a roll leaves the player.
    #[inline]
    pub(super) fn state_after(&self, outcome: Outcome) -> usize {
        match outcome.then {
            Then::MissTurns(_) => self.cells() + 1 + self.cell_rules.first_wait(outcome.to.cell),
            _ => outcome.to.cell,
        }
    }
}

#[derive(Clone, Copy)]
enum RunEnd {
    /// Some other face comes up, on this cell.
    OtherFace(usize),
    /// The face itself ends the turn, in this state.
    TurnEnds(usize),
}

/// The board's detail. Each cell has its own state, which takes the turn, and then an instant one for
/// each position from which a player rolls there. So neighbours stay close, and elimination cheap.
///
/// A short run is played by the cell's own state. That leaves one instant state, for the last roll.
struct RollByRoll<'a> {
    board: &'a SnakesBoard,
    /// A cell has `1 << shift` states.
    shift: u32,
}

impl<'a> RollByRoll<'a> {
    fn new(board: &'a SnakesBoard) -> Self {
        let instants = if matches!(board.turns, Turns::ShortRun(_)) { 1 } else { board.streaks() };
        Self { board, shift: (instants + 1).ilog2() }
    }

    /// The moves of a state of a cell before the goal, if the `lucky` face has short runs.
    fn list_short_run(&self, place: usize, lucky: Face) -> Vec<(usize, f64)> {
        let (board, cell) = (self.board, place >> self.shift);
        let mut moves = Vec::with_capacity(board.faces.len().max(PENALISED_RUN + 1));
        if place == self.place(cell) {
            moves.extend(board.runs(cell, lucky).map(|(end, weight)| match end {
                RunEnd::OtherFace(cell) => {
                    (self.place(cell) + 1, weight * (board.total_weight - lucky.weight))
                }
                RunEnd::TurnEnds(state) => (self.place(state), weight * lucky.weight),
            }));
        } else {
            moves.extend(board.last_rolls(cell).map(|(to, weight)| (self.place(to), weight)));
        }
        moves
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
        let (listed, is_rolled) = match board.turns {
            Turns::ShortRun(lucky) if cell < board.cells() => {
                (self.list_short_run(place, board.faces[lucky]), false)
            }
            _ => (Vec::new(), cell < board.cells()),
        };
        let streak = (place - (cell << self.shift)).checked_sub(1).filter(|_| is_rolled);
        let only = match streak {
            Some(_) => None,
            None if cell < board.cells() => is_rolled.then_some(place + 1),
            None if cell == board.cells() => (place > self.place(cell)).then(|| self.place(cell)),
            None => board.after_wait(self.own_state(place)).map(|next| self.place(next)),
        };
        let from = streak.map_or(Position::on(board.cells()), |streak| Position { cell, streak });
        let rolls = board.outcomes(from).map(move |(outcome, weight)| match outcome.then {
            Then::RollAgain => (self.place(outcome.to.cell) + 1 + outcome.to.streak, weight),
            _ => (self.place(board.state_after(outcome)), weight),
        });
        rolls.chain(only.map(|to| (to, 1.0))).chain(listed)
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
