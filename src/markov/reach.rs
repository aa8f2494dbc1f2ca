//! Where play can go, and from where it can still be won.

use std::borrow::Cow;

use super::components::Components;
use super::walk::start_distribution;
use super::{Chain, Game, MarkovError, TransitionMatrix};

/// What a state means for play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// Play never comes here.
    Unvisited,
    Goal,
    /// A goal can still be reached.
    InPlay,
    /// No goal can be reached.
    Lost,
}

/// A game read once, with the standing of each state.
pub(super) struct Reach<'a> {
    pub(super) matrix: Cow<'a, TransitionMatrix>,
    pub(super) starts: Vec<(usize, f64)>,
    pub(super) standings: Vec<Standing>,
}

impl<'a> Reach<'a> {
    pub(super) fn of(game: &'a impl Game) -> Result<Self, MarkovError> {
        let matrix = TransitionMatrix::of(game)?;
        let starts = start_distribution(game)?;
        let is_goal: Vec<bool> = (0..matrix.state_count()).map(|s| game.is_goal(s)).collect();
        let components = Components::new(&matrix, starts.iter().map(|s| s.0), |s| is_goal[s]);

        let mut standings = vec![Standing::Unvisited; is_goal.len()];
        for members in components.iter() {
            let mut targets = members.iter().flat_map(|&state| matrix.row(state as usize).0);
            let can_win =
                |&to: &u32| matches!(standings[to as usize], Standing::Goal | Standing::InPlay);
            let standing = if is_goal[members[0] as usize] {
                Standing::Goal
            } else if targets.any(can_win) {
                Standing::InPlay
            } else {
                Standing::Lost
            };
            for &state in members {
                standings[state as usize] = standing;
            }
        }
        Ok(Self { matrix, starts, standings })
    }

    /// The states whose standing is `wanted`, in order.
    pub(super) fn states(&self, wanted: impl Fn(Standing) -> bool) -> Vec<usize> {
        (0..self.standings.len()).filter(|&state| wanted(self.standings[state])).collect()
    }

    /// The fewest steps from a start to a goal.
    pub(super) fn shortest(&self) -> Option<u64> {
        let mut seen = vec![false; self.standings.len()];
        let mut is_new = |state: usize| !std::mem::replace(&mut seen[state], true);
        let mut layer: Vec<usize> = self.starts.iter().map(|start| start.0).collect();
        let (mut next_layer, mut depth) = (Vec::new(), 0);
        while !layer.is_empty() {
            for state in layer.drain(..) {
                if self.standings[state] == Standing::Goal {
                    return Some(depth);
                }
                let targets = self.matrix.row(state).0.iter().map(|&to| to as usize);
                next_layer.extend(targets.filter(|&to| is_new(to)));
            }
            std::mem::swap(&mut layer, &mut next_layer);
            depth += 1;
        }
        None
    }
}
