//! A graph in which each state has choices, and chance picks among the targets of each.

use std::collections::VecDeque;
use std::ops::Range;

use super::components::Components;

const NONE: u32 = u32::MAX;

#[derive(Debug, Clone)]
pub(crate) struct Arena {
    /// For each state, its first choice and its first target.
    firsts: Vec<[u32; 2]>,
    first_target: Vec<u32>,
    pub(crate) targets: Vec<u32>,
}

/// What a choice does for the side that wants to get somewhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lead {
    /// It may get there at once.
    There,
    /// It is as good as the best of its targets.
    Onward,
    Nowhere,
}

/// The states from which one side can get somewhere.
pub(crate) struct Region {
    /// For each state inside, a rank that some target of its choice is below.
    ranks: Vec<u32>,
    /// For each state, a choice that serves whoever chooses there, if any does.
    pub(crate) choices: Vec<u32>,
}

impl Region {
    #[inline]
    pub(crate) fn rank(&self, state: usize) -> Option<u32> {
        Some(self.ranks[state]).filter(|&rank| rank != NONE)
    }

    #[inline]
    pub(crate) fn contains(&self, state: usize) -> bool {
        self.ranks[state] != NONE
    }

    pub(crate) fn len(&self) -> usize {
        self.ranks.iter().filter(|&&rank| rank != NONE).count()
    }
}

impl Arena {
    /// With no states, and room for so many states, choices and targets.
    pub(crate) fn with_room([states, choices, targets]: [usize; 3]) -> Self {
        let (mut firsts, mut first_target) =
            (Vec::with_capacity(states + 1), Vec::with_capacity(choices + 1));
        firsts.push([0; 2]);
        first_target.push(0);
        Self { firsts, first_target, targets: Vec::with_capacity(targets) }
    }

    /// Makes a choice of the targets that were added since the last.
    #[inline]
    pub(crate) fn end_choice(&mut self) {
        self.first_target.push(self.targets.len() as u32);
    }

    #[inline]
    pub(crate) fn end_state(&mut self) {
        self.firsts.push([self.choice_count() as u32, self.targets.len() as u32]);
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.firsts.len() - 1
    }

    #[inline]
    pub(crate) fn choices(&self, state: usize) -> Range<usize> {
        self.firsts[state][0] as usize..self.firsts[state + 1][0] as usize
    }

    #[inline]
    pub(crate) fn choice_count(&self) -> usize {
        self.first_target.len() - 1
    }

    /// Where the targets of a choice are.
    #[inline]
    pub(crate) fn span(&self, choice: usize) -> Range<usize> {
        self.first_target[choice] as usize..self.first_target[choice + 1] as usize
    }

    #[inline]
    pub(crate) fn targets_of(&self, choice: usize) -> &[u32] {
        &self.targets[self.span(choice)]
    }

    /// Where the targets of all the choices of a state are.
    #[inline]
    pub(crate) fn spans(&self, state: usize) -> Range<usize> {
        self.firsts[state][1] as usize..self.firsts[state + 1][1] as usize
    }

    #[inline]
    pub(crate) fn successors(&self, state: usize) -> &[u32] {
        &self.targets[self.spans(state)]
    }

    /// Where the side that chooses in the states that `help` can get there with a positive chance,
    /// whatever the other side does: its *attractor*. `lead` is given a state and a choice.
    ///
    /// It is fastest if moves lead to later states. `by_distance` gives that up, to rank each state by the
    /// fewest moves that it needs.
    pub(crate) fn attractor(
        &self,
        helps: impl Fn(usize) -> bool,
        lead: impl Fn(usize, usize) -> Lead,
        by_distance: bool,
    ) -> Region {
        let mut region = Region {
            ranks: vec![NONE; self.len()],
            choices: self.firsts[..self.len()].iter().map(|first| first[0]).collect(),
        };
        // How many more of its choices each state waits for, and a linked list of those that wait for it.
        let (mut missing, mut first_waiting) = (vec![0; self.len()], vec![NONE; self.len()]);
        let (mut waiting, mut is_served) =
            (Vec::<[u32; 3]>::new(), vec![false; self.choice_count()]);
        let mut entered = VecDeque::new();
        for state in (0..self.len()).rev() {
            let serves = |choice: usize| match lead(state, choice) {
                Lead::Onward => {
                    !by_distance
                        && self.targets_of(choice).iter().any(|&to| region.contains(to as usize))
                }
                lead => lead == Lead::There,
            };
            let mut needed = if helps(state) { 1 } else { self.choices(state).len() };
            for choice in self.choices(state) {
                if serves(choice) {
                    (is_served[choice], needed) = (true, needed - 1);
                    if needed == 0 {
                        region.choices[state] = choice as u32;
                        break;
                    }
                }
            }
            missing[state] = needed as u32;
            if needed == 0 {
                region.ranks[state] = if by_distance { 0 } else { (self.len() - state) as u32 };
                entered.extend((by_distance || first_waiting[state] != NONE).then_some(state));
                continue;
            }
            for choice in self
                .choices(state)
                .filter(|&choice| !is_served[choice] && lead(state, choice) == Lead::Onward)
            {
                for &to in self.targets_of(choice) {
                    let next =
                        std::mem::replace(&mut first_waiting[to as usize], waiting.len() as u32);
                    waiting.push([state as u32, choice as u32, next]);
                }
            }
        }
        while let Some(target) = entered.pop_front() {
            let mut link = first_waiting[target];
            while let Some(&[state, choice, next]) = waiting.get(link as usize) {
                let state = state as usize;
                if missing[state] > 0 && !std::mem::replace(&mut is_served[choice as usize], true) {
                    missing[state] -= 1;
                    if missing[state] == 0 {
                        (region.ranks[state], region.choices[state]) =
                            (region.ranks[target] + 1, choice);
                        entered.push_back(state);
                    }
                }
                link = next;
            }
        }
        for state in (0..self.len()).filter(|&state| missing[state] > 0) {
            region.choices[state] =
                self.choices(state).find(|&choice| !is_served[choice]).unwrap_or(0) as u32;
        }
        region
    }

