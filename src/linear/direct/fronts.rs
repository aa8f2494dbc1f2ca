//! The shape of a multifrontal elimination: which states are eliminated together, and whom they
//! touch. States are named here by their place in the order of elimination.

use std::ops::Range;

use crate::linear::block::{Block, positions};

/// States that are eliminated together in one dense table.
#[derive(Debug)]
pub(super) struct Front {
    pub(super) pivots: Range<usize>,
    /// The later states that they touch, in order. The first one's front inherits the rest.
    pub(super) border: Vec<u32>,
}

impl Front {
    pub(super) fn size(&self) -> usize {
        self.pivots.len() + self.border.len()
    }

    /// Its pivots' whole rows, and its border's rows in the pivots' columns.
    pub(super) fn stored_entries(&self) -> usize {
        self.pivots.len() * (self.size() + 1 + self.border.len())
    }

    pub(super) fn states(&self) -> impl Iterator<Item = usize> {
        self.pivots.clone().chain(self.border.iter().map(|&state| state as usize))
    }
}

/// A move between two free states.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Link {
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) weight: f64,
}

/// A block's moves, filed under the end that is eliminated first.
pub(super) struct Links {
    offsets: Vec<u32>,
    links: Vec<Link>,
    /// Each state's weight into pinned states.
    pub(super) exits: Vec<f64>,
}

impl Links {
    pub(super) fn new(block: &Block, order: &[u32]) -> Self {
        let position = positions(order, block.len());
        let position = &position;
        let all = || {
            order.iter().zip(0..).flat_map(move |(&state, from)| {
                let moves = block.moves(state as usize);
                moves.map(move |(to, weight)| Link { from, to: position[to], weight })
            })
        };
        let mut exits = vec![0.0; order.len()];
        let mut offsets = vec![0; order.len() + 1];
        all().for_each(|link| match link.to {
            u32::MAX => exits[link.from as usize] += link.weight,
            to => offsets[to.min(link.from) as usize] += 1,
        });
        // Each offset starts at the end of its range, and counts down to the start.
        for state in 1..offsets.len() {
            offsets[state] += offsets[state - 1];
        }
        let mut links = vec![Link::default(); offsets[order.len()] as usize];
        all().filter(|link| link.to != u32::MAX).for_each(|link| {
            let offset = &mut offsets[link.to.min(link.from) as usize];
            *offset -= 1;
            links[*offset as usize] = link;
        });
        Self { offsets, links, exits }
    }

    pub(super) fn of(&self, states: Range<usize>) -> &[Link] {
        &self.links[self.offsets[states.start] as usize..self.offsets[states.end] as usize]
    }

    /// Groups the states into fronts. A state joins the front before it if that adds few zeros.
    pub(super) fn fronts(&self) -> Vec<Front> {
        let states = self.exits.len();
        let mut plan =
            Plan { fronts: Vec::new(), last_child: vec![None; states], sibling: Vec::new() };
        // The growing front. `touched` also holds some of its own pivots.
        let (mut first, mut zeros, mut touched) = (0, 0, Vec::new());
        let mut is_touched = vec![false; states];
        for state in 0..states {
            if !is_touched[state] {
                plan.close(first..state, &touched);
                touched.drain(..).for_each(|other| is_touched[other as usize] = false);
                (first, zeros) = (state, 0);
            }
            let before = touched.len();
            let linked = self.of(state..state + 1).iter().map(|link| link.from.max(link.to));
            let children =
                std::iter::successors(plan.last_child[state], |&c| plan.sibling[c as usize]);
            let inherited = children.flat_map(|child| &plan.fronts[child as usize].border[1..]);
            linked.chain(inherited.copied()).for_each(|other| {
                if !std::mem::replace(&mut is_touched[other as usize], true) {
                    touched.push(other);
                }
            });
            let pivots = state - first;
            zeros += pivots * (touched.len() - before);
            if zeros > 16 + pivots * touched.len() / 8 {
                plan.close(first..state, &touched[..before]);
                touched.retain(|&other| other as usize > state);
                (first, zeros) = (state, 0);
            }
        }
        plan.close(first..states, &touched);
        plan.fronts
    }
}

struct Plan {
    fronts: Vec<Front>,
    /// For each state, a linked list of the fronts whose border begins with it.
    last_child: Vec<Option<u32>>,
    sibling: Vec<Option<u32>>,
}

impl Plan {
    fn close(&mut self, pivots: Range<usize>, touched: &[u32]) {
        if pivots.is_empty() {
            return;
        }
        let mut border = touched.to_vec();
        border.retain(|&state| state as usize >= pivots.end);
        border.sort_unstable();
        let index = self.fronts.len() as u32;
        let parent = border.first().map(|&state| &mut self.last_child[state as usize]);
        self.sibling.push(parent.and_then(|last| last.replace(index)));
        self.fronts.push(Front { pivots, border });
    }
}
