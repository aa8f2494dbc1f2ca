//! Which route a question about a law takes, and why.

use std::sync::Arc;

use super::bounds::{Bounds, Tally};
use super::course::Course;
use super::known::Known;
use super::leap::Leap;
use super::moments::{Moments, ends};
use super::question::{At, Level, Question, Reaching};
use super::staged::Staged;
use super::stepped::Cursor;
use crate::linear::Solver;
use crate::markov::error::MarkovError;
use crate::markov::evolve::{MAX_STEPPING_WORK, Norm, Powers, Smooth, Time};
use crate::markov::means::Equations;
use crate::markov::model::Problem;
use crate::threads::Cache;

/// The moments that bound how long games last.
const BOUNDING_MOMENTS: usize = 8;

/// Krylov stages take some hundred solves, which cost about as much as this many steps.
const NEAR: u64 = 16_384;

/// How many times a question is tried after a leap, with some steps between.
const LEAP_ROUNDS: usize = 9;

/// A law on either clock, with what earlier questions have worked out.
#[derive(Debug)]
pub(crate) struct Law {
    pub(crate) problem: Arc<Problem>,
    pub(super) course: Course,
    has_moments: bool,
    known: Cache<Option<Known>>,
}

/// A way to reach far.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Route {
    /// Up to this much work in all.
    Steps(u64),
    Stages,
    Leap,
}

impl Law {
    pub(crate) fn new(problem: impl Into<Arc<Problem>>) -> Result<Self, MarkovError> {
        let problem = problem.into();
        Ok(Self {
            course: Course::new(&problem)?,
            problem,
            has_moments: true,
            known: Cache::default(),
        })
    }

    /// For games that last so long that their moments say nothing, and are dear to solve for.
    pub(super) fn without_moments(problem: Problem) -> Result<Self, MarkovError> {
        Ok(Self { has_moments: false, ..Self::new(problem)? })
    }

    /// The unit of [`Time::Real`], if time is continuous.
    pub(crate) fn rate(&self) -> Option<f64> {
        self.course.evolution.rate
    }

    /// The bounds at a `time`, by the first route that makes them `good_enough`.
    pub(crate) fn at(
        &self,
        time: Time,
        good_enough: impl Fn(&Bounds) -> bool,
    ) -> Result<Bounds, MarkovError> {
        self.ask(&At(time, &good_enough))
    }

    /// The CDF at a `time`, to within an absolute `error`.
    #[cfg(feature = "plot")]
    pub(crate) fn rough_cdf(&self, time: Time, error: f64) -> Result<f64, MarkovError> {
        Ok(self.at(time, |bounds| bounds.cdf().is_off_by_at_most(error))?.cdf().probability())
    }

    pub(crate) fn quantile(&self, level: Level) -> Result<Option<Time>, MarkovError> {
        self.ask(&Reaching {
            level,
            in_steps: self.rate().is_none(),
            can_miss: self.problem.can_miss(),
        })?
    }

    pub(super) fn with_known<R>(&self, work: impl FnOnce(&mut Known) -> R) -> R {
        self.known.with(|known| work(known.get_or_insert_with(|| Known::new(&self.course))))
    }

    fn ask<Q: Question>(&self, question: &Q) -> Result<Q::Answer, MarkovError> {
        self.with_known(|known| {
            let answer = question
                .answer(known)
                .or_else(|| self.first_steps(known, question))
                .or_else(|| self.far(known, question));
            answer.ok_or(MarkovError::HorizonTooFar {
                states: self.course.in_play,
                reached: known.stepped.cursor.step(),
            })
        })
    }

