//! What the algorithms ask of a chain and of a game.

use super::{MarkovError, Refined, TransitionMatrix, Walk};

/// A finite Markov chain on the states `0..state_count()`.
///
/// Implement it, and [`Game`], for your own type to get every algorithm of this module.
pub trait Chain {
    /// How many states there are.
    fn state_count(&self) -> usize;

    /// The moves out of `state`, each as the next state and a weight.
    ///
    /// Weights are finite and not negative, and need not sum to 1: a move's chance is its share of
    /// the total. Repeated states add, a zero weight is no move, and a state with no moves stays
    /// put. Every call for one state must give the same moves.
    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)>;

    /// Whether the weights are chances per step, the default, or rates.
    fn clock(&self) -> Clock {
        Clock::Steps
    }

    /// The chain as a matrix, if it is stored as one. Algorithms then read that without a copy.
    #[doc(hidden)]
    fn stored_matrix(&self) -> Option<&TransitionMatrix> {
        None
    }

    /// The chain in smaller moves, if its steps are made of such.
    #[doc(hidden)]
    fn refined(&self) -> Result<Option<Refined>, MarkovError> {
        Ok(None)
    }

    /// Refuses, before it starts, a reading of every row that would take too long.
    #[doc(hidden)]
    fn check_readable(&self) -> Result<(), MarkovError> {
        Ok(())
    }

    /// The game of walking on this chain from `start` until one of `goals` is hit.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let chain = TransitionMatrix::from_triplets(2, [(0, 0, 0.5), (0, 1, 0.5), (1, 1, 1.0)])?;
    /// assert_eq!(hitting_time(&chain.walk(0, [1])?)?, 2.0);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the start or a goal is not a state of the chain.
    fn walk(
        &self,
        start: usize,
        goals: impl IntoIterator<Item = usize>,
    ) -> Result<Walk<'_, Self>, MarkovError>
    where
        Self: Sized,
    {
        self.walk_from([(start, 1.0)], goals)
    }

    /// Like [`walk`](Self::walk), from a start drawn at random: `starts` holds states with weights.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let chain = TransitionMatrix::from_triplets(3, [(0, 1, 1.0), (1, 2, 1.0)])?;
    /// assert_eq!(hitting_time(&chain.walk_from([(0, 1.0), (1, 3.0)], [2])?)?, 1.25);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a start or a goal is not a state of the chain, or the weights are no distribution.
    fn walk_from(
        &self,
        starts: impl IntoIterator<Item = (usize, f64)>,
        goals: impl IntoIterator<Item = usize>,
    ) -> Result<Walk<'_, Self>, MarkovError>
    where
        Self: Sized,
    {
        Walk::new(self, starts, goals)
    }
}

/// A chain with a start and goals. Play ends when a goal is first hit, so the moves out of a goal
/// change no answer. They must still be valid.
///
/// ```
/// use boardmath::prelude::*;
///
/// /// Toss a coin until it shows this many heads in a row. The state is the current run.
/// struct HeadsInARow(usize);
///
/// impl Chain for HeadsInARow {
///     fn state_count(&self) -> usize {
///         self.0 + 1
///     }
///     fn transitions(&self, run: usize) -> impl IntoIterator<Item = (usize, f64)> {
///         [((run + 1).min(self.0), 1.0), (0, 1.0)]
///     }
/// }
///
/// impl Game for HeadsInARow {
///     fn start(&self) -> usize {
///         0
///     }
///     fn is_goal(&self, run: usize) -> bool {
///         run == self.0
///     }
/// }
///
/// assert!((hitting_time(&HeadsInARow(3))? - 14.0).abs() < 1e-9);
/// # Ok::<(), boardmath::Error>(())
/// ```
pub trait Game: Chain {
    /// The state in which play begins.
    fn start(&self) -> usize;

    /// Whether play ends, won, in `state`.
    fn is_goal(&self, state: usize) -> bool;

    /// The states in which play may begin, with weights. Override it for a random start, and let
    /// [`start`](Self::start) name the likeliest.
    fn starts(&self) -> impl IntoIterator<Item = (usize, f64)> {
        [(self.start(), 1.0)]
    }
}

/// How time passes in a chain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Clock {
    /// Every move takes one step.
    Steps,
    /// Weights are rates, and times come out in their unit. Questions about steps are refused.
    Rates,
}
