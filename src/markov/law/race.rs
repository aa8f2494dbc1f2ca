//! A race of players who do not meet, summed over its rounds from the law of one.
//!
//! Early rounds are single steps. Later ones come from Krylov stages, as weighted samples. The sum
//! stops once the rest is negligible: if `h` is the longest mean time from any state, a race that is
//! still open goes on for a mean of at most `h` rounds, with a second moment of at most `2h²`.

use std::ops::Range;

use super::bounds::Bounds;
use super::known::Known;
use super::route::{Law, Route};
use super::staged::Staged;
use crate::linear::Tolerance;
use crate::markov::error::MarkovError;
use crate::markov::evolve::{CERTAIN, MAX_STEPPING_WORK, Norm, Time};
use crate::markov::means::{STRICT, finite};
use crate::numeric::chebyshev::{summation, summation_error};
use crate::numeric::{PROMISED_ERROR, PROMISED_FLOOR, ROUNDOFF, Wide};

/// Until the rest is this unlikely there is no use in asking whether it can be left out.
const WORTH_DROPPING: f64 = 1e-12;

/// Each seat's chance, and the length of the races that end.
#[derive(Debug, Clone)]
pub(crate) struct RaceSums {
    pub(crate) wins: Vec<f64>,
    /// In rounds, and in turns.
    pub(crate) lengths: Result<[RaceMoments; 2], MarkovError>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct RaceMoments {
    pub(crate) mean: f64,
    pub(crate) variance: f64,
}

/// The races that end in one round, or in the rounds that one sample stands for.
#[derive(Debug, Clone, Copy)]
struct Ends {
    chance: Wide,
    relative_error: f64,
    round: f64,
    /// The mean and the variance of the winner's seat.
    seat: (f64, f64),
    /// The chance that all players but one have not won, times the rounds that it stands for.
    exposure: Wide,
}

#[derive(Debug, Clone)]
struct Partial {
    ends: Vec<Ends>,
    /// For each seat, its chance so far and the error that rounding gives it.
    wins: Vec<(Wide, Wide)>,
    /// The absolute error of one player's CDF, what that does to a seat's chance, and that of the sampling.
    stage_error: Wide,
    seat_error: Wide,
    sampling_error: Wide,
    longest_mean: Wide,
    next_try: f64,
    /// A result whose chances are proved, though its lengths are not.
    without_lengths: Option<RaceSums>,
}

impl Law {
    /// The chance that one player never wins, accurate enough to be raised to the power `players`.
    pub(crate) fn miss_chance(&self, players: usize) -> Result<f64, MarkovError> {
        let [target, allowance] =
            [STRICT.target, STRICT.allowance].map(|share| 2.0 * share / players as f64);
        self.with_equations(|equations| {
            let ([_, lost], report) =
                equations.end_chances(Tolerance { target, allowance, floor: PROMISED_FLOOR })?;
            let is_accurate = report.error_bound * players as f64 <= 0.9 * PROMISED_ERROR
                || lost.to_f64().powi(players as i32) <= PROMISED_FLOOR;
            is_accurate
                .then(|| lost.to_f64().min(1.0))
                .ok_or_else(|| equations.lost_to_rounding(&report))
        })
    }

    /// The sums for two or more players, or else how many rounds were summed.
    pub(crate) fn race(&self, players: usize) -> Result<Result<RaceSums, u64>, MarkovError> {
        self.with_known(|known| {
            let longest_mean = self
                .moments(known, 1)
                .transpose()?
                .map_or(f64::INFINITY.into(), |moments| moments.longest_mean());
            let mut partial = Partial::new(players, longest_mean);
            let smoothing = self.course.evolution.smoothing_steps();
            let is_early =
                |known: &Known, round| round <= smoothing && !known.stepped.cursor.is_settled();
            if let Some(sums) = self.sum_steps(known, &mut partial, is_early) {
                return Ok(Ok(sums));
            }
            let shape = self.mean_and_spread(known);
            let distance = shape.map_or(f64::MAX, |(mean, spread)| {
                (mean - spread).max(0.0) + 30.0 * spread / players as f64
            });
            // Once the tail has settled, a round costs next to nothing.
            let is_soon_over = known.stepped.cursor.is_settled() && distance < 1e5;
            let routes = is_soon_over
                .then_some(Route::Steps(MAX_STEPPING_WORK))
                .into_iter()
                .chain(self.routes(known, distance, shape));
            let mut without_lengths = partial.without_lengths.clone();
            for route in routes.collect::<Vec<_>>() {
                let mut partial = partial.clone();
                let sums = match route {
                    Route::Steps(work) => self.sum_steps(known, &mut partial, |known, _| {
                        known.stepped.cursor.trajectory.work() <= work
                    }),
                    Route::Stages => self.sum_stages(known, &mut partial),
                    Route::Leap => None,
                };
                if let Some(sums) = sums {
                    return Ok(Ok(sums));
                }
                without_lengths = without_lengths.or(partial.without_lengths);
            }
            let can_miss = self.problem.can_miss();
            Ok(without_lengths.filter(|_| can_miss).ok_or(known.stepped.cursor.step()))
        })
    }

