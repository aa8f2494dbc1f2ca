//! The figure and the colour of each cell.

use crate::plot::PlotError;
use crate::plot::draw::figure;
use crate::plot::legend::Legend;
use crate::snakes::SnakesBoard;

const JUMP_CELL: &str = "#dedbd8";
const ENDLESS: &str = "#c9a7dc";

/// What the colour of a race board's cells shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shading {
    /// Nothing: it is the board to play on, with its rules below.
    Plain,
    /// How many rolls a player makes from the cell in a game, on average.
    Visits,
    /// The mean number of turns from the cell to the goal.
    TurnsLeft,
}

/// A figure for each cell on which a player can rest, and the range of the colour scale.
pub(super) struct Shades {
    pub(super) figures: Vec<Option<f64>>,
    low: f64,
    high: f64,
    /// Whether a few figures lie above `high`.
    is_capped: bool,
}

impl Shades {
    pub(super) fn new(board: &SnakesBoard, shading: Shading) -> Result<Option<Self>, PlotError> {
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

    pub(super) fn fill(&self, cell: usize) -> String {
        match self.figures[cell] {
            None => JUMP_CELL.into(),
            Some(f64::INFINITY) => ENDLESS.into(),
            Some(value) if value <= self.low => shade(0.0),
            Some(value) => shade(((value - self.low) / (self.high - self.low)).min(1.0)),
        }
    }

    pub(super) fn explain(&self, legend: &mut Legend) {
        let high = format!("{}{}", if self.is_capped { "≥ " } else { "" }, figure(self.high));
        legend.scale(&figure(self.low), &high, shade);
        if self.figures.contains(&None) {
            legend.swatch(JUMP_CELL, "a jump starts");
        }
        if self.figures[1..].contains(&Some(f64::INFINITY)) {
            legend.swatch(ENDLESS, "infinite");
        }
    }
}

/// The light part of the scale only, on which dark lettering and both kinds of jump stand out.
fn shade(share: f64) -> String {
    format!("#{:x}", colorous::GREEN_BLUE.eval_continuous(0.02 + 0.6 * share))
}
