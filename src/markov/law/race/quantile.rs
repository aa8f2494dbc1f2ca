//! The turn by which a race has ended with a given chance.

use super::{Part, RaceLaw};
use crate::markov::error::MarkovError;
use crate::markov::evolve::Time;
use crate::markov::law::question::{LEVEL_SLACK, Level};
use crate::numeric::PROMISED_ERROR;

impl RaceLaw {
    /// The first length, in a `unit` of so many turns, whose CDF reaches `level`. Within a relative
    /// `tolerance` of that, a near tie may go either way.
    pub(crate) fn quantile(
        &self,
        level: f64,
        unit: usize,
        tolerance: f64,
    ) -> Result<Option<u64>, MarkovError> {
        let (walks, unit) = (self.order.len() as u128, unit as u128);
        let (reached, left) = (level * (1.0 - LEVEL_SLACK), 1.0 - level + level * LEVEL_SLACK);
        let is_rough = tolerance > PROMISED_ERROR;
        let is_reached = |length: u128| {
            let point = |part| self.after_turn(length * unit, part);
            Ok::<_, MarkovError>(if is_rough {
                point(Part::RoughCdf(tolerance * reached))?.cdf >= reached
            } else if reached <= left {
                point(Part::Cdf)?.cdf >= reached
            } else {
                point(Part::Survival)?.survival <= left
            })
        };
        let (mut first, mut last) = (0, 1);
        if let [law] = &self.laws[..] {
            // Walks that are alike must each reach one level.
            let log_left =
                if reached <= left { (-reached).ln_1p() } else { left.ln() } / walks as f64;
            let each = Level::exactly(-log_left.exp_m1(), log_left.exp()).with_tolerance(tolerance);
            let Some(lap) = law.quantile(each)?.map(Time::steps) else { return Ok(None) };
            let turn = u128::from(lap) * walks;
            (first, last) = ((turn + 1).saturating_sub(walks).div_ceil(unit), turn.div_ceil(unit));
        } else if reached > self.end_chance() {
            return Ok(None);
        } else {
            while !is_reached(last)? {
                // The level may be within rounding of the chance of ending.
                if self.may_not_end()
                    && self.after_turn(last * unit, Part::All)?.in_play <= 1e-15 * reached
                {
                    return Ok(None);
                }
                (first, last) = (last + 1, 2 * last);
            }
        }
        while first < last {
            let middle = first.midpoint(last);
            if is_reached(middle)? { last = middle } else { first = middle + 1 }
        }
        u64::try_from(last).map(Some).map_err(|_| MarkovError::StepOverflow)
    }
}
