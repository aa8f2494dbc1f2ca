//! Where play can get stuck for good.

use crate::markov::{Clock, Components, Game, MarkovError, TransitionMatrix};

/// For each state, whether play can reach it and can never be won from it.
///
/// The game's state count must have been checked.
pub(super) fn trap_states(game: &impl Game) -> Result<Vec<bool>, MarkovError> {
    // If a win leads by way of one more state to a new game, all that can be won is one component.
    let restart = game.state_count();
    let matrix = TransitionMatrix::from_rows(restart + 1, Clock::Steps, |state| {
        let starts = (state == restart).then(|| game.starts());
        let is_won = state < restart && game.is_goal(state);
        let moves = (state < restart && !is_won).then(|| game.transitions(state));
        let moves = moves.into_iter().flatten().chain(starts.into_iter().flatten());
        moves.chain(is_won.then_some((restart, 1.0)))
    })?;
    let components = Components::new(&matrix, [restart], |_| false);
    let winnable = components.of(restart);
    Ok((0..restart)
        .map(|state| components.of(state).is_some_and(|c| Some(c) != winnable))
        .collect())
}
