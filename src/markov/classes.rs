//! Communicating classes and their periods.

use super::components::Components;
use super::{Chain, Clock, MarkovError, TransitionMatrix};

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
pub struct Classes {
    /// The states, class after class.
    members: Vec<usize>,
    classes: Vec<Record>,
    class_of: Vec<u32>,
}

/// One of a chain's [`Classes`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Class<'a> {
    /// Its states, in increasing order.
    pub states: &'a [usize],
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
        let matrix = TransitionMatrix::of(chain)?;
        let states = matrix.state_count();
        let components = Components::new(&matrix, 0..states, |_| false);
        let mut search =
            Search { matrix: &matrix, depths: vec![UNSEEN; states], queue: Vec::new() };

        let mut members = Vec::with_capacity(states);
        let mut classes = Vec::with_capacity(components.count());
        let mut class_of = vec![0; states];
        for class in components.iter().rev() {
            let component = components.of(class[0] as usize);
            let (is_closed, period) = search.examine(class[0], |to| components.of(to) == component);
            let period = if matrix.clock() == Clock::Steps { period } else { 0 };
            let (first_member, size) = (members.len() as u32, class.len() as u32);
            for &state in class {
                members.push(state as usize);
                class_of[state as usize] = classes.len() as u32;
            }
            classes.push(Record { first_member, size, is_closed, period });
        }
        Ok(Self { members, classes, class_of })
    }

    /// How many classes there are. An irreducible chain has one.
    pub fn count(&self) -> usize {
        self.classes.len()
    }

    /// The classes, in such an order that no move leads to an earlier one.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Class<'_>> + Clone {
        self.classes.iter().map(|record| self.class(record))
    }

    /// The class that holds `state`.
    ///
    /// # Errors
    /// If the chain has no such state.
    pub fn of(&self, state: usize) -> Result<Class<'_>, MarkovError> {
        let state = super::matrix::check_state(state, self.class_of.len())?;
        Ok(self.class(&self.classes[self.class_of[state] as usize]))
    }

    fn class(&self, record: &Record) -> Class<'_> {
        Class {
            states: &self.members[record.first_member as usize..][..record.size as usize],
            is_closed: record.is_closed,
            period: (record.period > 0).then_some(record.period as usize),
        }
    }
}

const UNSEEN: u32 = u32::MAX;

/// A breadth-first search, whose memory serves one class after another.
struct Search<'a> {
    matrix: &'a TransitionMatrix,
    depths: Vec<u32>,
    queue: Vec<u32>,
}

impl Search<'_> {
    /// Whether the class of `root` is closed, and its period or 0. The period is the greatest
    /// common divisor of how far each move falls short of going one level deeper.
    fn examine(&mut self, root: u32, is_member: impl Fn(usize) -> bool) -> (bool, u32) {
        if self.matrix.row(root as usize).0.is_empty() {
            return (true, 1);
        }
        let (mut is_closed, mut period) = (true, 0);
        self.depths[root as usize] = 0;
        self.queue.clear();
        self.queue.push(root);
        let mut next = 0;
        while let Some(&state) = self.queue.get(next) {
            let deeper = self.depths[state as usize] + 1;
            for &to in self.matrix.row(state as usize).0 {
                if !is_member(to as usize) {
                    is_closed = false;
                } else if self.depths[to as usize] == UNSEEN {
                    self.depths[to as usize] = deeper;
                    self.queue.push(to);
                } else if period != 1 {
                    period = gcd(deeper - self.depths[to as usize], period);
                }
            }
            next += 1;
        }
        (is_closed, period)
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
