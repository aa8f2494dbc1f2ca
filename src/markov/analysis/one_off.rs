//! Single questions, for which nothing need be kept.

use std::borrow::Cow;

use ndarray::Array1;

use super::{Analysis, mix};
use crate::markov::matrix::checked_state_count;
use crate::markov::solve::shortcut;
use crate::markov::structure::{Structure, goal_flags};
use crate::markov::walk::start_distribution;
use crate::markov::{Chain, Game, MarkovError, Solver, TransitionMatrix};

/// The mean number of steps until the game's goal is hit, to a relative 1e-9.
///
/// It is `h[start]`, where `h` is 0 on the goals and `h[i] = 1 + Σ P[i, j]·h[j]` elsewhere. It is
/// infinite exactly when the goal can be missed: then ask for [`hitting_probability`] and
/// [`Analysis::mean_given_hit`]. For several questions of one game, use an [`Analysis`].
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
pub fn hitting_time(game: &impl Game) -> Result<f64, MarkovError> {
    if let Some(refined) = game.refined()? {
        return hitting_time(&refined.walk(game)?);
    }
    match times_at_once(game)? {
        Attempt::Solved(times) => {
            let starts = start_distribution(game, times.len())?;
            Ok(mix(&starts, |state| times[state].into()).to_f64())
        }
        Attempt::Read(matrix) => from_starts(game, matrix)?.hitting_time(),
    }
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
pub fn hitting_times(game: &impl Game) -> Result<Array1<f64>, MarkovError> {
    if let Some(refined) = game.refined()? {
        let times = hitting_times(&refined.walk(game)?)?;
        return Ok(refined.own(|state| times[state]).collect());
    }
    match times_at_once(game)? {
        Attempt::Solved(times) => Ok(times.into()),
        Attempt::Read(matrix) => {
            let structure = Structure::of_game(game, &matrix, 0..matrix.state_count());
            Analysis::of_parts(matrix, Vec::new(), structure, Solver::Auto).hitting_times()
        }
    }
}

/// The chance that the game's goal is ever hit, to a relative 1e-9 or an absolute 1e-300.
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
pub fn hitting_probability(game: &impl Game) -> Result<f64, MarkovError> {
    if let Some(refined) = game.refined()? {
        return hitting_probability(&refined.walk(game)?);
    }
    from_starts(game, TransitionMatrix::of(game)?)?.hitting_probability()
}

enum Attempt<'a> {
    Solved(Vec<f64>),
    Read(Cow<'a, TransitionMatrix>),
}

fn times_at_once(game: &impl Game) -> Result<Attempt<'_>, MarkovError> {
    checked_state_count(game.state_count())?;
    if let Some(times) = shortcut::streamed_times(game) {
        return Ok(Attempt::Solved(times));
    }
    let matrix = TransitionMatrix::of(game)?;
    let times = shortcut::tangled_times(&matrix, goal_flags(game, &matrix));
    Ok(times.map_or(Attempt::Read(matrix), Attempt::Solved))
}

/// An analysis of only those states that play can reach.
fn from_starts<'a>(
    game: &impl Game,
    matrix: Cow<'a, TransitionMatrix>,
) -> Result<Analysis<'a>, MarkovError> {
    let starts = start_distribution(game, matrix.state_count())?;
    let roots = starts.iter().map(|&(state, _)| state);
    let structure = Structure::of_game(game, &matrix, roots);
    Ok(Analysis::of_parts(matrix, starts, structure, Solver::Auto))
}
