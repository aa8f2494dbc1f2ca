//! Games with closed forms, each aimed at one way to lose digits.

use boardmath::markov::{distribution_after, stationary_distributions};
use boardmath::prelude::*;

use crate::assert_close;

fn chain(states: usize, entries: &[(usize, usize, f64)]) -> TransitionMatrix {
    TransitionMatrix::from_weights(states, entries.iter().copied()).unwrap()
}

#[test]
fn a_start_too_unlikely_for_f64_still_counts() {
    // From state 1 the mean is 1e600.
    let slow = chain(3, &[(0, 2, 1.0), (1, 1, 1e300), (1, 2, 1e-300)]);
    let game = slow.walk_from([(0, 1e300), (1, 3e-300)], [2]).unwrap();
    assert_close(hitting_time(&game).unwrap(), 4.0);
    assert_close(Analysis::new(&game).unwrap().visits().unwrap()[1], 3.0);

    // From state 1 the mean is 1e200, so the second moment is 2e400.
    let slow = chain(3, &[(0, 2, 1.0), (1, 1, 1.0), (1, 2, 1e-200)]);
    let game = slow.walk_from([(0, 1e200), (1, 1e-200)], [2]).unwrap();
    assert_close(Analysis::new(&game).unwrap().variance().unwrap(), 2.0);
}

#[test]
fn unlikely_starts_keep_their_shares_among_the_plays_that_hit() {
    let path = chain(4, &[(1, 2, 1.0), (2, 3, 1.0)]);
    for trapped in [1e20, 1e22, 1e300] {
        let game = path.walk_from([(0, trapped), (1, 1e-300), (2, 2e-300)], [3]).unwrap();
        assert_close(Analysis::new(&game).unwrap().mean_given_hit().unwrap(), 4.0 / 3.0);
    }
}

#[test]
fn a_race_does_not_drop_a_rare_but_very_long_game() {
    // All players are stuck with chance 1e-400, and then for a mean of 1e250 / players rounds.
    for (players, stuck) in [(2, 1e-200), (4, 1e-100)] {
        let entries = [(0, 2, 1.0), (0, 1, stuck), (1, 1, 1.0), (1, 2, 1e-250)];
        let race = Race::new(&chain(3, &entries).walk(0, [2]).unwrap(), players).unwrap();
        assert_close(race.rounds().variance(), 2e100 / (players * players) as f64);
    }
}

#[test]
fn a_race_of_geometric_games_is_geometric() {
    for chance in [0.5, 1e-3, 1e-9, 1e-17, 1e-100] {
        let coin = chain(2, &[(0, 0, 1.0 - chance), (0, 1, chance)]);
        for players in [2, 7, 100] {
            let race = Race::new(&coin.walk(0, [1]).unwrap(), players).unwrap();
            let log_stay = players as f64 * (-chance).ln_1p();
            let ends = -log_stay.exp_m1();
            assert_close(race.rounds().mean(), 1.0 / ends);
            assert_close(race.rounds().variance(), log_stay.exp() / ends / ends);
            assert_close(race.turns().mean(), 1.0 / chance);
            assert_close(race.win_chances()[0], chance / ends);
            let late = (600.0 / -log_stay) as u64;
            assert_close(race.rounds().survival(late).unwrap(), (late as f64 * log_stay).exp());
        }
    }
}

#[test]
fn the_law_of_a_lazy_ring_is_geometric_at_any_scale() {
    for (states, scale) in [(3, 1e-310), (3, 1e300), (50, 1.0), (3_000, 1e-290)] {
        for odds in [1e-2, 1e-5, 1e-9] {
            let (stay, exit) = (scale, scale * odds);
            let row = |s| [(s, s, stay), (s, (7 * s + 1) % states, stay), (s, states, exit)];
            let ring =
                TransitionMatrix::from_weights(states + 1, (0..states).flat_map(row)).unwrap();
            let starts = (0..states).map(|state| (state, 1.0));
            let game = ring.walk_from(starts, [states]).unwrap();
            let log_stay = -(exit / stay / 2.0).ln_1p();
            let law = HittingLaw::new(&game).unwrap();
            // Only squaring, which needs a small chain, follows the slowest law down to 1e-239.
            let late = if states < 100 { 1 << 40 } else { 1 << 37 };
            for step in [1, 1_000, 50_000, late, u64::MAX] {
                let (point, exponent) = (law.at(step).unwrap(), step as f64 * log_stay);
                assert_close(point.survival, exponent.exp());
                assert_close(point.cdf, -exponent.exp_m1());
                assert_close(point.pmf, (exponent - log_stay).exp() * -log_stay.exp_m1());
            }
            assert_close(distribution_after(&game, 9).unwrap()[states], -(9.0 * log_stay).exp_m1());
        }
    }
}

