//! The rounds of a race after the last one summed, with bounds on the error.
//!
//! Take a round `t`, `N` players who have each not won with chance `S`, and let `h` be the longest
//! mean time from any state. The race goes on with chance `Sᴺ`, then for a mean of at most `h`
//! rounds with a second moment of at most `2h²`. That bounds what dropping the rest costs.
//!
//! If `Sᴺ` falls too slowly, let `v` be the distribution over the states in play, `y` the visits
//! that it goes on to make, `m = Σy / Σv`, and `δ` the L1 distance between `v / Σv` and `y / Σy`.
//! A step of the chain does not enlarge `|y − m·v|`. So at all later rounds together, the chance
//! of winning then is within `2δ·Σv` of a geometric law with mean `m`, and the survival is within
//! `δ·m·Σv` of that law's. No difference of times is taken, so this holds up on stiff games.
//!
//! A race of many players is far shorter than `m`. For `m` rounds each survival is within `2δ·Σv`
//! of the geometric one, and counts only while the others play on. Later, each of them has at most
//! half of its survival left.

use super::sums::Moments;
use crate::markov::{
    Analysis, Chain, Equations, Game, LawPoint, MarkovError, TransitionMatrix, Walk,
    distribution_after, hitting_probability,
};

/// What the later rounds add.
pub(super) struct Tail {
    pub(super) wins: Vec<f64>,
    /// Of the last round, given that it is a later one.
    pub(super) rounds: Moments,
    /// Bounds on the errors in each seat's chance, and in the moments of the rounds.
    pub(super) win_error: f64,
    pub(super) error: Moments,
}

/// How one player's game ends: at a goal, or in a trap.
pub(super) struct Ending {
    /// The game's chain, stopped at both.
    matrix: TransitionMatrix,
    starts: Vec<(usize, f64)>,
    is_goal: Vec<bool>,
    is_trap: Vec<bool>,
    trapped_chance: Option<f64>,
    longest_mean: f64,
}

impl Ending {
    pub(super) fn of(analysis: &Equations) -> Result<Self, MarkovError> {
        let (problem, fates) = (&analysis.problem, analysis.problem.fates());
        let mut is_trap = vec![false; problem.len()];
        fates.reached(|fate| !fate.can_hit()).for_each(|state| is_trap[state] = true);
        let is_goal =
            (0..problem.len()).map(|state| fates.of(state) == crate::markov::Fate::Goal).collect();
        let (matrix, starts) = (problem.matrix.clone(), problem.setup.starts.clone());
        let mut ending =
            Self { matrix, starts, is_goal, is_trap, trapped_chance: None, longest_mean: 0.0 };
        if ending.is_trap.contains(&true) {
            let traps = ending.states().filter(|&state| ending.is_trap[state]);
            let into_traps = ending.matrix.walk_from(ending.starts.iter().copied(), traps)?;
            let into_traps = into_traps.avoiding(|state| ending.is_goal[state]);
            ending.trapped_chance = Some(hitting_probability(&into_traps)?);
        } else {
            let times = analysis.hitting_times()?;
            // Play never comes to a state whose mean is infinite.
            let finite = times.iter().filter(|time| time.is_finite());
            ending.longest_mean = finite.fold(0.0, |longest, &time| time.max(longest));
        }
        Ok(ending)
    }

    /// The chance that a player is trapped, if that can happen at all.
    pub(super) fn trapped_chance(&self) -> Option<f64> {
        self.trapped_chance
    }

    pub(super) fn transition_count(&self) -> usize {
        self.matrix.rows.entry_count()
    }

    /// No rounds at all after that of `last`.
    pub(super) fn dropped_tail(&self, last: &LawPoint, players: usize) -> Tail {
        // In logarithms, since a rest too unlikely for `f64` can be long enough to matter.
        let log_rest = last.in_play.ln() + (players - 1) as f64 * last.survival.ln();
        let reach = 1f64.max(last.step as f64 + self.longest_mean);
        let rest_by_reach = |power: f64| (log_rest + power * reach.ln()).exp();
        Tail {
            wins: vec![0.0; players],
            rounds: Moments { mean: 0.0, variance: 0.0 },
            win_error: log_rest.exp(),
            error: Moments { mean: rest_by_reach(1.0), variance: 4.0 * rest_by_reach(2.0) },
        }
    }

