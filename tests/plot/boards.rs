use boardmath::arrow::ShortestGames;
use boardmath::plot::{
    MAX_PICTURED_CELLS, PlotError, Shading, arrow_board, arrow_puzzle, arrow_solution, race_board,
    race_board_in_columns,
};
use boardmath::prelude::*;

use crate::support::{Label, find, labels};

/// The row from the top and the column of the cell that a label lies in.
fn place(label: &Label) -> [usize; 2] {
    [label.y, label.x].map(|coordinate| (coordinate / 100.0) as usize)
}

#[test]
fn a_race_board_winds_up_from_the_bottom_left() {
    let labels = labels(&race_board(&SnakesBoard::classic(), Shading::TurnsLeft).unwrap());
    for (text, expected) in [("1", [9, 0]), ("10", [9, 9]), ("11", [8, 9]), ("100", [0, 0])] {
        assert_eq!(place(find(&labels, text)), expected, "{text}");
    }
    // From 99, only a 1 finishes.
    assert_eq!(place(find(&labels, "6.00")), place(find(&labels, "99")));
}

#[test]
fn a_board_to_play_on_explains_its_cells_in_any_number_of_columns() {
    let board = SnakesBoard::builder(30, Overshoot::Win).jumps([(29, 0)]).roll_again_cells([3]);
    let board = board.miss_turns([(8, 3)]).hold_until_roll([(11, 1), (11, 6)]);
    let board = board.repeat_move_cells([14]).hold_until_relieved([17]).build().unwrap();
    for (columns, finish) in [(1, [0, 0]), (4, [0, 2]), (30, [0, 29]), (usize::MAX, [0, 29])] {
        let labels = labels(&race_board_in_columns(&board, Shading::Plain, columns).unwrap());
        let place_of = |text| place(find(&labels, text));
        assert_eq!(place_of("FINISH"), finish);
        assert_eq!(place_of("START"), [place_of("1")[0] + 1, 0]);
        for (cell, words) in [
            ("3", "again"),
            ("8", "3 turns"),
            ("11", "1 or 6"),
            ("14", "far again"),
            ("17", "a player"),
        ] {
            assert_eq!(place_of(words), place_of(cell), "{words}");
        }
        let text = labels.iter().map(|label| &label.text[..]).collect::<Vec<_>>().join(" ");
        assert!(board.rules_in_words()[1..].iter().all(|rule| text.contains(rule)), "{text}");
    }
    let shaded = labels(&race_board(&board, Shading::Visits).unwrap());
    assert_eq!(place(find(&shaded, "8×")), [3, 4]);
    find(&shaded, "× miss turns");
    assert!(matches!(race_board_in_columns(&board, Shading::Plain, 0), Err(PlotError::NoColumns)));
}

#[test]
fn a_puzzle_hides_the_game_that_its_solution_numbers() {
    let board = ArrowBoard::puzzle(9, 40, ShortestGames::One, 1).unwrap();
    let solution = labels(&arrow_solution(&board).unwrap());
    for (number, cell) in board.shortest_game().unwrap().into_iter().enumerate() {
        assert_eq!(place(find(&solution, &number.to_string())), cell);
    }
    // Only the path of the arrows tells two puzzles of one length apart.
    let other = ArrowBoard::puzzle(9, 40, ShortestGames::One, 2).unwrap();
    let [first, second] = [&board, &other].map(|board| arrow_puzzle(board).unwrap().to_string());
    assert_eq!(first.lines().count(), second.lines().count());
    assert_eq!(first.lines().zip(second.lines()).filter(|(a, b)| a != b).count(), 1);
}

#[test]
fn a_trap_is_shown_as_infinite() {
    let board = SnakesBoard::classic().to_builder().die("2d6".parse().unwrap()).build().unwrap();
    let labels = labels(&race_board(&board, Shading::Visits).unwrap());
    assert_eq!(place(find(&labels, "∞")), place(find(&labels, "99")));
}

#[test]
fn race_boards_of_any_shape_are_drawn() {
    for cells in (1..40).chain([101, 397, 901]) {
        let jumps = [(2, cells), (cells - 1, 1)].into_iter().filter(|_| cells > 4);
        let board = SnakesBoard::builder(cells, Overshoot::Stay).jumps(jumps).build().unwrap();
        for shading in [Shading::Plain, Shading::Visits, Shading::TurnsLeft] {
            let labels = labels(&race_board(&board, shading).unwrap());
            assert!(labels[1].text.starts_with(&format!("{cells} cell")));
        }
    }
}

#[test]
fn the_moves_of_a_shortest_game_are_numbered() {
    for seed in 0..30 {
        let board = TorusBoard::seeded(5, seed).unwrap();
        let labels = labels(&arrow_board(&board).unwrap());
        for (number, &cell) in board.shortest_game().iter().flatten().enumerate().skip(1) {
            assert_eq!(place(find(&labels, &number.to_string())), cell);
        }
    }
    let stuck: ArrowBoard = "N N N\nN N N\nN N N".parse().unwrap();
    find(&labels(&arrow_board(&stuck).unwrap()), "No game reaches the goal");
}

#[test]
fn boards_past_the_limit_are_refused() {
    let race = SnakesBoard::builder(MAX_PICTURED_CELLS + 1, Overshoot::Win).build().unwrap();
    assert!(matches!(race_board(&race, Shading::Plain), Err(PlotError::TooLarge { .. })));
    let arrows = ArrowBoard::seeded(1001, 1).unwrap();
    for draw in [arrow_board, arrow_puzzle, arrow_solution] {
        assert!(matches!(draw(&arrows), Err(PlotError::TooLarge { .. })));
    }
}
