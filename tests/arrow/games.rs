//! Judging games, and the player who moves at random.

use boardmath::arrow::{ArrowError, Grid, Outcome};
use boardmath::prelude::*;

use crate::plain::{self, Cylinder};
use crate::reference;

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

fn assert_close(found: f64, expected: f64) {
    assert!(found == expected || (found / expected - 1.0).abs() < 1e-9, "{found} for {expected}");
}

#[test]
fn the_random_player_of_the_reference_boards() {
    let number = |value: &serde_json::Value| {
        let text = value.as_str().unwrap();
        let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
        numerator.parse::<f64>().unwrap() / denominator.parse::<f64>().unwrap()
    };
    for entry in reference::entries("boards") {
        let board: ArrowBoard = reference::board(&entry);
        assert_close(hitting_probability(&board).unwrap(), number(&entry["random_player"]["wins"]));
        assert_close(hitting_time(&board).unwrap(), number(&entry["random_player"]["mean"]));
    }
}

/// Follows the random player's chances move by move, until next to nothing can still win.
fn check_random_player(board: &impl Board) {
    let shape = board.shape();
    let can_win = board.distances_to_goal();
    let moves: Vec<_> = shape.cells().map(|cell| plain::moves(board, cell)).collect();
    let mut chances = vec![0.0; shape.cell_count()];
    chances[shape.index_of(shape.start())] = 1.0;
    let (mut turn, mut wins, mut turns) = (0.0, 0.0, 0.0);
    while chances.iter().sum::<f64>() > 1e-16 {
        let mut next = vec![0.0; shape.cell_count()];
        for (chance, moves) in chances.iter().zip(&moves) {
            for &to in moves.iter().filter(|&&to| can_win.get(to).is_some()) {
                next[shape.index_of(to)] += chance / moves.len() as f64;
            }
        }
        let won = std::mem::take(&mut next[shape.index_of(shape.goal())]);
        (turn, wins, turns) = (turn + 1.0, wins + won, turns + (turn + 1.0) * won);
        chances = next;
    }
    assert!(wins > 0.0);
    assert_close(hitting_probability(&board.random_player()).unwrap(), wins);
    assert_close(
        Analysis::new(&board.random_player()).unwrap().mean_given_hit().unwrap(),
        turns / wins,
    );
}

#[test]
fn the_random_player_in_every_geometry() {
    for seed in 0..5 {
        check_random_player(&ArrowBoard::solvable(15).unwrap().seeded(seed));
        check_random_player(&CubeBoard::solvable(5).unwrap().seeded(seed));
        check_random_player(&Grid::<Cylinder>::solvable(7).unwrap().seeded(seed));
    }
    let torus = TorusBoard::seeded(7, 0).unwrap();
    check_random_player(&torus.between([5, 1], [0, 3]).unwrap());
}

/// Only the moves that a board lists, without its detail.
fn listed_moves(board: &impl Chain) -> TransitionMatrix {
    let moves =
        |from| board.transitions(from).into_iter().map(move |(to, weight)| (from, to, weight));
    TransitionMatrix::from_weights(board.state_count(), (0..board.state_count()).flat_map(moves))
        .unwrap()
}

fn check_relays(board: &impl Game) {
    assert!(board.detail().is_some());
    let (listed, goal) = (listed_moves(board), (0..).find(|&state| board.is_goal(state)));
    let listed = listed.walk(board.start(), goal).unwrap();
    let [relayed, listed] = [Analysis::new(board).unwrap(), Analysis::new(&listed).unwrap()];
    assert_close(relayed.mean_given_hit().unwrap(), listed.mean_given_hit().unwrap());
    let chances = [relayed, listed].map(|analysis| analysis.hitting_probabilities().unwrap());
    for (&found, &expected) in chances[0].iter().zip(&chances[1]).filter(|(a, b)| a != b) {
        assert_close(found, expected);
    }
}

#[test]
fn large_boards_relay_their_rays_to_the_same_answers() {
    check_relays(&ArrowBoard::solvable(97).unwrap().seeded(1));
    check_relays(&Grid::<Cylinder>::solvable(97).unwrap().seeded(2));
    check_relays(&TorusBoard::seeded(97, 3).unwrap());
}

#[test]
fn a_mean_given_a_win_survives_chances_too_small_for_a_float() {
    let board = ArrowBoard::long(101).unwrap();
    let mean = Analysis::new(&board).unwrap().mean_given_hit().unwrap();
    assert!(mean.is_finite() && Some(mean as usize) >= board.length());
}
