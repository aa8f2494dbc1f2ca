//! A race board with its snakes and ladders.

use svg::Node;
use svg::node::element::Group;

use super::draw::{
    CELL, DARK, PAPER, Point, Span, check_cells, counted, figure, fit_board, label, text_width,
    tile,
};
use super::jumps::{self, LADDER, SNAKE};
use super::legend::Legend;
use super::{Picture, PlotError};
use crate::snakes::SnakesBoard;

/// The most cells on which each cell's figure, and its number, can still be read.
const MOST_WITH_FIGURES: usize = 144;
const MOST_WITH_NUMBERS: usize = 900;
/// The most jumps that are drawn in full.
const MOST_DRAWN_JUMPS: usize = 80;

const CHEQUER: &str = "#e6edf2";
const JUMP_CELL: &str = "#dedbd8";
const ENDLESS: &str = "#c9a7dc";

/// What the colour of a race board's cells shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shading {
    /// Nothing: the board is chequered.
    Plain,
    /// How many rolls a player makes from the cell in a game, on average.
    Visits,
    /// The mean number of turns from the cell to the goal.
    TurnsLeft,
}

/// Draws a race board, winding up from the bottom left as printed boards do.
///
/// A large board loses its cells' figures first, then their numbers, and its jumps become lines.
///
/// ```
/// use boardmath::plot::{Shading, race_board};
/// use boardmath::prelude::*;
///
/// let picture = race_board(&SnakesBoard::classic(), Shading::TurnsLeft)?;
/// assert!(picture.to_string().contains("9 ladders and 10 snakes"));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the board is past [`MAX_PICTURED_CELLS`](super::MAX_PICTURED_CELLS), or the figures for its
/// shading cannot be computed.
pub fn race_board(board: &SnakesBoard, shading: Shading) -> Result<Picture, PlotError> {
    check_cells(board.cells())?;
    let track = Track::new(board.cells());
    let shades = Shades::new(board, shading)?;

    let mut drawing = Group::new().add(tiles(track, shades.as_ref())).add(jumps(board, track));
    if track.cells <= MOST_WITH_NUMBERS {
        drawing.append(lettering(board, track, shades.as_ref()));
    }
    let (drawing, size) = fit_board(drawing, track.columns, track.rows);
    let (legend, size) = legend(board, shades.as_ref(), size).finish();

    let title = match shading {
        Shading::Plain => "Snakes & Ladders",
        Shading::Visits => "Mean visits to each cell in a game",
        Shading::TurnsLeft => "Mean turns left from each cell",
    };
    let ladders = board.jumps().iter().filter(|(from, to)| from < to).count();
    let subtitle = format!(
        "{}, {} and {}",
        counted(track.cells, "cell"),
        counted(ladders, "ladder"),
        counted(board.jumps().len() - ladders, "snake"),
    );
    Ok(Picture::new(title.into(), subtitle, &Group::new().add(drawing).add(legend), size))
}

/// Where the cells lie.
#[derive(Clone, Copy)]
struct Track {
    cells: usize,
    columns: usize,
    rows: usize,
}

impl Track {
    fn new(cells: usize) -> Self {
        // Full rows, if they leave the board near enough to a square.
        let side = (cells - 1).isqrt() + 1;
        let columns = (side..=side * 3 / 2).find(|&n| cells.is_multiple_of(n)).unwrap_or(side);
        Self { cells, columns, rows: cells.div_ceil(columns) }
    }

    fn centre(self, cell: usize) -> Point {
        let (row, place) = ((cell - 1) / self.columns, (cell - 1) % self.columns);
        let column = if row % 2 == 0 { place } else { self.columns - 1 - place };
        (CELL * (column as f64 + 0.5), CELL * ((self.rows - row) as f64 - 0.5))
    }

    /// Jumps join points a little off the centre, which keeps them clear of the lettering.
    fn span(self, from: usize, to: usize) -> Span {
        let anchor = |(x, y): Point| (x + 0.14 * CELL, y + 0.03 * CELL);
        Span::new(anchor(self.centre(from)), anchor(self.centre(to)))
    }
}

/// A figure for each cell on which a player can rest, and the range of the colour scale.
struct Shades {
    figures: Vec<Option<f64>>,
    low: f64,
    high: f64,
    /// Whether a few figures lie above `high`.
    is_capped: bool,
}

impl Shades {
    fn new(board: &SnakesBoard, shading: Shading) -> Result<Option<Self>, PlotError> {
        let values = match shading {
            Shading::Plain => return Ok(None),
            Shading::Visits => board.visits()?,
            Shading::TurnsLeft => board.turns_left()?,
        };
        let mut figures: Vec<_> = values.into_iter().map(Some).collect();
        for &(from, _) in board.jumps().iter().filter(|jump| jump.0 != board.start()) {
            figures[from] = None;
        }
        let mut finite: Vec<f64> = figures[1..].iter().flatten().copied().collect();
        finite.retain(|value| value.is_finite());
        finite.sort_by(f64::total_cmp);
        // Players wait near the goal, and those few cells would leave all others one colour.
        let outliers = if shading == Shading::Visits { finite.len() / 40 } else { 0 };
        let low = finite.first().copied().unwrap_or(0.0);
        let high = finite.iter().rev().nth(outliers).copied().unwrap_or(0.0);
        Ok(Some(Self { figures, low, high, is_capped: finite.last() > Some(&high) }))
    }

