//! Spectra, against closed forms and the law of the hitting time.

use std::f64::consts::PI;

use boardmath::markov::{MarkovError, eigenvalues, spectral_gap, tail_decay_rate};
use boardmath::prelude::*;

use crate::assert_close;
use crate::reference::uphill;

fn ring(states: usize, stay: f64) -> TransitionMatrix {
    let moves = |s| [(s, s, stay), (s, (s + 1) % states, 1.0), (s, (s + states - 1) % states, 1.0)];
    TransitionMatrix::from_weights(states, (0..states).flat_map(moves)).unwrap()
}

#[test]
fn a_lazy_ring_has_cosines_for_eigenvalues() {
    let mut expected: Vec<f64> =
        (0..30).map(|k| (1.0 + (f64::from(k) * PI / 15.0).cos()) / 2.0).collect();
    expected.sort_by(|a, b| b.total_cmp(a));
    let found = eigenvalues(&ring(30, 2.0)).unwrap();
    assert_eq!(found.len(), 30);
    assert!(found.iter().zip(&expected).all(|(found, expected)| (found - expected).norm() < 1e-13));
    assert_close(spectral_gap(&ring(30, 2.0)).unwrap(), 1.0 - expected[1]);
}

#[test]
fn a_gap_is_zero_by_the_graph_and_never_by_rounding() {
    assert_eq!(spectral_gap(&ring(30, 0.0)), Ok(0.0));
    assert_eq!(spectral_gap(&TransitionMatrix::from_weights(2, []).unwrap()), Ok(0.0));
    assert_eq!(spectral_gap(&ring(4, 1e20)), Err(MarkovError::UnstableEigenvalue));
}

#[test]
fn the_tail_decays_as_the_law_does() {
    let board = SnakesBoard::classic();
    let law = HittingLaw::new(&board).unwrap();
    let per_turn = (law.survival(1000).unwrap() / law.survival(2000).unwrap()).ln() / 1000.0;
    assert_close(tail_decay_rate(&board).unwrap(), per_turn);
}

#[test]
fn a_stiff_tail_decays_at_the_inverse_of_the_mean() {
    assert_close(
        tail_decay_rate(&uphill(60).walk(0, [60]).unwrap()).unwrap(),
        1.0 / 5.243_064_193_495_469e22,
    );
}

#[test]
fn tails_of_rates_and_of_bounded_games() {
    let rates = TransitionMatrix::from_rates(3, [(0, 1, 0.5), (1, 2, 0.25)]).unwrap();
    assert_close(tail_decay_rate(&rates.walk(0, [2]).unwrap()).unwrap(), 0.25);
    assert_eq!(eigenvalues(&rates), Err(MarkovError::NoSteps));
    let plain = SnakesBoard::builder(30, Overshoot::Win).build().unwrap();
    assert_eq!(tail_decay_rate(&plain), Ok(f64::INFINITY));
}
