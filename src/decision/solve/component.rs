//! A strongly connected set of states, whose exits lead to solved ones.

use super::objective::{Measure, Objective};
use super::outlook::{Bound, FETCHED, Known, NEGLIGIBLE, Outlook, Precision};
use crate::decision::error::DecisionError;
use crate::graph::{Arena, Components, Lead};
use crate::memory;

/// About the memory that solving takes for each move and each choice.
const BYTES_PER_ITEM: usize = 48;

/// Its states are numbered so that most moves lead to later ones.
pub(super) struct Component<F> {
    pub(super) members: Vec<u32>,
    pub(super) measure: Measure,
    pub(super) maximisers: Vec<bool>,
    pub(super) arena: Arena,
    /// For each target.
    pub(super) chances: Vec<F>,
    /// For each choice. The gains are [`Outlook::gains`], the lower and then the upper.
    pub(super) gains: [Vec<F>; 2],
    pub(super) leaks: Vec<F>,
    pub(super) traits: Vec<Traits>,
    /// As [`Precision::margin`], for every choice.
    pub(super) margin: f64,
}

/// What the graph needs to know of a choice.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    /// In the whole process.
    pub(super) number: u32,
    pub(super) leaves: bool,
    /// Whether its exits together are better than the worst.
    pub(super) is_hopeful: bool,
    /// Whether it costs nothing, and any exit is of the best value.
    pub(super) is_flawless: bool,
    /// Whether it costs nothing, and has no exit.
    pub(super) is_free: bool,
}

impl<F: Precision> Component<F> {
    /// `postorder` has the states in the order in which a depth-first search left them.
    pub(super) fn new(
        objective: &Objective,
        known: &Known,
        postorder: &[u32],
    ) -> Result<Self, DecisionError> {
        let members: Vec<u32> = postorder.iter().rev().copied().collect();
        let (all, mut choices, mut moves, mut longest) =
            (&objective.process.choices.arena, 0, 0, 0);
        for (place, state) in members.iter().map(|&state| state as usize).enumerate() {
            known.open(state, place);
            (choices, moves) = (choices + all.choices(state).len(), moves + all.spans(state).len());
        }
        memory::check(choices + moves, BYTES_PER_ITEM)?;
        let maximisers =
            members.iter().map(|&state| objective.maximisers[state as usize]).collect();
        let mut component = Self::empty(objective.measure, maximisers, 0.0, [choices, moves]);
        for (place, state) in members.iter().map(|&state| state as usize).enumerate() {
            if place.is_multiple_of(FETCHED) {
                known.fetch(objective, &members[place..members.len().min(place + FETCHED)]);
            }
            for choice in all.choices(state) {
                longest = longest.max(all.span(choice).len());
                let (targets, chances) = (&mut component.arena.targets, &mut component.chances);
                let first = targets.len();
                let Outlook { gains, leak, per_weight, range: [least, most], reward, .. } =
                    Outlook::<F>::new(objective, known, (state, choice), |to, weight| {
                        targets.push(to);
                        chances.push(weight.into());
                    })?;
                chances[first..].iter_mut().for_each(|chance| *chance = *chance * per_weight);
                let leaves = leak > F::default();
                let (is_hopeful, is_flawless) = match objective.measure {
                    Measure::Chance => (most > 0.0, least >= objective.measure.best()),
                    Measure::Cost => (leaves && most.is_finite(), most == 0.0 && reward == 0.0),
                };
                // The finisher has no use for a choice that only idles, or may cost infinitely much.
                if (per_weight == F::default() || most.is_infinite())
                    && component.is_finisher(place)
                {
                    component.arena.targets.truncate(first);
                    component.chances.truncate(first);
                } else {
                    component.end_choice(
                        gains,
                        leak,
                        Traits {
                            number: choice as u32,
                            leaves,
                            is_hopeful,
                            is_flawless,
                            is_free: !leaves && reward == 0.0,
                        },
                    );
                }
            }
            component.arena.end_state();
        }
        Ok(Self { members, margin: F::margin(longest), ..component })
    }

