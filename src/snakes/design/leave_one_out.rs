//! The means without each jump, all at once and without subtraction.
//!
//! Watch the game only when it lands on the start of a jump: a *port*. That leaves a small dense
//! chain. Eliminating one half of the ports serves every question about the other half, so halving
//! down to single ports costs a few eliminations in all, not one for each jump.
//!
//! A row says how play goes on from some cell: the chance that each port comes next, the chance
//! that the goal does, and the mean turns until then.

use std::ops::Range;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayRef2, ArrayViewMut2, Axis};

use crate::snakes::roll::Position;
use crate::snakes::{ChainedJumps, Overshoot, SnakesBoard};

/// Past these the dense rows cost more than solving afresh, or take too much memory.
const MAX_PORTS: usize = 3_000;
const MAX_RECENT_ENTRIES: usize = 10_000_000;

/// Smaller chances are dropped, so that no product underflows. They cannot matter while every mean
/// is below `LONGEST_MEAN`.
const NEGLIGIBLE: f64 = 1e-150;
const LONGEST_MEAN: f64 = 1e50;

/// The columns after those of the ports.
const GOAL_AND_TURNS: usize = 2;

/// What taking one jump away does to the mean.
#[derive(Debug, Clone, Copy)]
pub(super) struct Removal {
    pub(super) mean: f64,
    pub(super) change: f64,
}

impl SnakesBoard {
    /// An answer for each jump that this method suits.
    pub(super) fn removals_at_once(&self) -> Vec<Option<Removal>> {
        let mut removals = Vec::new();
        if let Some(ports) = self.ports() {
            leave_each_out(&self.port_rows(&ports), &mut removals);
        }
        removals.resize(self.jumps().len(), None);
        removals
    }

    /// Each port with the cell it leads to, the jumps first, if the method suits the board.
    fn ports(&self) -> Option<Vec<(usize, usize)>> {
        // A roll must count the same turns whether its jump is there or not.
        let wins_by_jump = self.jumps().iter().any(|jump| jump.1 == self.cells());
        let has_cell_rules = self.roll_again_cells().len() + self.miss_turn_cells().len() > 0;
        let is_follow = self.chained_jumps() == Some(ChainedJumps::Follow);
        if has_cell_rules
            || is_follow
            || self.streaks() > 1
            || (wins_by_jump && self.can_roll_again())
        {
            return None;
        }
        // Cells that a bounce comes back to are ports too, so that every other move is forward.
        let highest = self.die().highest();
        let bounces = if self.overshoot() == Overshoot::Bounce { highest - 1 } else { 0 };
        let bounced_to =
            (self.cells() - bounces..self.cells()).filter(|&c| self.jump_index(c).is_none());
        let ports: Vec<_> =
            self.jumps().iter().copied().chain(bounced_to.map(|c| (c, c))).collect();

        let fits =
            (1..=MAX_PORTS).contains(&ports.len()) && highest * ports.len() <= MAX_RECENT_ENTRIES;
        (fits && self.turns_left().ok()?.iter().all(|&turns| turns <= LONGEST_MEAN))
            .then_some(ports)
    }

    /// For each port, the row from the end of its jump and the row from the port itself. Last comes
    /// the row from the start.
    fn port_rows(&self, ports: &[(usize, usize)]) -> Array2<f64> {
        let (goal, turns) = (ports.len(), ports.len() + 1);
        let mut port_at = vec![None; self.cells() + 1];
        for (port, &(from, _)) in ports.iter().enumerate() {
            port_at[from] = Some(port);
        }
        let row_cells = ports.iter().flat_map(|&(from, to)| [to, from]).chain([self.start()]);
        let mut wanted: Vec<(usize, usize)> = row_cells.zip(0..).collect();
        wanted.sort_unstable();

        let mut rows = Array2::zeros((wanted.len(), goal + GOAL_AND_TURNS));
        let (reach, total) = (self.die().highest() + 1, self.die().total_weight());
        let mut recent = Array2::<f64>::zeros((reach, rows.ncols()));
        let mut row = Array1::<f64>::zeros(rows.ncols());
        for cell in (0..=self.cells()).rev() {
            row.fill(0.0);
            let mut moving = f64::from(cell == self.cells());
            row[goal] = moving;
            for (outcome, weight) in self.outcomes(Position::on(cell)) {
                let chance = weight / total;
                row[turns] += chance * outcome.then.turns() as f64;
                let Some(landed) = outcome.landed else { continue };
                moving += chance;
                match port_at[landed] {
                    Some(port) => row[port] += chance,
                    None => row.scaled_add(chance, &recent.row(landed % reach)),
                }
            }
            let scale = 1.0 / moving;
            row.mapv_inplace(|entry| unless_negligible(entry * scale));
            recent.row_mut(cell % reach).assign(&row);
            while let Some((_, index)) = wanted.pop_if(|wanted| wanted.0 == cell) {
                rows.row_mut(index).assign(&row);
            }
        }
        rows
    }
}

