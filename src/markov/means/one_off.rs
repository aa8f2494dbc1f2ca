//! Single questions, for which nothing need be kept.

use super::equations::Equations;
use crate::linear::{Solver, shortcut};
use crate::markov::error::MarkovError;
use crate::markov::model::{Chain, Duration, Ending, Game, Label, Labels, Problem, Setup};
use crate::numeric::Wide;

/// The mean number of steps until the game's goal is hit, to a relative 1e-9: the mean first passage
/// time (MFPT), or the mean time to absorption.
///
/// It is `h[start]`, where `h` is 0 on the goals and `h[i] = 1 + Σ P[i, j]·h[j]` elsewhere. It is
/// infinite exactly when the goal can be missed: then ask for [`hitting_probability`] and
/// [`Analysis::mean_given_hit`](crate::markov::Analysis::mean_given_hit). For several questions of
/// one game, use an [`Analysis`](crate::markov::Analysis).
///
/// ```
/// use boardmath::prelude::*;
///
/// // Two cells and a coin: half of the games take one turn, and the others two.
/// let board = SnakesBoard::builder(2, Overshoot::Win).die(Die::fair(2)?).build()?;
/// assert_eq!(hitting_time(&board)?, 1.5);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the game breaks the contract of its traits or is past the limits, if a finite mean is too
/// large for `f64`, or if no method reaches the accuracy.
#[doc(alias("MFPT", "first passage", "absorption", "MTTF", "expected steps"))]
pub fn hitting_time<L: Label>(game: &impl Game<L>) -> Result<f64, MarkovError> {
    let time = times_at_once(game).and_then(|attempt| match attempt {
        Attempt::Solved(setup, times) => {
            let starts = setup.start_chances().into_iter();
            Ok(starts.map(|(state, chance)| chance * times[state]).sum::<Wide>().to_f64())
        }
        Attempt::Read(problem) => Equations::new(problem, Solver::Auto).hitting_time(),
    });
    time.map_err(|error| Labels::error(game.label_table(), error))
}

/// The mean number of steps until the goal is hit, from every state.
///
/// ```
/// use boardmath::prelude::*;
///
/// let turns_left = hitting_times(&SnakesBoard::classic())?;
/// assert!((turns_left[99] - 6.0).abs() < 1e-9); // only a 1 finishes
/// assert_eq!(turns_left[100], 0.0);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`hitting_time`], for any state.
pub fn hitting_times<L: Label>(game: &impl Game<L>) -> Result<L::Vector, MarkovError> {
    let times = times_at_once(game).and_then(|attempt| match attempt {
        Attempt::Solved(setup, times) if !setup.has_detail() => Ok(times),
        Attempt::Solved(setup, times) => Ok(setup.places().map(|place| times[place]).collect()),
        Attempt::Read(problem) => Equations::new(problem, Solver::Auto).hitting_times(),
    });
    Labels::ask(game.label_table(), times, |labels, times| Ok(L::vector(labels, times)))
}

/// The chance that the game's goal is ever hit, to a relative 1e-9 or an absolute 1e-300: the
/// probability of absorption there.
///
/// ```
/// use boardmath::prelude::*;
///
/// let chain = TransitionMatrix::from_weights(3, [(0, 1, 1.0), (0, 2, 3.0)])?;
/// assert_eq!(hitting_probability(&chain.walk(0, [1])?)?, 0.25);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`hitting_time`].
#[doc(alias("absorption", "reachability", "committor"))]
pub fn hitting_probability<L: Label>(game: &impl Game<L>) -> Result<f64, MarkovError> {
    Labels::ask(game.label_table(), Problem::of_game(game), |_, problem| {
        Equations::new(problem, Solver::Auto).hitting_probability()
    })
}

enum Attempt {
    Solved(Setup, Vec<f64>),
    Read(Problem),
}

/// Tries the shortcuts, which serve games that are won from every state.
fn times_at_once<L>(game: &impl Game<L>) -> Result<Attempt, MarkovError> {
    let detail = game.detail();
    let setup = Setup::of_game(game, detail.as_ref())?;
    if setup.endings.contains(&Ending::Avoided) {
        return Ok(Attempt::Read(Problem::new(setup.read(game, detail.as_ref())?, setup)?));
    }
    let is_goal: Vec<bool> = setup.endings.iter().map(|&ending| ending == Ending::Goal).collect();
    let streamed = match &detail {
        Some(detail) => streamed_times(detail, &is_goal),
        None => streamed_times(game, &is_goal),
    };
    if let Some(times) = streamed {
        return Ok(Attempt::Solved(setup, times));
    }
    let matrix = setup.read(game, detail.as_ref())?;
    Ok(match shortcut::tangled_times(&matrix.rows, is_goal, |state| matrix.time_weight(state)) {
        Some(times) => Attempt::Solved(setup, times),
        None => Attempt::Read(Problem::new(matrix, setup)?),
    })
}

fn streamed_times<L>(chain: &impl Chain<L>, is_goal: &[bool]) -> Option<Vec<f64>> {
    let counts_moves = (0..is_goal.len()).all(|state| chain.duration(state) == Duration::Step);
    shortcut::streamed_times(
        is_goal,
        |state| chain.transitions(state),
        |state, total| chain.duration(state).weighted_mean(total),
        counts_moves,
    )
}
