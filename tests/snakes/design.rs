//! The designer's questions and searches.

use std::collections::BTreeMap;

use boardmath::prelude::*;
use boardmath::snakes::{SnakesError, ThirdInARow, Tuner, WinnableBoards};

use crate::{assert_close, model, snake_pit};

fn blank(cells: usize) -> SnakesBoard {
    SnakesBoard::builder(cells, Overshoot::Stay).build().unwrap()
}

#[test]
fn jump_effects_and_visits_match_the_model() {
    let boards = model::random_boards(200, 5).chain([snake_pit(24)]);
    for board in boards {
        let is_sure = model::mean(&board).is_finite();
        for effect in board.jump_effects().unwrap() {
            let others = board.jumps().iter().copied().filter(|jump| jump.0 != effect.from);
            let without = board.to_builder().jumps(others).build().unwrap();
            assert_close(effect.mean_without, model::mean(&without), (effect, &board));
            assert!(!effect.change.is_nan());
            if is_sure {
                let taken = |_, played: &model::Played| played.jumps_taken.contains(&effect.from);
                let uses = model::total(&board, |spot, played| taken(spot, played).into());
                assert_close(effect.uses, uses, (effect, &board));
            }
        }
        let visits = board.visits().unwrap();
        assert_eq!(visits.len(), board.cells() + 1);
        if is_sure {
            assert_close(visits[3], model::total(&board, |spot, _| (spot.0 == 3).into()), &board);
        }
    }
}

#[test]
fn effects_found_all_at_once_match_solving_afresh() {
    let base = |overshoot| SnakesBoard::builder(400, overshoot).start(2).enter_on([1, 6]);
    let sixes = base(Overshoot::Win).roll_again_on([6]);
    let bases = [
        base(Overshoot::Stay),
        base(Overshoot::Bounce).roll_again_cells([9, 99]).miss_turn_cells([50, 300]),
        sixes.clone().third_in_a_row(ThirdInARow::EndTurn),
        sixes.clone().third_in_a_row(ThirdInARow::BackToStart),
        sixes,
    ];
    let random =
        bases.map(|base| WinnableBoards::new(&base.build().unwrap(), 30, 45).unwrap().seeded(1));
    // The longer pit is too stiff for the shared elimination.
    for board in random.into_iter().chain([snake_pit(100), snake_pit(200), snake_pit(400)]) {
        let mean = hitting_time(&board).unwrap();
        for effect in board.jump_effects().unwrap() {
            let others = board.jumps().iter().copied().filter(|jump| jump.0 != effect.from);
            let without = board.to_builder().jumps(others).build().unwrap().turns_left().unwrap()
                [board.start()];
            assert_close(effect.mean_without, without, effect);
            assert!(
                (effect.change - (without - mean)).abs() <= 1e-9 * mean.max(without),
                "{effect:?}"
            );
        }
    }
}

#[test]
fn a_jump_that_keeps_a_turn_from_being_endless_is_needed() {
    // A roll of 2 from cell 2 bounces back to it, unless the ladder there is taken.
    let builder = SnakesBoard::builder(3, Overshoot::Bounce).die(Die::new([(2, 1.0)]).unwrap());
    let board = builder.roll_again_on([2]).jumps([(2, 3)]).build().unwrap();
    assert_eq!(board.jump_effects().unwrap()[0].mean_without, f64::INFINITY);
}

#[test]
fn traps_and_shortest_games_match_the_model() {
    for board in model::random_boards(400, 6) {
        assert_eq!(board.trap_cells().unwrap(), model::trap_cells(&board), "{board:?}");
        let shortest = HittingLaw::new(&board).unwrap().shortest();
        let game = board.shortest_game().unwrap_or_default();
        assert_eq!(game.last().map(|roll| roll.turn as u64), shortest, "{board:?}");
        let (mut spot, mut turn) = ((board.start(), 0), 1);
        for roll in &game {
            let played = model::play(&board, spot, roll.face);
            assert_eq!((roll.turn, roll.from, roll.to), (turn, spot.0, played.to.0));
            (spot, turn) = (played.to, turn + played.turns);
        }
        assert_eq!(spot.0 == board.cells(), shortest.is_some());
    }
}

#[test]
fn random_boards_keep_their_base_and_are_sure_to_end() {
    let builder = blank(40).to_builder().die("2d3".parse().unwrap()).jumps([(2, 30)]);
    let base = builder.miss_turn_cells([7]).build().unwrap();
    let boards = WinnableBoards::new(&base, 3, 9).unwrap();
    for board in (0..40).map(|seed| boards.seeded(seed)) {
        assert!(hitting_time(&board).unwrap().is_finite());
        assert!(board.jumps().contains(&(2, 30)) && board.miss_turn_cells() == [7]);
        assert_eq!(board.jumps().iter().filter(|(from, to)| from > to).count(), 9);
        assert_eq!(board.jumps().len(), 13);
    }
}

