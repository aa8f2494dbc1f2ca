//! The cells and the arrows that every picture of an arrow board has.

use svg::Node;
use svg::node::element::path::Data;
use svg::node::element::{Group, Path};

use crate::arrow::{Board, Geometry};
use crate::plot::draw::{
    CELL, GOAL, PAPER, Point, START, Span, counted, rectangle, stroked, through, tile,
};

/// The largest size at which the lines between cells can still be seen.
const LARGEST_RULED: usize = 101;

pub(super) const VISITED: &str = "#fdd9ae";
pub(super) const PALE: &str = "#ccd0d6";

pub(super) type Cell = [usize; 2];

/// The empty board, with the start, the goal and the cells of a `game` in their colours.
pub(super) fn ground<B: Board<Geometry: Geometry<Cell = Cell>>>(board: &B, game: &[Cell]) -> Group {
    let (shape, side) = (board.shape(), CELL * board.size() as f64);
    let mut ground = Group::new().add(rectangle((0.0, 0.0), side, side, PAPER));
    let visited = game.iter().map(|&cell| (cell, VISITED));
    for (cell, fill) in visited.chain([(shape.start(), START), (shape.goal(), GOAL)]) {
        ground.append(tile(centre(cell), fill));
    }
    ground.add(rules(board.size()))
}

/// Such as "A torus board of size 7".
pub(super) fn title<G: Geometry>(noun: &str, size: usize) -> String {
    let kind = match [0, 1].map(G::wraps) {
        [false, false] => "An arrow",
        [true, true] => "A torus",
        _ => "A cylinder",
    };
    format!("{kind} {noun} of size {size}")
}

pub(super) fn length_in_words(shortest_game: &[Cell]) -> String {
    match shortest_game.len() {
        0 => "No game reaches the goal".to_owned(),
        cells => format!("The shortest game takes {}", counted(cells - 1, "move")),
    }
}

pub(super) fn centre([row, column]: Cell) -> Point {
    (CELL * (column as f64 + 0.5), CELL * (row as f64 + 0.5))
}

/// The point `cells` steps of a direction away.
pub(super) fn shifted((x, y): Point, [rows, columns]: [i8; 2], cells: f64) -> Point {
    (x + cells * CELL * f64::from(columns), y + cells * CELL * f64::from(rows))
}

fn rules(size: usize) -> Path {
    let side = CELL * size as f64;
    let lines = (0..=size).step_by(if size <= LARGEST_RULED { 1 } else { size });
    let data = lines.map(|line| CELL * line as f64).fold(Data::new(), |data, at| {
        through(through(data, [(at, 0.0), (at, side)]), [(0.0, at), (side, at)])
    });
    stroked(data, "#9aa5b1", (side / 700.0).clamp(1.6, 5.0))
}

pub(super) fn arrows<B: Board<Geometry: Geometry<Cell = Cell>>>(
    board: &B,
    cells: &[Cell],
    colour: &str,
) -> Path {
    // Bolder where the cells are small.
    let (reach, width) = if board.size() <= 15 { (19.0, 5.0) } else { (27.0, 9.0) };
    let mut data = Data::new();
    for &cell in cells {
        let Some(arrow) = board.arrow(cell) else { continue };
        let span = Span::new(centre(cell), shifted(centre(cell), arrow.steps(), 1.0));
        let at = |along: f64, across: f64| {
            let (x, y) = span.at(along * reach, across * reach);
            (x.round(), y.round())
        };
        data = through(data, [at(-1.0, 0.0), at(1.0, 0.0)]);
        data = through(data, [at(0.3, -0.6), at(1.0, 0.0), at(0.3, 0.6)]);
    }
    stroked(data, colour, width)
}
