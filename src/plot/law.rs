//! The pmf and the CDF of a game's length.

use std::array::IntoIter;
use std::ops::{Range, RangeInclusive};

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::chart::{
    Area, Drawn, FINE, FONT_SIZE, anchored, axes, font, panel, pen, render, rgb, tick,
};
use super::curve::{Bar, Curve, Length};
use super::draw::{BLUE, INK, ORANGE, WIDTH, figure, printable, text_width};
use super::{Picture, PlotError};

const HEIGHT: f64 = 470.0;

/// What the margins and the labels leave of the width.
const AXIS_WIDTH: f64 = WIDTH - 112.0;

/// Draws the pmf or density and the CDF of a game's length, with its mean, its median, and its
/// quantiles at 5% and 95%. `unit` names the steps, or the unit of time, in the plural.
///
/// If the game may never end, the CDF levels off below 1 and the marks are those of the games that
/// do end.
///
/// ```
/// use boardmath::{plot::hitting_law, prelude::*};
///
/// let picture = hitting_law(&SnakesBoard::classic(), "turns")?;
/// assert!(picture.to_string().contains("mean 39.2"));
///
/// let race = Race::new(&SnakesBoard::classic(), 4)?;
/// assert!(hitting_law(&race.rounds(), "rounds")?.to_string().contains("mean 19.3"));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the goal cannot be reached, or the game's mean or its law cannot be computed.
pub fn hitting_law<L>(game: &impl Length<L>, unit: &str) -> Result<Picture, PlotError> {
    let unit = printable(unit);
    let curve = game.curve()?;
    let body = render(HEIGHT, |area| {
        let (upper, lower) = area.split_vertically(200 * FINE);
        draw_pmf(&upper, &curve)?;
        draw_cdf(&lower, &curve, &unit)
    })?;
    let mean = format!("{} {unit} on average", figure(curve.mean));
    let subtitle = match curve.ends {
        1.0.. => format!("{mean}. The solid part is the middle 90% of games"),
        0.999.. => format!("Nearly every game ends. The marks are for those that do: {mean}"),
        ends => format!("{}% of games end. The marks are for those: {mean}", figure(100.0 * ends)),
    };
    Ok(Picture::new("How long the game takes".into(), subtitle, &body, (WIDTH, HEIGHT)))
}

/// The time that 1 on the axis stands for. It is a power of ten, since plotters finds no ticks on a
/// tiny axis.
fn time_unit(curve: &Curve) -> f64 {
    in_powers_of_ten(curve.times().end).0.min(1.0)
}

fn time_axis(curve: &Curve) -> Range<f64> {
    curve.times().start / time_unit(curve)..curve.times().end / time_unit(curve)
}

fn tick_count(curve: &Curve) -> usize {
    if (0.1..1e4).contains(&curve.times().end) { curve.bars.len().min(10) } else { 6 }
}

fn mean_line(curve: &Curve, heights: [f64; 2]) -> DashedLineSeries<IntoIter<(f64, f64), 2>, i32> {
    let ends = heights.map(|height| (curve.mean / time_unit(curve), height));
    DashedLineSeries::new(ends, 6 * FINE, 4 * FINE, pen(ORANGE, 1.75))
}

fn figure_of_time(curve: &Curve, time: f64) -> String {
    if curve.step > 0.0 && time < 1e6 { time.to_string() } else { figure(time) }
}

