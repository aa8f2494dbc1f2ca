//! A game read once, for the questions that follow play step by step.

use std::borrow::Cow;

use super::structure::{Fate, Structure};
use super::walk::start_distribution;
use super::{Chain, Clock, Game, MarkovError, TransitionMatrix};

/// A game with the fate of each state that play can reach.
pub(super) struct Reach<'a> {
    pub(super) matrix: Cow<'a, TransitionMatrix>,
    pub(super) starts: Vec<(usize, f64)>,
    structure: Structure,
}

impl<'a> Reach<'a> {
    pub(super) fn of(game: &'a impl Game) -> Result<Self, MarkovError> {
        require_steps(game)?;
        let matrix = TransitionMatrix::of(game)?;
        let starts = start_distribution(game, matrix.state_count())?;
        let starts: Vec<_> = starts.into_iter().map(|(state, p)| (state, p.to_f64())).collect();
        let structure = Structure::of_game(game, &matrix, starts.iter().map(|start| start.0));
        Ok(Self { matrix, starts, structure })
    }

    pub(super) fn fates(&self) -> impl Iterator<Item = Fate> {
        (0..self.matrix.state_count()).map(|state| self.structure.fate(state))
    }

    /// The states that play can reach and whose fate is `wanted`, in increasing order.
    pub(super) fn states(&self, wanted: impl Fn(Fate) -> bool) -> Vec<usize> {
        let mut is_wanted = vec![false; self.matrix.state_count()];
        for &state in self.structure.components(wanted).flatten() {
            is_wanted[state as usize] = true;
        }
        (0..is_wanted.len()).filter(|&state| is_wanted[state]).collect()
    }

    pub(super) fn is_goal(&self, state: usize) -> bool {
        self.structure.fate(state) == Fate::Goal
    }

    /// The fewest steps from a start to a goal.
    pub(super) fn shortest(&self) -> Option<u64> {
        let mut seen = vec![false; self.matrix.state_count()];
        let mut is_new = |state: usize| !std::mem::replace(&mut seen[state], true);
        let mut layer: Vec<usize> = self.starts.iter().map(|start| start.0).collect();
        let (mut next_layer, mut depth) = (Vec::new(), 0);
        while !layer.is_empty() {
            while let Some(state) = layer.pop() {
                if self.is_goal(state) {
                    return Some(depth);
                }
                let targets = self.matrix.row(state).0.iter().map(|&to| to as usize);
                for to in targets.filter(|&to| is_new(to)) {
                    if self.matrix.is_instant(to) { &mut layer } else { &mut next_layer }.push(to);
                }
            }
            std::mem::swap(&mut layer, &mut next_layer);
            depth += 1;
        }
        None
    }
}

/// For each state, whether play can reach it and can never be won from it.
pub(crate) fn trap_states(game: &impl Game) -> Result<Vec<bool>, MarkovError> {
    let reach = Reach::of(game)?;
    let mut is_trap = vec![false; reach.matrix.state_count()];
    reach.states(|fate| !fate.can_hit()).into_iter().for_each(|state| is_trap[state] = true);
    Ok(is_trap)
}

pub(super) fn require_steps(chain: &impl Chain) -> Result<(), MarkovError> {
    match chain.clock() {
        Clock::Steps => Ok(()),
        Clock::Rates => Err(MarkovError::NoSteps),
    }
}
