//! Chains too large for the oracle: each method against the others, and against closed forms.

use boardmath::markov::{MarkovError, Method, Solver, stationary_distributions};
use boardmath::ndarray::Array1;
use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::{RngExt, SeedableRng};

use crate::assert_close;
use crate::oracle::Entries;

/// Each of `states` moves to the next and to `degree` random ones.
fn tangle(states: std::ops::Range<usize>, degree: usize, seed: u64) -> Entries {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut entries = Entries::new();
    for from in states.clone() {
        entries.push((from, if from + 1 == states.end { states.start } else { from + 1 }, 1.0));
        for _ in 0..degree {
            entries.push((from, rng.random_range(states.clone()), rng.random_range(0.5..1.5)));
        }
    }
    entries
}

fn lattice(side: usize, seed: u64) -> Entries {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let across = (0..side * side).filter(|cell| cell % side > 0).map(|cell| (cell - 1, cell));
    let pairs = across.chain((side..side * side).map(|cell| (cell - side, cell)));
    let moves = pairs.flat_map(|(a, b)| [(a, b), (b, a)]);
    moves.map(|(from, to)| (from, to, rng.random_range(0.8..1.2))).collect()
}

fn assert_all_close(actual: &Array1<f64>, expected: &Array1<f64>) {
    assert_eq!(actual.len(), expected.len());
    actual.iter().zip(expected).for_each(|(&actual, &expected)| assert_close(actual, expected));
}

/// Leaks `leak` into a goal from one state, and three times as much into a second from another.
fn methods_agree(mut entries: Entries, states: usize, leak: f64, expected: [Method; 2]) {
    entries.extend([(states / 3, states, leak), (states / 2, states + 1, 3.0 * leak)]);
    let matrix = TransitionMatrix::from_weights(states + 2, entries).unwrap();
    let either = matrix.walk(0, [states, states + 1]).unwrap();
    let first = matrix.walk(0, [states]).unwrap();
    let answers = |solver, method| {
        let either = Analysis::with_solver(&either, solver).unwrap();
        let first = Analysis::with_solver(&first, solver).unwrap();
        let vectors = [
            either.hitting_times(),
            either.variances(),
            either.visits(),
            first.hitting_probabilities(),
        ];
        assert!(either.report().methods.contains(&method), "{}", either.report());
        assert_close(either.first_goal().unwrap()[0].1, first.hitting_probability().unwrap());
        vectors.map(Result::unwrap)
    };
    let eliminated = answers(Solver::Elimination, expected[0]);
    let iterated = answers(Solver::Iteration, expected[1]);
    iterated.iter().zip(&eliminated).for_each(|(a, b)| assert_all_close(a, b));
    assert_all_close(&hitting_times(&either).unwrap(), &eliminated[0]);
    assert_close(eliminated[2].sum(), eliminated[0][0]);
}

#[test]
fn dense_elimination_agrees_with_iteration() {
    for states in [33, 47, 100, 259] {
        let methods = [Method::DenseElimination, Method::Iteration];
        methods_agree(tangle(0..states, states, 1), states, 1.0, methods);
    }
}

#[test]
fn a_dense_fundamental_matrix_agrees_with_one_solved_row_by_row() {
    let entries = [tangle(0..130, 40, 14), vec![(3, 130, 1e-5), (77, 131, 1.0)]].concat();
    let matrix = TransitionMatrix::from_weights(132, entries).unwrap();
    let game = matrix.walk(0, [130]).unwrap();
    let visits =
        |solver| Analysis::with_solver(&game, solver).unwrap().fundamental_matrix().unwrap();
    visits(Solver::Auto)
        .iter()
        .zip(&visits(Solver::Elimination))
        .for_each(|(&a, &b)| assert_close(a, b));
}

#[test]
fn multifrontal_elimination_agrees_with_iteration() {
    let methods = [Method::Multifrontal, Method::Iteration];
    methods_agree(lattice(40, 2), 1600, 1.0, methods);
    methods_agree(tangle(0..1500, 1, 3), 1500, 1.0, methods);
    methods_agree(tangle(0..1500, 2, 4), 1500, 1e-6, methods);
}

#[test]
fn anchors_agree_with_elimination_on_stiff_tangles() {
    let methods = [Method::Multifrontal, Method::AnchoredIteration];
    methods_agree(tangle(0..1200, 2, 5), 1200, 1e-40, methods);
    let bridges = vec![(5, 700, 1e-30), (900, 17, 1e-25)];
    methods_agree(
        [tangle(0..600, 2, 6), tangle(600..1200, 2, 7), bridges].concat(),
        1200,
        1e-28,
        methods,
    );
}

#[test]
fn sweeps_along_boards_agree_with_elimination() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(15);
    for die in ["2", "3", "4", "6", "8", "12", "2d6"] {
        // Odd cells jump to even ones: a few nearby, which makes moves to the same cell, most far.
        let jumps: Vec<_> = (10..70_000)
            .step_by(350)
            .map(|k| {
                (2 * k + 1, if k % 3 == 0 { 2 * k - 2 } else { 2 * rng.random_range(1..70_000) })
            })
            .collect();
        let builder = SnakesBoard::builder(140_001, Overshoot::Win).die(die.parse().unwrap());
        let board = builder.jumps(jumps).build().unwrap();
        let times =
            |solver| Analysis::with_solver(&board, solver).unwrap().hitting_times().unwrap();
        let eliminated = times(Solver::Elimination);
        assert_all_close(&times(Solver::Iteration), &eliminated);
        assert_all_close(&hitting_times(&board).unwrap(), &eliminated);
    }
}