fn draw_pmf(area: &Area, curve: &Curve) -> Drawn {
    // Drawn in units of a power of ten, since plotters finds no ticks on a tiny axis.
    let highest =
        (0..curve.bars.len()).map(|bar| curve.height(bar)).fold(f64::MIN_POSITIVE, f64::max);
    let across = time_unit(curve);
    let (unit, top) = in_powers_of_ten(1.15 * highest);
    let mut chart = panel(area, 8).build_cartesian_2d(time_axis(curve), 0.0..top)?;
    axes!(
        chart
            .configure_mesh()
            .x_labels(tick_count(curve))
            .y_labels(5)
            .y_label_formatter(&|&y| tick(y * unit))
            .y_desc(if curve.step > 0.0 { "chance to end here" } else { "density" })
    )?;

    let [low, _, high] = curve.marks.map(|mark| mark.time);
    // Bars too thin for gaps touch, and are one shape, so that no seam shows.
    let half_width = curve.step * if curve.bars.len() <= 80 { 0.42 } else { 0.5 };
    let outline = |steps: RangeInclusive<f64>| {
        let is_within =
            |(_, bar): &(usize, &Bar)| bar.last >= *steps.start() && bar.first <= *steps.end();
        let corners = curve.bars.iter().enumerate().filter(is_within).flat_map(|(index, bar)| {
            let (left, right) =
                ((bar.first - half_width) / across, (bar.last + half_width) / across);
            let height = curve.height(index) / unit;
            [(left, 0.0), (left, height), (right, height), (right, 0.0)]
        });
        corners.collect::<Vec<_>>()
    };
    let shapes = [(0.0..=f64::INFINITY, 0.45), (low..=high, 0.8)];
    chart.draw_series(
        shapes.map(|(steps, strength)| Polygon::new(outline(steps), rgb(BLUE).mix(strength))),
    )?;
    chart.draw_series(mean_line(curve, [0.0, top]))?;
    let text = format!("mean {}", figure(curve.mean));
    let label = Text::new(text, (8 * FINE, 9 * FINE), anchored(ORANGE, HPos::Left));
    chart.plotting_area().draw(&(EmptyElement::at((curve.mean / across, top)) + label))
}

fn draw_cdf(area: &Area, curve: &Curve, step_unit: &str) -> Drawn {
    let across = time_unit(curve);
    let (unit, top) = in_powers_of_ten(1.04 * curve.ends);
    let mut chart = panel(area, 22)
        .x_label_area_size(46 * FINE)
        .build_cartesian_2d(time_axis(curve), 0.0..top)?;
    axes!(
        chart
            .configure_mesh()
            .x_labels(tick_count(curve))
            .x_label_formatter(&|&x| tick(x * across))
            .x_desc(step_unit)
            .y_labels(6)
            .y_label_formatter(&|&y| tick(y * unit))
            .y_desc("chance to have ended")
    )?;

    // The CDF is a staircase, unless its steps are too fine to see.
    let mut points = vec![(curve.bars[0].first / across, curve.ended_before / unit)];
    for bar in &curve.bars {
        if bar.first == bar.last {
            points.push((bar.last / across, points[points.len() - 1].1));
        }
        points.push((bar.last / across, bar.cdf / unit));
    }
    chart.draw_series(AreaSeries::new(points.clone(), 0.0, rgb(BLUE).mix(0.12)))?;
    chart.draw_series(LineSeries::new(points, pen(BLUE, 2.0)))?;
    // The labels lie under the curve, so the mean's line stays over it.
    let before_mean = curve.bars.iter().rfind(|bar| bar.last <= curve.mean);
    chart.draw_series(mean_line(curve, [top, before_mean.map_or(0.0, |bar| bar.cdf / unit)]))?;

    for (index, mark) in curve.marks.iter().enumerate() {
        // Quantiles on one step share a point, and the highest speaks for them.
        if curve.marks.get(index + 1).is_some_and(|next| next.time == mark.time) {
            continue;
        }
        let text = format!("{} by {}", mark.name, figure_of_time(curve, mark.time));
        // The lowest mark has no room below it: its label goes to whichever side has.
        let Range { start, end } = curve.times();
        let room_on_left = AXIS_WIDTH * (mark.time - start) / (end - start);
        let (side, right, down) = match index {
            0 if room_on_left > text_width(&text, FONT_SIZE) + 10.0 => (HPos::Right, -7, -11),
            0 => (HPos::Left, 22, -1),
            _ => (HPos::Left, 9, 12),
        };
        let point = EmptyElement::at((mark.time / across, mark.cdf / unit))
            + Circle::new((0, 0), 4 * FINE, rgb(BLUE).filled())
            + Text::new(text, (right * FINE, down * FINE), anchored(INK, side));
        chart.plotting_area().draw(&point)?;
    }
    Ok(())
}

/// A positive number as a power of ten and a multiple of it.
fn in_powers_of_ten(value: f64) -> (f64, f64) {
    let unit = 10f64.powf(value.log10().floor());
    (unit, value / unit)
}
