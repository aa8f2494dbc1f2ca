//! Simulation in steps.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use rand::Rng;

use super::player::{Player, Stay};
use crate::markov::error::MarkovError;
use crate::markov::model::{Game, Label, Labels, Problem, Unlabelled};
use crate::random::seeded_rng;

/// Plays a game at random, in constant time per step however many moves a state has.
///
/// A seed gives the same result on every platform and with any number of threads.
///
/// ```
/// use boardmath::{markov::Simulator, prelude::*};
///
/// let simulator = Simulator::new(&SnakesBoard::classic())?;
/// let path = simulator.path(1_000, 7)?;
/// assert_eq!((path.first(), path.last()), (Some(&0), Some(&100)));
///
/// let turns: u64 = simulator.hitting_times(10_000, 7)?.into_iter().flatten().sum();
/// assert!((turns as f64 / 10_000.0 - 39.2).abs() < 1.0);
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias = "Monte Carlo")]
pub struct Simulator<L = Unlabelled> {
    player: Arc<Player<Steps>>,
    labels: Labels<L>,
}

impl Simulator {
    /// The states of one game, from its start up to a goal or for `max_steps` steps, whichever
    /// comes first. To follow a chain without goals, simulate [`starting_at`](crate::markov::Chain::starting_at).
    ///
    /// # Errors
    /// If the path grows past [`MAX_SIMULATED_STEPS`](super::MAX_SIMULATED_STEPS).
    pub fn path(&self, max_steps: u64, seed: u64) -> Result<Vec<usize>, MarkovError> {
        self.path_with(max_steps, &mut seeded_rng(seed))
    }

    /// Like [`path`](Self::path), with your own generator.
    ///
    /// # Errors
    /// As [`path`](Self::path).
    pub fn path_with<R: Rng + ?Sized>(
        &self,
        max_steps: u64,
        rng: &mut R,
    ) -> Result<Vec<usize>, MarkovError> {
        self.player.path(max_steps, rng, |_, state| state)
    }
}

impl<L: Hash + Eq + Debug> Simulator<L> {
    /// Like [`path`](Simulator::path), for a game with labels.
    ///
    /// ```
    /// use boardmath::{markov::Simulator, prelude::*};
    ///
    /// let light = LabelledChain::from_weights([("on", "off", 1.0), ("off", "on", 1.0)])?;
    /// let simulator = Simulator::new(&light.starting_in("on")?)?;
    /// assert_eq!(simulator.path_of_labels(2, 7)?, [&"on", &"off", &"on"]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`path`](Simulator::path).
    pub fn path_of_labels(&self, max_steps: u64, seed: u64) -> Result<Vec<&L>, MarkovError> {
        self.player.path(max_steps, &mut seeded_rng(seed), |_, state| self.labels.of(state))
    }
}

impl<L: Label> Simulator<L> {
    /// Reads the game, in time and memory proportional to its transitions.
    ///
    /// # Errors
    /// If the game is malformed, or is a chain of rates.
    pub fn new(game: &impl Game<L>) -> Result<Self, MarkovError> {
        Labels::ask(game.label_table(), Problem::of_game(game), |labels, problem| {
            problem.require_steps()?;
            Ok(Self { player: Arc::new(Player::new(problem)?), labels: labels.clone() })
        })
    }

    /// The hitting times of `games` independent games. A game that comes to a state from which no
    /// goal can be reached stops there, as `None`. A longer run begins with a shorter one's games.
    ///
    /// # Errors
    /// If there are more than [`MAX_SIMULATED_GAMES`](super::MAX_SIMULATED_GAMES), or one lasts more than
    /// [`MAX_SIMULATED_STEPS`](super::MAX_SIMULATED_STEPS).
    pub fn hitting_times(&self, games: usize, seed: u64) -> Result<Vec<Option<u64>>, MarkovError> {
        self.hitting_times_with(games, &mut seeded_rng(seed))
    }

    /// Like [`hitting_times`](Self::hitting_times), seeded from your own generator.
    ///
    /// ```
    /// use boardmath::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
    /// use boardmath::{markov::Simulator, prelude::*};
    ///
    /// let simulator = Simulator::new(&SnakesBoard::classic())?;
    /// let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    /// assert_eq!(simulator.hitting_times_with(100, &mut rng)?, simulator.hitting_times(100, 7)?);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`hitting_times`](Self::hitting_times).
    pub fn hitting_times_with<R: Rng + ?Sized>(
        &self,
        games: usize,
        rng: &mut R,
    ) -> Result<Vec<Option<u64>>, MarkovError> {
        self.player.hitting_times(games, rng)
    }
}

#[derive(Debug, Clone, Copy)]
struct Steps(u8);

impl Stay for Steps {
    type Time = u64;

    fn of(problem: &Problem, state: usize) -> Self {
        Self(problem.duration(state).steps() as u8)
    }

    #[inline]
    fn draw<R: Rng + ?Sized>(self, _: &mut R) -> u64 {
        self.0.into()
    }

    fn fewest_moves(time: u64) -> usize {
        usize::try_from(time).unwrap_or(usize::MAX)
    }
}
