//! How long does a random Snakes & Ladders board last, and how does that move with the snakes?
//! Prints the table of the guide's page on sampling.
//!
//! Run it with `cargo run --release --example random_boards`.

use boardmath::prelude::*;
use boardmath::sampling::Sampler;
use boardmath::snakes::WinnableBoards;

const BOARDS: u64 = 50_000;
const LADDERS: usize = 9;

fn main() -> Result<(), boardmath::Error> {
    let blank = SnakesBoard::builder(100, Overshoot::Stay).build()?;
    let classic = hitting_time(&SnakesBoard::classic())?;
    println!("| Snakes | Median board | Mean | 99th percentile | Slower than the classic |");
    println!("|--:|--:|--:|--:|--:|");
    for snakes in [0, 5, 10, 15, 20, 30, 40] {
        let sampler = Sampler::new(WinnableBoards::new(&blank, LADDERS, snakes)?, 42);
        let turns = sampler.measure(0..BOARDS, hitting_time)?;
        let (median, mean, slow) = (turns.quantile(0.5)?, turns.mean()?, turns.quantile(0.99)?);
        let slower = turns.share(classic..);
        println!("| {snakes} | {median:.1} | {mean:.1} | {slow:.0} | {slower:.3} |");
    }
    Ok(())
}
