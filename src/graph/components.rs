//! Strongly connected components, without recursion.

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
struct Visit {
    state: u32,
    next_move: u32,
    /// The state's own discovery number.
    discovered: u32,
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
        let (marks, offsets) = Self::search(states, roots, targets, |_| ());
        Self::grouped(marks, offsets, 0..states as u32)
    }

    /// Of all states. A component lists its own as the search left them, so most moves lead to earlier ones.
    pub(crate) fn in_postorder<'a>(states: usize, targets: impl Fn(usize) -> &'a [u32]) -> Self {
        let mut order = Vec::with_capacity(states);
        let (marks, offsets) = Self::search(states, 0..states, targets, |state| order.push(state));
        Self::grouped(marks, offsets, order.into_iter())
    }

    /// Each state's mark, and the offsets. `leave` is told of each state once its moves are searched.
    fn search<'a>(
        states: usize,
        roots: impl IntoIterator<Item = usize>,
        targets: impl Fn(usize) -> &'a [u32],
        mut leave: impl FnMut(u32),
    ) -> (Vec<u32>, Vec<u32>) {
        // A discovery number while a state is open, then `states` plus its component: larger than
        // every discovery number, so that one minimum serves for both (Pearce's idea).
        let mut mark = vec![UNSEEN; states];
        let mut offsets = vec![0];
        let (mut path, mut open) = (Vec::new(), Vec::new());
        for root in roots {
            let mut entering = (mark[root] == UNSEEN).then_some(root as u32);
            loop {
                if let Some(state) = entering.take() {
                    let discovered = open.len() as u32;
                    mark[state as usize] = discovered;
                    open.push(state);
                    path.push(Visit { state, next_move: 0, discovered, earliest: discovered });
                }
                let Some(visit) = path.last_mut() else { break };
                entering = visit.advance(targets(visit.state as usize), &mark);
                if entering.is_some() {
                    continue;
                }
                let Visit { state, discovered, earliest, .. } = *visit;
                leave(state);
                path.pop();
                if earliest == discovered {
                    let finished = (states + offsets.len() - 1) as u32;
                    let size = open.len() as u32 - discovered;
                    for member in open.drain(discovered as usize..) {
                        mark[member as usize] = finished;
                    }
                    offsets.push(offsets[offsets.len() - 1] + size);
                } else if let Some(parent) = path.last_mut() {
                    parent.earliest = parent.earliest.min(earliest);
                }
            }
        }
        (mark, offsets)
    }

    fn grouped(
        mut component: Vec<u32>,
        offsets: Vec<u32>,
        order: impl Iterator<Item = u32>,
    ) -> Self {
        let states = component.len() as u32;
        let mut members = vec![0; offsets[offsets.len() - 1] as usize];
        let mut next = offsets.clone();
        for state in order {
            let mark = &mut component[state as usize];
            if *mark != UNSEEN {
                *mark -= states;
                members[next[*mark as usize] as usize] = state;
                next[*mark as usize] += 1;
            }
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

    /// Each component's states, from component 0 on. From [`new`](Self::new), they are in increasing order.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> + ExactSizeIterator {
        self.offsets.windows(2).map(|ends| &self.members[ends[0] as usize..ends[1] as usize])
    }
}

impl Visit {
    /// Takes in moves up to the first unseen state, and returns that.
    #[inline]
    fn advance(&mut self, targets: &[u32], mark: &[u32]) -> Option<u32> {
        let mut earliest = self.earliest;
        let rest = &targets[self.next_move as usize..];
        let unseen = rest.iter().position(|&to| {
            earliest = earliest.min(mark[to as usize]);
            mark[to as usize] == UNSEEN
        });
        self.earliest = earliest;
        let unseen = unseen?;
        self.next_move += unseen as u32 + 1;
        Some(rest[unseen])
    }
}
