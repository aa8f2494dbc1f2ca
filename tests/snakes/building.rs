//! What dice and the builder accept and refuse.

use std::iter::repeat;

use boardmath::prelude::*;
use boardmath::snakes::SnakesError::{self, *};
use boardmath::snakes::{ChainedJumps, MAX_CELLS, MAX_FACE, SnakesBuilder, ThirdInARow};

fn ten() -> SnakesBuilder {
    SnakesBoard::builder(10, Overshoot::Stay)
}

fn is_too_large<T>(result: Result<T, SnakesError>) -> bool {
    matches!(result, Err(TooLarge { .. }))
}

#[test]
fn errors_name_the_cell_and_the_cause() {
    let (again, miss) = ("roll_again_cells", "miss_turn_cells");
    for (builder, error) in [
        (SnakesBoard::builder(0, Overshoot::Win), NoCells),
        (ten().start(10), BadStart { start: 10, cells: 10 }),
        (ten().jumps([(0, 3)]), JumpOffBoard { from: 0, to: 3, cells: 10 }),
        (ten().start(1).jumps([(3, 0)]), JumpOffBoard { from: 3, to: 0, cells: 10 }),
        (ten().jumps([(3, usize::MAX)]), JumpOffBoard { from: 3, to: usize::MAX, cells: 10 }),
        (ten().jumps([(10, 3)]), JumpFromGoal { cell: 10 }),
        (ten().jumps([(3, 3)]), JumpToItself { cell: 3 }),
        (ten().jumps([(3, 5), (3, 1)]), TwoJumps { cell: 3, first: 5, second: 1 }),
        (ten().jumps(repeat((3, 5))), TwoJumps { cell: 3, first: 5, second: 5 }),
        (ten().jumps([(3, 5), (5, 1)]), ChainedJump { from: 3, to: 5 }),
        (SnakesBoard::builder(5, Overshoot::Bounce), BouncePastFirstCell { roll: 6, cells: 5 }),
        (ten().enter_on([7]), NoSuchFace { rule: "enter_on", face: 7 }),
        (ten().roll_again_on([0]), NoSuchFace { rule: "roll_again_on", face: 0 }),
        (ten().third_in_a_row(ThirdInARow::EndTurn), PenaltyWithoutFace),
        (ten().miss_turn_cells([10]), NoSuchCell { rule: miss, cell: 10, cells: 10 }),
        (ten().roll_again_cells([0]), NoSuchCell { rule: again, cell: 0, cells: 10 }),
        (ten().jumps([(3, 5)]).miss_turn_cells([3]), RuleOnJump { rule: miss, cell: 3 }),
        (ten().roll_again_cells([4]).miss_turn_cells([4]), TwoRules { cell: 4 }),
        (ten().die(Die::new([(4, 1.0)]).unwrap()).roll_again_on([4]), EndlessTurn { cell: 9 }),
    ] {
        assert_eq!(builder.build(), Err(error));
    }
}

#[test]
fn a_cycle_of_jumps_is_refused_only_if_followed() {
    let cycle = || ten().jumps([(1, 3), (3, 5), (5, 7), (7, 3)]);
    assert!(cycle().chained_jumps(ChainedJumps::Stop).build().is_ok());
    let followed = cycle().chained_jumps(ChainedJumps::Follow).build();
    assert!(matches!(followed, Err(JumpCycle { cell: 3 | 5 | 7 })));
}

#[test]
fn a_long_chain_of_jumps_is_followed_to_its_end() {
    let jumps = (1..200_000).map(|cell| (cell, cell + 1));
    let builder = SnakesBoard::builder(200_000, Overshoot::Win).jumps(jumps);
    let board = builder.chained_jumps(ChainedJumps::Follow).build().unwrap();
    assert!(board.transitions(0).into_iter().all(|(to, _)| to == 200_000));
}

#[test]
fn input_past_a_limit_is_refused() {
    assert!(is_too_large(SnakesBoard::builder(MAX_CELLS + 1, Overshoot::Win).build()));
    assert!(is_too_large(SnakesBoard::builder(usize::MAX, Overshoot::Win).build()));
    assert!(is_too_large(ten().miss_turn_cells(repeat(3)).build()));
    assert!(is_too_large(Die::fair(usize::MAX)));
    assert!(is_too_large(Die::new([(MAX_FACE + 1, 1.0)])));
    assert!(is_too_large(Die::new(repeat((1, 0.0)))));
    assert!(is_too_large(Die::sum(repeat(Die::fair(1).unwrap()))));
    assert!(is_too_large("99999999d99999999".parse::<Die>()));
    assert!(is_too_large("2d40000".parse::<Die>()));
}

#[test]
fn bad_dice_are_refused() {
    for weight in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(Die::new([(2, weight)]), Err(BadFaceWeight { face: 2, .. })));
    }
    for die in [Die::fair(0), Die::new([]), Die::new([(0, 1.0), (3, 0.0)]), Die::sum([])] {
        assert_eq!(die, Err(DieCannotMove));
    }
    assert_eq!(Die::new([(1, f64::MAX), (2, f64::MAX)]), Err(WeightsOutOfRange));
    assert_eq!(Die::sum(repeat(Die::default())), Err(WeightsOutOfRange));
    for text in ["", "d", "2d", "d6-d4", "two dice", "-1d6"] {
        assert_eq!(text.parse::<Die>(), Err(BadDiceNotation { found: text.into() }));
    }
}

#[test]
fn dice_add_up() {
    let sum: Vec<_> = " D2 + 2d2".parse::<Die>().unwrap().faces().collect();
    assert_eq!(sum, [(3, 1.0), (4, 3.0), (5, 3.0), (6, 1.0)]);
    assert_eq!("6".parse(), Ok(Die::default()));
    assert_eq!(Die::new([(2, 1.0), (1, 1.0), (2, 2.0)]).unwrap().probability(2), 0.75);
}

#[test]
fn states_that_do_not_exist_have_no_moves() {
    let with_rules = ten().miss_turn_cells([2]).roll_again_on([6]).build().unwrap();
    for board in [ten().build().unwrap(), with_rules] {
        for state in [board.cells(), board.state_count(), usize::MAX] {
            assert_eq!(board.transitions(state).into_iter().count(), 0);
        }
    }
}
