//! Elimination in dense fronts, each of which hands what is left of it on to a later one.

use super::assembly::factorise;
use super::dense::{eliminate_front, invert};
use super::fronts::{Front, Links};
use crate::linear::block::{Block, Side, positions};
use crate::numeric::{add_multiple, dot};
use crate::threads;

/// A block, factorised front by front.
#[derive(Debug)]
pub(crate) struct FrontFactors {
    order: Vec<u32>,
    fronts: Vec<Front>,
    /// For each front in turn, its pivots' whole rows, then its border's rows in the pivots' columns.
    entries: Vec<f64>,
}

impl FrontFactors {
    /// Factorises the block as a single front.
    pub(crate) fn dense(block: &Block) -> Option<Self> {
        let order: Vec<u32> = block.free_states().map(|state| state as u32).collect();
        let size = order.len();
        let column = positions(&order, block.len());
        let mut entries = vec![0.0; size * (size + 1)];
        let rows = size.div_ceil(block.pieces()).max(1);
        threads::map(
            entries.chunks_mut(rows * (size + 1)).zip(order.chunks(rows)),
            |(rows, states)| {
                for (row, &state) in rows.chunks_exact_mut(size + 1).zip(states) {
                    let (targets, weights) = block.rows.row(state as usize);
                    for (&to, weight) in targets.iter().zip(weights) {
                        row[size.min(column[to as usize] as usize)] += weight;
                    }
                }
            },
        );
        eliminate_front(&mut entries, size + 1, size)?;
        Some(Self { order, fronts: vec![Front { pivots: 0..size, border: Vec::new() }], entries })
    }

    /// The inverse over the block's free states, row by row.
    pub(crate) fn dense_inverse(block: &Block) -> Option<Vec<f64>> {
        let factors = Self::dense(block)?;
        Some(invert(&factors.entries, factors.order.len()))
    }

    /// Factorises the block's free states in the given order.
    pub(crate) fn sparse(block: &Block, order: Vec<u32>) -> Option<Self> {
        let links = Links::new(block, &order);
        let fronts = links.fronts();
        let entries = factorise(&links, &fronts)?;
        Some(Self { order, fronts, entries })
    }

    /// Turns a right-hand side into the solution.
    pub(crate) fn solve(&self, side: Side, x: &mut [f64]) {
        let mut ordered: Vec<f64> = self.order.iter().map(|&state| x[state as usize]).collect();
        let mut local = Vec::new();
        let mut apply = |step: fn(&Factored, Side, &mut [f64]), front: &Front, entries: &[f64]| {
            local.clear();
            local.extend(front.states().map(|state| ordered[state]));
            step(&Factored::new(front, entries), side, &mut local);
            front.states().zip(&local).for_each(|(state, &value)| ordered[state] = value);
        };
        let mut offset = 0;
        for front in &self.fronts {
            apply(|front, side, x| front.forward(side, x), front, &self.entries[offset..]);
            offset += front.stored_entries();
        }
        for front in self.fronts.iter().rev() {
            offset -= front.stored_entries();
            apply(|front, side, x| front.backward(side, x), front, &self.entries[offset..]);
        }
        x.fill(0.0);
        self.order.iter().zip(ordered).for_each(|(&state, value)| x[state as usize] = value);
    }
}

/// One front's part of the factors.
struct Factored<'a> {
    pivots: usize,
    size: usize,
    top: &'a [f64],
    bottom: &'a [f64],
}

impl<'a> Factored<'a> {
    fn new(front: &Front, entries: &'a [f64]) -> Self {
        let (pivots, size) = (front.pivots.len(), front.size());
        let (top, bottom) = entries[..front.stored_entries()].split_at(pivots * (size + 1));
        Self { pivots, size, top, bottom }
    }

    /// Each pivot with its multiples of earlier rows, its inverse and its shares of later states.
    fn rows(&self) -> impl DoubleEndedIterator<Item = (usize, &[f64], f64, &[f64])> {
        let rows = self.top.chunks_exact(self.size + 1).enumerate();
        rows.map(|(k, row)| (k, &row[..k], row[k], &row[k + 1..self.size]))
    }

    fn border_rows(&self) -> impl Iterator<Item = &[f64]> {
        self.bottom.chunks_exact(self.pivots.max(1))
    }

    fn forward(&self, side: Side, x: &mut [f64]) {
        match side {
            Side::Plain => {
                for (k, multiples, inverse_pivot, _) in self.rows() {
                    x[k] = (x[k] + dot(multiples, &x[..k])) * inverse_pivot;
                }
                let (own, border) = x.split_at_mut(self.pivots);
                border.iter_mut().zip(self.border_rows()).for_each(|(x, row)| *x += dot(row, own));
            }
            Side::Transposed => {
                for (k, _, _, shares) in self.rows() {
                    add_multiple(x[k], shares, &mut x[k + 1..]);
                }
            }
        }
    }

    fn backward(&self, side: Side, x: &mut [f64]) {
        match side {
            Side::Plain => {
                for (k, _, _, shares) in self.rows().rev() {
                    x[k] += dot(shares, &x[k + 1..]);
                }
            }
            Side::Transposed => {
                let (own, border) = x.split_at_mut(self.pivots);
                border
                    .iter()
                    .zip(self.border_rows())
                    .for_each(|(&x, row)| add_multiple(x, row, own));
                for (k, multiples, inverse_pivot, _) in self.rows().rev() {
                    x[k] *= inverse_pivot;
                    add_multiple(x[k], multiples, &mut x[..k]);
                }
            }
        }
    }
}
