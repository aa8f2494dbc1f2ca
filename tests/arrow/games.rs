//! Judging games, and the player who moves at random.

use boardmath::arrow::{ArrowError, Outcome};
use boardmath::prelude::*;

#[test]
fn the_first_illegal_move_is_named() {
    let board: ArrowBoard = "E SE E\nE E SW\nN E W".parse().unwrap();
    let wrong_start = Err(ArrowError::WrongStart { start: vec![0, 0] });
    assert_eq!(board.play(&[]), wrong_start);
    assert_eq!(board.play(&[[0, 1]]), wrong_start);
    assert_eq!(board.play(&[[0, 0]]), Ok(Outcome::Unfinished));
    assert_eq!(board.play(&[[0, 0], [0, 2]]), Ok(Outcome::Lost));

    let illegal = |turn, from: [usize; 2], to: [usize; 2]| {
        Err(ArrowError::IllegalMove { turn, from: from.to_vec(), to: to.to_vec() })
    };
    assert_eq!(board.play(&[[0, 0], [0, 1], [1, 1], [9, 9]]), illegal(2, [0, 1], [1, 1]));
    assert_eq!(board.play(&[[0, 0], [0, 0]]), illegal(1, [0, 0], [0, 0]));
    assert_eq!(board.play(&[[0, 0], [0, 3]]), illegal(1, [0, 0], [0, 3]));

    let mut game = board.shortest_game().unwrap();
    game.push([1, 2]);
    assert_eq!(board.play(&game), Err(ArrowError::MoveAfterWin { turn: 8 }));
}

#[test]
fn a_game_that_starts_on_its_goal_is_won() {
    let board = ArrowBoard::seeded(5, 0).unwrap();
    let game = board.between([3, 1], [3, 1]).unwrap();
    assert_eq!(game.length(), Some(0));
    assert_eq!(game.shortest_game(), Some(vec![[3, 1]]));
    assert_eq!(game.play(&[[3, 1]]), Ok(Outcome::Won));
}
