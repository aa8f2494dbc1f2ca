//! What the algorithms ask of a chain and of a game.

use super::duration::{Clock, Duration};
use super::labels::{Labels, Numbered, Unlabelled};
use super::matrix::TransitionMatrix;
use super::walk::Walk;
use crate::markov::error::MarkovError;

/// A finite Markov chain on the states `0..state_count()`.
///
/// Implement the first two methods, and [`Game`], for your own type to get every algorithm of this
/// module. The [guide](crate::guide::your_own_types) shows the others. `L` is the type of the
/// chain's labels, in which questions about it are asked and answered.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a chain whose states are `{L}`",
    note = "a labelled chain is asked by label; `.matrix()` gives it by number"
)]
pub trait Chain<L = Unlabelled> {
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

    /// How long it takes to leave `state`. By default, what the [`clock`](Self::clock) says.
    #[inline]
    fn duration(&self, state: usize) -> Duration {
        let _ = state;
        self.clock().into()
    }

    /// The same chain in finer moves, such as the rolls that make up a turn. If there is one, it is
    /// read in place of [`transitions`](Self::transitions), by all but the calls that list moves.
    ///
    /// Its states that take time are this chain's states, in order. The others are
    /// [instant](Duration::Instant), and no answer shows them.
    fn detail(&self) -> Option<impl Chain> {
        None::<TransitionMatrix>
    }

    /// Whether the weights are the rounded results of arithmetic. No exact fractions are given then.
    fn has_rounded_weights(&self) -> bool {
        false
    }

    /// The chain as a matrix, if it is stored as one. Algorithms then share that storage.
    fn as_matrix(&self) -> Option<&TransitionMatrix> {
        None
    }

    /// The chain's labels, for a wrapper around a labelled chain to pass on.
    fn label_table(&self) -> Option<&Labels<L>> {
        None
    }

    /// A walk from `start` that has no goal, for questions such as where it stands later.
    ///
    /// ```
    /// use boardmath::{markov::distribution_after, prelude::*};
    ///
    /// let swap = TransitionMatrix::from_triplets(2, [(0, 1, 1.0), (1, 0, 1.0)])?;
    /// assert_eq!(distribution_after(&swap.starting_at(0)?, 7)?[1], 1.0);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the start is not a state of the chain.
    fn starting_at(&self, start: usize) -> Result<Walk<'_, Self>, MarkovError>
    where
        Self: Sized,
        L: Numbered,
    {
        self.walk(start, [])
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
        L: Numbered,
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
        L: Numbered,
    {
        Walk::new(self, self.state_count(), starts, goals)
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
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a game whose states are `{L}`",
    label = "this needs a start and goals",
    note = "a chain becomes a game by `.walk(start, goals)?`, and a labelled one by `.walk_between(&start, goals)?`",
    note = "your own arrow board becomes one by `.random_player()`"
)]
pub trait Game<L = Unlabelled>: Chain<L> {
    /// The state in which play begins.
    fn start(&self) -> usize;

    /// Whether play ends, won, in `state`.
    fn is_goal(&self, state: usize) -> bool;

    /// The states in which play may begin, with weights. Override it for a random start, and let
    /// [`start`](Self::start) name the likeliest.
    fn starts(&self) -> impl IntoIterator<Item = (usize, f64)> {
        [(self.start(), 1.0)]
    }

    /// Whether play ends, lost, in `state`, unless that is a goal.
    #[inline]
    fn is_avoided(&self, state: usize) -> bool {
        let _ = state;
        false
    }
}
