//! An arrow board to solve on paper, and its solution.

use std::collections::HashSet;

use svg::Node;
use svg::node::element::path::Data;
use svg::node::element::{Circle, Group};

use super::grid::{Cell, PALE, arrows, centre, ground, length_in_words, shifted, title};
use crate::arrow::{Between, Board, Geometry};
use crate::plot::draw::{
    DARK, MARGIN, Span, WIDTH, check_cells, fit_board, label, stroked, text_width, through,
};
use crate::plot::{Picture, PlotError};

/// Small boards make narrow pictures, so that their text can still be read with six on a page.
const NARROWEST: f64 = 380.0;
const CELL_WIDTH: f64 = 36.0;

/// Draws a board of two dimensions as a puzzle. It states the rule and the fewest moves, and gives
/// nothing else away. The start is ringed and the goal is a target, so it needs no colour.
///
/// ```
/// use boardmath::{arrow::ShortestGames, plot::arrow_puzzle, prelude::*};
///
/// let board = ArrowBoard::puzzle(7, 12, ShortestGames::One, 42)?;
/// assert!(arrow_puzzle(&board)?.to_string().contains("12 moves"));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the board is past [`MAX_PICTURED_CELLS`](crate::plot::MAX_PICTURED_CELLS).
pub fn arrow_puzzle<B>(board: &B) -> Result<Picture, PlotError>
where
    B: Board<Geometry: Geometry<Cell = Cell>>,
{
    let board = &Between::fixed(board);
    let shape = board.shape();
    check_cells(shape.cell_count())?;
    let cells: Vec<Cell> = shape.cells().filter(|&cell| cell != shape.goal()).collect();
    let drawing = ground(board, &[])
        .add(arrows(board, &cells, DARK))
        .add(ring(shape.start(), 42.0, 4.0))
        .add(ring(shape.goal(), 30.0, 7.0))
        .add(ring(shape.goal(), 7.0, 14.0));
    let edges = match [0, 1].map(B::Geometry::wraps) {
        [false, false] => "",
        [true, true] => " Opposite edges are joined.",
        [true, false] => " The top is joined to the bottom.",
        [false, true] => " The left is joined to the right.",
    };
    let rule = "Go from the ring to the target. Each move follows the arrow you are on, as far as you like.";
    let game = board.shortest_game().unwrap_or_default();
    let title = title::<B::Geometry>("puzzle", board.size());
    Ok(picture(title, &game, drawing, board.size()).with_note(&format!("{rule}{edges}")))
}

/// Draws a shortest game as numbered cells, from 0 on the start. Each points the way to the next.
///
/// ```
/// use boardmath::{plot::arrow_solution, prelude::*};
///
/// let picture = arrow_solution(&ArrowBoard::long(7)?)?.with_title("Solution");
/// assert!(picture.to_string().contains("35 moves"));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`arrow_puzzle`].
pub fn arrow_solution<B>(board: &B) -> Result<Picture, PlotError>
where
    B: Board<Geometry: Geometry<Cell = Cell>>,
{
    let board = &Between::fixed(board);
    check_cells(board.shape().cell_count())?;
    let game = board.shortest_game().unwrap_or_default();
    let played: HashSet<&Cell> = game.iter().collect();
    let others: Vec<Cell> = board.shape().cells().filter(|cell| !played.contains(cell)).collect();

    let mut numbers = Group::new().set("fill", DARK).set("text-anchor", "middle");
    // The last number is the widest.
    let font = (62.0 / text_width(&game.len().to_string(), 1.1)).min(42.0);
    let mut pointers = Data::new();
    for (number, &cell) in game.iter().enumerate() {
        let (x, y) = centre(cell);
        numbers.append(label(&number.to_string(), (x, y + 0.36 * font), font));
        if let Some(arrow) = board.arrow(cell).filter(|_| number + 1 < game.len()) {
            let way = Span::new((x, y), shifted((x, y), arrow.steps(), 0.45));
            let corners = [(13.0, -9.0), (0.0, 0.0), (13.0, 9.0)];
            let corners = corners.map(|(back, across)| way.at(way.length.min(56.0) - back, across));
            pointers = through(pointers, corners).close();
        }
    }
    let drawing = ground(board, &game)
        .add(arrows(board, &others, PALE))
        .add(stroked(pointers, DARK, 2.0).set("fill", DARK))
        .add(numbers.set("font-weight", "bold"));
    Ok(picture(
        title::<B::Geometry>("puzzle", board.size()) + ", solved",
        &game,
        drawing,
        board.size(),
    ))
}

fn ring(cell: Cell, radius: f64, width: f64) -> Circle {
    let (x, y) = centre(cell);
    let circle = Circle::new().set("cx", x).set("cy", y).set("r", radius);
    circle.set("fill", "none").set("stroke", DARK).set("stroke-width", width)
}

fn picture(title: String, game: &[Cell], drawing: Group, size: usize) -> Picture {
    let width = (CELL_WIDTH * size as f64).clamp(NARROWEST, WIDTH);
    let (drawing, (_, height)) = fit_board(drawing, [size; 2], width);
    Picture::new(title, length_in_words(game), &drawing, (width, height + MARGIN))
}
