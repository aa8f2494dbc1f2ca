//! A finished drawing under its title.

use std::fmt;
use std::path::Path;

use svg::node::Blob;
use svg::node::element::{Group, Title};
use svg::{Document, Node};

use super::PlotError;
use super::draw::{FONTS, INK, MARGIN, Point, fitted, heading, printable, wrapped};
use crate::whole_file;

/// The height of the title and the line under it.
const HEADING: f64 = 62.0;

const NOTE_FONT: f64 = 14.0;
const NOTE_LINE: f64 = 19.0;

/// An SVG picture. It prints as the text of its file, and has no background of its own. For paper,
/// put it on a [`Page`](super::Page).
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Picture {
    title: String,
    subtitle: String,
    body: String,
    body_size: Point,
    /// The lines of text under the body.
    notes: Vec<String>,
}

impl Picture {
    pub(super) fn new(title: String, subtitle: String, body: &Group, body_size: Point) -> Self {
        Self { title, subtitle, body: body.to_string(), body_size, notes: Vec::new() }
    }

    /// The picture under another title, which is plain text.
    pub fn with_title(self, title: &str) -> Self {
        Self { title: printable(title), ..self }
    }

    /// The picture with one more paragraph of plain text at its foot, such as a rule of your own.
    pub fn with_note(mut self, note: &str) -> Self {
        self.notes.extend(wrapped(&printable(note), NOTE_FONT, self.body_size.0 - 2.0 * MARGIN));
        self
    }

    /// Writes the picture as an SVG file.
    ///
    /// # Errors
    /// If the file cannot be written. An old file of that name is then left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), PlotError> {
        save(path.as_ref(), self)
    }

    pub(super) fn size(&self) -> Point {
        let notes = match self.notes.len() {
            0 => 0.0,
            lines => NOTE_LINE * lines as f64 + MARGIN,
        };
        (self.body_size.0.ceil(), (HEADING + self.body_size.1 + notes).ceil())
    }

    pub(super) fn draw_on(&self, parent: &mut impl Node) {
        let room = self.size().0 - 2.0 * MARGIN;
        parent.append(Title::new(format!("{}. {}", self.title, self.subtitle)));
        parent.append(heading(&self.title, (MARGIN, 27.0), 20.0, room));
        parent.append(fitted(&self.subtitle, (MARGIN, 49.0), 15.0, room));
        let body = Group::new().set("transform", format!("translate(0 {HEADING})"));
        parent.append(body.add(Blob::new(self.body.as_str())));
        for (above, line) in self.notes.iter().enumerate() {
            let baseline = HEADING + self.body_size.1 + NOTE_FONT + NOTE_LINE * above as f64;
            parent.append(fitted(line, (MARGIN, baseline), NOTE_FONT, room));
        }
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = self.size();
        let mut document = document(self.size())
            .set("width", width)
            .set("height", height)
            .set("fill", format!("#{INK:x}"));
        self.draw_on(&mut document);
        writeln!(f, "{document}")
    }
}

pub(super) fn document((width, height): Point) -> Document {
    let document = Document::new().set("viewBox", (0, 0, width, height));
    document.set("role", "img").set("font-family", FONTS)
}

pub(super) fn save(path: &Path, svg: &impl ToString) -> Result<(), PlotError> {
    whole_file::write(path, svg.to_string().as_bytes())
        .map_err(|cause| PlotError::Io { path: path.to_owned(), cause })
}
