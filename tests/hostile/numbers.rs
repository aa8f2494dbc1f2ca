//! NaN, infinities, zero, the largest integers, and empty or endless lists, at each entry point.

use std::iter::{empty, repeat};

use boardmath::arrow::{BoardMap, F9, F9Board, Plane, Shape, ShortestGames};
use boardmath::markov::{Classes, Simulator, matrix_power, stationary_distributions};
use boardmath::prelude::*;
use boardmath::sampling::{Survey, census, theory};
use boardmath::snakes::{Tuner, WinnableBoards};

use crate::assert_refused;

const MAX: usize = usize::MAX;
const BAD: [f64; 4] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1.0];

fn coin() -> TransitionMatrix {
    TransitionMatrix::from_weights(2, [(0, 0, 1.0), (0, 1, 1.0)]).unwrap()
}

#[test]
fn bad_floats_are_named() {
    let (coin, board) = (coin(), SnakesBoard::classic());
    let (law, race) = (HittingLaw::new(&board).unwrap(), Race::new(&board, 2).unwrap());
    for bad in BAD {
        let name = &bad.to_string();
        assert_refused(TransitionMatrix::from_triplets(2, [(0, 1, bad)]), name);
        assert_refused(TransitionMatrix::from_rates(2, [(0, 1, bad)]), name);
        assert_refused(LabelledChain::from_weights([('a', 'b', bad)]), name);
        assert_refused(LabelledChain::explore(0, 5, |_| [(1, bad)]), name);
        assert_refused(coin.walk_from([(0, bad)], [1]), name);
        assert_refused(law.quantile(bad), name);
        assert_refused(law.central_interval(bad), name);
        assert_refused(race.turns().quantile(bad), name);
        assert_refused(Die::new([(1, bad)]), name);
        assert_refused(Tuner::new(&board, bad).search(0), name);
        assert_refused(Tuner::new(&board, 30.0).spread(bad).search(0), name);
        assert_refused(Tuner::new(&board, 30.0).tolerance(bad).search(0), name);
        assert_refused(ArrowBoard::weighted(5, |_| bad), name);
        if !bad.is_finite() {
            let analysis = Analysis::new(&board).unwrap();
            assert_refused(analysis.total_reward(|_| bad), name);
            assert_refused(analysis.total_move_rewards(|_, _| bad), name);
        }
    }
    let survey = Survey::uniform::<ArrowBoard>(5, u64::MAX).unwrap();
    for precision in [f64::NAN, -1.0, 0.0, 5e-324] {
        assert_refused(survey.run_to_precision(precision), "precision");
    }
}

#[test]
fn chains_at_the_ends_of_the_integers() {
    let (coin, none) = (coin(), TransitionMatrix::from_weights(0, []).unwrap());
    assert_refused(TransitionMatrix::from_weights(MAX, []), "too many states");
    assert_refused(TransitionMatrix::from_weights(2, [(MAX, 0, 1.0)]), "no state");
    assert_refused(none.walk(0, []), "no state 0");
    assert_refused(coin.walk(0, [MAX]), "no state");
    assert_refused(coin.walk_from([], [1]), "no start");
    assert_refused(Classes::new(&coin).unwrap().of(MAX), "no state");
    assert_refused(LabelledChain::explore(0, 0, |&n| [(n + 1, 1.0)]), "too many states");
    assert_eq!(Classes::new(&none).unwrap().count(), 0);
    assert_eq!(stationary_distributions(&none).unwrap().dim(), (0, 0));
    assert_eq!(coin.transitions(MAX).into_iter().count(), 0);

    let game = coin.walk(0, [1]).unwrap();
    assert_eq!(matrix_power(&game, u64::MAX).unwrap()[[0, 1]], 1.0);
    assert_eq!(hitting_cdf(&game, u64::MAX), Ok(1.0));
    let simulator = Simulator::new(&game).unwrap();
    assert_refused(simulator.hitting_times(MAX, 0), "too many games");
    assert_eq!(simulator.hitting_times(0, u64::MAX), Ok(vec![]));
    assert_eq!(simulator.path(u64::MAX, u64::MAX).unwrap().last(), Some(&1));
    let endless = Simulator::new(&coin.walk(0, []).unwrap()).unwrap();
    assert_refused(endless.path(u64::MAX, 0), "too many steps");
}

