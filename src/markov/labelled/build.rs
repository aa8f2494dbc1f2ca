//! The ways to make a labelled chain.

use std::fmt::Debug;
use std::hash::Hash;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::{LabelledChain, Labels};
use crate::markov::matrix::{check_limit, checked_state_count, room_for};
use crate::markov::{Chain, MAX_TRANSITIONS, MarkovError, TransitionMatrix};

type Entries = Vec<(usize, usize, f64)>;
type Constructor = fn(usize, Entries) -> Result<TransitionMatrix, MarkovError>;

impl<L: Hash + Eq + Debug> LabelledChain<L> {
    /// Gives the states of a matrix their labels, in order.
    ///
    /// ```
    /// use boardmath::{ndarray::array, prelude::*};
    ///
    /// let matrix = TransitionMatrix::from_dense(&array![[0.75, 0.25], [1.0, 0.0]])?;
    /// assert_eq!(LabelledChain::new(matrix, ["sun", "rain"])?.state("rain")?, 1);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a label repeats, or there is not one for each state.
    pub fn new(
        matrix: TransitionMatrix,
        labels: impl IntoIterator<Item = L>,
    ) -> Result<Self, MarkovError> {
        let states = matrix.state_count();
        let mut distinct = Labels::default();
        for label in labels.into_iter().take(states + 1) {
            if let Some(label) = distinct.replace(label) {
                return Err(MarkovError::RepeatedLabel { label: format!("{label:?}") });
            }
        }
        if distinct.len() != states {
            return Err(MarkovError::LabelCount { states });
        }
        Ok(Self { labels: distinct, matrix })
    }

    /// A chain from `(from, to, probability)` entries. The type's own docs have an example.
    ///
    /// # Errors
    /// As [`TransitionMatrix::from_triplets`], with labels in place of numbers.
    pub fn from_triplets(
        entries: impl IntoIterator<Item = (L, L, f64)>,
    ) -> Result<Self, MarkovError> {
        Self::from_entries(entries, TransitionMatrix::from_triplets)
    }

    /// A chain from `(from, to, weight)` entries, such as counts.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let calls = LabelledChain::from_weights([("ring", "answer", 30.0), ("ring", "hang up", 10.0)])?;
    /// assert_eq!(hitting_probability(&calls.walk_between("ring", ["answer"])?)?, 0.75);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`TransitionMatrix::from_weights`], with labels in place of numbers.
    pub fn from_weights(
        entries: impl IntoIterator<Item = (L, L, f64)>,
    ) -> Result<Self, MarkovError> {
        Self::from_entries(entries, TransitionMatrix::from_weights)
    }

    /// A continuous-time chain from `(from, to, rate)` entries.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // A part fails once in four years, on average.
    /// let part = LabelledChain::from_rates([("up", "down", 0.25), ("down", "up", 50.0)])?;
    /// assert_eq!(hitting_time(&part.walk_between("up", ["down"])?)?, 4.0);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`TransitionMatrix::from_rates`], with labels in place of numbers.
    pub fn from_rates(entries: impl IntoIterator<Item = (L, L, f64)>) -> Result<Self, MarkovError> {
        Self::from_entries(entries, TransitionMatrix::from_rates)
    }

    /// The chain that best explains some observed sequences: each move is weighted by how often it
    /// was seen. Every sequence makes a last move to the state `end`, so that those who drop out
    /// count. A sequence may spell that move out, and an empty one is passed over.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let visits = [vec!["home"], vec!["home"], vec!["home", "cart"], vec!["home", "cart", "paid"]];
    /// let shop = LabelledChain::from_sequences(visits, "left")?;
    /// assert_eq!(hitting_cdf(&shop.walk_between("home", ["paid"])?, 2)?, 0.25);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a sequence goes on after `end`, or the input has more than
    /// [`MAX_STATES`](crate::markov::MAX_STATES) labels or [`MAX_TRANSITIONS`] moves.
    pub fn from_sequences(
        sequences: impl IntoIterator<Item = impl IntoIterator<Item = L>>,
        end: L,
    ) -> Result<Self, MarkovError> {
        // The end is numbered last, once the others are known. Until then it is `None`.
        let mut labels = Labels::default();
        let mut counts = IndexMap::<(usize, Option<usize>), f64, FixedState>::default();
        let mut observed = 0;
        for (sequence, items) in sequences.into_iter().enumerate() {
            let mut previous = None;
            for (position, item) in items.into_iter().map(Some).chain([None]).enumerate() {
                observed = check_limit("observed moves", observed + 1, MAX_TRANSITIONS)?;
                let label = item.filter(|label| *label != end);
                let state = label.map(|label| intern(&mut labels, label)).transpose()?;
                if let Some(from) = previous {
                    *counts.entry((from, state)).or_default() += 1.0;
                } else if position > 0 && state.is_some() {
                    return Err(MarkovError::SequenceAfterEnd { sequence, position });
                }
                previous = state;
            }
        }
        let end = intern(&mut labels, end)?;
        let entries = counts.into_iter().map(|((from, to), n)| (from, to.unwrap_or(end), n));
        Self::build(labels, entries.collect(), TransitionMatrix::from_weights)
    }

