//! One snake, one ladder, and plain lines for a crowd of them.

use std::f64::consts::PI;

use svg::node::element::path::Data;
use svg::node::element::{Circle, Ellipse, Group, Path};

use crate::plot::draw::{CELL, DARK, PAPER, Point, Span, stroked, through, tidy};

pub(super) const LADDER: &str = "#e0a23a";
pub(super) const SNAKE: &str = "#d1425a";
const LADDER_EDGE: &str = "#6b4410";
const SNAKE_EDGE: &str = "#6d1626";
const SNAKE_MARKS: &str = "#ffd9c9";

pub(super) fn ladder(span: Span) -> Group {
    const HALF_WIDTH: f64 = 12.0;
    const RUNG_GAP: f64 = 24.0;
    let mut data = Data::new();
    for side in [-HALF_WIDTH, HALF_WIDTH] {
        data = through(data, [span.at(0.0, side), span.at(span.length, side)]);
    }
    let rungs = (span.length / RUNG_GAP).round();
    for rung in 0..rungs as usize {
        let along = (rung as f64 + 0.5) * span.length / rungs;
        data = through(data, [span.at(along, -HALF_WIDTH), span.at(along, HALF_WIDTH)]);
    }
    Group::new().add(stroked(data.clone(), LADDER_EDGE, 7.5)).add(stroked(data, LADDER, 4.0))
}

/// A snake from its head to its tail.
pub(super) fn snake(span: Span) -> Group {
    const GIRTH: f64 = 9.0;
    const SWAY: f64 = 17.0;
    const BEND_LENGTH: f64 = 85.0;
    const SAMPLE_GAP: f64 = 7.0;

    let bends = (span.length / BEND_LENGTH).round().max(2.0);
    let sway = SWAY.min(span.length / 9.0);
    let samples = (span.length / SAMPLE_GAP).ceil().max(24.0) as usize;
    // A point beside the spine, a share `t` of the way to the tail.
    let beside = |t: f64, distance: f64| {
        let phase = PI * bends * t;
        let slope = sway * PI * bends / span.length * phase.cos();
        let distance = distance / slope.hypot(1.0);
        span.at(t * span.length - distance * slope, sway * phase.sin() + distance)
    };
    let shares = || (0..=samples).map(|sample| sample as f64 / samples as f64);
    let girth = |t: f64| GIRTH * (1.0 - t.powi(4)).max(0.08);
    let left = shares().map(|t| beside(t, girth(t)));
    let right = shares().rev().map(|t| beside(t, -girth(t)));
    let body = Path::new().set("d", through(Data::new(), left.chain(right)).close());
    let spine = through(Data::new(), shares().take_while(|&t| t < 0.85).map(|t| beside(t, 0.0)));

    let outlined = Group::new().set("fill", SNAKE).set("stroke", SNAKE_EDGE);
    outlined
        .set("stroke-width", 2)
        .set("stroke-linejoin", "round")
        .add(body)
        .add(stroked(spine, SNAKE_MARKS, 4.5).set("stroke-dasharray", "2 13"))
        .add(head(beside(0.0, 0.0), beside(12.0 / span.length, 0.0)))
}

fn head(centre: Point, neck: Point) -> Group {
    let angle = tidy((centre.1 - neck.1).atan2(centre.0 - neck.0).to_degrees());
    let tongue = through(Data::new(), [(14.0, 0.0), (25.0, 0.0), (30.0, 4.0)]);
    let tongue = through(tongue, [(25.0, 0.0), (30.0, -4.0)]);
    let dot = |x: f64, y: f64, radius: f64, fill: &str| {
        let circle = Circle::new().set("cx", x).set("cy", y).set("r", radius);
        circle.set("fill", fill).set("stroke", "none")
    };
    let head = Group::new()
        .set("transform", format!("translate({} {}) rotate({angle})", centre.0, centre.1))
        .add(stroked(tongue, SNAKE_EDGE, 2.0))
        .add(Ellipse::new().set("rx", 17).set("ry", 13));
    [-6.0, 6.0].into_iter().fold(head, |head, side| {
        head.add(dot(5.0, side, 4.0, PAPER)).add(dot(6.0, side, 2.2, DARK))
    })
}

/// Jumps as lines, each with a dot where it starts.
pub(super) fn plain(spans: &[Span], colour: &str, columns: usize) -> Group {
    // About one pixel at least, and fainter the more of the board the lines would cover.
    let side = CELL * columns as f64;
    let width = (side / 500.0).max(10.0);
    let covered = spans.iter().map(|span| span.length * width).sum::<f64>() / (side * side);
    let (mut lines, mut dots) = (Data::new(), Data::new());
    for span in spans {
        lines = through(lines, [span.at(0.0, 0.0), span.at(span.length, 0.0)]);
        dots = through(dots, [span.at(0.0, 0.0); 2]);
    }
    let opacity = (0.1 / covered).clamp(0.2, 0.9);
    Group::new().add(stroked(lines, colour, width).set("opacity", tidy(opacity))).add(stroked(
        dots,
        colour,
        width.max(CELL / 2.5),
    ))
}
