//! Totals of rewards that play earns along the way.

use super::equations::{Equations, FLOORED, Unknowns, finite};
use crate::linear::Side;
use crate::markov::error::MarkovError;
use crate::markov::model::{Duration, Fate, Problem, Scope};
use crate::numeric::Wide;

/// What each state pays, in the units of its weights. Gains and losses are kept apart, so that each
/// is a sum of one sign.
#[derive(Debug, Clone)]
pub(crate) struct Ledger {
    /// Each is empty if it is 0 throughout.
    parts: [Vec<Wide>; 2],
}

/// Whether play can end up in a closed class that goes on gaining, and one that goes on losing.
type Endless = [bool; 2];

impl Ledger {
    /// `reward` is paid for each unit of time in one of the game's own states.
    pub(crate) fn of_states(
        problem: &Problem,
        mut reward: impl FnMut(usize) -> f64,
    ) -> Result<Self, MarkovError> {
        let mut ledger = Self { parts: Default::default() };
        for (state, place) in
            problem.setup.places().enumerate().filter(|&(_, at)| !problem.ends_in(at))
        {
            let weight = problem.duration(place).weighted_mean(problem.total(place));
            ledger.add(problem, state, weight.into(), reward(state))?;
        }
        Ok(ledger)
    }

    /// `reward` is paid for each move between the game's own states.
    pub(crate) fn of_moves(
        problem: &Problem,
        mut reward: impl FnMut(usize, usize) -> f64,
    ) -> Result<Self, MarkovError> {
        let mut ledger = Self { parts: Default::default() };
        for (state, place) in
            problem.setup.places().enumerate().filter(|&(_, at)| !problem.ends_in(at))
        {
            let moves = problem.own_moves(place)?;
            let stays_put = moves.is_empty() && problem.duration(place) == Duration::Step;
            for (to, weight) in moves.into_iter().chain(stays_put.then_some((state, Wide::ONE))) {
                ledger.add(problem, state, weight, reward(state, to))?;
            }
        }
        Ok(ledger)
    }

    fn add(
        &mut self,
        problem: &Problem,
        state: usize,
        weight: Wide,
        reward: f64,
    ) -> Result<(), MarkovError> {
        if !reward.is_finite() {
            return Err(MarkovError::BadReward { state, reward });
        }
        if reward != 0.0 {
            let part = &mut self.parts[usize::from(reward < 0.0)];
            part.resize(problem.len(), Wide::ZERO);
            part[problem.setup.place(state)] += weight * reward.abs();
        }
        Ok(())
    }

    /// The game in which play goes on with a chance of `factor` for each unit of time, with its ledger.
    pub(crate) fn discounted(
        &self,
        problem: &Problem,
        factor: f64,
    ) -> Result<(Problem, Self), MarkovError> {
        if !(factor > 0.0 && factor <= 1.0) {
            return Err(MarkovError::BadDiscount { factor });
        }
        let stopped = problem.with_exit(|state| match problem.duration(state) {
            Duration::Instant => 0.0,
            Duration::Step => problem.total(state) * ((1.0 - factor) / factor),
            Duration::Exponential => -factor.ln(),
        })?;
        let rescaled = |(state, &paid): (usize, &Wide)| {
            if problem.duration(state) == Duration::Step { paid / factor } else { paid }
        };
        let part = |part: &Vec<Wide>| {
            part.iter().enumerate().map(rescaled).chain(part.first().map(|_| Wide::ZERO)).collect()
        };
        Ok((stopped, Self { parts: self.parts.each_ref().map(part) }))
    }

    /// The gains and the losses, if there are any, each with its sign.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (f64, &[Wide])> {
        [1.0, -1.0]
            .into_iter()
            .zip(self.parts.iter().map(Vec::as_slice))
            .filter(|part| !part.1.is_empty())
    }
}

impl Equations {
    pub(crate) fn total_reward(&self, ledger: &Ledger) -> Result<f64, MarkovError> {
        let (starts, endless) = (&self.problem.starts, self.endless(ledger));
        let from_start = starts.iter().map(|start| endless[start.0]).fold([false; 2], either);
        self.unless_endless(starts[0].0, from_start, || {
            let net = self.net_totals(ledger, Scope::Reached)?;
            Ok(self.problem.at_start(|state| net[state]))
        })
    }

    pub(crate) fn total_rewards(&self, ledger: &Ledger) -> Result<Vec<f64>, MarkovError> {
        let (net, endless) = (self.net_totals(ledger, Scope::All)?, self.endless(ledger));
        self.by_state(|state| self.unless_endless(state, endless[state], || Ok(net[state])))
    }

    /// The totals until play ends or is trapped.
    fn net_totals(&self, ledger: &Ledger, scope: Scope) -> Result<Vec<Wide>, MarkovError> {
        let (transient, mut net) =
            (Unknowns(scope, Fate::is_transient), vec![Wide::ZERO; self.problem.len()]);
        for (sign, part) in ledger.parts() {
            let totals =
                self.solve(transient, (Side::Plain, FLOORED), None, |state| part[state])?;
            net.iter_mut().zip(totals.values).for_each(|(net, total)| *net += total * sign);
        }
        Ok(net)
    }

    fn endless(&self, ledger: &Ledger) -> Vec<Endless> {
        let pays_for_ever = |state: usize| {
            let pays = |part: &Vec<Wide>| part.get(state).is_some_and(|paid| !paid.is_zero());
            if self.fate(state) == Fate::Trapped {
                ledger.parts.each_ref().map(pays)
            } else {
                [false; 2]
            }
        };
        if (0..self.problem.len()).all(|state| pays_for_ever(state) == [false; 2]) {
            return vec![[false; 2]; self.problem.len()];
        }
        self.problem.fates().join_ahead(self.problem.rows(), pays_for_ever, either)
    }

    fn unless_endless(
        &self,
        place: usize,
        endless: Endless,
        net: impl FnOnce() -> Result<Wide, MarkovError>,
    ) -> Result<f64, MarkovError> {
        match endless {
            [false, false] => finite(net()?),
            [true, false] => Ok(f64::INFINITY),
            [false, true] => Ok(f64::NEG_INFINITY),
            [true, true] => Err(MarkovError::UndefinedReward {
                state: self.problem.setup.own_state(place).unwrap_or(place),
            }),
        }
    }
}

fn either(a: Endless, b: Endless) -> Endless {
    [a[0] || b[0], a[1] || b[1]]
}
