//! BiCGSTAB around the cycles of a hierarchy, for chains that take many moves to cross.

use super::bicgstab::bicgstab;
use super::flows::Flows;
use super::hierarchy::{Hierarchy, PARALLEL_STATES};
use super::occupancy;
use crate::linear::block::{Block, Side};
use crate::linear::certificate::{Allowed, Certified, Equation, SMALLEST_CERTIFIED, certify};
use crate::numeric::largest;
use crate::threads::{self, Shared};

/// Visits are held multiplied by this, so that the flows of the rarest states do not underflow.
pub(super) const HEADROOM: f64 = 1e100;

/// A rough solution this much larger than its right-hand side has too few digits to iterate on.
const STIFFEST: f64 = 1e13;

/// The cycles in which a hierarchy from a rough estimate of the visits must gain its first digit.
const ROUGH_PATIENCE: usize = 40;

/// A hierarchy is built again if the solution's shape has changed by more than this factor.
const RESHAPED: f64 = 1e3;

#[derive(Debug)]
pub(crate) struct Multilevel {
    /// The block's chances. Its states are numbered by their place in `order`.
    pub(super) chances: Flows,
    pub(super) order: Vec<u32>,
    pivots: Vec<f64>,
    /// The visits of walks from everywhere, if they have been estimated with care.
    pub(super) occupancy: Option<Vec<f64>>,
    /// For plain solutions of about one size throughout.
    even: Shared<Option<Hierarchy>>,
}

/// A hierarchy for solutions of about these sizes.
#[derive(Debug)]
pub(crate) struct Fitted {
    sizes: Vec<f64>,
    hierarchy: Hierarchy,
}

impl Multilevel {
    /// `None` if some free state cannot move.
    pub(crate) fn new(block: &Block) -> Option<Self> {
        let (chances, order) = Flows::of_block(block)?;
        let pivots = order.iter().map(|&state| block.pivot(state as usize)).collect();
        Some(Self { chances, order, pivots, occupancy: None, even: Shared::new() })
    }

    /// Solves within `budget` cycles and proves the result, or gives up.
    pub(crate) fn solve(&self, equation: Equation, mut budget: usize) -> Option<Certified> {
        let Equation { side, rhs, guess, .. } = equation;
        let (mut fitted, mut estimate) = (None, None);
        if side == Side::Transposed {
            let sizes = self.estimate(rhs)?;
            estimate = Some(self.scattered(rhs.len(), |place| sizes[place]));
            fitted = Some(self.fit(side, sizes)?);
        }
        let equation = Equation { guess: guess.or(estimate.as_deref()), ..equation };
        certify(equation, |rhs, allowed| {
            self.approximate(side, rhs, allowed, &mut fitted, &mut budget)
        })
    }

    /// The sizes of a transposed solution. None is below what a certificate covers.
    fn estimate(&self, rhs: &[f64]) -> Option<Vec<f64>> {
        let source = |(&state, pivot): (&u32, &f64)| {
            HEADROOM * (rhs[state as usize].abs() + 1e-3 * SMALLEST_CERTIFIED * pivot)
        };
        let sources: Vec<f64> = self.order.iter().zip(&self.pivots).map(source).collect();
        let visits = occupancy::cycled(&self.chances, &sources)?;
        Some(
            visits
                .iter()
                .zip(&self.pivots)
                .map(|(visits, pivot)| visits / HEADROOM / pivot)
                .collect(),
        )
    }

    fn fit(&self, side: Side, sizes: Vec<f64>) -> Option<Fitted> {
        let mut flows = self.chances.clone();
        let hierarchy = match side {
            Side::Plain => {
                flows.in_units(&sizes);
                self.plain_hierarchy(flows, None)
            }
            Side::Transposed => {
                let visits =
                    sizes.iter().zip(&self.pivots).map(|(size, pivot)| size * HEADROOM * pivot);
                flows.scale(&visits.collect::<Vec<_>>());
                Hierarchy::new(flows, side)
            }
        };
        Some(Fitted { sizes, hierarchy: hierarchy? })
    }

