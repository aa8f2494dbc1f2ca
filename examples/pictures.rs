//! Draws the pictures of the guide and the README.
//!
//! ```sh
//! cargo run --release --features plot --example pictures
//! ```

use boardmath::arrow::ShortestGames;
use boardmath::plot::{self, Shading};
use boardmath::prelude::*;
use boardmath::sampling::theory;
use svg::Document;
use svg::node::element::{Circle, Group, Polyline, Rectangle, Text};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/guide/pictures");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let classic = SnakesBoard::classic();
    let sizes = [3, 5, 7, 11, 21, 51, 101, 301, 1001];
    let tallies = sizes.into_iter().map(|size| survey::<ArrowBoard>(size, 20_000, size as u64));
    let tallies = tallies.collect::<Result<Vec<_>, _>>()?;

    let puzzle = ArrowBoard::puzzle(7, 18, ShortestGames::One, 1)?;
    let length = plot::hitting_law(&classic, "turns")?;
    for (name, picture) in [
        ("classic-board", plot::race_board(&classic, Shading::TurnsLeft)?),
        ("classic-length", length.with_title("How long one player takes on the classic board")),
        ("arrow-board", plot::arrow_board(&ArrowBoard::long(5)?)?),
        ("arrow-puzzle", plot::arrow_puzzle(&puzzle)?),
        ("arrow-solution", plot::arrow_solution(&puzzle)?),
        ("survey", plot::survey_estimates(&tallies, Some(theory::flat_limit(2)?))?),
    ] {
        picture.save(format!("{FOLDER}/{name}.svg"))?;
        println!("src/guide/pictures/{name}.svg");
    }
    svg::save(format!("{FOLDER}/staircases.svg"), &staircases(101)?)?;
    println!("src/guide/pictures/staircases.svg");
    Ok(())
}

/// The path alone, since at this size the board's arrows would hide it.
fn staircases(size: usize) -> Result<Document, boardmath::Error> {
    let path = ArrowBoard::staircases(size)?.shortest_game().unwrap_or_default();
    let line = |cells: &[[usize; 2]], colour: String, width: f64| {
        let points: Vec<_> = cells.iter().map(|[row, column]| format!("{column},{row}")).collect();
        Polyline::new()
            .set("points", points.join(" "))
            .set("stroke", colour)
            .set("stroke-width", width)
    };
    let mut lines = Group::new().set("fill", "none").add(line(&path, "#aaa".into(), 0.15));
    // Each piece is a link and its staircase, and ends where a move goes north-west.
    let pieces: Vec<_> = path[1..path.len() - 2].chunk_by(|from, to| from[0] <= to[0]).collect();
    for (place, piece) in pieces.iter().enumerate() {
        let colour = colorous::VIRIDIS.eval_rational(place, pieces.len());
        lines = lines.add(line(&piece[1..], format!("#{colour:x}"), 0.5));
    }

    let side = size + 8;
    let paper = Rectangle::new().set("x", -4).set("y", -4).set("width", side).set("height", side);
    let mut picture = Document::new()
        .set("viewBox", (-4, -4, side, side))
        .set("width", 520)
        .set("height", 520)
        .set("role", "img")
        .set("aria-label", format!("The path of the staircases at size {size}"))
        .set("font-family", "sans-serif")
        .set("font-size", 3)
        .add(paper.set("fill", "#fff"))
        .add(lines);
    for (name, place) in [("start", 0), ("centre", size / 2)] {
        picture = picture
            .add(Circle::new().set("cx", place).set("cy", place).set("r", 0.9))
            .add(Text::new(name).set("x", place).set("y", place + 4).set("text-anchor", "middle"));
    }
    Ok(picture)
}
