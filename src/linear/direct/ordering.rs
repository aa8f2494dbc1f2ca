//! An order of elimination that keeps fill low.

use super::row_factors::RowFactors;
use super::rows::Fill;
use crate::linear::block::{Block, positions};
use crate::linear::sparse::SparseRows;
use crate::numeric::Pattern;

/// An approximate minimum degree order of a block's free states, with what it will cost.
#[derive(Debug)]
pub(crate) struct Ordering {
    pub(crate) states: Vec<u32>,
    pub(crate) multiplications: f64,
    pub(crate) entries: f64,
}

impl Ordering {
    pub(crate) fn new(block: &Block) -> Option<Self> {
        let free: Vec<u32> = block.free_states().map(|state| state as u32).collect();
        let index = positions(&free, block.len());
        let mut offsets = vec![0];
        let mut neighbours = Vec::with_capacity(block.rows.entry_count());
        let mut row = Vec::new();
        for &state in &free {
            let targets = block.rows.row(state as usize).0.iter().map(|&to| index[to as usize]);
            // In debug builds `amd` panics on repeats, and on fewer entries than states.
            row.extend(targets.filter(|&to| to != u32::MAX).chain([index[state as usize]]));
            row.sort_unstable();
            row.dedup();
            neighbours.append(&mut row);
            offsets.push(neighbours.len() as u32);
        }
        let control = amd::Control::default();
        let (order, _, info) =
            amd::order(free.len() as u32, &offsets, &neighbours, &control).ok()?;
        Some(Self {
            states: order.iter().map(|&index| free[index as usize]).collect(),
            multiplications: info.n_mult_subs_lu as f64,
            entries: 2.0 * info.lnz as f64,
        })
    }
}

/// Renumbers `states`, with the multiplications that eliminating them row by row then takes: as
/// they are if they hardly fill in, and otherwise by minimum degree.
pub(crate) fn order_for_rows(rows: &SparseRows, states: &[u32]) -> Option<(Vec<u32>, f64)> {
    let block = Block::of_states(rows, states);
    let fill = Fill::narrow(states.len());
    if let Some(factors) = RowFactors::with_arithmetic(&Pattern, &block, |_| (), fill) {
        return Some((states.to_vec(), (factors.size() * fill.width / 4) as f64));
    }
    let ordering = Ordering::new(&block)?;
    let order = ordering.states.iter().rev().map(|&index| states[index as usize]).collect();
    Some((order, ordering.multiplications + ordering.entries + states.len() as f64))
}
