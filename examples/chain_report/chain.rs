//! The report on a chain without choices.

use std::io::Write;

use boardmath::io::{ChainFile, FileError};
use boardmath::markov::{Clock, ContinuousLaw, MarkovError, Reward, Walk};
use boardmath::ndarray::Array1;
use boardmath::{plot, prelude::*};

use crate::tool::{Outcome, figure, listed};
use crate::{DIGITS, Ends, Options, range, row, time_in, whole_steps, with_names};

/// A question with a time bound is solved anew for each start.
const MOST_TIMED_STARTS: usize = 100;

const QUANTILES: [(&str, f64); 3] = [("5% hit by", 0.05), ("half by", 0.5), ("95% by", 0.95)];

struct Report<'a> {
    out: &'a mut dyn Write,
    chain: &'a ChainFile,
    options: &'a Options,
    ends: Ends,
}

pub fn report(out: &mut dyn Write, chain: &ChainFile, options: &Options) -> Outcome {
    let names = || {
        let states = (0..chain.state_count()).map(|state| chain.name(state));
        chain.labels().map(str::to_owned).chain(states)
    };
    let states = |name: &str| Ok(chain.states(name).map_err(|error| with_names(error, names()))?);
    let ends = Ends::find(options, states)?;
    let has_goals = !options.goals.is_empty();
    match ends.starts.len() {
        2.. if options.picture.is_some() => Err("a picture needs one start"),
        2.. if !has_goals && options.reward.is_none() => Err("name one start, or a --reward"),
        starts if starts > MOST_TIMED_STARTS && !options.within.is_empty() => {
            Err("there are too many starts for --within: name one by its number")
        }
        _ => Ok(()),
    }?;

    let mut report = Report { out, chain, options, ends };
    let game = report.game(report.ends.starts[0])?;
    let analysis = Analysis::new(&game)?;
    let reward =
        options.reward.as_deref().map(|name| report.priced(&analysis, name)).transpose()?;
    report.heading()?;
    if has_goals {
        report.moments(&analysis)?;
        report.law()?;
    }
    match reward.zip(options.reward.as_deref()) {
        Some((reward, name)) => report.reward(&reward, name)?,
        None if !has_goals => {
            let shares = analysis.long_run_shares()?.into_iter().enumerate();
            report.ranked("long-run share", shares.filter(|share| share.1 > 0.0).collect())?;
        }
        None => {}
    }
    if !analysis.report().methods.is_empty() {
        row(report.out, "method", &analysis.report().to_string())?;
    }
    if let Some(path) = &options.picture {
        let unit = if report.has_rates() { "units of time" } else { "steps" };
        plot::hitting_law(&game, unit)?.save(path)?;
    }
    Ok(())
}

impl<'a> Report<'a> {
    fn has_rates(&self) -> bool {
        self.chain.clock() == Clock::Rates
    }

