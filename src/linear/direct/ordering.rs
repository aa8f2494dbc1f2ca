//! An order of elimination that keeps fill low.

use feral_ordering_core::CscPattern;
use feral_ordering_core::quotient_graph::{MinDegree, WorkspaceOptions, order};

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
        let (offsets, neighbours) = neighbours(block, &free);
        let pattern = CscPattern::new(free.len(), &offsets, &neighbours)?;
        let (order, found) =
            order::<MinDegree>(&pattern, &WorkspaceOptions { dense_alpha: 10.0 }, true).ok()?;
        Some(Self {
            states: order.iter().map(|&index| free[index as usize]).collect(),
            multiplications: found.flops.nms_lu,
            entries: 2.0 * found.flops.ndiv,
        })
    }
}

/// For each of the `free` states in turn, the others that it leads to or follows, sorted, with the offset
/// at which each list begins. Twice the most moves of a chain still fit an `i32`.
fn neighbours(block: &Block, free: &[u32]) -> (Vec<i32>, Vec<i32>) {
    let index = &positions(free, block.len());
    let pairs = || {
        let moves = free.iter().zip(0..).flat_map(|(&state, from)| {
            block.rows.targets(state as usize).iter().map(move |&to| (from, index[to as usize]))
        });
        moves.filter(|&(from, to)| to != u32::MAX && to != from)
    };
    let mut ends = vec![0; free.len() + 1];
    pairs().for_each(|(from, to)| [from, to].into_iter().for_each(|end| ends[end as usize] += 1));
    (1..ends.len()).for_each(|state| ends[state] += ends[state - 1]);
    // Each end counts down to the start of its list.
    let mut repeated = vec![0; ends[free.len()]];
    for (state, neighbour) in pairs().flat_map(|(from, to)| [(from, to), (to, from)]) {
        ends[state as usize] -= 1;
        repeated[ends[state as usize]] = neighbour as i32;
    }
    let (mut offsets, mut distinct) = (vec![0], Vec::with_capacity(repeated.len()));
    for range in ends.windows(2) {
        let list = &mut repeated[range[0]..range[1]];
        list.sort_unstable();
        distinct.extend(list.chunk_by(i32::eq).map(|equal| equal[0]));
        offsets.push(distinct.len() as i32);
    }
    (offsets, distinct)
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