    /// Most laws end, or settle into a geometric tail, in fewer steps than any other route would cost.
    fn first_steps<Q: Question>(&self, known: &mut Known, question: &Q) -> Option<Q::Answer> {
        let evolution = &self.course.evolution;
        let (smoothing, horizon) = (evolution.smoothing_steps(), question.time().map(Time::steps));
        let leap_work =
            Powers::work(evolution.len(), horizon.unwrap_or(1 << 12)).unwrap_or(u64::MAX);
        let last = match horizon {
            Some(steps)
                if steps <= NEAR
                    && steps * evolution.step_work() <= leap_work.min(MAX_STEPPING_WORK) =>
            {
                2 * NEAR
            }
            Some(_) => smoothing.min(leap_work / 8 / evolution.step_work()),
            None => smoothing.min(leap_work / evolution.step_work()),
        };
        self.step(known, question, |cursor| cursor.step() < last && !cursor.is_settled())
    }

    /// Tries the routes that are foreseen to get there, the cheapest first.
    fn far<Q: Question>(&self, known: &mut Known, question: &Q) -> Option<Q::Answer> {
        // A level may be out of reach for good.
        if question.time().is_none()
            && self.problem.can_miss()
            && let Some(answer) = self.find_ends(known).and_then(|()| question.answer(known))
        {
            return Some(answer);
        }
        let steps = question.time().map_or(1 << 30, Time::steps);
        if Powers::work(self.course.evolution.len(), steps)
            .is_some_and(|work| work < self.course.evolution.krylov_work() / 4)
            && let Some(answer) = self.by_leap(known, question)
        {
            return Some(answer);
        }
        let shape = self.mean_and_spread(known);
        let is_late = shape
            .zip(question.time())
            .is_some_and(|((mean, spread), time)| time.to_f64() > 2.0 * mean + 20.0 * spread);
        if is_late && let Some(answer) = self.by_moments(known, question) {
            return Some(answer);
        }
        let distance = shape.map_or(steps as f64, |(mean, spread)| question.distance(mean, spread));
        let distance = distance.max(self.problem.shortest().unwrap_or(0).min(steps) as f64);
        (self.routes(known, distance, shape).into_iter())
            .find_map(|route| match route {
                Route::Steps(work) => {
                    self.step(known, question, |cursor| cursor.trajectory.work() <= work)
                }
                Route::Stages => self.by_stages(known, question),
                Route::Leap => self.by_leap(known, question),
            })
            .or_else(|| self.by_moments(known, question))
    }

    /// The routes that can go this `distance` within the limits, by their estimated work.
    pub(super) fn routes(
        &self,
        known: &Known,
        distance: f64,
        shape: Option<(f64, f64)>,
    ) -> Vec<Route> {
        let (evolution, trajectory) = (&self.course.evolution, &known.stepped.cursor.trajectory);
        // Steps touch only the states that hold any chance, and those spread as a square root.
        let growth = (distance / (trajectory.steps() + 1) as f64).sqrt().max(1.0);
        let stepping = distance
            * (0.6 * growth * trajectory.last_work() as f64).min(evolution.step_work() as f64);
        let may_settle = known.stepped.cursor.tail.as_ref().is_some_and(|tail| tail.is_settling());
        let can_step = distance <= evolution.stepper().horizon() as f64
            && (may_settle || stepping <= 1.5 * MAX_STEPPING_WORK as f64);
        // A stage spans a few standard deviations at most.
        let sharpness = shape.map_or(0.0, |(mean, spread)| distance.min(mean) / spread);
        let staging = evolution.krylov_work() as f64 * (1.0 + sharpness / 10.0);
        let can_stage = sharpness < 10.0 || staging <= MAX_STEPPING_WORK as f64;
        let leaping = Powers::work(evolution.len(), distance as u64).map(|work| work as f64);
        let others = [(can_stage.then_some(staging), Route::Stages), (leaping, Route::Leap)];
        let mut routes: Vec<(u64, Route)> =
            others.into_iter().filter_map(|(work, route)| Some((work? as u64, route))).collect();
        routes.sort_unstable();
        // The distance may be far longer than foreseen, so steps give way once they cost as much as another.
        let first_steps = routes
            .first()
            .filter(|&&(work, _)| can_step && stepping < work as f64)
            .map(|&(work, _)| Route::Steps(trajectory.work() + work));
        let last_steps = can_step.then_some(Route::Steps(MAX_STEPPING_WORK));
        first_steps
            .into_iter()
            .chain(routes.into_iter().map(|(_, route)| route))
            .chain(last_steps)
            .collect()
    }

