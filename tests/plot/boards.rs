use boardmath::plot::{MAX_PICTURED_CELLS, PlotError, Shading, arrow_board, race_board};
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
    assert!(matches!(arrow_board(&arrows), Err(PlotError::TooLarge { .. })));
}