    fn plain_hierarchy(&self, mut flows: Flows, occupancy: Option<&[f64]>) -> Option<Hierarchy> {
        match occupancy {
            Some(visits) => flows.scale(visits),
            None => {
                let mut visits = vec![0.0; flows.len()];
                flows.balance(&vec![1.0; flows.len()], &mut visits, 2);
                flows.scale(&visits);
            }
        }
        Hierarchy::new(flows, Side::Plain)
    }

    /// Looks for a solution whose residual is within `allowed`, with a hierarchy that fits its shape.
    pub(crate) fn approximate(
        &self,
        side: Side,
        rhs: &[f64],
        allowed: Allowed,
        fitted: &mut Option<Fitted>,
        budget: &mut usize,
    ) -> Option<Vec<f64>> {
        if side == Side::Transposed && fitted.is_none() {
            *fitted = Some(self.fit(side, self.estimate(rhs)?)?);
        }
        let known = |place: usize| fitted.as_ref().map_or(1.0, |fitted| fitted.sizes[place]);
        if let Some(sizes) = allowed.sizes {
            let sizes = self.order.iter().map(|&state| sizes[state as usize]);
            let covered = sizes
                .clone()
                .enumerate()
                .filter(|&(_, size)| side == Side::Plain || size > SMALLEST_CERTIFIED);
            let ratios = covered.map(|(place, size)| size / known(place));
            if largest(ratios.clone()) * largest(ratios.map(f64::recip)) > RESHAPED {
                *fitted = Some(self.fit(side, sizes.collect())?);
            }
        }
        let even = || self.plain_hierarchy(self.chances.clone(), self.occupancy.as_deref());
        let hierarchy = match &*fitted {
            Some(fitted) => &fitted.hierarchy,
            None => self.even.get_or_init(even).as_ref()?,
        };
        let size = |place: usize| fitted.as_ref().map_or(1.0, |fitted| fitted.sizes[place]);

        // In these units, a residual of 1 is what is allowed.
        let states = || self.order.iter().map(|&state| state as usize);
        let units: Vec<f64> = states()
            .enumerate()
            .map(|(place, state)| allowed.at(state) / (self.pivots[place] * size(place)))
            .collect();
        let residual: Vec<f64> = states().map(|state| rhs[state] / allowed.at(state)).collect();
        let mut workspaces = hierarchy.workspaces();
        let mut cycle = |v: &[f64], image: &mut [f64]| {
            let rhs = workspaces[0].rhs.iter_mut().zip(v).zip(&units);
            rhs.for_each(|((rhs, v), unit)| *rhs = v * unit);
            hierarchy.cycle(&mut workspaces);
            let left = workspaces[0].residual.iter().zip(&units);
            image
                .iter_mut()
                .zip(v)
                .zip(left)
                .for_each(|((image, v), (left, unit))| *image = v - left / unit);
        };
        let mut spare = vec![0.0; units.len()];
        // A rough estimate of the visits hides a deep well, and then no number of cycles helps.
        let is_rough = side == Side::Plain && self.occupancy.is_none();
        let patience = if is_rough { ROUGH_PATIENCE } else { *budget * 3 / 4 };
        let solution = threads::within_pool(units.len() > 2 * PARALLEL_STATES, || {
            bicgstab(&mut cycle, residual, patience, budget)
        });
        cycle(&solution?, &mut spare);
        let [rhs_size, x_size] =
            [&workspaces[0].rhs, &workspaces[0].x].map(|v| largest(v.iter().copied()));
        (x_size <= STIFFEST * rhs_size)
            .then(|| self.scattered(rhs.len(), |place| workspaces[0].x[place] * size(place)))
    }

    /// A vector over the block's `states`, from values by place.
    fn scattered(&self, states: usize, value: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut values = vec![0.0; states];
        self.order
            .iter()
            .enumerate()
            .for_each(|(place, &state)| values[state as usize] = value(place));
        values
    }
}
