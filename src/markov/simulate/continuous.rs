//! Simulation in continuous time.

use std::sync::Arc;

use rand::distr::Open01;
use rand::{Rng, RngExt};

use super::player::{Player, Stay};
use crate::markov::error::MarkovError;
use crate::markov::evolve::checked_time;
use crate::markov::model::{Game, Label, Labels, Problem, Unlabelled};
use crate::random::seeded_rng;

/// Plays a chain of rates at random: a [`Simulator`](super::Simulator) for continuous time.
///
/// A seed gives the same result on every platform and with any number of threads.
///
/// ```
/// use boardmath::{markov::ContinuousSimulator, prelude::*};
///
/// let part = LabelledChain::from_rates([("new", "worn", 0.5), ("worn", "broken", 0.25)])?;
/// let simulator = ContinuousSimulator::new(&part.walk_between("new", ["broken"])?)?;
/// let path = simulator.path(1_000.0, 7)?;
/// assert_eq!((path[0], path[2].1), ((0.0, &"new"), &"broken"));
///
/// let hours: f64 = simulator.hitting_times(10_000, 7)?.into_iter().flatten().sum();
/// assert!((hours / 10_000.0 - 6.0).abs() < 0.2);
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias("Gillespie", "Monte Carlo"))]
pub struct ContinuousSimulator<L = Unlabelled> {
    player: Arc<Player<MeanStay>>,
    labels: Labels<L>,
}

impl<L: Label> ContinuousSimulator<L> {
    /// Reads the game, in time and memory proportional to its transitions.
    ///
    /// # Errors
    /// If the game is malformed, or is a chain of steps.
    pub fn new(game: &impl Game<L>) -> Result<Self, MarkovError> {
        Labels::ask(game.label_table(), Problem::of_game(game), |labels, problem| {
            problem.require_rates()?;
            Ok(Self { player: Arc::new(Player::new(problem)?), labels: labels.clone() })
        })
    }

    /// Each state of one game with the time at which it is entered, up to a goal or the time `end`.
    ///
    /// # Errors
    /// If `end` is negative, infinite or NaN, or the path grows past
    /// [`MAX_SIMULATED_STEPS`](super::MAX_SIMULATED_STEPS).
    pub fn path(&self, end: f64, seed: u64) -> Result<Vec<(f64, L::Ref<'_>)>, MarkovError> {
        self.path_with(end, &mut seeded_rng(seed))
    }

    /// Like [`path`](Self::path), with your own generator.
    ///
    /// # Errors
    /// As [`path`](Self::path).
    pub fn path_with<R: Rng + ?Sized>(
        &self,
        end: f64,
        rng: &mut R,
    ) -> Result<Vec<(f64, L::Ref<'_>)>, MarkovError> {
        self.player.path(checked_time(end)?, rng, |time, state| (time, self.labels.of(state)))
    }

    /// The hitting times of `games` independent games, as
    /// [`Simulator::hitting_times`](super::Simulator::hitting_times).
    ///
    /// # Errors
    /// As that.
    pub fn hitting_times(&self, games: usize, seed: u64) -> Result<Vec<Option<f64>>, MarkovError> {
        self.hitting_times_with(games, &mut seeded_rng(seed))
    }

    /// Like [`hitting_times`](Self::hitting_times), seeded from your own generator.
    ///
    /// # Errors
    /// As [`hitting_times`](Self::hitting_times).
    pub fn hitting_times_with<R: Rng + ?Sized>(
        &self,
        games: usize,
        rng: &mut R,
    ) -> Result<Vec<Option<f64>>, MarkovError> {
        self.player.hitting_times(games, rng)
    }
}

/// Infinite in a state with no moves.
#[derive(Debug, Clone, Copy)]
struct MeanStay(f64);

impl Stay for MeanStay {
    type Time = f64;

    fn of(problem: &Problem, state: usize) -> Self {
        Self(if problem.matrix.is_instant(state) {
            0.0
        } else {
            1.0 / problem.rows().totals()[state]
        })
    }

    #[inline]
    fn draw<R: Rng + ?Sized>(self, rng: &mut R) -> f64 {
        // The system's logarithm differs between platforms in its last digit.
        -libm::log(rng.sample(Open01)) * self.0
    }

    fn fewest_moves(_: f64) -> usize {
        0
    }
}
