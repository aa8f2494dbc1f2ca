//! A designer's report on a Snakes & Ladders board, with its pictures.
//!
//! ```sh
//! cargo run --release --features full --example board_report -- examples/data/classic.toml
//! ```

mod tool;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use boardmath::markov::MarkovError;
use boardmath::plot::{self, Page, Paper, Picture, Shading};
use boardmath::snakes::{ChainedJumps, MAX_PLAYERS, RaceSimulator, SnakesError, Tuner};
use boardmath::{io, prelude::*};
use clap::Parser;
use clap::builder::RangedU64ValueParser;
use indicatif::{ProgressBar, ProgressFinish};
use tool::{Outcome, figure, listed};

/// The most jumps that the report lists.
const MOST_JUMPS: usize = 40;

/// Games times cells, when a race is too large to work out and is simulated.
const SIMULATED_CELLS: u64 = 20_000_000;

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
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_PLAYERS as u64))]
    players: Vec<usize>,
    /// What landing on an opponent does: share, send_to_start, swap or block
    #[arg(long, default_value = "share")]
    meeting: Meeting,
    /// First move jumps until a game lasts this many rounds, for the first number of players
    #[arg(long, value_name = "ROUNDS")]
    tune: Option<f64>,
    /// The standard deviation of the rounds to tune to [default: any]
    #[arg(long, requires = "tune")]
    spread: Option<f64>,
    /// The most jumps that tuning may move [default: all]
    #[arg(long, requires = "tune")]
    max_moved: Option<usize>,
    /// The seed for tuning and for simulation
    #[arg(long, default_value = "1")]
    seed: u64,
    /// How many cells a row of the board has [default: near to a square]
    #[arg(long)]
    columns: Option<NonZeroUsize>,
    /// The paper for the board to play on: a4 or letter
    #[arg(long, default_value = "a4")]
    paper: Paper,
    /// The folder for the pictures, and for a tuned board
    #[arg(long, default_value = "target/pictures")]
    pictures: PathBuf,
}

fn main() -> ExitCode {
    let options = Options::parse();
    tool::run(|out| {
        let mut board = read(&options)?;
        writeln!(out, "Rules assumed for {}", options.file.display())?;
        for rule in board.rules_in_words() {
            writeln!(out, "  {rule}")?;
        }
        writeln!(out, "  {}", options.meeting.in_words())?;
        if let Some(rounds) = options.tune {
            board = tune(out, &board, rounds, &options)?;
        }
        if board.shortest_game().is_none() {
            writeln!(out, "\nOne player alone cannot win this board.")?;
            return page_to_play_on(out, &board, &options);
        }
        one_player(out, &board)?;
        let races = several_players(out, &board, &options)?;
        jumps(out, &board)?;

        writeln!(out, "\nPictures")?;
        let length = working("Drawing the law", || plot::hitting_law(&board, "turns"))?;
        length.with_title("How long one player takes").save(output(
            out,
            &options,
            "length.svg",
        )?)?;
        for (players, chart) in races {
            let chart = chart.with_title(&format!("How long a table of {players} takes"));
            chart.save(output(out, &options, &format!("race-of-{players}.svg"))?)?;
        }
        for (name, shading) in
            [("turns-left.svg", Shading::TurnsLeft), ("visits.svg", Shading::Visits)]
        {
            draw(&board, shading, &options)?.save(output(out, &options, name)?)?;
        }
        page_to_play_on(out, &board, &options)
    })
}

/// Shows a spinner on a terminal for as long as the `work` takes.
fn working<T>(message: impl Into<String>, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    spinner.set_message(message.into());
    spinner.enable_steady_tick(Duration::from_millis(100));
    work()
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

fn tune(
    out: &mut dyn Write,
    board: &SnakesBoard,
    rounds: f64,
    options: &Options,
) -> Outcome<SnakesBoard> {
    let players = options.players[0];
    let mut tuner = Tuner::new(board, rounds).players(players).meeting(options.meeting);
    if let Some(spread) = options.spread {
        tuner = tuner.spread(spread);
    }
    if let Some(jumps) = options.max_moved {
        tuner = tuner.max_moved(jumps);
    }
    if let Some(columns) = options.columns {
        tuner = tuner.columns(columns.get());
    }
    let bar = ProgressBar::new(100).with_finish(ProgressFinish::AndClear);
    let tuned = tuner.search_with_progress(options.seed, move |spent| {
        bar.set_position((100.0 * spent) as u64)
    })?;

    let (mean, spread) = (figure(tuned.mean, 4), figure(tuned.spread, 3));
    writeln!(out, "\nTuned for a table of {players}: {mean} rounds, with a spread of {spread}")?;
    for [(from, to), (new_from, new_to)] in tuned.moved {
        writeln!(out, "  the {} is now {new_from} to {new_to}", jump_name(from, to))?;
    }
    io::write_race_board(output(out, options, "board.toml")?, &tuned.board)?;
    Ok(tuned.board)
}

fn jump_name(from: usize, to: usize) -> String {
    format!("{} {from} to {to}", if from < to { "ladder" } else { "snake" })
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
        let turn = working("Finding a quantile", || law.quantile(level * finishes));
        writeln!(out, "  {name:<14} {}", step("turn", turn))?;
    }
    let shortest = board.shortest_game().unwrap_or_default();
    let turns = shortest.last().map_or(0, |roll| roll.turn);
    let faces = listed(shortest.iter().map(|roll| roll.face), " ");
    Ok(writeln!(out, "  shortest game  ends in turn {turns}, rolling {faces}")?)
}

