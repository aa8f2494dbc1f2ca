//! Draws the pictures of the guide and the README.
//!
//! ```sh
//! cargo run --features plot --example pictures
//! ```

use boardmath::plot::{self, Shading};
use boardmath::prelude::*;
use boardmath::sampling::theory;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/guide/pictures");

fn main() -> Result<(), boardmath::Error> {
    let classic = SnakesBoard::classic();
    let sizes = [3, 5, 7, 11, 21, 51, 101, 301, 1001];
    let tallies = sizes.into_iter().map(|size| survey::<ArrowBoard>(size, 20_000, size as u64));
    let tallies = tallies.collect::<Result<Vec<_>, _>>()?;

    let length = plot::hitting_law(&classic, "turns")?;
    for (name, picture) in [
        ("classic-board", plot::race_board(&classic, Shading::TurnsLeft)?),
        ("classic-length", length.with_title("How long one player takes on the classic board")),
        ("arrow-board", plot::arrow_board(&ArrowBoard::long(5)?)?),
        ("survey", plot::survey_estimates(&tallies, Some(theory::flat_limit(2)?))?),
    ] {
        picture.save(format!("{FOLDER}/{name}.svg"))?;
        println!("src/guide/pictures/{name}.svg");
    }
    Ok(())
}
