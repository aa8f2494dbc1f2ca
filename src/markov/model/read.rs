//! Reading a chain or a game through its traits.

use super::chain::{Chain, Game};
use super::duration::{Duration, Durations};
use super::labels::OwnStates;
use super::limits::{MAX_TRANSITIONS, check_state_count, check_transition_count};
use super::matrix::TransitionMatrix;
use super::walk::checked_starts;
use crate::markov::error::MarkovError;
use crate::numeric::Wide;

/// A chain of fewer states is read without a look at how many moves it has.
const SAMPLED_FROM: usize = 1_000;
const SAMPLED_ROWS: usize = 16;

/// Any chain's own moves as a matrix: shared if it is one, and otherwise read once and validated.
pub(crate) fn matrix_of<L>(chain: &impl Chain<L>) -> Result<TransitionMatrix, MarkovError> {
    if let Some(matrix) = chain.as_matrix() {
        return Ok(matrix.clone());
    }
    let states = check_state_count(chain.state_count())?;
    check_size(chain, states)?;
    let durations = Durations::from_fn(states, |state| chain.duration(state));
    TransitionMatrix::from_rows(states, durations, |state| chain.transitions(state))
}

impl OwnStates for TransitionMatrix {
    fn own_states(&self) -> usize {
        self.rows.len()
    }
}

/// If a sample of the rows suggests that there are too many moves, counts them before any is stored.
fn check_size<L>(chain: &impl Chain<L>, states: usize) -> Result<(), MarkovError> {
    if states < SAMPLED_FROM {
        return Ok(());
    }
    let length = |state, most| match chain.transitions(state).into_iter() {
        moves if moves.size_hint().1 == Some(moves.size_hint().0) => moves.size_hint().0,
        moves => moves.take(most).count(),
    };
    let fair_share = MAX_TRANSITIONS / states;
    let mut sample = (0..states).step_by((states / SAMPLED_ROWS) | 1);
    if sample.any(|state| length(state, fair_share) >= fair_share) {
        (0..states).try_fold(0_usize, |count, state| {
            check_transition_count(count.saturating_add(length(state, MAX_TRANSITIONS + 1 - count)))
        })?;
    }
    Ok(())
}

/// Whether play ends in a state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    None,
    Goal,
    Avoided,
}

/// A game's starts and goals, among the states of its detail if it has one.
#[derive(Debug, Clone)]
pub(crate) struct Setup {
    /// With positive weights, as given.
    pub(crate) starts: Vec<(usize, f64)>,
    pub(crate) endings: Vec<Ending>,
    own_states: usize,
    /// Where each of those is in the game's detail.
    places: Option<Vec<u32>>,
}

impl Setup {
    /// For a game that has no detail.
    pub(crate) fn new(starts: Vec<(usize, f64)>, endings: Vec<Ending>) -> Self {
        Self { starts, own_states: endings.len(), endings, places: None }
    }

    pub(crate) fn of_game<L>(
        game: &impl Game<L>,
        detail: Option<&impl Chain>,
    ) -> Result<Self, MarkovError> {
        let states = check_state_count(game.state_count())?;
        let ending = |state| match (game.is_goal(state), game.is_avoided(state)) {
            (true, _) => Ending::Goal,
            (false, true) => Ending::Avoided,
            (false, false) => Ending::None,
        };
        let starts = checked_starts(game.starts(), states)?;
        Self::new(starts, (0..states).map(ending).collect()).in_detail(detail)
    }

    /// With no start and no goal.
    pub(crate) fn of_chain<L>(
        chain: &impl Chain<L>,
        detail: Option<&impl Chain>,
    ) -> Result<Self, MarkovError> {
        let states = check_state_count(chain.state_count())?;
        Self::new(Vec::new(), vec![Ending::None; states]).in_detail(detail)
    }

    fn in_detail(self, detail: Option<&impl Chain>) -> Result<Self, MarkovError> {
        let Some(detail) = detail else { return Ok(self) };
        let states = check_state_count(detail.state_count())?;
        let timed =
            (0..states as u32).filter(|&s| detail.duration(s as usize) != Duration::Instant);
        let places: Vec<u32> = timed.collect();
        if places.len() != self.endings.len() {
            return Err(MarkovError::DetailMismatch {
                states: self.endings.len(),
                timed: places.len(),
            });
        }
        let mut endings = vec![Ending::None; states];
        places
            .iter()
            .zip(self.endings)
            .for_each(|(&place, ending)| endings[place as usize] = ending);
        let starts =
            self.starts.into_iter().map(|(state, weight)| (places[state] as usize, weight));
        Ok(Self {
            starts: starts.collect(),
            endings,
            own_states: places.len(),
            places: Some(places),
        })
    }

    /// The moves between these states.
    pub(crate) fn read<L>(
        &self,
        chain: &impl Chain<L>,
        detail: Option<&impl Chain>,
    ) -> Result<TransitionMatrix, MarkovError> {
        let matrix = detail.map_or_else(|| matrix_of(chain), matrix_of)?;
        // A chain may break its contract, and give another count when asked again.
        match (matrix.rows.len(), self.endings.len()) {
            (states, expected) if states == expected => Ok(matrix),
            (a, b) => Err(MarkovError::NoSuchState { state: a.min(b), states: a.min(b) }),
        }
    }

    /// The same states and detail, with another start and other endings.
    pub(crate) fn with(&self, starts: Vec<(usize, f64)>, endings: Vec<Ending>) -> Self {
        Self { starts, endings, own_states: self.own_states, places: self.places.clone() }
    }

    pub(crate) fn has_detail(&self) -> bool {
        self.places.is_some()
    }

    /// Where each of the game's own states is, in order.
    pub(crate) fn places(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (0..self.own_states).map(|state| self.place(state))
    }

    #[inline]
    pub(crate) fn place(&self, state: usize) -> usize {
        self.places.as_ref().map_or(state, |places| places[state] as usize)
    }

    /// The game's own state at a place, unless that is an inner state of its detail.
    pub(crate) fn own_state(&self, place: usize) -> Option<usize> {
        let find = |places: &Vec<u32>| places.binary_search(&(place as u32)).ok();
        self.places.as_ref().map_or(Some(place), find)
    }

    /// The starts with their probabilities. One too small for `f64` still counts, if the time from
    /// it is long enough.
    pub(crate) fn start_chances(&self) -> Vec<(usize, Wide)> {
        let total: Wide = self.starts.iter().map(|start| Wide::from(start.1)).sum();
        self.starts.iter().map(|&(state, weight)| (state, Wide::from(weight) / total)).collect()
    }
}
