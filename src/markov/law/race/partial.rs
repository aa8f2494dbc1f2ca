//! The sums over the rounds of a race so far, with their errors.
//!
//! A sum stops once the rest is negligible: if `h` is the longest mean time from any state, a walk that
//! is still in play goes on for a mean of at most `h` steps, with a second moment of at most `2h²`.

use std::ops::Range;

use super::{RaceMoments, RaceSums};
use crate::markov::error::MarkovError;
use crate::markov::evolve::CERTAIN;
use crate::markov::law::bounds::{Bounds, Estimate};
use crate::markov::law::staged::Staged;
use crate::markov::means::finite;
use crate::numeric::chebyshev::{summation, summation_error};
use crate::numeric::{PROMISED_ERROR, PROMISED_FLOOR, ROUNDOFF, Wide};

/// Until the rest is this unlikely there is no use in asking whether it can be left out.
pub(super) const WORTH_DROPPING: f64 = 1e-12;

/// What one step of a walk does, if the walk has not been won before.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hazard {
    /// The chance that it has not been.
    before: Wide,
    wins: Wide,
    survives: Wide,
    /// The relative errors of the pmf, and of the survivals before and after.
    errors: (f64, f64),
}

impl Hazard {
    fn new(pmf: Wide, bounds: &Bounds, errors: (f64, f64)) -> Self {
        let survival = Wide::from(bounds.survival().value.max(0.0)) / CERTAIN;
        let before = survival + pmf.max(Wide::ZERO);
        let share = |part: Wide| if before.is_zero() { Wide::ZERO } else { part / before };
        Self { before, wins: share(pmf), survives: share(survival), errors }
    }

    /// For the only walk of a race, whose pmf is this one times a `factor` with a relative `error`.
    pub(super) fn of_lone_walk(pmf: Estimate, factor: Wide, error: f64) -> Self {
        let (wins, errors) =
            (factor * pmf.value / CERTAIN, (relative(pmf.error, pmf.value) + error, 0.0));
        Self { before: Wide::ONE, wins, survives: Wide::ONE - wins, errors }
    }

    pub(super) fn of_step(bounds: &Bounds) -> Self {
        let (pmf, survival) = (bounds.just_won, bounds.survival());
        let errors = (
            relative(pmf.error, pmf.value),
            relative(survival.error + pmf.error, survival.value + pmf.value)
                .max(relative(survival.error, survival.value)),
        );
        Self::new(Wide::from(pmf.value) / CERTAIN, bounds, errors)
    }
}

/// Steps give an error of 0 wherever they give a value of 0.
fn relative(error: f64, value: f64) -> f64 {
    if value > 0.0 { error / value } else { 0.0 }
}

/// The races that end in one lap, or in the laps that one sample stands for.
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

impl Ends {
    /// Takes in the races that one more seat wins, by Welford's update.
    fn include(&mut self, seat: usize, chance: Wide, relative_error: f64) {
        let total = self.chance + chance;
        if !total.is_zero() {
            let [old, new] = [self.chance, chance].map(|part| (part / total).to_f64());
            let ((mean, variance), seat) = (self.seat, seat as f64);
            self.seat = (old * mean + new * seat, old * (variance + new * (seat - mean).powi(2)));
        }
        (self.chance, self.relative_error) = (total, self.relative_error.max(relative_error));
    }
}

#[derive(Debug, Clone)]
pub(super) struct Partial {
    pub(super) walks: usize,
    ends: Vec<Ends>,
    /// For each seat, its chance so far and the error that rounding gives it.
    wins: Vec<(Wide, Wide)>,
    /// The absolute error of one player's CDF, what that does to a seat's chance, and that of the sampling.
    stage_error: Wide,
    seat_error: Wide,
    sampling_error: Wide,
    next_try: f64,
    /// A result whose chances are proved, though its lengths are not.
    pub(super) without_lengths: Option<RaceSums>,
}

impl Partial {
    pub(super) fn new(players: usize, walks: usize) -> Self {
        Self {
            walks,
            ends: Vec::new(),
            wins: vec![Default::default(); players],
            stage_error: Wide::ZERO,
            seat_error: Wide::ZERO,
            sampling_error: Wide::ZERO,
            next_try: 0.0,
            without_lengths: None,
        }
    }

    pub(super) fn players(&self) -> usize {
        self.wins.len()
    }

    /// The lap that comes next, if all so far were added one by one.
    pub(super) fn next_lap(&self) -> u64 {
        self.ends.len() as u64
    }

    /// The round that a lap belongs to, and the seat that begins the lap.
    fn place_of(&self, lap: f64) -> (f64, usize) {
        let players = self.players() as f64;
        if self.walks == self.players() || lap == 0.0 {
            (lap, 0)
        } else {
            ((lap / players).ceil(), ((lap - 1.0) % players) as usize)
        }
    }

