//! The one prepared problem, from which every question about a game starts.

use super::chain::{Chain, Game};
use super::duration::{Duration, Durations};
use super::fates::{Fate, Fates};
use super::labels::OwnStates;
use super::matrix::TransitionMatrix;
use super::read::{Ending, Setup};
use super::whole_step::whole_step;
use crate::linear::SparseRows;
use crate::markov::error::MarkovError;
use crate::memory;
use crate::numeric::Wide;
use crate::threads::Shared;

/// About the memory that finding the fates takes for each state.
const BYTES_PER_STATE: usize = 48;

/// The most moves that are followed to find where one step of a detail ends.
const MAX_INNER_MOVES: usize = 1_000_000_000;

/// A game, read once. Its states are those of the game's detail, if it has one: `setup` says where
/// the game's own are.
#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) matrix: TransitionMatrix,
    pub(crate) setup: Setup,
    pub(crate) starts: Vec<(usize, Wide)>,
    fates: Shared<Fates>,
}

impl OwnStates for Problem {
    fn own_states(&self) -> usize {
        self.setup.places().len()
    }
}

impl Problem {
    pub(crate) fn of_game<L>(game: &impl Game<L>) -> Result<Self, MarkovError> {
        let detail = game.detail();
        let setup = Setup::of_game(game, detail.as_ref())?;
        Self::new(setup.read(game, detail.as_ref())?, setup)
    }

    /// With no start and no goal.
    pub(crate) fn of_chain<L>(chain: &impl Chain<L>) -> Result<Self, MarkovError> {
        let detail = chain.detail();
        let setup = Setup::of_chain(chain, detail.as_ref())?;
        Self::new(setup.read(chain, detail.as_ref())?, setup)
    }

    pub(crate) fn new(matrix: TransitionMatrix, setup: Setup) -> Result<Self, MarkovError> {
        memory::check(matrix.rows.len(), BYTES_PER_STATE)?;
        let problem = Self { starts: setup.start_chances(), matrix, setup, fates: Shared::new() };
        problem.check_time_passes()?;
        Ok(problem)
    }

    /// The same game with one more state, its only goal, to which each state has a move of the weight
    /// `exit`. What ended play before now loses it.
    pub(crate) fn with_exit(&self, exit: impl Fn(usize) -> f64) -> Result<Self, MarkovError> {
        let goal = self.len();
        let rows = SparseRows::from_fn(goal + 1, |state| {
            let is_in_play = state < goal && !self.ends_in(state);
            let moves = is_in_play.then(|| {
                let stays_put =
                    self.rows().targets(state).is_empty() && self.duration(state) == Duration::Step;
                self.rows()
                    .moves(state)
                    .chain(stays_put.then_some((state, 1.0)))
                    .chain([(goal, exit(state))])
            });
            moves.into_iter().flatten()
        })?;
        if rows.totals().contains(&f64::INFINITY) {
            return Err(MarkovError::Overflow);
        }
        let durations = Durations::from_fn(goal + 1, |state| self.duration(state.min(goal - 1)));
        let lost =
            (0..goal).map(|state| if self.ends_in(state) { Ending::Avoided } else { Ending::None });
        let setup =
            self.setup.with(self.setup.starts.clone(), lost.chain([Ending::Goal]).collect());
        Self::new(TransitionMatrix::new(rows, durations), setup)
    }

    /// The weight of a state's moves, or 1 for one that stays put.
    pub(crate) fn total(&self, state: usize) -> f64 {
        Some(self.rows().totals()[state]).filter(|&total| total > 0.0).unwrap_or(1.0)
    }

    fn check_time_passes(&self) -> Result<(), MarkovError> {
        if !self.has(Duration::Instant) {
            return Ok(());
        }
        let mut closed = self.fates().components(|fate| fate == Fate::Trapped);
        match closed.find(|members| members.iter().all(|&s| self.matrix.is_instant(s as usize))) {
            Some(members) => Err(MarkovError::TimelessCycle { state: members[0] as usize }),
            None => Ok(()),
        }
    }

