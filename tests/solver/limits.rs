//! Bad input, and implementations that break the traits' contracts.

use boardmath::markov::{MAX_STATES, MarkovError, stationary_distributions};
use boardmath::ndarray::{Array2, array};
use boardmath::prelude::*;

/// Has one odd move out of state 1, and its goal in state 2.
struct Odd {
    states: usize,
    start: usize,
    odd: (usize, f64),
}

const SOUND: Odd = Odd { states: 3, start: 0, odd: (0, 1.0) };

impl Chain for Odd {
    fn state_count(&self) -> usize {
        self.states
    }

    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        [(2, 4.0), if state == 1 { self.odd } else { (1, 1.0) }]
    }
}

impl Game for Odd {
    fn start(&self) -> usize {
        self.start
    }

    fn is_goal(&self, state: usize) -> bool {
        state == 2
    }
}

fn errors(game: &Odd) -> [MarkovError; 3] {
    [
        hitting_time(game).unwrap_err(),
        hitting_probability(game).unwrap_err(),
        Analysis::new(game).unwrap_err(),
    ]
}

#[test]
fn a_broken_game_is_named_by_every_call() {
    for weight in [-1.0, -1e-300, f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        for to in 0..3 {
            for error in errors(&Odd { odd: (to, weight), ..SOUND }) {
                assert!(matches!(error, MarkovError::BadWeight { from: 1, .. }), "{error}");
            }
        }
    }
    for to in [3, 1 << 20, usize::MAX] {
        let expected = MarkovError::MoveOutOfRange { from: 1, to, states: 3 };
        assert!(errors(&Odd { odd: (to, 1.0), ..SOUND }).iter().all(|error| *error == expected));
    }
    for (start, states) in [(3, 3), (usize::MAX, 3), (0, 0)] {
        let expected = MarkovError::NoSuchState { state: start, states };
        assert!(errors(&Odd { start, states, ..SOUND }).iter().all(|error| *error == expected));
    }
    for states in [MAX_STATES + 1, usize::MAX] {
        let expected = MarkovError::TooLarge { what: "states", limit: MAX_STATES };
        assert!(errors(&Odd { states, ..SOUND }).iter().all(|error| *error == expected));
    }
}

#[test]
fn bad_matrices_name_their_row() {
    let error =
        |entries: &[_]| TransitionMatrix::from_triplets(2, entries.iter().copied()).unwrap_err();
    assert_eq!(error(&[(1, 0, 0.5), (1, 0, 0.75)]), MarkovError::RowSum { row: 1, sum: 1.25 });
    assert_eq!(error(&[(2, 0, 1.0)]), MarkovError::NoSuchState { state: 2, states: 2 });
    assert_eq!(error(&[(1, 0, -1.0)]), MarkovError::BadWeight { from: 1, to: 0, weight: -1.0 });
    assert_eq!(
        error(&[(1, 0, f64::MAX), (1, 1, f64::MAX)]),
        MarkovError::WeightOverflow { state: 1 }
    );
    let wide = TransitionMatrix::from_dense(&Array2::zeros((2, 3)));
    assert_eq!(wide.unwrap_err(), MarkovError::NotSquare { rows: 2, columns: 3 });
    assert!(TransitionMatrix::from_weights(usize::MAX, []).is_err());
}

#[test]
fn rounded_rows_are_rescaled_in_either_memory_layout() {
    let rounded = array![[0.666_666, 0.333_333], [0.0, 1.0]];
    let by_column = rounded.t().as_standard_layout().into_owned().reversed_axes();
    for matrix in [rounded, by_column] {
        let chain = TransitionMatrix::from_dense(&matrix).unwrap();
        crate::assert_close(hitting_time(&chain.walk(0, [1]).unwrap()).unwrap(), 3.0);
    }
}

#[test]
fn an_empty_chain_has_no_stationary_distribution() {
    let empty = TransitionMatrix::from_weights(0, []).unwrap();
    assert_eq!(stationary_distributions(&empty).unwrap().dim(), (0, 0));
}

#[test]
fn rewards_in_traps_are_infinite_or_undefined() {
    let chain = TransitionMatrix::from_weights(4, [(0, 1, 1.0), (0, 2, 1.0), (0, 3, 2.0)]).unwrap();
    let game = chain.walk(0, [3]).unwrap();
    let analysis = Analysis::new(&game).unwrap();
    let total = |rewards: [f64; 4]| analysis.total_reward(|state| rewards[state]);
    assert_eq!(total([-2.0, 0.0, 0.0, f64::NAN]), Ok(-2.0));
    assert_eq!(total([-2.0, 1.0, 0.0, 0.0]), Ok(f64::INFINITY));
    assert_eq!(total([2.0, 0.0, -1.0, 0.0]), Ok(f64::NEG_INFINITY));
    assert_eq!(total([0.0, 1.0, -1.0, 0.0]), Err(MarkovError::UndefinedReward { state: 0 }));
    let bad = MarkovError::BadReward { state: 1, reward: f64::INFINITY };
    assert_eq!(total([0.0, f64::INFINITY, 0.0, 0.0]), Err(bad));
}