#[test]
fn race_games_at_the_ends_of_the_integers() {
    let board = SnakesBoard::classic();
    let plain = || SnakesBoard::builder(20, Overshoot::Bounce);
    for number in [0, MAX] {
        assert!(SnakesBoard::builder(number, Overshoot::Win).jumps([(1, 2)]).build().is_err());
        assert!(plain().jumps([(number, 2)]).build().is_err());
        assert!(plain().start(1).jumps([(2, number)]).build().is_err());
        assert_refused(plain().repeat_move_cells([number]).build(), "repeat_move_cells");
        assert_refused(plain().hold_until_roll([(2, number)]).build(), "hold_until_roll");
        assert!(plain().miss_turns([(number, 2), (3, MAX)]).build().is_err());
        assert_refused(plain().enter_on([number]).build(), "enter_on");
        assert_refused(plain().roll_again_on([number]).build(), "roll_again_on");
        assert_refused(plain().roll_again_cells([number]).build(), "roll_again_cells");
        assert_refused(plain().miss_turn_cells([number]).build(), "miss_turn_cells");
        assert!(Die::fair(number).is_err() && Die::new([(number, 1.0)]).is_err());
        assert!(format!("{number}d{number}").parse::<Die>().is_err());
        assert!(format!("{MAX}d{number}").parse::<Die>().is_err());
        assert_refused(Race::new(&board, number), "player");
        assert_refused(Tuner::new(&board, 30.0).players(number).search(0), "player");
        assert!(Tuner::new(&board, 30.0).keep([number]).search(0).is_err());
        assert!(Tuner::new(&board, 30.0).budget(number as u64).search(0).is_err());
        assert_eq!(board.die().probability(number), 0.0);
    }
    assert!(plain().start(MAX).build().is_err());
    assert!(WinnableBoards::new(&board, MAX, MAX).is_err());
    assert!(Tuner::new(&board, 30.0).add_jumps(MAX, 1).search(0).is_err());
    assert_eq!(board.transitions(MAX).into_iter().count(), 0);
    let race = Race::new(&board, 100).unwrap();
    assert_eq!(race.turns().cdf(u64::MAX), Ok(1.0));
    assert_eq!(race.turns().quantile(0.0), Ok(Some(0)));
    assert!(race.turns().quantile(1.0).unwrap().is_some());
}

#[test]
fn arrow_boards_at_the_ends_of_the_integers() {
    for size in [0, 1, 2, MAX / 2, MAX - 1, MAX] {
        let refused = [
            Shape::<Plane>::new(size).is_err(),
            CubeBoard::seeded(size, 0).is_err(),
            ArrowBoard::from_cells(size, Direction::all().cycle()).is_err(),
            ArrowBoard::from_path(size, &[]).is_err(),
            ArrowBoard::sparsest(size).is_err(),
            TorusBoard::densest(size).is_err(),
            ArrowBoard::pointing_at(size, [0, 0]).is_err(),
            ArrowBoard::spiral(size).is_err(),
            ArrowBoard::staircases(size).is_err(),
            ArrowBoard::long(size).is_err(),
            TorusBoard::long(size).is_err(),
            ArrowBoard::longest(size).is_err(),
            TorusBoard::longest(size).is_err(),
            ArrowBoard::search_long(size, 1, 0).is_err(),
            ArrowBoard::puzzle(size, 2, ShortestGames::One, 0).is_err(),
            BoardMap::<Plane>::new(size, |cell| cell, |arrow| arrow).is_err(),
            F9Board::<Plane>::from_fn(size, |_| F9::new(i32::MIN, i32::MAX)).is_err(),
            ArrowBoard::solvable(size).is_err(),
            survey::<TorusBoard>(size, 1, 0).is_err(),
            census::<ArrowBoard>(size).is_err(),
        ];
        assert!(!refused.contains(&false), "size {size}: {refused:?}");
    }
    let (mut board, off) = (ArrowBoard::seeded(5, u64::MAX).unwrap(), [MAX, MAX]);
    let arrow = Direction::from_index(MAX);
    assert_eq!((board.arrow(off), board.moves(off).len()), (None, 0));
    assert_eq!(board.transitions(MAX).into_iter().count(), 0);
    assert_eq!(board.distances_to_goal().get(off), None);
    assert_eq!(board.components().unwrap().of(off), None);
    assert!(board.set(off, arrow).is_err() && board.between(off, off).is_err());
    assert!(board.trivial_changes(off).is_err());
    assert!(board.play(&[]).is_err() && board.play(&[[0, 0], off]).is_err());
    assert!(board.shape().max_in_degree(off).is_err() && ArrowBoard::pointing_at(5, off).is_err());
    assert!(ArrowBoard::from_path(5, &[]).is_err());
    assert!(ArrowBoard::from_path(5, &[[0, 0], off, [2, 2]]).is_err());
    assert!(BoardMap::<Plane>::new(5, |_| off, |arrow| arrow).is_err());
    assert!(Direction::new([i8::MIN, i8::MAX]).is_err());
    assert!(ArrowBoard::search_long(5, u64::MAX, 0).is_err());
    assert!(ArrowBoard::search_long(5, 0, 0).unwrap().is_solvable());
    for length in [0, MAX] {
        assert!(TorusBoard::puzzle(5, length, ShortestGames::Any, 0).is_err());
    }
    let graph = board.graph().unwrap();
    assert!(graph.isomorphism(&graph, u64::MAX).unwrap().is_some());
}

