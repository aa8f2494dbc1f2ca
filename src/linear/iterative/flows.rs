//! A chain as the flows between its states, and the coarser chains that pairing states gives.
//!
//! If a walk visits state `i` about `y[i]` times, then `y[i]` times a move's chance flows along it.
//! Merging states adds up their flows, and drops those between them. Nothing is subtracted, so a
//! coarse chain keeps its digits however stiff the fine one is.

use std::borrow::Cow;
use std::ops::Range;

use crate::linear::block::{Block, positions};
use crate::linear::direct::FrontFactors;
use crate::linear::sparse::SparseRows;
use crate::numeric::Number;

/// How many times states are paired from one level to the next.
const PAIRINGS: usize = 3;

/// A state is paired only with a neighbour at least this strong, as a share of its strongest.
const STRONG: f64 = 0.5;

/// In place of an aggregate, for a state that has no neighbour.
pub(super) const ALONE: u32 = u32::MAX;

/// The flows to a neighbour and from it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Link {
    pub(super) to: u32,
    pub(super) out: f64,
    pub(super) back: f64,
}

/// Every link is listed at both of its ends.
#[derive(Debug, Clone)]
pub(super) struct Flows {
    offsets: Vec<u32>,
    links: Vec<Link>,
    /// Each state's flow to pinned states.
    pub(super) exits: Vec<f64>,
}

impl Flows {
    /// The chances of a block's moves, with its free states in the order that is returned too. That is
    /// breadth first, so that neighbours lie close together however the states were numbered.
    pub(super) fn of_block(block: &Block) -> Option<(Self, Vec<u32>)> {
        let order = breadth_first(block);
        let place = positions(&order, block.len());
        let inverse_pivots = (0..block.len())
            .map(|s| if block.pinned[s] { Some(0.0) } else { block.pivot(s).inverse() });
        let inverse_pivots: Vec<f64> = inverse_pivots.collect::<Option<_>>()?;
        let entering = &block.transposed().rows;
        let mut builder = Builder::new(order.len(), 2 * block.rows.entry_count());
        for state in order.iter().map(|&state| state as usize) {
            let mut exit = 0.0;
            for (to, weight) in block.moves(state) {
                match place[to] {
                    ALONE => exit += weight * inverse_pivots[state],
                    to => builder.add(Link { to, out: weight * inverse_pivots[state], back: 0.0 }),
                }
            }
            for (from, weight) in entering.moves(state) {
                builder.add(Link {
                    to: place[from],
                    out: 0.0,
                    back: weight * inverse_pivots[from],
                });
            }
            builder.end_state(exit);
        }
        Some((builder.flows, order))
    }

    pub(super) fn len(&self) -> usize {
        self.exits.len()
    }

    pub(super) fn link_count(&self) -> usize {
        self.links.len()
    }

    #[inline]
    fn range(&self, state: usize) -> Range<usize> {
        self.offsets[state] as usize..self.offsets[state + 1] as usize
    }

    #[inline]
    pub(super) fn links(&self, state: usize) -> &[Link] {
        &self.links[self.range(state)]
    }

    /// Each state's total flow out.
    pub(super) fn outflows(&self) -> Vec<f64> {
        let outflow =
            |state| self.links(state).iter().fold(self.exits[state], |sum, link| sum + link.out);
        (0..self.len()).map(outflow).collect()
    }

    /// Multiplies the flow from `i` to `j` by `visits[i]`.
    pub(super) fn scale(&mut self, visits: &[f64]) {
        for (state, &own) in visits.iter().enumerate() {
            let range = self.range(state);
            for link in &mut self.links[range] {
                (link.out, link.back) = (link.out * own, link.back * visits[link.to as usize]);
            }
            self.exits[state] *= own;
        }
    }

    /// The chain whose equations hold for values in units of `sizes`. Where the sizes fall short of
    /// what their neighbours imply, it is only close to that.
    pub(super) fn in_units(&mut self, sizes: &[f64]) {
        for (state, &own) in sizes.iter().enumerate() {
            let (range, mut exit) = (self.range(state), self.exits[state]);
            for link in &mut self.links[range] {
                let ratio = sizes[link.to as usize] / own;
                exit += link.out * (1.0 - ratio);
                (link.out, link.back) = (link.out * ratio, link.back / ratio);
            }
            self.exits[state] = exit.max(0.0);
        }
    }

    /// Gauss-Seidel sweeps, there and back, towards the visits that balance these flows and `sources`.
    pub(super) fn balance(&self, sources: &[f64], visits: &mut [f64], sweeps: usize) {
        let outflows = self.outflows();
        let mut update = |state: usize| {
            let inflow = self.links(state).iter().map(|link| link.back * visits[link.to as usize]);
            visits[state] = inflow.fold(sources[state], |sum, flow| sum + flow) / outflows[state];
        };
        for _ in 0..sweeps {
            (0..self.len()).for_each(&mut update);
            (0..self.len()).rev().for_each(&mut update);
        }
    }