/// Appends the removal of each port of `rows`, in order.
fn leave_each_out(rows: &ArrayRef2<f64>, removals: &mut Vec<Option<Removal>>) {
    let ports = rows.ncols() - GOAL_AND_TURNS;
    if ports == 1 {
        // Each try from a row ends at the goal or back at the port.
        let turns_from = |row: usize| rows[[row, 2]] / rows[[row, 1]];
        let (with, without) = (turns_from(0), turns_from(1));
        let (arrives, turns_before) = (rows[[2, 0]], rows[[2, 2]]);
        let removal =
            Removal { mean: turns_before + arrives * without, change: arrives * (without - with) };
        return removals.push((without <= LONGEST_MEAN).then_some(removal));
    }
    let (first, second) = (0..ports / 2, ports / 2..ports);
    leave_each_out(&close(rows, second.clone(), first.clone()), removals);
    leave_each_out(&close(rows, first, second), removals);
}

/// The rows of the `kept` ports and of the start, when the `closed` ports are no longer watched.
fn close(rows: &ArrayRef2<f64>, closed: Range<usize>, kept: Range<usize>) -> Array2<f64> {
    let ports = rows.ncols() - GOAL_AND_TURNS;
    let columns: Vec<usize> =
        closed.clone().chain(kept.clone()).chain(ports..rows.ncols()).collect();
    let through_jumps = closed.clone().map(|port| 2 * port);
    let order: Vec<usize> =
        through_jumps.chain(2 * kept.start..2 * kept.end).chain([2 * ports]).collect();
    let mut block = Array2::from_shape_fn((order.len(), columns.len()), |(row, column)| {
        rows[[order[row], columns[column]]]
    });
    let (solved, others) = block.view_mut().split_at(Axis(0), closed.len());
    substitute(others, &solve(solved)).to_owned()
}

/// Row `i` goes on from the port of column `i`. Returns the later columns, which then say how play
/// leaves these ports for good.
fn solve(mut rows: ArrayViewMut2<'_, f64>) -> ArrayViewMut2<'_, f64> {
    let count = rows.nrows();
    if count == 1 {
        let leaves: f64 = rows.iter().take(rows.ncols() - 1).skip(1).sum();
        rows.mapv_inplace(|entry| entry / leaves);
    } else {
        let (top, bottom) = rows.view_mut().split_at(Axis(0), count / 2);
        let top = solve(top);
        let bottom = solve(substitute(bottom, &top));
        substitute(top, &bottom);
    }
    rows.split_at(Axis(1), count).1
}

/// Sends the chances in the first columns of `rows` on along the `solved` rows of those ports, and
/// returns the later columns.
fn substitute<'a>(rows: ArrayViewMut2<'a, f64>, solved: &ArrayRef2<f64>) -> ArrayViewMut2<'a, f64> {
    let (entering, mut onward) = rows.split_at(Axis(1), solved.nrows());
    general_mat_mul(1.0, &entering, solved, 1.0, &mut onward);
    onward.mapv_inplace(unless_negligible);
    onward
}

fn unless_negligible(entry: f64) -> f64 {
    if entry < NEGLIGIBLE { 0.0 } else { entry }
}