/// A path on which every state lists its one step in many parts.
struct SplitPath {
    steps: usize,
    weights: Vec<f64>,
}

impl Chain for SplitPath {
    fn state_count(&self) -> usize {
        self.steps + 1
    }

    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        self.weights.iter().map(move |&weight| (self.steps.min(state + 1), weight))
    }
}

#[test]
fn rounding_in_long_rows_does_not_add_up_along_a_path() {
    let mut weights = vec![1.1e-16; 200];
    weights[0] = 1.0;
    let path = SplitPath { steps: 100_000, weights };
    let game = path.walk(0, [path.steps]).unwrap();
    let found = [hitting_time(&game), Analysis::new(&game).unwrap().hitting_time()];
    found.into_iter().for_each(|found| assert_close(found.unwrap(), path.steps as f64));
}

#[test]
fn faint_moves_in_long_rows_reach_the_far_tail() {
    // A jump of `k` states has weight 2^(-8k), so each way of going `n` in two jumps weighs the same.
    let weight = |length: usize| 0.5f64.powi(8 * length as i32);
    let (last, longest) = (240, 120);
    let jumps = |from| (0..=longest).map(move |k| (from, last.min(from + k), weight(k)));
    let path = TransitionMatrix::from_weights(last + 1, (0..last).flat_map(jumps)).unwrap();
    let reached = distribution_after(&path.walk(0, []).unwrap(), 2).unwrap();
    let total: f64 = (0..=longest).map(weight).sum();
    for state in 0..=longest {
        assert_close(reached[state], (state + 1) as f64 * weight(state) / total / total);
    }
}

#[test]
fn a_stiff_board_with_a_large_die_is_answered() {
    // Only a run of twenty highest rolls wins: every other cell is a snake to cell 1.
    let (sides, rolls) = (1_000, 20);
    let cells = 1 + sides * rolls;
    let snakes = (2..cells).filter(|cell| cell % sides != 1).map(|cell| (cell, 1));
    let board = SnakesBoard::builder(cells, Overshoot::Win).start(1).jumps(snakes);
    let board = board.die(Die::fair(sides).unwrap()).build().unwrap();
    let truth = (1..=rolls).map(|run| (sides as f64).powi(run as i32)).sum();
    assert_close(hitting_time(&board).unwrap(), truth);
    assert_close(Analysis::new(&board).unwrap().hitting_time().unwrap(), truth);
}

#[cfg(feature = "plot")]
#[test]
fn a_game_that_is_all_but_never_won_is_drawn_or_refused() {
    for (chance, is_drawn) in [(1e-299, true), (1e-310, false), (5e-324, false)] {
        let long_shot = chain(3, &[(0, 0, 1.0), (0, 1, 1.0), (0, 2, chance)]);
        let picture = boardmath::plot::hitting_law(&long_shot.walk(0, [2]).unwrap(), "steps");
        assert_eq!(picture.is_ok(), is_drawn);
    }
}

#[test]
fn stationary_shares_keep_their_digits_down_to_the_floor() {
    // Two independent queues, in each of which a length is 2^20 times rarer than the one before.
    let (room, load) = (60, 0.5f64.powi(20));
    let moves = |from: usize| {
        [1, room]
            .into_iter()
            .filter(move |step| from / step % room + 1 < room)
            .flat_map(move |step| [(from, from + step, load), (from + step, from, 1.0)])
    };
    let queues = TransitionMatrix::from_rates(room * room, (0..room * room).flat_map(moves));
    let shares = stationary_distributions(&queues.unwrap()).unwrap();
    for (state, &share) in shares.iter().enumerate() {
        let waiting = (state / room + state % room) as i32;
        assert_close(share, (1.0 - load).powi(2) * load.powi(waiting));
    }
}