    fn fill(&self, cell: usize) -> String {
        match self.figures[cell] {
            None => JUMP_CELL.into(),
            Some(f64::INFINITY) => ENDLESS.into(),
            Some(value) if value <= self.low => shade(0.0),
            Some(value) => shade(((value - self.low) / (self.high - self.low)).min(1.0)),
        }
    }
}

/// The light part of the scale only, on which dark lettering and both kinds of jump stand out.
fn shade(share: f64) -> String {
    format!("#{:x}", colorous::GREEN_BLUE.eval_continuous(0.02 + 0.6 * share))
}

fn tiles(track: Track, shades: Option<&Shades>) -> Group {
    let mut tiles = Group::new();
    if track.cells <= MOST_WITH_NUMBERS {
        tiles = tiles.set("stroke", "#9aa5b1").set("stroke-width", 1.5);
    } else {
        tiles = tiles.set("shape-rendering", "crispEdges");
    }
    for cell in 1..=track.cells {
        let chequered = || [CHEQUER, PAPER][cell % 2].to_owned();
        let fill = shades.map_or_else(chequered, |shades| shades.fill(cell));
        tiles.append(tile(track.centre(cell), &fill));
    }
    tiles
}

fn is_crowded(board: &SnakesBoard) -> bool {
    board.cells() > MOST_WITH_NUMBERS || board.jumps().len() > MOST_DRAWN_JUMPS
}

fn jumps(board: &SnakesBoard, track: Track) -> Group {
    let spans = |climbs: bool| -> Vec<Span> {
        let jumps = board.jumps().iter().filter(|(from, to)| (from < to) == climbs);
        jumps.map(|&(from, to)| track.span(from, to)).collect()
    };
    let (ladders, snakes) = (spans(true), spans(false));
    if is_crowded(board) {
        let plain = |spans, colour| jumps::plain(spans, colour, track.columns);
        return Group::new().add(plain(&ladders, LADDER)).add(plain(&snakes, SNAKE));
    }
    let drawn = ladders.into_iter().map(jumps::ladder).chain(snakes.into_iter().map(jumps::snake));
    drawn.fold(Group::new(), Group::add)
}

/// Each cell's number, figure and rule, over a halo that parts them from the jumps.
fn lettering(board: &SnakesBoard, track: Track, shades: Option<&Shades>) -> Group {
    let number_size = if track.cells <= MOST_WITH_FIGURES { 23.0 } else { 31.0 };
    let (mut halos, mut letters) = (Group::new(), Group::new().set("fill", DARK));
    for cell in 1..=track.cells {
        let (x, y) = track.centre(cell);
        let number = format!("{cell}{}", rule_mark(board, cell).unwrap_or_default());
        let number = label(&number, (x - 44.0, y - 48.0 + number_size), number_size);
        let mut texts = vec![number.set("font-weight", "bold")];
        if track.cells <= MOST_WITH_FIGURES
            && let Some(text) = shades.and_then(|shades| shades.figures[cell]).map(figure)
        {
            let size = (88.0 / text_width(&text, 1.0)).min(21.0);
            texts.push(label(&text, (x - 44.0, y + 43.0), size));
        }
        let halo = shades.map_or_else(|| PAPER.into(), |shades| shades.fill(cell));
        for text in texts {
            halos.append(text.clone().set("stroke", halo.as_str()));
            letters.append(text);
        }
    }
    Group::new().add(halos.set("stroke-width", 5).set("stroke-linejoin", "round")).add(letters)
}

const ROLL_AGAIN: &str = "+";
const MISS_TURN: &str = "×";

fn rule_mark(board: &SnakesBoard, cell: usize) -> Option<&'static str> {
    let again = board.roll_again_cells().contains(&cell).then_some(ROLL_AGAIN);
    again.or(board.miss_turn_cells().contains(&cell).then_some(MISS_TURN))
}

fn legend(board: &SnakesBoard, shades: Option<&Shades>, size: Point) -> Legend {
    let mut legend = Legend::below(size);
    if let Some(shades) = shades {
        let high = format!("{}{}", if shades.is_capped { "≥ " } else { "" }, figure(shades.high));
        legend.scale(&figure(shades.low), &high, shade);
        if shades.figures.contains(&None) {
            legend.swatch(JUMP_CELL, "a jump starts");
        }
        if shades.figures[1..].contains(&Some(f64::INFINITY)) {
            legend.swatch(ENDLESS, "infinite");
        }
    }
    if is_crowded(board) {
        legend.swatch(LADDER, "ladder");
        legend.swatch(SNAKE, "snake");
    }
    for (cells, mark, rule) in [
        (board.roll_again_cells(), ROLL_AGAIN, "roll again"),
        (board.miss_turn_cells(), MISS_TURN, "miss a turn"),
    ] {
        if !cells.is_empty() && board.cells() <= MOST_WITH_NUMBERS {
            legend.note(&format!("{mark} {rule}"));
        }
    }
    legend
}
