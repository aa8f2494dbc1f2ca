//! Models that people build, against their closed forms, in more than one numbering.

use boardmath::markov::{Method, stationary_distributions};
use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::seq::SliceRandom;
use boardmath::rand::{RngExt, SeedableRng};

use crate::assert_close;
use crate::oracle::Entries;

type Outcome = Result<(), boardmath::Error>;

fn shuffled(states: usize, seed: u64) -> Vec<usize> {
    let mut numbers: Vec<usize> = (0..states).collect();
    numbers.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    numbers
}

/// Steps up and down each of the `axes` of a grid, at a `rate` that depends on both ends.
fn grid(side: usize, axes: u32, rate: impl Fn(usize, usize) -> f64) -> Entries {
    let edges = (0..side.pow(axes)).flat_map(|cell| {
        let strides = (0..axes).map(move |axis| side.pow(axis));
        strides.filter(move |stride| cell / stride % side > 0).map(move |s| (cell - s, cell))
    });
    edges.flat_map(|(a, b)| [(a, b, rate(a, b)), (b, a, rate(b, a))]).collect()
}

fn log_factorials(count: usize) -> Vec<f64> {
    let next = |sum: &mut f64, k: usize| Some(std::mem::replace(sum, *sum + (k as f64).ln()));
    (1..=count).scan(0.0, next).collect()
}

/// Checks that the steady state is in proportion to the exponentials of `log_weights`.
fn assert_steady(rates: &Entries, log_weights: &[f64]) -> Outcome {
    let (states, top) = (log_weights.len(), log_weights.iter().copied().fold(f64::MIN, f64::max));
    let total: f64 = log_weights.iter().map(|weight| (weight - top).exp()).sum();
    for numbers in [(0..states).collect(), shuffled(states, 1)] {
        let renumbered = rates.iter().map(|&(from, to, rate)| (numbers[from], numbers[to], rate));
        let shares = stationary_distributions(&TransitionMatrix::from_rates(states, renumbered)?)?;
        for (&state, weight) in numbers.iter().zip(log_weights) {
            assert_close(shares[[0, state]], (weight - top).exp() / total);
        }
    }
    Ok(())
}

#[test]
fn two_busy_service_stations_hold_poisson_crowds() -> Outcome {
    // The empty state, which is numbered first, has a share of 1e-347.
    let (side, mean, logs) = (450, 400.0_f64, log_factorials(450));
    let crowd = |from: usize, to: usize| if from - to == 1 { from % side } else { from / side };
    let rates = grid(side, 2, |from, to| if to > from { mean } else { crowd(from, to) as f64 });
    let poisson = |count: usize| count as f64 * mean.ln() - logs[count];
    let weights: Vec<f64> =
        (0..side * side).map(|s| poisson(s / side) + poisson(s % side)).collect();
    assert_steady(&rates, &weights)
}

#[test]
fn a_hub_and_its_many_spokes_share_the_time_by_their_rates() -> Outcome {
    let (spokes, back) = (200_000, |spoke: usize| (1 + spoke % 7) as f64);
    let rates = (1..=spokes).flat_map(|spoke| [(0, spoke, 1.0), (spoke, 0, back(spoke))]).collect();
    let weights: Vec<f64> = (0..=spokes).map(|state| -back(state).ln()).collect();
    assert_steady(&rates, &weights)
}

#[test]
fn a_closed_network_of_queues_has_a_product_form() -> Outcome {
    let (customers, service) = (45, [1.0, 3.0, 0.2, 1.1]);
    let serve = |&queues: &[u8; 4]| {
        (0..4).filter(move |&at| queues[at] > 0).map(move |at| {
            let mut next = queues;
            (next[at], next[(at + 1) % 4]) = (next[at] - 1, next[(at + 1) % 4] + 1);
            (next, service[at])
        })
    };
    let network = LabelledChain::explore_rates([0, customers, 0, 0], 20_000, serve)?;
    let matrix = network.matrix();
    let moves = |from| matrix.transitions(from).into_iter().map(move |(to, rate)| (from, to, rate));
    let weight =
        |queues: &[u8; 4]| (0..4).map(|at| -f64::from(queues[at]) * service[at].ln()).sum();
    let weights: Vec<f64> = network.labels().map(weight).collect();
    assert_steady(&(0..weights.len()).flat_map(moves).collect(), &weights)
}

