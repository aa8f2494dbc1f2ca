//! A distribution after enough steps that it changes smoothly from one period to the next.

use super::evolution::Evolution;
use super::scaled::CERTAIN;
use super::stepper::Trajectory;
use super::time::Time;
use crate::numeric::{ROUNDOFF, dot, largest};

/// The order of the differences that show a period, and how many of them are looked at.
const ORDER: usize = 6;
const OFFSETS: usize = 3;

/// Longer periods are looked for only if no shorter one fits.
const LONGEST_PERIODS: [usize; 3] = [8, 64, 400];

#[derive(Debug)]
pub(crate) struct Smooth {
    pub(crate) time: Time,
    /// Scaled.
    pub(crate) distribution: Vec<f64>,
    /// Its relative error in every entry, and a scaled absolute one in all of them together.
    pub(crate) error: (f64, f64),
    /// 1 in continuous time.
    pub(crate) period: u32,
    /// Whether it is known to have forgotten its start.
    pub(crate) is_settled: bool,
}

impl Smooth {
    /// Goes on from some `steps` that were taken already, if any. Only the first `moving` states count
    /// towards the period.
    pub(crate) fn new(
        evolution: &Evolution,
        moving: usize,
        steps: Option<&Trajectory>,
        is_settled: bool,
    ) -> Self {
        let taken = steps.map_or(u64::MAX, Trajectory::steps);
        let wanted = evolution.smoothing_steps().min(if is_settled { taken } else { u64::MAX });
        if evolution.rate.is_some() {
            let time = wanted as f64 * if is_settled { 2.0 } else { 1.0 };
            let (distribution, error) =
                evolution.mix(evolution.start_vector(), time, |_, left| left < 1e-60 * CERTAIN);
            return Self { time: Time::Real(time), distribution, error, period: 1, is_settled };
        }
        let mut trajectory =
            steps.cloned().unwrap_or_else(|| evolution.stepper().start(evolution.start_vector()));
        while trajectory.steps() < wanted {
            trajectory.advance();
        }
        // One irregular total of the distribution shows any oscillation in it.
        let scatter = |state: usize| {
            f64::from((state as u32 + 1).wrapping_mul(0x9e37_79b9).wrapping_pow(3) as i32) / 2e9
        };
        let (weights, mut totals): (Vec<f64>, _) = ((0..moving).map(scatter).collect(), Vec::new());
        let mut period = 1;
        for longest in LONGEST_PERIODS
            .into_iter()
            .filter(|&longest| longest < 100 || longest as u64 * 8 <= wanted)
        {
            while totals.len() < ORDER * longest + OFFSETS {
                trajectory.advance();
                totals.push(dot(&weights, trajectory.vector()));
            }
            let noise = 1e3
                * ROUNDOFF
                * largest(totals.iter().chain(&trajectory.vector()[..moving]).copied());
            let roughness: Vec<f64> =
                (1..=longest).map(|stride| roughness(&totals, stride)).collect();
            let least = roughness.iter().copied().fold(f64::INFINITY, f64::min);
            // A wrong guess makes a bound fail, and never an answer wrong.
            period = roughness
                .iter()
                .position(|&found| found <= noise + 100.0 * least)
                .map_or(1, |index| index as u32 + 1);
            if least <= noise {
                break;
            }
        }
        let (time, distribution) = (Time::Step(trajectory.steps()), trajectory.vector().to_vec());
        Self { time, distribution, error: (trajectory.error(), 0.0), period, is_settled }
    }

    /// The periods from here to a later `time`, and the steps that are left over.
    pub(crate) fn periods_until(&self, time: Time) -> (f64, u32) {
        match (self.time, time) {
            (Time::Step(now), Time::Step(then)) => {
                let period = u64::from(self.period);
                (((then - now) / period) as f64, ((then - now) % period) as u32)
            }
            (now, then) => (then.to_f64() - now.to_f64(), 0),
        }
    }
}

/// The size of the differences of high order among the last `totals`, taken at this `stride`.
fn roughness(totals: &[f64], stride: usize) -> f64 {
    let difference = |offset: usize| {
        let mut values: Vec<f64> =
            totals.iter().rev().skip(offset).step_by(stride).take(ORDER + 1).copied().collect();
        while values.len() > 1 {
            values = values.windows(2).map(|pair| pair[0] - pair[1]).collect();
        }
        values[0]
    };
    largest((0..OFFSETS).map(difference))
}
