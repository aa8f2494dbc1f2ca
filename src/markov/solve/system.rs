//! The equations of a set of transient states, solved stage by stage.

use std::ops::Range;

use super::arithmetic::WideFloats;
use super::block::{Block, Side, positions};
use super::certificate::SMALLEST_CERTIFIED;
use super::fronts::Link;
use super::ordering::order_for_rows;
use super::row_factors::RowFactors;
use super::rows::Fill;
use super::stage::{Shape, Stage};
use super::vector::largest;
use super::{PROMISED_ERROR, Wide, elimination_error, lost_to_underflow, weight_spread};
use crate::markov::sum::sum;
use crate::markov::{Chain, MarkovError, Method, Report, Solver, TransitionMatrix};
use crate::threads::Shared;

/// Components of up to this many states share a stage with their small neighbours.
const SMALL_COMPONENT: usize = 32;

/// The most multiplications of an elimination in wide floats: about half a minute.
const MAX_WIDE_WORK: f64 = 3e9;

/// How accurate a solution has to be.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Need {
    /// The relative error to iterate down to.
    pub(crate) tolerance: f64,
    /// The relative error up to which an elimination is trusted without a certificate.
    pub(crate) allowance: f64,
    /// An absolute error that is harmless.
    pub(crate) floor: f64,
}

/// A value for each state of the chain: 0 for those that are not unknowns.
#[derive(Debug, Clone)]
pub(crate) struct Solution {
    pub(crate) values: Vec<Wide>,
    pub(crate) report: Report,
    /// Whether some entries are right only to the floor.
    pub(crate) is_floored: bool,
}

#[derive(Debug)]
pub(crate) struct System {
    /// The unknowns, in an order in which no move leads to an earlier component. Everything else
    /// here names a state by its place in this list.
    states: Vec<u32>,
    position: Vec<u32>,
    component_sizes: Vec<u32>,
    stages: Vec<Placed>,
    solver: Solver,
    /// Each unknown's total weight.
    totals: Vec<f64>,
    /// The most steps that a walk is expected to spend among the unknowns.
    longest_stay: Shared<Option<f64>>,
    wide: Shared<Option<(Vec<u32>, RowFactors<Wide>)>>,
}

#[derive(Debug)]
struct Placed {
    range: Range<usize>,
    stage: Stage,
    /// Its moves into later stages, from its own numbering.
    onward: Vec<Link>,
}

/// A solution in floats, before the check for underflow.
struct Run {
    x: Vec<f64>,
    report: Report,
    /// The absolute error that certificates allow in the smallest entries.
    uncovered: f64,
}