    /// Steps on while it `may`, and tries the question whenever it could be answered.
    fn step<Q: Question>(
        &self,
        known: &mut Known,
        question: &Q,
        may: impl Fn(&Cursor) -> bool,
    ) -> Option<Q::Answer> {
        let (is_real, mut next_try, mut next_tail_try) = (self.rate().is_some(), 0, 0);
        let first = question.time().map_or(u64::MAX, |time| time.to_f64() as u64);
        // In continuous time the steps that matter lie all around the one at the time itself.
        let mut last = question.time().map_or(u64::MAX, |time| {
            if is_real { time.steps().saturating_mul(5).saturating_add(400) } else { first }
        });
        loop {
            let steps = &mut known.stepped;
            if steps.cursor.step() >= last
                || !steps.cursor.trajectory.is_within_horizon()
                || !may(&steps.cursor)
            {
                return None;
            }
            let has_new_tail = steps.advance(&self.course);
            let (step, is_settled) = (steps.cursor.step(), steps.cursor.is_settled());
            let is_due =
                step >= next_try && (step >= first || question.is_reached(&steps.cursor.tally));
            if is_due {
                next_try = step + 1 + (step as f64).sqrt() as u64;
                last = last.min(5 * step + 400);
            }
            if is_due || has_new_tail && (is_settled || step >= next_tail_try) {
                next_tail_try = step + step / 4;
                if let Some(answer) = question.answer(known) {
                    return Some(answer);
                }
            }
        }
    }

    fn by_leap<Q: Question>(&self, known: &mut Known, question: &Q) -> Option<Q::Answer> {
        Powers::work(self.course.evolution.len(), 1)?;
        // A short way past the last leap, steps are cheaper than another.
        let is_near = |leap: &Leap| {
            question
                .time()
                .and_then(|time| leap.since(time))
                .is_some_and(|since| since.steps() <= leap.onward.cursor.step() + 64)
        };
        for is_fresh in
            [false, true].into_iter().skip(usize::from(!known.leap.as_ref().is_some_and(is_near)))
        {
            if is_fresh {
                let limit = question.time().map_or(u64::MAX, |time| match time {
                    Time::Step(step) => step,
                    Time::Real(time) => time as u64,
                });
                known.leap = Some(Leap::new(&self.course, limit, |tally: &Tally| {
                    question.is_reached(tally)
                }));
            }
            for _ in 0..LEAP_ROUNDS {
                if let Some(answer) = question.answer(known) {
                    return Some(answer);
                }
                let onward = &mut known.leap.as_mut()?.onward;
                (0..if self.rate().is_some() { 32 } else { 8 })
                    .for_each(|_| _ = onward.advance(&self.course));
            }
        }
        None
    }

    /// Errors in total serve chances that are not small. Their bound then falls as games end, which
    /// serves a late tail. Relative errors serve what is left: a density, or a small CDF.
    fn by_stages<Q: Question>(&self, known: &mut Known, question: &Q) -> Option<Q::Answer> {
        let reached = self.stage(known, question, Norm::Total)?;
        if let Some(answer) = question.answer(known).or_else(|| self.by_moments(known, question)) {
            return Some(answer);
        }
        let horizon = self.stage(known, question, Norm::Total).unwrap_or(reached);
        question.answer(known).or_else(|| {
            let horizon = 2.0 * question.time().map_or(horizon, Time::to_f64);
            // Errors in total show how small the smallest part is, unless it is lost in them.
            let Tally { playing, just_won, won, lost } =
                known.bounds(question.time().unwrap_or_else(|| self.time(horizon / 2.0)));
            let parts = [playing, just_won, won, lost].into_iter().filter(|part| part.value != 0.0);
            let worst = parts.map(|part| part.error / part.value.abs()).fold(0.0, f64::max);
            let floor =
                if worst < 0.1 { playing.probability() * 1e-12 / worst.max(1e-9) } else { 0.0 };
            self.stage(known, question, Norm::Relative { horizon, floor });
            question.answer(known)
        })
    }

