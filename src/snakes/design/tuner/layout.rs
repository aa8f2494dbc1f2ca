//! The jumps of a board under search, and the changes that may be tried on them.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Tuner;
use crate::random::SeededRng;
use crate::snakes::SnakesBoard;
use crate::snakes::design::free_cells::free_cells;

/// How far a small change takes an end of a jump, and how many places are drawn to find it one.
const NUDGE: usize = 4;
const DRAWS: usize = 30;

pub(super) type Jump = (usize, usize);

/// The given board's jumps, each in its own place in the list wherever it is moved, and then new ones.
pub(super) type Layout = Vec<Jump>;

pub(super) struct Changes<'a> {
    tuner: &'a Tuner,
    /// By cell, whether it has no rule and is neither the start nor the goal.
    is_ordinary: Vec<bool>,
    /// The places in a layout that may change.
    movable: Vec<usize>,
    pub(super) may_share_ends: bool,
}

impl<'a> Changes<'a> {
    pub(super) fn new(tuner: &'a Tuner, jumps: usize) -> Self {
        let mut is_ordinary = free_cells(&tuner.board);
        let (board, mut is_kept) = (&tuner.board, vec![false; jumps]);
        for cell in board.jumps().iter().flat_map(|&(from, to)| [from, to]) {
            is_ordinary[cell] = board.cell_rule(cell).is_none()
                && ![0, board.start(), board.cells()].contains(&cell);
        }
        tuner
            .kept
            .iter()
            .filter_map(|&cell| board.jump_index(cell))
            .for_each(|index| is_kept[index] = true);
        let movable = (0..jumps).filter(|&index| !is_kept[index]).collect();
        Self { tuner, is_ordinary, movable, may_share_ends: false }
    }

    fn given(&self) -> &'a [Jump] {
        self.tuner.board.jumps()
    }

    /// How many of the given jumps may be moved.
    pub(super) fn most_moved(&self) -> usize {
        self.movable.partition_point(|&index| index < self.given().len()).min(self.tuner.max_moved)
    }

    /// The places of the given jumps that have been moved.
    pub(super) fn moved(&self, layout: &[Jump]) -> Vec<usize> {
        (0..self.given().len()).filter(|&index| layout[index] != self.given()[index]).collect()
    }

    pub(super) fn board(&self, layout: &[Jump]) -> Option<SnakesBoard> {
        self.tuner.board.to_builder().jumps(layout.iter().copied()).build().ok()
    }

    /// The layout with one jump changed and at most `allowed` moved, unless the draws find no such.
    pub(super) fn vary(
        &self,
        layout: &[Jump],
        allowed: usize,
        rng: &mut SeededRng,
    ) -> Option<Layout> {
        let (mut layout, moved) = (layout.to_vec(), self.moved(layout));
        let changed: Vec<usize> =
            moved.iter().copied().chain(self.given().len()..layout.len()).collect();
        let tries_another = changed.is_empty()
            || allowed > 0 && rng.random_bool(if moved.len() < allowed { 0.6 } else { 0.2 });
        let index = *if tries_another { &self.movable } else { &changed }.choose(rng)?;
        if moved.len() >= allowed && !changed.contains(&index) {
            layout = self.restored(&layout, *moved.choose(rng)?)?;
        }
        let reach = if rng.random_bool(0.4) { NUDGE } else { usize::MAX };
        let reaches = *[[reach, 0], [0, reach], [reach; 2]].choose(rng)?;
        layout[index] = self.placed(&layout, index, reaches, rng)?;
        Some(layout)
    }

    /// The layout with a moved jump back where it was, unless another has taken its cells.
    pub(super) fn restored(&self, layout: &[Jump], index: usize) -> Option<Layout> {
        let (from, to) = self.given()[index];
        let is_in_the_way = |(other, jump): (usize, &Jump)| {
            let is_changed = other != index && self.given().get(other) != Some(jump);
            is_changed
                && ([from, to].contains(&jump.0)
                    || jump.1 == from
                    || jump.1 == to && !self.may_share_ends)
        };
        let mut restored = layout.to_vec();
        restored[index] = (from, to);
        (!layout.iter().enumerate().any(is_in_the_way)).then_some(restored)
    }

    /// A fit jump in place of the one at `index`, which goes the same way, and whose ends are within
    /// their `reaches` of that one's.
    pub(super) fn placed(
        &self,
        layout: &[Jump],
        index: usize,
        reaches: [usize; 2],
        rng: &mut SeededRng,
    ) -> Option<Jump> {
        let (cells, (from, to)) = (self.tuner.board.cells(), layout[index]);
        let others = || layout[..index].iter().chain(&layout[index + 1..]);
        let is_free = |cell: usize| {
            self.is_ordinary[cell] && others().all(|jump| jump.0 != cell && jump.1 != cell)
        };
        let can_end = |cell: usize| {
            is_free(cell) || self.may_share_ends && others().all(|jump| jump.0 != cell)
        };
        let mut near = |cell: usize, reach: usize| match reach {
            0 => cell,
            _ => rng.random_range(
                cell.saturating_sub(reach).max(1)..=cells.min(cell.saturating_add(reach)),
            ),
        };
        (0..DRAWS).map(|_| (near(from, reaches[0]), near(to, reaches[1]))).find(|&(start, end)| {
            (start, end) != (from, to)
                && start.cmp(&end) == from.cmp(&to)
                && self.is_shapely((start, end))
                && (start == from || is_free(start))
                && (end == to || can_end(end))
        })
    }

    /// Whether a jump is long enough, and leaves its row.
    pub(super) fn is_shapely(&self, (from, to): Jump) -> bool {
        let row = |cell: usize| cell.div_ceil(self.tuner.columns);
        from.abs_diff(to) >= self.tuner.shortest_jump && row(from) != row(to)
    }
}
