//! A checked board with its rules.

use super::cells::CellRules;
use super::roll::Face;
use super::turn::Turns;
use super::{ChainedJumps, Die, Overshoot, SnakesBuilder, SnakesError, ThirdInARow};

/// The ladders, then the snakes, of Milton Bradley's Chutes and Ladders.
#[rustfmt::skip]
const CLASSIC_JUMPS: [(usize, usize); 19] = [
    (1, 38), (4, 14), (9, 31), (21, 42), (28, 84), (36, 44), (51, 67), (71, 91), (80, 100),
    (16, 6), (47, 26), (49, 11), (56, 53), (62, 19), (64, 60), (87, 24), (93, 73), (95, 75), (98, 78),
];

/// A Snakes & Ladders board with its rules: a [`Game`](crate::markov::Game) for one player, whose
/// state is the cell and whose step is a turn.
///
/// Cells count from 1, as printed on a board, and 0 is off the board. The last cell is the goal.
/// A jump is taken on landing, also after a bounce, but not by a player who stays put.
///
/// Past the last cell there is one more state for each turn that a cell costs, in which a player
/// sits out that turn. [`cell_of`](Self::cell_of) gives the cell of any state.
///
/// With the feature `serde`, a board is saved with all its rules, and checked when it is read.
#[derive(Debug, Clone, PartialEq)]
pub struct SnakesBoard {
    pub(super) rules: SnakesBuilder,
    /// Where a player ends who counts to each number. It stops at the last cell if a roll past
    /// that is blocked.
    pub(super) landings: Vec<u32>,
    pub(super) cell_rules: CellRules,
    pub(super) faces: Vec<Face>,
    /// The weight of all those.
    pub(super) total_weight: f64,
    pub(super) turns: Turns,
}

impl SnakesBoard {
    pub(super) fn new(rules: SnakesBuilder, landings: Vec<u32>, cell_rules: CellRules) -> Self {
        let (faces, total_weight) = (Face::all(&rules, &rules.die), rules.die.total_weight());
        let turns = Turns::of(&rules, &cell_rules, &faces);
        Self { rules, landings, cell_rules, faces, total_weight, turns }
    }

    /// Starts a board with the cells `1..=cells`. No overshoot rule is a safe guess, so there is
    /// no default.
    pub fn builder(cells: usize, overshoot: Overshoot) -> SnakesBuilder {
        SnakesBuilder::new(cells, overshoot)
    }

    /// Milton Bradley's board: 100 cells, 9 ladders, 10 snakes, one six-sided die, a start off the
    /// board, and an exact roll to finish.
    pub fn classic() -> Self {
        let builder = Self::builder(100, Overshoot::Stay).jumps(CLASSIC_JUMPS);
        builder.build().expect("the classic board is valid")
    }

    /// A builder that holds this board, to make a variant of it.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let lenient = SnakesBoard::classic().to_builder().overshoot(Overshoot::Win).build()?;
    /// assert_eq!(lenient.jumps().len(), 19);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    pub fn to_builder(&self) -> SnakesBuilder {
        self.rules.clone()
    }

    /// This board with one more jump.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Swap the long snake for one that leads back to the start.
    /// let board = SnakesBoard::classic().without_jump(87)?.with_jump(85, 0)?;
    /// assert_eq!((board.destination(84, 1), board.destination(84, 3)), (0, 87));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`SnakesBuilder::build`].
    pub fn with_jump(&self, from: usize, to: usize) -> Result<Self, SnakesError> {
        let mut rules = self.to_builder();
        rules.jumps.push((from, to));
        rules.build()
    }

    /// This board without the jump that starts on the cell `from`.
    ///
    /// # Errors
    /// If no jump starts there, and as [`SnakesBuilder::build`].
    pub fn without_jump(&self, from: usize) -> Result<Self, SnakesError> {
        let mut rules = self.to_builder();
        rules.jumps.remove(self.jump_index(from).ok_or(SnakesError::NoJump { cell: from })?);
        rules.build()
    }

    /// How many cells there are, which is also the number of the goal.
    #[inline]
    pub fn cells(&self) -> usize {
        self.rules.cells
    }

    /// The cell on which players begin, or 0 if they begin off the board.
    #[inline]
    pub fn start(&self) -> usize {
        self.rules.start
    }

    /// What a roll past the last cell does.
    pub fn overshoot(&self) -> Overshoot {
        self.rules.overshoot
    }

    /// What players roll.
    pub fn die(&self) -> &Die {
        &self.rules.die
    }

    /// The snakes and ladders as `(from, to)`, in order of `from`.
    pub fn jumps(&self) -> &[(usize, usize)] {
        &self.rules.jumps
    }

    pub(super) fn jump_index(&self, from: usize) -> Option<usize> {
        self.jumps().binary_search_by_key(&from, |jump| jump.0).ok()
    }

    /// What happens where a jump ends on the start of another, if that was said.
    pub fn chained_jumps(&self) -> Option<ChainedJumps> {
        self.rules.chained_jumps
    }

    /// The rolls that move a player off the start, in order. If there are none, every roll does.
    pub fn enter_on(&self) -> &[usize] {
        &self.rules.enter_on
    }

    /// The rolls that give another roll, in order.
    pub fn roll_again_on(&self) -> &[usize] {
        &self.rules.roll_again_on
    }

    /// Whether doubles give another roll.
    pub fn roll_again_on_doubles(&self) -> bool {
        self.rules.roll_again_on_doubles
    }

    /// What the third such roll in a row does.
    pub fn third_in_a_row(&self) -> ThirdInARow {
        self.rules.third_in_a_row
    }

    /// The cells that give another roll, in order.
    pub fn roll_again_cells(&self) -> &[usize] {
        &self.rules.roll_again_cells
    }

    /// The cells that cost a turn, in order.
    pub fn miss_turn_cells(&self) -> &[usize] {
        &self.rules.miss_turn_cells
    }

    /// The other cells that cost turns, as `(cell, turns)`, in order.
    pub fn miss_turns(&self) -> &[(usize, usize)] {
        &self.rules.miss_turns
    }

    /// The cells that repeat the move, in order.
    pub fn repeat_move_cells(&self) -> &[usize] {
        &self.rules.repeat_move_cells
    }

    /// The cells that hold a player, each with every roll that leaves it, as `(cell, roll)`, in order.
    pub fn hold_until_roll(&self) -> &[(usize, usize)] {
        &self.rules.hold_until_roll
    }

    /// The cells that hold a player until another arrives, in order.
    pub fn hold_until_relieved(&self) -> &[usize] {
        &self.rules.hold_until_relieved
    }

    /// The columns of the printed board, unless others are asked for: full rows, if they leave it
    /// near enough to a square.
    pub(crate) fn usual_columns(&self) -> usize {
        let side = (self.cells() - 1).isqrt() + 1;
        (side..=side * 3 / 2).find(|&columns| self.cells().is_multiple_of(columns)).unwrap_or(side)
    }
}
