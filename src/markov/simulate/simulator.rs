//! Plays a stored game at random.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use rand::Rng;

use super::alias::{AliasTables, Scratch};
use crate::markov::error::MarkovError;
use crate::markov::model::{Fate, Game, Label, Labels, Problem, Unlabelled, check_limit};
use crate::memory;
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
#[doc(alias = "Monte Carlo")]
pub struct Simulator<L = Unlabelled> {
    /// A row for each state, and then one for the start.
    tables: AliasTables,
    /// Each state's fate, and the steps that it takes to leave.
    states: Vec<(Fate, u8)>,
    problem: Arc<Problem>,
    labels: Labels<L>,
}

impl Simulator {
    /// The states of one game, from its start up to a goal or for `max_steps` steps, whichever
    /// comes first. To follow a chain without goals, simulate [`starting_at`](crate::markov::Chain::starting_at).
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
        self.own_states(max_steps, rng)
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
        let path = self.own_states(max_steps, &mut seeded_rng(seed))?;
        Ok(path.into_iter().map(|state| self.labels.of(state)).collect())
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
            memory::check(problem.len() + problem.rows().entry_count(), 4 * size_of::<u64>())?;
            let (mut tables, mut scratch) = (AliasTables::new(), Scratch::default());
            for state in 0..problem.len() {
                match problem.rows().row(state) {
                    ([], _) => tables.push(&[state as u32], &[1.0], &mut scratch),
                    (targets, weights) => tables.push(targets, weights, &mut scratch),
                }
            }
            let (starts, chances): (Vec<_>, Vec<_>) = problem
                .starts
                .iter()
                .map(|&(state, chance)| (state as u32, chance.to_f64()))
                .unzip();
            tables.push(&starts, &chances, &mut scratch);
            let state = |state| (problem.fates().of(state), problem.duration(state).steps() as u8);
            let states = (0..problem.len()).map(state).collect();
            Ok(Self { tables, states, problem: Arc::new(problem), labels: labels.clone() })
        })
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
        check_limit("games to simulate", games, MAX_SIMULATED_GAMES)?;
        memory::check(games, size_of::<Option<u64>>())?;
        let mut times = vec![None; games];
        let batches: Vec<_> =
            times.chunks_mut(BATCH).map(|batch| (batch, rng.next_u64())).collect();
        let (tables, states) = (&self.tables, &self.states[..]);
        threads::try_map(batches, |(batch, seed)| {
            play(tables, states, batch, &mut seeded_rng(seed))
        })?;
        Ok(times)
    }

    fn own_states<R: Rng + ?Sized>(
        &self,
        max_steps: u64,
        rng: &mut R,
    ) -> Result<Vec<usize>, MarkovError> {
        let mut state = self.tables.draw(self.states.len(), rng.next_u64());
        let (mut path, mut steps) = (Vec::new(), 0);
        for moves in 1.. {
            if let Some(own) = self.problem.setup.own_state(state) {
                memory::push(&mut path, own)?;
            }
            let (fate, duration) = self.states[state];
            steps += u64::from(duration);
            if fate.ends_play() || steps > max_steps {
                break;
            }
            // A trapped game takes every step, so there is no need to wait for the limit.
            let is_endless = fate == Fate::Trapped;
            check_steps(if is_endless {
                usize::try_from(max_steps).unwrap_or(usize::MAX).max(moves)
            } else {
                moves
            })?;
            state = self.tables.draw(state, rng.next_u64());
        }
        Ok(path)
    }
}

fn play(
    tables: &AliasTables,
    states: &[(Fate, u8)],
    times: &mut [Option<u64>],
    seeds: &mut SeededRng,
) -> Result<(), MarkovError> {
    let mut waiting = times.iter_mut().map(|time| {
        let mut rng = seeded_rng(seeds.next_u64());
        Play { state: tables.draw(states.len(), rng.next_u64()), moves: 0, steps: 0, rng, time }
    });
    let mut plays: Vec<Play<'_>> = waiting.by_ref().take(ABREAST).collect();
    while !plays.is_empty() {
        let mut index = 0;
        while let Some(play) = plays.get_mut(index) {
            let (fate, duration) = states[play.state];
            if fate.is_live() {
                play.moves = check_steps(play.moves + 1)?;
                play.steps += u64::from(duration);
                play.state = tables.draw(play.state, play.rng.next_u64());
                index += 1;
            } else {
                *play.time = (fate == Fate::Goal).then_some(play.steps);
                plays.swap_remove(index);
                plays.extend(waiting.next());
            }
        }
    }
    Ok(())
}

/// A game under way.
struct Play<'a> {
    state: usize,
    moves: usize,
    steps: u64,
    rng: SeededRng,
    time: &'a mut Option<u64>,
}

#[inline]
fn check_steps(steps: usize) -> Result<usize, MarkovError> {
    check_limit("steps in a simulated game", steps, MAX_SIMULATED_STEPS)
}