    fn game(&self, start: usize) -> Result<Walk<'a, ChainFile>, MarkovError> {
        self.chain.walk(start, self.ends.goals.iter().copied())
    }

    fn heading(&mut self) -> Outcome {
        let (chain, file) = (self.chain, self.options.file.display());
        let unit = if self.has_rates() { "in the rates' unit of time" } else { "in steps" };
        writeln!(self.out, "{file}: {} states, times {unit}", chain.state_count())?;
        writeln!(self.out, "Read as {}", chain.reading())?;
        if !chain.states_without_row().is_empty() {
            let names = chain.states_without_row().iter().map(|&state| chain.name(state));
            let names = listed(names, ", ");
            writeln!(self.out, "States with no row of moves, which stay put: {names}")?;
        }
        self.ends.print(self.out, self.options)
    }

    /// An answer at each start. Asking for one alone can cost less than asking for all states.
    fn at_starts<T>(
        &self,
        asked: &T,
        one: fn(&T) -> Result<f64, MarkovError>,
        all: fn(&T) -> Result<Array1<f64>, MarkovError>,
    ) -> Outcome<Vec<f64>> {
        if self.ends.starts.len() == 1 {
            return Ok(vec![one(asked)?]);
        }
        let values = all(asked)?;
        Ok(self.ends.starts.iter().map(|&start| values[start]).collect())
    }

    fn moments(&mut self, analysis: &Analysis) -> Outcome {
        let chances = self.at_starts(
            analysis,
            Analysis::hitting_probability,
            Analysis::hitting_probabilities,
        )?;
        row(self.out, "chance of a hit", &range(chances.clone()))?;
        let means = self.at_starts(analysis, Analysis::hitting_time, Analysis::hitting_times)?;
        row(self.out, "mean time", &range(means.clone()))?;
        if means.iter().all(|mean| mean.is_finite()) {
            let variances = self.at_starts(analysis, Analysis::variance, Analysis::variances)?;
            row(self.out, "spread (s.d.)", &range(variances.into_iter().map(f64::sqrt)))?;
        } else if matches!(chances[..], [chance] if chance > 0.0) {
            row(self.out, "mean given a hit", &range([analysis.mean_given_hit()?]))?;
        }
        if self.ends.starts.len() == 1 && self.ends.goals.len() > 1 {
            self.ranked("first goal hit", analysis.first_goal()?)?;
        }
        Ok(())
    }

    /// States with a value each, the greatest first.
    fn ranked(&mut self, name: &str, mut values: Vec<(usize, f64)>) -> Outcome {
        values.sort_by(|a, b| b.1.total_cmp(&a.1));
        let shown =
            |&(state, value): &_| format!("{}: {}", self.chain.name(state), figure(value, DIGITS));
        let lines = listed(values.iter().map(shown), &format!("\n{:20}", ""));
        row(self.out, name, &lines)
    }

    fn law(&mut self) -> Outcome {
        if let [start] = self.ends.starts[..] {
            let law = Law::new(&self.game(start)?)?;
            self.timed("within", &[law.within(&self.options.within)?])?;
            return law.print_quantiles(self.out);
        }
        if !self.options.within.is_empty() {
            let within = |&start| Law::new(&self.game(start)?)?.within(&self.options.within);
            let chances = self.ends.starts.iter().map(within).collect::<Outcome<Vec<_>>>()?;
            self.timed("within", &chances)?;
        }
        Ok(())
    }

    /// A row for each time of `--within`, from the answers for each start.
    fn timed(&mut self, name: &str, answers: &[Vec<f64>]) -> Outcome {
        for (place, time) in self.options.within.iter().enumerate() {
            let values = answers.iter().map(|of_start| of_start[place]);
            row(self.out, &format!("{name} {}", figure(*time, DIGITS)), &range(values))?;
        }
        Ok(())
    }

    fn reward(&mut self, reward: &Reward, name: &str) -> Outcome {
        let Options { goals, discount, within, .. } = self.options;
        if !goals.is_empty() || discount.is_some() {
            let totals = self.at_starts(reward, Reward::total, Reward::totals)?;
            row(self.out, "total reward", &range(totals))?;
        } else if within.is_empty() {
            let means = self.at_starts(reward, Reward::long_run, Reward::long_runs)?;
            row(self.out, "long-run reward", &range(means))?;
        }
        if within.is_empty() {
            return Ok(());
        }
        let (mut at, mut until) = (Vec::new(), Vec::new());
        for &start in &self.ends.starts {
            let reward = self.priced(&Analysis::new(&self.game(start)?)?, name)?;
            at.push(within.iter().map(|&time| reward.at(time)).collect::<Result<_, _>>()?);
            until.push(within.iter().map(|&time| reward.until(time)).collect::<Result<_, _>>()?);
        }
        self.timed("reward at", &at)?;
        self.timed("reward up to", &until)
    }

    /// The reward that `--reward` and `--discount` ask for.
    fn priced(&self, analysis: &Analysis, name: &str) -> Outcome<Reward> {
        let reward = match (self.chain.reward(name), self.chain.states(name)) {
            (Err(FileError::NoSuchReward { .. }), Ok(states)) => {
                analysis.state_reward(time_in(states))
            }
            (paid, _) => analysis
                .state_reward(paid.map_err(|error| with_names(error, self.chain.rewards()))?),
        }?;
        Ok(match self.options.discount {
            Some(factor) => reward.discounted(factor)?,
            None => reward,
        })
    }
}

/// The law of the time to a hit, on either clock.
enum Law {
    Steps(HittingLaw),
    Rates(ContinuousLaw),
}

impl Law {
    fn new(game: &impl Game) -> Outcome<Self> {
        Ok(match game.clock() {
            Clock::Rates => Self::Rates(ContinuousLaw::new(game)?),
            _ => Self::Steps(HittingLaw::new(game)?),
        })
    }

    fn within(&self, times: &[f64]) -> Outcome<Vec<f64>> {
        let cdf = |&time| match self {
            Self::Steps(law) => Ok(law.cdf(whole_steps(time)?)?),
            Self::Rates(law) => Ok(law.cdf(time)?),
        };
        times.iter().map(cdf).collect()
    }

    fn print_quantiles(&self, out: &mut dyn Write) -> Outcome {
        if let Self::Steps(law) = self
            && let Some(steps) = law.shortest()
        {
            row(out, "fewest steps", &steps.to_string())?;
        }
        for (name, level) in QUANTILES {
            let quantile = match self {
                Self::Steps(law) => law.quantile(level).map(|at| at.map(|at| format!("step {at}"))),
                Self::Rates(law) => law.quantile(level).map(|at| at.map(|at| range([at]))),
            };
            match quantile {
                Ok(Some(time)) => row(out, name, &time)?,
                Ok(None) => break,
                // A quantile out of reach does not spoil the other answers.
                Err(error) => return row(out, name, &error.to_string()),
            }
        }
        Ok(())
    }
}