    /// The rounds after that of `last`, as if each ended a player's game with the same chance.
    pub(super) fn geometric_tail(
        &self,
        last: &LawPoint,
        players: usize,
    ) -> Result<Option<Tail>, MarkovError> {
        let game = self.walk_from(self.starts.iter().copied())?;
        let all_visits = Analysis::new(&game)?.visits()?;
        // Stepping all visits leaves the later ones, and evens out the solver's error on the way.
        let from_visits = self.walk_from(self.in_play().map(|state| (state, all_visits[state])))?;
        let (Some(now), Some(later)) = (self.shape(&game, last)?, self.shape(&from_visits, last)?)
        else {
            return Ok(None);
        };
        let distance = now.iter().zip(&later).map(|(v, y)| (v - y).abs()).sum::<f64>();
        let distance = distance + f64::EPSILON;
        let next = distribution_after(&self.walk_from(self.in_play().zip(later))?, 1)?;
        let entering =
            |marked: &[bool]| self.states().filter(|&s| marked[s]).map(|s| next[s]).sum::<f64>();
        let winning = entering(&self.is_goal);
        let leaving = (winning + entering(&self.is_trap)).min(1.0);
        if !leaving.is_normal() {
            return Ok(None);
        }

        let geometric = Geometric {
            trapped: self.trapped_chance.unwrap_or(0.0),
            will_win: last.in_play * (winning / leaving),
            leaving,
        };
        let ends = geometric.any_leaves(players);
        let (round, mean) = (last.step as f64, 1.0 / leaving);
        let slip =
            players as f64 * distance * last.in_play * last.survival.powi(players as i32 - 1);
        let mut error = moment_errors(slip * mean, round + mean + self.longest_mean);
        if players > 2 && mean >= 2.0 && distance < 1e-6 {
            let others = 1.0 / geometric.any_leaves(players - 1);
            let early = moment_errors(2.01 * slip * others, round + others);
            let late = 0.5f64.powi(players as i32 - 1);
            error.mean = error.mean.min(early.mean + late * error.mean);
            error.variance = error.variance.min(early.variance + late * error.variance);
        }
        Ok(Some(Tail {
            wins: (0..players).map(|seat| geometric.wins(seat, players)).collect(),
            rounds: Moments { mean: round + 1.0 / ends, variance: (1.0 - ends) / ends / ends },
            win_error: 2.0 * slip,
            error,
        }))
    }

    fn states(&self) -> std::ops::Range<usize> {
        0..self.is_goal.len()
    }

    fn has_ended(&self, state: usize) -> bool {
        self.is_goal[state] || self.is_trap[state]
    }

    fn in_play(&self) -> impl Iterator<Item = usize> {
        self.states().filter(|&state| !self.has_ended(state))
    }

    fn walk_from(
        &self,
        starts: impl Iterator<Item = (usize, f64)>,
    ) -> Result<Walk<'_, TransitionMatrix>, MarkovError> {
        self.matrix.walk_from(starts, self.states().filter(|&state| self.has_ended(state)))
    }

    /// The distribution over the states in play at the step of `last`, given that play goes on.
    fn shape(&self, game: &impl Game, last: &LawPoint) -> Result<Option<Vec<f64>>, MarkovError> {
        let distribution = distribution_after(game, last.step)?;
        let total: f64 = self.in_play().map(|state| distribution[state]).sum();
        let shares = self.in_play().map(|state| distribution[state] / total);
        // Below this, what underflowed could matter.
        Ok((total > 1e-100).then(|| shares.collect()))
    }
}

/// The errors that follow from one of `mean_error` in the mean, made about round `reach`.
fn moment_errors(mean_error: f64, reach: f64) -> Moments {
    Moments { mean: mean_error, variance: 4.0 * mean_error * reach }
}

/// A player who has not won `j` rounds on with chance `trapped + will_win · (1 − leaving)ʲ`.
struct Geometric {
    trapped: f64,
    will_win: f64,
    leaving: f64,
}

impl Geometric {
    /// `1 − (1 − leaving)ⁿ`.
    fn any_leaves(&self, n: usize) -> f64 {
        -(n as f64 * (-self.leaving).ln_1p()).exp_m1()
    }

    /// The other players' survivals multiply to a polynomial in `(1 − leaving)ʲ`, each term of
    /// which sums over `j` as a geometric series.
    fn wins(&self, seat: usize, players: usize) -> f64 {
        let mut polynomial = vec![0.0; players];
        polynomial[0] = 1.0;
        for other in 1..players {
            let has_moved = other <= seat;
            let slope = self.will_win * if has_moved { 1.0 - self.leaving } else { 1.0 };
            for degree in (1..=other).rev() {
                polynomial[degree] =
                    polynomial[degree] * self.trapped + polynomial[degree - 1] * slope;
            }
            polynomial[0] *= self.trapped;
        }
        let series =
            |(degree, term): (usize, &f64)| term * self.leaving / self.any_leaves(degree + 1);
        self.will_win * polynomial.iter().enumerate().map(series).sum::<f64>()
    }
}
