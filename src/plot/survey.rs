//! Survey estimates against the size of the board.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::chart::{Area, Drawn, FINE, anchored, axes, font, panel, pen, render, rgb, tick};
use super::draw::{BLUE, INK, ORANGE, WIDTH, counted};
use super::{Picture, PlotError};
use crate::sampling::theory::{Limit, Ratio};
use crate::sampling::{Estimate, Tally};

const HEIGHT: f64 = 490.0;

/// Draws the solvable share and the mean length that some surveys found, with their 95% intervals,
/// against the size of the boards, and the `limit` that they should approach.
///
/// ```
/// use boardmath::{plot::survey_estimates, prelude::*, sampling::theory};
///
/// let tallies = [5, 11, 101].map(|size| survey::<ArrowBoard>(size, 10_000, 42));
/// let tallies = tallies.into_iter().collect::<Result<Vec<_>, _>>()?;
/// let picture = survey_estimates(&tallies, Some(theory::flat_limit(2)?))?;
/// assert!(picture.to_string().contains("the limit, 3/8"));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If there are no tallies.
pub fn survey_estimates(tallies: &[Tally], limit: Option<Limit>) -> Result<Picture, PlotError> {
    let mut tallies: Vec<&Tally> = tallies.iter().collect();
    tallies.sort_by_key(|tally| tally.size());
    let samples = tallies.iter().map(|tally| tally.samples());
    let (fewest, most) = samples.clone().min().zip(samples.max()).ok_or(PlotError::NoTallies)?;

    let sizes = SizeAxis::new(tallies.iter().map(|tally| tally.size()).collect());
    let series = |name, estimate: fn(&Tally) -> Option<Estimate>, limit| Series {
        name,
        points: tallies.iter().filter_map(|t| Some((position(t.size()), estimate(t)?))).collect(),
        limit,
    };
    let shares = series("solvable share", |t| Some(t.solvable_share()), limit.map(|l| l.solvable));
    let means = series("mean length", Tally::mean_length, limit.map(|l| l.mean_length));
    let body = render(HEIGHT, |area| {
        let (upper, lower) = area.split_vertically(222 * FINE);
        shares.draw(&upper, &sizes, 0)?;
        means.draw(&lower, &sizes, 46)
    })?;

    let at_least = if fewest < most { "at least " } else { "" };
    let boards = counted(fewest, "board");
    let subtitle = format!("With 95% intervals, from {at_least}{boards} of each size");
    Ok(Picture::new("Random arrow boards as they grow".into(), subtitle, &body, (WIDTH, HEIGHT)))
}

/// Where a size lies on the logarithmic axis.
fn position(size: usize) -> f64 {
    (size as f64).ln()
}

#[derive(Clone)]
struct SizeAxis {
    range: Range<f64>,
    /// The surveyed sizes, or as many as have room.
    ticks: Vec<f64>,
}

impl SizeAxis {
    fn new(ascending: Vec<usize>) -> Self {
        /// The share of the axis that a digit takes.
        const DIGIT: f64 = 0.018;
        let range = padded(ascending.iter().map(|&size| position(size)), 0.04);
        let half_label = |size: usize| DIGIT * f64::from(size.ilog10() + 2) / 2.0;
        let mut sizes = ascending;
        sizes.dedup_by(|&mut next, &mut kept| {
            let gap = (position(next) - position(kept)) / (range.end - range.start);
            gap < half_label(kept) + half_label(next)
        });
        Self { range, ticks: sizes.into_iter().map(position).collect() }
    }
}

impl Ranged for SizeAxis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(position, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

/// The range of some values with a share of it added at each end.
fn padded(values: impl Iterator<Item = f64> + Clone, share: f64) -> Range<f64> {
    let low = values.clone().reduce(f64::min).unwrap_or(0.0);
    let high = values.reduce(f64::max).unwrap_or(1.0);
    let pad = if low < high { share * (high - low) } else { 0.5 };
    low - pad..high + pad
}

struct Series {
    name: &'static str,
    points: Vec<(f64, Estimate)>,
    limit: Option<Ratio>,
}

impl Series {
    fn draw(&self, area: &Area, sizes: &SizeAxis, room_for_sizes: i32) -> Drawn {
        let ends = self.points.iter().flat_map(|(_, estimate)| [estimate.low, estimate.high]);
        let values = padded(ends.chain(self.limit.map(Ratio::to_f64)), 0.1);
        let top = values.end;
        let mut chart = panel(area, 28)
            .x_label_area_size(room_for_sizes * FINE)
            .build_cartesian_2d(sizes.clone(), values)?;
        axes!(
            chart
                .configure_mesh()
                .x_label_formatter(&|x| format!("{:.0}", x.exp()))
                .x_desc("size of the board (log scale)")
                .y_labels(6)
                .y_label_formatter(&|&y| tick(y))
                .y_desc(self.name)
        )?;

        if let Some(limit) = self.limit {
            let (level, right) = (limit.to_f64(), sizes.range.end);
            let ends = [(sizes.range.start, level), (right, level)];
            chart.draw_series(DashedLineSeries::new(
                ends,
                6 * FINE,
                4 * FINE,
                pen(ORANGE, 1.75),
            ))?;
            // Above the panel, where no estimate can be.
            let text = format!("dashed: the limit, {limit}");
            let label = Text::new(text, (0, -10 * FINE), anchored(ORANGE, HPos::Right));
            chart.plotting_area().draw(&(EmptyElement::at((right, top)) + label))?;
        }
        let centres = self.points.iter().map(|(x, estimate)| (*x, estimate.value));
        let line = rgb(BLUE).mix(0.4).stroke_width(2 * FINE as u32);
        chart.draw_series(LineSeries::new(centres, line))?;
        chart.draw_series(self.points.iter().map(|&(x, Estimate { low, value, high, .. })| {
            ErrorBar::new_vertical(x, low, value, high, pen(BLUE, 1.5).filled(), 7 * FINE as u32)
        }))?;
        Ok(())
    }
}
