//! How games end, and when they are all but sure to have ended, from linear solves alone.
//!
//! If no state's mean time to the end exceeds `h`, then by Markov's inequality each run of `2h`
//! steps ends at least half of the games still in play.

use super::bounds::Bounds;
use super::course::{Course, Tally};
use crate::markov::evolve::CERTAIN;
use crate::markov::{Analysis, Chain, MarkovError};

#[derive(Debug, Clone)]
pub(super) struct Outcome {
    won: f64,
    lost: f64,
    half_life: f64,
    /// The relative error of `won` and `lost`.
    error: f64,
}

impl Outcome {
    pub(super) fn solve(course: &Course) -> Result<Self, MarkovError> {
        let ends = [course.goal(), course.trap()];
        let game =
            course.evolution.matrix.walk_from(course.evolution.starts.iter().copied(), ends)?;
        let analysis = Analysis::new(&game)?;
        let times = analysis.hitting_times()?;
        let longest = times.iter().take(course.in_play).copied().fold(0.0, f64::max);
        let first_ends = analysis.first_goal()?;
        let chance =
            |end| first_ends.iter().find(|first| first.0 == end).map_or(0.0, |first| first.1);
        let [won, lost] = ends.map(|end| chance(end) * CERTAIN);
        // The extra 0.01 and 1 cover the solve's error and whole steps.
        Ok(Self {
            won,
            lost,
            half_life: 2.01 * longest + 1.0,
            error: analysis.report().error_bound,
        })
    }

    /// Whether the chance of ever winning is surely below `level`.
    pub(super) fn falls_short_of(&self, level: f64) -> bool {
        self.won * (1.0 + self.error) < level * CERTAIN
    }

    pub(super) fn bounds(&self, step: u64) -> Bounds {
        let halvings = (step.saturating_sub(1) as f64 / self.half_life).floor();
        let left = (CERTAIN.log2() - halvings).exp2();
        let (less, more) = (1.0 - self.error, 1.0 + self.error);
        let low = Tally::new(0.0, [0.0; 2], [self.won * less - left, self.lost * less - left]);
        let high = Tally::new(left, [left; 2], [self.won * more, self.lost * more]);
        // Games that will be lost are not won, whether or not they are over.
        Bounds::new(Tally { not_won: self.lost * less, ..low }, high)
    }
}
