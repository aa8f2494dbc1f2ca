//! Simulation straight from the rules, against exact answers.

use boardmath::markov::{MarkovError, RuleSimulator};
use boardmath::prelude::*;
use boardmath::snakes::RaceSimulator;

use crate::meetings::MEETINGS;
use crate::model;

#[test]
fn intervals_cover_the_exact_answers_as_often_as_they_say() {
    // For a seat's chance, the mean, a CDF and the median: whether each interval held the truth.
    let mut covered: [Vec<bool>; 4] = Default::default();
    for (index, board) in model::random_boards(300, 14).enumerate() {
        let (cells, meeting) = ([board.start(), index % 3], MEETINGS[index % 4]);
        let race = Race::from_cells(&board, cells, meeting).unwrap();
        let games = RaceSimulator::from_cells(&board, cells, meeting).unwrap();
        let games = games.run(1_000, index as u64).unwrap();
        assert!((games.endless_chance().value - race.endless_chance()).abs() < 0.07, "{board:?}");
        covered[0].push(games.win_chances()[1].contains(race.win_chances()[1]));
        if let Some((turns, rounds)) = games.turns().zip(games.rounds()) {
            let exact = race.rounds().given_end().unwrap();
            covered[1].push(turns.mean().contains(race.turns().given_end().unwrap().mean()));
            covered[2].push(rounds.cdf(3).contains(exact.cdf(3).unwrap()));
            let median = exact.quantile(0.5).unwrap().unwrap() as f64;
            covered[3].push(rounds.quantile(0.5).unwrap().contains(median));
        }
    }
    for (kind, covered) in covered.iter().enumerate() {
        let misses = covered.iter().filter(|&&is_covered| !is_covered).count();
        assert!(covered.len() > 200 && misses < covered.len() / 10, "{misses} of kind {kind}");
        assert!(misses > 0 || kind == 3, "intervals of kind {kind} are too wide");
    }
}

#[cfg(feature = "parallel")]
#[test]
fn a_seed_gives_one_result_with_any_number_of_threads() {
    let simulator = RaceSimulator::new(&SnakesBoard::classic(), 5, Meeting::Swap).unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| simulator.run(3_000, 1).unwrap())
    });
    assert_eq!(one, three);
    assert_ne!(one, simulator.run(3_000, 2).unwrap());
}

#[test]
fn a_closure_may_have_endlessly_many_states() {
    // A walk that steps down with chance 1/3 ever does so, on balance, with chance 1/2.
    let step = |&height: &i64| [(height - 1, 1.0), (height + 1, 2.0)];
    let walk = RuleSimulator::new(0, step, |&height: &i64| (height < 0).then_some(()));
    let games = walk.max_steps(300).run(4_000, 1).unwrap();
    assert!(games.chance(&()).contains(0.5) && games.endless_chance().contains(0.5));
    assert!(games.length().unwrap().mean().contains(3.0));
}

#[test]
fn bad_simulations_are_refused() {
    let run = |weight: f64, games| {
        RuleSimulator::new(0, |_: &u8| [(1, weight)], |&state: &u8| (state == 1).then_some(()))
            .run(games, 0)
    };
    for weight in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(run(weight, 5), Err(MarkovError::LabelledBadWeight { .. })));
    }
    assert_eq!(run(1.0, 0), Err(MarkovError::NoGames));
    assert!(run(1.0, u64::MAX).is_err());
    assert_eq!(run(0.0, 5).unwrap().length(), None);
}
