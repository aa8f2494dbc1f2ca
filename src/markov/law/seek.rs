//! Finds a step of a law by the cheapest route: stepping, bounding the tail, or squaring.

use super::bounds::Bounds;
use super::course::{CDF, Course, Part, Tally};
use super::outcome::Outcome;
use super::scout::Scout;
use super::tail::Tail;
use crate::markov::MarkovError;
use crate::markov::evolve::{CERTAIN, MAX_STEPPING_WORK};

/// How far below its level a quantile's CDF may be, relatively, so that rounding cannot break a
/// tie.
pub(crate) const LEVEL_SLACK: f64 = 1e-12;

/// The tally at `step`, in which at least the `wanted` parts are accurate.
pub(super) fn tally_at(course: &Course, step: u64, wanted: &[Part]) -> Result<Tally, MarkovError> {
    let squaring_work = course.squaring_work(step);
    let stepping_work = step.saturating_mul(course.evolution.step_work());
    let budget = match squaring_work {
        // Squaring is cheaper, unless the law ends or settles early.
        Some(work) if work < stepping_work => work / 8,
        Some(_) => u64::MAX,
        None => MAX_STEPPING_WORK,
    };

    let known_tail = course.settled_tail.get().filter(|tail| step > tail.last_step());
    if let Some(tally) = known_tail.and_then(|tail| tail.bounds(step).pinned(wanted)) {
        return Ok(tally);
    }
    if squaring_work.is_none()
        && (stepping_work > budget || step > course.evolution.stepper().horizon())
        && let Some(tally) =
            course.outcome().and_then(|outcome| outcome.bounds(step).pinned(wanted))
    {
        return Ok(tally);
    }

    let mut scout = Scout::new(course);
    while scout.step() < step && scout.can_advance(budget) {
        let Some(tail) = scout.advance().filter(|tail| step > tail.last_step()) else { continue };
        if let Some(tally) = tail.bounds(step).pinned(wanted) {
            return Ok(tally);
        }
        if tail.is_settled() {
            break;
        }
    }
    if scout.step() == step {
        return Ok(*scout.tally());
    }
    if squaring_work.is_none() {
        return Err(course.too_far(scout.step()));
    }
    let is_over = |tally: &Tally| tally.playing + tally.just_won == 0.0;
    Ok(course.tally_of(&course.leap(step, is_over).1))
}

/// A level of the CDF. Above one half it is compared as a survival, which has more digits there.
#[derive(Clone, Copy)]
pub(super) struct Level(pub(super) f64);

impl Level {
    fn is_met(self, won: f64, not_won: f64) -> bool {
        if self.0 <= 0.5 {
            won >= self.0 * CERTAIN * (1.0 - LEVEL_SLACK)
        } else {
            not_won <= (1.0 - self.0 + self.0 * LEVEL_SLACK) * CERTAIN
        }
    }

    fn is_reached(self, tally: &Tally) -> bool {
        self.is_met(tally.won, tally.not_won)
    }

    /// Whether even winning every game still in play would fall short.
    fn is_out_of_reach(self, tally: &Tally) -> bool {
        !self.is_met(tally.won + tally.playing, tally.lost)
    }

    fn is_decided(self, tally: &Tally) -> bool {
        self.is_reached(tally) || self.is_out_of_reach(tally)
    }
}

/// The first step at which the CDF reaches `level`, or `None` if it never does.
pub(super) fn quantile(course: &Course, level: Level) -> Result<Option<u64>, MarkovError> {
    first_reaching(course, level).or_else(|error| {
        // A law too slow to follow may still be known to end below the level.
        let falls_short = |outcome: &Outcome| outcome.falls_short_of(level.0 * (1.0 - LEVEL_SLACK));
        if course.outcome().is_some_and(falls_short) { Ok(None) } else { Err(error) }
    })
}

fn first_reaching(course: &Course, level: Level) -> Result<Option<u64>, MarkovError> {
    if let Some(answer) = course.settled_tail.get().and_then(|tail| reaching_in_tail(tail, level)) {
        return Ok(answer);
    }
    // Stepping for as long as a modest leap would take wastes at most a constant factor.
    let squaring_work = course.squaring_work(1 << 12);
    let mut scout = Scout::new(course);
    while !level.is_decided(scout.tally())
        && scout.can_advance(squaring_work.unwrap_or(MAX_STEPPING_WORK))
    {
        let Some(tail) = scout.advance() else {
            continue;
        };
        if let Some(answer) = reaching_in_tail(&tail, level) {
            return Ok(answer);
        }
        let last_chance = course.evolution.stepper().horizon();
        if tail.is_settled() && !level.is_decided(&tail.bounds(last_chance).middle()) {
            break;
        }
    }
    if level.is_decided(scout.tally()) {
        return Ok(level.is_reached(scout.tally()).then_some(scout.step()));
    }
    if squaring_work.is_none() {
        return Err(course.too_far(scout.step()));
    }

    let (step, vector) = course.leap(u64::MAX, |tally| level.is_decided(tally));
    let tally = course.tally_of(&vector);
    if !level.is_decided(&tally) {
        return Err(MarkovError::StepOverflow);
    }
    Ok(level.is_reached(&tally).then_some(step))
}

/// What the tail proves about a level that is reached after its stretch or never, if anything.
fn reaching_in_tail(tail: &Tail, level: Level) -> Option<Option<u64>> {
    let surely = |Bounds { low, high, .. }| level.is_met(low.won, high.not_won);
    let possibly = |Bounds { low, high, .. }| level.is_met(high.won, low.not_won);
    let after = tail.last_step();
    if possibly(tail.bounds(after)) {
        return None;
    }
    let end = tail.bounds(u64::MAX);
    if !level.is_met(end.high.won + end.high.playing, end.low.lost) {
        return Some(None);
    }
    let latest = first_step(after, |step| surely(tail.bounds(step)))?;
    let earliest = first_step(after, |step| possibly(tail.bounds(step)))?;
    if earliest == latest {
        return Some(Some(latest));
    }
    // A near tie, which only rounding keeps open: further steps would decide it no better.
    let is_near_tie = tail.is_settled() && tail.bounds(latest).pinned(&[CDF]).is_some();
    (is_near_tie && latest - earliest == 1).then(|| {
        Some(if level.is_reached(&tail.bounds(earliest).middle()) { earliest } else { latest })
    })
}

/// Bisects for the first step after `after` at which `holds` does, as it then does for good.
fn first_step(after: u64, holds: impl Fn(u64) -> bool) -> Option<u64> {
    let mut doublings = std::iter::successors(Some(after), |step| step.checked_mul(2)).skip(1);
    let (mut failing, mut holding) = (after, doublings.find(|&step| holds(step))?);
    while holding - failing > 1 {
        let middle = failing.midpoint(holding);
        if holds(middle) {
            holding = middle;
        } else {
            failing = middle;
        }
    }
    Some(holding)
}
