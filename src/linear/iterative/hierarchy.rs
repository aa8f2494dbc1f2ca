//! Ever coarser versions of a chain's equations, and the cycle that solves them roughly.
//!
//! A sweep removes the part of an error that changes from one state to the next. What is left is
//! nearly constant on each aggregate, so the next level can find it.

use super::flows::{ALONE, Flows};
use crate::linear::block::Side;
use crate::linear::direct::FrontFactors;
use crate::numeric::Number;
use crate::threads;

/// A level of at most this many states is eliminated.
pub(super) const COARSEST: usize = 100;

/// Fewer states than this are not worth a thread.
pub(super) const PARALLEL_STATES: usize = 10_000;

/// The equations `x = b + (L + U)·x`, with `L` below the diagonal and `U` above it.
#[derive(Debug)]
struct Level {
    lower: Triangle,
    upper: Triangle,
    /// Each state's aggregate, and its share of that aggregate's equation.
    parents: Vec<(u32, f64)>,
    /// Whether the next level is solved twice, as it is unless it would cost more than the finest.
    is_corrected_twice: bool,
}

#[derive(Debug, Default)]
struct Triangle {
    ends: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl Triangle {
    #[inline(always)]
    fn row_times(&self, row: usize, x: &[f64]) -> f64 {
        let range = self.ends[row] as usize..self.ends[row + 1] as usize;
        let terms = self.columns[range.clone()].iter().zip(&self.values[range]);
        terms.fold(0.0, |sum, (&column, value)| sum + value * x[column as usize])
    }

    /// Sets each of `results` from its old value and its row times `x`, on all threads.
    #[inline(always)]
    fn times(&self, x: &[f64], results: &mut [f64], set: impl Fn(f64, f64) -> f64 + Sync) {
        let rows = self.ends.len() - 1;
        let length = rows.div_ceil(threads::pieces(rows, PARALLEL_STATES)).max(1);
        threads::map(
            results[..rows].chunks_mut(length).zip((0..).step_by(length)),
            |(results, first)| {
                for (row, result) in (first..).zip(results) {
                    *result = set(*result, self.row_times(row, x));
                }
            },
        );
    }
}

#[derive(Debug)]
pub(super) struct Hierarchy {
    levels: Vec<Level>,
    /// The factors of the coarsest level, with its outflows.
    coarsest: (FrontFactors, Vec<f64>),
    side: Side,
    /// Aggregates are stiffer than the states in them, which a factor above 1 makes up for.
    overcorrection: f64,
}

/// The vectors of one level.
#[derive(Clone)]
pub(super) struct Workspace {
    pub(super) rhs: Vec<f64>,
    pub(super) x: Vec<f64>,
    /// What `x` leaves of the right-hand side.
    pub(super) residual: Vec<f64>,
    first: Vec<f64>,
}

impl Hierarchy {
    /// For the equations of `flows` on this side, each divided by its state's outflow.
    pub(super) fn new(mut flows: Flows, side: Side) -> Option<Self> {
        let overcorrection = if side == Side::Plain { 1.5 } else { 1.0 };
        let (mut levels, mut outflows) = (Vec::new(), flows.outflows());
        let (finest, mut visits) = (flows.link_count(), 1);
        while levels.is_empty() || flows.len() > COARSEST {
            let (level, (coarse, aggregates)) = threads::join(
                flows.len() > PARALLEL_STATES,
                || Level::new(&flows, &outflows, side),
                || flows.coarsened(),
            );
            let mut level = level?;
            flows = coarse;
            let coarse_outflows = flows.outflows();
            let parent = |(aggregate, outflow): (u32, &f64)| match aggregate {
                ALONE => (flows.len() as u32, 0.0),
                _ => (aggregate, outflow / coarse_outflows[aggregate as usize]),
            };
            level.parents = aggregates.into_iter().zip(&outflows).map(parent).collect();
            level.is_corrected_twice =
                flows.len() > COARSEST && 2 * visits * flows.link_count() <= finest;
            visits *= 1 + usize::from(level.is_corrected_twice);
            levels.push(level);
            outflows = coarse_outflows;
        }
        Some(Self { levels, coarsest: (flows.factorised()?, outflows), side, overcorrection })
    }

