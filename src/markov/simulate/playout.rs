//! Plays games straight from their rules, with no stored chain.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use rand::Rng;

use super::player::{MAX_SIMULATED_GAMES, MAX_SIMULATED_STEPS};
use super::sample::Playouts;
use crate::markov::error::MarkovError;
use crate::markov::model::check_limit;
use crate::random::{SeededRng, seeded_rng};
use crate::threads;

/// Games seeded together. Threads take whole batches, so their number changes nothing.
const BATCH: u64 = 512;

/// Batches whose counts are held at once.
const WAVE: usize = 512;

/// A long game is searched for a way to end after this many moves, and each time that they double.
const FIRST_SEARCH: usize = 128;

/// A search looks at one state for so many moves made, and at no more than so many states.
const MOVES_PER_SEARCHED_STATE: usize = 32;
const MOST_SEARCHED_STATES: usize = 200_000;

/// A game that can be played from its start.
pub(crate) trait Rules: Sync {
    type State: Clone + Hash + Eq;
    type Ending: Ord + Send;
    /// Memory that one move lends to the next.
    type Scratch: Default;

    fn start(&self) -> Self::State;

    /// How the game has ended, if it has.
    fn ending(&self, state: &Self::State) -> Option<Self::Ending>;

    /// Makes the move that a `draw` from `0..1` picks, and says whether that begins a step.
    fn advance(
        &self,
        state: &mut Self::State,
        draw: f64,
        scratch: &mut Self::Scratch,
    ) -> Result<bool, MarkovError>;

    /// Every state that one move can lead to.
    fn successors(&self, state: &Self::State) -> impl Iterator<Item = Self::State>;
}

/// Plays so many `games`, and gives up on any that has not ended after `max_steps`.
pub(crate) fn play_out<R: Rules>(
    rules: &R,
    games: u64,
    max_steps: u64,
    seed: u64,
) -> Result<Playouts<R::Ending>, MarkovError> {
    check_limit("games to simulate", games.try_into().unwrap_or(usize::MAX), MAX_SIMULATED_GAMES)?;
    if games == 0 {
        return Err(MarkovError::NoGames);
    }
    let mut seeds = seeded_rng(seed);
    let batch = |first: u64| (BATCH.min(games - first), seeds.next_u64());
    let batches: Vec<_> = (0..games).step_by(BATCH as usize).map(batch).collect();
    let (mut endings, mut lengths) = (BTreeMap::new(), BTreeMap::new());
    for wave in batches.chunks(WAVE) {
        let play = |&(games, seed): &(u64, u64)| {
            let (rng, hopeless, scratch) =
                (seeded_rng(seed), Default::default(), Default::default());
            let mut batch = Batch { rules, max_steps, rng, hopeless, scratch };
            (0..games).filter_map(|_| batch.play().transpose()).collect::<Result<Vec<_>, _>>()
        };
        for (ending, steps) in threads::try_map(wave, play)?.into_iter().flatten() {
            *endings.entry(ending).or_default() += 1;
            *lengths.entry(steps).or_default() += 1;
        }
    }
    Ok(Playouts { games, endings, lengths })
}

struct Batch<'a, R: Rules> {
    rules: &'a R,
    max_steps: u64,
    rng: SeededRng,
    /// States from which searches have proved that no ending follows.
    hopeless: HashSet<R::State, FixedState>,
    scratch: R::Scratch,
}

impl<R: Rules> Batch<'_, R> {
    /// How one game ends and after how many steps, if it does.
    fn play(&mut self) -> Result<Option<(R::Ending, u64)>, MarkovError> {
        let (mut state, mut rng) = (self.rules.start(), seeded_rng(self.rng.next_u64()));
        let (mut moves, mut steps, mut next_search) = (0, 0, FIRST_SEARCH);
        loop {
            if let Some(ending) = self.rules.ending(&state) {
                return Ok(Some((ending, steps)));
            }
            if moves == next_search {
                next_search *= 2;
                if self
                    .is_hopeless(&state, MOST_SEARCHED_STATES.min(moves / MOVES_PER_SEARCHED_STATE))
                {
                    return Ok(None);
                }
            }
            if steps >= self.max_steps {
                return Ok(None);
            }
            moves = check_limit("steps in a simulated game", moves + 1, MAX_SIMULATED_STEPS)?;
            let draw = (rng.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
            steps += u64::from(self.rules.advance(&mut state, draw, &mut self.scratch)?);
        }
    }

    /// Whether no more than `most` states can follow, and none of them is an ending.
    fn is_hopeless(&mut self, state: &R::State, most: usize) -> bool {
        if self.hopeless.contains(state) {
            return true;
        }
        let mut found = IndexSet::<_, FixedState>::from_iter([state.clone()]);
        let mut searched = 0;
        while let Some(state) = found.get_index(searched).cloned() {
            if found.len() > most || self.rules.ending(&state).is_some() {
                return false;
            }
            found
                .extend(self.rules.successors(&state).filter(|next| !self.hopeless.contains(next)));
            searched += 1;
        }
        if self.hopeless.len() > MOST_SEARCHED_STATES {
            self.hopeless.clear();
        }
        self.hopeless.extend(found);
        true
    }
}