    /// Adds single rounds for as long as it `may`, and while they keep their accuracy.
    fn sum_steps(
        &self,
        known: &mut Known,
        partial: &mut Partial,
        may: impl Fn(&Known, u64) -> bool,
    ) -> Option<RaceSums> {
        let horizon = self.course.evolution.stepper().horizon();
        for round in partial.ends.len() as u64..horizon {
            may(known, round).then_some(())?;
            if known.stepped.cursor.step() < round && !known.stepped.cursor.is_settled() {
                known.stepped.advance(&self.course);
            }
            let bounds = known.stepped.bounds(Time::Step(round));
            let (pmf, survival) = (bounds.just_won, bounds.survival());
            let relative = |error: f64, value: f64| if value > 0.0 { error / value } else { 0.0 };
            let errors = (
                relative(pmf.error, pmf.value),
                relative(survival.error + pmf.error, survival.value + pmf.value)
                    .max(relative(survival.error, survival.value)),
            );
            partial.add(round as f64, 1.0, Wide::from(pmf.value) / CERTAIN, &bounds, errors);
            if let Some(sums) = partial.finished(round as f64, &bounds) {
                return Some(sums);
            }
        }
        None
    }

    fn sum_stages(&self, known: &mut Known, partial: &mut Partial) -> Option<RaceSums> {
        let first = self.staged(known, Norm::Total).0.smooth.time.to_f64();
        if let Some(sums) = self.sum_steps(known, partial, |_, round| round as f64 <= first) {
            return Some(sums);
        }
        (partial.ends.len() as f64 == first + 1.0).then_some(())?;
        for index in 0.. {
            let (staged, _) = self.staged(known, Norm::Total);
            if index == staged.pieces.len() {
                staged.advance()?;
            }
            for part in staged.pieces[index].parts(partial.wins.len()) {
                let (staged, _) = self.staged(known, Norm::Total);
                partial.add_samples(staged, index, &part);
                let (_, end) = staged.after(index, part.end, None);
                if end.playing.value < 1e3 * end.playing.error {
                    self.bound_the_end(known);
                }
                let (staged, moments) = self.staged(known, Norm::Total);
                let (round, end) = staged.after(index, part.end, moments);
                partial.next_try = 0.0;
                if let Some(sums) = partial.finished(round, &end) {
                    return Some(sums);
                }
                (end.playing.value > end.playing.error).then_some(())?;
            }
        }
        None
    }
}

impl Partial {
    fn new(players: usize, longest_mean: Wide) -> Self {
        let (ends, wins) = (Vec::new(), vec![Default::default(); players]);
        Self {
            ends,
            wins,
            stage_error: Wide::ZERO,
            seat_error: Wide::ZERO,
            sampling_error: Wide::ZERO,
            longest_mean,
            next_try: 0.0,
            without_lengths: None,
        }
    }

    /// Adds a round that counts `weight` times. `errors` are relative, of the pmf and the survival.
    fn add(&mut self, round: f64, weight: f64, pmf: Wide, bounds: &Bounds, errors: (f64, f64)) {
        let (players, survival) =
            (self.wins.len(), Wide::from(bounds.survival().value.max(0.0)) / CERTAIN);
        // Seats before the winner have survived this round, and those after it the round before.
        let before = survival + pmf.max(Wide::ZERO);
        let exposure = before.powi(players as u32 - 1) * weight;
        let ratio = if before.is_zero() { 0.0 } else { (survival / before).to_f64() };
        let shares =
            (0..players).scan(1.0, |share, _| Some(std::mem::replace(share, *share * ratio)));
        let (first, relative_error) =
            (pmf * exposure, errors.0 + players as f64 * (errors.1 + 4.0 * ROUNDOFF));
        for ((chance, error), share) in self.wins.iter_mut().zip(shares.clone()) {
            *chance += first * share;
            *error += first * (share * relative_error) + *chance * ROUNDOFF;
        }
        let total: f64 = shares.clone().sum();
        let expect = |value: &dyn Fn(f64) -> f64| {
            shares.clone().enumerate().map(|(seat, share)| share * value(seat as f64)).sum::<f64>()
                / total
        };
        let mean = expect(&|seat| seat);
        let seat = (mean, expect(&|seat| (seat - mean).powi(2)));
        self.ends.push(Ends { chance: first * total, relative_error, round, seat, exposure });
    }

