//! Chains and checks that several tests share.

use boardmath::markov::Clock;
use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::{RngExt, SeedableRng};

pub type Outcome = Result<(), boardmath::Error>;

/// The promise: a relative 1e-9, or an absolute 1e-300 for anything smaller than that.
#[track_caller]
pub fn assert_accurate(found: f64, truth: f64, what: impl std::fmt::Display) {
    let allowed = if truth < 1e-300 { 1e-300 } else { 1e-9 * truth };
    assert!(
        (found - truth).abs() <= allowed,
        "{what}: found {found:e}, but the truth is {truth:e}"
    );
}

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

pub fn chain(
    states: usize,
    moves: impl IntoIterator<Item = (usize, usize, f64)>,
) -> TransitionMatrix {
    TransitionMatrix::from_weights(states, moves).unwrap()
}

/// Up three times in ten, and otherwise down.
pub fn uphill(top: usize) -> TransitionMatrix {
    chain(top + 1, (0..top).flat_map(|s| [(s, s + 1, 3.0), (s, s.saturating_sub(1), 7.0)]))
}

/// Up to seven states, with traps, repeated entries and empty rows. Weights are whole numbers below
/// `2^(spread + 3)`.
pub fn random_chain(seed: u64, spread: i32) -> TransitionMatrix {
    let mut rng = rng(seed);
    let states = rng.random_range(2..=7);
    let moves = (0..rng.random_range(states..4 * states)).map(|_| {
        let weight = f64::from(rng.random_range(1..8)) * 2_f64.powi(rng.random_range(0..=spread));
        (rng.random_range(0..states), rng.random_range(0..states), weight)
    });
    chain(states, moves)
}

/// Replaces each state by many copies, and sends each move to a few of its target's copies. The
/// law stays that of the small chain.
pub fn copied(small: &TransitionMatrix, copies: usize) -> TransitionMatrix {
    let mut rng = rng(1);
    let mut moves = Vec::new();
    for from in 0..small.state_count() * copies {
        for (to, weight) in small.transitions(from / copies) {
            let [first, second] = [(); 2].map(|()| rng.random_range(0..copies));
            for (copy, share) in [((from + 1) % copies, 0.5), (first, 0.25), (second, 0.25)] {
                moves.push((from, to * copies + copy, weight * share));
            }
        }
    }
    on_clock(small.clock(), small.state_count() * copies, moves)
}

pub fn on_clock(
    clock: Clock,
    states: usize,
    moves: impl IntoIterator<Item = (usize, usize, f64)>,
) -> TransitionMatrix {
    if clock == Clock::Steps {
        chain(states, moves)
    } else {
        TransitionMatrix::from_rates(states, moves).unwrap()
    }
}