#[test]
fn random_boards_are_equally_likely() {
    // One ladder and one snake fit on four free cells in six ways.
    let boards = WinnableBoards::new(&blank(5), 1, 1).unwrap();
    let mut counts = BTreeMap::new();
    for seed in 0..3_000 {
        *counts.entry(boards.seeded(seed).jumps().to_vec()).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 6);
    assert!(counts.values().all(|count| (420..580).contains(count)), "{counts:?}");
}

#[test]
fn a_seed_pins_a_random_board() {
    let board = WinnableBoards::new(&blank(100), 2, 2).unwrap().seeded(42);
    assert_eq!(board.jumps(), [(26, 70), (34, 78), (55, 20), (56, 32)]);
}

#[test]
fn impossible_random_boards_are_refused() {
    let crowded = WinnableBoards::new(&blank(10), usize::MAX, 1).unwrap_err();
    assert_eq!(crowded, SnakesError::NoRoom { jumps: usize::MAX, free_cells: 9 });
    let one_by_one = blank(10).to_builder().die(Die::fair(1).unwrap()).build().unwrap();
    let hopeless = WinnableBoards::new(&one_by_one, 0, 1);
    assert!(matches!(hopeless, Err(SnakesError::NoWinnableBoard { .. })));
}

#[test]
fn the_tuner_reaches_feasible_means() {
    let classic = SnakesBoard::classic();
    for (seed, mean) in [8.0, 20.0, 39.0, 75.0, 300.0].into_iter().enumerate() {
        let tuner = Tuner::new(&classic, mean).keep([1, 87]);
        let tuned = tuner.search(seed as u64).unwrap();
        assert_close(tuned.mean, hitting_time(&tuned.board).unwrap(), mean);
        assert!((tuned.mean - mean).abs() <= 0.1);
        let jumps = tuned.board.jumps();
        assert!(jumps.contains(&(1, 38)) && jumps.contains(&(87, 24)));
        assert_eq!(tuned.board.rules_in_words(), classic.rules_in_words());
        assert_eq!(tuner.search(seed as u64).unwrap(), tuned);
    }
}

#[test]
fn the_tuner_meets_a_mean_and_a_spread_for_several_players() {
    let base = blank(60).to_builder().roll_again_on([6]).build().unwrap();
    let tuned = Tuner::new(&base, 12.0).spread(5.0).players(3).add_jumps(5, 5).search(9).unwrap();
    let race = Race::new(&tuned.board, 3).unwrap();
    assert!((race.rounds().mean() - 12.0).abs() <= 0.1);
    assert!((race.rounds().variance().sqrt() - 5.0).abs() <= 0.1);
}

#[test]
fn the_tuner_mends_a_board_with_a_trap() {
    let board = SnakesBoard::classic().to_builder().die("2d6".parse().unwrap()).build().unwrap();
    let tuned = Tuner::new(&board, 40.0).search(0).unwrap();
    assert!((hitting_time(&tuned.board).unwrap() - 40.0).abs() <= 0.1);
}

#[test]
fn a_missed_target_comes_with_the_closest_board() {
    let classic = SnakesBoard::classic();
    let missed = Tuner::new(&classic, 0.5).budget(200).search(0);
    let Err(SnakesError::TargetMissed { closest }) = missed else { panic!("{missed:?}") };
    assert!(closest.mean < 20.0 && closest.spread > 0.0);
    assert!(Tuner::new(&blank(30), 50.0).search(0).is_err(), "there is no jump to move");
}

#[test]
fn bad_searches_are_refused() {
    let tuner = |mean| Tuner::new(&SnakesBoard::classic(), mean);
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        for tuner in [tuner(bad), tuner(30.0).spread(bad), tuner(30.0).tolerance(bad)] {
            assert!(matches!(tuner.search(0), Err(SnakesError::BadTarget { .. })));
        }
    }
    assert_eq!(tuner(30.0).keep([2]).search(0), Err(SnakesError::NoJump { cell: 2 }));
    assert_eq!(tuner(30.0).players(0).search(0), Err(SnakesError::NoPlayers));
    assert!(matches!(tuner(30.0).budget(u64::MAX).search(0), Err(SnakesError::TooLarge { .. })));
}
