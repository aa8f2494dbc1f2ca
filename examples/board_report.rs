//! A designer's report on a Snakes & Ladders board, with its pictures.
//!
//! ```sh
//! cargo run --release --features full --example board_report -- examples/data/classic.toml
//! ```

mod tool;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use boardmath::plot::{self, Picture, Shading};
use boardmath::snakes::{ChainedJumps, Race};
use boardmath::{io, prelude::*};
use clap::Parser;
use tool::{Outcome, figure, listed};

/// The most jumps that the report lists.
const MOST_JUMPS: usize = 40;

/// Prints a designer's report on a Snakes & Ladders board, and writes its pictures.
///
/// A list of jumps holds no rules: unless told otherwise, the report takes those of the classic
/// game. The options also override the rules of a whole board.
#[derive(Parser)]
#[command(name = "board_report")]
struct Options {
    /// A whole board (.toml or .json), or its jumps as CSV with the columns from,to
    file: PathBuf,
    /// How many cells a board of CSV jumps has [default: 100]
    #[arg(long)]
    cells: Option<usize>,
    /// What a roll past the last cell does: win, stay or bounce [default: stay]
    #[arg(long)]
    overshoot: Option<Overshoot>,
    /// The dice, such as d6 or 2d6 [default: d6]
    #[arg(long)]
    die: Option<Die>,
    /// The cell on which players start [default: 0, off the board]
    #[arg(long)]
    start: Option<usize>,
    /// What to do where a jump ends on the start of another: follow or stop
    #[arg(long)]
    chained_jumps: Option<ChainedJumps>,
    /// The numbers of players to report on
    #[arg(long, value_delimiter = ',', default_value = "2,3,4")]
    players: Vec<usize>,
    /// The folder for the pictures
    #[arg(long, default_value = "target/pictures")]
    pictures: PathBuf,
}

fn main() -> ExitCode {
    let options = Options::parse();
    tool::run(|out| {
        let board = read(&options)?;
        writeln!(out, "Rules assumed for {}", options.file.display())?;
        for rule in board.rules_in_words() {
            writeln!(out, "  {rule}")?;
        }
        if board.shortest_game().is_none() {
            writeln!(out, "\nThis board cannot be won.")?;
            let picture = plot::race_board(&board, Shading::Plain)?;
            return save(out, &options, "board", &picture);
        }
        one_player(out, &board)?;
        several_players(out, &board, &options.players)?;
        jumps(out, &board)?;

        writeln!(out, "\nPictures")?;
        save(out, &options, "length", &plot::hitting_law(&board, "turns")?)?;
        save(out, &options, "turns-left", &plot::race_board(&board, Shading::TurnsLeft)?)?;
        save(out, &options, "visits", &plot::race_board(&board, Shading::Visits)?)
    })
}

fn read(options: &Options) -> Outcome<SnakesBoard> {
    let file = &options.file;
    let mut builder = if is_whole_board(file) {
        if options.cells.is_some() {
            return Err("--cells is for CSV jumps: a whole board states its own".into());
        }
        io::read_race_board(file)?.to_builder()
    } else {
        let cells = options.cells.unwrap_or(100);
        SnakesBoard::builder(cells, Overshoot::Stay).jumps(io::read_jumps(file)?)
    };
    if let Some(overshoot) = options.overshoot {
        builder = builder.overshoot(overshoot);
    }
    if let Some(die) = &options.die {
        builder = builder.die(die.clone());
    }
    if let Some(start) = options.start {
        builder = builder.start(start);
    }
    if let Some(rule) = options.chained_jumps {
        builder = builder.chained_jumps(rule);
    }
    let refusal = |error| format!("{}: {error} (--help lists the rules to set)", file.display());
    Ok(builder.build().map_err(refusal)?)
}

fn is_whole_board(file: &Path) -> bool {
    let ending = file.extension().unwrap_or_default();
    ending.eq_ignore_ascii_case("toml") || ending.eq_ignore_ascii_case("json")
}

