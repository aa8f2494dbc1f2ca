//! A race board with its snakes and ladders.

mod jumps;
mod shades;
mod signs;
mod track;

use std::collections::BTreeMap;

pub use shades::Shading;
use svg::Node;
use svg::node::element::{Group, Text};

use self::jumps::{LADDER, SNAKE};
use self::shades::Shades;
use self::signs::Sign;
use self::track::Track;
use super::draw::{
    DARK, PAPER, Point, Span, WIDTH, check_cells, counted, figure, fit_board, fitted, heading, tile,
};
use super::legend::Legend;
use super::{Picture, PlotError};
use crate::snakes::SnakesBoard;

/// The most cells on which each cell's figure or words, and its number, can still be read.
const MOST_WITH_FIGURES: usize = 144;
const MOST_WITH_NUMBERS: usize = 900;
/// The most jumps that are drawn in full.
const MOST_DRAWN_JUMPS: usize = 80;

const CHEQUER: &str = "#e6edf2";

/// Draws a race board, winding up from the bottom left as printed boards do. The start, the finish and
/// the cells with a rule are marked. With [`Shading::Plain`] it is a board to play on, above its rules.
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
    race_board_in_columns(board, shading, board.usual_columns())
}

/// Like [`race_board`], with so many cells in a row.
///
/// ```
/// use boardmath::plot::{Page, Paper, Shading, race_board_in_columns};
/// use boardmath::prelude::*;
///
/// let board = SnakesBoard::builder(40, Overshoot::Win).miss_turns([(13, 2)]).build()?;
/// let picture = race_board_in_columns(&board, Shading::Plain, 5)?.with_note(Meeting::Swap.in_words());
/// assert!(Page::new(Paper::Letter, &[picture]).to_string().contains("2 turns"));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If `columns` is 0, and as [`race_board`].
pub fn race_board_in_columns(
    board: &SnakesBoard,
    shading: Shading,
    columns: usize,
) -> Result<Picture, PlotError> {
    check_cells(board.cells())?;
    if columns == 0 {
        return Err(PlotError::NoColumns);
    }
    let track = Track::new(board, columns);
    let drawing = Drawing { board, track, shades: Shades::new(board, shading)? };
    let (cells, size) = fit_board(drawing.cells(), track.columns_and_rows(), WIDTH);
    let (legend, size) = drawing.legend(size).finish();

    let title = match shading {
        Shading::Plain => "Snakes & Ladders",
        Shading::Visits => "Mean visits to each cell in a game",
        Shading::TurnsLeft => "Mean turns left from each cell",
    };
    let ladders = board.jumps().iter().filter(|(from, to)| from < to).count();
    let subtitle = format!(
        "{}, {} and {}",
        counted(board.cells(), "cell"),
        counted(ladders, "ladder"),
        counted(board.jumps().len() - ladders, "snake"),
    );
    let picture = Picture::new(title.into(), subtitle, &Group::new().add(cells).add(legend), size);
    Ok(match shading {
        // The first sentence says what the subtitle does.
        Shading::Plain => picture.with_note(&board.rules_in_words()[1..].join(" ")),
        _ => picture,
    })
}

struct Drawing<'a> {
    board: &'a SnakesBoard,
    track: Track,
    shades: Option<Shades>,
}

