//! A decision process on numbered states.

use std::sync::Arc;

use super::choices::Choices;
use super::error::{DecisionError, Fault};
use crate::markov::{MAX_STATES, MAX_TRANSITIONS, check_limit, check_state};
use crate::memory;

/// A game with choices on the states `0..state_count()`. Implement it for your own type, and pass that to
/// [`DecisionProcess::new`].
///
/// ```
/// use boardmath::decision::{Aim, DecisionProcess, Decisions};
///
/// /// Stake any number of coins at a chance of 2 in 5, until you have none or this many.
/// struct Casino(usize);
///
/// impl Decisions for Casino {
///     fn state_count(&self) -> usize {
///         self.0 + 1
///     }
///     fn choice_count(&self, coins: usize) -> usize {
///         coins.min(self.0 - coins)
///     }
///     fn moves(&self, coins: usize, choice: usize) -> impl IntoIterator<Item = (usize, f64)> {
///         [(coins + choice + 1, 2.0), (coins - choice - 1, 3.0)]
///     }
/// }
///
/// let best = DecisionProcess::new(&Casino(100))?.walk(50, [100])?.optimal_probability(Aim::Most)?;
/// assert!((best.value() - 0.4).abs() < 1e-9);
/// assert_eq!(best.choice(50), Some(49)); // stake everything
/// # Ok::<(), boardmath::Error>(())
/// ```
pub trait Decisions {
    /// How many states there are.
    fn state_count(&self) -> usize;

    /// How many choices `state` has. With none, it stays put.
    fn choice_count(&self, state: usize) -> usize;

    /// The moves of one choice, each as the next state and a weight. A move's chance is its share of the
    /// total, which must be positive.
    fn moves(&self, state: usize, choice: usize) -> impl IntoIterator<Item = (usize, f64)>;

    /// Whether leaving `state` takes no time, in place of one step.
    fn is_instant(&self, state: usize) -> bool {
        let _ = state;
        false
    }
}

/// States with choices, each of which leads to a random next state: a Markov decision process. It is
/// validated once when it is built, and a clone shares the storage. The [module](super) has an example.
#[derive(Debug, Clone)]
#[doc(alias("MDP", "stochastic game"))]
pub struct DecisionProcess {
    pub(super) choices: Arc<Choices>,
    /// Empty if no state is.
    pub(super) is_instant: Arc<[bool]>,
}

impl DecisionProcess {
    /// A process from `(state, choice, next, weight)` moves, in any order. Each state's choices count from
    /// 0, and a move's chance is its share of the weights of its choice. A state with no choice stays put.
    ///
    /// # Errors
    /// If a state's choices have a gap, a choice has no positive weight, a weight is negative, infinite or
    /// NaN, a state does not exist, or the process is past the limits of a chain.
    pub fn from_weights(
        states: usize,
        moves: impl IntoIterator<Item = (usize, usize, usize, f64)>,
    ) -> Result<Self, DecisionError> {
        check_limit("states", states, MAX_STATES)?;
        let (moves, mut sorted) = (moves.into_iter(), Vec::new());
        check_limit("transitions", moves.size_hint().0, MAX_TRANSITIONS)?;
        let narrow = |number: usize| u32::try_from(number).unwrap_or(u32::MAX);
        for (state, choice, next, weight) in moves {
            check_limit("transitions", sorted.len() + 1, MAX_TRANSITIONS)?;
            if next >= states {
                return Err(
                    Fault::MoveOutOfRange { choice, next, states }.at(check_state(state, states)?)
                );
            }
            memory::push(
                &mut sorted,
                (narrow(check_state(state, states)?), narrow(choice), narrow(next), weight),
            )?;
        }
        if !sorted.is_sorted_by_key(|entry| (entry.0, entry.1)) {
            memory::check(sorted.len(), size_of_val(&sorted[0]))?;
            sorted.sort_by_key(|entry| (entry.0, entry.1));
        }
        let (mut rows, mut choices) =
            (sorted.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).peekable(), Choices::new());
        for state in 0..states {
            while let Some(row) = rows.next_if(|row| row[0].0 as usize == state) {
                if row[0].1 as usize != choices.next().1 {
                    return Err(Fault::MissingChoice(choices.next().1).at(state));
                }
                choices
                    .add_numbered(row.iter().map(|entry| (entry.2 as usize, entry.3)), states)?;
            }
            choices.arena.end_state();
        }
        Ok(Self { choices: Arc::new(choices), is_instant: Arc::default() })
    }

    /// Reads a type of your own. [`Decisions`] has an example.
    ///
    /// # Errors
    /// As [`from_weights`](Self::from_weights).
    pub fn new(decisions: &impl Decisions) -> Result<Self, DecisionError> {
        let (states, mut choices) =
            (check_limit("states", decisions.state_count(), MAX_STATES)?, Choices::new());
        for state in 0..states {
            let count = check_limit("transitions", decisions.choice_count(state), MAX_TRANSITIONS)?;
            (0..count).try_for_each(|choice| {
                choices.add_numbered(decisions.moves(state, choice), states)
            })?;
            choices.arena.end_state();
        }
        let process = Self { choices: Arc::new(choices), is_instant: Arc::default() };
        Ok(process.with_instants(|state| decisions.is_instant(state)))
    }

    /// The process in which the states that `is_instant` picks take no time.
    ///
    /// ```
    /// use boardmath::decision::{Aim, DecisionProcess};
    ///
    /// // A roll (state 0) takes a turn, and making up one's mind after it (state 1) does not.
    /// let process = DecisionProcess::from_weights(3, [(0, 0, 1, 1.0), (1, 0, 0, 1.0), (1, 1, 2, 1.0)])?;
    /// let play = process.with_instants(|state| state == 1).walk(0, [2])?;
    /// assert!((play.optimal_time(Aim::Least)?.value() - 1.0).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    #[must_use]
    pub fn with_instants(self, mut is_instant: impl FnMut(usize) -> bool) -> Self {
        let all: Vec<bool> = (0..self.state_count())
            .map(|state| is_instant(state) || self.is_instant(state))
            .collect();
        Self { is_instant: if all.contains(&true) { all.into() } else { Arc::default() }, ..self }
    }
}

impl Decisions for DecisionProcess {
    fn state_count(&self) -> usize {
        self.choices.arena.len()
    }

    fn choice_count(&self, state: usize) -> usize {
        if state < self.state_count() { self.choices.of(state).len() } else { 0 }
    }

    fn moves(&self, state: usize, choice: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let row = (choice < self.choice_count(state))
            .then(|| self.choices.moves(self.choices.of(state).start + choice));
        row.into_iter().flatten()
    }

    #[inline]
    fn is_instant(&self, state: usize) -> bool {
        self.is_instant.get(state) == Some(&true)
    }
}