    fn empty(
        measure: Measure,
        maximisers: Vec<bool>,
        margin: f64,
        [choices, moves]: [usize; 2],
    ) -> Self {
        let (arena, chances) =
            (Arena::with_room([maximisers.len(), choices, moves]), Vec::with_capacity(moves));
        let (gains, leaks, traits) = (
            [(); 2].map(|()| Vec::with_capacity(choices)),
            Vec::with_capacity(choices),
            Vec::with_capacity(choices),
        );
        Self {
            members: Vec::new(),
            measure,
            maximisers,
            arena,
            chances,
            gains,
            leaks,
            traits,
            margin,
        }
    }

    #[inline]
    fn end_choice(&mut self, gains: [F; 2], leak: F, traits: Traits) {
        self.arena.end_choice();
        self.gains.iter_mut().zip(gains).for_each(|(all, gain)| all.push(gain));
        self.leaks.push(leak);
        self.traits.push(traits);
    }

    #[inline]
    pub(super) fn is_finisher(&self, state: usize) -> bool {
        self.maximisers[state] == (self.measure == Measure::Chance)
    }

    pub(super) fn exit_or_onward(&self, choice: usize) -> Lead {
        if self.traits[choice].leaves { Lead::There } else { Lead::Onward }
    }

    /// How far apart the bounds of its exits are, at most, relatively.
    pub(super) fn exit_gap(&self) -> f64 {
        let gap = |(&low, &high): (&F, &F)| (high - low).nearest() / (high.nearest() + NEGLIGIBLE);
        self.gains[0].iter().zip(&self.gains[1]).map(gap).fold(0.0, f64::max)
    }

    /// Whether the maximiser, or else the minimiser, has a choice to make anywhere.
    pub(super) fn has_choice(&self, maximiser: bool) -> bool {
        (0..self.arena.len())
            .any(|state| self.maximisers[state] == maximiser && self.arena.choices(state).len() > 1)
    }

    #[inline]
    pub(super) fn moves(&self, choice: usize) -> impl Iterator<Item = (usize, F)> + Clone {
        let span = self.arena.span(choice);
        self.arena.targets[span.clone()]
            .iter()
            .zip(&self.chances[span])
            .map(|(&to, &chance)| (to as usize, chance))
    }

    /// What a choice is worth if the states have these `values`, and the exits those of this `bound`.
    #[inline]
    pub(super) fn worth(&self, choice: usize, bound: Bound, values: &[F]) -> F {
        self.moves(choice)
            .fold(self.gains[bound as usize][choice], |sum, (to, chance)| sum + chance * values[to])
    }

    /// One side's problem if it may move freely within each of some `sets` of states, and make any of the
    /// choices that are `open` there. That can only help it. Also gives each state's new number.
    pub(super) fn merged(
        &self,
        sets: &Components,
        maximiser: bool,
        open: impl Fn(usize, usize) -> bool,
    ) -> (Self, Vec<u32>) {
        let mut sets: Vec<&[u32]> = sets.iter().collect();
        sets.sort_unstable_by_key(|states| states[0]);
        let mut numbers = vec![0; self.arena.len()];
        (0..).zip(&sets).for_each(|(number, states)| {
            states.iter().for_each(|&state| numbers[state as usize] = number)
        });

        let mut merged = Self::empty(
            self.measure,
            vec![maximiser; sets.len()],
            3.0 * self.margin,
            [self.traits.len(), self.chances.len()],
        );
        for (number, states) in (0..).zip(sets) {
            for state in states.iter().map(|&state| state as usize) {
                for choice in self.arena.choices(state).filter(|&choice| open(state, choice)) {
                    let onward = self.moves(choice).filter(|&(to, _)| numbers[to] != number);
                    let Some(scale) = onward
                        .clone()
                        .fold(self.leaks[choice], |sum, (_, chance)| sum + chance)
                        .inverse()
                    else {
                        continue;
                    };
                    merged.arena.targets.extend(onward.clone().map(|(to, _)| numbers[to]));
                    merged.chances.extend(onward.map(|(_, chance)| chance * scale));
                    merged.end_choice(
                        self.gains.each_ref().map(|gains| gains[choice] * scale),
                        self.leaks[choice] * scale,
                        self.traits[choice],
                    );
                }
            }
            merged.arena.end_state();
        }
        (merged, numbers)
    }
}
