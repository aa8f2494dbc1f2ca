use super::Tuned;
use crate::decision::DecisionError;
use crate::markov::MarkovError;

/// Why a die or a board was refused, or a question about it has no trustworthy answer.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SnakesError {
    /// A board has no cells.
    #[error("a board needs at least one cell")]
    NoCells,
    /// The input, or the work it asks for, is past a stated limit.
    #[error("too many {what}: the limit is {limit}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How many are allowed.
        limit: usize,
    },
    /// The start is on or past the last cell.
    #[error("play cannot start on cell {start}: the start comes before the last cell, {cells}")]
    BadStart {
        /// The start asked for.
        start: usize,
        /// The last cell.
        cells: usize,
    },
    /// An end of a jump is not a cell of the board, nor a start off the board that it leads back to.
    #[error("the jump from {from} to {to} is off the board, whose cells are 1 to {cells}")]
    JumpOffBoard {
        /// Where the jump starts.
        from: usize,
        /// Where it ends.
        to: usize,
        /// The last cell.
        cells: usize,
    },
    /// A jump starts on the last cell.
    #[error("a jump starts on cell {cell}, which is the goal")]
    JumpFromGoal {
        /// The last cell.
        cell: usize,
    },
    /// A jump ends where it starts.
    #[error("cell {cell} jumps to itself")]
    JumpToItself {
        /// The cell.
        cell: usize,
    },
    /// Two jumps start on one cell.
    #[error("two jumps start on cell {cell}: one to {first} and one to {second}")]
    TwoJumps {
        /// The cell.
        cell: usize,
        /// Where the first ends.
        first: usize,
        /// Where the second ends.
        second: usize,
    },
    /// A jump ends on the start of another, and no rule says what happens then.
    #[error(
        "the jump from {from} ends on cell {to}, where another starts: set `chained_jumps` to follow it or to stop"
    )]
    ChainedJump {
        /// Where the first jump starts.
        from: usize,
        /// Where it ends, and the second starts.
        to: usize,
    },
    /// Followed jumps lead round in a circle.
    #[error("the jumps from cell {cell} lead back to it, so following them never ends")]
    JumpCycle {
        /// A cell on the circle.
        cell: usize,
    },
    /// The highest roll would bounce off the last cell and past the first.
    #[error("a roll of {roll} would bounce off cell {cells} and back past cell 1")]
    BouncePastFirstCell {
        /// The highest roll.
        roll: usize,
        /// The last cell.
        cells: usize,
    },
    /// A face's weight is negative, infinite or NaN.
    #[error("face {face} has weight {weight}, which is not a finite number of at least 0")]
    BadFaceWeight {
        /// The face.
        face: usize,
        /// The weight found.
        weight: f64,
    },
    /// A die's weights, or their ratios, are past what `f64` holds.
    #[error("the die's weights are too large or too far apart for f64")]
    WeightsOutOfRange,
    /// No face above 0 can come up.
    #[error("the die cannot move a player: it needs a face above 0 with a positive weight")]
    DieCannotMove,
    /// What is taken off the dice leaves a roll below 0.
    #[error("the lowest roll would be {roll}, but a roll cannot be below 0")]
    NegativeRoll {
        /// The lowest roll.
        roll: isize,
    },
    /// A text does not name dice.
    #[error("{found:?} names no dice: write them like d6, 2d6, d4+d8 or d6+1")]
    BadDiceNotation {
        /// The text.
        found: String,
    },
    /// A text names none of a rule's choices.
    #[error("{found:?} is no rule for {rule}: choose from {}", choices.join(", "))]
    UnknownChoice {
        /// What the rule is about.
        rule: &'static str,
        /// The text.
        found: String,
        /// The names of its choices.
        choices: &'static [&'static str],
    },
    /// A rule names a roll that cannot come up.
    #[error("`{rule}` names a roll of {face}, which the die never shows")]
    NoSuchFace {
        /// The rule.
        rule: &'static str,
        /// The roll.
        face: usize,
    },
    /// A rule names a cell that is off the board or is the goal.
    #[error("`{rule}` names cell {cell}, which is not a cell before the goal, {cells}")]
    NoSuchCell {
        /// The rule.
        rule: &'static str,
        /// The cell.
        cell: usize,
        /// The last cell.
        cells: usize,
    },
    /// A question names a cell that the board does not have.
    #[error("there is no cell {cell}: the last is {cells}")]
    CellOffBoard {
        /// The cell.
        cell: usize,
        /// The last cell.
        cells: usize,
    },
    /// A cell with a rule of its own is also the start of a jump.
    #[error(
        "`{rule}` names cell {cell}, where a jump starts: name the cell where it ends, since that is where the player arrives"
    )]
    RuleOnJump {
        /// The rule.
        rule: &'static str,
        /// The cell.
        cell: usize,
    },
    /// A cell is given two rules, or two numbers of turns to miss.
    #[error("cell {cell} has two rules, but a cell can have only one")]
    TwoRules {
        /// The cell.
        cell: usize,
    },
    /// The start holds players until they are relieved.
    #[error("`hold_until_relieved` names the start, cell {cell}, so nobody could ever move")]
    HeldOnStart {
        /// The start.
        cell: usize,
    },
    /// There is a penalty for the third in a row, but no face rolls again.
    #[error(
        "`third_in_a_row` sets a penalty, but neither `roll_again_on` nor `roll_again_on_doubles` names a roll for it"
    )]
    PenaltyWithoutFace,
    /// Doubles roll again, but none can come up.
    #[error(
        "`roll_again_on_doubles` is set, but no double can come up: it needs several dice, such as 2d6"
    )]
    NoDoubles,
    /// A turn can go on for ever, or usually takes more than
    /// [`MAX_ROLLS_PER_TURN`](super::MAX_ROLLS_PER_TURN) rolls.
    #[error("a turn from cell {cell} would hardly ever end: nearly every roll there gives another")]
    EndlessTurn {
        /// A cell from which it does.
        cell: usize,
    },
    /// A race has no players.
    #[error("a race needs at least one player")]
    NoPlayers,
    /// A race is too long to sum round by round, and no bound gives the rest well enough.
    #[error(
        "a race of {players} players on this game is too long to work out: after {rounds} rounds the rest was still in doubt"
    )]
    RaceUnproved {
        /// How many play.
        players: usize,
        /// How many rounds were summed.
        rounds: usize,
    },
    /// Players who meet have too many positions between them for an exact answer.
    #[error(
        "{players} players who meet on this board have too many positions to work out exactly: simulate the race with a `RaceSimulator`"
    )]
    RaceTooLarge {
        /// How many play.
        players: usize,
    },
    /// New jumps do not fit on the board.
    #[error("{jumps} new jumps need two free cells each, but the board has {free_cells}")]
    NoRoom {
        /// How many were asked for.
        jumps: usize,
        /// How many cells no jump or rule touches.
        free_cells: usize,
    },
    /// No place was found for a new jump that is long enough and leaves its row.
    #[error(
        "a new jump found no free cells that are {shortest} apart and in different rows of {columns}: add fewer jumps, or allow shorter or flat ones"
    )]
    NoPlace {
        /// How many cells it must span.
        shortest: usize,
        /// How many cells a row has.
        columns: usize,
    },
    /// No random board was sure to be won.
    #[error(
        "none of {tries} random boards was sure to be won: use fewer snakes, or another die or overshoot rule"
    )]
    NoWinnableBoard {
        /// How many were tried.
        tries: usize,
    },
    /// A target of a search is not a positive number.
    #[error("the {what} of a search must be a finite number above 0, not {value}")]
    BadTarget {
        /// Which target.
        what: &'static str,
        /// The value found.
        value: f64,
    },
    /// A cell that was named as the start of a jump is none.
    #[error("no jump starts on cell {cell}")]
    NoJump {
        /// The cell.
        cell: usize,
    },
    /// A search ran out of its budget.
    #[error(
        "no board met the target: the closest has a mean of {:.2} and a spread of {:.2}",
        closest.mean,
        closest.spread
    )]
    TargetMissed {
        /// The closest board found.
        closest: Box<Tuned>,
    },
    /// The board's chain gave no answer.
    #[error(transparent)]
    Markov(#[from] MarkovError),
    /// A choice among no dice.
    #[error("there must be at least one die to choose from")]
    NoDiceToChoose,
    /// Keeping one of several rolls, on a board where doubles roll again.
    #[error(
        "a roll is kept by its total, which does not show a double: turn `roll_again_on_doubles` off"
    )]
    KeptDoubles,
    /// The game with a choice of dice could not be built.
    #[error(transparent)]
    Decision(#[from] DecisionError),
}

pub(super) fn check_limit(
    what: &'static str,
    count: usize,
    limit: usize,
) -> Result<usize, SnakesError> {
    if count <= limit { Ok(count) } else { Err(SnakesError::TooLarge { what, limit }) }
}
