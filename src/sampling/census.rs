//! The exact lengths of all boards of a small size.
//!
//! A breadth-first search reads each arrow at most once, and what it will do next depends only on
//! the cells that it has not seen and on its frontier. So all boards are searched together, a layer
//! at a time, keeping for each such state the number of boards that reach it.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::{RandomBoard, SamplingError};
use crate::arrow::{Direction, Geometry, Shape};
use crate::threads;

/// The largest size that [`census`] takes.
pub const MAX_CENSUS_SIZE: usize = 5;

/// How many sets of unseen cells are expanded between merges, which bounds the memory.
const BATCH: usize = 1 << 14;

/// How many boards of one size have each length, from [`census`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Census {
    total: u128,
    /// Entry `k` counts the boards of length `k + 1`. The last is not 0.
    counts: Vec<u128>,
}

impl Census {
    /// How many boards there are: 8 to the number of cells.
    pub fn total(&self) -> u128 {
        self.total
    }

    /// How many boards have this length.
    pub fn count(&self, length: usize) -> u128 {
        self.counts.get(length.wrapping_sub(1)).copied().unwrap_or(0)
    }

    /// How many boards are unsolvable.
    pub fn unsolvable(&self) -> u128 {
        self.total - self.solvable()
    }

    /// Each length that occurs, shortest first, with its count.
    pub fn histogram(&self) -> impl DoubleEndedIterator<Item = (usize, u128)> + Clone {
        self.counts.iter().enumerate().map(|(index, &count)| (index + 1, count))
    }

    /// The share of the boards that are solvable.
    pub fn solvable_share(&self) -> f64 {
        self.solvable() as f64 / self.total as f64
    }

    /// The mean length of the solvable boards.
    pub fn mean_length(&self) -> f64 {
        let moves: u128 = self.histogram().map(|(length, count)| length as u128 * count).sum();
        moves as f64 / self.solvable() as f64
    }

    fn solvable(&self) -> u128 {
        self.counts.iter().sum()
    }
}

/// Counts every two-dimensional board of size 3 or 5 by its length. Size 5 has 8²⁵ boards, and
/// takes seconds.
///
/// ```
/// use boardmath::prelude::*;
/// use boardmath::sampling::census;
///
/// let all = census::<ArrowBoard>(3)?;
/// assert_eq!(all.total(), 8u128.pow(9));
/// assert_eq!(all.histogram().last(), Some((7, 384)));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If `size` is even, below 3 or past [`MAX_CENSUS_SIZE`].
pub fn census<B>(size: usize) -> Result<Census, SamplingError>
where
    B: RandomBoard<Geometry: Geometry<Cell = [usize; 2]>>,
{
    if size > MAX_CENSUS_SIZE {
        return Err(SamplingError::CensusTooLarge { size, limit: MAX_CENSUS_SIZE });
    }
    Ok(Rules::new(Shape::<B::Geometry>::new(size)?).count())
}

/// A set of cells, one bit for each.
type Cells = u32;

/// The boards whose search has come to one state.
#[derive(Clone, Copy)]
struct State {
    unseen: Cells,
    frontier: Cells,
    boards: u128,
}

/// For sets of newly seen cells, how many boards see just those and not the goal.
type Outcomes = HashMap<Cells, u128, FixedState>;

struct Rules {
    /// For each cell, the ray in each direction.
    rays: Vec<[Cells; 8]>,
    start: Cells,
    goal: Cells,
    symmetries: Vec<Symmetry>,
}

impl Rules {
    fn new<G: Geometry<Cell = [usize; 2]>>(shape: Shape<G>) -> Self {
        let bit = |cell| 1 << shape.index_of(cell);
        let rays = |cell| Direction::COMPASS.map(|arrow| shape.ray(cell, arrow).map(bit).sum());
        Self {
            rays: shape.cells().map(rays).collect(),
            start: bit(shape.start()),
            goal: bit(shape.goal()),
            symmetries: Symmetry::all(shape),
        }
    }

    fn count(&self) -> Census {
        let total = 8u128.pow(self.rays.len() as u32);
        let unseen = ((1 << self.rays.len()) - 1) & !self.start;
        let mut states = vec![State { unseen, frontier: self.start, boards: total }];
        let mut counts = Vec::new();
        while !states.is_empty() {
            counts.push(states.iter().map(|state| self.winning_boards(state)).sum());
            states = self.next_layer(&states);
        }
        counts.retain(|&count| count > 0);
        Census { total, counts }
    }

