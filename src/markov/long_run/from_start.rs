//! The long run of a game: each closed class counts with the chance that play ends up in it.

use super::shares::{flows, share};
use crate::linear::{Side, Tolerance};
use crate::markov::error::MarkovError;
use crate::markov::means::{Equations, Ledger, STRICT, Unknowns, finite};
use crate::markov::model::{Fate, Scope};
use crate::numeric::{PROMISED_FLOOR, Wide};

/// The error of a closed class's shares counts twice in an answer, and this one once.
const ENTERING: Tolerance = Tolerance { floor: 0.1 * PROMISED_FLOOR, ..STRICT };

impl Equations {
    /// The share of the time spent in each state. One in which play ends keeps all the time after.
    pub(crate) fn long_run_shares(&self) -> Result<Vec<f64>, MarkovError> {
        let flows = self.long_run_flows()?;
        let of = |place| {
            if self.problem.ends_in(place) { flows[place] } else { share(self, flows, place) }
        };
        Ok(self.problem.setup.places().map(|place| of(place).to_f64().min(1.0)).collect())
    }

    pub(crate) fn long_run_reward(&self, ledger: &Ledger) -> Result<f64, MarkovError> {
        let flows = self.long_run_flows()?;
        let total = |(sign, part): (f64, &[Wide])| {
            part.iter().zip(flows).map(|(&paid, &flow)| paid * flow).sum::<Wide>() * sign
        };
        finite(ledger.parts().map(total).sum())
    }

    pub(crate) fn long_run_rewards(&self, ledger: &Ledger) -> Result<Vec<f64>, MarkovError> {
        let (classes, rows) = (self.closed_classes(Scope::All), self.problem.rows());
        let (flows, error) = flows(self, &classes, 0.1 * PROMISED_FLOOR)?;
        let mut net = vec![Wide::ZERO; rows.len()];
        for (sign, part) in ledger.parts() {
            let mut gains = vec![Wide::ZERO; rows.len()];
            for members in classes.iter().map(|members| members.iter().map(|&state| state as usize))
            {
                let gain = members.clone().map(|state| part[state] * flows[state]).sum();
                members.for_each(|state| gains[state] = gain);
            }
            let entering = |state| rows.moves(state).map(|(to, weight)| gains[to] * weight).sum();
            let before = self.solve(
                Unknowns(Scope::All, Fate::is_transient),
                (Side::Plain, ENTERING),
                None,
                entering,
            )?;
            self.note(&before.report, before.report.error_bound + error)?;
            for (net, (within, before)) in net.iter_mut().zip(gains.into_iter().zip(before.values))
            {
                *net += (within + before) * sign;
            }
        }
        self.problem.setup.places().map(|place| finite(net[place])).collect()
    }

    fn closed_classes(&self, scope: Scope) -> Vec<&[u32]> {
        let fates = self.problem.fates();
        let closed = fates.components(|fate| fate == Fate::Trapped);
        closed.filter(|members| fates.is_within(scope, members[0] as usize)).collect()
    }

    /// The [`flows`] of each closed class times its chance, and the chance of each state that ends play.
    fn long_run_flows(&self) -> Result<&[Wide], MarkovError> {
        let solve = || {
            let classes = self.closed_classes(Scope::Reached);
            let (mut flows, error) = flows(self, &classes, 0.1 * PROMISED_FLOOR)?;
            let endings: Vec<usize> = self.problem.fates().reached(Fate::ends_play).collect();
            if classes.len() == 1 && endings.is_empty() {
                return Ok(flows);
            }
            let inflows = self.solve_inflows(
                Scope::Reached,
                &self.problem.starts,
                self.inflow_tolerance(ENTERING),
            )?;
            self.note(&inflows.report, inflows.report.error_bound + error)?;
            let arrivals = self.arrivals(&inflows);
            endings.into_iter().for_each(|state| flows[state] = arrivals[state]);
            for members in classes.iter().map(|members| members.iter().map(|&state| state as usize))
            {
                let chance: Wide = members.clone().map(|state| arrivals[state]).sum();
                members.for_each(|state| flows[state] = flows[state] * chance);
            }
            Ok(flows)
        };
        self.long_run.get_or_init(solve).as_deref().map_err(Clone::clone)
    }
}
