//! A checked board with its rules.

use super::{ChainedJumps, Die, Overshoot, SnakesBuilder, ThirdInARow};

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
/// Past the last cell there is one more state for each of the
/// [`miss_turn_cells`](Self::miss_turn_cells), in which a player sits out a turn there.
///
/// With the feature `serde`, a board is saved with all its rules, and checked when it is read.
#[derive(Debug, Clone, PartialEq)]
pub struct SnakesBoard {
    pub(super) rules: SnakesBuilder,
    /// Where a player ends who counts to each number. It stops at the last cell if a roll past
    /// that is blocked.
    pub(super) landings: Vec<u32>,
    /// The lowest roll, if there are no house rules and the die has consecutive faces. A turn's
    /// outcomes are then a window of `landings`.
    pub(super) window_offset: Option<usize>,
}

impl SnakesBoard {
    pub(super) fn new(rules: SnakesBuilder, landings: Vec<u32>) -> Self {
        let house_rules = [
            &rules.enter_on,
            &rules.roll_again_on,
            &rules.roll_again_cells,
            &rules.miss_turn_cells,
        ];
        let plain = house_rules.iter().all(|list| list.is_empty());
        Self { window_offset: rules.die.start_of_run().filter(|_| plain), rules, landings }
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
}
