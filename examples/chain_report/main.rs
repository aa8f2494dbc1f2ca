//! What a Markov chain in a file does, or the best and the worst that a file with choices allows.
//!
//! ```sh
//! cargo run --release --features full --example chain_report -- examples/data/shop.csv home paid
//! ```

mod chain;
mod choices;
#[path = "../tool/mod.rs"]
mod tool;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use boardmath::io::{Entries, FileError, Problem, read_chain, read_chain_as, read_process};
use clap::Parser;
use tool::{Outcome, figure, listed};

/// Every answer is good to nine digits.
const DIGITS: usize = 9;

/// Prints how likely a Markov chain is to get from a start to some goals, how long that takes, and
/// what it earns on the way. For a model with choices, prints the least and the greatest of each.
#[derive(Parser)]
#[command(name = "chain_report", allow_negative_numbers = true)]
struct Options {
    /// CSV (a matrix or an edge list), JSON rows, Matrix Market (.mtx), or PRISM's or Storm's .umb
    /// or .tra
    file: PathBuf,
    /// A state's name, its number from 0, or a label. Over several states, answers are ranges
    #[arg(default_value = "init")]
    start: String,
    /// States or labels in which play ends. With none, the report is on the long run
    goals: Vec<String>,
    /// Read the numbers as counts or weights, not as probabilities
    #[arg(long, conflicts_with = "rates")]
    weights: bool,
    /// Read the numbers as the rates of a continuous-time chain
    #[arg(long)]
    rates: bool,
    /// Also count one of the model's rewards, or else the time spent in this state or label
    #[arg(long, value_name = "NAME")]
    reward: Option<String>,
    /// Count a reward at time t with this factor to the power t
    #[arg(long, value_name = "FACTOR", requires = "reward")]
    discount: Option<f64>,
    /// Also print the chance of a hit within this time, and the reward at it and up to it
    #[arg(long, value_name = "TIME", value_delimiter = ',')]
    within: Vec<f64>,
    /// Save the law of the time to a hit as this SVG file
    #[arg(long, value_name = "FILE", requires = "goals")]
    picture: Option<PathBuf>,
}

fn main() -> ExitCode {
    let options = Options::parse();
    tool::run(|out| {
        if options.goals.is_empty() && options.reward.is_none() && !options.within.is_empty() {
            return Err("--within needs a goal or a --reward".into());
        }
        let chain = match (options.weights, options.rates) {
            (true, _) => read_chain_as(&options.file, Entries::Weights),
            (_, true) => read_chain_as(&options.file, Entries::Rates),
            _ => read_chain(&options.file),
        };
        match chain {
            Err(FileError::Content { problem: Problem::HasChoices, .. }) => {
                choices::report(out, &read_process(&options.file)?, &options)
            }
            chain => chain::report(out, &chain?, &options),
        }
    })
}

/// The states in which play begins and ends.
struct Ends {
    starts: Vec<usize>,
    goals: Vec<usize>,
}

impl Ends {
    fn find(options: &Options, states: impl Fn(&str) -> Outcome<Vec<usize>>) -> Outcome<Self> {
        let starts = states(&options.start)?;
        if starts.is_empty() {
            return Err(format!("the start {:?} marks no state", options.start).into());
        }
        let goals = options.goals.iter().map(|goal| states(goal)).collect::<Outcome<Vec<_>>>()?;
        Ok(Self { starts, goals: goals.concat() })
    }

    fn print(&self, out: &mut dyn Write, options: &Options) -> Outcome {
        write!(out, "From {}", options.start)?;
        if self.starts.len() > 1 {
            write!(out, " (the least and the greatest over its {} states)", self.starts.len())?;
        }
        match options.goals[..] {
            [] => writeln!(out, ", with no goal"),
            _ => writeln!(out, " to {}", options.goals.join(" or ")),
        }?;
        if let Some(factor) = options.discount {
            writeln!(out, "A reward at time t counts {factor} to the power t")?;
        }
        Ok(())
    }
}

/// An error about a name, with the names that would do.
fn with_names(error: FileError, names: impl Iterator<Item = impl AsRef<str>>) -> String {
    if let FileError::Content { .. } = error {
        return error.to_string();
    }
    let names = listed(names.map(|name| format!("{:?}", name.as_ref())), ", ");
    format!("{error}; the file has {}", if names.is_empty() { "none" } else { &names })
}

/// What `--reward` pays in each state if it names states, and not a reward of the model.
fn time_in(states: Vec<usize>) -> impl Fn(usize) -> f64 {
    move |state| f64::from(states.binary_search(&state).is_ok())
}

fn whole_steps(time: f64) -> Outcome<u64> {
    if (0.0..=u64::MAX as f64).contains(&time) && time.fract() == 0.0 {
        return Ok(time as u64);
    }
    Err(format!("--within takes a whole number of steps from 0 to 2^64, not {time:?}").into())
}

/// The least and the greatest of some values, or just one if they read the same.
fn range(values: impl IntoIterator<Item = f64>) -> String {
    let widen = |[least, most]: [f64; 2], value| [least.min(value), most.max(value)];
    let ends = values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen);
    let sign = |end| if end == f64::NEG_INFINITY { "minus " } else { "" };
    let [least, most] = ends.map(|end| format!("{}{}", sign(end), figure(end, DIGITS)));
    if least == most { least } else { format!("{least} to {most}") }
}

fn row(out: &mut dyn Write, name: &str, text: &str) -> Outcome {
    Ok(writeln!(out, "  {name:<17} {text}")?)
}
