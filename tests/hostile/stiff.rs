//! Stiff components too large for exact fractions, but large enough for every method.

use std::collections::BTreeMap;

use boardmath::markov::{MarkovError, Solver, stationary_distributions};
use boardmath::ndarray::Slice;
use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::{RngExt, SeedableRng};

use crate::unbounded::{Big, inverse};
use crate::{cases, is_close};

/// One component of `size` states. State `size` is the goal, and the next one a trap.
struct Case {
    size: usize,
    entries: Vec<(usize, usize, f64)>,
    starts: Vec<(usize, f64)>,
    is_rates: bool,
    has_trap: bool,
}

impl Case {
    fn new(seed: u64) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let side = if seed % 16 == 15 { 17 } else { rng.random_range(6..12) };
        let size: usize = side * side;
        let decades = |rng: &mut Xoshiro256PlusPlus| {
            [0.0, 0.0, 3.0, 12.0, 30.0, 75.0, 150.0, 300.0][rng.random_range(0..8)]
        };
        let (within, between, out) = (decades(rng), decades(rng), decades(rng));
        let (shape, wells) = (rng.random_range(0..5), rng.random_range(2..6));
        let rare_share = [0.05, 0.5, 1.0][rng.random_range(0..3)];
        let has_trap = rng.random_bool(0.4);
        let overall = 10f64.powf(decades(rng) * rng.random_range(-1.0..1.0));
        let mut entries = Vec::new();
        for from in 0..size {
            let mut targets = vec![(from + 1) % size, from];
            match shape {
                0 => targets.extend([from.saturating_sub(1)]),
                1 => targets.extend([size - 1, side, size - side].map(|step| (from + step) % size)),
                2 => targets.extend((0..4).map(|_| rng.random_range(0..size))),
                3 => targets.extend(0..size),
                _ => targets.extend(
                    (0..4).map(|_| rng.random_range(0..size / wells) * wells + from % wells),
                ),
            }
            let scale = overall * 10f64.powf(between * rng.random_range(-1.0..=1.0));
            let mut add = |to, decades: f64| {
                let weight = scale.clamp(1e-320, 1e305) * 10f64.powf(-decades);
                entries.push((from, to, weight.max(5e-324)));
            };
            for to in targets {
                let is_rare = if shape == 4 {
                    to % wells != from % wells
                } else {
                    rng.random_bool(rare_share)
                };
                add(
                    to,
                    rng.random::<f64>() + if is_rare { within * rng.random::<f64>() } else { 0.0 },
                );
            }
            for end in size..=size + usize::from(has_trap) {
                if from == (size / 2 + 7 * end) % size || rng.random_bool(0.02) {
                    add(end, out * rng.random_range(0.7..1.05));
                }
            }
        }
        let starts = [(rng.random_range(0..size), 1.0), (rng.random_range(0..size), 1e-40)].into();
        Self { size, entries, starts, is_rates: rng.random_bool(0.3), has_trap }
    }

    /// The chain on the first `states` states.
    fn matrix(&self, states: usize) -> TransitionMatrix {
        let entries = self.entries.iter().copied().filter(|entry| entry.1 < states);
        let build = if self.is_rates {
            TransitionMatrix::from_rates
        } else {
            TransitionMatrix::from_weights
        };
        build(states, entries).unwrap()
    }

    /// The weights into the first `states` states, and the load that counts time in each row.
    fn dense(&self, states: usize) -> (Vec<Vec<Big>>, Vec<Big>) {
        let mut weights = vec![vec![Big::ZERO; states]; self.size];
        for &(from, to, weight) in self.entries.iter().filter(|entry| entry.1 < states) {
            weights[from][to] = weights[from][to] + Big::of(weight);
        }
        let load =
            |row: &Vec<Big>| if self.is_rates { Big::of(1.0) } else { row.iter().copied().sum() };
        let loads = weights.iter().map(load).collect();
        (weights, loads)
    }
}

fn dot(a: &[Big], b: &[Big]) -> Big {
    a.iter().zip(b).map(|(&a, &b)| a * b).sum()
}

fn product(a: &[Big], b: &[Big]) -> Vec<Big> {
    a.iter().zip(b).map(|(&a, &b)| a * b).collect()
}

#[derive(Default)]
struct Findings {
    faults: Vec<String>,
    /// How often each question was refused, by a solver that may do so.
    refusals: BTreeMap<String, usize>,
}

impl Findings {
    fn check(
        &mut self,
        seed: u64,
        what: &str,
        found: Result<Vec<f64>, MarkovError>,
        truth: &[Big],
    ) {
        let mut truth = truth.iter().map(|value| value.to_f64());
        let fault = match found {
            Ok(found) => (found.into_iter().zip(truth))
                .find(|&(found, truth)| !is_close(found, truth))
                .map(|(found, truth)| format!("found {found:e}, not {truth:e}")),
            Err(MarkovError::Overflow) if truth.any(f64::is_infinite) => None,
            Err(MarkovError::Unsolved { solver: Solver::Iteration, .. }) => {
                *self.refusals.entry(what.to_owned()).or_default() += 1;
                None
            }
            Err(error) => Some(error.to_string()),
        };
        self.faults.extend(fault.map(|fault| format!("seed {seed}, {what}: {fault}")));
    }

