//! The traits for matrices, and for whatever only wraps a chain or a game.

use std::rc::Rc;
use std::sync::Arc;

use super::chain::{Chain, Game};
use super::duration::{Clock, Duration};
use super::labels::{Label, Labels};
use super::matrix::TransitionMatrix;
use super::walk::Walk;

impl Chain for TransitionMatrix {
    fn state_count(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let (targets, weights) =
            if state < self.rows.len() { self.rows.row(state) } else { (&[][..], &[][..]) };
        targets.iter().zip(weights).map(|(&to, &weight)| (to as usize, weight))
    }

    fn clock(&self) -> Clock {
        if self.durations.has(Duration::Exponential) { Clock::Rates } else { Clock::Steps }
    }

    #[inline]
    fn duration(&self, state: usize) -> Duration {
        self.durations.of(state)
    }

    fn as_matrix(&self) -> Option<&TransitionMatrix> {
        Some(self)
    }
}

/// The methods of [`Chain`] that describe moves, passed on to the chain that `$inner` gives.
macro_rules! forward_chain {
    (|$this:ident| $inner:expr) => {
        fn state_count(&self) -> usize {
            let $this = self;
            $inner.state_count()
        }

        #[inline]
        fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
            let $this = self;
            $inner.transitions(state)
        }

        fn clock(&self) -> $crate::markov::Clock {
            let $this = self;
            $inner.clock()
        }

        #[inline]
        fn duration(&self, state: usize) -> $crate::markov::Duration {
            let $this = self;
            $inner.duration(state)
        }

        fn detail(&self) -> Option<impl $crate::markov::Chain> {
            let $this = self;
            $inner.detail()
        }

        fn has_rounded_weights(&self) -> bool {
            let $this = self;
            $inner.has_rounded_weights()
        }

        fn as_matrix(&self) -> Option<&$crate::markov::TransitionMatrix> {
            let $this = self;
            $inner.as_matrix()
        }
    };
}
pub(crate) use forward_chain;

macro_rules! forward_through {
    ($($pointer:ty),+) => {$(
        impl<L, C: Chain<L> + ?Sized> Chain<L> for $pointer {
            forward_chain!(|pointer| (**pointer));

            fn label_table(&self) -> Option<&Labels<L>> {
                (**self).label_table()
            }
        }

        impl<L, C: Game<L> + ?Sized> Game<L> for $pointer {
            fn start(&self) -> usize {
                (**self).start()
            }

            #[inline]
            fn is_goal(&self, state: usize) -> bool {
                (**self).is_goal(state)
            }

            fn starts(&self) -> impl IntoIterator<Item = (usize, f64)> {
                (**self).starts()
            }

            #[inline]
            fn is_avoided(&self, state: usize) -> bool {
                (**self).is_avoided(state)
            }
        }
    )+};
}

forward_through!(&C, &mut C, Box<C>, Rc<C>, Arc<C>);

impl<L, C: Chain<L>> Chain<L> for Walk<'_, C> {
    forward_chain!(|walk| walk.chain);

    fn label_table(&self) -> Option<&Labels<L>> {
        self.chain.label_table()
    }
}

impl<L, C: Chain<L>> Game<L> for Walk<'_, C> {
    fn start(&self) -> usize {
        let likeliest = self.starts.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        likeliest.map_or(0, |&(state, _)| state)
    }

    #[inline]
    fn is_goal(&self, state: usize) -> bool {
        self.is_goal.get(state) == Some(&true)
    }

    fn starts(&self) -> impl IntoIterator<Item = (usize, f64)> {
        self.starts.iter().copied()
    }

    #[inline]
    fn is_avoided(&self, state: usize) -> bool {
        self.is_avoided.get(state) == Some(&true)
    }
}

impl<'a, C> Walk<'a, C> {
    /// The same game, which is lost in the states that `is_avoided` picks, unless they are goals.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // The chance to get from 1 to 3 before 0 is the committor of state 1.
    /// let line = TransitionMatrix::from_weights(4, (1..4).flat_map(|s| [(s - 1, s, 1.0), (s, s - 1, 1.0)]))?;
    /// let chance = hitting_probability(&line.walk(1, [3])?.avoiding(|state| state == 0))?;
    /// assert!((chance - 1.0 / 3.0).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    #[must_use]
    #[doc(alias("taboo", "until", "committor"))]
    pub fn avoiding<L: Label + 'a>(mut self, mut is_avoided: impl FnMut(L::Ref<'a>) -> bool) -> Self
    where
        C: Chain<L>,
    {
        self.is_avoided.resize(self.is_goal.len(), false);
        let labels = self.chain.label_table();
        for (state, avoided) in self.is_avoided.iter_mut().enumerate() {
            *avoided |= L::of_state(labels, state).is_some_and(&mut is_avoided);
        }
        self
    }
}