    fn time(&self, time: f64) -> Time {
        if self.rate().is_some() { Time::Real(time) } else { Time::Step(time as u64) }
    }

    /// Adds stages until the question is passed, or what is in play is lost in the error. Returns the
    /// time that they reach.
    fn stage(&self, known: &mut Known, question: &impl Question, norm: Norm) -> Option<f64> {
        let (staged, moments) = self.staged(known, norm);
        loop {
            let end = staged.end(moments);
            let is_done = end.is_some_and(|(time, bounds)| {
                question.time().is_some_and(|wanted| time > wanted.to_f64())
                    || question.is_reached(&bounds.map(|part| part.value))
                    || bounds.playing.value < bounds.playing.error
            });
            if is_done || staged.advance().is_none() {
                return end.map(|(time, _)| time);
            }
        }
    }

    /// The stages in this norm, which are begun if none that serve are known.
    pub(super) fn staged<'a>(
        &self,
        known: &'a mut Known,
        norm: Norm,
    ) -> (&'a mut Staged, Option<&'a Moments>) {
        let index = usize::from(norm != Norm::Total);
        known.equations = None;
        known.staged[1 - index].iter_mut().for_each(Staged::rest);
        let (slot, cursor) = (&mut known.staged[index], &known.stepped.cursor);
        slot.take_if(|staged| match (staged.norm, norm) {
            (Norm::Relative { horizon: known, floor: had }, Norm::Relative { horizon, floor }) => {
                !(horizon / 2.0..=horizon * 8.0).contains(&known) || had > 10.0 * floor
            }
            _ => false,
        });
        let begin = || {
            let Course { evolution, in_play } = &self.course;
            let steps = Some(&cursor.trajectory)
                .filter(|steps| steps.steps() <= 8 * evolution.smoothing_steps());
            Staged::new(
                &self.course,
                Smooth::new(evolution, *in_play, steps, cursor.is_settled()),
                norm,
            )
        };
        (slot.get_or_insert_with(begin), known.moments.as_ref())
    }

    fn by_moments<Q: Question>(&self, known: &mut Known, question: &Q) -> Option<Q::Answer> {
        self.bound_the_end(known)?;
        question.answer(known)
    }

    pub(super) fn bound_the_end(&self, known: &mut Known) -> Option<()> {
        self.moments(known, BOUNDING_MOMENTS)?.ok()?;
        self.find_ends(known)
    }

    fn find_ends(&self, known: &mut Known) -> Option<()> {
        if known.ends.is_none() {
            known.ends = Some(ends(self.equations(known)).ok()?);
        }
        Some(())
    }

    pub(super) fn mean_and_spread(&self, known: &mut Known) -> Option<(f64, f64)> {
        self.moments(known, 2)?.ok()?.mean_and_spread(self.rate().is_none())
    }

    /// At least `count` moments, unless they would say nothing.
    pub(super) fn moments<'a>(
        &self,
        known: &'a mut Known,
        count: usize,
    ) -> Option<Result<&'a Moments, MarkovError>> {
        self.has_moments.then(|| {
            let mut moments = known
                .moments
                .take()
                .unwrap_or_else(|| Moments::new(self.problem.len(), self.rate().unwrap_or(1.0)));
            let solved =
                (moments.count()..count).try_for_each(|_| moments.extend(self.equations(known)));
            solved.map(|()| &*known.moments.insert(moments))
        })
    }

    pub(crate) fn with_equations<R>(&self, work: impl FnOnce(&Equations) -> R) -> R {
        self.with_known(|known| work(self.equations(known)))
    }

    fn equations<'a>(&self, known: &'a mut Known) -> &'a Equations {
        known.staged.iter_mut().flatten().for_each(Staged::rest);
        known
            .equations
            .get_or_insert_with(|| Equations::new(Arc::clone(&self.problem), Solver::Auto))
    }
}
