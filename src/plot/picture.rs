//! A finished drawing under its title.

use std::fmt;
use std::path::Path;

use svg::Document;
use svg::node::Blob;
use svg::node::element::{Group, Title};

use super::PlotError;
use super::draw::{INK, MARGIN, Point, label, printable, text_width};
use crate::whole_file;

/// The height of the title and the line under it.
const HEADING: f64 = 62.0;

/// An SVG picture. It prints as the text of its file, and has no background of its own.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Picture {
    title: String,
    subtitle: String,
    body: String,
    body_size: Point,
}

impl Picture {
    pub(super) fn new(title: String, subtitle: String, body: &Group, body_size: Point) -> Self {
        Self { title, subtitle, body: body.to_string(), body_size }
    }

    /// The picture under another title, which is plain text.
    pub fn with_title(self, title: &str) -> Self {
        Self { title: printable(title), ..self }
    }

    /// Writes the picture as an SVG file.
    ///
    /// # Errors
    /// If the file cannot be written. An old file of that name is then left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), PlotError> {
        let path = path.as_ref();
        whole_file::write(path, self.to_string().as_bytes())
            .map_err(|cause| PlotError::Io { path: path.to_owned(), cause })
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.body_size.0.ceil(), (HEADING + self.body_size.1).ceil());
        let fitted = |text: &str, baseline, size: f64| {
            let size = size.min((width - 2.0 * MARGIN) / text_width(text, 1.08));
            label(text, (MARGIN, baseline), size)
        };
        let body = Group::new().set("transform", format!("translate(0 {HEADING})"));
        let document = Document::new()
            .set("viewBox", (0, 0, width, height))
            .set("width", width)
            .set("height", height)
            .set("role", "img")
            .set("font-family", "Helvetica, Arial, sans-serif")
            .set("fill", format!("#{INK:x}"))
            .add(Title::new(format!("{}. {}", self.title, self.subtitle)))
            .add(fitted(&self.title, 27.0, 20.0).set("font-weight", "bold"))
            .add(fitted(&self.subtitle, 49.0, 15.0))
            .add(body.add(Blob::new(self.body.as_str())));
        writeln!(f, "{document}")
    }
}