    /// Each vector has one entry more than its level has states, which stays 0.
    pub(super) fn workspaces(&self) -> Vec<Workspace> {
        let sizes = self.levels.iter().map(Level::len).chain([self.coarsest.1.len()]);
        let zeros = |size| vec![0.0; size + 1];
        sizes
            .map(|n| Workspace { rhs: zeros(n), x: zeros(n), residual: zeros(n), first: zeros(n) })
            .collect()
    }

    /// Turns the first workspace's right-hand side into a rough solution and its residual.
    pub(super) fn cycle(&self, workspaces: &mut [Workspace]) {
        self.cycle_from(0, workspaces, true);
    }

    fn cycle_from(&self, depth: usize, workspaces: &mut [Workspace], wants_residual: bool) {
        let Some((Workspace { rhs, x, residual, .. }, coarser)) = workspaces.split_first_mut()
        else {
            return;
        };
        let Some(level) = self.levels.get(depth) else {
            let (factors, outflows) = &self.coarsest;
            x.iter_mut()
                .zip(rhs.iter().zip(outflows))
                .for_each(|(x, (rhs, outflow))| *x = rhs * outflow);
            return factors.solve(self.side, x);
        };
        let Level { lower, upper, parents, .. } = level;
        for state in 0..level.len() {
            x[state] = rhs[state] + lower.row_times(state, x);
        }
        let coarse = &mut coarser[0];
        coarse.rhs.fill(0.0);
        upper.times(x, residual, |_, left| left);
        for (&(parent, share), left) in parents.iter().zip(&*residual) {
            coarse.rhs[parent as usize] += share * left;
        }
        self.correct(depth + 1, coarser, level.is_corrected_twice);
        let correction = &coarser[0].x;
        for (x, &(parent, _)) in x.iter_mut().zip(parents) {
            *x += self.overcorrection * correction[parent as usize];
        }
        lower.times(x, residual, |_, before| before);
        for state in (0..level.len()).rev() {
            x[state] = rhs[state] + residual[state] + upper.row_times(state, x);
        }
        if wants_residual {
            lower.times(x, residual, |before, after| after - before);
        }
    }

    fn correct(&self, depth: usize, workspaces: &mut [Workspace], twice: bool) {
        self.cycle_from(depth, workspaces, twice);
        if twice {
            let Workspace { rhs, x, residual, first } = &mut workspaces[0];
            std::mem::swap(x, first);
            std::mem::swap(rhs, residual);
            self.cycle_from(depth, workspaces, false);
            let Workspace { x, first, .. } = &mut workspaces[0];
            x.iter_mut().zip(first).for_each(|(x, first)| *x += *first);
        }
    }
}

impl Level {
    fn new(flows: &Flows, outflows: &[f64], side: Side) -> Option<Self> {
        let [mut lower, mut upper] =
            [(); 2].map(|()| Triangle { ends: vec![0], ..Triangle::default() });
        for (state, outflow) in outflows.iter().enumerate() {
            let inverse = outflow.inverse()?;
            for link in flows.links(state) {
                let flow = if side == Side::Plain { link.out } else { link.back };
                if flow > 0.0 {
                    let triangle = if (link.to as usize) < state { &mut lower } else { &mut upper };
                    triangle.columns.push(link.to);
                    triangle.values.push(flow * inverse);
                }
            }
            [&mut lower, &mut upper]
                .into_iter()
                .for_each(|half| half.ends.push(half.columns.len() as u32));
        }
        Some(Self { lower, upper, parents: Vec::new(), is_corrected_twice: false })
    }

    fn len(&self) -> usize {
        self.lower.ends.len() - 1
    }
}
