//! The ways to make a labelled chain.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::by_label::LabelSet;
use super::duration::{Clock, Duration, Durations};
use super::labelled::LabelledChain;
use super::labels::Labels;
use super::limits::{
    MAX_TRANSITIONS, TOO_MANY_TRANSITIONS, check_limit, check_state_count, check_transition_count,
    is_move, room_for,
};
use super::matrix::TransitionMatrix;
use crate::linear::RowsBuilder;
use crate::markov::error::MarkovError;
use crate::memory::{self, OutOfMemory};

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
        let states = matrix.rows.len();
        let mut distinct = LabelSet::default();
        for label in labels.into_iter().take(states + 1) {
            if let Some(label) = distinct.replace(label) {
                return Err(MarkovError::RepeatedLabel { label: format!("{label:?}") });
            }
        }
        if distinct.len() != states {
            return Err(MarkovError::LabelCount { states });
        }
        Self::build(distinct, Ok(matrix))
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
        let mut counts = Counts::new();
        let sequences = sequences.into_iter();
        counts.expect(&sequences)?;
        for (sequence, items) in sequences.enumerate() {
            let (items, mut previous) = (items.into_iter(), None);
            counts.expect(&items)?;
            for (position, item) in items.map(Some).chain([None]).enumerate() {
                let state = counts.observe(previous, item.filter(|label| *label != end))?;
                if previous.is_none() && position > 0 && state.is_some() {
                    return Err(MarkovError::SequenceAfterEnd { sequence, position });
                }
                previous = state;
            }
        }
        let end = intern(&mut counts.labels, end)?;
        counts.into_chain(end)
    }

    /// The chain that best explains one long record, which has no end state. A label that is seen
    /// only as the last item has no moves, and so stays put.
    ///
    /// ```
    /// use boardmath::{markov::stationary_distributions, prelude::*};
    ///
    /// let weather = LabelledChain::from_record("SSRSSSRSS".chars())?;
    /// assert!((stationary_distributions(&weather)?[0][&'R'] - 0.25).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the record has more than [`MAX_STATES`](crate::markov::MAX_STATES) labels or
    /// [`MAX_TRANSITIONS`] moves.
    #[doc(alias("fit", "estimate"))]
    pub fn from_record(items: impl IntoIterator<Item = L>) -> Result<Self, MarkovError> {
        let (mut items, mut counts) = (items.into_iter(), Counts::new());
        counts.expect(&items)?;
        items.try_fold(None, |previous, item| counts.observe(previous, Some(item)))?;
        counts.into_chain(0)
    }

    /// The chain of all states that can be reached from `start`. `moves` gives
    /// the next states with their weights, as [`transitions`](crate::markov::Chain::transitions) does, and is called once for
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
        Self::explore_from([start], Clock::Steps, max_states, moves)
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
        Self::explore_from([start], Clock::Rates, max_states, moves)
    }

    /// Like [`explore`](Self::explore), from several starts and on either clock.
    ///
    /// ```
    /// use boardmath::{markov::Clock, prelude::*};
    ///
    /// // A countdown that begins at 3 or at 5.
    /// let count = |&left: &u8| left.checked_sub(1).map(|next| (next, 1.0));
    /// let chain = LabelledChain::explore_from([3, 5], Clock::Steps, 10, count)?;
    /// let game = chain.walk_from_labels([(&3, 1.0), (&5, 1.0)], |&left| left == 0)?;
    /// assert_eq!(hitting_time(&game)?, 4.0);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`explore`](Self::explore).
    pub fn explore_from<M: IntoIterator<Item = (L, f64)>>(
        starts: impl IntoIterator<Item = L>,
        clock: Clock,
        max_states: usize,
        mut moves: impl FnMut(&L) -> M,
    ) -> Result<Self, MarkovError> {
        let mut labels = LabelSet::default();
        let find = |labels: &mut LabelSet<L>, label| {
            let state = intern(labels, label)?;
            check_limit("states to explore", labels.len(), max_states).map(|_| state)
        };
        let explore = || {
            for (start, count) in starts.into_iter().zip(1..) {
                check_state_count(count)?;
                find(&mut labels, start)?;
            }
            let (mut rows, mut from, mut offered) = (RowsBuilder::new(0)?, 0, 0);
            let mut found = Vec::new();
            while from < labels.len() {
                let row = moves(&labels[from]).into_iter();
                let room = offered + room_for(&row, MAX_TRANSITIONS - offered);
                for (to, weight) in row {
                    offered += 1;
                    if offered > room {
                        return Err(TOO_MANY_TRANSITIONS);
                    } else if weight != 0.0 {
                        let to = find(&mut labels, to)?;
                        // As in a generator matrix, the diagonal of the rates is ignored.
                        let is_ignored = clock == Clock::Rates && to == from && weight.is_finite();
                        if !is_ignored && is_move(from, to, weight, usize::MAX)? {
                            memory::push(&mut found, (to, weight))?;
                        }
                    }
                }
                found.sort_by_key(|&(to, _)| to);
                found.drain(..).try_for_each(|(to, weight)| rows.push(to, weight))?;
                if rows.end_row()? == f64::INFINITY {
                    return Err(MarkovError::WeightOverflow { state: from });
                }
                from += 1;
            }
            Ok(TransitionMatrix::new(rows.finish(), Durations::All(Duration::from(clock))))
        };
        let matrix = explore();
        Self::build(labels, matrix)
    }

    fn from_entries(
        entries: impl IntoIterator<Item = (L, L, f64)>,
        constructor: Constructor,
    ) -> Result<Self, MarkovError> {
        let (mut labels, mut numbered) = (LabelSet::default(), Vec::new());
        let entries = entries.into_iter();
        check_transition_count(entries.size_hint().0)?;
        for (from, to, weight) in entries {
            check_transition_count(numbered.len() + 1)?;
            let entry = (intern(&mut labels, from)?, intern(&mut labels, to)?, weight);
            memory::push(&mut numbered, entry)?;
        }
        let matrix = constructor(labels.len(), numbered);
        Self::build(labels, matrix)
    }

    fn build(
        labels: LabelSet<L>,
        matrix: Result<TransitionMatrix, MarkovError>,
    ) -> Result<Self, MarkovError> {
        let matrix =
            matrix.map_err(|error| error.in_labels(|state| format!("{:?}", labels[state])))?;
        Ok(Self { labels: Labels(Arc::new(labels)), matrix })
    }
}

