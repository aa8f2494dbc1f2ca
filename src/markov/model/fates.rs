//! What the graph alone says of each state's future.

use super::read::Ending;
use crate::graph::Components;
use crate::linear::SparseRows;

const HITS: u8 = 1;
const MISSES: u8 = 2;

/// Whether a goal is hit from a state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Goal,
    Surely,
    Maybe,
    /// Never, but the state is left for good sooner or later.
    Doomed,
    /// Never: the state is in a closed class.
    Trapped,
    /// Never: play ends here, lost.
    Avoided,
}

impl Fate {
    pub(crate) fn can_hit(self) -> bool {
        matches!(self, Self::Goal | Self::Surely | Self::Maybe)
    }

    pub(crate) fn can_miss(self) -> bool {
        !matches!(self, Self::Goal | Self::Surely)
    }

    /// Whether play goes on here, and may yet be won.
    pub(crate) fn is_live(self) -> bool {
        matches!(self, Self::Surely | Self::Maybe)
    }

    pub(crate) fn is_transient(self) -> bool {
        matches!(self, Self::Surely | Self::Maybe | Self::Doomed)
    }

    pub(crate) fn ends_play(self) -> bool {
        matches!(self, Self::Goal | Self::Avoided)
    }
}

/// The states that a question is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Those that play can reach from the start.
    Reached,
    All,
}

/// The fate of every state, with the strongly connected components.
#[derive(Debug)]
pub(crate) struct Fates {
    components: Components,
    /// How many of the components play can reach. They are numbered first.
    reached: usize,
    fates: Vec<Fate>,
}

impl Fates {
    pub(crate) fn new(
        rows: &SparseRows,
        starts: impl Iterator<Item = usize> + Clone,
        endings: &[Ending],
    ) -> Self {
        let onward = |state| if endings[state] == Ending::None { rows.targets(state) } else { &[] };
        let components = Components::new(rows.len(), starts.clone().chain(0..rows.len()), onward);
        let reached =
            starts.filter_map(|start| components.of(start)).max().map_or(0, |last| last + 1);
        let mut fates = vec![Fate::Trapped; rows.len()];
        // Empty for the component at hand, so that only the moves out of it count.
        let mut outlooks = vec![0; rows.len()];
        for members in components.iter() {
            let (mut outlook, mut seen): (u8, &[u32]) = (0, &[]);
            for targets in members.iter().map(|&state| rows.targets(state as usize)) {
                if !std::ptr::eq(targets, seen) {
                    outlook = targets.iter().fold(outlook, |all, &to| all | outlooks[to as usize]);
                }
                seen = targets;
            }
            let fate = match (endings[members[0] as usize], outlook) {
                (Ending::Goal, _) => Fate::Goal,
                (Ending::Avoided, _) => Fate::Avoided,
                (_, 0) => Fate::Trapped,
                (_, HITS) => Fate::Surely,
                (_, MISSES) => Fate::Doomed,
                _ => Fate::Maybe,
            };
            for &state in members {
                fates[state as usize] = fate;
                outlooks[state as usize] =
                    HITS * u8::from(fate.can_hit()) + MISSES * u8::from(fate.can_miss());
            }
        }
        Self { components, reached, fates }
    }

    #[inline]
    pub(crate) fn of(&self, state: usize) -> Fate {
        self.fates[state]
    }

    #[inline]
    pub(crate) fn is_within(&self, scope: Scope, state: usize) -> bool {
        scope == Scope::All || self.components.of(state) < Some(self.reached)
    }

    pub(crate) fn are_connected(&self, a: usize, b: usize) -> bool {
        self.components.of(a) == self.components.of(b)
    }

    /// The components whose fate is `wanted`, listed so that moves lead onward.
    pub(crate) fn components(
        &self,
        wanted: impl Fn(Fate) -> bool,
    ) -> impl DoubleEndedIterator<Item = &[u32]> {
        self.components.iter().rev().filter(move |members| wanted(self.of(members[0] as usize)))
    }

    /// The states that play can reach and whose fate is `wanted`, in increasing order.
    pub(crate) fn reached(&self, wanted: impl Fn(Fate) -> bool) -> impl Iterator<Item = usize> {
        (0..self.fates.len())
            .filter(move |&s| wanted(self.of(s)) && self.is_within(Scope::Reached, s))
    }

    /// For each state, the join of `own` over all the states that play can reach from it.
    pub(crate) fn join_ahead<T: Copy + Default>(
        &self,
        rows: &SparseRows,
        own: impl Fn(usize) -> T,
        join: impl Fn(T, T) -> T,
    ) -> Vec<T> {
        let mut joined = vec![T::default(); self.fates.len()];
        for members in self.components(|fate| !fate.ends_play()).rev() {
            let all = members.iter().fold(T::default(), |all, &state| {
                let ahead = rows.targets(state as usize).iter().map(|&to| joined[to as usize]);
                ahead.fold(join(all, own(state as usize)), &join)
            });
            members.iter().for_each(|&state| joined[state as usize] = all);
        }
        joined
    }
}
