//! How long a Markov chain in a file takes from a start to some goals.
//!
//! ```sh
//! cargo run --release --features full --example chain_report -- examples/data/shop.csv home paid
//! ```

mod tool;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use boardmath::io::{ChainFile, Entries, read_chain, read_chain_as};
use boardmath::markov::Clock;
use boardmath::{plot, prelude::*};
use clap::Parser;
use tool::{Outcome, figure, listed};

/// Every answer is good to nine digits.
const DIGITS: usize = 9;

/// Prints how likely a Markov chain is to get from a start to some goals, and how long that takes.
#[derive(Parser)]
#[command(name = "chain_report", allow_negative_numbers = true)]
struct Options {
    /// CSV (a matrix or an edge list), JSON rows, Matrix Market (.mtx), or PRISM's or Storm's .tra
    file: PathBuf,
    /// A state's name, a label from the .lab file, or a state's number from 0
    start: String,
    /// States or labels, like the start
    #[arg(required = true)]
    goals: Vec<String>,
    /// Read the numbers as counts or weights, not as probabilities
    #[arg(long, conflicts_with = "rates")]
    weights: bool,
    /// Read the numbers as the rates of a continuous-time chain
    #[arg(long)]
    rates: bool,
    /// Also print the chance of a hit within so many steps
    #[arg(long, value_name = "STEPS", value_delimiter = ',')]
    within: Vec<u64>,
    /// Save the pmf and the CDF as this SVG file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
}

fn main() -> ExitCode {
    let options = Options::parse();
    tool::run(|out| {
        let chain = match (options.weights, options.rates) {
            (true, _) => read_chain_as(&options.file, Entries::Weights),
            (_, true) => read_chain_as(&options.file, Entries::Rates),
            _ => read_chain(&options.file),
        }?;
        let with_choices = |error| format!("{error}; the file has {}", choices(&chain));
        let start = chain.state(&options.start).map_err(with_choices)?;
        let goals = options.goals.iter().map(|goal| chain.states(goal).map_err(with_choices));
        let game = chain.walk(start, goals.collect::<Result<Vec<_>, _>>()?.concat())?;

        let is_rates = chain.clock() == Clock::Rates;
        let unit = if is_rates { "in the rates' unit of time" } else { "in steps" };
        writeln!(out, "{}: {} states, times {unit}", options.file.display(), chain.state_count())?;
        writeln!(out, "Read as {}", chain.reading())?;
        if !chain.states_without_row().is_empty() {
            let names = chain.states_without_row().iter().map(|&state| chain.name(state));
            writeln!(out, "States with no row of moves, which stay put: {}", listed(names, ", "))?;
        }
        writeln!(out, "From {} to {}", options.start, options.goals.join(" or "))?;
        moments(out, &game, &chain)?;
        if !is_rates || !options.within.is_empty() {
            law(out, &game, &options.within)?;
        }
        if let Some(path) = &options.picture {
            plot::hitting_law(&game, "steps")?.save(path)?;
        }
        Ok(())
    })
}

fn choices(chain: &ChainFile) -> String {
    let states = (0..chain.state_count()).map(|state| chain.name(state));
    let names = chain.labels().map(str::to_owned).chain(states);
    listed(names.map(|name| format!("{name:?}")), ", ")
}

fn moments(out: &mut dyn Write, game: &impl Game, chain: &ChainFile) -> Outcome {
    let analysis = Analysis::new(game)?;
    let chance = analysis.hitting_probability()?;
    writeln!(out, "  chance of a hit   {}", figure(chance, DIGITS))?;
    let mean = analysis.hitting_time()?;
    writeln!(out, "  mean time         {}", figure(mean, DIGITS))?;
    if mean.is_finite() {
        writeln!(out, "  spread (s.d.)     {}", figure(analysis.variance()?.sqrt(), DIGITS))?;
    } else if chance > 0.0 {
        writeln!(out, "  mean given a hit  {}", figure(analysis.mean_given_hit()?, DIGITS))?;
    }
    let mut goals = analysis.first_goal()?;
    if goals.len() > 1 {
        goals.sort_by(|a, b| b.1.total_cmp(&a.1));
        let shown =
            |&(goal, chance): &_| format!("{}: {}", chain.name(goal), figure(chance, DIGITS));
        let next_line = format!("\n{:20}", "");
        writeln!(out, "  first goal hit    {}", listed(goals.iter().map(shown), &next_line))?;
    }
    Ok(writeln!(out, "  method            {}", analysis.report())?)
}

fn law(out: &mut dyn Write, game: &impl Game, within: &[u64]) -> Outcome {
    let law = HittingLaw::new(game)?;
    for &steps in within {
        writeln!(out, "  within {steps:<10} {}", figure(law.cdf(steps)?, DIGITS))?;
    }
    if let Some(steps) = law.shortest() {
        writeln!(out, "  fewest steps      {steps}")?;
    }
    for (name, level) in [("5% hit by", 0.05), ("half by", 0.5), ("95% by", 0.95)] {
        match law.quantile(level) {
            Ok(Some(step)) => writeln!(out, "  {name:<17} step {step}")?,
            Ok(None) => break,
            // A quantile out of reach does not spoil the answers above.
            Err(error) => return Ok(writeln!(out, "  {name:<17} {error}")?),
        }
    }
    Ok(())
}
