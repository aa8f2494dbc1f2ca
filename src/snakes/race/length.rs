//! The law of a race's length.

use super::seats::Race;
use crate::markov::{
    Bounds, LEVEL_SLACK, LawPoint, LawSteps, Level, MarkovError, RaceMoments, Time, checked_level,
};
use crate::numeric::PROMISED_ERROR;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Rounds,
    Turns,
}

/// The law of a race's length `L`, from [`Race::rounds`] or
/// [`Race::turns`].
///
/// If the race may never end, `L` may be infinite: so are its mean and variance then, and the
/// survival does not fall to 0.
///
/// ```
/// use boardmath::prelude::*;
///
/// let race = Race::new(&SnakesBoard::classic(), 2)?;
/// let turns = race.turns();
/// assert_eq!(turns.cdf(12)?, 0.0); // the first player needs 7 turns, so 13 in all
/// assert!(turns.pmf(13)? > turns.pmf(14)?);
/// assert_eq!(format!("{:.1}", turns.mean()), "52.2");
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct RaceLength<'a> {
    race: &'a Race,
    unit: Unit,
}

impl<'a> RaceLength<'a> {
    pub(super) fn new(race: &'a Race, unit: Unit) -> Self {
        Self { race, unit }
    }

    /// The mean length.
    pub fn mean(&self) -> f64 {
        self.unless_endless(|moments| moments.mean)
    }

    /// The variance of the length.
    pub fn variance(&self) -> f64 {
        self.unless_endless(|moments| moments.variance)
    }

    /// The pmf, CDF and survival at one length, for the price of one of them.
    ///
    /// # Errors
    /// As [`HittingLaw::at`](crate::markov::HittingLaw::at).
    pub fn at(&self, length: u64) -> Result<LawPoint, MarkovError> {
        self.point(length, |bounds| bounds.are_accurate(self.race.players()))
    }

    /// `P(L = length)`.
    ///
    /// # Errors
    /// As [`at`](Self::at).
    pub fn pmf(&self, length: u64) -> Result<f64, MarkovError> {
        Ok(self.at(length)?.pmf)
    }

    /// `P(L ≤ length)`.
    ///
    /// # Errors
    /// As [`at`](Self::at).
    pub fn cdf(&self, length: u64) -> Result<f64, MarkovError> {
        Ok(self.point(length, |bounds| bounds.cdf().keeps(1.0))?.cdf)
    }

    /// `P(L > length)`, with all its digits even where the CDF rounds to 1.
    ///
    /// # Errors
    /// As [`at`](Self::at).
    pub fn survival(&self, length: u64) -> Result<f64, MarkovError> {
        Ok(self
            .point(length, |bounds| bounds.survival().keeps_power(self.race.players(), 1.0))?
            .survival)
    }

