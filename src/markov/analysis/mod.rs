//! The questions that come down to linear equations.

mod hitting;
mod one_off;
mod reward;
mod stationary;
mod variance;
mod visits;

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use ndarray::Array1;

pub use one_off::{hitting_probability, hitting_time, hitting_times};
pub use stationary::stationary_distributions;

use super::solve::{Need, PROMISED_ERROR, Side, Solution, System, Wide};
use super::structure::{Fate, Structure};
use super::walk::start_distribution;
use super::{Chain, Game, MarkovError, Report, Solver, TransitionMatrix};
use crate::threads::Shared;

/// For a solution that is itself the answer.
const DIRECT: Need =
    Need { tolerance: 0.2 * PROMISED_ERROR, allowance: 0.78 * PROMISED_ERROR, floor: 0.0 };

/// For one that is promised only to an absolute 1e-300.
const FLOORED: Need = Need { floor: 1e-300, ..DIRECT };

/// For one whose error counts up to three times in the answer.
const STRICT: Need =
    Need { tolerance: 0.1 * PROMISED_ERROR, allowance: 0.2 * PROMISED_ERROR, floor: 0.0 };

/// A game prepared for several questions: it is read once, and factorised at most once.
///
/// Every answer is within a relative 1e-9 of the truth, entry by entry, or it is an error. Vectors
/// have one entry for each state; single numbers are for the game's start.
///
/// ```
/// use boardmath::prelude::*;
///
/// let board = SnakesBoard::classic();
/// let analysis = Analysis::new(&board)?;
/// assert_eq!(analysis.hitting_time()?.round(), 39.0);
/// assert_eq!(analysis.variance()?.sqrt().round(), 25.0);
/// assert_eq!(analysis.hitting_times()?[99].round(), 6.0);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// Any question can end in [`MarkovError::Unsolved`], if no method reaches that accuracy within its
/// limits, and in [`MarkovError::Overflow`], if a finite answer is too large for `f64`.
#[derive(Debug)]
pub struct Analysis<'a> {
    matrix: Cow<'a, TransitionMatrix>,
    starts: Vec<(usize, Wide)>,
    structure: Structure,
    solver: Solver,
    live: Shared<System>,
    transient: Shared<System>,
    times: Cached,
    chances: Cached,
    inflows: Cached,
    report: Mutex<Report>,
}

type Cached = Shared<Result<Solution, MarkovError>>;

impl<'a> Analysis<'a> {
    /// Reads a game and works out its structure. Equations are solved when a question needs them.
    ///
    /// # Errors
    /// If the game breaks the contract of [`Chain`] or [`Game`], or is past the limits.
    pub fn new(game: &'a impl Game) -> Result<Self, MarkovError> {
        Self::with_solver(game, Solver::Auto)
    }

    /// Like [`new`](Self::new), but with the solver named.
    ///
    /// ```
    /// use boardmath::markov::{Method, Solver};
    /// use boardmath::prelude::*;
    ///
    /// let board = SnakesBoard::classic();
    /// let analysis = Analysis::with_solver(&board, Solver::Iteration)?;
    /// analysis.hitting_time()?;
    /// assert!(analysis.report().methods.contains(&Method::Iteration));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_solver(game: &'a impl Game, solver: Solver) -> Result<Self, MarkovError> {
        let matrix = TransitionMatrix::of(game)?;
        let starts = start_distribution(game, matrix.state_count())?;
        let structure = Structure::of_game(game, &matrix, 0..matrix.state_count());
        Ok(Self::of_parts(matrix, starts, structure, solver))
    }

    fn of_parts(
        matrix: Cow<'a, TransitionMatrix>,
        starts: Vec<(usize, Wide)>,
        structure: Structure,
        solver: Solver,
    ) -> Self {
        let (live, transient, times, chances, inflows, report) = Default::default();
        Self { matrix, starts, structure, solver, live, transient, times, chances, inflows, report }
    }

    /// How the answers given so far were got: the methods, and the largest of their error bounds.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board = SnakesBoard::classic();
    /// let analysis = Analysis::new(&board)?;
    /// analysis.hitting_time()?;
    /// assert!(analysis.report().error_bound < 1e-13);
    /// println!("{}", analysis.report()); // row elimination; relative error within …
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    pub fn report(&self) -> Report {
        self.report.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Notes that an answer with this `error` was got as `source` reports.
    fn note(&self, source: &Report, error: f64) -> Result<(), MarkovError> {
        if error > PROMISED_ERROR {
            return Err(self.unsolved());
        }
        let mut report = self.report.lock().unwrap_or_else(PoisonError::into_inner);
        report.methods.extend(&source.methods);
        report.error_bound = report.error_bound.max(error);
        report.certified &= source.certified;
        Ok(())
    }

    fn unsolved(&self) -> MarkovError {
        MarkovError::Unsolved { states: self.matrix.state_count(), solver: self.solver }
    }

    /// The equations of the states from which play may yet be won.
    fn live(&self) -> &System {
        self.live.get_or_init(|| self.system(Fate::is_live, self.solver))
    }

    /// The equations of all the states that play leaves for good.
    fn transient(&self) -> &System {
        if !self.structure.has(Fate::Doomed) {
            return self.live();
        }
        self.transient.get_or_init(|| self.system(Fate::is_transient, self.solver))
    }

    fn system(&self, unknown: fn(Fate) -> bool, solver: Solver) -> System {
        System::new(&self.matrix, self.structure.components(unknown), solver)
    }

    fn solve(
        &self,
        system: &System,
        side: Side,
        need: Need,
        load: impl Fn(usize) -> Wide,
    ) -> Result<Solution, MarkovError> {
        let solution = system.solve(&self.matrix, side, load, need)?;
        self.note(&solution.report, solution.report.error_bound)?;
        Ok(solution)
    }

    fn time_weight(&self, state: usize) -> Wide {
        self.matrix.time_weight(state).into()
    }

    fn can_miss(&self) -> bool {
        self.starts.iter().any(|&(state, _)| self.structure.fate(state).can_miss())
    }

    fn at_start(&self, value: impl Fn(usize) -> Wide) -> Wide {
        mix(&self.starts, value)
    }

    fn by_state(
        &self,
        value: impl Fn(usize) -> Result<f64, MarkovError>,
    ) -> Result<Array1<f64>, MarkovError> {
        (0..self.matrix.state_count()).map(value).collect()
    }
}

fn cached(
    cell: &Cached,
    solve: impl FnOnce() -> Result<Solution, MarkovError>,
) -> Result<&Solution, MarkovError> {
    cell.get_or_init(solve).as_ref().map_err(Clone::clone)
}

/// A value that is known to be finite, if `f64` holds it.
fn finite(value: Wide) -> Result<f64, MarkovError> {
    Some(value.to_f64()).filter(|value| value.is_finite()).ok_or(MarkovError::Overflow)
}

/// The mean of `value` over some starts.
fn mix(starts: &[(usize, Wide)], value: impl Fn(usize) -> Wide) -> Wide {
    starts.iter().map(|&(state, chance)| value(state) * chance).sum()
}
