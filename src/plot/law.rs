//! The pmf and the CDF of a game's length.

use std::array::IntoIter;
use std::ops::{Range, RangeInclusive};

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::chart::{Area, Drawn, FINE, anchored, axes, font, panel, pen, render, rgb, tick};
use super::draw::{BLUE, INK, ORANGE, WIDTH, figure, printable};
use super::{Picture, PlotError};
use crate::markov::{
    Equations, Game, HittingLaw, Label, MAX_SQUARED_STATES, MarkovError, Problem, Solver,
};

const HEIGHT: f64 = 470.0;

/// The quantiles that the chart spans at least.
const SHOWN: [f64; 2] = [0.0005, 0.995];
const QUANTILES: [(f64, &str); 3] = [(0.05, "5%"), (0.5, "half"), (0.95, "95%")];

/// Beyond this many steps, a bar stands for several.
const MOST_BARS: u64 = 240;
/// Beyond this many steps, the law is asked at each bar's end rather than walked through.
const MOST_WALKED: u64 = 200_000;
/// The same for a game too large to square, where each question may step from the start again.
const MOST_WALKED_IF_LARGE: u64 = 2_000_000;

/// Draws the pmf and the CDF of a game's length, with its mean, its median, and its quantiles at 5%
/// and 95%. `unit` names the steps, in the plural.
///
/// If the game may never end, the CDF levels off below 1 and the marks are those of the games that
/// do end.
///
/// ```
/// use boardmath::{plot::hitting_law, prelude::*};
///
/// let picture = hitting_law(&SnakesBoard::classic(), "turns")?;
/// assert!(picture.to_string().contains("mean 39.2"));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// If the goal cannot be reached, or the game's mean or its law cannot be computed.
pub fn hitting_law<L: Label>(game: &impl Game<L>, unit: &str) -> Result<Picture, PlotError> {
    let unit = printable(unit);
    let curve = Curve::new(game)?;
    let body = render(HEIGHT, |area| {
        let (upper, lower) = area.split_vertically(200 * FINE);
        draw_pmf(&upper, &curve)?;
        draw_cdf(&lower, &curve, &unit)
    })?;
    let mean = format!("{} {unit} on average", figure(curve.mean));
    let subtitle = match curve.ends {
        1.0.. => format!("{mean}. The solid bars hold the middle 90% of games"),
        0.999.. => format!("Nearly every game ends. The marks are for those that do: {mean}"),
        ends => format!("{}% of games end. The marks are for those: {mean}", figure(100.0 * ends)),
    };
    Ok(Picture::new("How long the game takes".into(), subtitle, &body, (WIDTH, HEIGHT)))
}

/// The steps `first..=last`, and the CDF at the last.
struct Bar {
    first: f64,
    last: f64,
    cdf: f64,
}

#[derive(Clone, Copy)]
struct Mark {
    name: &'static str,
    step: u64,
    cdf: f64,
}

struct Curve {
    bars: Vec<Bar>,
    marks: [Mark; 3],
    mean: f64,
    /// The chance that the game ends.
    ends: f64,
    /// The CDF before the first bar.
    ended_before: f64,
}

impl Curve {
    fn new<L>(game: &impl Game<L>) -> Result<Self, PlotError> {
        let analysis = Equations::new(Problem::of_game(game)?, Solver::Auto);
        let law = HittingLaw::of(&analysis.problem)?;
        let ends = analysis.hitting_probability()?;
        // A smaller chance is not known to differ from 0.
        if law.shortest().is_none() || ends < 1e-300 {
            return Err(PlotError::NeverEnds);
        }
        let mean = analysis.mean_given_hit()?;
        let quantile = |level: f64| law.quantile(level * ends)?.ok_or(PlotError::NeverEnds);
        let [low, middle, high] = QUANTILES.map(|(level, name)| {
            let step = quantile(level)?;
            Ok::<_, PlotError>(Mark { name, step, cdf: law.cdf(step)? })
        });
        let marks = [low?, middle?, high?];

        // The axis starts at 0, unless most of it would then be empty.
        let [earliest, latest] = [quantile(SHOWN[0])?, quantile(SHOWN[1])?];
        let first =
            if earliest > latest / 2 && latest > 40 { earliest.min(mean as u64) } else { 0 };
        // The rightmost label needs room beside its mark.
        let rightmost = marks[2].step.max(mean as u64);
        let room = (rightmost - first) / 3 + 3;
        let last = latest.max(rightmost.saturating_add(room));
        let is_large = game.state_count() > MAX_SQUARED_STATES;
        let walks = last <= if is_large { MOST_WALKED_IF_LARGE } else { MOST_WALKED };
        let bars = bars(&law, first, last, walks)?;
        let ended_before = first.checked_sub(1).map_or(Ok(0.0), |step| law.cdf(step))?;
        Ok(Self { bars, marks, mean, ends, ended_before })
    }

    fn steps(&self) -> Range<f64> {
        let (first, last) = (&self.bars[0], &self.bars[self.bars.len() - 1]);
        let has_bar_at_start = first.first > 0.0 || (first.last == 0.0 && first.cdf > 0.0);
        (first.first - if has_bar_at_start { 0.5 } else { 0.0 })..last.last + 0.5
    }

    fn tick_count(&self) -> usize {
        if self.steps().end < 1e4 { self.bars.len().min(10) } else { 6 }
    }

    /// The mean of the pmf over a bar.
    fn pmf(&self, index: usize) -> f64 {
        let before = index.checked_sub(1).map_or(self.ended_before, |index| self.bars[index].cdf);
        let bar = &self.bars[index];
        (bar.cdf - before) / (bar.last - bar.first + 1.0)
    }

