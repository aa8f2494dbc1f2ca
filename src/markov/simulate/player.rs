//! Plays a stored game at random, on either clock.

use std::ops::AddAssign;

use rand::Rng;

use super::alias::{AliasTables, Scratch};
use crate::markov::error::MarkovError;
use crate::markov::model::{Fate, Problem, check_limit};
use crate::random::{SeededRng, seeded_rng};
use crate::{memory, threads};

/// The most games that one call simulates.
pub const MAX_SIMULATED_GAMES: usize = 100_000_000;

/// The most steps in one simulated game or path.
pub const MAX_SIMULATED_STEPS: usize = 200_000_000;

/// Games seeded together. Threads take whole batches, so their number changes nothing.
const BATCH: usize = 256;

/// Games played side by side, so that one moves while another waits for memory.
const ABREAST: usize = 16;

/// How long it takes to leave a state.
pub(super) trait Stay: Copy + Send + Sync {
    type Time: Copy + Default + AddAssign + PartialOrd + Send;

    fn of(problem: &Problem, state: usize) -> Self;
    fn draw<R: Rng + ?Sized>(self, rng: &mut R) -> Self::Time;
    /// How many moves are sure to fit into a `time`.
    fn fewest_moves(time: Self::Time) -> usize;
}

#[derive(Debug)]
pub(super) struct Player<S> {
    /// A row for each state, and then one for the start.
    tables: AliasTables,
    states: Vec<(Fate, S)>,
    problem: Problem,
}

/// A game under way.
struct Play<'a, T> {
    state: usize,
    moves: usize,
    elapsed: T,
    rng: SeededRng,
    time: &'a mut Option<T>,
}

impl<S: Stay> Player<S> {
    pub(super) fn new(problem: Problem) -> Result<Self, MarkovError> {
        memory::check(problem.len() + problem.rows().entry_count(), 4 * size_of::<u64>())?;
        let (mut tables, mut scratch) = (AliasTables::new(), Scratch::default());
        for state in 0..problem.len() {
            match problem.rows().row(state) {
                ([], _) => tables.push(&[state as u32], &[1.0], &mut scratch),
                (targets, weights) => tables.push(targets, weights, &mut scratch),
            }
        }
        let starts = problem.starts.iter().map(|&(state, chance)| (state as u32, chance.to_f64()));
        let (starts, chances): (Vec<_>, Vec<_>) = starts.unzip();
        tables.push(&starts, &chances, &mut scratch);
        let states = (0..problem.len())
            .map(|state| (problem.fates().of(state), S::of(&problem, state)))
            .collect();
        Ok(Self { tables, states, problem })
    }

    pub(super) fn hitting_times<R: Rng + ?Sized>(
        &self,
        games: usize,
        rng: &mut R,
    ) -> Result<Vec<Option<S::Time>>, MarkovError> {
        check_limit("games to simulate", games, MAX_SIMULATED_GAMES)?;
        memory::check(games, size_of::<Option<S::Time>>())?;
        let mut times = vec![None; games];
        let batches: Vec<_> =
            times.chunks_mut(BATCH).map(|batch| (batch, rng.next_u64())).collect();
        threads::try_map(batches, |(batch, seed)| self.play(batch, &mut seeded_rng(seed)))?;
        Ok(times)
    }

    /// What `entry` makes of each own state of one game and the time at which it is entered, up to `end`.
    pub(super) fn path<T, R: Rng + ?Sized>(
        &self,
        end: S::Time,
        rng: &mut R,
        entry: impl Fn(S::Time, usize) -> T,
    ) -> Result<Vec<T>, MarkovError> {
        let mut state = self.tables.draw(self.states.len(), rng.next_u64());
        let (mut path, mut elapsed) = (Vec::new(), S::Time::default());
        for moves in 1.. {
            if let Some(own) = self.problem.setup.own_state(state) {
                memory::push(&mut path, entry(elapsed, own))?;
            }
            let (fate, stay) = self.states[state];
            elapsed += stay.draw(rng);
            if fate.ends_play() || elapsed > end {
                break;
            }
            // A trapped game takes every step, so there is no need to wait for the limit.
            check_steps(if fate == Fate::Trapped {
                S::fewest_moves(end).max(moves)
            } else {
                moves
            })?;
            state = self.tables.draw(state, rng.next_u64());
        }
        Ok(path)
    }

    fn play(
        &self,
        times: &mut [Option<S::Time>],
        seeds: &mut SeededRng,
    ) -> Result<(), MarkovError> {
        let Self { tables, states, .. } = self;
        let mut waiting = times.iter_mut().map(|time| {
            let mut rng = seeded_rng(seeds.next_u64());
            Play {
                state: tables.draw(states.len(), rng.next_u64()),
                moves: 0,
                elapsed: S::Time::default(),
                rng,
                time,
            }
        });
        let mut plays: Vec<_> = waiting.by_ref().take(ABREAST).collect();
        while !plays.is_empty() {
            let mut index = 0;
            while let Some(play) = plays.get_mut(index) {
                let (fate, stay) = states[play.state];
                if fate.is_live() {
                    play.moves = check_steps(play.moves + 1)?;
                    play.elapsed += stay.draw(&mut play.rng);
                    play.state = tables.draw(play.state, play.rng.next_u64());
                    index += 1;
                } else {
                    *play.time = (fate == Fate::Goal).then_some(play.elapsed);
                    plays.swap_remove(index);
                    plays.extend(waiting.next());
                }
            }
        }
        Ok(())
    }
}

#[inline]
fn check_steps(steps: usize) -> Result<usize, MarkovError> {
    check_limit("steps in a simulated game", steps, MAX_SIMULATED_STEPS)
}