    /// Where that side can make it certain to leave by a choice that `leaves`, and never to take one that
    /// `is_bad`.
    pub(crate) fn almost_surely(
        &self,
        helps: impl Fn(usize) -> bool,
        leaves: impl Fn(usize) -> bool,
        is_bad: impl Fn(usize) -> bool,
    ) -> Region {
        let mut lost: Vec<Option<u32>> = vec![None; self.len()];
        let mut is_any_lost = (0..self.choice_count()).any(&is_bad);
        loop {
            if is_any_lost {
                let spoils = |state: usize, choice| {
                    if lost[state].is_some() || is_bad(choice) { Lead::There } else { Lead::Onward }
                };
                let spoilt = self.attractor(|state| !helps(state), spoils, false);
                for state in (0..self.len()).filter(|&state| spoilt.contains(state)) {
                    lost[state].get_or_insert(spoilt.choices[state]);
                }
            }
            let is_risky = |choice| {
                is_bad(choice)
                    || self.targets_of(choice).iter().any(|&to| lost[to as usize].is_some())
            };
            let lead = |state: usize, choice| match () {
                () if is_any_lost && (lost[state].is_some() || is_risky(choice)) => Lead::Nowhere,
                () if leaves(choice) => Lead::There,
                () => Lead::Onward,
            };
            let mut region = self.attractor(&helps, lead, false);
            is_any_lost = false;
            for state in (0..self.len()).filter(|&state| region.ranks[state] == NONE) {
                is_any_lost |= lost[state].is_none();
                region.choices[state] = *lost[state].get_or_insert(region.choices[state]);
            }
            if !is_any_lost {
                return region;
            }
        }
    }

    /// The maximal *end components*: sets within which the choices that are `free` can keep play for ever,
    /// and take it from any state to any other. Any other state is a component of its own.
    pub(crate) fn end_components(&self, mut free: Vec<bool>) -> Components {
        loop {
            let passing = self.attractor(
                |_| false,
                |_, choice| if free[choice] { Lead::Onward } else { Lead::There },
                false,
            );
            for (choice, free) in free.iter_mut().enumerate() {
                *free &= !self.targets_of(choice).iter().any(|&to| passing.contains(to as usize));
            }
            let (components, mut is_final) = (self.components(|_, choice, _| free[choice]), true);
            for state in 0..self.len() {
                for choice in self.choices(state) {
                    if free[choice]
                        && self
                            .targets_of(choice)
                            .iter()
                            .any(|&to| components.of(to as usize) != components.of(state))
                    {
                        (free[choice], is_final) = (false, false);
                    }
                }
            }
            if is_final {
                return components;
            }
        }
    }

    /// The strongly connected components of the moves `(state, choice, target)` that are `kept`.
    pub(crate) fn components(&self, kept: impl Fn(usize, usize, usize) -> bool) -> Components {
        let mut graph = Self::with_room([0, self.len(), 0]);
        for state in 0..self.len() {
            for choice in self.choices(state) {
                graph.targets.extend(
                    self.targets_of(choice).iter().filter(|&&to| kept(state, choice, to as usize)),
                );
            }
            graph.end_choice();
        }
        Components::new(self.len(), 0..self.len(), |state| graph.targets_of(state))
    }
}
