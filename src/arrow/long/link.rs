//! The greedy search that joins each zigzag to the next.
//!
//! A link earns a reward for each move, and pays for the cells and the stretches of line that it
//! uses up. The constants are fitted to the lengths reached at sizes from 1,001 to 2,201.

use super::rays::{Fired, Ray, Reserved};
use crate::arrow::{Direction, Heading, Plane, Shape};

type Cell = [usize; 2];

/// The price of covering a cell.
const CELL: i64 = 100;
/// The reward for a move, per cell of the stride.
const MOVE: i64 = 175;
/// The price of each cell in a stretch of a row, of a column and of a diagonal. Columns are dear:
/// only those of the margin hold no later corner.
const ROW: i64 = 60;
const COLUMN: i64 = 250;
const DIAGONAL: i64 = 30;
/// Past this many strides a row or a diagonal has left the margin, and costs no more.
const PRICED_STRIDES: usize = 12;
/// A short stretch offers few ways on: it is ranked as dearer by this many strides over its length.
const NARROWNESS: i64 = 110;
/// Links drift outwards, so a ray is ranked as dearer by this for each column from the centre.
const OUTWARD: i64 = 65;

/// The search for a link ends when this many more moves have found no better one.
const PATIENCE: usize = 7;
/// The most cells of one ray that are tried as the start of the next.
const MOST_CELLS: usize = 32;
/// How many corners of a zigzag are tried as its entry, before it is left out.
const ENTRIES: usize = 8;

/// Rays that could be fired next, and their price less their reward.
#[derive(Default)]
struct Link {
    rays: Vec<Ray>,
    cost: i64,
}

/// A link with one more ray. The order is total, so the outcome is the same everywhere.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    rank: i64,
    parent: usize,
    ray: Ray,
    cost: i64,
}

/// The search for one link.
struct Search {
    target: Cell,
    /// The cheapest link so far whose last ray holds the target. Until then it has no rays.
    best: Link,
    candidates: Vec<Candidate>,
}

impl Search {
    fn finish(&mut self, link: &Link, last_rays: &[Ray], cost: i64) {
        if cost < self.best.cost {
            self.best = Link { rays: [&link.rays, last_rays].concat(), cost };
        }
    }
}

struct Linker {
    shape: Shape<Plane>,
    stride: usize,
    /// How many links of each length are followed.
    width: usize,
    fired: Fired,
    reserved: Reserved,
}

/// A path from the start to the goal, through as many of the `zigzags` as it can reach. No move
/// of one may point at a corner that comes after the next, and the last must end on the goal.
pub(super) fn join(
    shape: Shape<Plane>,
    zigzags: &[Vec<Cell>],
    stride: usize,
    width: usize,
) -> Vec<Cell> {
    let reserved = Reserved::new(shape.size(), zigzags.iter().flatten().copied());
    let mut linker = Linker { shape, stride, width, fired: Fired::new(shape), reserved };
    let mut is_complete = false;
    for zigzag in zigzags {
        is_complete = linker.follow(zigzag);
    }
    // This ends, at worst on the start, which is in line with the goal.
    while !is_complete && !linker.link_to(shape.goal()) {
        linker.fired.pop();
    }
    linker.fired.cells().chain([shape.goal()]).collect()
}

impl Linker {
    /// Enters a zigzag near its beginning and plays it to its end, or else returns `false`.
    fn follow(&mut self, zigzag: &[Cell]) -> bool {
        let mut reached = None;
        for (place, &corner) in zigzag.iter().enumerate() {
            self.reserved.release(corner);
            if let Some(from) = reached {
                let arrow = self.shape.aim(from, corner).expect("corners are in line");
                self.fired.push(Ray { from, arrow });
            } else if place >= ENTRIES {
                continue;
            } else if !self.link_to(corner) {
                // The fault may lie at either end, so every second failure takes back a move.
                if place % 2 == 1 {
                    self.fired.pop();
                }
                continue;
            }
            reached = Some(corner);
        }
        reached.is_some()
    }

