//! House rules, alone and combined.

use boardmath::markov::MarkovError;
use boardmath::prelude::*;
use boardmath::snakes::{ChainedJumps, ThirdInARow};

use crate::{assert_close, model, snake_pit};

#[test]
fn means_match_exact_fractions_of_the_model() {
    let mut finite = 0;
    for board in model::random_boards(1_500, 1) {
        let mean = model::mean(&board);
        assert_close(hitting_time(&board).unwrap(), mean, &board);
        assert_close(board.turns_left().unwrap()[board.start()], mean, &board);
        finite += usize::from(mean.is_finite());
    }
    assert!((750..1_450).contains(&finite), "{finite} boards are sure to end");
}

#[test]
fn laws_match_the_model() {
    for board in model::random_boards(300, 2) {
        let law = HittingLaw::new(&board).unwrap();
        for (point, expected) in law.steps().zip(model::pmf(&board, 6)) {
            assert_close(point.unwrap().pmf, expected, &board);
        }
    }
}

#[test]
fn small_boards_solved_by_hand() {
    let steady = || SnakesBoard::builder(4, Overshoot::Win).die(Die::fair(1).unwrap());
    let coin = Die::new([(0, 1.0), (1, 1.0)]).unwrap();
    let chain = [(1, 2), (2, 4)];
    for (builder, turns) in [
        (steady(), 4.0),
        (steady().miss_turn_cells([2]), 5.0),
        (steady().start(2).miss_turn_cells([2]), 2.0),
        (steady().roll_again_cells([1, 2]), 2.0),
        (steady().roll_again_on([1]), 1.0),
        (steady().roll_again_on([1]).miss_turn_cells([1]), 3.0),
        (steady().roll_again_on([1]).third_in_a_row(ThirdInARow::EndTurn), 2.0),
        (steady().roll_again_on([1]).third_in_a_row(ThirdInARow::BackToStart), f64::INFINITY),
        (steady().die(coin.clone()), 8.0),
        (steady().die(coin).miss_turn_cells([1]), 9.0),
        (steady().jumps(chain).chained_jumps(ChainedJumps::Follow), 1.0),
        (steady().jumps(chain).chained_jumps(ChainedJumps::Stop), 3.0),
        (steady().start(1).jumps([(1, 4)]), 3.0),
    ] {
        let board = builder.build().unwrap();
        assert_close(hitting_time(&board).unwrap(), turns, &board);
    }
}

#[cfg(feature = "exact")]
#[test]
fn one_roll_again_face_gives_exact_fractions() {
    let sixes = SnakesBoard::classic().to_builder().roll_again_on([6]);
    let classic = [ThirdInARow::Play, ThirdInARow::BackToStart]
        .map(|penalty| sixes.clone().third_in_a_row(penalty).build().unwrap());
    for board in model::random_boards(600, 8).chain(classic) {
        let expected = model::exact_total(&board, |_, played| played.turns);
        assert_eq!(boardmath::markov::exact::hitting_time(&board).unwrap(), expected, "{board:?}");
    }
}

#[test]
fn a_game_of_nothing_but_sixes_keeps_its_chance() {
    let cells = 2_250;
    let board = SnakesBoard::builder(cells, Overshoot::Stay).roll_again_on([6]).build().unwrap();
    let expected = 6_f64.powi(-(cells as i32) / 6);
    assert_close(hitting_cdf(&board, 1).unwrap(), expected, cells);
}

#[test]
fn the_shortest_game_may_be_too_unlikely_for_a_float() {
    let board = SnakesBoard::builder(3_000, Overshoot::Stay).roll_again_on([6]).build().unwrap();
    assert_eq!(HittingLaw::new(&board).unwrap().shortest(), Some(1));
}

#[test]
fn turns_too_long_to_follow_are_refused_but_still_have_a_mean() {
    let board =
        SnakesBoard::builder(300_000, Overshoot::Win).roll_again_on([1, 6]).build().unwrap();
    assert!(matches!(hitting_cdf(&board, 5), Err(MarkovError::TooLarge { .. })));
    // A turn has 1.5 rolls of 3.5 cells.
    assert!((hitting_time(&board).unwrap() - 300_000.0 / 5.25).abs() < 1.0);
}

#[test]
fn long_runs_on_large_and_stiff_boards_give_the_roll_by_roll_mean() {
    let jumps = (1..90).map(|i| (10 * i, if i % 3 == 0 { 10 * i - 9 } else { 10 * i + 3 }));
    let large = SnakesBoard::builder(950, Overshoot::Bounce).jumps(jumps);
    for builder in [large, snake_pit(200).to_builder(), SnakesBoard::classic().to_builder()] {
        for faces in [&[6][..], &[1, 6]] {
            let board = builder.clone().roll_again_on(faces.iter().copied()).build().unwrap();
            let turn_by_turn = Analysis::new(&board).unwrap().hitting_time().unwrap();
            assert_close(turn_by_turn, hitting_time(&board).unwrap(), faces);
        }
    }
}

#[test]
fn every_rule_is_put_into_words() {
    let board = SnakesBoard::builder(30, Overshoot::Bounce)
        .start(1)
        .die("2d6".parse().unwrap())
        .jumps([(3, 9)])
        .chained_jumps(ChainedJumps::Follow)
        .enter_on([7, 2, 12])
        .roll_again_on([12])
        .third_in_a_row(ThirdInARow::BackToStart)
        .roll_again_cells([5, 6])
        .miss_turn_cells(10..24)
        .build()
        .unwrap();
    let expected = [
        "The board has 30 cells, 1 ladder and no snakes.",
        "Players start on cell 1.",
        "They roll 2 fair 6-sided dice and add them.",
        "Cell 30 must be reached exactly: a roll past it bounces back.",
        "A jump that ends on the start of another goes on along it.",
        "From the start, only a roll of 2, 7 or 12 moves.",
        "A roll of 12 gives another roll in the same turn.",
        "The third such roll in a row is not played: it sends the player to the start and ends the turn.",
        "Arriving on cell 5 or 6 gives another roll.",
        "Arriving on cell 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21 or 2 others ends the turn and costs the next.",
    ];
    assert_eq!(board.rules_in_words(), expected);

    let loaded = Die::new([(0, 1.0), (4, 2.5)]).unwrap();
    let board = SnakesBoard::builder(9, Overshoot::Win).die(loaded).build().unwrap();
    assert_eq!(
        board.rules_in_words()[2],
        "They roll a die that shows 0 or 4, with weights 1 and 2.5."
    );
}
