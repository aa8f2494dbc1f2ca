//! The equations of a set of transient states, solved stage by stage.

use std::ops::Range;
use std::sync::Arc;

use super::block::{Side, positions};
use super::direct::{elimination_error, weight_spread};
use super::failure::{Attempt, Cause, Failure};
use super::plan::{self, Shape, WideFactors};
use super::report::{Method, Report, Solver};
use super::sparse::SparseRows;
use super::stage::Stage;
use crate::memory::{self, OutOfMemory};
use crate::numeric::{PROMISED_ERROR, Wide};
use crate::threads::Shared;

/// Components of up to this many states share a stage with their small neighbours.
const SMALL_COMPONENT: usize = 32;

/// About the memory that solving takes for each unknown, apart from any fill.
const BYTES_PER_UNKNOWN: usize = 200;

/// An absolute error this many times smaller than an entry is covered by the relative bounds.
const HARMLESS: f64 = 1e14;

/// How accurate a solution has to be.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tolerance {
    /// The relative error to iterate down to.
    pub(crate) target: f64,
    /// The relative error up to which an elimination is trusted without a certificate.
    pub(crate) allowance: f64,
    /// An absolute error that is acceptable besides.
    pub(crate) floor: f64,
}

/// What to solve for, apart from the right-hand side.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) side: Side,
    pub(crate) tolerance: Tolerance,
    /// The groups of unknowns to solve for, as bits. The others count as 0.
    pub(crate) groups: u8,
    /// An earlier solution, for an iteration to start from.
    pub(crate) guess: Option<&'a Solution>,
}

/// A value for each state of the chain: 0 for those that were not solved for.
#[derive(Debug, Clone)]
pub(crate) struct Solution {
    pub(crate) values: Vec<Wide>,
    pub(crate) report: Report,
    /// The absolute error of each entry, beyond the report's relative one. It is within the floor.
    pub(crate) slack: Wide,
}

#[derive(Debug)]
pub(crate) struct System {
    rows: Arc<SparseRows>,
    /// The unknowns, in an order in which no move leads to an earlier component. Everything else
    /// here names a state by its place in this list.
    states: Vec<u32>,
    position: Vec<u32>,
    /// Whether a component begins at each place.
    begins_component: Vec<bool>,
    spans: Vec<Span>,
    solver: Solver,
    /// For the groups that first needed them.
    wide_factors: Shared<(u8, Option<WideFactors>)>,
}

/// Where a stage lies. The stage itself is built when a request first includes it.
#[derive(Debug)]
struct Span {
    range: Range<usize>,
    shape: Shape,
    group: u8,
    stage: Shared<Stage>,
}

/// A solution in floats, with the absolute error of each stage that was solved.
struct Draft {
    x: Vec<f64>,
    report: Report,
    absolute_errors: Vec<(usize, f64)>,
}

impl System {
    /// The system of some components, none of them closed, listed so that moves lead onward. Each
    /// comes with the bit of its group.
    pub(crate) fn new<'a>(
        rows: Arc<SparseRows>,
        components: impl Iterator<Item = (u8, &'a [u32])>,
        solver: Solver,
    ) -> Result<Self, OutOfMemory> {
        let (mut states, mut begins_component) = (Vec::new(), Vec::new());
        let mut spans: Vec<Span> = Vec::new();
        for (group, members) in components {
            let range = states.len()..states.len() + members.len();
            let is_small = members.len() <= SMALL_COMPONENT;
            let shape = if is_small { Shape::ManySmall } else { Shape::OneLarge };
            let has_room = |span: &&mut Span| {
                (span.shape, span.group) == (shape, group)
                    && span.range.len() < plan::longest_run(solver)
            };
            match spans.last_mut().filter(|span| is_small && has_room(span)) {
                Some(span) => span.range.end = range.end,
                None => spans.push(Span { range, shape, group, stage: Shared::new() }),
            }
            states.extend_from_slice(members);
            begins_component.push(true);
            begins_component.resize(states.len(), false);
        }
        memory::check(states.len() + rows.stored_count() / 32, BYTES_PER_UNKNOWN)?;
        let (position, wide_factors) = (positions(&states, rows.len()), Shared::new());
        Ok(Self { rows, states, position, begins_component, spans, solver, wide_factors })
    }

    /// Solves for a right-hand side with no negative entry, given in the units of the weights.
    pub(crate) fn solve(
        &self,
        request: Request,
        rhs: impl Fn(usize) -> Wide,
    ) -> Result<Solution, Failure> {
        let mut ordered = vec![Wide::ZERO; self.states.len()];
        for place in self.spans(request.groups).flat_map(|span| span.range.clone()) {
            ordered[place] = rhs(self.states[place] as usize);
        }
        self.solve_in_floats(request, &ordered).or_else(|mut failure| {
            match self.solve_wide(request, &ordered) {
                Some(Ok(solution)) => return Ok(solution),
                Some(Err(cause)) => failure.add(Attempt { method: Method::WideElimination, cause }),
                None => {}
            }
            Err(failure)
        })
    }