/// How often each move was seen. A move to `None` is one to the end state.
struct Counts<L> {
    labels: LabelSet<L>,
    moves: IndexMap<(usize, Option<usize>), f64, FixedState>,
    observed: usize,
}

impl<L: Hash + Eq + Debug> Counts<L> {
    fn new() -> Self {
        Self { labels: LabelSet::default(), moves: IndexMap::default(), observed: 0 }
    }

    /// Refuses at once what is known to be too long.
    fn expect(&self, items: &impl Iterator) -> Result<usize, MarkovError> {
        check_limit("observed moves", items.size_hint().0, MAX_TRANSITIONS - self.observed)
            .map_err(|_| MarkovError::TooLarge { what: "observed moves", limit: MAX_TRANSITIONS })
    }

    fn observe(
        &mut self,
        from: Option<usize>,
        to: Option<L>,
    ) -> Result<Option<usize>, MarkovError> {
        self.observed = check_limit("observed moves", self.observed + 1, MAX_TRANSITIONS)?;
        let to = to.map(|label| intern(&mut self.labels, label)).transpose()?;
        if let Some(from) = from {
            self.moves
                .try_reserve(1)
                .map_err(|_| OutOfMemory(self.moves.len().saturating_mul(80)))?;
            *self.moves.entry((from, to)).or_default() += 1.0;
        }
        Ok(to)
    }

    fn into_chain(self, end: usize) -> Result<LabelledChain<L>, MarkovError> {
        let entries = self.moves.into_iter().map(|((from, to), n)| (from, to.unwrap_or(end), n));
        let matrix = TransitionMatrix::from_weights(self.labels.len(), entries);
        LabelledChain::build(self.labels, matrix)
    }
}

/// The number of a label, which is the next free one if the label is new.
#[inline]
pub(crate) fn intern<L: Hash + Eq>(
    labels: &mut LabelSet<L>,
    label: L,
) -> Result<usize, MarkovError> {
    if labels.len() == labels.capacity() {
        let bytes = labels.len().saturating_mul(2 * size_of::<(L, u64, usize)>());
        labels.try_reserve(labels.len() + 1).map_err(|_| OutOfMemory(bytes))?;
    }
    let (state, _) = labels.insert_full(label);
    check_state_count(labels.len())?;
    Ok(state)
}
