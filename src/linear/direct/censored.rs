//! Many related mean times at once, by watching a chain only at some of its states, the *ports*.
//!
//! That leaves a small dense chain, the censored one. Eliminating one half of the ports serves every
//! question about the other half, so halving down to single ports costs a few eliminations in all.
//!
//! A row says how a walk goes on from somewhere: the chance that each port comes next, the chance
//! that the exit does, and the mean time until then.

use std::ops::Range;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayRef2, ArrayViewMut2, Axis};

use crate::linear::sparse::SparseRows;
use crate::memory;

/// Smaller chances are dropped, so that no product underflows. They cannot matter while every mean
/// is below [`LONGEST_MEAN`].
const NEGLIGIBLE: f64 = 1e-150;
pub(crate) const LONGEST_MEAN: f64 = 1e50;

/// Past these the dense rows cost more than solving afresh, or take too much memory.
const MAX_PORTS: usize = 6_000;
const MAX_RECENT_ENTRIES: usize = 20_000_000;

/// The columns after those of the ports.
const EXIT_AND_TIME: usize = 2;

/// A place where a chain can be rerouted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Port {
    /// The ports of one switch are rerouted together.
    pub(crate) switch: usize,
    /// The next state and the steps that it takes to get there: as they are, and when rerouted.
    pub(crate) routes: [(usize, usize); 2],
}

/// What rerouting one switch does to the mean.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rerouted {
    pub(crate) mean: f64,
    pub(crate) change: f64,
}

/// The mean time from `start` with each switch rerouted in turn, unless it is too long to trust.
///
/// In `rows`, the target `rows.len() + k` is `ports[k]`, and a state with no moves is the exit. The
/// ports are in order of their switches. Nearly all other moves must lead a short way forward, and
/// no mean may pass [`LONGEST_MEAN`]. `times` are in the units of the weights.
pub(crate) fn leave_one_out(
    (rows, times): (&SparseRows, &[f64]),
    start: usize,
    ports: &[Port],
) -> Option<Vec<(usize, Rerouted)>> {
    // A state that is moved back to is a port too, which is never rerouted.
    let (mut ports, mut port_at, mut reach) = (ports.to_vec(), vec![None; rows.len()], 1);
    for from in 0..rows.len() {
        for to in rows.moves(from).map(|(to, _)| to).filter(|&to| to < rows.len()) {
            reach = reach.max((to + 1).saturating_sub(from));
            if to < from && port_at[to].is_none() {
                port_at[to] = Some(ports.len());
                ports.push(Port { switch: usize::MAX, routes: [(to, 0); 2] });
            }
        }
    }
    if !(1..=MAX_PORTS).contains(&ports.len()) || reach * ports.len() > MAX_RECENT_ENTRIES {
        return None;
    }
    memory::check(ports.len().pow(2), 6 * size_of::<f64>()).ok()?;

    let routes = ports.iter().flat_map(|port| port.routes).chain([(start, 0)]);
    let mut wanted: Vec<_> = routes.zip(0..).collect();
    wanted.sort_unstable();
    let (exit, time) = (ports.len(), ports.len() + 1);
    let mut censored = Array2::zeros((wanted.len(), ports.len() + EXIT_AND_TIME));
    let mut recent = Array2::<f64>::zeros((reach, censored.ncols()));
    let mut row = Array1::<f64>::zeros(censored.ncols());
    for from in (0..rows.len()).rev() {
        let others = rows.moves(from).filter(|&(to, _)| to != from);
        let leaving: f64 = others.clone().map(|(_, weight)| weight).sum();
        row.fill(0.0);
        if leaving == 0.0 {
            row[exit] = 1.0;
        } else {
            row[time] = times[from] / leaving;
        }
        for (to, weight) in others {
            match to.checked_sub(rows.len()).or_else(|| port_at[to].filter(|_| to < from)) {
                Some(port) => row[port] += weight / leaving,
                None => row.scaled_add(weight / leaving, &recent.row(to % reach)),
            }
        }
        recent
            .row_mut(from % reach)
            .zip_mut_with(&row, |kept, &new| *kept = unless_negligible(new));
        while let Some(((_, steps), index)) = wanted.pop_if(|((state, _), _)| *state == from) {
            censored.row_mut(index).assign(&recent.row(from % reach));
            censored[[index, time]] += steps as f64;
        }
    }
    let mut results = Vec::new();
    reroute_each(&censored, &ports, &mut results);
    Some(results)
}