    pub(crate) fn rows(&self) -> &SparseRows {
        &self.matrix.rows
    }

    pub(crate) fn len(&self) -> usize {
        self.rows().len()
    }

    pub(crate) fn fates(&self) -> &Fates {
        let starts = self.starts.iter().map(|start| start.0);
        self.fates.get_or_init(|| Fates::new(self.rows(), starts, &self.setup.endings))
    }

    #[inline]
    pub(crate) fn ends_in(&self, state: usize) -> bool {
        self.setup.endings[state] != Ending::None
    }

    #[inline]
    pub(crate) fn duration(&self, state: usize) -> Duration {
        self.matrix.durations.of(state)
    }

    pub(crate) fn has(&self, duration: Duration) -> bool {
        self.matrix.durations.has(duration)
    }

    pub(crate) fn require_steps(&self) -> Result<(), MarkovError> {
        if self.has(Duration::Exponential) { Err(MarkovError::NoSteps) } else { Ok(()) }
    }

    /// Whether time passes continuously, rather than in steps.
    pub(crate) fn is_continuous(&self) -> Result<bool, MarkovError> {
        let has = |duration| {
            (0..self.len()).any(|state| {
                self.duration(state) == duration
                    && !self.rows().targets(state).is_empty()
                    && !self.ends_in(state)
            })
        };
        if self.has(Duration::Exponential) && self.has(Duration::Step) && has(Duration::Step) {
            return Err(MarkovError::MixedDurations);
        }
        Ok(self.has(Duration::Exponential))
    }

    pub(crate) fn require_rates(&self) -> Result<(), MarkovError> {
        if self.is_continuous()? { Ok(()) } else { Err(MarkovError::NoRates) }
    }

    pub(crate) fn can_miss(&self) -> bool {
        self.starts.iter().any(|&(state, _)| self.fates().of(state).can_miss())
    }

    /// The mean of `value` over the starts.
    pub(crate) fn at_start(&self, value: impl Fn(usize) -> Wide) -> Wide {
        self.starts.iter().map(|&(state, chance)| value(state) * chance).sum()
    }

    /// The moves from a place between the game's own states, whose weights have the same total as
    /// its row. They lead to own states, by their own numbers.
    pub(crate) fn own_moves(&self, place: usize) -> Result<Vec<(usize, Wide)>, MarkovError> {
        if !self.setup.has_detail() {
            return Ok(self.rows().moves(place).map(|(to, weight)| (to, weight.into())).collect());
        }
        let what = "moves to follow within one step";
        let ends = whole_step(&self.matrix, place, MAX_INNER_MOVES)
            .ok_or(MarkovError::TooLarge { what, limit: MAX_INNER_MOVES })?;
        let total: f64 = ends.iter().map(|end| end.1).sum();
        let scale = Wide::from(self.rows().totals()[place]) / total;
        let own = |(to, weight)| Some((self.setup.own_state(to)?, scale * weight));
        Ok(ends.into_iter().filter_map(own).collect())
    }

    /// The fewest steps from a start to a goal.
    pub(crate) fn shortest(&self) -> Option<u64> {
        let mut seen = vec![false; self.len()];
        let mut layer: Vec<usize> = self.starts.iter().map(|start| start.0).collect();
        let (mut next_layer, mut depth) = (Vec::new(), 0);
        while !layer.is_empty() {
            while let Some(state) = layer.pop() {
                match self.setup.endings[state] {
                    Ending::Goal => return Some(depth),
                    Ending::None if !std::mem::replace(&mut seen[state], true) => {
                        let targets = self.rows().targets(state).iter().map(|&to| to as usize);
                        let onto = if self.matrix.is_instant(state) {
                            &mut layer
                        } else {
                            &mut next_layer
                        };
                        onto.extend(targets.filter(|&to| !seen[to]));
                    }
                    _ => {}
                }
            }
            std::mem::swap(&mut layer, &mut next_layer);
            depth += 1;
        }
        None
    }
}
