//! Race boards, arrow boards and tallies.

use boardmath::io::{
    FileError, Problem, read_arrow_board, read_race_board, read_tally, write_arrow_board,
    write_race_board, write_tally,
};
use boardmath::prelude::*;
use boardmath::sampling::Survey;

use crate::support::{Folder, as_people_save, refusal};

const ARROWS: &str = "E SE E\nE E SW\nN E W\n";

fn arrows(content: impl AsRef<[u8]>) -> Result<ArrowBoard, FileError> {
    read_arrow_board(Folder::new().file("board.txt", content))
}

#[test]
fn race_boards_read_back_with_their_rules() {
    let die = Die::new([(0, 0.1), (2, 1.0 / 3.0), (6, 2.5)]).unwrap();
    let builder = SnakesBoard::classic().to_builder().die(die).roll_again_on([6]);
    let board = builder.miss_turn_cells([50]).build().unwrap();
    let folder = Folder::new();
    for name in ["board.toml", "board.JSON"] {
        write_race_board(folder.path(name), &board).unwrap();
        assert_eq!(read_race_board(folder.path(name)).unwrap(), board);

        let text = std::fs::read_to_string(folder.path(name)).unwrap();
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(read_race_board(folder.file(name, from_windows)).unwrap(), board);
    }
    let unknown = refusal(write_race_board(folder.path("board.yaml"), &board)).1;
    assert!(matches!(unknown, Problem::UnknownExtension { .. }));
}

#[test]
fn bad_race_boards_get_their_line_and_cause() {
    for (name, text, line, cause) in [
        (
            "a.toml",
            "cells = 9\novershoot = 'win'\nslides = []\n",
            Some(3),
            "unknown field `slides`",
        ),
        ("a.toml", "cells = 9\novershoot = 'wrap'\n", Some(2), "wrap"),
        ("a.toml", "cells = 9\n", None, "overshoot"),
        ("a.toml", "cells = 9\novershoot = 'win'\njumps = [[2, 70]]\n", None, "70"),
        ("a.json", "{\"cells\": 9,\n\"slides\": []}", Some(2), "unknown field `slides`"),
        ("a.json", "{\"cells\": 9,\n\n", Some(3), "EOF"),
        ("a.json", r#"{"cells": 9, "overshoot": "win", "jumps": [[2, 70]]}"#, None, "70"),
    ] {
        let (found, problem) = refusal(read_race_board(Folder::new().file(name, text)));
        assert_eq!(found, line, "{text}");
        assert!(problem.to_string().contains(cause), "{problem}");
    }
}

#[test]
fn saved_tallies_merge_into_the_whole() {
    let survey = Survey::uniform::<TorusBoard>(5, u64::MAX).unwrap();
    let folder = Folder::new();
    write_tally(folder.path("first.toml"), &survey.run(0..300).unwrap()).unwrap();
    write_tally(folder.path("second.json"), &survey.run(300..1000).unwrap()).unwrap();
    let text = std::fs::read_to_string(folder.path("first.toml")).unwrap();
    assert!(text.contains("seed = \"18446744073709551615\""), "TOML's integers end at 2^63");
    let mut whole = read_tally(folder.path("first.toml")).unwrap();
    whole.merge(&read_tally(folder.path("second.json")).unwrap()).unwrap();
    assert_eq!(whole, survey.run(0..1000).unwrap());
}

#[test]
fn untidy_arrow_boards_read_like_clean_ones() {
    let board: ArrowBoard = ARROWS.parse().unwrap();
    for clean in [ARROWS, "e se e\ne e sw\nn e w\n", "→ ↘ →\n→ → ↙\n↑ → ←\n", "→↘→\n→→↙\n↑→←\n"]
    {
        for saved in as_people_save(clean, ' ') {
            let shown = String::from_utf8_lossy(&saved).into_owned();
            assert_eq!(arrows(saved).expect(&shown), board, "{shown}");
        }
    }
}

#[test]
fn bad_arrow_boards_get_their_line() {
    for (text, line) in [
        ("E SX E\nE E SW\nN E W\n", Some(1)),
        ("Title\n\nE SE E\nE E\nN E W\n", Some(4)),
        ("E,SE,E\n# note\nE,,SW\nN,E,W\n", Some(3)),
        ("E SE E\nE E SW\nN E Q\n", Some(3)),
        ("E SE\nE E\n", None),
    ] {
        assert_eq!(refusal(arrows(text)).0, line, "{text}");
    }
}

#[test]
fn arrow_boards_read_back() {
    let folder = Folder::new();
    let (torus, cube) = (TorusBoard::seeded(7, 1).unwrap(), CubeBoard::seeded(5, 1).unwrap());
    write_arrow_board(folder.path("torus"), &torus).unwrap();
    write_arrow_board(folder.path("cube"), &cube).unwrap();
    assert_eq!(torus, read_arrow_board(folder.path("torus")).unwrap());
    assert_eq!(cube, read_arrow_board(folder.path("cube")).unwrap());
}

#[test]
fn the_boards_of_the_guide_and_the_examples_are_read() {
    let guide = include_str!("../../src/guide/files.md");
    let every_key = guide.split("```").find_map(|block| block.strip_prefix("toml")).unwrap();
    let board = read_race_board(Folder::new().file("guide.toml", every_key)).unwrap();
    assert_eq!((board.jumps().len(), board.miss_turn_cells()), (5, &[50, 75][..]));
    assert_eq!(read_race_board("examples/data/classic.toml").unwrap(), SnakesBoard::classic());
}
