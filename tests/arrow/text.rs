//! Parsing and printing.

use boardmath::arrow::{ArrowError, Flat, Geometry, Grid, Plane, Torus};
use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::seq::IndexedRandom;
use boardmath::rand::{RngExt, SeedableRng};

#[test]
fn every_way_of_typing_a_board_gives_the_same() {
    use Direction as D;
    let clean = ArrowBoard::from_cells(3, [D::E, D::SE, D::E, D::E, D::E, D::SW, D::N, D::E, D::W]);
    for text in [
        "E SE E\nE E SW\nN E W",
        "e,se,e\r\ne,E,Sw\r\nn,e,w\r\n",
        "\u{feff}\nE; SE; E;\n;;;\n\nE;E;SW\n  N\tE \t W  \n\n",
        "→ ↘ →\n→ → ↙\n↑ → ←",
        "→↘→\r→→↙\r↑→←",
        "➡\u{fe0f}↘\u{fe0f}➡\u{fe0f}\n→ E ↙\n⬆\u{a0}e ⬅",
        "East south-east EAST\neast east SouthWest\nnorth east west",
    ] {
        assert_eq!(text.parse(), clean, "{text:?}");
    }
}

#[test]
fn printing_and_parsing_are_inverse() {
    fn check<G: Geometry>(size: usize) {
        let board = Grid::<G>::seeded(size, 1).unwrap();
        assert_eq!(board.to_string().parse().as_ref(), Ok(&board));
        assert_eq!(format!("{board:#}").to_lowercase().parse(), Ok(board));
    }
    check::<Flat<1>>(7);
    check::<Plane>(11);
    check::<Torus>(11);
    check::<Flat<3>>(7);
    check::<Flat<4>>(5);
}

#[test]
fn layout() {
    let board: ArrowBoard = "E SE E\nE E SW\nNW E W".parse().unwrap();
    assert_eq!(format!("{board:#}"), "E  SE E\nE  E  SW\nNW E  W");

    let layers = "DSE U N\nN N N\nN N N\n\nN N N\nN N N\nN N N\n\nN N N\nN N N\nN N u↖";
    let cube: CubeBoard = layers.parse().unwrap();
    assert_eq!(cube.length(), Some(1));
    assert_eq!(cube.arrow([0, 0, 1]).unwrap().steps(), [-1, 0, 0]);
    assert_eq!(cube.arrow([2, 2, 2]).unwrap().steps(), [-1, -1, -1]);
    assert!(cube.to_string().starts_with("DSE U   N\nN   N   N\nN   N   N\n\nN"));
}

#[test]
fn errors_say_where() {
    let error = |text: &str| text.parse::<ArrowBoard>().unwrap_err();
    let unknown = ArrowError::UnknownArrow { line: 3, place: 2, text: "X".into() };
    assert_eq!(error("E E E\r\n\r\nE X E\r\nE E E"), unknown);
    assert_eq!(
        error("E E E\nE E\nE E E"),
        ArrowError::RaggedRow { line: 2, found: 2, expected: 3 }
    );
    assert_eq!(error("E E E\nE E E"), ArrowError::RowCount { size: 3, found: 2, expected: 3 });
    assert_eq!(error(&"→→→→\n".repeat(4)), ArrowError::EvenSize { size: 4 });
    assert_eq!(error("E"), ArrowError::SizeTooSmall { size: 1 });
    assert_eq!(error(" \n,,\n"), ArrowError::NoArrows);
    assert!(matches!(error("ENE\nEEE\nEEE"), ArrowError::UnknownArrow { line: 1, place: 1, .. }));
    assert!(error(&"x".repeat(10_000)).to_string().len() < 200);

    let square = "E E E\nE E E\nE E E".parse::<CubeBoard>();
    assert_eq!(square, Err(ArrowError::RowCount { size: 3, found: 3, expected: 9 }));
}

#[test]
fn jumbled_text_is_a_board_or_an_error() {
    let pieces =
        ["N", "e", "→", "↙", "↔", " ", " ", ",", "\n", "\r", "U", "-", "+", "0", "é", "\u{fe0f}"];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    let mut boards = 0;
    for _ in 0..20_000 {
        let mut text = ["→", "↘", " E ", "\n", "↑", "↑", "↑", "\n", "←", "←", "←"];
        for _ in 0..2 {
            text[rng.random_range(0..11)] = pieces.choose(&mut rng).unwrap();
        }
        assert!(text.concat().parse::<CubeBoard>().is_err());
        if let Ok(board) = text.concat().parse::<ArrowBoard>() {
            assert_eq!(board.to_string().parse(), Ok(board));
            boards += 1;
        }
    }
    assert!(boards > 100);
}
