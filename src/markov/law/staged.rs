//! A law at far horizons, from Krylov stages.

use std::ops::Range;

use super::bounds::{Bounds, Estimate, Tally};
use super::course::{Course, JUST_LOST, JUST_WON};
use super::moments::Moments;
use crate::markov::evolve::{CERTAIN, Krylov, NEGLIGIBLE, Norm, Smooth, Time};
use crate::numeric::chebyshev::{accumulated, bound_on_ellipse, value};
use crate::numeric::{ROUNDOFF, Wide, add_multiple};

/// The rounding of a series and of its value, as a share of the sum of its terms.
const SERIES_ERROR: f64 = 8.0 * ROUNDOFF;

/// Pairs are of what is won and what is lost.
#[derive(Debug)]
pub(super) struct Staged {
    pub(super) smooth: Smooth,
    pub(super) norm: Norm,
    /// Unless it can go no further.
    krylov: Option<Krylov>,
    playing: Probe,
    /// For each step of a period, the chance to end in it.
    ending: [Vec<Probe>; 2],
    /// As [`Krylov::exit_gain`].
    exit_gain: f64,
    /// What had ended by the end of the last piece.
    ended: [f64; 2],
    pub(super) pieces: Vec<Piece>,
}

/// Weights for the states, and the most that an error of norm 1 changes their total.
type Probe = (Vec<f64>, f64);

/// The law over one stage, as Chebyshev series in units of `scale`.
#[derive(Debug)]
pub(super) struct Piece {
    pub(super) start: f64,
    pub(super) length: f64,
    scale: f64,
    playing: Vec<f64>,
    ending: [Vec<Vec<f64>>; 2],
    /// What ended before the stage, and the series of what ends in its whole periods.
    ended: [(f64, Vec<f64>); 2],
    /// What this stage adds to the error, and the sum over all so far.
    error: f64,
    total_error: f64,
    /// The sum of that over time.
    lasting_error: f64,
}

impl Staged {
    pub(super) fn new(course: &Course, mut smooth: Smooth, norm: Norm) -> Self {
        let backward = course.evolution.backward_stepper();
        let chances = |end| {
            let mut trajectory = backward.start(course.indicator(end));
            (0..smooth.period).map(move |_| {
                trajectory.advance();
                trajectory.vector().iter().map(|scaled| scaled / CERTAIN).collect::<Vec<f64>>()
            })
        };
        let mut exits = vec![0.0; course.in_play];
        chances(JUST_WON)
            .chain(chances(JUST_LOST))
            .for_each(|chances| add_multiple(1.0, &chances, &mut exits));
        let krylov =
            Krylov::new(&course.evolution, course.in_play, &smooth, norm, |state| exits[state]);
        let probe = |weight: &dyn Fn(usize) -> f64| {
            krylov.as_ref().map(|krylov| krylov.probe(weight)).unwrap_or_default()
        };
        let ending = [JUST_WON, JUST_LOST]
            .map(|end| chances(end).map(|chances| probe(&|state| chances[state])).collect());
        let Tally { won, lost, .. } = course.tally_of(&std::mem::take(&mut smooth.distribution));
        let exit_gain = krylov.as_ref().map_or(0.0, Krylov::exit_gain);
        Self {
            playing: probe(&|_| 1.0),
            ending,
            exit_gain,
            ended: [won, lost],
            pieces: Vec::new(),
            smooth,
            norm,
            krylov,
        }
    }

    /// As [`Krylov::rest`].
    pub(super) fn rest(&mut self) {
        self.krylov.iter_mut().for_each(Krylov::rest);
    }

    /// Adds a piece, unless it cannot.
    pub(super) fn advance(&mut self) -> Option<&Piece> {
        let krylov = self.krylov.as_mut()?;
        let Some(stage) = krylov.advance() else {
            self.krylov = None;
            return None;
        };
        let series = |probe: &Probe| krylov.series(&stage, &probe.0);
        let ending =
            self.ending.each_ref().map(|probes| probes.iter().map(series).collect::<Vec<_>>());
        let ended = [0, 1].map(|end| {
            let mut per_period = vec![0.0; stage.change.nrows()];
            ending[end].iter().for_each(|series| add_multiple(1.0, series, &mut per_period));
            let (before, series) = (self.ended[end], accumulated(&per_period, &stage.change));
            self.ended[end] += stage.scale * value(&series, 1.0);
            (before, series)
        });
        let (before, lasting) =
            self.pieces.last().map_or((0.0, 0.0), |last| (last.total_error, last.lasting_error));
        let (start, length, scale, error) = (stage.start, stage.length, stage.scale, stage.error);
        let (total_error, playing) = (before + error, series(&self.playing));
        let lasting_error = lasting + total_error * (length + 1.0);
        self.krylov.take_if(|_| scale * value(&playing, 1.0) < NEGLIGIBLE);
        self.pieces.push(Piece {
            start,
            length,
            scale,
            playing,
            ending,
            ended,
            error,
            total_error,
            lasting_error,
        });
        self.pieces.last()
    }

    /// The time up to which there are pieces, and how games stand then.
    pub(super) fn end(&self, moments: Option<&Moments>) -> Option<(f64, Bounds)> {
        let last = self.pieces.last()?;
        Some(self.after(self.pieces.len() - 1, last.start + last.length, moments))
    }