#[test]
fn surveys_at_the_ends_of_the_integers() {
    let survey = Survey::uniform::<ArrowBoard>(5, u64::MAX).unwrap().on_progress(|_| ());
    assert!(survey.run(0..0).is_err() && survey.run(0..u64::MAX).is_err());
    assert_eq!(survey.arrow(u64::MAX, [MAX, 0]), None);
    let mut tally = survey.run(u64::MAX - 300..u64::MAX).unwrap();
    assert_eq!((tally.samples(), tally.count(0), tally.count(MAX)), (300, 0, 0));
    assert!(tally.share(MAX).contains(0.0) && tally.merge(&tally.clone()).is_err());
    assert_eq!(census::<ArrowBoard>(3).unwrap().count(MAX), 0);
    for number in [0, 1, 3, MAX / 2, MAX] {
        let shares = [theory::solvable_bounds(number), theory::length_bounds(5, number)];
        let shares = shares.into_iter().chain([theory::length_bounds(number, MAX)]).flatten();
        for bounds in shares {
            assert!(0.0 <= *bounds.start() && !bounds.is_empty() && *bounds.end() <= 1.0);
        }
        assert!(theory::mean_length_bounds(number).iter().all(|bounds| !bounds.is_empty()));
        assert!(theory::torus_longest_bounds(number).iter().all(|bounds| !bounds.is_empty()));
        for count in [theory::length_one_count(number), theory::length_two_count(number)] {
            assert!(count.iter().all(|count| count.to_u128().is_some() == (number == 3)));
        }
    }
    assert!(theory::flat_limit(0).is_err() && theory::flat_limit(MAX).is_err());
}

#[test]
fn endless_and_empty_lists_are_refused() {
    let plain = || SnakesBoard::builder(20, Overshoot::Win);
    assert!(plain().jumps(repeat((2, 3))).build().is_err());
    assert_refused(plain().enter_on(repeat(1)).build(), "too many");
    assert_refused(Die::new(repeat((1, 0.0))), "too many");
    assert_refused(Die::sum(repeat(Die::fair(1).unwrap())), "too many");
    assert!(Die::new(empty()).is_err() && Die::sum(empty()).is_err());
    assert!(ArrowBoard::from_cells(3, Direction::all().cycle()).is_err());
    assert!(ArrowBoard::from_cells(3, empty()).is_err());
    assert_refused(coin().walk(0, repeat(1)), "too many goals");
    assert_refused(coin().walk_from(repeat((0, 0.0)), [1]), "too many starts");
    assert_refused(TransitionMatrix::from_weights(2, repeat((0, 0, 0.0))), "too many transitions");
    assert_refused(TransitionMatrix::from_rates(2, repeat((0, 0, 1.0))), "too many transitions");
    assert_refused(LabelledChain::from_weights(repeat((0, 0, 1.0))), "too many transitions");
    assert_refused(LabelledChain::explore(0, 9, |_| repeat((0, 1.0))), "too many transitions");
    assert_refused(LabelledChain::new(coin(), 0..), "exactly 2 labels");
    assert_refused(LabelledChain::explore(0, 9, |_| (0..).map(|n| (n, 1.0))), "too many");
}