fn one_player(out: &mut dyn Write, board: &SnakesBoard) -> Outcome {
    let (analysis, law) = (Analysis::new(board)?, HittingLaw::new(board)?);
    writeln!(out, "\nOne player alone")?;
    let traps = board.trap_cells()?;
    let finishes = analysis.hitting_probability()?;
    if traps.is_empty() {
        writeln!(out, "  mean           {} turns", figure(analysis.hitting_time()?, 6))?;
        writeln!(out, "  spread (s.d.)  {} turns", figure(analysis.variance()?.sqrt(), 4))?;
    } else {
        writeln!(out, "  may never finish, once on cell {}", listed(traps, ", "))?;
        writeln!(out, "  finishes       {}%", figure(100.0 * finishes, 6))?;
        writeln!(out, "Of the games that finish")?;
        writeln!(out, "  mean           {} turns", figure(analysis.mean_given_hit()?, 6))?;
    }
    for (name, level) in [("5% finish by", 0.05), ("half by", 0.5), ("95% by", 0.95)] {
        writeln!(out, "  {name:<14} {}", step("turn", law.quantile(level * finishes)))?;
    }
    let shortest = board.shortest_game().unwrap_or_default();
    let turns = shortest.last().map_or(0, |roll| roll.turn);
    let faces = listed(shortest.iter().map(|roll| roll.face), " ");
    Ok(writeln!(out, "  shortest game  {turns} turns, rolling {faces}")?)
}

/// A quantile, or why there is none: one figure out of reach need not end the report.
fn step(unit: &str, quantile: Result<Option<u64>, impl ToString>) -> String {
    match quantile {
        Ok(Some(step)) => format!("{unit} {step}"),
        Ok(None) => "never".into(),
        Err(error) => error.to_string(),
    }
}

fn several_players(out: &mut dyn Write, board: &SnakesBoard, players: &[usize]) -> Outcome {
    writeln!(out, "\nUntil the first player wins")?;
    writeln!(out, "  players  mean rounds  half by     95% by      each seat's chance")?;
    for &players in players {
        let race = Race::new(board, players)?;
        let mean = figure(race.rounds().mean(), 4);
        let [half, most] = [0.5, 0.95].map(|level| step("round", race.rounds().quantile(level)));
        let seats = race.win_chances().iter().map(|chance| format!("{:.1}%", 100.0 * chance));
        writeln!(
            out,
            "  {players:>7}  {mean:>11}  {half:<10}  {most:<10}  {}",
            listed(seats, " ")
        )?;
    }
    Ok(())
}

fn jumps(out: &mut dyn Write, board: &SnakesBoard) -> Outcome {
    let mut effects = board.jump_effects()?;
    if effects.is_empty() {
        return Ok(());
    }
    effects
        .sort_by(|a, b| b.change.abs().total_cmp(&a.change.abs()).then(b.uses.total_cmp(&a.uses)));
    writeln!(out, "\nJumps, by their effect on one player's mean")?;
    writeln!(out, "  {:<24} {:>11} {:>15} {:>9}", "", "uses a game", "mean without it", "change")?;
    for jump in effects.iter().take(MOST_JUMPS) {
        let kind = if jump.from < jump.to { "ladder" } else { "snake" };
        let name = format!("{kind} {} to {}", jump.from, jump.to);
        let (uses, mean) = (figure(jump.uses, 3), figure(jump.mean_without, 4));
        let change =
            format!("{}{}", if jump.change > 0.0 { "+" } else { "" }, figure(jump.change, 3));
        writeln!(out, "  {name:<24} {uses:>11} {mean:>15} {change:>9}")?;
    }
    if effects.len() > MOST_JUMPS {
        writeln!(out, "  and {} more", effects.len() - MOST_JUMPS)?;
    }
    Ok(())
}

fn save(out: &mut dyn Write, options: &Options, name: &str, picture: &Picture) -> Outcome {
    let folder = &options.pictures;
    std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let board = options.file.file_stem().unwrap_or_default().to_string_lossy();
    let path = folder.join(format!("{board}-{name}.svg"));
    picture.save(&path)?;
    Ok(writeln!(out, "  {}", path.display())?)
}
