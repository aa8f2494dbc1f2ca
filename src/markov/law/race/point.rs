//! The law of a race at one length, from where its walks stand.

use std::ops::RangeInclusive;

use super::{RaceLaw, any_of};
use crate::markov::error::MarkovError;
use crate::markov::evolve::{CERTAIN, Time};
use crate::markov::law::bounds::{Bounds, Estimate, LawPoint, Tally};
use crate::markov::law::given_hit::{FAINT, GivenHit};
use crate::markov::law::route::Law;
use crate::markov::law::steps::LawSteps;
use crate::numeric::{PROMISED_FLOOR, Wide};

/// The most that stepping loses to underflow, as a scaled probability: 1e-330.
const FLUSHED: f64 = 1e-300 * CERTAIN * 1e-30;

/// The parts of a point that must be accurate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Part {
    All,
    Pmf,
    Cdf,
    Survival,
    /// The CDF, to this absolute error.
    RoughCdf(f64),
}

/// The law of a walk at one step, or of a race at one length.
#[derive(Debug, Clone, Copy)]
struct Standing {
    pmf: Wide,
    cdf: Wide,
    survival: Wide,
    in_play: Wide,
}

impl Standing {
    fn of_bounds(bounds: &Bounds) -> Self {
        let Tally { just_won, playing, .. } = *bounds;
        let [pmf, cdf, survival, in_play] =
            [just_won, bounds.cdf(), bounds.survival(), playing].map(chance);
        Self { pmf, cdf, survival, in_play }
    }

    fn of_point(point: LawPoint) -> Self {
        let [pmf, cdf, survival, in_play] =
            [point.pmf, point.cdf, point.survival, point.in_play].map(Wide::from);
        Self { pmf, cdf, survival, in_play }
    }

    fn point(self, step: u64) -> LawPoint {
        let [pmf, cdf, survival, in_play] =
            [self.pmf, self.cdf, self.survival, self.in_play].map(|part| part.to_f64().min(1.0));
        LawPoint { step, pmf, cdf, survival, in_play }
    }
}

fn chance(scaled: Estimate) -> Wide {
    (Wide::from(scaled.value.max(0.0)) / CERTAIN).min(Wide::ONE)
}

/// The turns that make up a `length`, in a unit of so many turns.
fn turns_of(length: u64, unit: usize) -> RangeInclusive<u128> {
    let last = u128::from(length) * unit as u128;
    (last + 1).saturating_sub(unit as u128)..=last
}

impl RaceLaw {
    /// The law at a `length`, in a `unit` of so many turns.
    pub(crate) fn point(
        &self,
        length: u64,
        unit: usize,
        part: Part,
    ) -> Result<LawPoint, MarkovError> {
        Ok(self.at_turns(turns_of(length, unit), part)?.point(length))
    }

    /// The CDF and the survival after a `turn`, and how much of that is still in play.
    pub(super) fn after_turn(&self, turn: u128, part: Part) -> Result<LawPoint, MarkovError> {
        Ok(self.at_turns(turn..=turn, part)?.point(0))
    }

    fn at_turns(&self, turns: RangeInclusive<u128>, part: Part) -> Result<Standing, MarkovError> {
        let walks = self.order.len();
        // Only where all walks are alike does a tiny survival come with a high power.
        let survival_keeps = |bounds: &Bounds, share: f64| match self.laws.len() {
            1 => bounds.survival().keeps_power(walks, share),
            _ => bounds.survival().keeps(share / walks as f64),
        };
        let is_accurate = |bounds: &Bounds| match part {
            Part::All | Part::Pmf => {
                bounds.are_accurate(walks) && (walks == 1 || survival_keeps(bounds, 0.4))
            }
            Part::Cdf => bounds.cdf().keeps(1.0),
            Part::Survival => survival_keeps(bounds, 1.0),
            Part::RoughCdf(error) => bounds.cdf().is_off_by_at_most(error / walks as f64),
        };
        self.combined(turns, |lap| self.standings(lap, is_accurate))
    }

    /// Like [`point`](Self::point), given that the race ends. Each factor of an answer gets a share of
    /// the promised error, and the chance of ending has a fifth.
    pub(crate) fn point_given_end(
        &self,
        length: u64,
        unit: usize,
        part: Part,
    ) -> Result<LawPoint, MarkovError> {
        let (walks, ends) = (self.order.len() as f64, self.ends[0]);
        let floor = (ends * (PROMISED_FLOOR * CERTAIN / self.wins.len() as f64)).to_f64();
        let keeps = |estimate: Estimate, share: f64| {
            let estimate = estimate.give_or_take(FLUSHED);
            estimate.is_within(share) || estimate.high() <= floor
        };
        let wants = |wanted: Part| part == Part::All || part == wanted;
        let is_accurate = |bounds: &Bounds| match part {
            Part::RoughCdf(error) => bounds.cdf().is_off_by_at_most(error * ends.to_f64() / walks),
            _ => {
                (!wants(Part::Pmf) || keeps(bounds.just_won, 0.4))
                    && (!wants(Part::Cdf) || keeps(bounds.cdf(), 0.8))
                    && (part == Part::Cdf || walks == 1.0 || keeps(bounds.survival(), 0.25 / walks))
            }
        };
        let standings = |lap| {
            let mut standings = self.standings(lap, is_accurate)?;
            if wants(Part::Survival) {
                // What is in play is now what will yet be won.
                for (standing, law) in standings.iter_mut().zip(self.laws_of_pending()?) {
                    let pending = |bounds: &Bounds| bounds.just_won * (1.0 / FAINT);
                    let bounds = at_lap(law, lap + 1, |bounds| keeps(pending(bounds), 0.3))?;
                    standing.in_play = chance(pending(&bounds));
                }
            }
            Ok(standings)
        };
        let Standing { pmf, cdf, in_play, .. } =
            self.combined(turns_of(length, unit), standings)?;
        let [pmf, cdf, survival] = [pmf, cdf, in_play].map(|part| part / ends);
        Ok(Standing { pmf, cdf, survival, in_play: survival }.point(length))
    }

