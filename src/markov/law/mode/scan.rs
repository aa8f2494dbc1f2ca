//! Looks for the mode step by step.

use super::far::search_from;
use super::peak::Peak;
use crate::markov::error::MarkovError;
use crate::markov::evolve::{CERTAIN, MAX_STEPPING_WORK, Powers};
use crate::markov::law::course::{Course, JUST_WON};
use crate::markov::law::stepped::Cursor;

pub(in crate::markov::law) fn mode(course: &Course) -> Result<u64, MarkovError> {
    let mut peak = Peak::default();
    let squaring_work = Powers::work(course.evolution.len(), 1 << 18);
    let (reached, is_proved) =
        scan(course, &mut peak, squaring_work.unwrap_or(MAX_STEPPING_WORK) / 2);
    let unproved = Err(MarkovError::ModeUnproved { reached });
    if !is_proved {
        if squaring_work.is_none() {
            return unproved;
        }
        search_from(course, reached, &mut peak)?;
    }
    // Below this the pmf is not held to a relative error, so its steps cannot be ranked.
    if peak.pmf < 1e-300 * CERTAIN { unproved } else { Ok(peak.step) }
}

/// Offers `peak` one step after another. Returns the last, and whether later ones are ruled out.
fn scan(course: &Course, peak: &mut Peak, budget: u64) -> (u64, bool) {
    let mut cursor = Cursor::new(course, course.evolution.start_vector());
    let backward_stepper = course.evolution.backward_stepper();
    let mut winning = backward_stepper.start(course.indicator(JUST_WON));

    let (mut next_attempt, mut last_candidate, mut is_falling) = (0, None, false);
    loop {
        let (step, tally) = (cursor.step(), cursor.tally);
        peak.offer(step, tally.just_won);
        if last_candidate.is_none() && step == next_attempt {
            let is_covered = peak.covers_the_rest(tally.playing, winning.vector());
            last_candidate = is_covered.then_some(2 * step);
            // An attempt reads every state, so they grow rarer.
            next_attempt += 1 + step / 8;
        }
        if is_falling || tally.playing <= peak.pmf || last_candidate == Some(step) {
            return (step, true);
        }
        if [&cursor.trajectory, &winning]
            .iter()
            .any(|steps| !steps.is_within_horizon() || steps.work() > budget)
        {
            return (step, false);
        }
        if last_candidate.is_none() {
            winning.advance();
        }
        is_falling =
            cursor.advance(course) && cursor.tail.as_ref().is_some_and(|tail| tail.is_falling());
    }
}
