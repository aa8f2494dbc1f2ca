//! A strongly connected set of states, and the two bounds on their values.

use super::iteration::{Bound, Iteration};
use super::objective::{Measure, Objective};
use super::outlook::{FLOOR, Known, Outlook, Precision, outward};
use crate::decision::error::{DecisionError, Fault};
use crate::graph::{Arena, Lead};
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
    pub(super) leaks: Vec<f64>,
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
    is_free: bool,
}

/// The lower and the upper bound of each state, and a choice that keeps within them.
pub(super) struct Bounds<F> {
    values: [Vec<F>; 2],
    strategy: Vec<u32>,
}

impl<F: Precision> Component<F> {
    /// `postorder` has the states in the order in which a depth-first search left them.
    pub(super) fn new(
        objective: &Objective,
        known: &Known,
        postorder: &[u32],
    ) -> Result<Self, DecisionError> {
        let members: Vec<u32> = postorder.iter().rev().copied().collect();
        let (mut choices, mut moves, mut longest) = (0, 0, 0);
        for (place, &state) in members.iter().enumerate() {
            known.open(state as usize, place);
            for length in objective
                .process
                .choices
                .of(state as usize)
                .map(|choice| objective.process.choices.rows.targets(choice).len())
            {
                (choices, moves, longest) = (choices + 1, moves + length, longest.max(length));
            }
        }
        memory::check(choices + moves, BYTES_PER_ITEM)?;
        let maximisers =
            members.iter().map(|&state| objective.maximisers[state as usize]).collect();
        let mut component =
            Self::empty(objective.measure, maximisers, F::margin(longest), [choices, moves]);
        for (place, state) in members.iter().map(|&state| state as usize).enumerate() {
            for choice in objective.process.choices.of(state) {
                let (targets, chances) = (&mut component.arena.targets, &mut component.chances);
                let first = targets.len();
                let Outlook { gains, leak, per_weight, range: [least, most], reward, .. } =
                    Outlook::<F>::new(objective, known, (state, choice), |to, weight| {
                        targets.push(to);
                        chances.push(weight.into());
                    })?;
                chances[first..].iter_mut().for_each(|chance| *chance = *chance * per_weight);
                let leaves = leak > 0.0;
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
        Ok(Self { members, ..component })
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
    fn end_choice(&mut self, gains: [F; 2], leak: f64, traits: Traits) {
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

    /// First the bound that the finisher can count on, then the one that the other side can.
    ///
    /// The second rewards the finisher a little for each step, so it must not be able to idle. Against the
    /// other side's first strategy, each set in which it could is merged into one state.
    pub(super) fn bounds(&self) -> Result<Bounds<F>, DecisionError> {
        let unproved = |attempts| Fault::Unproved(attempts).at(self.members[0] as usize);
        let can_idle =
            self.arena.attractor(|_| false, |_, choice| self.exit_or_onward(choice), false).len()
                < self.arena.len();
        let (first, second) = if self.measure == Measure::Chance {
            (Bound::Lower, Bound::Upper)
        } else {
            (Bound::Upper, Bound::Lower)
        };
        let mut iteration = Iteration::new(self, can_idle);
        iteration.begin().and_then(|()| iteration.settle(first)).map_err(unproved)?;
        let (counted_on, mut strategy) = (iteration.values.clone(), iteration.strategy.clone());

        let hoped_for = match can_idle.then(|| self.merged(&strategy)).flatten() {
            None => {
                iteration.settle(second).map_err(unproved)?;
                let others = (0..self.arena.len()).filter(|&state| !self.is_finisher(state));
                others.for_each(|state| strategy[state] = iteration.strategy[state]);
                iteration.values
            }
            Some((merged, classes)) => {
                iteration = Iteration::new(&merged, self.measure == Measure::Cost);
                classes
                    .iter()
                    .zip(&counted_on)
                    .for_each(|(&class, &value)| iteration.values[class as usize] = value);
                iteration.settle(second).map_err(unproved)?;
                classes.iter().map(|&class| iteration.values[class as usize]).collect()
            }
        };
        Ok(Bounds {
            values: if first == Bound::Lower {
                [counted_on, hoped_for]
            } else {
                [hoped_for, counted_on]
            },
            strategy,
        })
    }

    /// The finisher's problem against the other side's part of a `strategy`, with each end component of free
    /// choices as one state, and each state's place there. `None` if no choices at all can idle for free.
    fn merged(&self, strategy: &[u32]) -> Option<(Self, Vec<u32>)> {
        let arena = &self.arena;
        let costs =
            |_, choice: usize| if self.traits[choice].is_free { Lead::Onward } else { Lead::There };
        (self.measure == Measure::Chance
            || arena.attractor(|_| false, costs, false).len() < arena.len())
        .then_some(())?;
        let open = |state: usize| {
            arena.choices(state).filter(move |&choice| {
                self.is_finisher(state) || strategy[state] as usize == choice
            })
        };
        let mut is_inner = vec![false; self.traits.len()];
        (0..arena.len())
            .flat_map(open)
            .for_each(|choice| is_inner[choice] = self.traits[choice].is_free);
        let components = arena.end_components(&mut is_inner);
        let mut sets: Vec<&[u32]> = components.iter().collect();
        sets.sort_unstable_by_key(|states| states[0]);
        let mut classes = vec![0; arena.len()];
        (0..).zip(&sets).for_each(|(class, states)| {
            states.iter().for_each(|&state| classes[state as usize] = class)
        });

        let maximisers = vec![self.measure == Measure::Chance; sets.len()];
        let mut merged = Self::empty(
            self.measure,
            maximisers,
            self.margin,
            [self.traits.len(), self.chances.len()],
        );
        for states in sets {
            for choice in states
                .iter()
                .flat_map(|&state| open(state as usize))
                .filter(|&choice| !is_inner[choice])
            {
                merged
                    .arena
                    .targets
                    .extend(arena.targets_of(choice).iter().map(|&to| classes[to as usize]));
                merged.chances.extend_from_slice(&self.chances[arena.span(choice..choice + 1)]);
                merged.end_choice(
                    self.gains.each_ref().map(|gains| gains[choice]),
                    self.leaks[choice],
                    self.traits[choice],
                );
            }
            merged.arena.end_state();
        }
        Some((merged, classes))
    }
}

impl<F: Precision> Bounds<F> {
    /// How much further apart they are, relatively, than the bounds of any exit.
    pub(super) fn added_gap(&self, component: &Component<F>) -> f64 {
        let widest = |[lows, highs]: &[Vec<F>; 2]| {
            let gap =
                |(&low, &high): (&F, &F)| (high - low).nearest() / (high.nearest() + 1e30 * FLOOR);
            lows.iter().zip(highs).map(gap).fold(0.0, f64::max)
        };
        let own = widest(&self.values);
        if own < 1e-11 { own } else { own - widest(&component.gains) }
    }

    pub(super) fn record(&self, component: &Component<F>, known: &Known) {
        for (place, &state) in component.members.iter().enumerate() {
            let bounds =
                outward(self.values.each_ref().map(|values| values[place]), component.measure);
            known.set(
                state as usize,
                bounds,
                component.traits[self.strategy[place] as usize].number as usize,
            );
        }
    }
}