    fn laws_of_pending(&self) -> Result<&[Law], MarkovError> {
        let of_pending = |law: &Law| GivenHit::new(law.problem.clone())?.law_of_pending();
        let laws = self.pending.get_or_init(|| self.laws.iter().map(of_pending).collect());
        laws.as_deref().map_err(Clone::clone)
    }

    /// The law at every length, each for the price of its steps.
    pub(crate) fn points(
        &self,
        unit: usize,
    ) -> impl Iterator<Item = Result<LawPoint, MarkovError>> {
        let steps = |law| LawSteps::new(law, self.order.len());
        let mut steps: Vec<LawSteps> = self.laws.iter().map(steps).collect();
        // The latest two laps, by parity. No earlier one is asked for again.
        let (mut laps, mut next_lap) = ([Vec::new(), Vec::new()], 0);
        (0..=u64::MAX).map(move |length| {
            let standings = |lap: u128| {
                while next_lap <= lap {
                    let points = steps
                        .iter_mut()
                        .map(|law| law.next().unwrap_or(Err(MarkovError::StepOverflow)));
                    laps[next_lap as usize % 2] = points
                        .map(|point| point.map(Standing::of_point))
                        .collect::<Result<_, _>>()?;
                    next_lap += 1;
                }
                Ok(laps[lap as usize % 2].clone())
            };
            Ok(self.combined(turns_of(length, unit), standings)?.point(length))
        })
    }

    /// Where each law stands after a `lap`.
    fn standings(
        &self,
        lap: u128,
        is_accurate: impl Fn(&Bounds) -> bool,
    ) -> Result<Vec<Standing>, MarkovError> {
        self.laws
            .iter()
            .map(|law| Ok(Standing::of_bounds(&at_lap(law, lap, &is_accurate)?)))
            .collect()
    }

    /// The chance that the race ends in one of these `turns`, and how it stands after the last.
    fn combined(
        &self,
        turns: RangeInclusive<u128>,
        mut standings: impl FnMut(u128) -> Result<Vec<Standing>, MarkovError>,
    ) -> Result<Standing, MarkovError> {
        let walks = self.order.len() as u128;
        let last_lap = turns.end().div_ceil(walks);
        // Before the first turn, every walk has had its lap 0.
        let is_counted = |lap: u128, walk: usize| {
            lap == 0 || turns.contains(&((lap - 1) * walks + walk as u128 + 1))
        };
        let (mut pmf, mut now) = (Wide::ZERO, Vec::new());
        for lap in turns.start().div_ceil(walks)..=last_lap {
            now = standings(lap)?;
            // The winner comes after walks that survive this lap, and before some that survived the last.
            let (mut won, mut all_survive) = (Wide::ZERO, Wide::ONE);
            for (walk, standing) in self.order.iter().map(|&law| now[law]).enumerate() {
                won = won * (standing.survival + standing.pmf);
                if is_counted(lap, walk) {
                    won += all_survive * standing.pmf;
                }
                all_survive = all_survive * standing.survival;
            }
            pmf += won;
        }
        let yet_to_step = (last_lap * walks - turns.end()) as usize;
        let before = if yet_to_step > 0 { standings(last_lap - 1)? } else { Vec::new() };
        let (stepped, waiting) = self.order.split_at(self.order.len() - yet_to_step);
        let each =
            stepped.iter().map(|&law| now[law]).chain(waiting.iter().map(|&law| before[law]));
        let survival = each.clone().fold(Wide::ONE, |all, walk| all * walk.survival);
        let can_win = each.clone().map(|walk| walk.in_play / walk.survival);
        let in_play = if survival.is_zero() { survival } else { survival * any_of(can_win) };
        Ok(Standing { pmf, cdf: any_of(each.map(|walk| walk.cdf)), survival, in_play })
    }
}

/// A lap past the last that can be counted is known only if play is over by then.
fn at_lap(
    law: &Law,
    lap: u128,
    is_accurate: impl Fn(&Bounds) -> bool,
) -> Result<Bounds, MarkovError> {
    let Ok(step) = u64::try_from(lap) else {
        let bounds = law.at(Time::Step(u64::MAX), &is_accurate)?.later();
        return Some(bounds).filter(is_accurate).ok_or(MarkovError::StepOverflow);
    };
    law.at(Time::Step(step), is_accurate)
}
