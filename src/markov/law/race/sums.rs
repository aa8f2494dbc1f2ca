//! Sums a race over its laps.
//!
//! Early laps are single steps. For players who are alike, later ones come from Krylov stages, as
//! weighted samples. For a walk of everyone's turns they come from its geometric tail, or else the
//! race is solved as equations.

use std::iter::repeat_n;

use super::RaceSums;
use super::by_seat::solve_by_seat;
use super::geometric::Stride;
use super::partial::{Hazard, Partial, still_open};
use crate::markov::error::MarkovError;
use crate::markov::evolve::{MAX_STEPPING_WORK, Norm, Time};
use crate::markov::law::known::Known;
use crate::markov::law::route::{Law, Route};
use crate::markov::law::stepped::Cursor;
use crate::numeric::Wide;

/// The sums, or else how many rounds were summed.
pub(super) type Summed = Result<Result<RaceSums, u64>, MarkovError>;

impl Law {
    /// The sums for two or more players who each have this law.
    pub(super) fn race_of_alike(&self, players: usize) -> Summed {
        self.with_known(|known| {
            self.moments(known, 1).transpose()?;
            let mut partial = Partial::new(players, players);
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

    /// The sums for players whose turns are the steps of this law.
    pub(super) fn race_of_turns(&self, players: usize) -> Result<RaceSums, MarkovError> {
        let mut partial = Partial::new(players, 1);
        let early = 8 * self.course.evolution.smoothing_steps();
        let is_early = |cursor: &Cursor| cursor.step() < early && !cursor.is_settled();
        if let Some(sums) = self.sum_turns(&mut partial, is_early) {
            return Ok(sums);
        }
        let solved = solve_by_seat(&self.problem, players);
        if solved.as_ref().is_ok_and(|sums| sums.lengths.is_ok()) {
            return solved;
        }
        let summed =
            self.sum_turns(&mut partial, |cursor| cursor.trajectory.work() <= MAX_STEPPING_WORK);
        summed.map_or(solved, Ok)
    }

    /// Adds single turns for as long as it `may`, or until the rest is geometric.
    fn sum_turns(&self, partial: &mut Partial, may: impl Fn(&Cursor) -> bool) -> Option<RaceSums> {
        let mut stride = Stride::new(partial.players());
        self.with_known(|known| {
            for turn in partial.next_lap()..self.course.evolution.stepper().horizon() {
                if known.stepped.cursor.step() < turn {
                    may(&known.stepped.cursor).then(|| known.stepped.advance(&self.course))?;
                }
                if let Some(sums) = self.add_step(known, partial, stride.longest_mean()) {
                    return Some(sums);
                }
                let cursor = Some(&known.stepped.cursor).filter(|cursor| cursor.step() == turn);
                let rest = cursor.and_then(|cursor @ Cursor { trajectory, .. }| {
                    let playing = &trajectory.vector()[..self.course.in_play];
                    stride.push(cursor.bounds().just_won, playing, trajectory.error())
                });
                if let Some(sums) = rest.and_then(|rest| rest.finish(partial.clone())) {
                    return Some(sums);
                }
            }
            None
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
        for round in partial.next_lap()..horizon {
            may(known, round).then_some(())?;
            if known.stepped.cursor.step() < round && !known.stepped.cursor.is_settled() {
                known.stepped.advance(&self.course);
            }
            if let Some(sums) = self.add_step(known, partial, None) {
                return Some(sums);
            }
        }
        None
    }

    /// Solves for the `longest_mean` if it is needed, and not given.
    fn add_step(
        &self,
        known: &mut Known,
        partial: &mut Partial,
        longest_mean: Option<Wide>,
    ) -> Option<RaceSums> {
        let lap = partial.next_lap();
        let bounds = known.stepped.bounds(Time::Step(lap));
        let hazard = Hazard::of_step(&bounds);
        partial.add(lap as f64, 1.0, |_| hazard);
        partial.finished(lap as f64, still_open(repeat_n(&bounds, partial.walks)), || {
            longest_mean.unwrap_or_else(|| self.longest_mean(known))
        })
    }

    fn longest_mean(&self, known: &mut Known) -> Wide {
        let moments = self.moments(known, 1).and_then(Result::ok);
        moments.map_or(f64::INFINITY.into(), |moments| moments.longest_mean())
    }

    fn sum_stages(&self, known: &mut Known, partial: &mut Partial) -> Option<RaceSums> {
        let first = self.staged(known, Norm::Total).0.smooth.time.to_f64();
        if let Some(sums) = self.sum_steps(known, partial, |_, round| round as f64 <= first) {
            return Some(sums);
        }
        (partial.next_lap() as f64 == first + 1.0).then_some(())?;
        for index in 0.. {
            let (staged, _) = self.staged(known, Norm::Total);
            if index == staged.pieces.len() {
                staged.advance()?;
            }
            for part in staged.pieces[index].parts(partial.players()) {
                let (staged, _) = self.staged(known, Norm::Total);
                partial.add_samples(staged, index, &part);
                let (_, end) = staged.after(index, part.end, None);
                if end.playing.value < 1e3 * end.playing.error {
                    self.bound_the_end(known);
                }
                let (staged, moments) = self.staged(known, Norm::Total);
                let (round, end) = staged.after(index, part.end, moments);
                if let Some(sums) =
                    partial.finished(round, still_open(repeat_n(&end, partial.walks)), || {
                        self.longest_mean(known)
                    })
                {
                    return Some(sums);
                }
                (end.playing.value > end.playing.error).then_some(())?;
            }
        }
        None
    }
}

/// The sums for players with different `laws`, of which `order` gives each seat's. No stages are
/// shared between those, so every round is a single step.
pub(super) fn race_of_unlike(laws: &[Law], order: &[usize]) -> Summed {
    let (mut longest_mean, mut shortest_mean) = (Wide::ZERO, f64::INFINITY);
    for law in laws {
        law.with_known(|known| {
            longest_mean = longest_mean.max(law.longest_mean(known));
            let mean = law.mean_and_spread(known).map_or(0.0, |shape| shape.0);
            shortest_mean = shortest_mean.min(mean);
        });
    }
    let start = |law: &Law| Cursor::new(&law.course, law.course.evolution.start_vector());
    let mut cursors: Vec<Cursor> = laws.iter().map(start).collect();
    let mut partial = Partial::new(order.len(), order.len());
    loop {
        let round = partial.next_lap();
        let bounds: Vec<_> = cursors.iter().map(Cursor::bounds).collect();
        let hazards: Vec<_> = bounds.iter().map(Hazard::of_step).collect();
        partial.add(round as f64, 1.0, |seat| hazards[order[seat]]);
        if let Some(sums) = partial.finished(
            round as f64,
            still_open(order.iter().map(|&law| &bounds[law])),
            || longest_mean,
        ) {
            return Ok(Ok(sums));
        }
        let evolution = &laws[0].course.evolution;
        let is_hopeless = round > evolution.smoothing_steps()
            && shortest_mean > evolution.stepper().horizon() as f64 * order.len() as f64;
        let work: u64 = cursors.iter().map(|cursor| cursor.trajectory.work()).sum();
        if is_hopeless
            || work > MAX_STEPPING_WORK
            || !cursors.iter().all(|cursor| cursor.trajectory.is_within_horizon())
        {
            return Ok(Err(round));
        }
        cursors.iter_mut().zip(laws).for_each(|(cursor, law)| _ = cursor.advance(&law.course));
    }
}
