//! Random boards of a given length.

use rand::Rng;

use super::backward::Backward;
use super::beam::Beam;
use super::draft::{Draft, replay, searchable};
use super::forward::Forward;
use super::path::{Path, Sights};
use super::records::Record;
use super::search::grows_backward;
use crate::arrow::hash::{board_key, random_word, uniform_arrow};
use crate::arrow::search::Lines;
use crate::arrow::{Arrow, ArrowError, Geometry, Grid, Heading, Shape};
use crate::random::seeded_rng;

/// Noise that drowns every price, so that paths wander freely.
const WANDER: i64 = 1 << 50;

/// The widths of the wandering runs that are tried before any that economise.
const WANDERING_WIDTHS: [usize; 2] = [4, 32];

/// A wandering run is tried while its width times the length times the size is below this.
const WANDERING_EFFORT: u64 = 20_000_000;

/// About how many partial paths are examined before a length is given up...
const BUDGET: u64 = 8_000_000;

/// ...or this over the size, where that is less, since steps cost more on larger boards.
const EFFORT: u64 = 400_000_000;

/// How many shortest games a puzzle may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ShortestGames {
    /// Exactly one.
    One,
    /// One or more.
    Any,
}

impl<G: Geometry> Grid<G> {
    /// A random board of exactly this `length`. A seed gives one board on every platform, and
    /// unrelated boards for different sizes and lengths.
    ///
    /// It draws a path, then gives each other cell a random arrow among those that open no
    /// shortcut. Boards of one length are not all equally likely. A small puzzle takes under a
    /// millisecond; thousands of moves on a board of size 1001 take seconds.
    ///
    /// ```
    /// use boardmath::arrow::{ArrowError, ShortestGames};
    /// use boardmath::prelude::*;
    ///
    /// let puzzle = ArrowBoard::puzzle(7, 25, ShortestGames::One, 42)?;
    /// assert_eq!(puzzle.length(), Some(25));
    /// assert_eq!(puzzle.shortest_game_count()?, 1);
    ///
    /// let too_long = ArrowBoard::puzzle(7, 36, ShortestGames::Any, 42);
    /// assert!(matches!(too_long, Err(ArrowError::ImpossibleLength { bound: 35, .. })));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`ArrowError::ImpossibleLength`] if no board of the size can have the length.
    /// - [`ArrowError::LengthNotReached`] if a bounded search finds none. Lengths within a few
    ///   percent of the longest known may need another seed, or be out of reach.
    /// - If `size` is even, below 3 or past [`MAX_SEARCH_RAYS`](super::MAX_SEARCH_RAYS).
    pub fn puzzle(
        size: usize,
        length: usize,
        games: ShortestGames,
        seed: u64,
    ) -> Result<Self, ArrowError> {
        let shape = searchable::<G>(size)?;
        let record = Record::<G>::up_to(size)?.filter(|record| record.size == size);
        let bound = match &record {
            Some(record) if record.is_longest => record.length(),
            _ => length_bound(shape),
        };
        if !(1..=bound).contains(&length) {
            return Err(ArrowError::ImpossibleLength { size, length, bound });
        }
        let mut rng = seeded_rng(random_word(board_key(seed, length as u64), size as u64));
        let found = if grows_backward::<G>() {
            path_of_length(Backward::new(shape), size, length, &mut rng)
        } else {
            path_of_length(Forward::new(shape), size, length, &mut rng)
        };
        let cells = match (found, record) {
            (Ok(cells), _) => cells,
            (Err(_), Some(record)) if record.length() == length => record.path,
            (Err(found), _) => return Err(ArrowError::LengthNotReached { size, length, found }),
        };
        Grid::from_cells(size, random_arrows(&Path::new(shape, cells)?, games, &mut rng))
    }
}

/// A length that no board of this shape passes.
fn length_bound<G: Geometry>(shape: Shape<G>) -> usize {
    // The first ray covers a whole line but the start, and each later one at least a cell.
    let by_cells = shape.cell_count() - shape.size() + 1;
    if grows_backward::<G>() {
        // A shortest game uses no loop twice, and only one of those through the goal.
        let other_loops = Arrow::<G>::COUNT / 2 * (shape.cell_count() / shape.size() - 1);
        by_cells.min(other_loops + 1)
    } else {
        by_cells
    }
}

/// The cells of a path with `length` moves, or the greatest length found below that.
fn path_of_length<D: Draft>(
    mut draft: D,
    size: usize,
    length: usize,
    rng: &mut impl Rng,
) -> Result<Vec<D::Cell>, usize> {
    let uncertainty = draft.uncertainty();
    let budget = BUDGET.min(EFFORT / size as u64);
    let is_quick = |&width: &usize| width as u64 * length as u64 * size as u64 <= WANDERING_EFFORT;
    let wandering = WANDERING_WIDTHS.into_iter().filter(is_quick).map(|width| (width, WANDER));
    let economical = (1..10).map(|power| (4usize.pow(power), uncertainty));
    let mut found = 1;
    for (width, noise) in wandering.chain(economical) {
        let beam =
            Beam { width, noise, most_steps: length - 1, most_work: budget, key: rng.next_u64() };
        let run = beam.run(&mut draft);
        if run.steps.len() + 1 == length {
            return Ok(replay(&mut draft, &run.steps));
        }
        found = found.max(run.steps.len() + 1);
        // The next run is four times as wide, and past the first none doubles the length.
        let is_hopeless =
            noise != WANDER && (4 * run.work > budget || (width > 4 && 2 * found < length));
        if run.kept_all || is_hopeless {
            break;
        }
    }
    Err(found)
}

/// Arrows that keep `path` a shortest game, drawn in order of distance from the start.
fn random_arrows<G: Geometry>(
    path: &Path<G>,
    games: ShortestGames,
    rng: &mut impl Rng,
) -> Vec<Arrow<G>> {
    let shape = path.shape();
    let mut draw = || uniform_arrow::<Arrow<G>>(rng.next_u64());
    let mut arrows: Vec<_> = (0..shape.cell_count()).map(|_| draw()).collect();
    let sights = Sights::new(path);
    let mut lines = Lines::new(shape);
    let mut seen = vec![false; shape.cell_count()];
    seen[shape.index_of(shape.start())] = true;

    let mut layer = vec![shape.start()];
    for (distance, (on_path, path_arrow)) in path.moves().enumerate() {
        let last_allowed = distance + usize::from(games == ShortestGames::Any);
        for cell in std::mem::take(&mut layer) {
            let arrow = &mut arrows[shape.index_of(cell)];
            if cell == on_path {
                *arrow = path_arrow;
            } else {
                // This ends, since the arrow that led here is always allowed.
                while sights.last_on_ray(cell, *arrow).is_some_and(|last| last > last_allowed) {
                    *arrow = draw();
                }
            }
            let fresh = shape.ray(cell, *arrow).take(lines.claim(cell, *arrow));
            layer.extend(
                fresh.filter(|&to| !std::mem::replace(&mut seen[shape.index_of(to)], true)),
            );
        }
    }
    arrows
}
