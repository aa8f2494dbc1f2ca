//! Directions and boards as text.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::{Arrow, ArrowError, Board, Coordinates, Direction, Geometry, Grid, Shape};

/// Each compass point's arrow, name and full name, in the order of [`Direction::COMPASS`].
const SPELLINGS: [[&str; 3]; 8] = [
    ["↑", "N", "north"],
    ["↗", "NE", "northeast"],
    ["→", "E", "east"],
    ["↘", "SE", "southeast"],
    ["↓", "S", "south"],
    ["↙", "SW", "southwest"],
    ["←", "W", "west"],
    ["↖", "NW", "northwest"],
];

/// The arrows that emoji keyboards offer in place of the plain ones.
const EMOJI: [(&str, Direction); 4] =
    [("⬆", Direction::N), ("➡", Direction::E), ("⬇", Direction::S), ("⬅", Direction::W)];

/// How many characters of an unknown word an error repeats.
const QUOTED_CHARACTERS: usize = 24;

/// The spellings of a step in row and column; empty ones for no step.
fn spellings(steps: [i8; 2]) -> [&'static str; 3] {
    let point = Direction::COMPASS.iter().position(|point| point.steps() == steps);
    point.map_or([""; 3], |point| SPELLINGS[point])
}

impl<const D: usize> fmt::Display for Direction<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.steps()[..] {
            [row, column] => f.pad(spellings([row, column])[usize::from(f.alternate())]),
            [layer, row, column] => {
                let layer = ["U", "", "D"][(layer + 1) as usize];
                f.pad(&[layer, spellings([row, column])[1]].concat())
            }
            _ => f.pad(&self.steps().map(|step| ["-", "0", "+"][(step + 1) as usize]).concat()),
        }
    }
}

impl<const D: usize> fmt::Debug for Direction<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:#}")
    }
}

impl<const D: usize> FromStr for Direction<D> {
    type Err = ArrowError;

    fn from_str(text: &str) -> Result<Self, ArrowError> {
        let word = text.trim_matches(is_separator);
        let named = match D {
            2 => compass_steps(word).and_then(|steps| steps[..].try_into().ok()),
            3 => cube_steps(word).and_then(|steps| steps[..].try_into().ok()),
            _ => None,
        };
        let steps = named.or_else(|| sign_steps(word));
        let direction = steps.and_then(|steps| Self::new(steps).ok());
        direction.ok_or_else(|| ArrowError::UnknownDirection { text: quoted(text) })
    }
}

fn compass_steps(word: &str) -> Option<[i8; 2]> {
    let spelled = |word: &str, style: usize| {
        let point = SPELLINGS.iter().position(|point| point[style].eq_ignore_ascii_case(word))?;
        Some(Direction::COMPASS[point])
    };
    let point = spelled(word, usize::from(word.is_ascii()))
        .or_else(|| EMOJI.iter().find(|emoji| emoji.0 == word).map(|emoji| emoji.1))
        .or_else(|| spelled(&word.replacen('-', "", 1), 2));
    point.map(Direction::steps)
}

fn cube_steps(word: &str) -> Option<[i8; 3]> {
    let up = word.strip_prefix(['U', 'u']).map(|rest| (-1, rest));
    let down = word.strip_prefix(['D', 'd']).map(|rest| (1, rest));
    let (layer, rest) = up.or(down).unwrap_or((0, word));
    let [row, column] = if rest.is_empty() { [0, 0] } else { compass_steps(rest)? };
    Some([layer, row, column])
}

fn sign_steps<const D: usize>(word: &str) -> Option<[i8; D]> {
    let signs: [u8; D] = word.as_bytes().try_into().ok()?;
    let mut steps = [0; D];
    for (step, sign) in steps.iter_mut().zip(signs) {
        *step = b"-0+".iter().position(|&known| known == sign)? as i8 - 1;
    }
    Some(steps)
}

fn quoted(word: &str) -> String {
    word.chars().take(QUOTED_CHARACTERS).collect()
}

/// The invisible ones are the byte-order mark and the selectors that follow emoji.
fn is_separator(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, ',' | ';' | '\u{feff}' | '\u{fe0e}' | '\u{fe0f}')
}

/// The words of a line. An arrow ends its word, so it needs no separator.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_arrow = |character| matches!(character, '←'..='↙' | '⬅'..='⬇' | '➡');
    line.split(is_separator).flat_map(move |run| run.split_inclusive(is_arrow))
}

/// The lines that hold a word, with their numbers from 1. A lone carriage return parts rows too.
fn rows(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    lines.filter(|(_, line)| words(line).next().is_some())
}

impl<G: Geometry> FromStr for Grid<G> {
    type Err = ArrowError;

    fn from_str(text: &str) -> Result<Self, ArrowError> {
        let (_, first_row) = rows(text).next().ok_or(ArrowError::NoArrows)?;
        let size = words(first_row).count();
        let mut arrows = Vec::new();
        for (line, row) in rows(text) {
            let before = arrows.len();
            for (place, word) in (1..).zip(words(row)) {
                let unknown = |_| ArrowError::UnknownArrow { line, place, text: quoted(word) };
                arrows.push(word.parse::<Arrow<G>>().map_err(unknown)?);
            }
            let found = arrows.len() - before;
            if found != size {
                return Err(ArrowError::RaggedRow { line, found, expected: size });
            }
        }
        let (found, expected) = (arrows.len() / size, Shape::<G>::new(size)?.cell_count() / size);
        if found != expected {
            return Err(ArrowError::RowCount { size, found, expected });
        }
        Self::from_cells(size, arrows)
    }
}

impl<G: Geometry> fmt::Display for Grid<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size();
        let names = f.alternate() || G::Cell::DIMENSION != 2;
        for (index, arrow) in self.arrows().enumerate() {
            let column = index % size;
            if column > 0 {
                f.write_char(' ')?;
            } else if index > 0 {
                f.write_str(if (index / size).is_multiple_of(size) { "\n\n" } else { "\n" })?;
            }
            if names {
                // A name has at most one letter for each axis. Rows end without padding.
                let width = if column + 1 < size { G::Cell::DIMENSION } else { 0 };
                write!(f, "{arrow:#width$}")?;
            } else {
                write!(f, "{arrow}")?;
            }
        }
        Ok(())
    }
}

impl<G: Geometry> fmt::Debug for Grid<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid(\n{self}\n)")
    }
}
