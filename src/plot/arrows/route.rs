//! An arrow board with a shortest game as arcs.

use std::collections::HashSet;
use std::mem::take;

use svg::Node;
use svg::node::element::Group;
use svg::node::element::path::Data;

use super::grid::{Cell, PALE, VISITED, arrows, centre, ground, length_in_words, shifted, title};
use crate::arrow::{Between, Board, Geometry};
use crate::plot::draw::{
    CELL, DARK, GOAL, ORANGE, START, Span, WIDTH, check_cells, fit_board, label, stroked, through,
    tidy,
};
use crate::plot::legend::Legend;
use crate::plot::{Picture, PlotError};

/// The largest size at which the moves' numbers can still be read.
const LARGEST_NUMBERED: usize = 25;

const REACHED: &str = "#6f7885";

/// Draws a board of two dimensions, plane or torus, with one of its shortest games if it has any.
/// Arrows that play cannot reach are pale, and moves that run over an edge are dashed. A long game is
/// easier to follow in an [`arrow_solution`](super::arrow_solution).
///
/// ```
/// use boardmath::{plot::arrow_board, prelude::*};
///
/// let board: ArrowBoard = "E SE E\nE E SW\nN E W".parse()?;
/// assert!(arrow_board(&board)?.to_string().contains("7 moves"));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the board is past [`MAX_PICTURED_CELLS`](crate::plot::MAX_PICTURED_CELLS).
pub fn arrow_board<B>(board: &B) -> Result<Picture, PlotError>
where
    B: Board<Geometry: Geometry<Cell = Cell>>,
{
    let board = &Between::fixed(board);
    let (shape, size) = (board.shape(), board.size());
    check_cells(shape.cell_count())?;
    let game = board.shortest_game().unwrap_or_default();
    let distances = board.distances_from_start();
    let played: HashSet<&Cell> = game.iter().collect();
    let others = shape.cells().filter(|cell| !played.contains(cell));
    let (reached, unreached): (Vec<Cell>, Vec<Cell>) =
        others.partition(|&cell| distances.get(cell).is_some());

    let mut drawing = ground(board, &game);
    for (cells, colour) in [(&unreached, PALE), (&reached, REACHED), (&game, DARK)] {
        drawing.append(arrows(board, cells, colour));
    }
    drawing.append(route(board, &game));
    if size <= LARGEST_NUMBERED {
        drawing.append(move_numbers(&game, size));
    }
    let (drawing, extent) = fit_board(drawing, [size; 2], WIDTH);

    let mut legend = Legend::below(extent);
    legend.swatch(START, "start");
    legend.swatch(GOAL, "goal");
    if game.len() > 2 {
        legend.swatch(VISITED, "on the way");
    }
    if !unreached.is_empty() {
        legend.note("pale arrows are out of reach");
    }
    let (legend, extent) = legend.finish();

    let body = Group::new().add(drawing).add(legend);
    Ok(Picture::new(title::<B::Geometry>("board", size), length_in_words(&game), &body, extent))
}

/// The game as arcs. Each bows to its own left, so a move and its way back do not overlap. A move
/// that runs over an edge is dashed.
fn route<B: Board<Geometry: Geometry<Cell = Cell>>>(board: &B, game: &[Cell]) -> Group {
    // Two pixels wide, or less where there are many moves.
    let pixels = if game.len() <= 50 { 2.2 } else { 1.2 };
    let width = (pixels * CELL * board.size() as f64 / WIDTH).max(3.0);
    let (mut direct, mut wrapping, mut heads) = (Data::new(), Data::new(), Data::new());
    for pair in game.windows(2) {
        let pieces = pieces(board, pair[0], pair[1]);
        let arcs = if pieces.len() == 1 { &mut direct } else { &mut wrapping };
        for (index, piece) in pieces.iter().enumerate() {
            let (is_first, is_last) = (index == 0, index + 1 == pieces.len());
            // The ends stay clear of the cells' own arrows.
            let start = if is_first { 32.0 } else { 0.0 };
            let end = piece.length - if is_last { 32.0 } else { 0.0 };
            let bow = if end - start > CELL { -60.0 } else { -8.0 };
            let (control, tip) = (piece.at((start + end) / 2.0, bow), piece.at(end, 0.0));
            *arcs = take(arcs).move_to(piece.at(start, 0.0)).quadratic_curve_to((control, tip));
            if is_last {
                let back = Span::new(tip, control);
                let barbs = [-1.6, 1.6].map(|side| back.at(3.6 * width, side * width));
                heads = through(heads, [barbs[0], tip, barbs[1]]).close();
            }
        }
    }
    let colour = format!("#{ORANGE:x}");
    Group::new()
        .set("opacity", 0.85)
        .add(stroked(direct, &colour, width))
        .add(stroked(wrapping, &colour, width).set("stroke-dasharray", tidy(3.0 * width)))
        .add(stroked(heads, &colour, width / 2.0).set("fill", colour))
}

/// A move's straight stretches: more than one if it runs over an edge that wraps.
fn pieces<B: Board<Geometry: Geometry<Cell = Cell>>>(board: &B, from: Cell, to: Cell) -> Vec<Span> {
    let Some(steps) = board.arrow(from).map(|arrow| arrow.steps()) else { return Vec::new() };
    let (mut pieces, mut start, mut last) = (Vec::new(), centre(from), centre(from));
    for cell in board.moves(from) {
        if centre(cell) != shifted(last, steps, 1.0) {
            pieces.push(Span::new(start, shifted(last, steps, 0.5)));
            start = shifted(centre(cell), steps, -0.5);
        }
        last = centre(cell);
        if cell == to {
            pieces.push(Span::new(start, last));
            break;
        }
    }
    pieces
}

fn move_numbers(game: &[Cell], size: usize) -> Group {
    let font = (14.0 + 1.2 * size as f64).min(34.0);
    let numbers = game.iter().enumerate().skip(1).map(|(number, &cell)| {
        let (x, y) = centre(cell);
        label(&number.to_string(), (x - 45.0, y - 48.0 + font), font)
    });
    let numbers = numbers.fold(Group::new().set("font-weight", "bold"), Group::add);
    let halos = numbers.clone().set("stroke", VISITED).set("stroke-width", font / 4.0);
    Group::new().add(halos.set("stroke-linejoin", "round")).add(numbers.set("fill", "#8f3a08"))
}
