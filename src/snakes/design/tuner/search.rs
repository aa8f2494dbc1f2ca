//! The search itself: annealing, among the boards that have at most so many jumps moved.
//!
//! That number starts low, and grows whenever the search stalls. Once the target is met, the search
//! tries again with one less.
//!
//! Players who meet are dear to measure. So boards are measured as if they did not, and the aim is
//! corrected by the true figures of each board that seems to meet it.

use rand::RngExt;
use rand::distr::Open01;

use super::layout::{Changes, Layout};
use super::{Tuned, Tuner};
use crate::markov::{Analysis, hitting_time};
use crate::random::SeededRng;
use crate::snakes::{Meeting, Race, SnakesBoard, SnakesError};

/// Annealing stalls when this share of the budget has not cut the miss to [`HEADWAY`] times what it was.
const STALLS_IN_BUDGET: usize = 25;
const HEADWAY: f64 = 0.8;

/// A change that multiplies the miss by `r > 1` is kept with the chance `r^(-1 / TEMPERATURE)`.
const TEMPERATURE: f64 = 0.2;

/// A check against players who meet counts as this share of the budget.
const CHECKS_IN_BUDGET: usize = 60;

/// The mean and the spread of the rounds.
#[derive(Debug, Clone, Copy)]
struct Figures {
    mean: f64,
    spread: f64,
}

#[derive(Clone)]
struct Measured {
    layout: Layout,
    figures: Figures,
}

pub(super) struct Search<'a, P> {
    tuner: &'a Tuner,
    changes: Changes<'a>,
    rng: SeededRng,
    progress: P,
    tried: usize,
    /// What a board must measure to meet the target.
    aim: Figures,
}

impl<'a, P: FnMut(f64)> Search<'a, P> {
    pub(super) fn new(tuner: &'a Tuner, changes: Changes<'a>, rng: SeededRng, progress: P) -> Self {
        let aim = Figures { mean: tuner.mean, spread: tuner.spread.unwrap_or(1.0) };
        Self { tuner, changes, rng, progress, tried: 0, aim }
    }

    pub(super) fn run(mut self, layout: Layout) -> Result<Tuned, SnakesError> {
        let given = self.tuner.board.to_builder().jumps(layout.iter().copied()).build()?;
        let mut best = Measured { figures: self.measure(&given)?, layout };
        if self.tuner.do_players_meet() || self.seems_met(&best) {
            let tuned = self.check(&best)?;
            if self.tuner.is_met(&tuned) {
                return Ok(tuned);
            }
        }
        let most = self.changes.most_moved();
        let mut allowed =
            usize::from(best.layout.len() == self.tuner.board.jumps().len()).min(most);
        let mut found = loop {
            if let Some(tuned) = self.anneal(&mut best, allowed) {
                break tuned;
            }
            if self.tried >= self.tuner.budget {
                let closest = self.check(&best)?;
                return match self.tuner.is_met(&closest) {
                    true => Ok(closest),
                    false => Err(SnakesError::TargetMissed { closest: Box::new(closest) }),
                };
            }
            self.changes.may_share_ends |= self.tried > self.tuner.budget / 4;
            // A large board may need hundreds of changes.
            allowed = most.min(allowed + 1 + allowed / 8);
        };
        while found.moved.len() > 1 && self.tried < self.tuner.budget {
            let Some(mut fewer) = self.with_one_restored(&best) else { break };
            let Some(tuned) = self.anneal(&mut fewer, found.moved.len() - 1) else { break };
            (best, found) = (fewer, tuned);
        }
        Ok(found)
    }