    /// The next level, with each state's aggregate there.
    pub(super) fn coarsened(&self) -> (Self, Vec<u32>) {
        let (mut coarse, mut aggregates) = self.paired();
        for _ in 1..PAIRINGS {
            let pairs;
            (coarse, pairs) = coarse.paired_keeping_all();
            aggregates.iter_mut().filter(|a| **a != ALONE).for_each(|a| *a = pairs[*a as usize]);
        }
        (coarse, aggregates)
    }

    fn paired(&self) -> (Self, Vec<u32>) {
        self.merged(self.pairs(false))
    }

    fn paired_keeping_all(&self) -> (Self, Vec<u32>) {
        self.merged(self.pairs(true))
    }

    /// Pairs each state with its strongest free neighbour if that is strong enough, and otherwise adds
    /// it to the aggregate of its strongest. Returns the aggregates, and how many there are.
    fn pairs(&self, keeps_loners: bool) -> (Vec<u32>, usize) {
        let (mut aggregates, mut count) = (vec![ALONE; self.len()], 0);
        for state in 0..self.len() {
            if aggregates[state] != ALONE {
                continue;
            }
            let (mut strongest, mut free) = ((0.0, state), (0.0, state));
            for link in self.links(state) {
                let candidate = (link.out + link.back, link.to as usize);
                strongest = if candidate.0 > strongest.0 { candidate } else { strongest };
                free = if candidate.0 > free.0 && aggregates[candidate.1] == ALONE {
                    candidate
                } else {
                    free
                };
            }
            if free.0 < STRONG * strongest.0 {
                aggregates[state] = aggregates[strongest.1];
            } else if keeps_loners || free.1 != state {
                (aggregates[state], aggregates[free.1]) = (count, count);
                count += 1;
            }
        }
        (aggregates, count as usize)
    }

    fn merged(&self, (aggregates, count): (Vec<u32>, usize)) -> (Self, Vec<u32>) {
        // Each aggregate's members, as a linked list.
        let (mut first, mut next) = (vec![ALONE; count], vec![ALONE; self.len()]);
        for (state, &aggregate) in aggregates.iter().enumerate().rev().filter(|(_, a)| **a != ALONE)
        {
            next[state] = std::mem::replace(&mut first[aggregate as usize], state as u32);
        }
        let mut builder = Builder::new(count, self.links.len());
        for (aggregate, &first) in (0..).zip(&first) {
            let (mut member, mut exit) = (first, 0.0);
            while member != ALONE {
                exit += self.exits[member as usize];
                for link in self.links(member as usize) {
                    let to = aggregates[link.to as usize];
                    if to != aggregate && to != ALONE {
                        builder.add(Link { to, ..*link });
                    }
                }
                member = next[member as usize];
            }
            builder.end_state(exit);
        }
        (builder.flows, aggregates)
    }

    /// The factors of a chain small enough to eliminate. Its vectors have one entry more, which is 0.
    pub(super) fn factorised(&self) -> Option<FrontFactors> {
        let row = |state| {
            let links = if state < self.len() { self.links(state) } else { &[] };
            let exit = self.exits.get(state).map(|&exit| (self.len(), exit));
            links.iter().map(|link| (link.to as usize, link.out)).chain(exit)
        };
        let rows = SparseRows::from_fn(self.len() + 1, row).ok()?;
        let pinned = (0..=self.len()).map(|state| state == self.len()).collect();
        FrontFactors::dense(&Block::new(Cow::Owned(rows), pinned))
    }
}

fn breadth_first(block: &Block) -> Vec<u32> {
    let (mut is_seen, mut order, mut done) =
        (block.pinned.clone(), Vec::with_capacity(block.len()), 0);
    let entering = &block.transposed().rows;
    for root in 0..block.len() as u32 {
        let mut is_new = |state: &u32| !std::mem::replace(&mut is_seen[*state as usize], true);
        order.extend(Some(root).filter(&mut is_new));
        while let Some(&state) = order.get(done) {
            let neighbours =
                block.rows.targets(state as usize).iter().chain(entering.targets(state as usize));
            order.extend(neighbours.copied().filter(&mut is_new));
            done += 1;
        }
    }
    order
}

/// Builds flows state by state, adding up the links to one neighbour.
struct Builder {
    flows: Flows,
    /// For each neighbour, 1 more than the place of the latest link to it.
    latest: Vec<u32>,
    first_link: u32,
}

impl Builder {
    fn new(states: usize, links: usize) -> Self {
        let (mut offsets, exits) = (Vec::with_capacity(states + 1), Vec::with_capacity(states));
        offsets.push(0);
        Self {
            flows: Flows { offsets, links: Vec::with_capacity(links), exits },
            latest: vec![0; states],
            first_link: 0,
        }
    }

    #[inline(always)]
    fn add(&mut self, link: Link) {
        let (links, latest) = (&mut self.flows.links, &mut self.latest[link.to as usize]);
        if *latest > self.first_link {
            let known = &mut links[*latest as usize - 1];
            (known.out, known.back) = (known.out + link.out, known.back + link.back);
        } else {
            links.push(link);
            *latest = links.len() as u32;
        }
    }

    #[inline]
    fn end_state(&mut self, exit: f64) {
        self.first_link = self.flows.links.len() as u32;
        self.flows.offsets.push(self.first_link);
        self.flows.exits.push(exit);
    }
}
