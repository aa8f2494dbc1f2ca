//! Communicating classes and their periods.

use super::error::MarkovError;
use super::model::{Chain, Duration, Fate, LabelledChain, Problem, check_state};

/// A chain's communicating classes: the largest sets of states that can all reach each other.
///
/// ```
/// use boardmath::{markov::Classes, prelude::*};
///
/// // State 0 leads into a cycle of two.
/// let chain = TransitionMatrix::from_triplets(3, [(0, 1, 1.0), (1, 2, 1.0), (2, 1, 1.0)])?;
/// let classes = Classes::new(&chain)?;
/// assert_eq!(classes.count(), 2);
/// assert!(!classes.of(0)?.is_closed);
///
/// let cycle = classes.of(1)?;
/// assert_eq!((cycle.states, cycle.is_closed, cycle.period), (&[1, 2][..], true, Some(2)));
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Classes<S = usize> {
    /// The states, class after class.
    members: Vec<S>,
    classes: Vec<Record>,
    class_of: Vec<u32>,
}

/// One of a chain's [`Classes`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Class<'a, S = usize> {
    /// Its states, in the chain's order.
    pub states: &'a [S],
    /// Whether no move leaves it. Its states are then recurrent, and otherwise transient.
    pub is_closed: bool,
    /// The greatest common divisor of the lengths of its cycles: 1 if it is aperiodic. `None` for
    /// a state that never returns to itself, and in a chain of rates, which has no steps.
    pub period: Option<usize>,
}

#[derive(Debug, Clone, Copy)]
struct Record {
    first_member: u32,
    size: u32,
    is_closed: bool,
    /// 0 for none.
    period: u32,
}

impl Classes {
    /// Finds the classes in time proportional to the transitions. A game's goals play no part.
    ///
    /// # Errors
    /// If the chain is malformed.
    pub fn new(chain: &impl Chain) -> Result<Self, MarkovError> {
        Ok(Self::of_problem(&Problem::of_chain(chain)?))
    }

    fn of_problem(problem: &Problem) -> Self {
        let (fates, states) = (problem.fates(), problem.setup.places().len());
        let mut depths = vec![UNSEEN; problem.len()];
        let (mut members, mut classes, mut class_of) =
            (Vec::with_capacity(states), Vec::new(), vec![0; states]);
        for class in fates.components(|_| true) {
            let first = members.len();
            members
                .extend(class.iter().filter_map(|&place| problem.setup.own_state(place as usize)));
            members[first..].iter().for_each(|&state| class_of[state] = classes.len() as u32);
            if members.len() > first {
                let has_steps =
                    class.iter().all(|&s| problem.duration(s as usize) != Duration::Exponential);
                classes.push(Record {
                    first_member: first as u32,
                    size: (members.len() - first) as u32,
                    is_closed: fates.of(class[0] as usize) == Fate::Trapped,
                    period: if has_steps {
                        period(problem, class[0] as usize, &mut depths)
                    } else {
                        0
                    },
                });
            }
        }
        Self { members, classes, class_of }
    }

    /// The class that holds `state`.
    ///
    /// # Errors
    /// If the chain has no such state.
    pub fn of(&self, state: usize) -> Result<Class<'_>, MarkovError> {
        let state = check_state(state, self.class_of.len())?;
        Ok(self.class(&self.classes[self.class_of[state] as usize]))
    }
}

impl<S> Classes<S> {
    /// How many classes there are. An irreducible chain has one.
    pub fn count(&self) -> usize {
        self.classes.len()
    }

    /// The classes, in such an order that no move leads to an earlier one.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Class<'_, S>> + Clone {
        self.classes.iter().map(|record| self.class(record))
    }

    fn class(&self, record: &Record) -> Class<'_, S> {
        Class {
            states: &self.members[record.first_member as usize..][..record.size as usize],
            is_closed: record.is_closed,
            period: (record.period > 0).then_some(record.period as usize),
        }
    }
}

impl<L> LabelledChain<L> {
    /// The chain's communicating classes, by label.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let chain = LabelledChain::from_weights([("new", "on", 1.0), ("on", "off", 1.0), ("off", "on", 1.0)])?;
    /// let classes = chain.classes()?;
    /// let closed: Vec<_> = classes.iter().filter(|class| class.is_closed).collect();
    /// assert_eq!(closed[0].states, [&"on", &"off"]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Classes::new`].
    pub fn classes(&self) -> Result<Classes<&L>, MarkovError> {
        let Classes { members, classes, class_of } = Classes::new(self.matrix())?;
        let members = members.into_iter().filter_map(|state| self.label(state)).collect();
        Ok(Classes { members, classes, class_of })
    }
}

pub(super) const UNSEEN: u32 = u32::MAX;

/// The period of the class of `root`, or 0 if it has no cycle that takes time. It is the greatest
/// common divisor of how far each move misses the `depths`, in steps, that a search gives its ends.
pub(super) fn period(problem: &Problem, root: usize, depths: &mut [u32]) -> u32 {
    if problem.rows().targets(root).is_empty() {
        return 1;
    }
    let (fates, mut period, mut waiting) = (problem.fates(), 0, vec![root]);
    depths[root] = 0;
    while let Some(state) = waiting.pop() {
        let deeper = depths[state] + problem.duration(state).steps();
        for (to, _) in problem.rows().moves(state).filter(|&(to, _)| fates.are_connected(to, root))
        {
            if depths[to] == UNSEEN {
                depths[to] = deeper;
                waiting.push(to);
            } else {
                period = gcd(deeper.abs_diff(depths[to]), period);
            }
        }
        if period == 1 {
            break;
        }
    }
    period
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
