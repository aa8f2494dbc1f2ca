//! The likeliest hitting time, with a proof that no later step is likelier.
//!
//! Let `f(s)` be the greatest chance, from any state, of winning in exactly `s` steps. It never
//! grows, since each such chance is an average of those for `s - 1`. So no step from `t + s` on has
//! a pmf above `f(s)` times the chance of being in play at step `t`, whatever the chain's period.

use super::course::Course;
use crate::markov::evolve::{CERTAIN, Chances, MAX_STEPPING_WORK, Stepper, scaled_vector};
use crate::markov::{Chain, MarkovError};

/// A later step must be likelier by this factor to count, so that rounding cannot break a tie.
const TIE: f64 = 1.0 + 1e-12;

/// The bound may exceed the best pmf by this factor. On a stiff chain both are flat to more digits
/// than `f64` has.
const SLACK: f64 = 1.0 + 1e-10;

/// Steps between readings of `f`, each of which goes through every state.
const STEPS_PER_BOUND: u64 = 16;

pub(super) fn mode(course: &Course) -> Result<u64, MarkovError> {
    let mut forward = course.orbit();
    let backward_stepper = Stepper::new(&Chances::leaving(&course.matrix));
    let at_goal = scaled_vector(course.matrix.state_count(), &[(course.goal(), 1.0)]);
    let mut backward = backward_stepper.start(at_goal);

    let (mut mode, mut best) = (0, 0.0);
    let mut last_candidate = None;
    loop {
        let (step, tally) = (forward.steps(), course.tally(&forward));
        if tally.just_won > best * TIE {
            (mode, best) = (step, tally.just_won);
        }
        if tally.playing <= best || last_candidate == Some(step) {
            break;
        }
        if last_candidate.is_none() {
            if step % STEPS_PER_BOUND == 0 {
                let likeliest = backward.vector().iter().copied().fold(0.0, f64::max);
                if tally.playing * (likeliest / CERTAIN) <= best * SLACK && best > 0.0 {
                    last_candidate = Some(2 * step + 1);
                }
            }
            backward.advance();
        }
        let is_accurate = forward.is_within_horizon() && backward.is_within_horizon();
        if !is_accurate || forward.work() + backward.work() > MAX_STEPPING_WORK {
            return Err(MarkovError::ModeUnproved { reached: step });
        }
        forward.advance();
    }
    // Below this the pmf is not held to a relative error, so its steps cannot be ranked.
    if best < 1e-300 * CERTAIN {
        return Err(MarkovError::ModeUnproved { reached: forward.steps() });
    }
    Ok(mode)
}
