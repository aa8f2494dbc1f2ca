//! A reward that a game pays, and the questions to ask of it.

use super::error::MarkovError;
use super::means::{Equations, Ledger};
use super::model::{Label, Labels, Unlabelled};

/// A reward or cost that play earns along the way, from
/// [`Analysis::state_reward`](super::Analysis::state_reward) or
/// [`Analysis::move_reward`](super::Analysis::move_reward).
///
/// Nothing is paid once play has ended. Rewards may be negative: the relative 1e-9 is then of the
/// same answer for their absolute values.
///
/// ```
/// use boardmath::prelude::*;
///
/// let road = LabelledChain::from_triplets([("home", "bridge", 1.0), ("bridge", "town", 1.0)])?;
/// let analysis = Analysis::new(&road.walk_between("home", ["town"])?)?;
/// let tolls = analysis.state_reward(|&place| if place == "bridge" { 5.0 } else { 1.0 })?;
/// assert_eq!(tolls.total()?, 6.0);
/// assert_eq!(tolls.totals()?["bridge"], 5.0);
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "cost")]
pub struct Reward<'a, L = Unlabelled> {
    pub(super) equations: &'a Equations,
    pub(super) labels: &'a Labels<L>,
    pub(super) ledger: Ledger,
}

impl<L: Label> Reward<'_, L> {
    /// The expected total until play ends. Where play can be trapped among states that pay, it is
    /// infinite.
    ///
    /// # Errors
    /// If play can both gain and lose without end, and as [any question](super::Analysis#errors).
    pub fn total(&self) -> Result<f64, MarkovError> {
        self.equations.total_reward(&self.ledger).map_err(|error| L::error(self.labels, error))
    }

    /// The [`total`](Self::total) from every state.
    ///
    /// # Errors
    /// As [`total`](Self::total).
    pub fn totals(&self) -> Result<L::Vector, MarkovError> {
        let totals = self.equations.total_rewards(&self.ledger);
        Ok(L::vector(self.labels, totals.map_err(|error| L::error(self.labels, error))?))
    }
}
