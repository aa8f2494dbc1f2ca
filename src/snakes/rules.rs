//! The rules on which households differ.

use std::fmt;
use std::str::FromStr;

use super::SnakesError;

/// What a roll does that would carry the player past the last cell.
///
/// It prints and parses as `win`, `stay` or `bounce`.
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
///
/// It prints and parses as `follow` or `stop`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ChainedJumps {
    /// The player takes that one too, and so on.
    Follow,
    /// The player stays there: a roll leads to one jump at most.
    Stop,
}

/// What happens when a face that rolls again comes up for the third time in a row in one turn.
///
/// It prints and parses as `play`, `end_turn` or `back_to_start`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ThirdInARow {
    /// It is played like any other, and the player rolls again.
    #[default]
    Play,
    /// It is not played, and the turn ends.
    EndTurn,
    /// It is not played: the player goes back to the start, and the turn ends.
    BackToStart,
}

/// What happens when a move ends, after any jump, on a cell where an opponent stands.
///
/// Any number may share the start, and on a cell that
/// [holds until relieved](super::SnakesBuilder::hold_until_relieved) the newcomer frees the other.
/// A player who is moved by an opponent takes no jump, and misses no more turns.
///
/// It prints and parses as `share`, `send_to_start`, `swap` or `block`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Meeting {
    /// Both stay there.
    Share,
    /// The opponent goes back to the start.
    #[doc(alias("bump", "capture", "hit"))]
    SendToStart,
    /// The opponent goes to the cell from which the player rolled.
    Swap,
    /// The move is not allowed: the player stays put, as after any blocked roll.
    Block,
}

/// Gives a rule's choices the names by which they are printed, parsed and saved.
macro_rules! name_choices {
    ($rule:ident, $what:literal, $($choice:ident => $name:literal),+) => {
        impl fmt::Display for $rule {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$choice => $name),+ })
            }
        }

        impl FromStr for $rule {
            type Err = SnakesError;

            fn from_str(text: &str) -> Result<Self, SnakesError> {
                $(if letters(text).eq(letters($name)) {
                    return Ok(Self::$choice);
                })+
                let (found, choices) = (text.to_owned(), &[$($name),+]);
                Err(SnakesError::UnknownChoice { rule: $what, found, choices })
            }
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $rule {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $rule {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

name_choices!(Overshoot, "overshoot", Win => "win", Stay => "stay", Bounce => "bounce");
name_choices!(ChainedJumps, "chained jumps", Follow => "follow", Stop => "stop");
name_choices!(
    Meeting, "meeting",
    Share => "share", SendToStart => "send_to_start", Swap => "swap", Block => "block"
);
name_choices!(
    ThirdInARow, "the third in a row",
    Play => "play", EndTurn => "end_turn", BackToStart => "back_to_start"
);

/// A name without its letter case and the breaks between its words.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).map(|c| c.to_ascii_lowercase())
}