    /// The law at lengths 0, 1, 2 and so on without end.
    ///
    /// # Errors
    /// As [`HittingLaw::steps`](crate::markov::HittingLaw::steps).
    pub fn steps(&self) -> impl Iterator<Item = Result<LawPoint, MarkovError>> + use<'a> {
        let this = *self;
        let mut one_player = LawSteps::new(&this.race.law.law, this.race.players());
        let mut round: Option<Round> = None;
        (0_u64..).map_while(move |length| {
            if round.is_none_or(|round| round.now.step < length.div_ceil(this.per_round())) {
                match one_player.next()? {
                    Ok(now) => round = Some(Round { before: round.map_or(now, |r| r.now), now }),
                    Err(error) => return Some(Err(error)),
                }
            }
            Some(Ok(round?.point(&this, length)))
        })
    }

    /// The first length whose CDF reaches `level`, less a relative 1e-12, or `None` if the chance
    /// that the race ends is below that.
    ///
    /// # Errors
    /// As [`HittingLaw::quantile`](crate::markov::HittingLaw::quantile).
    pub fn quantile(&self, level: f64) -> Result<Option<u64>, MarkovError> {
        self.quantile_within(level, PROMISED_ERROR)
    }

    pub(crate) fn end_chance(&self) -> f64 {
        if self.race.endless_chance() == 0.0 { 1.0 } else { self.race.win_chances().iter().sum() }
    }

    pub(crate) fn mean_given_end(&self) -> Result<f64, MarkovError> {
        Ok(self.moments()?.mean)
    }

    pub(crate) fn rough_cdf(&self, length: u64, error: f64) -> Result<f64, MarkovError> {
        Ok(self
            .point(length, |bounds| {
                bounds.cdf().is_off_by_at_most(error / self.race.players() as f64)
            })?
            .cdf)
    }

    pub(crate) fn quantile_within(
        &self,
        level: f64,
        tolerance: f64,
    ) -> Result<Option<u64>, MarkovError> {
        let reached = checked_level(level)? * (1.0 - LEVEL_SLACK);
        let log_left = (-reached).ln_1p() / self.race.players() as f64;
        let each = Level::exactly(-log_left.exp_m1(), log_left.exp()).with_tolerance(tolerance);
        let Some(round) = self.race.law.law.quantile(each)?.map(Time::steps) else {
            return Ok(None);
        };
        if self.unit == Unit::Rounds || round == 0 {
            return Ok(Some(round));
        }
        let last = round.checked_mul(self.per_round()).ok_or(MarkovError::StepOverflow)?;
        let round = self.round(round, |bounds| bounds.cdf().keeps(tolerance / PROMISED_ERROR))?;
        let mut turns = last - self.per_round() + 1..last;
        Ok(Some(turns.find(|&turn| round.point(self, turn).cdf >= reached).unwrap_or(last)))
    }

    fn unless_endless(&self, part: impl Fn(&RaceMoments) -> f64) -> f64 {
        self.moments()
            .ok()
            .filter(|_| !self.race.law.law.problem.can_miss())
            .map_or(f64::INFINITY, |moments| part(&moments))
    }

    /// Of the races that end.
    fn moments(&self) -> Result<RaceMoments, MarkovError> {
        Ok(self.race.lengths.clone()?[self.unit as usize])
    }

    fn per_round(&self) -> u64 {
        match self.unit {
            Unit::Rounds => 1,
            Unit::Turns => self.race.players() as u64,
        }
    }

    fn point(
        &self,
        length: u64,
        good_enough: impl Fn(&Bounds) -> bool,
    ) -> Result<LawPoint, MarkovError> {
        Ok(self.round(length.div_ceil(self.per_round()), good_enough)?.point(self, length))
    }

    fn round(
        &self,
        round: u64,
        good_enough: impl Fn(&Bounds) -> bool,
    ) -> Result<Round, MarkovError> {
        let at = |step| {
            Ok::<_, MarkovError>(self.race.law.law.at(Time::Step(step), &good_enough)?.point(step))
        };
        let before = (self.unit == Unit::Turns && round > 0).then(|| at(round - 1)).transpose()?;
        let now = at(round)?;
        Ok(Round { before: before.unwrap_or(now), now })
    }
}

/// One player's law before a round and after it.
#[derive(Clone, Copy)]
struct Round {
    before: LawPoint,
    now: LawPoint,
}

impl Round {
    /// The race's law at a `length` within this round.
    fn point(&self, law: &RaceLength<'_>, length: u64) -> LawPoint {
        let players = law.race.players();
        let mut wins = wins_in_round(&self.now, players);
        let (moved, pmf) = if law.unit == Unit::Turns && length > 0 {
            let seat = ((length - 1) % players as u64) as usize;
            (seat + 1, wins.nth(seat).unwrap_or(0.0))
        } else {
            (players, wins.sum::<f64>().min(1.0))
        };
        let groups = [(self.now, moved), (self.before, players - moved)];
        let survival = groups.iter().map(|(law, count)| law.survival.powi(*count as i32)).product();
        let cdf = any_of(groups.map(|(law, count)| (law.cdf, count)));
        let can_win = groups.map(|(law, count)| ((law.in_play / law.survival).min(1.0), count));
        LawPoint { step: length, pmf, cdf, survival, in_play: survival * any_of(can_win) }
    }
}

/// The chance that at least one of some independent events happens, given as chances with their
/// counts. It keeps its digits however small it is.
fn any_of(events: [(f64, usize); 2]) -> f64 {
    let present = events.iter().filter(|event| event.1 > 0);
    let none: f64 = present.map(|&(chance, count)| count as f64 * (-chance).ln_1p()).sum();
    none.exp_m1().abs()
}

/// The chance that each seat wins in the round of `point`: those before it have not won by that
/// round, and those after it not by the round before.
fn wins_in_round(point: &LawPoint, players: usize) -> impl Iterator<Item = f64> {
    let (pmf, survival) = (point.pmf, point.survival);
    let before = (survival + pmf).min(1.0);
    let last = players as i32 - 1;
    (0..=last).map(move |seat| pmf * survival.powi(seat) * before.powi(last - seat))
}