    /// The time after so many whole `periods`, which end in this piece, and how games stand then.
    pub(super) fn after(
        &self,
        index: usize,
        periods: f64,
        moments: Option<&Moments>,
    ) -> (f64, Bounds) {
        let (periods, phase) = (periods - f64::from(self.in_steps()), self.smooth.period - 1);
        (self.time_of(periods, phase), self.within(index, periods, phase, moments))
    }

    fn in_steps(&self) -> bool {
        matches!(self.smooth.time, Time::Step(_))
    }

    /// The time after so many `periods`, and in steps after `phase + 1` more steps.
    pub(super) fn time_of(&self, periods: f64, phase: u32) -> f64 {
        let steps = if self.in_steps() { f64::from(phase + 1) } else { 0.0 };
        self.smooth.time.to_f64() + periods * f64::from(self.smooth.period) + steps
    }

    pub(super) fn bounds(&self, time: Time, moments: Option<&Moments>) -> Option<Bounds> {
        let is_too_late =
            matches!(self.norm, Norm::Relative { horizon, .. } if time.to_f64() > horizon);
        let (periods, phase) = match time {
            _ if time.to_f64() <= self.smooth.time.to_f64() || is_too_late => return None,
            Time::Step(step) => self.smooth.periods_until(Time::Step(step - 1)),
            Time::Real(_) => self.smooth.periods_until(time),
        };
        match self.pieces.partition_point(|piece| piece.start + piece.length <= periods) {
            index if index < self.pieces.len() => Some(self.within(index, periods, phase, moments)),
            _ => Some(self.end(moments)?.1.later()),
        }
    }

    /// The bounds at [`time_of`](Self::time_of) these `periods` and `phase`, which lies in this piece.
    pub(super) fn within(
        &self,
        index: usize,
        periods: f64,
        phase: u32,
        moments: Option<&Moments>,
    ) -> Bounds {
        let (piece, phase) = (&self.pieces[index], phase as usize);
        let at = |series: &Vec<f64>| {
            let size: f64 = series.iter().map(|term| term.abs()).sum();
            Estimate {
                value: value(series, (periods - piece.start) / piece.length),
                error: SERIES_ERROR * size,
            } * piece.scale
        };
        let steps = if self.in_steps() { phase + 1 } else { 0 };
        let in_period = piece
            .ending
            .each_ref()
            .map(|series| series[..steps].iter().map(at).fold(Estimate::default(), |a, b| a + b));

        // Errors in play end as games do.
        let still_in_play = |earlier: &Piece| {
            let since =
                (periods - earlier.start - earlier.length).max(0.0) * f64::from(self.smooth.period);
            moments.map_or(earlier.error, |moments| {
                (earlier.error.ln() + moments.log_lasting(since)).exp()
            })
        };
        let in_play: f64 = self.pieces[..=index].iter().map(still_in_play).sum();
        let [won, lost] = [0, 1].map(|end| {
            let flowed =
                piece.lasting_error * self.ending[end].iter().map(|probe| probe.1).sum::<f64>();
            let error =
                if self.norm == Norm::Total { flowed.min(piece.total_error) } else { flowed };
            let (before, series) = &piece.ended[end];
            (Estimate::within(*before, index as f64 * SERIES_ERROR) + at(series) + in_period[end])
                .give_or_take(error)
        });
        let playing = (at(&piece.playing) - in_period[0] - in_period[1])
            .give_or_take(in_play * self.playing.1);
        let just_won = at(&piece.ending[0][phase]).give_or_take(
            (piece.total_error * self.ending[0][phase].1).min(in_play * self.exit_gain),
        );
        let (relative, absolute) = self.smooth.error;
        Bounds { playing, just_won, won, lost }
            .map(|part| part.give_or_take(part.value.abs() * relative + absolute))
    }
}

impl Piece {
    /// The chance of winning at one step, which may be too small even for a scaled probability.
    pub(super) fn pmf(&self, periods: f64, phase: u32) -> Wide {
        let share = (periods - self.start) / self.length;
        Wide::from(self.scale) * value(&self.ending[0][phase as usize], share) / CERTAIN
    }

    pub(super) fn total_error(&self) -> f64 {
        self.total_error
    }

    /// The piece's periods, cut so that this `power` of what is in play falls gently over each part.
    pub(super) fn parts(&self, power: usize) -> Vec<Range<f64>> {
        let decay = (value(&self.playing, 0.0) / value(&self.playing, 1.0)).ln();
        let count = (power as f64 * decay.clamp(0.0, 30.0) / 8.0).ceil().max(1.0).min(self.length);
        let border = |part: u32| self.start + (self.length * (f64::from(part) / count)).floor();
        (0..count as u32).map(|part| border(part)..border(part + 1)).collect()
    }

    /// Bounds, in the complex plane around a part, on the pmf summed over a period and on the survival.
    pub(super) fn bounds_on_ellipse(&self, part: &Range<f64>) -> [Wide; 2] {
        let shares = (part.start - self.start) / self.length..(part.end - self.start) / self.length;
        let bound = |series: &Vec<f64>| bound_on_ellipse(series, &shares);
        let (winning, (lost, losing)) =
            (self.ending[0].iter().map(bound).sum::<f64>(), &self.ended[1]);
        let changing = bound(&self.playing) + bound(losing) + 2.0 * winning;
        let scale = Wide::from(self.scale) / CERTAIN;
        [scale * winning, scale * changing + Wide::from(*lost) / CERTAIN]
    }
}