    /// The chain of all states that can be reached from `start`, which is state 0. `moves` gives
    /// the next states with their weights, as [`Chain::transitions`] does, and is called once for
    /// each state. Give a finished game no moves, so that exploring stops there.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Bet one coin at a time, until ruin or until the purse holds four.
    /// let gambler = LabelledChain::explore(2, 100, |&coins| match coins {
    ///     0 | 4 => vec![],
    ///     _ => vec![(coins - 1, 1.0), (coins + 1, 1.0)],
    /// })?;
    /// let evening = gambler.walk_until(&2, |&coins| coins == 0 || coins == 4)?;
    /// assert_eq!(hitting_cdf(&evening, 4)?, 0.75);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If more than `max_states` states are found, and as [`from_weights`](Self::from_weights).
    pub fn explore<M: IntoIterator<Item = (L, f64)>>(
        start: L,
        max_states: usize,
        moves: impl FnMut(&L) -> M,
    ) -> Result<Self, MarkovError> {
        Self::explored(start, max_states, moves, TransitionMatrix::from_weights)
    }

    /// Like [`explore`](Self::explore), for a continuous-time chain: `moves` gives rates.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Two lamps each fail at rate 1. The state is how many still burn.
    /// let failure = |&lit: &u8| [(lit.saturating_sub(1), f64::from(lit))];
    /// let lamps = LabelledChain::explore_rates(2, 10, failure)?;
    /// assert_eq!(hitting_time(&lamps.walk_between(&2, [&0])?)?, 1.5);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If more than `max_states` states are found, and as [`from_rates`](Self::from_rates).
    pub fn explore_rates<M: IntoIterator<Item = (L, f64)>>(
        start: L,
        max_states: usize,
        moves: impl FnMut(&L) -> M,
    ) -> Result<Self, MarkovError> {
        Self::explored(start, max_states, moves, TransitionMatrix::from_rates)
    }

    fn from_entries(
        entries: impl IntoIterator<Item = (L, L, f64)>,
        constructor: Constructor,
    ) -> Result<Self, MarkovError> {
        let (mut labels, mut numbered) = (Labels::default(), Vec::new());
        let entries = entries.into_iter();
        check_limit("transitions", entries.size_hint().0, MAX_TRANSITIONS)?;
        for (from, to, weight) in entries {
            check_limit("transitions", numbered.len() + 1, MAX_TRANSITIONS)?;
            numbered.push((intern(&mut labels, from)?, intern(&mut labels, to)?, weight));
        }
        Self::build(labels, numbered, constructor)
    }

    fn explored<M: IntoIterator<Item = (L, f64)>>(
        start: L,
        max_states: usize,
        mut moves: impl FnMut(&L) -> M,
        constructor: Constructor,
    ) -> Result<Self, MarkovError> {
        let check_found = |states| check_limit("states to explore", states, max_states);
        let (mut labels, mut entries) = (Labels::from_iter([start]), Vec::new());
        let (mut from, mut offered) = (0, 0);
        while from < check_found(labels.len())? {
            let row = moves(&labels[from]).into_iter();
            // Moves that there is no room for count as offered already.
            offered = MAX_TRANSITIONS - room_for(&row, MAX_TRANSITIONS - offered);
            for (to, weight) in row {
                offered = check_limit("transitions", offered + 1, MAX_TRANSITIONS)?;
                if weight != 0.0 {
                    entries.push((from, intern(&mut labels, to)?, weight));
                    check_found(labels.len())?;
                }
            }
            from += 1;
        }
        Self::build(labels, entries, constructor)
    }

    fn build(
        labels: Labels<L>,
        entries: Entries,
        constructor: Constructor,
    ) -> Result<Self, MarkovError> {
        let name = |state: usize| format!("{:?}", labels[state]);
        let matrix = constructor(labels.len(), entries).map_err(|error| match error {
            MarkovError::BadWeight { from, to, weight } => {
                MarkovError::LabelledBadWeight { from: name(from), to: name(to), weight }
            }
            MarkovError::RowSum { row, sum } => {
                MarkovError::LabelledRowSum { label: name(row), sum }
            }
            MarkovError::WeightOverflow { state } => {
                MarkovError::LabelledWeightOverflow { label: name(state) }
            }
            other => other,
        })?;
        Ok(Self { labels, matrix })
    }
}

/// The number of a label, which is the next free one if the label is new.
fn intern<L: Hash + Eq>(labels: &mut Labels<L>, label: L) -> Result<usize, MarkovError> {
    let (state, _) = labels.insert_full(label);
    checked_state_count(labels.len())?;
    Ok(state)
}