    /// Fires the best link that a narrow beam finds to `target`, or else returns `false`.
    fn link_to(&mut self, target: Cell) -> bool {
        let best = Link { rays: Vec::new(), cost: i64::MAX };
        let mut search = Search { target, best, candidates: Vec::new() };
        let (mut links, mut patience) = (vec![Link::default()], PATIENCE);
        while patience > 0 {
            let (cost_before, width) = (search.best.cost, self.width);
            let goes_on = |&(parent, link): &(_, &Link)| self.extend(parent, link, &mut search);
            links.iter().enumerate().filter(goes_on).take(width).for_each(drop);
            patience = if search.best.cost < cost_before { PATIENCE } else { patience - 1 };

            // Spares stand in for the rays that prove to cover no cell.
            let (candidates, kept) = (&mut search.candidates, 4 * width);
            if candidates.len() > kept {
                candidates.select_nth_unstable(kept);
                candidates.truncate(kept);
            }
            candidates.sort_unstable();
            let longer = candidates.drain(..).map(|Candidate { parent, ray, cost, .. }| Link {
                rays: [&links[parent].rays[..], &[ray]].concat(),
                cost,
            });
            links = longer.collect();
        }
        search.best.rays.iter().for_each(|&ray| self.fired.push(ray));
        !search.best.rays.is_empty()
    }

    /// Offers each ray that can follow `link`, and returns whether it leads to any cell.
    fn extend(&mut self, parent: usize, link: &Link, search: &mut Search) -> bool {
        link.rays.iter().for_each(|&ray| self.fired.push(ray));
        let cells = self.fired.next_cells();
        let (stride, target) = (self.stride as i64, search.target);
        let cost = link.cost + CELL * cells.len() as i64 - MOVE * stride;
        for &from in cells.iter().step_by(cells.len().div_ceil(MOST_CELLS).max(1)) {
            let outward = OUTWARD * from[1].abs_diff(self.shape.goal()[1]) as i64;
            for arrow in Direction::COMPASS {
                let ray = Ray { from, arrow };
                let stretch = if self.reserved.allows(ray) { self.fired.stretch(ray) } else { 0 };
                if stretch == 0 {
                    continue;
                }
                if self.shape.aims_at(from, arrow, target) {
                    search.finish(link, &[ray], cost);
                    continue;
                }
                let cost = cost + self.price(arrow, stretch);
                if cost - MOVE * stride < search.best.cost
                    && let Some(entry) = self.entry(ray, stretch, target)
                {
                    search.finish(link, &[ray, entry], cost - MOVE * stride);
                }
                let rank = cost + outward + NARROWNESS * stride / stretch as i64;
                search.candidates.push(Candidate { rank, parent, ray, cost });
            }
        }
        link.rays.iter().for_each(|_| _ = self.fired.pop());
        !cells.is_empty()
    }

    #[inline(always)]
    fn price(&self, arrow: Direction, stretch: usize) -> i64 {
        let in_margin = stretch.min(PRICED_STRIDES * self.stride) as i64;
        match arrow.steps() {
            [0, _] => ROW * in_margin,
            [_, 0] => COLUMN * stretch as i64,
            _ => DIAGONAL * in_margin,
        }
    }

    /// A diagonal ray at `target` that can follow `ray`. Such rays are too rare to leave to the beam.
    #[inline(always)]
    fn entry(&self, ray: Ray, stretch: usize, target: Cell) -> Option<Ray> {
        [Direction::SE, Direction::NE].into_iter().find_map(|eastward| {
            let steps = ray.steps_to_line(Ray { from: target, arrow: eastward })?;
            let from =
                (steps <= stretch).then(|| self.shape.advance(ray.from, ray.arrow, steps))?;
            let arrow = if from[1] < target[1] { eastward } else { eastward.opposite() };
            let entry = Ray { from, arrow };
            (self.reserved.allows(entry) && self.fired.is_uncovered(from)).then_some(entry)
        })
    }
}
