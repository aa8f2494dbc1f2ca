//! Boards through serde.

use boardmath::prelude::*;
use boardmath::snakes::{ChainedJumps, ThirdInARow};
use serde_json::{Value, json};

use crate::model;

/// A board of 20 cells, with `more` keys.
fn read(more: Value) -> Result<SnakesBoard, String> {
    let mut board = json!({"cells": 20, "overshoot": "win"});
    board.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    serde_json::from_value(board).map_err(|error| error.to_string())
}

#[test]
fn every_board_comes_back_as_it_was() {
    for board in model::random_boards(500, 7) {
        let text = serde_json::to_string(&board).unwrap();
        assert_eq!(serde_json::from_str::<SnakesBoard>(&text).unwrap(), board, "{text}");
    }
}

#[test]
fn the_first_version_of_the_format_stays_readable() {
    let saved = json!({
        "version": 1, "cells": 20, "overshoot": "bounce", "start": 1, "die": "2d3",
        "jumps": [[3, 9], [9, 4]], "chained_jumps": "stop", "enter_on": [2, 6],
        "roll_again_on": [6], "third_in_a_row": "back_to_start",
        "roll_again_cells": [5], "miss_turn_cells": [7, 8],
    });
    let board = SnakesBoard::builder(20, Overshoot::Bounce)
        .start(1)
        .die("2d3".parse().unwrap())
        .jumps([(3, 9), (9, 4)])
        .chained_jumps(ChainedJumps::Stop)
        .enter_on([2, 6])
        .roll_again_on([6])
        .third_in_a_row(ThirdInARow::BackToStart)
        .roll_again_cells([5])
        .miss_turn_cells([7, 8])
        .build()
        .unwrap();
    assert_eq!(serde_json::to_value(&board).unwrap(), saved);
    assert_eq!(read(saved), Ok(board));
}

#[test]
fn each_family_rule_has_its_key() {
    let saved = json!({
        "version": 1, "cells": 20, "overshoot": "win", "start": 0, "die": "2d3-1",
        "jumps": [[18, 0]], "roll_again_on_doubles": true, "repeat_move_cells": [4],
        "miss_turns": [[7, 2]], "hold_until_roll": [[9, 1], [9, 5]], "hold_until_relieved": [12],
    });
    let board = SnakesBoard::builder(20, Overshoot::Win)
        .die("2d3-1".parse().unwrap())
        .jumps([(18, 0)])
        .roll_again_on_doubles(true)
        .repeat_move_cells([4])
        .miss_turns([(7, 2)])
        .hold_until_roll([(9, 1), (9, 5)])
        .hold_until_relieved([12])
        .build()
        .unwrap();
    assert_eq!(serde_json::to_value(&board).unwrap(), saved);
    assert_eq!(read(saved), Ok(board));
}

#[test]
fn short_forms_mean_the_same() {
    let weighted = json!({"faces": [1, 2], "weights": [2, 1.0]});
    for (short, long) in [
        (json!({}), json!({"version": 1, "start": 0, "die": "d6", "jumps": []})),
        (json!({"die": 3}), json!({"die": [1, 2, 3]})),
        (json!({"die": [1, 1, 2]}), json!({"die": weighted})),
        (json!({"miss_turns": {"7": 2}}), json!({"miss_turns": [[7, 2]]})),
        (json!({"hold_until_roll": {"9": [1, 5]}}), json!({"hold_until_roll": [[9, 1], [9, 5]]})),
        (json!({"enter_on": 6}), json!({"enter_on": [6]})),
        (json!({"overshoot": "Stay"}), json!({"overshoot": "stay"})),
        (json!({"jumps": [[2, 5]]}), json!({"jumps": [{"from": 2, "to": 5}]})),
        (json!({"jumps": [[2, 5]]}), json!({"jumps": [{"start": 2, "end": 5}]})),
        (json!({"jumps": [[2, 5]]}), json!({"jumps": {"2": 5}})),
        (json!({"jumps": [[2, 5], [9, 3]]}), json!({"snakes": [[9, 3]], "ladders": {"2": 5}})),
        (json!({"jumps": [[2, 5], [9, 3]]}), json!({"chutes": {"9": 3}, "jumps": [[2, 5]]})),
        (
            json!({"cells": 30, "die": [1, 2], "jumps": [[2, 5]], "enter_on": 1}),
            json!({"cells": 30.0, "die": [1.0, 2.0], "jumps": [[2.0, 5.0]], "enter_on": 1.0}),
        ),
    ] {
        assert_eq!(read(short).unwrap(), read(long).unwrap());
    }
}

#[test]
fn mistakes_are_named() {
    for (more, cause) in [
        (json!({"slides": []}), "unknown field `slides`"),
        (json!({"snakes": {"3": 9}}), "the snake from 3 to 9 goes up"),
        (json!({"ladders": [[9, 3]]}), "the ladder from 9 to 3 goes down"),
        (json!({"ladders": {"two": 7}}), "a whole number"),
        (json!({"cells": 20.5}), "a whole number"),
        (json!({"start": -1.0}), "a whole number"),
        (json!({"version": 2}), "format version 2"),
        (json!({"overshoot": "exact"}), "choose from win, stay, bounce"),
        (json!({"jumps": [[20, 3]]}), "cell 20, which is the goal"),
        (json!({"jumps": [[2, 3, 4]]}), "a pair of cells"),
        (json!({"jumps": [{"from": 2, "to": 3, "kind": "ladder"}]}), "a pair of cells"),
        (json!({"die": 0}), "cannot move"),
        (json!({"die": {"faces": [1, 2], "weights": [1]}}), "2 faces but 1 weights"),
        (json!({"die": {"faces": [1], "weights": [1], "sides": 1}}), "a die is"),
        (json!({"enter_on": -1}), "a whole number"),
        (json!({"cells": 4_000_000_000_u32}), "too many cells"),
    ] {
        let message = read(more).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_start_that_a_map_lists_twice_is_refused() {
    let twice = r#"{"cells": 20, "overshoot": "win", "snakes": {"9": 3, "9": 4}}"#;
    let message = serde_json::from_str::<SnakesBoard>(twice).unwrap_err().to_string();
    assert_eq!(message, read(json!({"jumps": [[9, 3], [9, 4]]})).unwrap_err());
}
