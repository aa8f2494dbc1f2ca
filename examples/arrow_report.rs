//! A report on an arrow board from a file, or on a random one. Or a page of puzzles.
//!
//! ```sh
//! cargo run --release --features full --example arrow_report -- 7 --seed 1
//! cargo run --release --features full --example arrow_report -- 7 --puzzles puzzles.svg
//! ```

mod tool;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use boardmath::arrow::{Flat, Geometry, Grid, Plane, ShortestGames, Torus};
use boardmath::plot::{Page, Paper};
use boardmath::{io, plot, prelude::*, rand};
use clap::{Parser, ValueEnum};
use indicatif::ProgressIterator;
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
    /// The seed of a random board, or of the puzzles [default: a new one, which is printed]
    #[arg(long)]
    seed: Option<u64>,
    /// Save the board with its shortest game as this SVG file (plane and torus)
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// In place of a report, save a page of puzzles of that size as this SVG file, and a page of
    /// their solutions beside it (plane and torus)
    #[arg(long, value_name = "FILE", conflicts_with = "picture")]
    puzzles: Option<PathBuf>,
    /// The moves that each puzzle takes, such as 6,9,12 [default: six lengths that rise]
    #[arg(long, value_delimiter = ',', requires = "puzzles")]
    lengths: Vec<usize>,
    /// The paper for the puzzles: a4 or letter
    #[arg(long, default_value = "a4")]
    paper: Paper,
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
        Kind::Plane => with_pictures::<Plane>(out, &options),
        Kind::Torus => with_pictures::<Torus>(out, &options),
        Kind::Cube if options.picture.is_some() || options.puzzles.is_some() => {
            Err("a cube has no picture".into())
        }
        Kind::Cube => report::<Flat<3>>(out, &options).map(drop),
    })
}

impl Options {
    fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| rand::random_range(0..1_000_000))
    }
}

fn with_pictures<G: Geometry<Cell = [usize; 2]>>(
    out: &mut dyn Write,
    options: &Options,
) -> Outcome {
    if let Some(path) = &options.puzzles {
        return puzzles::<G>(out, options, path);
    }
    let board = report::<G>(out, options)?;
    if let Some(path) = &options.picture {
        plot::arrow_board(&board)?.save(path)?;
    }
    Ok(())
}

fn report<G: Geometry>(out: &mut dyn Write, options: &Options) -> Outcome<Grid<G>> {
    let board: Grid<G> = if let Ok(size) = options.board.parse() {
        let seed = options.seed();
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

fn puzzles<G: Geometry<Cell = [usize; 2]>>(
    out: &mut dyn Write,
    options: &Options,
    path: &Path,
) -> Outcome {
    let size: usize = options.board.parse().map_err(|_| "--puzzles needs a size, such as 7")?;
    let (seed, mut lengths) = (options.seed(), options.lengths.clone());
    if lengths.is_empty() {
        // Up to 3(size - 1) moves, which the search finds on a torus too.
        lengths =
            (1..=6).map(|step: usize| step.saturating_mul(size.saturating_sub(1)) / 2).collect();
    }
    let (mut puzzles, mut solutions) = (Vec::new(), Vec::new());
    for (index, &length) in lengths.iter().enumerate().progress() {
        // A seed for each, since a length may be asked for twice.
        let board =
            Grid::<G>::puzzle(size, length, ShortestGames::One, seed.wrapping_add(index as u64))?;
        puzzles.push(plot::arrow_puzzle(&board)?.with_title(&format!("Puzzle {}", index + 1)));
        solutions
            .push(plot::arrow_solution(&board)?.with_title(&format!("Solution {}", index + 1)));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let solved = path.with_file_name(format!("{name}-solutions.svg"));
    Page::new(options.paper, &puzzles).with_title("Arrow puzzles").save(path)?;
    Page::new(options.paper, &solutions).with_title("Solutions").save(&solved)?;
    writeln!(out, "Puzzles of size {size}, from seed {seed}, of {} moves", listed(lengths, ", "))?;
    Ok(writeln!(out, "  {}\n  {}", path.display(), solved.display())?)
}
