//! Pictures laid out on a sheet of paper.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use svg::Node;
use svg::node::element::{Group, Title};

use super::draw::{DARK, Point, heading, printable, rectangle, tidy};
use super::picture::{document, save};
use super::{Picture, PlotError};

// All lengths here are in millimetres.
/// Printers leave about half of this blank.
const BORDER: f64 = 10.0;
const GUTTER: f64 = 3.0;
const TITLE_FONT: f64 = 7.0;
const TITLE_HEIGHT: f64 = 10.0;

/// The sheet is turned on its side if the pictures then cover this many times the area.
const WORTH_TURNING: f64 = 1.25;

/// The size of a [`Page`]. It parses from `a4` or `letter`, in either case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Paper {
    /// 210 by 297 mm.
    A4,
    /// 8.5 by 11 inches.
    Letter,
}

impl Paper {
    fn size(self) -> Point {
        match self {
            Self::A4 => (210.0, 297.0),
            Self::Letter => (215.9, 279.4),
        }
    }
}

impl FromStr for Paper {
    type Err = PlotError;

    fn from_str(text: &str) -> Result<Self, PlotError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "a4" => Ok(Self::A4),
            "letter" => Ok(Self::Letter),
            _ => Err(PlotError::UnknownPaper { found: text.into() }),
        }
    }
}

/// Pictures on one white sheet, as SVG whose size is in millimetres. It prints as the text of its file.
///
/// The pictures stand in reading order, in the grid that makes them largest. The sheet is upright,
/// unless they are much larger with it on its side.
///
/// ```
/// use boardmath::plot::{self, Page, Paper, Shading};
/// use boardmath::prelude::*;
///
/// let board = SnakesBoard::classic();
/// let pictures = [plot::race_board(&board, Shading::Visits)?, plot::hitting_law(&board, "turns")?];
/// let page = Page::new(Paper::A4, &pictures).with_title("The classic board");
/// assert!(page.to_string().contains(r#"width="210mm""#)); // or `save` it
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
#[doc(alias("print", "sheet", "worksheet"))]
pub struct Page {
    paper: Paper,
    title: Option<String>,
    pictures: Vec<Picture>,
}

impl Page {
    /// A page with no title. Six pictures or fewer keep their lettering easy to read.
    pub fn new(paper: Paper, pictures: &[Picture]) -> Self {
        Self { paper, title: None, pictures: pictures.to_vec() }
    }

    /// The page under a title, which is plain text.
    pub fn with_title(self, title: &str) -> Self {
        Self { title: Some(printable(title)), ..self }
    }

    /// Writes the page as an SVG file.
    ///
    /// # Errors
    /// As [`Picture::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), PlotError> {
        save(path.as_ref(), self)
    }

    fn best_grid(&self, sheet: Point) -> Grid {
        let top = BORDER + if self.title.is_some() { TITLE_HEIGHT } else { 0.0 };
        let count = self.pictures.len().max(1);
        let grid = |columns: usize| {
            let share = |length: f64, parts: usize| length / parts as f64;
            let rows = count.div_ceil(columns);
            let slot =
                (share(sheet.0 - 2.0 * BORDER, columns), share(sheet.1 - top - BORDER, rows));
            Grid { sheet, top, columns, slot }
        };
        let larger = |best, next| if self.area(next) > self.area(best) { next } else { best };
        (2..=count).map(grid).fold(grid(1), larger)
    }

    /// How much of the sheet the pictures cover.
    fn area(&self, grid: Grid) -> f64 {
        let area = |size: Point| size.0 * size.1 * grid.scale(size).powi(2);
        self.pictures.iter().map(Picture::size).map(area).sum()
    }
}

/// Equal slots for the pictures.
#[derive(Clone, Copy)]
struct Grid {
    sheet: Point,
    top: f64,
    columns: usize,
    slot: Point,
}

impl Grid {
    fn scale(self, (width, height): Point) -> f64 {
        let room = |slot: f64| (slot - GUTTER).max(slot / 2.0);
        (room(self.slot.0) / width).min(room(self.slot.1) / height)
    }

    /// The transform that puts a picture at the top of its slot, in the middle.
    fn transform(self, index: usize, size: Point) -> String {
        let (row, column) = ((index / self.columns) as f64, (index % self.columns) as f64);
        let scale = self.scale(size);
        let x = BORDER + (column + 0.5) * self.slot.0 - scale * size.0 / 2.0;
        format!("translate({} {}) scale({scale:.6})", tidy(x), tidy(self.top + row * self.slot.1))
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (short, long) = self.paper.size();
        let [upright, turned] = [(short, long), (long, short)].map(|sheet| self.best_grid(sheet));
        let is_turned = self.area(turned) > WORTH_TURNING * self.area(upright);
        let grid = if is_turned { turned } else { upright };
        let (width, height) = grid.sheet;
        let mut page = document(grid.sheet)
            .set("width", format!("{width}mm"))
            .set("height", format!("{height}mm"))
            .set("fill", DARK)
            .add(rectangle((0.0, 0.0), width, height, "#fff"));
        if let Some(title) = &self.title {
            let at = (width / 2.0, BORDER + TITLE_FONT);
            page.append(Title::new(title.as_str()));
            page.append(
                heading(title, at, TITLE_FONT, width - 2.0 * BORDER).set("text-anchor", "middle"),
            );
        }
        for (index, picture) in self.pictures.iter().enumerate() {
            let mut slot = Group::new().set("transform", grid.transform(index, picture.size()));
            picture.draw_on(&mut slot);
            page.append(slot);
        }
        writeln!(f, "{page}")
    }
}
