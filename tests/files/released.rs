//! Files that version 0.1.0 saved, which every later one must open.

use boardmath::io::{read_arrow_board, read_chain, read_jumps, read_race_board, read_tally};
use boardmath::prelude::*;

use crate::support::{is_close, names, time};

fn saved(name: &str) -> String {
    format!("tests/data/0.1.0/{name}")
}

#[test]
fn race_boards_open() {
    for name in ["board.toml", "board.json"] {
        let board = read_race_board(saved(name)).unwrap();
        assert!(is_close(hitting_time(&board).unwrap(), 55.84909298358384), "{name}");
    }
    let two_dice = read_race_board(saved("two-dice.toml")).unwrap();
    assert!(is_close(hitting_probability(&two_dice).unwrap(), 0.6390667261822661));
    assert_eq!(read_jumps(saved("jumps.csv")).unwrap(), [(4, 14), (16, 6)]);
}

#[test]
fn tallies_open_with_a_large_seed_as_a_number() {
    let tally = survey::<TorusBoard>(21, 5000, u64::MAX - 58).unwrap();
    for name in ["tally.toml", "tally.json"] {
        assert_eq!(read_tally(saved(name)).unwrap(), tally, "{name}");
    }
}

#[test]
fn arrow_boards_open() {
    assert_eq!(ArrowBoard::seeded(9, 3).unwrap(), read_arrow_board(saved("arrows.txt")).unwrap());
    assert_eq!(CubeBoard::seeded(3, 3).unwrap(), read_arrow_board(saved("cube.txt")).unwrap());
}

#[test]
fn chains_open() {
    for name in ["matrix.csv", "matrix.mtx"] {
        let chain = read_chain(saved(name)).unwrap();
        assert!(is_close(time(&chain, "0", "2"), 110.0 / 13.0), "{name}");
    }
    let rates = read_chain(saved("rates.csv")).unwrap();
    assert_eq!(names(&rates), ["up", "=slow", "down, hard"]);
    assert!(is_close(time(&rates, "up", "down, hard"), 42.0));
}