    fn mean_line(&self, heights: [f64; 2]) -> DashedLineSeries<IntoIter<(f64, f64), 2>, i32> {
        let ends = heights.map(|height| (self.mean, height));
        DashedLineSeries::new(ends, 6 * FINE, 4 * FINE, pen(ORANGE, 1.75))
    }
}

/// Bars that cover the steps from `first` to `last`.
fn bars(law: &HittingLaw, first: u64, last: u64, walks: bool) -> Result<Vec<Bar>, MarkovError> {
    let span = last - first;
    // An even number of steps, or games that end only on even ones would make the bars uneven.
    let width = if span < MOST_BARS { 1 } else { 2 * (span / MOST_BARS / 2 + 1) };
    let firsts = (0..=span / width).map(|bar| first + bar * width);
    let mut walk = law.steps().skip_while(|point| point.as_ref().is_ok_and(|p| p.step < first));
    let bar = |first: u64| {
        let end = first.saturating_add(width - 1);
        let walked = walks.then(|| walk.nth(width as usize - 1)).flatten();
        let cdf = walked.filter(Result::is_ok).unwrap_or_else(|| law.at(end))?.cdf;
        Ok(Bar { first: first as f64, last: end as f64, cdf })
    };
    firsts.map(bar).collect()
}

fn figure_of_steps(steps: u64) -> String {
    if steps < 1_000_000 { steps.to_string() } else { figure(steps as f64) }
}

fn draw_pmf(area: &Area, curve: &Curve) -> Drawn {
    // Drawn in units of a power of ten, since plotters finds no ticks on a tiny axis.
    let highest = (0..curve.bars.len()).map(|bar| curve.pmf(bar)).fold(f64::MIN_POSITIVE, f64::max);
    let (unit, top) = in_powers_of_ten(1.15 * highest);
    let mut chart = panel(area, 8).build_cartesian_2d(curve.steps(), 0.0..top)?;
    axes!(
        chart
            .configure_mesh()
            .x_labels(curve.tick_count())
            .y_labels(5)
            .y_label_formatter(&|&y| tick(y * unit))
            .y_desc("chance to end here")
    )?;

    let [low, _, high] = curve.marks.map(|mark| mark.step as f64);
    // Bars too thin for gaps touch, and are one shape, so that no seam shows.
    let half_width = if curve.bars.len() <= 80 { 0.42 } else { 0.5 };
    let outline = |steps: RangeInclusive<f64>| {
        let is_within =
            |(_, bar): &(usize, &Bar)| bar.last >= *steps.start() && bar.first <= *steps.end();
        let corners = curve.bars.iter().enumerate().filter(is_within).flat_map(|(index, bar)| {
            let (left, right) = (bar.first - half_width, bar.last + half_width);
            let height = curve.pmf(index) / unit;
            [(left, 0.0), (left, height), (right, height), (right, 0.0)]
        });
        corners.collect::<Vec<_>>()
    };
    let shapes = [(0.0..=f64::INFINITY, 0.45), (low..=high, 0.8)];
    chart.draw_series(
        shapes.map(|(steps, strength)| Polygon::new(outline(steps), rgb(BLUE).mix(strength))),
    )?;
    chart.draw_series(curve.mean_line([0.0, top]))?;
    let text = format!("mean {}", figure(curve.mean));
    let label = Text::new(text, (8 * FINE, 9 * FINE), anchored(ORANGE, HPos::Left));
    chart.plotting_area().draw(&(EmptyElement::at((curve.mean, top)) + label))
}

fn draw_cdf(area: &Area, curve: &Curve, step_unit: &str) -> Drawn {
    let (unit, top) = in_powers_of_ten(1.04 * curve.ends);
    let mut chart =
        panel(area, 22).x_label_area_size(46 * FINE).build_cartesian_2d(curve.steps(), 0.0..top)?;
    axes!(
        chart
            .configure_mesh()
            .x_labels(curve.tick_count())
            .x_label_formatter(&|&x| tick(x))
            .x_desc(step_unit)
            .y_labels(6)
            .y_label_formatter(&|&y| tick(y * unit))
            .y_desc("chance to have ended")
    )?;

    // The CDF is a staircase, unless its steps are too fine to see.
    let mut points = vec![(curve.bars[0].first, curve.ended_before / unit)];
    for bar in &curve.bars {
        if bar.first == bar.last {
            points.push((bar.last, points[points.len() - 1].1));
        }
        points.push((bar.last, bar.cdf / unit));
    }
    chart.draw_series(AreaSeries::new(points.clone(), 0.0, rgb(BLUE).mix(0.12)))?;
    chart.draw_series(LineSeries::new(points, pen(BLUE, 2.0)))?;
    // The labels lie under the curve, so the mean's line stays over it.
    let before_mean = curve.bars.iter().rfind(|bar| bar.last <= curve.mean);
    chart.draw_series(curve.mean_line([top, before_mean.map_or(0.0, |bar| bar.cdf / unit)]))?;

    for (index, mark) in curve.marks.iter().enumerate() {
        // Quantiles on one step share a point, and the highest speaks for them.
        if curve.marks.get(index + 1).is_some_and(|next| next.step == mark.step) {
            continue;
        }
        // The lowest mark has no room below it: its label goes to whichever side has.
        let Range { start, end } = curve.steps();
        let (side, right, down) = match index {
            0 if mark.step as f64 - start > 0.2 * (end - start) => (HPos::Right, -7, -11),
            0 => (HPos::Left, 22, -1),
            _ => (HPos::Left, 9, 12),
        };
        let text = format!("{} by {}", mark.name, figure_of_steps(mark.step));
        let point = EmptyElement::at((mark.step as f64, mark.cdf / unit))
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