    /// How many boards of a state have an arrow on the frontier that points at the goal.
    fn winning_boards(&self, state: &State) -> u128 {
        let misses =
            |cell: usize| self.rays[cell].iter().filter(|&ray| ray & self.goal == 0).count();
        let frontier = (0..self.rays.len()).filter(|cell| state.frontier >> cell & 1 == 1);
        state.boards - frontier.fold(state.boards, |boards, cell| boards / 8 * misses(cell) as u128)
    }

    /// The states one move on, sorted, from sorted states.
    fn next_layer(&self, states: &[State]) -> Vec<State> {
        let groups: Vec<_> = states.chunk_by(|a, b| a.unseen == b.unseen).collect();
        let mut next = Vec::new();
        for batch in groups.chunks(BATCH) {
            next.extend(threads::map(batch, |group| self.expand(group)).into_iter().flatten());
        }
        next.sort_unstable_by_key(|state: &State| (state.unseen, state.frontier));
        next.dedup_by(|state, kept| {
            let same = (state.unseen, state.frontier) == (kept.unseen, kept.frontier);
            if same {
                kept.boards += state.boards;
            }
            same
        });
        next
    }

    /// The states that follow a group with the same unseen cells.
    fn expand(&self, group: &[State]) -> Vec<State> {
        let mut outcomes = Outcomes::default();
        self.add_outcomes(group, 0, &mut outcomes);
        let live = outcomes.into_iter().filter(|&(frontier, _)| frontier != 0);
        live.map(|(frontier, boards)| {
            let unseen = group[0].unseen & !frontier;
            let images = self.symmetries.iter().map(|map| (map.apply(unseen), map.apply(frontier)));
            let (unseen, frontier) = images.min().unwrap_or((unseen, frontier));
            State { unseen, frontier, boards }
        })
        .collect()
    }

    /// Adds what the frontiers see, leaving out the cells in `done`, which are their highest and the
    /// same for all. Frontiers that share their next cell too share the work of trying its arrows.
    fn add_outcomes(&self, group: &[State], done: Cells, outcomes: &mut Outcomes) {
        let next_cell = |state: &State| (state.frontier & !done).checked_ilog2();
        for part in group.chunk_by(|a, b| next_cell(a) == next_cell(b)) {
            let Some(cell) = next_cell(&part[0]) else {
                *outcomes.entry(0).or_default() += part[0].boards;
                continue;
            };
            let mut rest = Outcomes::default();
            self.add_outcomes(part, done | 1 << cell, &mut rest);
            let rays = self.rays[cell as usize].map(|ray| ray & part[0].unseen);
            for (index, &ray) in rays.iter().enumerate() {
                if ray & self.goal == 0 && !rays[..index].contains(&ray) {
                    let arrows = rays.iter().filter(|&&other| other == ray).count() as u128;
                    for (&seen, &boards) in &rest {
                        *outcomes.entry(seen | ray).or_default() += boards / 8 * arrows;
                    }
                }
            }
        }
    }
}

/// A rotation or reflection about the goal, as the images of each byte of a set of cells.
struct Symmetry([[Cells; 256]; 4]);

impl Symmetry {
    fn all<G: Geometry<Cell = [usize; 2]>>(shape: Shape<G>) -> Vec<Self> {
        let flip = |value: usize, flips: bool| if flips { shape.size() - 1 - value } else { value };
        // Rows and columns can be swapped only if they wrap alike.
        let count = if G::wraps(0) == G::wraps(1) { 8 } else { 4 };
        let symmetry = |choice: u8| {
            let mut tables = [[0; 256]; 4];
            for (index, [row, column]) in shape.cells().enumerate() {
                let [row, column] = [flip(row, choice & 1 != 0), flip(column, choice & 2 != 0)];
                let image = shape.index_of(if choice < 4 { [row, column] } else { [column, row] });
                for (byte, images) in tables[index / 8].iter_mut().enumerate() {
                    *images |= (byte as Cells >> (index % 8) & 1) << image;
                }
            }
            Self(tables)
        };
        (0..count).map(symmetry).collect()
    }

    fn apply(&self, cells: Cells) -> Cells {
        self.0.iter().zip(cells.to_le_bytes()).map(|(table, byte)| table[usize::from(byte)]).sum()
    }
}
