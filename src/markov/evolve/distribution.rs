//! Where a game stands at a given time.

use super::evolution::Evolution;
use super::krylov::{Krylov, Norm};
use super::powers::Powers;
use super::scaled::{CERTAIN, unscaled};
use super::smooth::Smooth;
use super::stepper::MAX_STEPPING_WORK;
use super::time::Time;
use crate::markov::error::MarkovError;
use crate::markov::model::{Game, Label, Labels, Problem};
use crate::numeric::{PROMISED_ERROR, PROMISED_FLOOR};

/// Steps between looks at whether all play has come to rest.
const STEPS_PER_REST_CHECK: u64 = 256;

/// The chance of being in each state after `steps` steps. Goals are absorbing. For a chain without
/// goals, pass [`starting_at`](crate::markov::Chain::starting_at).
///
/// ```
/// use boardmath::{markov::distribution_after, ndarray::array, prelude::*};
///
/// let weather = TransitionMatrix::from_dense(&array![[0.75, 0.25], [0.5, 0.5]])?;
/// assert_eq!(distribution_after(&weather.starting_at(0)?, 2)?, array![0.6875, 0.3125]);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the game is malformed or is a chain of rates. [`MarkovError::HorizonTooFar`] if the horizon is
/// too far to step to, the game too large to square, and some chance is far below its mean so far.
pub fn distribution_after<L: Label>(
    game: &impl Game<L>,
    steps: u64,
) -> Result<L::Vector, MarkovError> {
    Labels::ask(game.label_table(), Problem::of_game(game), |labels, problem| {
        problem.require_steps()?;
        Ok(L::vector(labels, distribution(&problem, |_| Ok(Time::Step(steps)))?))
    })
}

/// Like [`distribution_after`], at a `time` in a chain of rates: its transient distribution.
///
/// ```
/// use boardmath::{markov::distribution_at, prelude::*};
///
/// let part = LabelledChain::from_rates([("up", "down", 1.0), ("down", "up", 3.0)])?;
/// let up = distribution_at(&part.starting_in("up")?, 0.5)?["up"];
/// assert!((up - (0.75 + 0.25 * (-2.0_f64).exp())).abs() < 1e-9);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the chain is one of steps, the time is negative, infinite or NaN, and as [`distribution_after`].
#[doc(alias("transient", "master equation"))]
pub fn distribution_at<L: Label>(game: &impl Game<L>, time: f64) -> Result<L::Vector, MarkovError> {
    Labels::ask(game.label_table(), Problem::of_game(game), |labels, problem| {
        problem.require_rates()?;
        Ok(L::vector(labels, distribution(&problem, |rate| Time::real(time, rate))?))
    })
}

/// `time` is given the common rate.
fn distribution(
    problem: &Problem,
    time: impl Fn(f64) -> Result<Time, MarkovError>,
) -> Result<Vec<f64>, MarkovError> {
    let evolution = &Evolution::new(problem, |_| true, &[], |_| 0)?;
    let time = time(evolution.rate.unwrap_or(1.0))?;
    let (steps, smoothing) = (time.steps(), evolution.smoothing_steps());
    let stepping_work = steps.saturating_mul(evolution.step_work());
    let squaring_work = Powers::work(evolution.len(), steps)
        .filter(|_| steps < u64::MAX || evolution.rate.is_none());
    let squares_within = |work: u64| squaring_work.is_some_and(|squaring| squaring < work);
    let krylov_work = evolution.krylov_work();

    let vector = (squares_within(stepping_work.min(krylov_work))
        .then(|| by_squaring(evolution, time)))
    .or_else(|| (steps > 8 * smoothing).then(|| by_krylov(evolution, time)).flatten())
    .or_else(|| (!squares_within(stepping_work)).then(|| by_steps(evolution, time)).flatten())
    .or_else(|| squaring_work.map(|_| by_squaring(evolution, time)));
    let vector =
        vector.ok_or(MarkovError::HorizonTooFar { states: evolution.len(), reached: smoothing })?;
    let mut chances = vec![0.0; problem.len()];
    evolution
        .kept
        .iter()
        .zip(vector)
        .for_each(|(&state, scaled)| chances[state] = unscaled(scaled));
    Ok(problem.setup.places().map(|place| chances[place]).collect())
}

