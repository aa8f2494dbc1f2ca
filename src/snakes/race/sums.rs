//! Each seat's chance and the moments of a race's length, summed over its rounds.

use super::tail::{Ending, Tail};
use super::wins_in_round;
use crate::markov::{Equations, HittingLaw, LawPoint, MAX_STEPPING_WORK, MarkovError};
use crate::snakes::SnakesError;

/// The most turns, of all players together, that are summed one by one. Past that, rounding could
/// spoil the sums.
pub const MAX_SUMMED_TURNS: usize = 1_000_000;

/// The relative error that the rounds after the last one summed may bring.
const TAIL_TOLERANCE: f64 = 2e-10;

/// Until the rest is this unlikely there is no use in asking whether it can be left out.
const WORTH_DROPPING: f64 = 1e-13;

/// The first round at which the rest may be tested for being geometric.
const FIRST_GEOMETRIC_TEST: usize = 128;

#[derive(Debug, Clone)]
pub(super) struct Sums {
    pub(super) wins: Vec<f64>,
    pub(super) endless: f64,
    pub(super) rounds: Moments,
    pub(super) turns: Moments,
}

impl Sums {
    pub(super) fn new(
        analysis: &Equations,
        law: &HittingLaw,
        players: usize,
    ) -> Result<Self, SnakesError> {
        let ending = Ending::of(analysis)?;
        if players == 1 {
            return Ok(Self::alone(analysis, &ending)?);
        }
        let affordable = MAX_STEPPING_WORK / (ending.transition_count() as u64 + 1);
        let last_round = affordable.min((MAX_SUMMED_TURNS / players) as u64) as usize;
        let (mut next_drop, mut next_geometric) = (0, FIRST_GEOMETRIC_TEST);
        let mut head = Vec::new();
        for (round, point) in law.steps().enumerate().take(last_round + 1) {
            let point = point?;
            head.push(point);
            let rest = point.in_play * point.survival.powi(players as i32 - 1);
            let tail = if rest < WORTH_DROPPING && round >= next_drop {
                next_drop = round + round / 8;
                Some(ending.dropped_tail(&point, players))
            } else if round >= next_geometric {
                next_geometric *= 2;
                // At this pace the rest would soon be negligible anyway.
                let is_slow = rest.powi(4) > WORTH_DROPPING;
                let is_last_test = next_geometric > last_round;
                let is_promising = is_slow && (is_last_test || has_steady_hazard(&head));
                if is_promising { ending.geometric_tail(&point, players)? } else { None }
            } else {
                None
            };
            if let Some(sums) = tail.and_then(|tail| Self::if_proved(&head, &tail, &ending)) {
                return Ok(sums);
            }
        }
        Err(SnakesError::RaceUnproved { players, rounds: last_round })
    }

    /// One player needs no sums.
    fn alone(analysis: &Equations, ending: &Ending) -> Result<Self, MarkovError> {
        let turns = Moments { mean: analysis.hitting_time()?, variance: analysis.variance()? };
        let endless = ending.trapped_chance().unwrap_or(0.0);
        Ok(Self { wins: vec![analysis.hitting_probability()?], endless, rounds: turns, turns })
    }

    /// The sums over the rounds of `head` and over `tail`, if the tail's error is small enough.
    fn if_proved(head: &[LawPoint], tail: &Tail, ending: &Ending) -> Option<Self> {
        let players = tail.wins.len();
        let mut wins = tail.wins.clone();
        let mut ends = Vec::new();
        for point in head.iter().filter(|point| point.pmf > 0.0) {
            for (seat, chance) in wins_in_round(point, players).enumerate() {
                wins[seat] += chance;
                ends.push(End { chance, seat, round: point.step as f64, round_variance: 0.0 });
            }
        }
        if !wins.iter().all(|&chance| tail.win_error <= TAIL_TOLERANCE * chance.max(1e-291)) {
            return None;
        }
        if let Some(trapped) = ending.trapped_chance() {
            let (rounds, turns) = (Moments::INFINITE, Moments::INFINITE);
            return Some(Self { wins, endless: trapped.powi(players as i32), rounds, turns });
        }

        let (round, round_variance) = (tail.rounds.mean, tail.rounds.variance);
        let late = tail.wins.iter().enumerate();
        ends.extend(late.map(|(seat, &chance)| End { chance, seat, round, round_variance }));
        let per_round = players as f64;
        let rounds = Moments::of(&ends, 1.0, |end| end.round);
        let turn = |end: &End| (per_round * (end.round - 1.0) + (end.seat + 1) as f64).max(0.0);
        let turns = Moments::of(&ends, per_round, turn);
        let is_proved = rounds.allows(tail.error, 1.0) && turns.allows(tail.error, per_round);
        is_proved.then_some(Self { wins, endless: 0.0, rounds, turns })
    }
}

/// Whether the last two rounds won about the same share of the games in play, as they do in a
/// geometric tail. Asking costs nothing, while the proof steps the whole game twice more.
fn has_steady_hazard(head: &[LawPoint]) -> bool {
    let [.., before, now] = head else { return false };
    let change = (now.pmf / now.in_play) / (before.pmf / before.in_play);
    (change - 1.0).abs() < 1e-6
}

/// One way for the race to end: in one round, or in a whole tail of rounds.
struct End {
    chance: f64,
    seat: usize,
    /// The mean round.
    round: f64,
    round_variance: f64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Moments {
    pub(super) mean: f64,
    pub(super) variance: f64,
}

impl Moments {
    const INFINITE: Self = Self { mean: f64::INFINITY, variance: f64::INFINITY };

    /// The moments of a whole-number `length` that grows by `per_round` with each round.
    fn of(ends: &[End], per_round: f64, length: impl Fn(&End) -> f64) -> Self {
        let total: f64 = ends.iter().map(|end| end.chance).sum();
        let expect = |value: &dyn Fn(&End) -> f64| {
            ends.iter().map(|end| end.chance * value(end)).sum::<f64>() / total
        };
        let mean = expect(&length);
        // About the nearest whole number, the subtraction below loses at most one bit.
        let centre = mean.round();
        let offset = expect(&|end| length(end) - centre);
        let square =
            expect(&|end| (length(end) - centre).powi(2) + per_round.powi(2) * end.round_variance);
        Self { mean, variance: square - offset * offset }
    }

    /// Whether these bear an `error` that is given in rounds.
    fn allows(self, error: Self, per_round: f64) -> bool {
        self.variance.is_finite()
            && error.mean * per_round <= TAIL_TOLERANCE * self.mean
            && error.variance * per_round.powi(2) <= TAIL_TOLERANCE * self.variance
    }
}
