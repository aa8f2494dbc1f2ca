//! The law of a race's length.

use crate::markov::{LawPoint, MarkovError, Part, RaceLaw, RaceMoments, checked_level};
use crate::numeric::PROMISED_ERROR;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Rounds,
    Turns,
}

/// The law of a race's length `L`, from [`Race::rounds`](super::Race::rounds) or
/// [`Race::turns`](super::Race::turns).
///
/// If the race may never end, `L` may be infinite: so are its mean and variance then, and the
/// survival does not fall to 0. [`given_end`](Self::given_end) is the law of the races that do end.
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
    race: &'a RaceLaw,
    unit: Unit,
    /// Whether some races never end, and are left out.
    is_given_end: bool,
}

impl<'a> RaceLength<'a> {
    pub(super) fn new(race: &'a RaceLaw, unit: Unit) -> Self {
        Self { race, unit, is_given_end: false }
    }

    /// The law of the length given that the race ends. It is this law if every race does.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Two dice never show the 1 that cell 99 needs.
    /// let board = SnakesBoard::classic().to_builder().die("2d6".parse()?).build()?;
    /// let race = Race::new(&board, 2)?;
    /// assert_eq!(race.rounds().mean(), f64::INFINITY);
    /// let rounds = race.rounds().given_end()?;
    /// assert_eq!(format!("{:.1}", rounds.mean()), "18.4");
    /// assert_eq!(rounds.quantile(0.95)?, Some(38));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`MarkovError::NeverHit`] if no race ends, and others if no bound gives the mean and the variance
    /// to a relative 1e-9.
    #[doc(alias = "conditional")]
    pub fn given_end(self) -> Result<Self, MarkovError> {
        self.race.check_ends()?;
        Ok(Self { is_given_end: self.race.may_not_end(), ..self })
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
        self.point(length, Part::All)
    }

    /// `P(L = length)`.
    ///
    /// # Errors
    /// As [`at`](Self::at).
    pub fn pmf(&self, length: u64) -> Result<f64, MarkovError> {
        Ok(self.point(length, Part::Pmf)?.pmf)
    }

    /// `P(L ≤ length)`.
    ///
    /// # Errors
    /// As [`at`](Self::at).
    pub fn cdf(&self, length: u64) -> Result<f64, MarkovError> {
        Ok(self.point(length, Part::Cdf)?.cdf)
    }

    /// `P(L > length)`, with all its digits even where the CDF rounds to 1.
    ///
    /// # Errors
    /// As [`at`](Self::at).
    pub fn survival(&self, length: u64) -> Result<f64, MarkovError> {
        Ok(self.point(length, Part::Survival)?.survival)
    }

    /// The law at lengths 0, 1, 2 and so on without end.
    ///
    /// # Errors
    /// As [`HittingLaw::steps`](crate::markov::HittingLaw::steps).
    pub fn steps(&self) -> impl Iterator<Item = Result<LawPoint, MarkovError>> + use<'a> {
        let (this, mut has_failed) = (*self, false);
        let mut stepped = (!this.is_given_end).then(|| this.race.points(this.turns_in_unit()));
        (0..=u64::MAX).map_while(move |length| {
            (!has_failed).then_some(())?;
            let point = stepped.as_mut().map_or_else(|| Some(this.at(length)), Iterator::next)?;
            has_failed = point.is_err();
            Some(point)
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

    pub(crate) fn quantile_within(
        &self,
        level: f64,
        tolerance: f64,
    ) -> Result<Option<u64>, MarkovError> {
        let (level, unit) = (checked_level(level)?, self.turns_in_unit());
        if !self.is_given_end {
            return self.race.quantile(level, unit, tolerance);
        }
        // The chance of ending has an error of its own, and a higher level might lie beyond the true one.
        let level = level.min(1.0 - 0.3 * PROMISED_ERROR) * self.race.end_chance();
        self.race.quantile(level, unit, 0.5 * tolerance)
    }

    /// The chance that the length is finite.
    #[cfg(feature = "plot")]
    pub(crate) fn end_chance(&self) -> f64 {
        if self.is_given_end { 1.0 } else { self.race.end_chance() }
    }

    /// Of the races that end.
    pub(crate) fn moments(&self) -> Result<RaceMoments, MarkovError> {
        Ok(self.race.lengths()?[self.unit as usize])
    }

    pub(crate) fn point(&self, length: u64, part: Part) -> Result<LawPoint, MarkovError> {
        let point = if self.is_given_end { RaceLaw::point_given_end } else { RaceLaw::point };
        point(self.race, length, self.turns_in_unit(), part)
    }

    fn unless_endless(&self, part: impl Fn(RaceMoments) -> f64) -> f64 {
        let is_finite = self.is_given_end || !self.race.may_not_end();
        is_finite.then(|| self.moments().ok()).flatten().map_or(f64::INFINITY, part)
    }

    fn turns_in_unit(&self) -> usize {
        match self.unit {
            Unit::Rounds => self.race.wins.len(),
            Unit::Turns => 1,
        }
    }
}
