//! What the graph alone says of each state's future.

use super::components::Components;
use super::{Chain, Game, TransitionMatrix};

const HITS: u8 = 1;
const MISSES: u8 = 2;

/// Whether a goal is hit from a state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Goal,
    Surely,
    Maybe,
    /// Never, but the state is left for good sooner or later.
    Doomed,
    /// Never: the state is in a closed class.
    Trapped,
}

impl Fate {
    pub(super) fn can_hit(self) -> bool {
        matches!(self, Self::Goal | Self::Surely | Self::Maybe)
    }

    pub(super) fn can_miss(self) -> bool {
        !matches!(self, Self::Goal | Self::Surely)
    }

    /// Whether play goes on here, and may yet be won.
    pub(super) fn is_live(self) -> bool {
        matches!(self, Self::Surely | Self::Maybe)
    }

    pub(super) fn is_transient(self) -> bool {
        !matches!(self, Self::Goal | Self::Trapped)
    }
}

/// The fates of the states that some roots reach.
#[derive(Debug)]
pub(super) struct Structure {
    components: Components,
    /// By state. One that is not reached counts as trapped.
    fates: Vec<Fate>,
}

impl Structure {
    pub(super) fn of_game(
        game: &impl Game,
        matrix: &TransitionMatrix,
        roots: impl IntoIterator<Item = usize>,
    ) -> Self {
        Self::new(matrix, roots, &goal_flags(game, matrix))
    }

    pub(super) fn new(
        matrix: &TransitionMatrix,
        roots: impl IntoIterator<Item = usize>,
        is_goal: &[bool],
    ) -> Self {
        let components = Components::new(matrix, roots, |state| is_goal[state]);
        let mut fates = vec![Fate::Trapped; is_goal.len()];
        // Empty for the component at hand, so that only the moves out of it count.
        let mut outlooks = vec![0; is_goal.len()];
        for members in components.iter() {
            let (mut outlook, mut seen): (u8, &[u32]) = (0, &[]);
            for targets in members.iter().map(|&state| matrix.row(state as usize).0) {
                if !std::ptr::eq(targets, seen) {
                    outlook = targets.iter().fold(outlook, |all, &to| all | outlooks[to as usize]);
                }
                seen = targets;
            }
            let (hits, misses) = (outlook & HITS != 0, outlook & MISSES != 0);
            let fate = match (hits, misses) {
                _ if is_goal[members[0] as usize] => Fate::Goal,
                (true, false) => Fate::Surely,
                (true, true) => Fate::Maybe,
                (false, true) => Fate::Doomed,
                (false, false) => Fate::Trapped,
            };
            for &state in members {
                fates[state as usize] = fate;
                outlooks[state as usize] =
                    HITS * u8::from(fate.can_hit()) + MISSES * u8::from(fate.can_miss());
            }
        }
        Self { components, fates }
    }

    #[inline]
    pub(super) fn fate(&self, state: usize) -> Fate {
        self.fates[state]
    }

    pub(super) fn has(&self, fate: Fate) -> bool {
        self.fates.contains(&fate)
    }

    /// The components whose fate is `wanted`, listed so that moves lead onward.
    pub(super) fn components(
        &self,
        wanted: impl Fn(Fate) -> bool,
    ) -> impl DoubleEndedIterator<Item = &[u32]> {
        self.components.iter().rev().filter(move |members| wanted(self.fate(members[0] as usize)))
    }

    /// For each state, the join of `own` over all the states that play can reach from it.
    pub(super) fn join_ahead<T: Copy + Default>(
        &self,
        matrix: &TransitionMatrix,
        own: impl Fn(usize) -> T,
        join: impl Fn(T, T) -> T,
    ) -> Vec<T> {
        let mut joined = vec![T::default(); self.fates.len()];
        for members in self.components(|fate| fate != Fate::Goal).rev() {
            let all = members.iter().fold(T::default(), |all, &state| {
                let ahead = matrix.row(state as usize).0.iter().map(|&to| joined[to as usize]);
                ahead.fold(join(all, own(state as usize)), &join)
            });
            members.iter().for_each(|&state| joined[state as usize] = all);
        }
        joined
    }
}

pub(super) fn goal_flags(game: &impl Game, matrix: &TransitionMatrix) -> Vec<bool> {
    (0..matrix.state_count()).map(|state| game.is_goal(state)).collect()
}