#[test]
fn a_cold_spin_glass_settles_into_boltzmanns_law() -> Outcome {
    let (spins, rng) = (13, &mut Xoshiro256PlusPlus::seed_from_u64(3));
    let pairs = (0..spins).flat_map(|a| (0..a).map(move |b| (a, b)));
    let couplings: Vec<_> = pairs.map(|pair| (pair, rng.random_range(-3.0..3.0))).collect();
    let log_weight = |state: usize| {
        let sign = |(a, b): (u32, u32)| if (state >> a ^ state >> b) & 1 == 0 { 1.0 } else { -1.0 };
        couplings.iter().map(|&(pair, coupling)| coupling * sign(pair)).sum()
    };
    let weights: Vec<f64> = (0..1 << spins).map(log_weight).collect();
    assert_steady(
        &grid(2, spins, |from, to| 1.0 / (1.0 + (weights[from] - weights[to]).exp())),
        &weights,
    )
}

#[test]
fn a_diffusion_among_many_wells_settles_into_boltzmanns_law() -> Outcome {
    let side = 24;
    let wave = |place: usize| 6.0 * (0.8 * (place % side) as f64).cos();
    let log_weight = |cell: usize| wave(cell) + wave(cell / side) + wave(cell / side / side);
    let weights: Vec<f64> = (0..side.pow(3)).map(log_weight).collect();
    assert_steady(&grid(side, 3, |from, to| ((weights[to] - weights[from]) / 2.0).exp()), &weights)
}

#[test]
fn the_first_of_three_idle_queues_overflows_after_ages() -> Outcome {
    let places: usize = 60;
    let moves = |state: usize| {
        let (last, layer) = (places - 1, places * places);
        let (first, second, third) = (state / layer, state / places % places, state % places);
        let moves = [
            (first < last).then(|| (state + layer, 0.3)),
            (first > 0 && second < last).then(|| (state - layer + places, 1.0)),
            (second > 0 && third < last).then(|| (state - places + 1, 1.0)),
            (third > 0).then(|| (state - 1, 1.0)),
        ];
        moves.into_iter().flatten().map(move |(to, rate)| (state, to, rate))
    };
    let states = places.pow(3);
    let queues = TransitionMatrix::from_rates(states, (0..states).flat_map(moves))?;
    // Computed apart from the crate, with a certificate.
    assert_close(
        hitting_time(&queues.walk(0, states - places * places..states)?)?,
        1.444_274_992_4e31,
    );
    Ok(())
}

#[test]
fn a_large_stiff_grid_has_a_variance() -> Outcome {
    // Every state leaks at one rate, so the time is exponential whatever the walk does.
    let (side, leak) = (520, 1e-20);
    let (states, mut rates) = (side * side, grid(side, 2, |from, _| 1.0 + (from % 7) as f64 / 8.0));
    rates.extend((0..states).map(|state| (state, states, leak)));
    let analysis =
        Analysis::new(&TransitionMatrix::from_rates(states + 1, rates)?.walk(0, [states])?)?;
    assert_close(analysis.variance()?, 1e40);
    Ok(())
}

#[test]
fn a_neutral_allele_takes_over_in_proportion_to_its_share() -> Outcome {
    let (size, logs) = (700, log_factorials(701));
    let offspring = |(now, next): (usize, usize)| {
        let (share, rest) = (now as f64 / size as f64, size - next);
        let ways = logs[size] - logs[next] - logs[rest];
        (now, next, (ways + next as f64 * share.ln() + rest as f64 * (-share).ln_1p()).exp())
    };
    let pairs = (1..size).flat_map(|now| (0..=size).map(move |next| (now, next)));
    let drift = TransitionMatrix::from_weights(size + 1, pairs.map(offspring))?;
    let analysis = Analysis::new(&drift.walk(1, [size])?)?;
    for (now, &chance) in analysis.hitting_probabilities()?.iter().enumerate() {
        assert_close(chance, now as f64 / size as f64);
    }
    assert!(analysis.report().methods.contains(&Method::DenseElimination));
    Ok(())
}

#[test]
fn a_hopeless_state_out_of_reach_does_not_spoil_a_mean_given_a_hit() -> Outcome {
    // The start, 0, stays, wins or loses. The other states climb to the goal against long odds.
    let (goal, lost) = (2_000, 1);
    let climb = (2..goal).flat_map(|state| [(state, state + 1, 1.0), (state, state - 1, 9.0)]);
    let moves = climb.chain([(0, 0, 3.0), (0, goal, 0.5), (0, lost, 0.5)]);
    let chain = TransitionMatrix::from_weights(goal + 1, moves)?;
    assert_close(Analysis::new(&chain.walk(0, [goal])?)?.mean_given_hit()?, 4.0);
    Ok(())
}
