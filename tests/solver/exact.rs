//! Exact fractions, against the oracle's.

use boardmath::markov::MarkovError;
use boardmath::markov::exact::{self, Fraction};
use boardmath::prelude::*;

use crate::generated::Case;
use crate::oracle::Oracle;

#[test]
fn generated_chains_give_the_oracles_fractions() {
    // Only weights that are shortest to write in binary, which is how the oracle reads them.
    for case in (0..2000).filter(|seed| seed % 7 < 4).map(Case::chain) {
        let oracle = Oracle::new(case.states, &case.entries, &case.goals, case.is_rates);
        let matrix = case.matrix();
        let game = matrix.walk_from(case.starts.clone(), case.goals.clone()).unwrap();
        let times = oracle.times();
        let expected: Vec<_> =
            oracle.states().map(|i| (!oracle.can_miss(i)).then(|| times[i].clone())).collect();
        assert_eq!(exact::hitting_times(&game).unwrap(), expected, "{case:?}");
        let is_sure = case.starts.iter().all(|start| !oracle.can_miss(start.0));
        assert_eq!(exact::hitting_time(&game).unwrap(), is_sure.then(|| case.at_start(&times)));
        let chance = case.at_start(&oracle.chances(|state| oracle.is_goal[state]));
        assert_eq!(exact::hitting_probability(&game).unwrap(), chance, "{case:?}");
    }
}

#[test]
fn a_tangle_that_fills_in_gives_the_oracles_fraction() {
    let moves = |s: usize| {
        [(s, s + 1, 1.0), (s, s * s % 41, 2.0), (s, (7 * s + 3) % 41, 3.0), (s, s / 2, 1.0)]
    };
    let entries: Vec<_> = (0..40).flat_map(moves).collect();
    let matrix = TransitionMatrix::from_weights(41, entries.clone()).unwrap();
    let time = exact::hitting_time(&matrix.walk(0, [40]).unwrap()).unwrap();
    assert_eq!(time.unwrap(), Oracle::new(41, &entries, &[40], false).times()[0]);
}

#[test]
fn the_classic_board_gives_its_published_fraction() {
    assert_eq!(
        exact::hitting_time(&SnakesBoard::classic()).unwrap().unwrap().to_string(),
        "225837582538403273407117496273279920181931269186581786048583/\
         5757472998140039232950575874628786131130999406013041613400"
    );
}

#[test]
fn weights_are_read_as_they_were_meant() {
    let tiny = format!("1/{}", 1u128 << 100);
    for (rate, meant) in [
        (1.0 / 6.0, "1/6"),
        (8.0 / 13.0, "8/13"),
        (0.3, "3/10"),
        (0.123_456_789, "123456789/1000000000"),
        (3e-20, "3/100000000000000000000"),
        (1e25, "10000000000000000000000000"),
        (2f64.powi(-100), &tiny),
    ] {
        let chain = TransitionMatrix::from_rates(2, [(0, 1, rate)]).unwrap();
        let time = exact::hitting_time(&chain.walk(0, [1]).unwrap()).unwrap().unwrap();
        assert_eq!((Fraction::ONE / time).to_string(), meant);
    }
}

#[test]
fn a_fraction_that_would_take_too_long_is_refused() {
    let board = SnakesBoard::builder(300_000, Overshoot::Stay).build().unwrap();
    assert!(matches!(exact::hitting_time(&board), Err(MarkovError::TooLarge { .. })));
}
