//! A problem's equations, with the solutions that several questions share.

use std::sync::{Arc, Mutex, PoisonError};

use crate::linear::{Cause, Failure, Report, Request, Side, Solution, Solver, System, Tolerance};
use crate::markov::error::MarkovError;
use crate::markov::model::{Fate, Problem, Scope};
use crate::numeric::{PROMISED_ERROR, PROMISED_FLOOR, Wide};
use crate::threads::Shared;

/// For a solution that is itself the answer.
pub(crate) const DIRECT: Tolerance =
    Tolerance { target: 0.2 * PROMISED_ERROR, allowance: 0.78 * PROMISED_ERROR, floor: 0.0 };

/// For one that is promised only down to the floor.
pub(crate) const FLOORED: Tolerance = Tolerance { floor: PROMISED_FLOOR, ..DIRECT };

/// For one whose error counts up to three times in the answer.
pub(crate) const STRICT: Tolerance =
    Tolerance { target: 0.1 * PROMISED_ERROR, allowance: 0.2 * PROMISED_ERROR, floor: 0.0 };

/// The groups of unknowns. No move leads to an earlier one.
const GROUPS: [(Scope, Fate); 6] = [
    (Scope::All, Fate::Maybe),
    (Scope::All, Fate::Surely),
    (Scope::All, Fate::Doomed),
    (Scope::Reached, Fate::Maybe),
    (Scope::Reached, Fate::Surely),
    (Scope::Reached, Fate::Doomed),
];

pub(super) type Cached = Shared<Result<Solution, MarkovError>>;

/// One system serves every question. A question solves only the part that it depends on, so a state
/// that play cannot reach never spoils an answer about the start.
#[derive(Debug)]
pub(crate) struct Equations {
    pub(crate) problem: Arc<Problem>,
    pub(crate) solver: Solver,
    system: Shared<Result<System, MarkovError>>,
    /// By scope.
    pub(super) times: [Cached; 2],
    pub(super) chances: [Cached; 2],
    pub(super) inflows: Cached,
    pub(crate) long_run: Shared<Result<Vec<Wide>, MarkovError>>,
    report: Mutex<Report>,
}

/// The unknowns of one solve.
#[derive(Clone, Copy)]
pub(crate) struct Unknowns(pub(crate) Scope, pub(crate) fn(Fate) -> bool);

impl Equations {
    pub(crate) fn new(problem: impl Into<Arc<Problem>>, solver: Solver) -> Self {
        let (system, times, chances, inflows, long_run, report) = Default::default();
        Self { problem: problem.into(), solver, system, times, chances, inflows, long_run, report }
    }

    pub(crate) fn report(&self) -> Report {
        self.report.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Notes that an answer with this `error` was got as `source` reports.
    pub(crate) fn note(&self, source: &Report, error: f64) -> Result<(), MarkovError> {
        if error > PROMISED_ERROR {
            return Err(self.lost_to_rounding(source));
        }
        self.report.lock().unwrap_or_else(PoisonError::into_inner).include(source, error);
        Ok(())
    }

    pub(crate) fn lost_to_rounding(&self, source: &Report) -> MarkovError {
        self.unsolved(Failure::new(
            self.problem.len(),
            source.methods.iter().copied(),
            Cause::Rounding,
        ))
    }

    pub(crate) fn unsolved(&self, failure: Failure) -> MarkovError {
        MarkovError::unsolved(failure, self.solver)
    }

    /// Solves, and notes the solution's error as that of an answer.
    pub(crate) fn solve(
        &self,
        unknowns: Unknowns,
        (side, tolerance): (Side, Tolerance),
        guess: Option<&Solution>,
        rhs: impl Fn(usize) -> Wide,
    ) -> Result<Solution, MarkovError> {
        let solution = self.solve_unnoted(unknowns, (side, tolerance), guess, rhs)?;
        self.note(&solution.report, solution.report.error_bound)?;
        Ok(solution)
    }

    /// Solves for something that only bounds or corrects an answer.
    pub(crate) fn solve_unnoted(
        &self,
        Unknowns(scope, wanted): Unknowns,
        (side, tolerance): (Side, Tolerance),
        guess: Option<&Solution>,
        rhs: impl Fn(usize) -> Wide,
    ) -> Result<Solution, MarkovError> {
        let is_wanted =
            |&(of, fate): &(Scope, Fate)| wanted(fate) && (of == scope || scope == Scope::All);
        let groups =
            GROUPS.iter().enumerate().map(|(bit, group)| u8::from(is_wanted(group)) << bit).sum();
        let system = self.system.get_or_init(|| self.system()).as_ref().map_err(Clone::clone)?;
        system
            .solve(Request { side, tolerance, groups, guess }, rhs)
            .map_err(|failure| self.unsolved(failure))
    }

    fn system(&self) -> Result<System, MarkovError> {
        let fates = self.problem.fates();
        let components = GROUPS.into_iter().enumerate().flat_map(|(bit, (scope, wanted))| {
            let is_in_group = move |members: &&[u32]| {
                fates.is_within(Scope::Reached, members[0] as usize) == (scope == Scope::Reached)
            };
            let members = fates.components(move |fate| fate == wanted).filter(is_in_group);
            members.map(move |members| (1 << bit, members))
        });
        Ok(System::new(Arc::clone(&self.problem.matrix.rows), components, self.solver)?)
    }

    #[inline]
    pub(super) fn fate(&self, state: usize) -> Fate {
        self.problem.fates().of(state)
    }

    #[inline]
    pub(super) fn time_weight(&self, state: usize) -> Wide {
        self.problem.matrix.time_weight(state).into()
    }

    /// `value` of each of the game's own states.
    pub(super) fn by_state(
        &self,
        value: impl FnMut(usize) -> Result<f64, MarkovError>,
    ) -> Result<Vec<f64>, MarkovError> {
        self.problem.setup.places().map(value).collect()
    }
}

pub(super) fn cached(
    cell: &Cached,
    solve: impl FnOnce() -> Result<Solution, MarkovError>,
) -> Result<&Solution, MarkovError> {
    cell.get_or_init(solve).as_ref().map_err(Clone::clone)
}

/// Like [`cached`], with a cell for each scope. A solution for all states serves both.
pub(super) fn cached_by_scope(
    cells: &[Cached; 2],
    scope: Scope,
    solve: impl FnOnce(Option<&Solution>) -> Result<Solution, MarkovError>,
) -> Result<&Solution, MarkovError> {
    let known = |scope: Scope| cells[scope as usize].get().and_then(|known| known.as_ref().ok());
    known(Scope::All)
        .map_or_else(|| cached(&cells[scope as usize], || solve(known(Scope::Reached))), Ok)
}

/// A value that is known to be finite, if `f64` holds it.
pub(crate) fn finite(value: Wide) -> Result<f64, MarkovError> {
    Some(value.to_f64()).filter(|value| value.is_finite()).ok_or(MarkovError::Overflow)
}
