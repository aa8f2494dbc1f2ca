//! Simulation straight from a closure.

use std::fmt::{self, Debug};
use std::hash::Hash;

use super::playout::{Rules, play_out};
use super::sample::Playouts;
use crate::markov::error::MarkovError;
use crate::markov::model::check_limit;

/// Plays a game at random straight from its rules, on all cores. It stores no chain, so the game may
/// have any number of states.
///
/// A seed gives the same result on every platform and with any number of threads.
///
/// ```
/// use boardmath::markov::RuleSimulator;
///
/// // Bet a coin at a time, from 30, until ruin or 100. The moves are those that `explore` takes.
/// let bet = |&coins: &u32| [(coins + 1, 1.0), (coins - 1, 1.0)];
/// let ending = |&coins: &u32| match coins {
///     0 => Some("ruin"),
///     100 => Some("riches"),
///     _ => None,
/// };
/// let games = RuleSimulator::new(30, bet, ending).run(2_000, 7)?;
/// assert!(games.chance(&"riches").contains(0.3));
/// assert!(games.length().expect("some have ended").mean().contains(2_100.0));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// A game that goes on for long is searched for a way to end. If few states can follow and none is an
/// ending, it counts as [endless](Playouts::endless_chance). A game that can wander off for ever needs
/// [`max_steps`](Self::max_steps).
#[derive(Clone)]
#[must_use]
#[doc(alias("Monte Carlo", "rollout"))]
pub struct RuleSimulator<S, M, E> {
    start: S,
    moves: M,
    ending: E,
    max_steps: u64,
}

impl<S, M, I, E, K> RuleSimulator<S, M, E>
where
    S: Clone + Hash + Eq + Debug + Sync,
    M: Fn(&S) -> I + Sync,
    I: IntoIterator<Item = (S, f64)>,
    E: Fn(&S) -> Option<K> + Sync,
    K: Ord + Send,
{
    /// A game from `start`, whose `moves` are weighted states, as for
    /// [`explore`](crate::markov::LabelledChain::explore). `ending` says how the game has ended in a
    /// state, if it has: by the winner, say, or just by `()`.
    pub fn new(start: S, moves: M, ending: E) -> Self {
        Self { start, moves, ending, max_steps: u64::MAX }
    }

    /// Cuts off the games that have not ended after so many steps.
    pub fn max_steps(self, max_steps: u64) -> Self {
        Self { max_steps, ..self }
    }

    /// Plays so many independent `games`. A longer run begins with a shorter one's games.
    ///
    /// # Errors
    /// - If there are no games, or more than [`MAX_SIMULATED_GAMES`](super::MAX_SIMULATED_GAMES).
    /// - If a game that is not cut off lasts more than
    ///   [`MAX_SIMULATED_STEPS`](super::MAX_SIMULATED_STEPS).
    /// - If a weight is negative, infinite or NaN, or a state has more than a million moves.
    pub fn run(&self, games: u64, seed: u64) -> Result<Playouts<K>, MarkovError> {
        play_out(self, games, self.max_steps, seed)
    }
}

/// More moves from one state are taken for an endless list.
const MOST_MOVES: usize = 1_000_000;

impl<S, M, I, E, K> Rules for RuleSimulator<S, M, E>
where
    S: Clone + Hash + Eq + Debug + Sync,
    M: Fn(&S) -> I + Sync,
    I: IntoIterator<Item = (S, f64)>,
    E: Fn(&S) -> Option<K> + Sync,
    K: Ord + Send,
{
    type State = S;
    type Ending = K;
    /// The moves, each with the total weight up to and including it.
    type Scratch = Vec<(S, f64)>;

    fn start(&self) -> S {
        self.start.clone()
    }

    #[inline]
    fn ending(&self, state: &S) -> Option<K> {
        (self.ending)(state)
    }

    #[inline]
    fn advance(
        &self,
        state: &mut S,
        draw: f64,
        moves: &mut Self::Scratch,
    ) -> Result<bool, MarkovError> {
        moves.clear();
        let mut total = 0.0;
        for (to, weight) in (self.moves)(state) {
            if !(0.0..f64::INFINITY).contains(&weight) {
                let (from, to) = (format!("{state:?}"), format!("{to:?}"));
                return Err(MarkovError::LabelledBadWeight { from, to, weight });
            }
            check_limit("moves from one state", moves.len() + 1, MOST_MOVES)?;
            total += weight;
            moves.push((to, total));
        }
        if total == f64::INFINITY {
            return Err(MarkovError::LabelledWeightOverflow { label: format!("{state:?}") });
        }
        // A state with no moves stays put.
        if total > 0.0 {
            let drawn = (draw * total).min(total.next_down());
            let index = moves.partition_point(|entry| entry.1 <= drawn);
            *state = moves.swap_remove(index).0;
        }
        Ok(true)
    }

    fn successors(&self, state: &S) -> impl Iterator<Item = S> {
        let moves = (self.moves)(state).into_iter().take(MOST_MOVES);
        moves.filter(|entry| entry.1 != 0.0).map(|entry| entry.0)
    }
}

impl<S: Debug, M, E> Debug for RuleSimulator<S, M, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("RuleSimulator");
        fields
            .field("start", &self.start)
            .field("max_steps", &self.max_steps)
            .finish_non_exhaustive()
    }
}
