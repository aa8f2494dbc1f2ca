//! The boards of the reference data.

use boardmath::arrow::{Geometry, Grid};
use boardmath::prelude::*;
use serde_json::Value;

pub fn entries(key: &str) -> Vec<Value> {
    let data: Value = serde_json::from_str(include_str!("../data/arrow_boards.json")).unwrap();
    data[key].as_array().unwrap().clone()
}

pub fn board<G: Geometry>(entry: &Value) -> Grid<G> {
    let rows = entry["rows"].as_array().unwrap().iter().map(|row| row.as_str().unwrap());
    rows.collect::<Vec<_>>().join("\n").parse().unwrap()
}

fn length(value: &Value) -> Option<usize> {
    value.as_u64().map(|length| length as usize)
}

#[test]
fn lengths_and_counts() {
    for entry in entries("boards") {
        let (flat, torus): (ArrowBoard, TorusBoard) = (board(&entry), board(&entry));
        assert_eq!(flat.length(), length(&entry["length"]), "{entry}");
        assert_eq!(torus.length(), length(&entry["torus_length"]), "{entry}");
        assert_eq!(
            flat.shortest_game_count().unwrap().to_string(),
            entry["shortest_games"].to_string()
        );
        let edges: usize = flat.shape().cells().map(|cell| flat.moves(cell).len()).sum();
        assert_eq!(Some(edges), length(&entry["edges"]), "{entry}");
    }
}

#[test]
fn longest_boards() {
    let listed: Vec<_> = entries("longest").into_iter().filter(|e| e["rows"].is_array()).collect();
    assert_eq!(listed.len(), 10);
    for entry in listed {
        let flat: ArrowBoard = board(&entry);
        let found = if entry["topology"] == "plane" {
            flat.length()
        } else {
            TorusBoard::length(&flat.into_geometry())
        };
        assert_eq!(found, length(&entry["length"]), "{entry}");
    }
}

#[test]
fn a_move_away_from_the_centre_is_found_on_large_boards() {
    for size in [5, 13, 101, 1001] {
        let middle = size / 2;
        let mut board = ArrowBoard::from_fn(size, |_| Direction::N).unwrap();
        board.set([0, 0], Direction::E).unwrap();
        board.set([0, 1], Direction::S).unwrap();
        board.set([middle, 1], Direction::W).unwrap();
        board.set([middle, 0], Direction::E).unwrap();
        let game = vec![[0, 0], [0, 1], [middle, 1], [middle, 0], [middle, middle]];
        assert_eq!(board.shortest_game(), Some(game));
    }
}
