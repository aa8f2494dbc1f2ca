//! How time passes in a chain.

use std::sync::Arc;

/// How long it takes to leave a state.
///
/// ```
/// use boardmath::prelude::*;
///
/// // A turn (state 0) goes on with another toss (state 1) for as long as the coin shows heads.
/// let tosses = [(0, 1, 1.0), (0, 2, 1.0), (1, 1, 1.0), (1, 2, 1.0)];
/// let turn = TransitionMatrix::from_weights(3, tosses)?.with_instants(|state| state == 1);
/// assert_eq!(hitting_time(&turn.walk(0, [2])?)?, 1.0);
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Duration {
    /// No time: the move belongs to the step, or the moment, that led here. A cycle of such states
    /// that cannot be left is an error.
    #[doc(alias("vanishing", "immediate", "zero-time"))]
    Instant,
    /// One step.
    Step,
    /// An exponential time. The state's weights are rates, and times come out in their unit.
    Exponential,
}

/// The [`Duration`] of every state of a chain, unless a state says otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Clock {
    /// Every move takes one step: discrete time.
    #[doc(alias = "DTMC")]
    Steps,
    /// Weights are rates: continuous time.
    #[doc(alias = "CTMC")]
    Rates,
}

impl From<Clock> for Duration {
    #[inline]
    fn from(clock: Clock) -> Self {
        match clock {
            Clock::Steps => Self::Step,
            Clock::Rates => Self::Exponential,
        }
    }
}

impl Duration {
    /// The mean duration times `total`, the weight of the state's moves. It is the right-hand side
    /// that counts time.
    #[inline]
    pub(crate) fn weighted_mean(self, total: f64) -> f64 {
        match self {
            Self::Instant => 0.0,
            Self::Step => total,
            Self::Exponential => 1.0,
        }
    }

    /// The part of the duration that is not left to chance.
    #[inline]
    pub(crate) fn steps(self) -> u32 {
        u32::from(self == Self::Step)
    }
}

/// The duration of each state.
#[derive(Debug, Clone)]
pub(crate) enum Durations {
    All(Duration),
    Each(Arc<[Duration]>),
}

impl Durations {
    pub(crate) fn from_fn(states: usize, mut duration: impl FnMut(usize) -> Duration) -> Self {
        let each: Vec<Duration> = (0..states).map(&mut duration).collect();
        match each.first() {
            Some(&first) if each.iter().all(|&other| other == first) => Self::All(first),
            _ => Self::Each(each.into()),
        }
    }

    #[inline]
    pub(crate) fn of(&self, state: usize) -> Duration {
        match self {
            Self::All(duration) => *duration,
            Self::Each(each) => each.get(state).copied().unwrap_or(Duration::Step),
        }
    }

    pub(crate) fn has(&self, duration: Duration) -> bool {
        match self {
            Self::All(all) => *all == duration,
            Self::Each(each) => each.contains(&duration),
        }
    }
}