    /// Adds the rounds in a `part` of one piece.
    fn add_samples(&mut self, staged: &Staged, index: usize, part: &Range<f64>) {
        let (piece, error, length) =
            (&staged.pieces[index], staged.smooth.error.0, part.end - part.start);
        let at_start = staged.within(index, piece.start, 0, None);
        let others_before = (Wide::from((at_start.survival() + at_start.just_won).high())
            / CERTAIN)
            .powi(self.wins.len() as u32 - 1);
        for (offset, weight) in summation(length) {
            for phase in 0..staged.smooth.period {
                let periods = part.start + offset;
                let bounds = staged.within(index, periods, phase, None);
                // The steps' error is relative to what was in play, and to what had ended.
                let errors =
                    (error, error * (bounds.cdf().value / bounds.survival().value).min(1.0));
                self.add(
                    staged.time_of(periods, phase),
                    weight,
                    piece.pmf(periods, phase),
                    &bounds,
                    errors,
                );
            }
        }
        let [pmf, survival] = piece.bounds_on_ellipse(part);
        self.sampling_error +=
            pmf * survival.powi(self.wins.len() as u32 - 1) * summation_error(length);
        let added = Wide::from(piece.total_error()) / CERTAIN - self.stage_error;
        self.stage_error += added;
        // Summing by parts, an error in the CDF changes a seat's chance by at most three times as much,
        // in the races in which the others are still there.
        self.seat_error += added.abs() * 3.0 * others_before;
    }

    /// The sums, if they are accurate and what comes after this `round` is negligible.
    fn finished(&mut self, round: f64, bounds: &Bounds) -> Option<RaceSums> {
        let players = self.wins.len();
        let [playing, survival] =
            [bounds.playing, bounds.survival()].map(|part| Wide::from(part.high()) / CERTAIN);
        let open = (playing * players as f64).min(survival) * survival.powi(players as u32 - 1);
        (open < WORTH_DROPPING.into() && round >= self.next_try).then_some(())?;
        self.next_try = round * 1.125;

        let absolute = open + self.sampling_error + self.seat_error;
        let is_accurate = |&(chance, error): &(Wide, Wide)| {
            error + absolute <= (chance * 0.9 * PROMISED_ERROR).max(PROMISED_FLOOR.into())
        };
        self.wins.iter().all(is_accurate).then_some(())?;
        let wins = self.wins.iter().map(|win| win.0.to_f64().min(1.0)).collect();
        let reach = self.longest_mean + (round + 1.0).into();
        let lengths = [1, players].map(|per_round| {
            self.moments(per_round, open + self.sampling_error * players as f64, reach)
        });
        let [Some(rounds), Some(turns)] = lengths else {
            let lengths = Err(MarkovError::HorizonTooFar { states: 0, reached: round as u64 });
            self.without_lengths = Some(RaceSums { wins, lengths });
            return None;
        };
        Some(RaceSums { wins, lengths: rounds.and_then(|rounds| Ok([rounds, turns?])) })
    }

    /// The moments of a length that grows by `per_round` with each round, if they are accurate. Races
    /// with a chance of `open` are left out, and last about `reach` rounds at most.
    fn moments(
        &self,
        per_round: usize,
        open: Wide,
        reach: Wide,
    ) -> Option<Result<RaceMoments, MarkovError>> {
        let (unit, in_turns) = (per_round as f64, per_round > 1);
        let ends = || self.ends.iter();
        let total: Wide = ends().map(|ends| ends.chance).sum();
        if total.is_zero() {
            return open.is_zero().then_some(Err(MarkovError::NeverHit));
        }
        // A race that is won at the start has no turns.
        let seat = |ends: &Ends| {
            if in_turns && ends.round > 0.0 {
                (ends.seat.0 + 1.0 - unit, ends.seat.1)
            } else {
                (0.0, 0.0)
            }
        };
        let length = |ends: &Ends| Wide::from(ends.round) * unit + seat(ends).0.into();
        let expect = |value: &dyn Fn(&Ends) -> Wide| {
            ends().map(|ends| ends.chance * value(ends)).sum::<Wide>() / total
        };
        let mean = expect(&length);
        // About the nearest whole number, the subtraction below loses at most one bit.
        let centre = Wide::from(mean.to_f64().round().min(f64::MAX));
        let gap = |ends: &Ends| Wide::from(ends.round) * unit - centre + seat(ends).0.into();
        let square = |ends: &Ends| gap(ends) * gap(ends) + seat(ends).1.into();
        let variance = expect(&square) - expect(&gap) * expect(&gap);

        let per_exposure = self.stage_error * (3 * self.wins.len()) as f64 * unit / total;
        let exposed = |value: &dyn Fn(&Ends) -> Wide| {
            ends().map(|ends| ends.exposure * value(ends)).sum::<Wide>() * per_exposure
        };
        let left_out = open / total * reach * unit;
        let relative = expect(&|ends| ends.relative_error.into());
        let mean_error = expect(&|ends| gap(ends).abs() * ends.relative_error)
            + relative
            + exposed(&|_| Wide::ONE)
            + left_out;
        let variance_error = expect(&|ends| square(ends) * ends.relative_error) * 2.0
            + variance * relative
            + exposed(&|ends| gap(ends).abs() * 2.0 + unit.into())
            + left_out * reach * unit * 4.0;
        let is_accurate = |value: Wide, error: Wide| {
            error <= (value * 0.9 * PROMISED_ERROR).max(PROMISED_FLOOR.into())
        };
        (is_accurate(mean.max(Wide::ONE), mean_error) && is_accurate(variance, variance_error))
            .then(|| Ok(RaceMoments { mean: finite(mean)?, variance: finite(variance)? }))
    }
}
