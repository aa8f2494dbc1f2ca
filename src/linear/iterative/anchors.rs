//! Iteration for chains that are too stiff for it, and too tangled for elimination.
//!
//! A stiff chain circles for ages in some wells. Pin the busiest state of each, its anchor, and the
//! rest is tame: every walk soon ends at one. The anchors then form a small chain of their own, whose
//! weights are sums of positive terms however small they are, and which is eliminated.

use std::borrow::Cow;

use super::multilevel::Multilevel;
use super::occupancy;
use crate::linear::block::{Block, Side};
use crate::linear::certificate::{Certified, Equation};
use crate::linear::direct::{FrontFactors, elimination_error};
use crate::linear::sparse::SparseRows;
use crate::numeric::{SUM_ERROR, compensated_sum, largest, sum};

/// A well needs an anchor if walks make more moves than this, on average.
const TAME: f64 = 1e8;

/// The accuracy of the visits that an anchor keeps.
const TOLERANCE: f64 = 1e-13;

/// Smaller sums may be made of entries that a certificate does not cover.
const SMALLEST_SUM: f64 = 1e-250;

/// So small that the visits of walks from everywhere seldom overflow.
const SOURCE: f64 = 1e-200;

/// A block with a few states set aside, to be eliminated after an iteration on the rest.
#[derive(Debug)]
pub(crate) struct Anchored {
    /// With every anchor pinned.
    block: Block<'static>,
    rest: Multilevel,
    budget: usize,
    anchors: Vec<usize>,
    /// For each anchor, what flows from it into each state before the next anchor or the exit.
    inflows: Vec<Vec<f64>>,
    /// Of the anchors' own chain.
    factors: FrontFactors,
    /// The relative error that this chain adds to a solution.
    error: f64,
}

impl Anchored {
    /// Pins busy states, up to `most` of them, until the rest is tame. Each solve may then take `budget`
    /// cycles.
    pub(crate) fn new(original: &Block<'static>, most: usize, budget: usize) -> Option<Self> {
        let (mut pinned, mut anchors) = (original.pinned.clone(), Vec::new());
        let (block, rest) = loop {
            let block = Block::new(original.rows.clone(), pinned.clone());
            let mut rest = Multilevel::new(&block)?;
            let visits = occupancy::cycled(&rest.chances, &vec![SOURCE; rest.order.len()])?;
            if sum(&visits) <= TAME * SOURCE * visits.len() as f64 {
                rest.occupancy = Some(visits.iter().map(|visits| visits / SOURCE).collect());
                break (block, rest);
            }
            let busiest = rest.order.iter().zip(visits).max_by(|a, b| a.1.total_cmp(&b.1))?;
            pinned[*busiest.0 as usize] = true;
            anchors.push(*busiest.0 as usize);
            if anchors.len() > most {
                return None;
            }
        };

        let (mut inflows, mut weights, mut error) = (Vec::new(), Vec::new(), 0.0_f64);
        for &anchor in &anchors {
            let mut leaving = vec![0.0; block.len()];
            block
                .moves(anchor)
                .for_each(|(to, weight)| leaving[to] += weight / block.pivot(anchor));
            let solution =
                rest.solve(Equation::new(&block, Side::Transposed, &leaving, TOLERANCE), budget)?;
            let mut values: Vec<f64> =
                solution.values.iter().map(|value| value * block.pivot(anchor)).collect();
            values[anchor] = 1.0;
            let row = arrivals(&block, &anchors, &values);
            let escaping =
                row.iter().enumerate().filter(|&(to, _)| anchors.get(to) != Some(&anchor));
            (escaping.map(|(_, weight)| weight).sum::<f64>() >= SMALLEST_SUM * block.pivot(anchor))
                .then_some(())?;
            error = error.max(solution.error + SUM_ERROR);
            inflows.push(values);
            weights.push(row);
        }
        let count = anchors.len();
        let rows = SparseRows::from_fn(count + 1, |from| {
            weights.get(from).into_iter().flatten().copied().enumerate()
        });
        let small =
            Block::new(Cow::Owned(rows.ok()?), (0..=count).map(|state| state == count).collect());
        // Changing each weight by a factor changes a solution by at most its square for each state.
        let error = (2 * count + 1) as f64 * error + elimination_error(count, 0);
        Some(Self {
            block,
            rest,
            budget,
            anchors,
            inflows,
            factors: FrontFactors::dense(&small)?,
            error,
        })
    }

    pub(crate) fn has_anchors(&self) -> bool {
        !self.anchors.is_empty()
    }

    pub(crate) fn solve(&self, side: Side, rhs: &[f64], tolerance: f64) -> Option<Certified> {
        let iterate = |rhs: &[f64]| {
            self.rest.solve(Equation::new(&self.block, side, rhs, tolerance), self.budget)
        };
        let mut x;
        match side {
            Side::Plain => {
                let gathered = |inflows: &Vec<f64>| {
                    compensated_sum(inflows.iter().zip(rhs).map(|(a, b)| a * b))
                };
                let values =
                    self.solve_anchors(side, self.inflows.iter().map(gathered).collect())?;
                let mut at_anchors = vec![0.0; rhs.len()];
                self.anchors
                    .iter()
                    .zip(&values)
                    .for_each(|(&anchor, &value)| at_anchors[anchor] = value);
                let ahead = |state| {
                    compensated_sum(
                        self.block.moves(state).map(|(to, weight)| weight * at_anchors[to]),
                    )
                };
                x = iterate(
                    &(0..rhs.len()).map(|state| rhs[state] + ahead(state)).collect::<Vec<_>>(),
                )?;
                self.anchors
                    .iter()
                    .zip(values)
                    .for_each(|(&anchor, value)| x.values[anchor] = value);
            }
            Side::Transposed => {
                x = iterate(rhs)?;
                let arriving = arrivals(&self.block, &self.anchors, &x.values);
                let sources =
                    self.anchors.iter().zip(arriving).map(|(&anchor, flow)| rhs[anchor] + flow);
                for (value, inflows) in
                    self.solve_anchors(side, sources.collect())?.into_iter().zip(&self.inflows)
                {
                    x.values.iter_mut().zip(inflows).for_each(|(x, inflow)| *x += value * inflow);
                }
            }
        }
        // Sums of positive terms keep their relative errors, and products add them.
        x.error += self.error + 2.0 * SUM_ERROR;
        Some(x)
    }

    /// `None` if the right-hand side is so faint, or the solution so large, that entries which no
    /// certificate covers could matter.
    fn solve_anchors(&self, side: Side, mut x: Vec<f64>) -> Option<Vec<f64>> {
        let is_covered = x.is_empty() || largest(x.iter().copied()) >= SMALLEST_SUM;
        x.push(0.0);
        self.factors.solve(side, &mut x);
        x.pop();
        (is_covered && largest(x.iter().copied()) <= 1.0 / SMALLEST_SUM).then_some(x)
    }
}

/// What flows from `inflows` into each anchor, and last into the other pinned states.
fn arrivals(block: &Block, anchors: &[usize], inflows: &[f64]) -> Vec<f64> {
    let mut terms = vec![Vec::new(); anchors.len() + 1];
    for (state, inflow) in inflows.iter().enumerate() {
        for (to, weight) in block.moves(state).filter(|&(to, _)| block.pinned[to]) {
            terms[anchors.iter().position(|&anchor| anchor == to).unwrap_or(anchors.len())]
                .push(inflow * weight);
        }
    }
    terms.iter().map(|terms| sum(terms)).collect()
}
