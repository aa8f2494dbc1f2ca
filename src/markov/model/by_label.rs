//! An answer with a value for each label.

use std::borrow::Borrow;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::ops::Index;
use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use crate::numeric::Doubled;

/// Distinct labels, numbered in order. The hasher is fixed so that no call needs system entropy.
pub(crate) type LabelSet<L> = IndexSet<L, FixedState>;

/// An answer about a [`LabelledChain`](crate::markov::LabelledChain): a value for each label.
///
/// It reads like a map, in the order of the chain's labels. Indexing panics on a label that it does
/// not hold, where [`get`](Self::get) gives `None`.
///
/// ```
/// use boardmath::prelude::*;
///
/// // The state is a room and a floor.
/// let tour = LabelledChain::from_weights([
///     (("hall", 0), ("shop", 0), 1.0),
///     (("shop", 0), ("cafe", 1), 1.0),
///     (("cafe", 1), ("exit", 0), 1.0),
/// ])?;
/// let visits = Analysis::new(&tour.walk_between(&("hall", 0), [&("exit", 0)])?)?.visits()?;
/// assert_eq!(visits[&("shop", 0)], 1.0);
/// assert_eq!(visits.sum_by(|&(_, floor)| floor)[&0], 2.0);
/// # Ok::<(), boardmath::Error>(())
/// ```
pub struct ByLabel<L, T = f64> {
    labels: Arc<LabelSet<L>>,
    values: Vec<T>,
    /// The states that have a value, in order, unless all do.
    states: Option<Vec<usize>>,
}

impl<L, T> ByLabel<L, T> {
    pub(crate) fn new(labels: Arc<LabelSet<L>>, values: Vec<T>) -> Self {
        Self { labels, values, states: None }
    }

    /// From values for some of the states, in their order.
    pub(crate) fn of_some(labels: Arc<LabelSet<L>>, values: Vec<(usize, T)>) -> Self {
        let (states, values) = values.into_iter().unzip();
        Self { labels, values, states: Some(states) }
    }

    /// The value of a label, if it has one.
    pub fn get<Q: Hash + Eq + ?Sized>(&self, label: &Q) -> Option<&T>
    where
        L: Borrow<Q>,
    {
        let state = self.labels.get_index_of(label)?;
        let place = self.states.as_ref().map_or(Ok(state), |states| states.binary_search(&state));
        self.values.get(place.ok()?)
    }

    /// Each label with its value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&L, &T)> + Clone {
        self.values.iter().enumerate().map(|(place, value)| {
            (&self.labels[self.states.as_ref().map_or(place, |states| states[place])], value)
        })
    }
}

impl<L> ByLabel<L> {
    /// Adds up the values whose labels have the same `key`, such as a player's seat or square.
    #[doc(alias("group", "lump", "marginal"))]
    pub fn sum_by<K: Hash + Eq>(&self, mut key: impl FnMut(&L) -> K) -> ByLabel<K> {
        let (mut keys, mut sums) = (LabelSet::default(), Vec::<(Doubled, f64)>::new());
        for (label, &value) in self.iter() {
            let (place, _) = keys.insert_full(key(label));
            sums.resize(keys.len(), Default::default());
            sums[place] = (sums[place].0 + value.into(), sums[place].1 + value);
        }
        // Doubled precision has no infinity.
        let finished =
            |(precise, plain): (Doubled, f64)| if plain.is_finite() { precise.high } else { plain };
        ByLabel::new(Arc::new(keys), sums.into_iter().map(finished).collect())
    }
}

impl<L: Borrow<Q>, Q: Hash + Eq + Debug + ?Sized, T> Index<&Q> for ByLabel<L, T> {
    type Output = T;

    #[track_caller]
    fn index(&self, label: &Q) -> &T {
        self.get(label).unwrap_or_else(|| panic!("there is no value for the label {label:?}"))
    }
}

impl<L, T: Clone> Clone for ByLabel<L, T> {
    fn clone(&self) -> Self {
        let Self { labels, values, states } = self;
        Self { labels: Arc::clone(labels), values: values.clone(), states: states.clone() }
    }
}

impl<L: Debug, T: Debug> Debug for ByLabel<L, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}
