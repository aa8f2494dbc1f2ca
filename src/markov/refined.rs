//! A chain whose steps are made of smaller moves, such as a turn of several rolls.
//!
//! Such a step can end almost anywhere, and its chances are long sums. The small moves are few and
//! exact, so means and hitting probabilities are found from them.

use super::matrix::checked_state_count;
use super::walk::checked_starts;
use super::{Chain, Clock, Game, MarkovError, TransitionMatrix, Walk};

/// The small moves, between the chain's own states and others that take no time.
#[derive(Debug)]
pub struct Refined {
    matrix: TransitionMatrix,
    /// Where each of the chain's own states is in the matrix.
    places: Vec<usize>,
}

impl Refined {
    pub(crate) fn new<R: IntoIterator<Item = (usize, f64)>>(
        states: usize,
        row: impl FnMut(usize) -> R,
        places: impl IntoIterator<Item = usize>,
    ) -> Result<Self, MarkovError> {
        let mut is_instant = vec![true; checked_state_count(states)?];
        let places: Vec<usize> = places.into_iter().collect();
        places.iter().for_each(|&place| is_instant[place] = false);
        let matrix =
            TransitionMatrix::from_rows(states, Clock::Steps, row)?.with_instants(is_instant);
        Ok(Self { matrix, places })
    }

    /// `game`, played in small moves.
    pub(super) fn walk(&self, game: &impl Game) -> Result<Walk<'_, TransitionMatrix>, MarkovError> {
        let starts = checked_starts(game.starts(), self.places.len())?;
        let goals = self.places.iter().enumerate().filter(|&(state, _)| game.is_goal(state));
        self.matrix.walk_from(
            starts.into_iter().map(|(state, weight)| (self.places[state], weight)),
            goals.map(|(_, &place)| place),
        )
    }

    /// Of the answers for every state of the matrix, those for the chain's own.
    pub(super) fn own<T>(&self, answer: impl Fn(usize) -> T) -> impl Iterator<Item = T> {
        self.places.iter().map(move |&place| answer(place))
    }
}