    fn spans(&self, groups: u8) -> impl DoubleEndedIterator<Item = &Span> {
        self.spans.iter().filter(move |span| span.group & groups != 0)
    }

    fn stage<'a>(&self, span: &'a Span) -> &'a Stage {
        let (order, range) = ((&self.states[..], &self.position[..]), span.range.clone());
        span.stage.get_or_init(|| Stage::new(&self.rows, order, range, span.shape, self.solver))
    }

    fn solve_in_floats(&self, request: Request, rhs: &[Wide]) -> Result<Solution, Failure> {
        let unit = rhs.iter().copied().fold(Wide::ZERO, Wide::max).magnitude();
        let draft = self.run_stages(request, rhs, unit)?;
        let slack = self.slack(request, rhs, &draft)?;
        let Draft { x, report, .. } = draft;
        let Tolerance { allowance, floor, .. } = request.tolerance;
        let cause = if !slack.is_finite() || unit * slack > Wide::from(floor) {
            // The bound on what an elimination loses to underflow is crude, and a certificate needs none.
            if slack.is_finite() && floor > 0.0 && allowance > 0.0 && !report.certified {
                let tolerance = Tolerance { allowance: 0.0, ..request.tolerance };
                return self.solve_in_floats(Request { tolerance, ..request }, rhs);
            }
            Cause::OutOfRange
        } else if report.error_bound > PROMISED_ERROR {
            Cause::Rounding
        } else {
            let values = self.by_state(&self.states, x.iter().map(|&value| unit * value.max(0.0)));
            return Ok(Solution { values, report, slack: unit * slack });
        };
        Err(Failure::new(self.states.len(), report.methods, cause))
    }

    fn run_stages(&self, request: Request, rhs: &[Wide], unit: Wide) -> Result<Draft, Failure> {
        let Request { side, tolerance, groups, guess } = request;
        let roundings = || self.spans(groups).map(|span| self.stage(span).rounding());
        // Rounding adds up along a long chain, so there even elimination has to prove itself.
        let verify = roundings().sum::<f64>() > tolerance.allowance;
        let certifying = roundings().filter(|&rounding| verify || rounding == 0.0).count();
        let target = (tolerance.target / certifying.max(1) as f64).max(2e-14);

        // A positive number is never rounded to 0, so a right-hand side of zeros is exact.
        let positive = |value: f64| value.max(crate::numeric::UNDERFLOW);
        let scaled =
            |value: Wide| if value.is_zero() { 0.0 } else { positive((value / unit).to_f64()) };
        let product = |weight: f64, x: f64| if x <= 0.0 { 0.0 } else { positive(weight * x) };
        let x = rhs.iter().map(|&value| scaled(value)).collect();
        let mut draft = Draft { x, report: Report::default(), absolute_errors: Vec::new() };
        let (whole_rhs, mut support) = (rhs, None);
        let mut solve = |(index, span): (usize, &Span)| {
            let (stage, x) = (self.stage(span), &mut draft.x);
            let mut rhs = [&x[span.range.clone()], &[0.0]].concat();
            for link in stage.onward.iter().filter(|_| side == Side::Plain) {
                rhs[link.from as usize] += product(link.weight, x[link.to as usize]);
            }
            if rhs.iter().all(|&entry| entry == 0.0) {
                return Ok(());
            }
            let guess: Option<Vec<f64>> = guess.map(|guess| {
                let states = self.states[span.range.clone()].iter();
                states.map(|&state| scaled(guess.values[state as usize])).chain([0.0]).collect()
            });
            let mut part = stage.solve(side, (&rhs, guess.as_deref()), target, verify)?;
            // Iterating on several components at once leaves noise in those whose solution is 0.
            if span.shape == Shape::ManySmall && stage.rounding() == 0.0 {
                let is_positive = &support.get_or_insert_with(|| self.support(side, whole_rhs))
                    [span.range.clone()];
                part.values
                    .iter_mut()
                    .zip(is_positive)
                    .for_each(|(value, &is_positive)| *value *= f64::from(is_positive));
            }
            x[span.range.clone()].copy_from_slice(&part.values[..span.range.len()]);
            for link in stage.onward.iter().filter(|_| side == Side::Transposed) {
                x[link.to as usize] += product(link.weight, part.values[link.from as usize]);
            }
            draft.absolute_errors.push((index, stage.absolute_error(side, &rhs, &part)?));
            draft.report.methods.insert(part.method);
            draft.report.error_bound += part.error;
            draft.report.certified &= part.certified;
            Ok(())
        };
        let mut spans = self.spans.iter().enumerate().filter(|(_, span)| span.group & groups != 0);
        match side {
            Side::Plain => spans.rev().try_for_each(&mut solve)?,
            Side::Transposed => spans.try_for_each(&mut solve)?,
        }
        for span in self.spans(!groups) {
            draft.x[span.range.clone()].fill(0.0);
        }
        Ok(draft)
    }

    /// The absolute error of a draft: 0, unless some entry is so small that underflow matters to it.
    fn slack(&self, request: Request, rhs: &[Wide], draft: &Draft) -> Result<f64, Failure> {
        let (mut slack, mut support, mut first_spoilt) = (0.0, None, None);
        for &(index, error) in &draft.absolute_errors {
            let mut is_spoilt = |place: usize| {
                let is_safe = draft.x[place] >= HARMLESS * error && draft.x[place].is_finite();
                !is_safe && support.get_or_insert_with(|| self.support(request.side, rhs))[place]
            };
            if self.spans[index].range.clone().any(&mut is_spoilt) {
                slack += error;
                let flows_on = !self.stage(&self.spans[index]).onward.is_empty();
                first_spoilt = first_spoilt.or(flows_on.then_some(index));
            }
        }
        // Earlier stages average the error of a plain solution. A transposed one's flows on, and
        // gathers wherever walks stay long.
        let Some(first) = first_spoilt.filter(|_| request.side == Side::Transposed) else {
            return Ok(slack);
        };
        let mut gain: f64 = 1.0;
        for span in self.spans[first + 1..].iter().filter(|span| span.group & request.groups != 0) {
            gain = gain.max(self.stage(span).longest_stay()? * self.states.len() as f64);
        }
        let totals = self.spans(request.groups).flat_map(|span| self.stage(span).totals());
        let spread =
            if gain > 1.0 { weight_spread(&totals.copied().collect::<Vec<_>>()) } else { 1.0 };
        Ok(slack * gain * spread)
    }

    /// Which entries of the solution are positive, as the graph shows.
    fn support(&self, side: Side, rhs: &[Wide]) -> Vec<bool> {
        let mut positive: Vec<bool> = rhs.iter().map(|entry| !entry.is_zero()).collect();
        let mut components = Vec::new();
        self.begins_component.chunk_by(|_, &begins| !begins).fold(0, |start, members| {
            components.push(start..start + members.len());
            start + members.len()
        });
        let successors = |members: Range<usize>| {
            let targets =
                self.states[members].iter().flat_map(|&state| self.rows.targets(state as usize));
            targets.map(|&to| self.position[to as usize] as usize).filter(|&to| to < rhs.len())
        };
        if side == Side::Plain {
            components.reverse();
        }
        for members in components {
            let is_fed = side == Side::Plain && successors(members.clone()).any(|to| positive[to]);
            if is_fed || positive[members.clone()].contains(&true) {
                positive[members.clone()].fill(true);
                if side == Side::Transposed {
                    successors(members).for_each(|to| positive[to] = true);
                }
            }
        }
        positive
    }

    /// `None` if the solver may not eliminate.
    fn solve_wide(&self, request: Request, rhs: &[Wide]) -> Option<Result<Solution, Cause>> {
        let factorise = || {
            let states =
                self.spans(request.groups).flat_map(|span| &self.states[span.range.clone()]);
            plan::wide_elimination(&self.rows, &states.copied().collect::<Vec<_>>(), self.solver)
        };
        let (groups, kept) = self.wide_factors.get_or_init(|| (request.groups, factorise()));
        let fresh = (*groups != request.groups).then(factorise);
        let factors = fresh.as_ref().unwrap_or(kept).as_ref()?.as_ref().map_err(|cause| *cause);
        Some(factors.and_then(|(order, factors)| {
            let moves = order.iter().map(|&state| self.rows.targets(state as usize).len()).sum();
            let error = elimination_error(order.len(), moves);
            if error > PROMISED_ERROR {
                return Err(Cause::Rounding);
            }
            let ordered = order.iter().map(|&state| rhs[self.position[state as usize] as usize]);
            let mut x: Vec<Wide> = ordered.chain([Wide::ZERO]).collect();
            factors.solve(request.side, &mut x);
            let report = Report::of_elimination(Method::WideElimination, error);
            Ok(Solution { values: self.by_state(order, x.into_iter()), report, slack: Wide::ZERO })
        }))
    }

    fn by_state(&self, states: &[u32], values: impl Iterator<Item = Wide>) -> Vec<Wide> {
        let mut all = vec![Wide::ZERO; self.position.len()];
        states.iter().zip(values).for_each(|(&state, value)| all[state as usize] = value);
        all
    }
}