fn by_squaring(evolution: &Evolution, time: Time) -> Vec<f64> {
    let leap = |steps| evolution.powers().advance(evolution.start_vector(), steps, |_| false).1;
    match time {
        Time::Step(steps) => leap(steps),
        Time::Real(time) => evolution.mix(leap(time as u64), time.fract(), |_, _| false).0,
    }
}

fn by_steps(evolution: &Evolution, time: Time) -> Option<Vec<f64>> {
    let (stepper, start) = (evolution.stepper(), evolution.start_vector());
    let is_in_reach = time.steps() <= stepper.horizon();
    let Time::Step(steps) = time else {
        let is_affordable = time.steps().saturating_mul(evolution.step_work()) <= MAX_STEPPING_WORK;
        let is_enough = |mixed: &[f64], left: f64| {
            mixed.iter().all(|&entry| left <= (1e-12 * entry).max(1e-3 * PROMISED_FLOOR * CERTAIN))
        };
        let (vector, (error, _)) = (is_in_reach && is_affordable)
            .then(|| evolution.mix(start, time.to_f64(), is_enough))?;
        return (error <= PROMISED_ERROR).then_some(vector);
    };
    let can_leave = |state: usize| evolution.matrix.rows.moves(state).any(|(to, _)| to != state);
    let mut trajectory = stepper.start(start);
    while trajectory.steps() < steps {
        if trajectory.steps().is_multiple_of(STEPS_PER_REST_CHECK) {
            let moving = (0..evolution.len())
                .filter(|&state| can_leave(state))
                .map(|state| trajectory.vector()[state]);
            let moving: f64 = moving.sum();
            // Out of reach, only a chain that is coming to rest is worth following further.
            let is_hopeless = !is_in_reach
                && moving > 1e-3 * CERTAIN
                && trajectory.work() > MAX_STEPPING_WORK / 4;
            if moving == 0.0 {
                break;
            } else if is_hopeless {
                return None;
            }
        }
        if !trajectory.is_within_horizon() || trajectory.work() > MAX_STEPPING_WORK {
            return None;
        }
        trajectory.advance();
    }
    Some(trajectory.vector().to_vec())
}

fn by_krylov(evolution: &Evolution, time: Time) -> Option<Vec<f64>> {
    let smooth = Smooth::new(evolution, evolution.len(), None, false);
    let norm = Norm::Relative { horizon: time.to_f64(), floor: 0.0 };
    let mut krylov = Krylov::new(evolution, evolution.len(), &smooth, norm, |_| 0.0)?;
    let (periods, steps_left) = smooth.periods_until(time);
    let (mut error, (_, gain)) = (0.0, krylov.probe(|_| 1.0));
    let stage = loop {
        let stage = krylov.advance()?;
        error += 3.0 * stage.error;
        // The bound can only get worse.
        (error * gain <= 10.0 * PROMISED_ERROR * CERTAIN).then_some(())?;
        if krylov.time() >= periods {
            break stage;
        }
    };
    let mut vector = vec![0.0; evolution.len()];
    for (state, (chance, unit)) in krylov.states().zip(krylov.distribution(&stage, periods)) {
        let allowed = (0.9 * PROMISED_ERROR - smooth.error.0) * chance;
        (error * unit <= allowed.max(0.1 * PROMISED_FLOOR * CERTAIN)).then_some(())?;
        vector[state] = chance.max(0.0);
    }
    Some((0..steps_left).fold(vector, |vector, _| evolution.stepper().step(vector)))
}