    /// Improves on the `best` until the target is met, or no headway is made for a while.
    fn anneal(&mut self, best: &mut Measured, allowed: usize) -> Option<Tuned> {
        let (mut current, mut milestone) = (best.clone(), (self.tried, self.miss(best)));
        let patience = self.tuner.budget.min(super::DEFAULT_BOARDS) / STALLS_IN_BUDGET + 1;
        let mut candidate = Some(current.clone());
        while self.tried < self.tuner.budget.min(milestone.0 + patience) {
            if let Some(candidate) = candidate {
                if self.seems_met(&candidate)
                    && let Ok(tuned) = self.check(&candidate)
                    && self.tuner.is_met(&tuned)
                {
                    *best = candidate;
                    return Some(tuned);
                }
                let miss = self.miss(&candidate);
                if miss < HEADWAY * milestone.1 {
                    milestone = (self.tried, miss);
                }
                if miss < self.miss(best) {
                    *best = candidate.clone();
                }
                let luck: f64 = self.rng.sample(Open01);
                if miss <= self.miss(&current) * libm::pow(luck, -TEMPERATURE) {
                    current = candidate;
                }
            }
            self.spend(1);
            let layout = self.changes.vary(&current.layout, allowed, &mut self.rng);
            candidate = layout.and_then(|layout| self.measured(layout));
        }
        None
    }

    /// The board without the change that matters least.
    fn with_one_restored(&mut self, board: &Measured) -> Option<Measured> {
        let moved = self.changes.moved(&board.layout);
        self.spend(moved.len());
        let restored = |index| self.measured(self.changes.restored(&board.layout, index)?);
        moved.into_iter().filter_map(restored).min_by(|a, b| self.miss(a).total_cmp(&self.miss(b)))
    }

    fn spend(&mut self, tries: usize) {
        self.tried += tries;
        (self.progress)((self.tried as f64 / self.tuner.budget as f64).min(1.0));
    }

    /// A board too extreme to measure is of no use.
    fn measured(&self, layout: Layout) -> Option<Measured> {
        Some(Measured { figures: self.measure(&self.changes.board(&layout)?).ok()?, layout })
    }

    /// As if the players did not meet. Unless a spread is wanted, it may be left at 0.
    fn measure(&self, board: &SnakesBoard) -> Result<Figures, SnakesError> {
        let players = self.tuner.players;
        if players > 1 && !board.hold_until_relieved().is_empty() {
            return self.measure(&board.to_builder().hold_until_relieved([]).build_variant()?);
        }
        let (mean, variance) = if players > 1 {
            let race = Race::with_meeting(board, players, Meeting::Share)?;
            (race.rounds().mean(), race.rounds().variance())
        } else if self.tuner.spread.is_some() {
            let analysis = Analysis::new(board)?;
            (analysis.hitting_time()?, analysis.variance()?)
        } else {
            (hitting_time(board)?, 0.0)
        };
        Ok(Figures { mean, spread: variance.sqrt() })
    }

    /// The true figures of a board, by which the aim is corrected.
    fn check(&mut self, Measured { layout, figures }: &Measured) -> Result<Tuned, SnakesError> {
        let tuner = self.tuner;
        let board = tuner.board.to_builder().jumps(layout.iter().copied()).build()?;
        if tuner.do_players_meet() {
            self.spend(tuner.budget / CHECKS_IN_BUDGET);
        }
        let race = Race::with_meeting(&board, tuner.players, tuner.meeting)?;
        let (mean, spread) = (race.rounds().mean(), race.rounds().variance().sqrt());
        let aim = Figures {
            mean: tuner.mean * figures.mean / mean,
            spread: tuner.spread.map_or(1.0, |wanted| wanted * figures.spread / spread),
        };
        if aim.mean.is_normal() && aim.spread.is_normal() {
            self.aim = aim;
        }
        let change = |index: usize| [tuner.board.jumps()[index], layout[index]];
        Ok(Tuned {
            board,
            mean,
            spread,
            moved: self.changes.moved(layout).into_iter().map(change).collect(),
        })
    }

    fn seems_met(&self, Measured { figures, .. }: &Measured) -> bool {
        let is_near = |found: f64, aim: f64| (found - aim).abs() <= self.tuner.tolerance;
        is_near(figures.mean, self.aim.mean)
            && (self.tuner.spread.is_none() || is_near(figures.spread, self.aim.spread))
    }

    /// How far a board is from the aim, in ratios, since lengths span orders of magnitude.
    fn miss(&self, Measured { figures, .. }: &Measured) -> f64 {
        let spread = self.tuner.spread.map_or(0.0, |_| (figures.spread / self.aim.spread).ln());
        (figures.mean / self.aim.mean).ln().hypot(spread)
    }
}
