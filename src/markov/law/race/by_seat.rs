//! A race as equations, for a walk of everyone's turns that is too long to sum.

use super::{RaceMoments, RaceSums};
use crate::linear::Solver;
use crate::markov::error::MarkovError;
use crate::markov::law::given_hit::GivenHit;
use crate::markov::means::Equations;
use crate::markov::model::{Duration, Durations, Ending, Fate, Problem, Setup, TransitionMatrix};

pub(super) fn solve_by_seat(turns: &Problem, players: usize) -> Result<RaceSums, MarkovError> {
    let equations = |is_counted| {
        Ok::<_, MarkovError>(Equations::new(seated(turns, players, is_counted)?, Solver::Auto))
    };
    let mut wins = vec![0.0; players];
    let in_turns = {
        let equations = equations(|_| true)?;
        for (goal, chance) in equations.first_goal()? {
            wins[(goal + players - 1) % players] += chance;
        }
        moments(&equations)
    };
    let lengths =
        in_turns.and_then(|in_turns| Ok([moments(&equations(|seat| seat == 0)?)?, in_turns]));
    Ok(RaceSums { wins: wins.into_iter().map(|chance: f64| chance.min(1.0)).collect(), lengths })
}

/// Of the plays that hit a goal.
pub(super) fn moments(equations: &Equations) -> Result<RaceMoments, MarkovError> {
    if equations.problem.can_miss() {
        GivenHit::new(equations.problem.clone())?.moments()
    } else {
        Ok(RaceMoments { mean: equations.hitting_time()?, variance: equations.variance()? })
    }
}

/// The walk with a copy of each state for each seat whose turn may begin next. Only the turns of the
/// seats that are counted take time.
fn seated(
    turns: &Problem,
    players: usize,
    is_counted: fn(usize) -> bool,
) -> Result<Problem, MarkovError> {
    let (states, fates) = (turns.len() * players, turns.fates());
    let duration = |state: usize| match is_counted(state % players) {
        true => turns.duration(state / players),
        false => Duration::Instant,
    };
    let matrix =
        TransitionMatrix::from_rows(states, Durations::from_fn(states, duration), |state| {
            let (from, seat) = (state / players, state % players);
            let next = (seat + turns.duration(from).steps() as usize) % players;
            turns.rows().moves(from).map(move |(to, weight)| (to * players + next, weight))
        })?;
    let ending = |state: usize| match fates.of(state / players) {
        Fate::Goal => Ending::Goal,
        fate if fate.is_live() => Ending::None,
        _ => Ending::Avoided,
    };
    let starts = turns.setup.starts.iter().map(|&(state, weight)| (state * players, weight));
    Problem::new(matrix, Setup::new(starts.collect(), (0..states).map(ending).collect()))
}
