//! Seeded simulation of paths and hitting times.

mod alias;

use rand::Rng;

use self::alias::{AliasTables, Scratch};
use super::evolve::for_each_row;
use super::matrix::check_limit;
use super::reach::Reach;
use super::structure::Fate;
use super::{Game, MarkovError};
use crate::random::{SeededRng, seeded_rng};
use crate::threads;

/// The most games that one call simulates.
pub const MAX_SIMULATED_GAMES: usize = 100_000_000;

/// The most steps in one simulated game or path.
pub const MAX_SIMULATED_STEPS: usize = 200_000_000;

/// Games seeded together. Threads take whole batches, so their number changes nothing.
const BATCH: usize = 256;

/// Games played side by side, so that one moves while another waits for memory.
const ABREAST: usize = 16;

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
pub struct Simulator {
    /// A row for each state, and then one for the start.
    tables: AliasTables,
    fates: Vec<Fate>,
}

impl Simulator {
    /// Reads the game, in time and memory proportional to its transitions.
    ///
    /// # Errors
    /// If the game is malformed, or is a chain of rates.
    pub fn new(game: &impl Game) -> Result<Self, MarkovError> {
        let reach = Reach::of(game)?;
        let fates: Vec<Fate> = reach.fates().collect();
        let (mut tables, mut scratch) = (AliasTables::new(), Scratch::default());
        for_each_row(&reach.matrix, |_, targets, weights| {
            tables.push(targets, weights, &mut scratch)
        });
        let (states, chances): (Vec<_>, Vec<_>) =
            reach.starts.into_iter().map(|(state, chance)| (state as u32, chance)).unzip();
        tables.push(&states, &chances, &mut scratch);
        Ok(Self { tables, fates })
    }

    /// The states of one game, from its start up to a goal or for `max_steps` steps, whichever
    /// comes first. To follow a chain without goals, simulate `chain.walk(start, [])`.
    ///
    /// # Errors
    /// If the path grows past [`MAX_SIMULATED_STEPS`].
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
        let mut state = self.draw_start(rng);
        let mut path = vec![state];
        for _ in 0..max_steps {
            match self.fates[state] {
                Fate::Goal => break,
                // It will take every step, so there is no need to wait for the limit.
                fate if !fate.can_hit() => {
                    check_steps(usize::try_from(max_steps).unwrap_or(usize::MAX))?
                }
                _ => check_steps(path.len())?,
            };
            state = self.tables.draw(state, rng.next_u64());
            path.push(state);
        }
        Ok(path)
    }

    /// The hitting times of `games` independent games. A game that comes to a state from which no
    /// goal can be reached stops there, as `None`. A longer run begins with a shorter one's games.
    ///
    /// # Errors
    /// If there are more than [`MAX_SIMULATED_GAMES`], or one lasts more than
    /// [`MAX_SIMULATED_STEPS`].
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
        let mut times = vec![None; check_limit("games to simulate", games, MAX_SIMULATED_GAMES)?];
        let batches: Vec<_> =
            times.chunks_mut(BATCH).map(|batch| (batch, rng.next_u64())).collect();
        threads::try_map(batches, |(batch, seed)| self.play(batch, &mut seeded_rng(seed)))?;
        Ok(times)
    }

    fn play(&self, times: &mut [Option<u64>], seeds: &mut SeededRng) -> Result<(), MarkovError> {
        let mut waiting = times.iter_mut().map(|time| {
            let mut rng = seeded_rng(seeds.next_u64());
            Play { state: self.draw_start(&mut rng), steps: 0, rng, time }
        });
        let mut plays: Vec<Play<'_>> = waiting.by_ref().take(ABREAST).collect();
        while !plays.is_empty() {
            let mut index = 0;
            while let Some(play) = plays.get_mut(index) {
                let fate = self.fates[play.state];
                if fate.is_live() {
                    play.steps = check_steps(play.steps + 1)?;
                    play.state = self.tables.draw(play.state, play.rng.next_u64());
                    index += 1;
                } else {
                    *play.time = (fate == Fate::Goal).then_some(play.steps as u64);
                    plays.swap_remove(index);
                    plays.extend(waiting.next());
                }
            }
        }
        Ok(())
    }

    fn draw_start<R: Rng + ?Sized>(&self, rng: &mut R) -> usize {
        self.tables.draw(self.fates.len(), rng.next_u64())
    }
}

/// A game under way.
struct Play<'a> {
    state: usize,
    steps: usize,
    rng: SeededRng,
    time: &'a mut Option<u64>,
}

#[inline]
fn check_steps(steps: usize) -> Result<usize, MarkovError> {
    check_limit("steps in a simulated game", steps, MAX_SIMULATED_STEPS)
}