impl Drawing<'_> {
    fn cells(&self) -> Group {
        let mut tiles = Group::new();
        for cell in self.track.cells() {
            tiles.append(tile(self.track.centre(cell), &self.fill(cell)));
        }
        if self.track.last > MOST_WITH_NUMBERS {
            return Group::new().add(tiles.set("shape-rendering", "crispEdges")).add(self.jumps());
        }
        let tiles = tiles.set("stroke", "#9aa5b1").set("stroke-width", 1.5);
        Group::new().add(tiles).add(self.track.walls()).add(self.jumps()).add(self.lettering())
    }

    fn fill(&self, cell: usize) -> String {
        let plain =
            || Sign::on(self.board, cell).map_or([CHEQUER, PAPER][cell % 2], |sign| sign.fill);
        self.shades.as_ref().map_or_else(|| plain().into(), |shades| shades.fill(cell))
    }

    fn is_crowded(&self) -> bool {
        self.track.last > MOST_WITH_NUMBERS || self.board.jumps().len() > MOST_DRAWN_JUMPS
    }

    /// Whether the cells have room for the words of their signs.
    fn has_words(&self) -> bool {
        self.shades.is_none() && self.track.last <= MOST_WITH_FIGURES
    }

    fn jumps(&self) -> Group {
        let spans = |climbs: bool| -> Vec<Span> {
            let jumps = self.board.jumps().iter().filter(|(from, to)| (from < to) == climbs);
            jumps.map(|&(from, to)| self.track.span(from, to)).collect()
        };
        let (ladders, snakes) = (spans(true), spans(false));
        if self.is_crowded() {
            let plain = |spans, colour| jumps::plain(spans, colour, self.board.usual_columns());
            return Group::new().add(plain(&ladders, LADDER)).add(plain(&snakes, SNAKE));
        }
        let (ladders, snakes) = (ladders.into_iter(), snakes.into_iter());
        ladders.map(jumps::ladder).chain(snakes.map(jumps::snake)).fold(Group::new(), Group::add)
    }

    /// The text on the cells, over a halo that parts it from the jumps.
    fn lettering(&self) -> Group {
        let mut halos = Group::new().set("stroke-width", 5).set("stroke-linejoin", "round");
        let mut letters = Group::new().set("fill", DARK);
        for cell in self.track.cells() {
            for text in self.texts(cell) {
                halos.append(text.clone().set("stroke", self.fill(cell)));
                letters.append(text);
            }
        }
        Group::new().add(halos).add(letters)
    }

    /// A cell's number, and its figure or its sign.
    fn texts(&self, cell: usize) -> Vec<Text> {
        const ROOM: f64 = 88.0;
        let (x, y) = self.track.centre(cell);
        let (left, sign) = (x - ROOM / 2.0, Sign::on(self.board, cell));
        let size = if self.track.last <= MOST_WITH_FIGURES { 23.0 } else { 31.0 };
        let mark = sign.as_ref().filter(|_| !self.has_words()).map_or("", |sign| sign.mark);
        let name = if cell == 0 { "START".into() } else { format!("{cell}{mark}") };
        let mut texts = vec![heading(&name, (left, y - 48.0 + size), size, ROOM)];
        match (&self.shades, sign) {
            (None, Some(Sign { rule: None, words, .. })) if cell > 0 => {
                texts.push(heading(&words[1], (left, y + 42.0), size, ROOM));
            }
            (None, Some(sign)) if cell > 0 && self.has_words() => {
                let lines = sign.words.iter().zip([y + 23.0, y + 42.0]);
                texts.extend(
                    lines.map(|(line, baseline)| fitted(line, (left, baseline), 18.0, ROOM)),
                );
            }
            (Some(shades), _) if self.track.last <= MOST_WITH_FIGURES => {
                let text = shades.figures[cell].map(figure);
                texts.extend(text.map(|text| fitted(&text, (left, y + 43.0), 21.0, ROOM)));
            }
            _ => {}
        }
        texts
    }

    fn legend(&self, size: Point) -> Legend {
        let mut legend = Legend::below(size);
        if let Some(shades) = &self.shades {
            shades.explain(&mut legend);
        }
        if self.is_crowded() {
            legend.swatch(LADDER, "ladder");
            legend.swatch(SNAKE, "snake");
        }
        let signs = self.track.cells().filter_map(|cell| Sign::on(self.board, cell));
        let kinds: BTreeMap<_, _> = signs.filter_map(|sign| Some((sign.rule?, sign))).collect();
        for (rule, Sign { mark, fill, .. }) in kinds {
            let meaning = signs::meaning(rule);
            match (&self.shades, self.track.last <= MOST_WITH_NUMBERS) {
                _ if self.has_words() => {}
                (None, true) => legend.swatch(fill, &format!("{mark} {meaning}")),
                (None, false) => legend.swatch(fill, meaning),
                (Some(_), true) => legend.note(&format!("{mark} {meaning}")),
                (Some(_), false) => {}
            }
        }
        legend
    }
}