    fn check_game(&mut self, seed: u64, case: &Case) {
        let (weights, loads) = case.dense(case.size + 2);
        let inverse = inverse(&weights);
        let solve = |load: &[Big]| inverse.iter().map(|row| dot(row, load)).collect::<Vec<_>>();
        let at_start = |values: &[Big]| -> Big {
            case.starts.iter().map(|&(state, chance)| values[state] * Big::of(chance)).sum()
        };
        let times = solve(&loads);
        let chances = solve(&weights.iter().map(|row| row[case.size]).collect::<Vec<_>>());
        let given_hit = at_start(&solve(&product(&loads, &chances))) / at_start(&chances);
        let stays: Vec<Vec<Big>> = inverse.iter().map(|row| product(row, &loads)).collect();
        let visits: Vec<Big> = (0..case.size)
            .map(|to| at_start(&stays.iter().map(|row| row[to]).collect::<Vec<_>>()))
            .collect();
        // The variance as a share of the squared mean, where that does not cancel.
        let (mean, doubled) = (at_start(&times), at_start(&solve(&product(&loads, &times))));
        let tick = if case.is_rates { 0.0 } else { 1.0 / mean.to_f64() };
        let spread = 2.0 * (doubled / mean / mean).to_f64() - tick - 1.0;

        let matrix = case.matrix(case.size + 2);
        let game = matrix.walk_from(case.starts.clone(), [case.size]).unwrap();
        let one = |result: Result<f64, MarkovError>| result.map(|value| vec![value]);
        if !case.has_trap {
            self.check(seed, "time at once", one(hitting_time(&game)), &[mean]);
        }
        for solver in [Solver::Auto, Solver::Elimination, Solver::Iteration] {
            let analysis = Analysis::with_solver(&game, solver).unwrap();
            let mut check = |what: &str, found, truth: &[Big]| {
                self.check(seed, &format!("{what} by {solver:?}"), found, truth)
            };
            if case.has_trap {
                check("chances", analysis.hitting_probabilities().map(|x| x.to_vec()), &chances);
                check("mean given hit", one(analysis.mean_given_hit()), &[given_hit]);
            } else {
                check("times", analysis.hitting_times().map(|x| x.to_vec()), &times);
                if (0.01..1e300).contains(&spread) {
                    check("variance", one(analysis.variance()), &[Big::of(spread) * mean * mean]);
                }
            }
            check("visits", analysis.visits().map(|x| x.to_vec()), &visits);
            let first_goal = analysis.first_goal().map(|goals| vec![goals[0].1]);
            check("first goal", first_goal, &[at_start(&chances)]);
            let reward = analysis.total_rewards(|state| if state == 3 { 1e-30 } else { 0.0 });
            let paid: Vec<Big> = stays.iter().map(|row| row[3] * Big::of(1e-30)).collect();
            check("rewards", reward.map(|x| x.to_vec()), &paid);
            if solver == Solver::Auto {
                let inner = |_| Slice::from(..case.size);
                let found = analysis.fundamental_matrix();
                let found =
                    found.map(|matrix| matrix.slice_each_axis(inner).iter().copied().collect());
                check("fundamental matrix", found, &stays.concat());
            }
        }
    }

    /// Shares are the visits between two returns to the last state.
    fn check_stationary(&mut self, seed: u64, case: &Case) {
        let (weights, loads) = case.dense(case.size);
        let (home, others) = weights.split_last().unwrap();
        let inverse = inverse(others);
        let inflow = |to: usize| inverse.iter().zip(home).map(|(row, &w)| row[to] * w).sum();
        let inflows: Vec<Big> = (0..others.len()).map(inflow).chain([Big::of(1.0)]).collect();
        let total = dot(&inflows, &loads);
        let shares: Vec<Big> = product(&inflows, &loads).iter().map(|&x| x / total).collect();
        let found = stationary_distributions(&case.matrix(case.size));
        self.check(seed, "stationary", found.map(|rows| rows.row(0).to_vec()), &shares);
    }
}

#[test]
fn stiff_components_are_solved_entry_by_entry() {
    let mut findings = Findings::default();
    for seed in 0..cases(12) {
        let case = Case::new(seed);
        findings.check_game(seed, &case);
        findings.check_stationary(seed, &case);
    }
    println!("{:#?}", findings.refusals);
    assert!(findings.faults.is_empty(), "{}", findings.faults.join("\n"));
}

#[test]
fn variances_survive_weights_that_span_120_decades() {
    let size = 240;
    for seed in 0..cases(6) {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut entries = Vec::new();
        for from in 0..size {
            for to in [from + 1, rng.random_range(0..size), rng.random_range(0..=from)] {
                entries.push((
                    from,
                    to,
                    10f64.powf(rng.random_range(-60.0..60.0) / (1 + seed % 3 * 20) as f64),
                ));
            }
        }
        entries
            .iter_mut()
            .step_by(37)
            .for_each(|entry| entry.2 = 10f64.powi(rng.random_range(-60..60)));
        let case = Case {
            size,
            entries,
            starts: vec![(0, 1.0)],
            is_rates: seed % 2 == 1,
            has_trap: false,
        };
        let (weights, loads) = case.dense(size + 1);
        let inverse = inverse(&weights);
        let solve = |load: &[Big]| inverse.iter().map(|row| dot(row, load)).collect::<Vec<_>>();
        let means = solve(&loads);
        let doubled = solve(&product(&loads, &means));
        let matrix = case.matrix(size + 1);
        let found = Analysis::new(&matrix.walk(0, [size]).unwrap()).unwrap().variances();
        if doubled.iter().any(|moment| moment.to_f64().is_infinite()) {
            assert_eq!(found, Err(MarkovError::Overflow), "seed {seed}");
            continue;
        }
        for ((found, mean), doubled) in found.unwrap().into_iter().zip(means).zip(doubled) {
            let (mean, square) = (mean.to_f64(), 2.0 * doubled.to_f64());
            let truth = square - mean * mean - if case.is_rates { 0.0 } else { mean };
            // The plain formula cancels where a time is nearly certain.
            assert!(
                (found - truth).abs() <= 1e-9 * truth + 1e-13 * square,
                "seed {seed}: {found:e}"
            );
        }
    }
}
