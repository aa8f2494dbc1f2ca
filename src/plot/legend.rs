//! The key under a board.

use svg::Node;
use svg::node::element::Group;

use super::draw::{INK, MARGIN, Point, label, rectangle, text_width};

const FONT: f64 = 14.0;
const SWATCH: f64 = 16.0;
const LINE: f64 = 26.0;
const GAP: f64 = 6.0;
const NARROWEST: f64 = 390.0;

/// Entries that flow from left to right, and wrap.
pub(super) struct Legend {
    group: Group,
    width: f64,
    x: f64,
    y: f64,
}

impl Legend {
    /// An empty key under a board of this size.
    pub fn below((width, height): Point) -> Self {
        let width = width.max(NARROWEST) + 2.0 * MARGIN;
        Self { group: Group::new(), width, x: MARGIN, y: height + MARGIN }
    }

    pub fn swatch(&mut self, fill: &str, text: &str) {
        self.make_room(SWATCH + GAP + text_width(text, FONT));
        let swatch = rectangle((self.x, self.y), SWATCH, SWATCH, fill);
        self.group.append(swatch.set("rx", 3).set("stroke", format!("#{INK:x}")));
        self.x += SWATCH + GAP;
        self.note(text);
    }

    /// A band of colours between its lowest and its highest value.
    pub fn scale(&mut self, low: &str, high: &str, colour: impl Fn(f64) -> String) {
        const STEPS: u32 = 24;
        const STEP: f64 = 5.0;
        self.write(low);
        for step in 0..STEPS {
            // Each step reaches under the next, so that no seam shows.
            let width = if step + 1 < STEPS { STEP + 1.0 } else { STEP };
            let fill = colour(f64::from(step) / f64::from(STEPS - 1));
            self.group.append(rectangle((self.x, self.y), width, SWATCH, &fill));
            self.x += STEP;
        }
        self.x += GAP;
        self.note(high);
    }

    pub fn note(&mut self, text: &str) {
        self.make_room(text_width(text, FONT));
        self.write(text);
        self.x += GAP;
    }

    /// The key, and the size of the board with it.
    pub fn finish(self) -> (Group, Point) {
        let height = if self.x == MARGIN { self.y } else { self.y + SWATCH + MARGIN };
        (self.group, (self.width, height))
    }

    fn write(&mut self, text: &str) {
        self.group.append(label(text, (self.x, self.y + SWATCH - 3.0), FONT));
        self.x += text_width(text, FONT) + GAP;
    }

    fn make_room(&mut self, width: f64) {
        if self.x + width > self.width {
            (self.x, self.y) = (MARGIN, self.y + LINE);
        }
    }
}
