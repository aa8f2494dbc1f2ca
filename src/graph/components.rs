//! Strongly connected components, without recursion.

use std::convert::Infallible;

const UNSEEN: u32 = u32::MAX;

/// The strongly connected components of the states that some roots reach.
///
/// They are numbered from the end: a move never leads to a component with a larger number.
#[derive(Debug, Clone)]
pub(crate) struct Components {
    component: Vec<u32>,
    /// Component `c` is `members[offsets[c]..offsets[c + 1]]`.
    offsets: Vec<u32>,
    members: Vec<u32>,
}

/// A state on the path of the depth-first search.
struct Visit<'a> {
    state: u32,
    /// The moves that are yet to be followed.
    rest: &'a [u32],
    /// The earliest discovery number that it is known to reach.
    earliest: u32,
}

impl Components {
    /// Tarjan's algorithm. What an earlier root reaches is numbered before what a later one adds.
    pub(crate) fn new<'a>(
        states: usize,
        roots: impl IntoIterator<Item = usize>,
        targets: impl Fn(usize) -> &'a [u32],
    ) -> Self {
        let mut offsets = vec![0];
        let Ok::<_, Infallible>(marks) = search(states, roots, targets, |members| {
            offsets.push(offsets[offsets.len() - 1] + members.len() as u32);
            Ok(())
        });
        Self::grouped(marks, offsets)
    }

    /// Hands each component of all the states to `visit` as soon as it is found, so the last first. Its
    /// states are in the order in which the search left them, in which most moves lead to earlier ones.
    #[inline]
    pub(crate) fn each<'a, E>(
        states: usize,
        targets: impl Fn(usize) -> &'a [u32],
        visit: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        search(states, 0..states, targets, visit).map(drop)
    }

    fn grouped(mut component: Vec<u32>, offsets: Vec<u32>) -> Self {
        let states = component.len() as u32;
        let mut members = vec![0; offsets[offsets.len() - 1] as usize];
        let mut next = offsets.clone();
        for (state, mark) in component.iter_mut().enumerate().filter(|(_, mark)| **mark != UNSEEN) {
            *mark -= states;
            members[next[*mark as usize] as usize] = state as u32;
            next[*mark as usize] += 1;
        }
        Self { component, offsets, members }
    }

    pub(crate) fn count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The component of `state`, if the roots reach it.
    #[inline]
    pub(crate) fn of(&self, state: usize) -> Option<usize> {
        let component = self.component[state];
        (component != UNSEEN).then_some(component as usize)
    }

    /// Each component's states, in increasing order, from component 0 on.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> + ExactSizeIterator {
        self.offsets.windows(2).map(|ends| &self.members[ends[0] as usize..ends[1] as usize])
    }
}

/// Returns each state's mark: `states` plus its component.
#[inline]
fn search<'a, E>(
    states: usize,
    roots: impl IntoIterator<Item = usize>,
    targets: impl Fn(usize) -> &'a [u32],
    mut found: impl FnMut(&[u32]) -> Result<(), E>,
) -> Result<Vec<u32>, E> {
    // An open state's mark is its discovery number. That is less than the mark of any finished one, so one
    // minimum serves for both (Pearce's idea).
    let (mut marks, mut finished) = (vec![UNSEEN; states], states as u32);
    let (mut path, mut left) = (Vec::new(), Vec::new());
    for root in roots {
        let mut entering = (marks[root] == UNSEEN).then_some(root as u32);
        loop {
            if let Some(state) = entering.take() {
                let discovered = (path.len() + left.len()) as u32;
                marks[state as usize] = discovered;
                path.push(Visit { state, earliest: discovered, rest: targets(state as usize) });
            }
            let Some(visit) = path.last_mut() else { break };
            entering = visit.advance(&marks);
            if entering.is_some() {
                continue;
            }
            let Visit { state, earliest, .. } = *visit;
            path.pop();
            left.push(state);
            if earliest == marks[state as usize] {
                let first = earliest as usize - path.len();
                left[first..].iter().for_each(|&member| marks[member as usize] = finished);
                found(&left[first..])?;
                left.truncate(first);
                finished += 1;
            } else if let Some(parent) = path.last_mut() {
                parent.earliest = parent.earliest.min(earliest);
            }
        }
    }
    Ok(marks)
}

impl Visit<'_> {
    /// Takes in moves up to the first unseen state, and returns that.
    #[inline]
    fn advance(&mut self, marks: &[u32]) -> Option<u32> {
        let mut earliest = self.earliest;
        let unseen = self.rest.iter().position(|&to| {
            earliest = earliest.min(marks[to as usize]);
            marks[to as usize] == UNSEEN
        });
        self.earliest = earliest;
        let (taken, rest) = self.rest.split_at(unseen? + 1);
        self.rest = rest;
        taken.last().copied()
    }
}