impl System {
    /// Factorises the given components, none of them closed, listed so that moves lead onward.
    pub(crate) fn new<'a>(
        matrix: &TransitionMatrix,
        components: impl Iterator<Item = &'a [u32]>,
        solver: Solver,
    ) -> Self {
        let (mut states, mut component_sizes) = (Vec::new(), Vec::new());
        let mut ranges: Vec<(Range<usize>, Shape)> = Vec::new();
        for members in components {
            let range = states.len()..states.len() + members.len();
            let is_small = members.len() <= SMALL_COMPONENT;
            match ranges.last_mut() {
                Some((run, Shape::ManySmall))
                    if is_small && run.len() < Stage::longest_run(solver) =>
                {
                    run.end = range.end
                }
                _ => {
                    ranges.push((range, if is_small { Shape::ManySmall } else { Shape::OneLarge }))
                }
            }
            states.extend_from_slice(members);
            component_sizes.push(members.len() as u32);
        }
        let position = positions(&states, matrix.state_count());
        let place = |(range, shape): (Range<usize>, Shape)| {
            let members = &states[range.clone()];
            let block = Block::extract(matrix, members, |to| position[to] as usize - range.start);
            let mut onward = Vec::new();
            for (&state, from) in members.iter().zip(0..).filter(|_| range.end < states.len()) {
                let moves = matrix.transitions(state as usize).into_iter();
                let links = moves.map(|(to, weight)| Link { from, to: position[to], weight });
                onward.extend(
                    links.filter(|link| (range.end..states.len()).contains(&(link.to as usize))),
                );
            }
            Placed { range, stage: Stage::new(block, shape, solver), onward }
        };
        let stages = ranges.into_iter().map(place).collect();
        let totals = states.iter().map(|&state| matrix.totals()[state as usize]).collect();
        let (longest_stay, wide) = Default::default();
        Self { states, position, component_sizes, stages, solver, totals, longest_stay, wide }
    }

    /// The sum of the weights of all the unknowns' moves.
    pub(crate) fn total_weight(&self) -> f64 {
        sum(&self.totals)
    }

    /// Solves for a right-hand side with no negative entry, given in the units of the weights.
    pub(crate) fn solve(
        &self,
        matrix: &TransitionMatrix,
        side: Side,
        load: impl Fn(usize) -> Wide,
        need: Need,
    ) -> Result<Solution, MarkovError> {
        let load: Vec<Wide> = self.states.iter().map(|&state| load(state as usize)).collect();
        let solution = self.solve_in_floats(matrix, side, &load, need);
        let solution = solution.or_else(|| self.solve_wide(matrix, side, &load));
        let solution = solution.filter(|solution| solution.report.error_bound <= PROMISED_ERROR);
        solution.ok_or(MarkovError::Unsolved { states: self.states.len(), solver: self.solver })
    }

    fn solve_in_floats(
        &self,
        matrix: &TransitionMatrix,
        side: Side,
        load: &[Wide],
        need: Need,
    ) -> Option<Solution> {
        let unit = load.iter().copied().fold(Wide::ZERO, Wide::max).magnitude();
        let scaled: Vec<f64> = load.iter().map(|&load| (load / unit).to_f64()).collect();
        let run = self.run_stages(side, scaled.clone(), need)?;
        let x = &run.x;

        // A load in every state bounds the stay at once, which saves a solve.
        let steps_per_load =
            largest(self.totals.iter().zip(&scaled).map(|(total, load)| total / load));
        let longest_stay = match steps_per_load * largest(x.iter().copied()) {
            stay if side == Side::Ahead && stay < 1e100 => stay,
            _ => self.longest_stay()?,
        };
        let uncovered = match side {
            Side::Ahead => run.uncovered,
            Side::Inflow => {
                run.uncovered * longest_stay * weight_spread(&self.totals) * x.len() as f64
            }
        };
        let lost =
            lost_to_underflow(&self.totals, longest_stay, largest(x.iter().copied())) + uncovered;
        let is_spoilt = |value: &f64| value.is_nan() || *value < 1e14 * lost;
        let is_floored = x.iter().any(is_spoilt)
            && x.iter()
                .zip(self.support(matrix, side, load))
                .any(|(x, positive)| positive && is_spoilt(x));
        if !lost.is_finite() || is_floored && unit * lost > Wide::from(need.floor) {
            return None;
        }
        let values = self.by_state(&self.states, x.iter().map(|&value| unit * value.max(0.0)));
        Some(Solution { values, report: run.report, is_floored })
    }

    fn longest_stay(&self) -> Option<f64> {
        *self.longest_stay.get_or_init(|| {
            let rough = Need { tolerance: 1e-2, allowance: 1e-2, floor: 0.0 };
            Some(largest(self.run_stages(Side::Ahead, self.totals.clone(), rough)?.x))
        })
    }

    fn run_stages(&self, side: Side, mut x: Vec<f64>, need: Need) -> Option<Run> {
        // Rounding adds up along a long chain, so there even elimination has to prove itself.
        let verify =
            self.stages.iter().map(|placed| placed.stage.rounding()).sum::<f64>() > need.allowance;
        let certifying =
            self.stages.iter().filter(|placed| verify || placed.stage.rounding() == 0.0);
        let tolerance = (need.tolerance / certifying.count().max(1) as f64).max(2e-14);
        let (mut report, mut uncovered) = (Report::default(), 0.0);
        let mut solve = |Placed { range, stage, onward }: &Placed| {
            let mut load = Vec::with_capacity(range.len() + 1);
            load.extend_from_slice(&x[range.clone()]);
            load.push(0.0);
            for link in onward.iter().filter(|_| side == Side::Ahead) {
                load[link.from as usize] += link.weight * x[link.to as usize];
            }
            let part = stage.solve(side, &load, Need { tolerance, ..need }, verify)?;
            x[range.clone()].copy_from_slice(&part.values[..range.len()]);
            for link in onward.iter().filter(|_| side == Side::Inflow) {
                x[link.to as usize] += link.weight * part.values[link.from as usize];
            }
            report.methods.insert(part.method);
            report.error_bound += part.error;
            report.certified &= part.certified;
            uncovered += if part.certified { part.error * SMALLEST_CERTIFIED } else { 0.0 };
            Some(())
        };
        match side {
            Side::Ahead => self.stages.iter().rev().try_for_each(&mut solve)?,
            Side::Inflow => self.stages.iter().try_for_each(&mut solve)?,
        }
        Some(Run { x, report, uncovered })
    }

    /// Which entries of the solution are positive, as the graph shows.
    fn support(&self, matrix: &TransitionMatrix, side: Side, load: &[Wide]) -> Vec<bool> {
        let mut positive: Vec<bool> = load.iter().map(|load| !load.is_zero()).collect();
        let mut components = Vec::with_capacity(self.component_sizes.len());
        self.component_sizes.iter().fold(0, |start, &size| {
            components.push(start..start + size as usize);
            start + size as usize
        });
        let successors = |members: Range<usize>| {
            let targets =
                self.states[members].iter().flat_map(|&state| matrix.row(state as usize).0);
            targets.map(|&to| self.position[to as usize] as usize).filter(|&to| to < load.len())
        };
        if side == Side::Ahead {
            components.reverse();
        }
        for members in components {
            let is_fed = side == Side::Ahead && successors(members.clone()).any(|to| positive[to]);
            if is_fed || positive[members.clone()].contains(&true) {
                positive[members.clone()].fill(true);
                if side == Side::Inflow {
                    successors(members).for_each(|to| positive[to] = true);
                }
            }
        }
        positive
    }

    /// The fallback for chains whose chances or times leave the range of `f64`.
    fn solve_wide(&self, matrix: &TransitionMatrix, side: Side, load: &[Wide]) -> Option<Solution> {
        if !matches!(self.solver, Solver::Auto | Solver::Elimination) {
            return None;
        }
        let factorised = self.wide.get_or_init(|| {
            let (order, work) = order_for_rows(matrix, &self.states)?;
            let block = (work <= MAX_WIDE_WORK).then(|| Block::of_states(matrix, &order))?;
            Some((order, RowFactors::new(&WideFloats, &block, Wide::from, Fill::ANY)?))
        });
        let (order, factors) = factorised.as_ref()?;
        let ordered = order.iter().map(|&state| load[self.position[state as usize] as usize]);
        let mut x: Vec<Wide> = ordered.chain([Wide::ZERO]).collect();
        factors.solve(&WideFloats, side, &mut x);
        let moves = order.iter().map(|&state| matrix.row(state as usize).0.len()).sum();
        let report =
            Report::of_elimination(Method::WideElimination, elimination_error(order.len(), moves));
        Some(Solution { values: self.by_state(order, x.into_iter()), report, is_floored: false })
    }

    fn by_state(&self, states: &[u32], values: impl Iterator<Item = Wide>) -> Vec<Wide> {
        let mut all = vec![Wide::ZERO; self.position.len()];
        states.iter().zip(values).for_each(|(&state, value)| all[state as usize] = value);
        all
    }
}
