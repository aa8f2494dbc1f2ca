//! The part of a law that a chart shows, to the accuracy that a chart needs.

use std::ops::Range;

use super::PlotError;
use crate::markov::{
    Game, Label, Labels, Law, Level, MarkovError, Part, Problem, SampledLength, Time, Unlabelled,
};
use crate::snakes::RaceLength;

/// The quantiles that the chart spans at least.
const SHOWN: [f64; 2] = [0.0005, 0.995];
const QUANTILES: [(f64, &str); 3] = [(0.05, "5%"), (0.5, "half"), (0.95, "95%")];

/// Beyond this many steps, a bar stands for several.
const MOST_BARS: f64 = 240.0;

/// The error of the CDF, as a share of the games that end.
const ACCURACY: f64 = 1e-7;

/// What [`hitting_law`](super::hitting_law) can draw: any [`Game`], in steps or with rates, the
/// [`RaceLength`] of a race, and the [`SampledLength`] of simulated games.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a game nor the length of a race",
    note = "give a chain a start and goals with `.walk(start, goals)`, or pass `&race.turns()`"
)]
pub trait Length<L = Unlabelled>: Drawable<L> {}

impl<L, T: Drawable<L>> Length<L> for T {}

/// Unnameable outside the crate, which seals [`Length`].
pub trait Drawable<L> {
    fn curve(&self) -> Result<Curve, PlotError>;
}

impl<L: Label, G: Game<L>> Drawable<L> for G {
    fn curve(&self) -> Result<Curve, PlotError> {
        let law = Labels::ask(self.label_table(), Problem::of_game(self), |_, problem| {
            Law::new(problem)
        })?;
        let ends = law.with_equations(|equations| equations.hitting_probability())?;
        let mean = || law.with_equations(|equations| equations.mean_given_hit());
        let time = |time: f64| {
            law.rate().map_or(Ok(Time::Step(time as u64)), |rate| Time::real(time, rate))
        };
        let quantile = |level: f64| {
            let time = law.quantile(Level::new(level)?.with_tolerance(ACCURACY))?;
            Ok(time.map(|time| time.to_f64() / law.rate().unwrap_or(1.0)))
        };
        Curve::new(ends, law.rate().is_none(), mean, quantile, |at, error| {
            law.rough_cdf(time(at)?, error)
        })
    }
}

impl Drawable<Unlabelled> for RaceLength<'_> {
    fn curve(&self) -> Result<Curve, PlotError> {
        let quantile =
            |level| Ok(self.quantile_within(level, ACCURACY)?.map(|length| length as f64));
        Curve::new(
            self.end_chance(),
            true,
            || Ok(self.moments()?.mean),
            quantile,
            |at, error| Ok(self.point(at as u64, Part::RoughCdf(error))?.cdf),
        )
    }
}

impl Drawable<Unlabelled> for SampledLength {
    fn curve(&self) -> Result<Curve, PlotError> {
        let ends = self.end_share();
        let quantile = |level: f64| Ok(Some(self.quantile((level / ends).min(1.0))?.value));
        let cdf = |at: f64, _| Ok(ends * self.cdf(at as u64).value);
        Curve::new(ends, true, || Ok(self.mean().value), quantile, cdf)
    }
}

/// The steps `first..=last`, or the times between those, and the CDF at the last.
#[derive(Debug)]
pub(super) struct Bar {
    pub(super) first: f64,
    pub(super) last: f64,
    pub(super) cdf: f64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Mark {
    pub(super) name: &'static str,
    pub(super) time: f64,
    pub(super) cdf: f64,
}

#[derive(Debug)]
pub struct Curve {
    pub(super) bars: Vec<Bar>,
    pub(super) marks: [Mark; 3],
    /// Of the games that end.
    pub(super) mean: f64,
    /// The chance that the game ends.
    pub(super) ends: f64,
    /// The CDF before the first bar.
    pub(super) ended_before: f64,
    /// The width of one step, or 0 if time is continuous.
    pub(super) step: f64,
}

impl Curve {
    /// `cdf` is given a time and the error that it may have.
    fn new(
        ends: f64,
        in_steps: bool,
        mean: impl Fn() -> Result<f64, MarkovError>,
        quantile: impl Fn(f64) -> Result<Option<f64>, MarkovError>,
        cdf: impl Fn(f64, f64) -> Result<f64, MarkovError>,
    ) -> Result<Self, PlotError> {
        // A smaller chance is not known to differ from 0.
        if ends < 1e-300 {
            return Err(PlotError::NeverEnds);
        }
        let (mean, step) = (mean()?, f64::from(in_steps));
        let quantile = |level: f64| quantile(level * ends)?.ok_or(PlotError::NeverEnds);
        let cdf = |time: f64| if time < 0.0 { Ok(0.0) } else { cdf(time, ACCURACY * ends) };
        let [low, middle, high] = QUANTILES.map(|(level, name)| {
            let time = quantile(level)?;
            Ok::<_, PlotError>(Mark { name, time, cdf: cdf(time)? })
        });
        let marks = [low?, middle?, high?];

        // The axis starts at 0, unless most of it would then be empty.
        let whole = |time: f64| if in_steps { time.floor() } else { time };
        let latest = quantile(SHOWN[1])?;
        let is_late = latest > 40.0 * step && cdf(whole(latest / 2.0))? < SHOWN[0] * ends;
        let first = if is_late { quantile(SHOWN[0])?.min(whole(mean)) } else { 0.0 };
        // The rightmost label needs room beside its mark.
        let rightmost = marks[2].time.max(whole(mean));
        let span = latest.max(rightmost + whole((rightmost - first) / 3.0) + 3.0 * step) - first;
        let width = match in_steps {
            true if span < MOST_BARS => 1.0,
            // An even number of steps, or games that end only on even ones would make the bars uneven.
            true => 2.0 * ((span / MOST_BARS / 2.0).floor() + 1.0),
            false => {
                Some(span / MOST_BARS).filter(|width| width.is_normal()).unwrap_or(1.0 / MOST_BARS)
            }
        };
        let bar = |index: u32| {
            let (first, last) =
                (first + f64::from(index) * width, first + f64::from(index + 1) * width - step);
            Ok(Bar { first, last, cdf: cdf(last)? })
        };
        let bars = (0..=(span / width) as u32).map(bar).collect::<Result<_, MarkovError>>()?;
        Ok(Self { bars, marks, mean, ends, ended_before: cdf(first - step)?, step })
    }

    pub(super) fn times(&self) -> Range<f64> {
        let (first, last) = (&self.bars[0], &self.bars[self.bars.len() - 1]);
        let has_bar_at_start = first.first > 0.0 || (first.last == 0.0 && first.cdf > 0.0);
        (first.first - if has_bar_at_start { self.step / 2.0 } else { 0.0 })
            ..last.last + self.step / 2.0
    }

    /// The mean of the pmf, or of the density, over a bar.
    pub(super) fn height(&self, index: usize) -> f64 {
        let before = index.checked_sub(1).map_or(self.ended_before, |index| self.bars[index].cdf);
        let bar = &self.bars[index];
        ((bar.cdf - before) / (bar.last - bar.first + self.step)).max(0.0)
    }
}