/// `rows` holds the two routes of each port, and then the row from the start.
fn reroute_each(rows: &ArrayRef2<f64>, ports: &[Port], results: &mut Vec<(usize, Rerouted)>) {
    let count = ports.len();
    let routes = |ports: Range<usize>, route: usize| ports.map(move |port| 2 * port + route);
    let switch = ports[count / 2].switch;
    let bounds = [
        ports.partition_point(|p| p.switch < switch),
        ports.partition_point(|p| p.switch <= switch),
    ];
    if let Some(half) = bounds.into_iter().find(|&bound| 0 < bound && bound < count) {
        for (kept, closed) in [(0..half, half..count), (half..count, 0..half)] {
            let order = routes(closed.clone(), 0).chain(2 * kept.start..2 * kept.end);
            let (_, rest) = censor(rows, order.chain([2 * count]), closed, kept.clone());
            reroute_each(&rest, &ports[kept], results);
        }
    } else if switch != usize::MAX {
        let [before, after] = [0, 1].map(|route| {
            censor(rows, routes(0..count, route), 0..count, 0..0).0.index_axis_move(Axis(1), 1)
        });
        let (arrives, on_the_way) =
            (rows.row(2 * count).split_at(Axis(0), count).0, rows[[2 * count, count + 1]]);
        if after.iter().all(|&mean| mean <= LONGEST_MEAN) {
            let (mean, change) =
                (on_the_way + arrives.dot(&after), arrives.dot(&(&after - &before)));
            results.push((switch, Rerouted { mean, change }));
        }
    }
}

/// The mean time from each state to each, in a chain whose states all reach each other, unless some
/// are too long to trust. `times` are in the units of the weights.
pub(crate) fn passage_times(rows: &SparseRows, times: &[f64]) -> Option<Array2<f64>> {
    memory::check(rows.len().pow(2), 4 * size_of::<f64>()).ok()?;
    let mut dense = Array2::zeros((rows.len(), rows.len() + EXIT_AND_TIME));
    for (from, mut row) in dense.outer_iter_mut().enumerate() {
        let total = rows.totals()[from];
        rows.moves(from).for_each(|(to, weight)| row[to] += weight / total);
        row[rows.len() + 1] = times[from] / total;
    }
    let is_moderate =
        |&time: &f64| time == 0.0 || (1.0 / LONGEST_MEAN..LONGEST_MEAN).contains(&time);
    let stays = dense.column(rows.len() + 1);
    let shortest = stays.iter().copied().filter(|&time| time > 0.0).fold(1.0, f64::min);
    let passages = stays.iter().all(is_moderate).then(|| all_pairs(&dense))?;
    passages.iter().all(|&time| time <= shortest * LONGEST_MEAN).then_some(passages)
}

fn all_pairs(rows: &ArrayRef2<f64>) -> Array2<f64> {
    let (count, half) = (rows.nrows(), rows.nrows() / 2);
    let mut times = Array2::zeros((count, count));
    for (kept, closed) in
        [(0..half, half..count), (half..count, 0..half)].into_iter().filter(|_| half > 0)
    {
        let (leaving, rest) =
            censor(rows, closed.clone().chain(kept.clone()), closed.clone(), kept.clone());
        let within = all_pairs(&rest);
        let (entering, ends) = leaving.view().split_at(Axis(1), kept.len());
        let mut columns = times.slice_axis_mut(Axis(1), kept.clone().into());
        columns.slice_axis_mut(Axis(0), kept.into()).assign(&within);
        let mut across = columns.slice_axis_mut(Axis(0), closed.into());
        across.assign(&ends.split_at(Axis(1), 1).1);
        general_mat_mul(1.0, &entering, &within, 1.0, &mut across);
    }
    times
}

/// Stops watching the `closed` ports. `order` lists the rows that go on from them, and then any
/// others. Returns both sets of rows, with columns for the `kept` ports.
fn censor(
    rows: &ArrayRef2<f64>,
    order: impl Iterator<Item = usize>,
    closed: Range<usize>,
    kept: Range<usize>,
) -> (Array2<f64>, Array2<f64>) {
    let ends = rows.ncols() - EXIT_AND_TIME..rows.ncols();
    let (order, count) = (order.collect::<Vec<_>>(), closed.len());
    let columns: Vec<usize> = closed.chain(kept).chain(ends).collect();
    let mut block = Array2::from_shape_fn((order.len(), columns.len()), |(row, column)| {
        rows[[order[row], columns[column]]]
    });
    let (solved, others) = block.view_mut().split_at(Axis(0), count);
    let solved = solve(solved);
    (solved.to_owned(), substitute(others, &solved).to_owned())
}

/// Row `i` goes on from the port of column `i`. Returns the later columns, which then say how a walk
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
