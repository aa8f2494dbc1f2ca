//! The look that all charts share, on plotters.

use colorous::Color;
use plotters::coord::Shift;
use plotters::prelude::{
    ChartBuilder, DrawingArea, DrawingAreaErrorKind, IntoDrawingArea, IntoFont, RGBColor,
    SVGBackend, ShapeStyle, TextStyle,
};
use plotters::style::Color as _;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use svg::node::Blob;
use svg::node::element::Group;

use super::PlotError;
use super::draw::{FONTS, WIDTH};

/// Plotters rounds to whole pixels, so it draws this many to one of the picture's.
pub(super) const FINE: i32 = 8;

pub(super) const FONT_SIZE: f64 = 14.0;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A chart as wide as the picture.
pub(super) fn render(height: f64, draw: impl FnOnce(&Area) -> Drawn) -> Result<Group, PlotError> {
    let mut svg = String::new();
    let size = [WIDTH, height].map(|length| length as u32 * FINE as u32);
    {
        let area = SVGBackend::with_string(&mut svg, size.into()).into_drawing_area();
        let drawn = draw(&area).and_then(|()| area.present());
        drawn.map_err(|error| PlotError::Chart(error.to_string()))?;
    }
    let scale = format!("scale({})", 1.0 / f64::from(FINE));
    Ok(Group::new()
        .set("transform", scale)
        .set("stroke-linejoin", "round")
        .add(Blob::new(svg.trim_end())))
}

/// A panel with room for its axes, and `above` pixels free at the top.
pub(super) fn panel<'a, 'b, 'c>(
    area: &'a Area<'c>,
    above: i32,
) -> ChartBuilder<'a, 'b, SVGBackend<'c>> {
    let mut builder = ChartBuilder::on(area);
    builder
        .margin_top(above * FINE)
        .margin_right(28 * FINE)
        .margin_left(12 * FINE)
        .y_label_area_size(72 * FINE);
    builder
}

/// Draws a panel's grid and axes, after the settings given.
///
/// A macro, since the type of a mesh has a parameter for each kind of axis.
macro_rules! axes {
    ($mesh:expr) => {
        $mesh
            .max_light_lines(0)
            .bold_line_style(rgb(INK).mix(0.2).stroke_width(FINE as u32))
            .axis_style(pen(INK, 1.0))
            .set_all_tick_mark_size(4 * FINE)
            .label_style(font(INK))
            .draw()
    };
}
pub(super) use axes;

pub(super) fn rgb(colour: Color) -> RGBColor {
    RGBColor(colour.r, colour.g, colour.b)
}

pub(super) fn pen(colour: Color, width: f64) -> ShapeStyle {
    rgb(colour).stroke_width((width * f64::from(FINE)) as u32)
}

pub(super) fn font(colour: Color) -> TextStyle<'static> {
    // Plotters takes the height of a line, which it holds to be 1.24 times the font's size.
    let line_height = 1.24 * FONT_SIZE * f64::from(FINE);
    (FONTS, line_height).into_font().color(&rgb(colour))
}

/// Text that is placed by its side and its middle.
pub(super) fn anchored(colour: Color, side: HPos) -> TextStyle<'static> {
    font(colour).pos(Pos::new(side, VPos::Center))
}

/// A tick's number, with no more digits than it needs.
pub(super) fn tick(value: f64) -> String {
    // Ticks are round numbers, but for the rounding of the sums that made them.
    let value: f64 = format!("{value:.8e}").parse().unwrap_or(value);
    match value.abs() {
        0.0 => "0".into(),
        1e-4..1e6 => value.to_string(),
        _ => format!("{value:e}"),
    }
}
