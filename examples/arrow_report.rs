//! A report on an arrow board from a file, or on a random one.
//!
//! ```sh
//! cargo run --release --features full --example arrow_report -- 7 --seed 1
//! ```

mod tool;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use boardmath::arrow::{Flat, Geometry, Grid, Plane, Torus};
use boardmath::{io, plot, prelude::*, rand};
use clap::{Parser, ValueEnum};
use tool::{Outcome, figure, listed};

/// The most cells of a board that is printed, and of one whose random player is solved.
const MOST_PRINTED: usize = 31 * 31;
const MOST_PLAYED: usize = 201 * 201;

/// Prints an arrow board with a shortest game, and how a player who moves at random fares.
#[derive(Parser)]
#[command(name = "arrow_report")]
struct Options {
    /// A file with one row of arrows or compass names a line, or an odd size for a random board
    #[arg(value_name = "FILE_OR_SIZE")]
    board: String,
    /// How the cells are joined
    #[arg(long, default_value = "plane")]
    kind: Kind,
    /// The seed of a random board [default: a new one, which is printed]
    #[arg(long)]
    seed: Option<u64>,
    /// Save the board with its shortest game as this SVG file (plane and torus)
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Plane,
    Torus,
    Cube,
}

fn main() -> ExitCode {
    let options = Options::parse();
    tool::run(|out| match options.kind {
        Kind::Plane => draw(&report::<Plane>(out, &options)?, &options),
        Kind::Torus => draw(&report::<Torus>(out, &options)?, &options),
        Kind::Cube if options.picture.is_some() => Err("a cube has no picture".into()),
        Kind::Cube => report::<Flat<3>>(out, &options).map(drop),
    })
}

fn report<G: Geometry>(out: &mut dyn Write, options: &Options) -> Outcome<Grid<G>> {
    let board: Grid<G> = if let Ok(size) = options.board.parse() {
        let seed = options.seed.unwrap_or_else(|| rand::random_range(0..1_000_000));
        let board = Grid::seeded(size, seed)?;
        writeln!(out, "A random board of size {size}, from seed {seed}")?;
        board
    } else {
        let board = io::read_arrow_board(&options.board)?;
        writeln!(out, "{}: a board of size {}", options.board, board.size())?;
        board
    };
    let cells = board.shape().cell_count();
    if cells <= MOST_PRINTED {
        writeln!(out, "\n{board}\n")?;
    }

    let Some(game) = board.shortest_game() else {
        writeln!(out, "No game leads from the corner to the centre.")?;
        return Ok(board);
    };
    writeln!(out, "length          {}", game.len() - 1)?;
    writeln!(out, "shortest game   {}", listed(game.iter().map(|cell| format!("{cell:?}")), " "))?;
    let count = board.shortest_game_count().map_or_else(|e| e.to_string(), |n| n.to_string());
    writeln!(out, "games as short  {count}")?;
    writeln!(out, "cells in reach  {} of {cells}", board.distances_from_start().iter().count())?;
    if cells <= MOST_PLAYED {
        let analysis = Analysis::new(&board)?;
        let chance = figure(100.0 * analysis.hitting_probability()?, 4);
        let moves = figure(analysis.mean_given_hit()?, 4);
        writeln!(out, "random play     wins {chance}% of games, in {moves} moves on average")?;
    }
    Ok(board)
}

fn draw<G: Geometry<Cell = [usize; 2]>>(board: &Grid<G>, options: &Options) -> Outcome {
    if let Some(path) = &options.picture {
        plot::arrow_board(board)?.save(path)?;
    }
    Ok(())
}