/// A quantile, or why there is none: one figure out of reach need not end the report.
fn step(unit: &str, quantile: Result<Option<u64>, MarkovError>) -> String {
    match quantile {
        Ok(Some(step)) => format!("{unit} {step}"),
        Ok(None) => "never".into(),
        Err(error) => error.to_string(),
    }
}

/// A line of the table of races, and its chart. The lengths are those of the games that end.
struct RaceRow {
    mean: String,
    quantiles: [String; 2],
    seats: Vec<f64>,
    remarks: String,
    chart: Picture,
}

/// Gives each race's chart, with its number of players.
fn several_players(
    out: &mut dyn Write,
    board: &SnakesBoard,
    options: &Options,
) -> Outcome<Vec<(usize, Picture)>> {
    writeln!(out, "\nUntil the first player wins (the rounds are those of games that finish)")?;
    writeln!(out, "  players  mean rounds  half by     95% by      each seat's chance")?;
    let mut charts = Vec::new();
    for &players in &options.players {
        let row = working(format!("Racing {players} players"), || {
            match Race::with_meeting(board, players, options.meeting) {
                Err(SnakesError::RaceTooLarge { .. }) => simulated(board, players, options),
                race => exact(&race?),
            }
        });
        // One race out of reach need not end the report.
        match row {
            Ok(RaceRow { mean, quantiles: [half, most], seats, remarks, chart }) => {
                let seats = listed(seats.into_iter().map(percent), " ");
                writeln!(
                    out,
                    "  {players:>7}  {mean:>11}  {half:<10}  {most:<10}  {seats}{remarks}"
                )?;
                charts.push((players, chart));
            }
            Err(error) => writeln!(out, "  {players:>7}  {error}")?,
        }
    }
    Ok(charts)
}

fn exact(race: &Race) -> Outcome<RaceRow> {
    let rounds = race.rounds().given_end()?;
    Ok(RaceRow {
        mean: figure(rounds.mean(), 4),
        quantiles: [0.5, 0.95].map(|level| step("round", rounds.quantile(level))),
        seats: race.win_chances().to_vec(),
        remarks: nobody_wins(race.endless_chance()),
        chart: plot::hitting_law(&race.rounds(), "rounds")?,
    })
}

fn simulated(board: &SnakesBoard, players: usize, options: &Options) -> Outcome<RaceRow> {
    let simulator = RaceSimulator::new(board, players, options.meeting)?;
    let games = simulator
        .run((SIMULATED_CELLS / board.cells() as u64).clamp(500, 200_000), options.seed)?;
    let rounds = games.rounds().ok_or("no simulated game came to an end")?;
    let (mean, seats) = (rounds.mean(), games.win_chances());
    let quantile = |level| rounds.quantile(level).map(|round| Some(round.value as u64));
    let margins = format!(
        "simulated: mean ± {}, seats ± {}",
        figure(mean.margin(), 1),
        percent(seats[0].margin())
    );
    Ok(RaceRow {
        mean: figure(mean.value, 4),
        quantiles: [0.5, 0.95].map(|level| step("round", quantile(level))),
        seats: seats.iter().map(|seat| seat.value).collect(),
        remarks: format!("{} ({margins})", nobody_wins(games.endless_chance().value)),
        chart: plot::hitting_law(&rounds, "rounds")?
            .with_note(&format!("From {} simulated games.", seats[0].samples)),
    })
}

fn nobody_wins(chance: f64) -> String {
    if chance > 0.0 { format!(", nobody {}%", figure(100.0 * chance, 3)) } else { String::new() }
}

fn percent(chance: f64) -> String {
    format!("{:.1}%", 100.0 * chance)
}

fn jumps(out: &mut dyn Write, board: &SnakesBoard) -> Outcome {
    let mut effects = working("Taking away each jump", || board.jump_effects_given_end())?;
    if effects.is_empty() {
        return Ok(());
    }
    effects
        .sort_by(|a, b| b.change.abs().total_cmp(&a.change.abs()).then(b.uses.total_cmp(&a.uses)));
    writeln!(out, "\nJumps, by their effect on one player's mean, of the games that finish")?;
    writeln!(out, "  {:<24} {:>11} {:>15} {:>9}", "", "uses a game", "mean without it", "change")?;
    for jump in effects.iter().take(MOST_JUMPS) {
        let name = jump_name(jump.from, jump.to);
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

fn page_to_play_on(out: &mut dyn Write, board: &SnakesBoard, options: &Options) -> Outcome {
    let picture = draw(board, Shading::Plain, options)?.with_note(options.meeting.in_words());
    Ok(Page::new(options.paper, &[picture]).save(output(out, options, "board.svg")?)?)
}

fn draw(board: &SnakesBoard, shading: Shading, options: &Options) -> Outcome<Picture> {
    Ok(match options.columns {
        Some(columns) => plot::race_board_in_columns(board, shading, columns.get())?,
        None => plot::race_board(board, shading)?,
    })
}

/// Prints the path of a file that is about to be written, and makes its folder.
fn output(out: &mut dyn Write, options: &Options, name: &str) -> Outcome<PathBuf> {
    let folder = &options.pictures;
    std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let board = options.file.file_stem().unwrap_or_default().to_string_lossy();
    let tuned = if options.tune.is_some() { "-tuned" } else { "" };
    let path = folder.join(format!("{board}{tuned}-{name}"));
    writeln!(out, "  {}", path.display())?;
    Ok(path)
}
