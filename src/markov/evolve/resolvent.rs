//! `K = (I + γA)⁻¹`, where `A` takes a distribution to what it loses in a unit of time.
//!
//! That is the same chain with one more exit from every state, so its solves subtract nothing. If play
//! repeats itself with some period, the unit of time is one period: the chain is given a phase, and
//! only the first takes time.

use std::borrow::Cow;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::evolution::Evolution;
use crate::graph::Components;
use crate::linear::{Block, Refiner, Side, SparseRows};

/// About how many solves one shift serves.
const SOLVES_PER_SHIFT: usize = 40;

/// The phases may multiply the states by this much, or make this many of a few.
const MOST_COPIES: usize = 4;
const FEW_STATES: usize = 100_000;

#[derive(Debug)]
pub(super) struct Resolvent {
    /// The states with their phases, listed so that moves lead onward, and then one for all others.
    rows: SparseRows,
    /// The states that take time: each one's row, and its state in the evolution.
    pub(super) timed: Vec<(u32, u32)>,
    shift: Option<f64>,
    /// With the shift that it solves for.
    solver: Option<(f64, Refiner)>,
}

impl Resolvent {
    /// For the first `moving` states of `evolution`, as far as `distribution` can reach them.
    pub(super) fn new(
        evolution: &Evolution,
        moving: usize,
        distribution: &[f64],
        period: u32,
    ) -> Option<Self> {
        let (all, timed) = (&*evolution.matrix.rows, evolution.len());
        let roots =
            (0..moving as u32).filter(|&state| period == 1 || distribution[state as usize] > 0.0);
        let mut phased: IndexSet<(u32, u32), FixedState> = roots.map(|state| (state, 0)).collect();
        let next = |(state, phase): (u32, u32)| {
            let phase = if (state as usize) < timed { (phase + 1) % period } else { phase };
            let stay = all.targets(state as usize).is_empty().then_some((state as usize, 1.0));
            let is_followed = move |to: usize| !(moving..timed).contains(&to);
            // Totals near 1 keep the solves within range. A power of two changes no digit.
            let unit = libm::scalbn(1.0, libm::ilogb(all.totals()[state as usize]));
            let moves = all.moves(state as usize).map(move |(to, weight)| (to, weight / unit));
            moves
                .chain(stay)
                .map(move |(to, weight)| (is_followed(to).then_some((to as u32, phase)), weight))
        };
        let mut done = 0;
        while let Some(&at) = phased
            .get_index(done)
            .filter(|_| phased.len() <= FEW_STATES.max(MOST_COPIES * all.len()))
        {
            next(at).filter_map(|(to, _)| to).for_each(|to| _ = phased.insert(to));
            done += 1;
        }
        (done == phased.len()).then_some(())?;
        phased.sort_unstable();
        let index =
            |to: Option<(u32, u32)>| to.and_then(|to| phased.get_index_of(&to)).unwrap_or(done);
        let row = |at: usize| {
            phased
                .get_index(at)
                .into_iter()
                .flat_map(|&at| next(at))
                .map(|(to, weight)| (index(to), weight))
        };
        let rows = SparseRows::from_fn(done + 1, row).ok()?;

        let components = Components::new(done + 1, 0..done, |at| rows.targets(at));
        let order: Vec<u32> =
            components.iter().rev().flatten().copied().filter(|&at| at as usize != done).collect();
        let timed = (0..).zip(&order).filter_map(|(row, &at)| {
            let (state, phase) = phased[at as usize];
            (phase == 0 && (state as usize) < timed).then_some((row, state))
        });
        Some(Self {
            rows: Block::of_states(&rows, &order).rows.into_owned(),
            timed: timed.collect(),
            shift: None,
            solver: None,
        })
    }

    /// How many rows there are, with the last.
    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn shift(&self) -> Option<f64> {
        self.shift
    }

    /// The equations for the shift `γ`.
    pub(super) fn rows_for(&self, shift: f64) -> Option<SparseRows> {
        let (outside, mut exits) = (self.len() - 1, vec![0.0; self.len()]);
        self.timed
            .iter()
            .for_each(|&(row, _)| exits[row as usize] = self.total(row as usize) / shift);
        SparseRows::from_fn(self.len(), |row| self.rows.moves(row).chain([(outside, exits[row])]))
            .ok()
    }

    pub(super) fn total(&self, row: usize) -> f64 {
        self.rows.totals()[row]
    }

    pub(super) fn set_shift(&mut self, shift: f64) {
        self.shift = Some(shift);
    }

    pub(super) fn rest(&mut self) {
        self.solver = None;
    }

    fn refiner(&mut self, shift: f64) -> Option<&mut Refiner> {
        if self.solver.as_ref().is_none_or(|solver| solver.0 != shift) {
            let pinned = (0..self.len()).map(|row| row == self.len() - 1).collect();
            let block = Block::new(Cow::Owned(self.rows_for(shift)?), pinned);
            let refiner = match self.solver.take() {
                Some((_, refiner)) => refiner.with_weights(block),
                None => Refiner::new(block, SOLVES_PER_SHIFT),
            };
            self.solver = Some((shift, refiner));
        }
        self.solver.as_mut().map(|solver| &mut solver.1)
    }

    /// `K` times a vector over the timed states, with the `norm` of its residual over all rows. That
    /// is aimed at `tolerance`, and a residual of `shape` has a norm of about 1.
    pub(super) fn apply(
        &mut self,
        vector: impl Iterator<Item = f64>,
        (shape, tolerance): (&[f64], f64),
        norm: impl Fn(&dyn Fn(usize) -> f64) -> f64,
    ) -> Option<(Vec<f64>, f64)> {
        let mut rhs = vec![0.0; self.len()];
        self.timed.iter().zip(vector).for_each(|(&(row, _), entry)| rhs[row as usize] = entry);
        let shift = self.shift?;
        let refiner = self.refiner(shift)?;
        let (x, error) = refiner.solve(Side::Transposed, &rhs, (shape, tolerance), norm).ok()?;
        let value =
            |&(row, _): &(u32, u32)| x[row as usize] * (self.rows.totals()[row as usize] / shift);
        error.is_finite().then(|| (self.timed.iter().map(value).collect(), error))
    }
}