#[test]
fn stages_pass_values_on() {
    let mut entries =
        [tangle(0..300, 3, 8), tangle(300..310, 1, 9), tangle(310..900, 1, 10)].concat();
    entries.extend([(7, 305, 0.5), (9, 400, 0.1), (301, 800, 0.01), (3, 899, 1e-3)]);
    methods_agree(entries, 900, 0.3, [Method::RowElimination, Method::Iteration]);
}

#[test]
fn a_stiff_tangle_too_large_to_eliminate_is_solved_unasked() {
    // Every state leaks the same share, so the time is geometric whatever the tangle does.
    let states = 30_000;
    let mut entries = tangle(0..states, 3, 11);
    entries.iter_mut().for_each(|entry| entry.2 = 0.25);
    entries.extend((0..states).map(|state| (state, states, 1e-20)));
    let matrix = TransitionMatrix::from_weights(states + 1, entries).unwrap();
    assert_close(hitting_time(&matrix.walk(0, [states]).unwrap()).unwrap(), 1e20);
}

#[test]
fn too_many_wells_end_an_iteration_in_an_error() {
    let iterated_and_eliminated = |count: usize| {
        let wells = (0..count).flat_map(|k| tangle(50 * k..50 * (k + 1), 3, k as u64));
        let bridges =
            (0..count).flat_map(|k| [(50 * k, 50 * k + 50, 1e-30), (50 * k + 1, 0, 1e-30)]);
        let matrix = TransitionMatrix::from_weights(50 * count + 1, wells.chain(bridges)).unwrap();
        let game = matrix.walk(0, [50 * count]).unwrap();
        let iterated = Analysis::with_solver(&game, Solver::Iteration).unwrap().hitting_time();
        (iterated, hitting_time(&game).unwrap())
    };
    let (few, truth) = iterated_and_eliminated(12);
    assert_close(few.unwrap(), truth);
    let (many, truth) = iterated_and_eliminated(70);
    assert!(matches!(many, Err(MarkovError::Unsolved { .. })), "{many:?}");
    assert!(truth > 1e33);
}

/// Each step moves on with weight `onward`, back with `back`, or stays with `stay`.
struct Path {
    length: usize,
    onward: f64,
    back: f64,
    stay: f64,
}

impl Chain for Path {
    fn state_count(&self) -> usize {
        self.length + 1
    }

    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        [
            (self.length.min(state + 1), self.onward),
            (state.saturating_sub(1), self.back),
            (state, self.stay),
        ]
    }
}

#[test]
fn a_path_of_ten_million_states_keeps_its_stack_and_its_digits() {
    let path = Path { length: 10_000_000, onward: 49.0, back: 0.0, stay: 0.0 };
    assert_close(hitting_time(&path.walk(0, [path.length]).unwrap()).unwrap(), 1e7);
}

#[test]
fn a_long_fair_walk_takes_the_square_of_its_length() {
    let path = Path { length: 1_000_000, onward: 0.1, back: 0.1, stay: 0.0 };
    let game = path.walk(0, [path.length]).unwrap();
    assert_close(hitting_time(&game).unwrap(), 1e6 * (1e6 + 1.0));
    assert_close(Analysis::new(&game).unwrap().hitting_time().unwrap(), 1e6 * (1e6 + 1.0));
}

#[test]
fn a_small_variance_survives_beside_a_large_mean() {
    for stay in [1e-25, 1e-8, 0.7, 1e9] {
        let path = Path { length: 50_000, onward: 0.3, back: 0.0, stay };
        let game = path.walk(0, [path.length]).unwrap();
        let odds = stay / 0.3;
        assert_close(Analysis::new(&game).unwrap().variance().unwrap(), 5e4 * odds * (1.0 + odds));
    }
}

#[test]
fn a_mean_given_a_hit_survives_a_chance_below_f64() {
    // By symmetry, a walk that wins against the odds looks like one with the odds reversed.
    let mean = |onward, back| {
        let moves = (1..2000).flat_map(|s| [(s, s + 1, onward), (s, s - 1, back)]);
        let matrix = TransitionMatrix::from_weights(2001, moves).unwrap();
        Analysis::new(&matrix.walk(1, [2000]).unwrap()).unwrap().mean_given_hit().unwrap()
    };
    assert_close(mean(1.0, 9.0), mean(9.0, 1.0));
}

#[test]
fn a_symmetric_tangle_is_stationary_in_proportion_to_its_weights() {
    let states = 5000;
    let entries: Entries =
        tangle(0..states, 2, 12).iter().flat_map(|&(a, b, w)| [(a, b, w), (b, a, w)]).collect();
    let mut weights = Array1::<f64>::zeros(states);
    entries.iter().for_each(|&(from, _, weight)| weights[from] += weight);
    let found = stationary_distributions(&TransitionMatrix::from_weights(states, entries).unwrap());
    assert_all_close(&found.unwrap().row(0).to_owned(), &(&weights / weights.sum()));
}

#[test]
fn unvisited_states_of_an_iterated_chain_have_exactly_no_visits() {
    let mut entries = tangle(0..20_000, 3, 13);
    entries.extend([(20_000, 5, 1.0), (77, 20_001, 1.0)]);
    let matrix = TransitionMatrix::from_weights(20_002, entries).unwrap();
    let game = matrix.walk(0, [20_001]).unwrap();
    let analysis = Analysis::new(&game).unwrap();
    let visits = analysis.visits().unwrap();
    assert_eq!(visits[20_000], 0.0);
    assert_close(visits.sum(), analysis.hitting_time().unwrap());
    assert!(analysis.report().methods.contains(&Method::Iteration));
}
