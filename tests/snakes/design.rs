//! The designer's questions, and random boards.

use std::collections::BTreeMap;

use boardmath::prelude::*;
use boardmath::snakes::{SnakesError, ThirdInARow, WinnableBoards};

use crate::{assert_close, blank, model, snake_pit};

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
        // A roll's pips do not say whether it was a double.
        let mut possible = vec![((board.start(), 0), 1)];
        for roll in &game {
            let mut next = Vec::new();
            for (spot, turn) in possible
                .into_iter()
                .filter(|(spot, turn)| (spot.0, *turn) == (roll.from, roll.turn))
            {
                let thrown =
                    model::rolls(&board).into_iter().filter(|(thrown, _)| thrown.0 == roll.face);
                let played = thrown.map(|(thrown, _)| model::play(&board, spot, thrown));
                next.extend(
                    played
                        .filter(|played| played.to.0 == roll.to)
                        .map(|played| (played.to, turn + played.turns)),
                );
            }
            possible = next;
        }
        let wins = possible.iter().any(|(spot, _)| spot.0 == board.cells());
        assert_eq!(wins, shortest.is_some(), "{game:?} on {board:?}");
    }
}

/// A game whose steps are rolls. The state is a spot, and whether the last roll landed on `watched`.
fn rolls_of(board: &SnakesBoard, watched: usize) -> LabelledChain<(model::Spot, bool)> {
    let roll = |&(spot, _): &(model::Spot, bool)| {
        let rolls = model::rolls(board).into_iter().filter(move |_| spot.0 != board.cells());
        rolls.map(move |(roll, weight)| {
            let played = model::play(board, spot, roll);
            ((played.to, played.landings.contains(&watched)), weight)
        })
    };
    LabelledChain::explore(((board.start(), 0), false), 1_000, roll).unwrap()
}

#[test]
fn destinations_and_landing_chances_match_the_model() {
    for board in model::random_boards(150, 11) {
        for cell in 0..=board.cells() {
            let chain = rolls_of(&board, cell);
            let game = chain.walk_until(&((board.start(), 0), false), |state| state.1).unwrap();
            let expected = hitting_probability(&game).unwrap();
            assert_close(board.landing_chance(cell).unwrap(), expected, (cell, &board));
            for (roll, _) in model::rolls(&board).into_iter().filter(|_| cell < board.cells()) {
                let expected = model::play_if(&board, (cell, 0), roll, true).to.0;
                assert_eq!(board.destination(cell, roll.0), expected, "{cell} {roll:?} {board:?}");
            }
        }
        assert!(board.landing_chance(board.cells() + 1).is_err());
    }
}

#[test]
fn effects_among_the_games_that_end_are_those_of_solving_afresh() {
    let two_dice = SnakesBoard::classic().to_builder().die("2d6".parse().unwrap()).build().unwrap();
    let mut with_traps = 0;
    for board in model::random_boards(300, 12).chain([two_dice]) {
        let Ok(mean) = Analysis::new(&board).unwrap().mean_given_hit() else {
            assert!(board.jump_effects_given_end().is_err());
            continue;
        };
        let effects = board.jump_effects_given_end().unwrap();
        for (effect, unconditional) in effects.iter().zip(board.jump_effects().unwrap()) {
            let Ok(without) = board.without_jump(effect.from) else { continue };
            let analysis = Analysis::new(&without).unwrap();
            let expected = analysis.mean_given_hit().unwrap_or(f64::INFINITY);
            assert_close(effect.mean_without, expected, (effect, &board));
            assert_close(mean + effect.change, expected, (effect, &board));
            let ends = analysis.hitting_probability().unwrap();
            assert_close(effect.end_chance_without, ends, (effect, &board));
            assert_close(unconditional.end_chance_without, ends, (effect, &board));
            assert_eq!(without.with_jump(effect.from, effect.to).as_ref(), Ok(&board));
            if board.trap_cells().unwrap().is_empty() {
                assert_close(effect.uses, unconditional.uses, (effect, &board));
            } else {
                with_traps += 1;
            }
        }
    }
    assert!(with_traps > 40, "{with_traps}");

    // Of the first rolls that can win, 1 and 3, one takes the ladder. A 2 falls into the trap.
    let board = SnakesBoard::builder(3, Overshoot::Win).die(Die::fair(3).unwrap()).jumps([(1, 3)]);
    let effects = board.hold_until_relieved([2]).build().unwrap().jump_effects_given_end().unwrap();
    assert_close(effects[0].uses, 0.5, &effects);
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
