//! The rules on which households differ.

/// What a roll does that would carry the player past the last cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Overshoot {
    /// It wins.
    Win,
    /// The player does not move: only an exact roll wins.
    Stay,
    /// The player counts up to the last cell, then back for the rest of the roll.
    Bounce,
}

/// What happens where a jump ends on the start of another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ChainedJumps {
    /// The player takes that one too, and so on.
    Follow,
    /// The player stays there: a roll leads to one jump at most.
    Stop,
}
