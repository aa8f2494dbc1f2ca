//! Random boards of a given length.

use rand::Rng;

use super::backward::Backward;
use super::beam::Beam;
use super::draft::{Draft, replay, searchable};
use super::forward::Forward;
use super::path::{Path, Sights};
use super::search::{MAX_LONGEST_PLANE, MAX_LONGEST_TORUS, grows_backward};
use crate::arrow::hash::uniform_arrow;
use crate::arrow::search::Lines;
use crate::arrow::{
    Arrow, ArrowBoard, ArrowError, Board, Coordinates, Geometry, Grid, Heading, Shape, TorusBoard,
};
use crate::random::seeded_rng;

/// Noise that drowns every price, so that paths wander freely.
const WANDER: i64 = 1 << 50;

/// The widths of the wandering runs that are tried before any that economise.
const WANDERING_WIDTHS: [usize; 2] = [4, 32];

/// About how many partial paths are examined before a length is given up.
const BUDGET: u64 = 8_000_000;

/// How many shortest games a puzzle may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ShortestGames {
    /// Exactly one.
    One,
    /// One or more.
    Any,
}

impl<G: Geometry> Grid<G> {
    /// A random board of exactly this `length`. A seed gives one board on every platform.
    ///
    /// It draws a path, then gives each other cell a random arrow among those that open no
    /// shortcut. Boards of one length are not all equally likely.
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
    /// - [`ArrowError::LengthNotReached`] if some seconds of search find none. Lengths within a few
    ///   percent of the longest known may need another seed, or be out of reach.
    /// - If `size` is even, below 3 or past [`MAX_SEARCH_RAYS`](super::MAX_SEARCH_RAYS).
    pub fn puzzle(
        size: usize,
        length: usize,
        games: ShortestGames,
        seed: u64,
    ) -> Result<Self, ArrowError> {
        let shape = searchable::<G>(size)?;
        let bound = length_bound(shape)?;
        if !(1..=bound).contains(&length) {
            return Err(ArrowError::ImpossibleLength { size, length, bound });
        }
        let mut rng = seeded_rng(seed);
        let cells = if grows_backward::<G>() {
            path_of_length(Backward::new(shape), length, &mut rng)
        } else {
            path_of_length(Forward::new(shape), length, &mut rng)
        };
        let cells = cells.map_err(|found| ArrowError::LengthNotReached { size, length, found })?;
        Grid::from_cells(size, random_arrows(&Path::new(shape, cells)?, games, &mut rng))
    }
}

/// A length that no board of this shape passes.
fn length_bound<G: Geometry>(shape: Shape<G>) -> Result<usize, ArrowError> {
    let (size, cells) = (shape.size(), shape.cell_count());
    let is_square = G::Cell::DIMENSION == 2;
    let proved = if is_square && !Shape::<G>::axes().any(G::wraps) && size <= MAX_LONGEST_PLANE {
        ArrowBoard::long(size)?.length()
    } else if is_square && grows_backward::<G>() && size <= MAX_LONGEST_TORUS {
        TorusBoard::long(size)?.length()
    } else if grows_backward::<G>() {
        // A shortest game uses no loop twice, and only one of those through the goal.
        Some((Arrow::<G>::COUNT / 2 * (cells / size - 1) + 1).min(cells - 1))
    } else {
        None
    };
    Ok(proved.unwrap_or(cells - 1))
}

/// The cells of a path with `length` moves, or the greatest length found below that.
fn path_of_length<D: Draft>(
    mut draft: D,
    length: usize,
    rng: &mut impl Rng,
) -> Result<Vec<D::Cell>, usize> {
    let uncertainty = draft.uncertainty();
    let wandering = WANDERING_WIDTHS.map(|width| (width, WANDER));
    let economical = (1..10).map(|power| (4usize.pow(power), uncertainty));
    let mut found = 1;
    for (width, noise) in wandering.into_iter().chain(economical) {
        let beam =
            Beam { width, noise, most_steps: length - 1, most_work: BUDGET, key: rng.next_u64() };
        let run = beam.run(&mut draft);
        if run.steps.len() + 1 == length {
            return Ok(replay(&mut draft, &run.steps));
        }
        found = found.max(run.steps.len() + 1);
        // The next run is four times as wide, and no width doubles the length of a careful run.
        let is_hopeless = noise != WANDER && (4 * run.work > BUDGET || 2 * found < length);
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
    let sights = Sights::new(path, Arrow::<G>::all());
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
