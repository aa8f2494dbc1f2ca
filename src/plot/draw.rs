//! What all pictures share: measures, colours, text and a little geometry.

use colorous::Color;
use svg::node::element::path::Data;
use svg::node::element::{Group, Path, Rectangle, Text};

use super::PlotError;

/// The most cells that a pictured board may have. An arrow board of size 501 fits.
pub const MAX_PICTURED_CELLS: usize = 300_000;

/// The width of a chart, and of any board but a small one.
pub(super) const WIDTH: f64 = 640.0;
pub(super) const MARGIN: f64 = 12.0;

/// Boards are drawn with cells of this side, then scaled to the picture.
pub(super) const CELL: f64 = 100.0;

// These lie right on the page, so they are mid-tones, with a contrast near 4 on white and on black.
pub(super) const INK: Color = Color { r: 0x74, g: 0x7c, b: 0x88 };
pub(super) const BLUE: Color = Color { r: 0x2f, g: 0x81, b: 0xd6 };
pub(super) const ORANGE: Color = Color { r: 0xd4, g: 0x5d, b: 0x16 };

// These lie on a board, which brings its own ground.
pub(super) const PAPER: &str = "#fbfaf6";
pub(super) const DARK: &str = "#232a33";
pub(super) const START: &str = "#b5dcf7";
pub(super) const GOAL: &str = "#a9e0b0";

pub(super) const FONTS: &str = "Helvetica, Arial, sans-serif";

pub(super) type Point = (f64, f64);

/// Coordinates along and across the line from one point to another.
#[derive(Clone, Copy)]
pub(super) struct Span {
    from: Point,
    unit: Point,
    pub length: f64,
}

impl Span {
    /// The points must differ.
    pub fn new(from: Point, to: Point) -> Self {
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        Self { from, unit: ((to.0 - from.0) / length, (to.1 - from.1) / length), length }
    }

    pub fn at(self, along: f64, across: f64) -> Point {
        let (dx, dy) = self.unit;
        (tidy(self.from.0 + along * dx - across * dy), tidy(self.from.1 + along * dy + across * dx))
    }
}

/// Rounds away digits that would only lengthen the file.
pub(super) fn tidy(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

/// Adds a line through some points to a path.
pub(super) fn through(data: Data, points: impl IntoIterator<Item = Point>) -> Data {
    let mut points = points.into_iter();
    match points.next() {
        Some(first) => points.fold(data.move_to(first), Data::line_to),
        None => data,
    }
}

pub(super) fn stroked(data: Data, colour: &str, width: f64) -> Path {
    Path::new()
        .set("d", data)
        .set("fill", "none")
        .set("stroke", colour)
        .set("stroke-width", tidy(width))
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
}

pub(super) fn rectangle((x, y): Point, width: f64, height: f64, fill: &str) -> Rectangle {
    let placed = Rectangle::new().set("x", tidy(x)).set("y", tidy(y));
    placed.set("width", tidy(width)).set("height", tidy(height)).set("fill", fill)
}

/// The square of the cell around `centre`.
pub(super) fn tile(centre: Point, fill: &str) -> Rectangle {
    rectangle((centre.0 - CELL / 2.0, centre.1 - CELL / 2.0), CELL, CELL, fill)
}

/// Scales a drawing of cells to fit a picture of this `width`, and gives its size there. A long strip
/// of cells may stick out, since its cells stay nearly as large as those of a square board.
pub(super) fn fit_board(board: Group, [columns, rows]: [usize; 2], width: f64) -> (Group, Point) {
    const WIDEST_CELL: f64 = 130.0;
    let (columns, rows) = (columns as f64, rows as f64);
    let across = columns.max(rows / 1.4).min(1.6 * (columns * rows).sqrt());
    let side = ((width - 2.0 * MARGIN) / across).min(WIDEST_CELL);
    let transform = format!("translate({MARGIN} 0) scale({:.6})", side / CELL);
    (board.set("transform", transform), (side * columns, side * rows))
}

pub(super) fn check_cells(cells: usize) -> Result<(), PlotError> {
    let limit = MAX_PICTURED_CELLS;
    if cells <= limit { Ok(()) } else { Err(PlotError::TooLarge { cells, limit }) }
}

pub(super) fn label(text: &str, (x, y): Point, size: f64) -> Text {
    Text::new(text).set("x", tidy(x)).set("y", tidy(y)).set("font-size", tidy(size))
}

/// A generous estimate, since the reader's fonts are unknown.
pub(super) fn text_width(text: &str, size: f64) -> f64 {
    let ems = |character: char| match character {
        ' ' | '.' | ',' | ':' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' => 0.36,
        'm' | 'w' | 'A'..='Z' => 0.76,
        ..'\u{2e80}' => 0.58,
        _ => 1.0,
    };
    size * text.chars().map(ems).sum::<f64>()
}

/// The text in lines of at most this `width`, but for words that are longer.
pub(super) fn wrapped(text: &str, size: f64, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text_width(&format!("{line} {word}"), size) <= width => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// A line of text, made smaller if it would pass this `width`.
pub(super) fn fitted(text: &str, at: Point, size: f64, width: f64) -> Text {
    label(text, at, size.min(width / text_width(text, 1.0)))
}

/// Like [`fitted`], in bold letters, which are wider.
pub(super) fn heading(text: &str, at: Point, size: f64, width: f64) -> Text {
    fitted(text, at, size, width / 1.08).set("font-weight", "bold")
}

/// The text without the characters that XML forbids even when escaped.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// A number to three digits or so.
pub(super) fn figure(value: f64) -> String {
    match value.abs() {
        f64::INFINITY => "∞".into(),
        0.0 => "0".into(),
        1e6.. | ..1e-3 => format!("{value:.2e}"),
        100.0.. => format!("{value:.0}"),
        10.0.. => format!("{value:.1}"),
        0.1.. => format!("{value:.2}"),
        _ => format!("{value:.3}"),
    }
}

/// A count with its noun.
pub(super) fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