    /// Adds a lap that counts `weight` times, with the `hazard` of each walk.
    pub(super) fn add(&mut self, lap: f64, weight: f64, hazard: impl Fn(usize) -> Hazard) {
        let ((round, first_seat), walks) = (self.place_of(lap), self.walks);
        let hazards = || (0..walks).map(&hazard);
        let exposure = hazards().skip(1).fold(Wide::from(weight), |all, walk| all * walk.before);
        let of_survivals: f64 = hazards().map(|walk| walk.errors.1 + 6.0 * ROUNDOFF).sum();
        let mut ends =
            Ends { chance: Wide::ZERO, relative_error: 0.0, round, seat: (0.0, 0.0), exposure };
        let mut open = exposure * hazard(0).before;
        for (seat, walk) in (first_seat..).zip(hazards()) {
            let (chance, relative_error) =
                (open * walk.wins, walk.errors.0 + (of_survivals - walk.errors.1));
            let (total, error) = &mut self.wins[seat];
            *total += chance;
            *error += chance * relative_error + *total * ROUNDOFF;
            ends.include(seat, chance, relative_error);
            open = open * walk.survives;
        }
        self.ends.push(ends);
    }

    /// Adds the rounds in a `part` of one piece, of the law that every player has.
    pub(super) fn add_samples(&mut self, staged: &Staged, index: usize, part: &Range<f64>) {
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
                let hazard = Hazard::new(piece.pmf(periods, phase), &bounds, errors);
                self.add(staged.time_of(periods, phase), weight, |_| hazard);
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
        self.next_try = 0.0;
    }

    /// The sums, if they are accurate, and the races that are still `open` after this `lap` are
    /// negligible. `longest_mean` is the `h` of their walks.
    pub(super) fn finished(
        &mut self,
        lap: f64,
        open: Wide,
        longest_mean: impl FnOnce() -> Wide,
    ) -> Option<RaceSums> {
        (open < WORTH_DROPPING.into() && lap >= self.next_try).then_some(())?;
        self.next_try = lap * 1.125;

        let (players, round) = (self.players(), self.place_of(lap).0);
        let absolute = open + self.sampling_error + self.seat_error;
        let is_accurate = |&(chance, error): &(Wide, Wide)| {
            error + absolute <= (chance * 0.9 * PROMISED_ERROR).max(PROMISED_FLOOR.into())
        };
        self.wins.iter().all(is_accurate).then_some(())?;
        let wins = self.wins.iter().map(|win| win.0.to_f64().min(1.0)).collect();
        let reach = longest_mean() * (self.walks as f64 / players as f64) + (round + 1.0).into();
        let left_out = open + self.sampling_error * players as f64;
        let moments = |per_round| self.moments(per_round, left_out, reach);
        let Some((rounds, turns)) = moments(1).and_then(|rounds| Some((rounds, moments(players)?)))
        else {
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
        let mean = ends().map(|ends| ends.chance * length(ends)).sum::<Wide>() / total;
        // About the nearest whole number, the subtraction below loses at most one bit.
        let centre = Wide::from(mean.to_f64().round().min(f64::MAX));
        let mut terms = Vec::with_capacity(self.ends.len());
        let [mut relative, mut gap_errors, mut square_errors] = [Wide::ZERO; 3];
        let [mut exposure, mut exposed_gaps] = [Wide::ZERO; 2];
        for ends in ends() {
            let gap = Wide::from(ends.round) * unit - centre + seat(ends).0.into();
            let (of_gap, of_square) =
                (ends.chance * gap, ends.chance * (gap * gap + seat(ends).1.into()));
            terms.push([of_gap, of_square]);
            relative += ends.chance * ends.relative_error;
            gap_errors += of_gap.abs() * ends.relative_error;
            square_errors += of_square * ends.relative_error;
            if !self.stage_error.is_zero() {
                exposure += ends.exposure;
                exposed_gaps += ends.exposure * (gap.abs() * 2.0 + unit.into());
            }
        }
        // Unlike the errors, these need compensated sums.
        let [gap, square] =
            [0, 1].map(|power| terms.iter().map(|term| term[power]).sum::<Wide>() / total);
        let variance = square - gap * gap;

        let per_exposure = self.stage_error * (3 * self.wins.len()) as f64 * unit / total;
        let left_out = open / total * reach * unit;
        let mean_error = (gap_errors + relative) / total + exposure * per_exposure + left_out;
        let variance_error = (square_errors * 2.0 + variance * relative) / total
            + exposed_gaps * per_exposure
            + left_out * reach * unit * 4.0;
        let is_accurate = |value: Wide, error: Wide| {
            error <= (value * 0.9 * PROMISED_ERROR).max(PROMISED_FLOOR.into())
        };
        (is_accurate(mean.max(Wide::ONE), mean_error) && is_accurate(variance, variance_error))
            .then(|| Ok(RaceMoments { mean: finite(mean)?, variance: finite(variance)? }))
    }
}

/// The chance that none of some walks is won, summed over those that are also still in play.
pub(super) fn still_open<'a>(walks: impl IntoIterator<Item = &'a Bounds>) -> Wide {
    let (mut open, mut all_survive) = (Wide::ZERO, Wide::ONE);
    for bounds in walks {
        let [playing, survival] =
            [bounds.playing, bounds.survival()].map(|part| Wide::from(part.high()) / CERTAIN);
        open = open * survival + all_survive * playing.min(survival);
        all_survive = all_survive * survival;
    }
    open
}
