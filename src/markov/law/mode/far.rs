//! Searches for a mode that lies too far ahead to step to, by branch and bound over matrix powers.
//!
//! The pmf at step `t + s` is the distribution at `t` times the vector of each state's chance of
//! winning in exactly `s` steps. Taking each entry's maximum over a window of `s` bounds the pmf on
//! that window, and tightly so if `s` is large, since those chances then change slowly.

use super::peak::Peak;
use crate::markov::error::MarkovError;
use crate::markov::evolve::{CERTAIN, MAX_STEPPING_WORK, Powers, RUNG_LEAPS};
use crate::markov::law::course::{Course, JUST_WON};

/// Offers `peak` the steps from `first` on that could beat it.
pub(super) fn search_from(course: &Course, first: u64, peak: &mut Peak) -> Result<(), MarkovError> {
    let mut search =
        Search { powers: course.evolution.powers(), maxima: Vec::new(), peak, work: 0 };
    // Each round covers the steps from twice its lead to four times its lead.
    let mut lead = 1 << (first / 2).max(1).ilog2();
    loop {
        let distribution =
            search.powers.advance(course.evolution.start_vector(), lead, |_| false).1;
        let winning = search.powers.pull(course.indicator(JUST_WON), lead);
        if search.peak.covers_the_rest(course.tally_of(&distribution).playing, &winning) {
            return Ok(());
        }
        let top = Powers::rung_below(lead);
        search.find_maxima(winning, top);
        search.windows(2 * lead, distribution, top, 2 * lead / Powers::length(top));
        if search.work > MAX_STEPPING_WORK || lead > u64::MAX / 4 {
            return Err(MarkovError::ModeUnproved { reached: 2 * lead });
        }
        lead *= 2;
    }
}

struct Search<'a> {
    powers: &'a Powers,
    /// By rung, at least each state's greatest chance of winning at any one step of a window that
    /// begins at the round's lead and is as long as the rung's leap.
    maxima: Vec<Vec<f64>>,
    peak: &'a mut Peak,
    work: u64,
}

impl Search<'_> {
    fn find_maxima(&mut self, winning: Vec<f64>, top: usize) {
        self.maxima = vec![winning];
        for rung in 0..top {
            let (mut most, mut shifted) = (self.maxima[rung].clone(), self.maxima[rung].clone());
            for _ in 1..RUNG_LEAPS {
                shifted = self.powers.pull(shifted, Powers::length(rung));
                most.iter_mut().zip(&shifted).for_each(|(most, &later)| *most = most.max(later));
            }
            self.maxima.push(most);
        }
    }

    /// Examines `count` consecutive windows from step `first`, given the distribution one lead
    /// before it.
    fn windows(&mut self, first: u64, distribution: Vec<f64>, rung: usize, count: u64) {
        self.work += count * Powers::leap_work(distribution.len());
        let next = |distribution: &Vec<f64>| Some(self.powers.leap(distribution, rung));
        let mut windows: Vec<_> = (0..count)
            .zip(std::iter::successors(Some(distribution), next))
            .map(|(index, distribution)| {
                let terms = distribution.iter().zip(&self.maxima[rung]).map(|(here, on)| here * on);
                (terms.sum::<f64>() / CERTAIN, first + index * Powers::length(rung), distribution)
            })
            .collect();
        // The most promising first, which sets a high bar for the rest.
        windows.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (bound, step, distribution) in windows {
            if rung == 0 {
                self.peak.offer(step, bound);
            } else if !self.peak.covers(bound) && self.work <= MAX_STEPPING_WORK {
                self.windows(step, distribution, rung - 1, RUNG_LEAPS);
            }
        }
    }
}
