//! One question about a model that `qvbs.py` has exported. Reading the file is not timed.

use boardmath::decision::{Aim, Decisions};
use boardmath::io::{ChainFile, FileError, ProcessFile, read_chain, read_process};
use boardmath::markov::ContinuousLaw;
use boardmath::prelude::*;
use serde::Deserialize;

use crate::jobs::Outcome;
use crate::time;

#[derive(Deserialize)]
pub struct Query {
    kind: String,
    goal: Option<String>,
    /// The states that play must stay in until the goal.
    safe: Option<String>,
    reward: Option<String>,
    best: Option<String>,
    #[serde(default)]
    bound: f64,
}

/// The states that a query names.
struct Sets {
    starts: Vec<usize>,
    goals: Vec<usize>,
    is_goal: Vec<bool>,
    is_safe: Option<Vec<bool>>,
}

impl Sets {
    fn new(
        query: &Query,
        count: usize,
        states: impl Fn(&str) -> Result<Vec<usize>, FileError>,
    ) -> Outcome<Self> {
        let flags = |marked: &[usize]| {
            let mut flags = vec![false; count];
            marked.iter().for_each(|&state| flags[state] = true);
            flags
        };
        let goals = query.goal.as_deref().map(&states).transpose()?.unwrap_or_default();
        let is_safe = query.safe.as_deref().map(&states).transpose()?.map(|safe| flags(&safe));
        Ok(Self { starts: states("init")?, is_goal: flags(&goals), goals, is_safe })
    }
}

pub fn run(path: &str, query: &Query) -> Outcome<()> {
    if query.best.is_some() {
        let file = read_process(path)?;
        let sets = Sets::new(query, file.process().state_count(), |name| file.states(name))?;
        time(|| ask_process(&file, query, &sets))
    } else {
        let chain = read_chain(path)?;
        let sets = Sets::new(query, chain.state_count(), |name| chain.states(name))?;
        time(|| ask_chain(&chain, query, &sets))
    }
}

fn ask_chain(chain: &ChainFile, query: &Query, sets: &Sets) -> Outcome<f64> {
    // In the long run, the label marks the states to count, and play does not end there.
    let goals = if query.kind == "steady" { &[] } else { &sets.goals[..] };
    let mut game = chain.walk(sets.starts[0], goals.iter().copied())?;
    if let Some(is_safe) = &sets.is_safe {
        game = game.avoiding(|state| !is_safe[state]);
    }
    let reward = || -> Outcome<_> {
        let analysis = Analysis::new(&game)?;
        Ok(match &query.reward {
            Some(name) if query.kind == "at" => {
                analysis.state_reward(chain.reward_in_states(name)?)
            }
            Some(name) => analysis.state_reward(chain.reward(name)?),
            None => analysis.state_reward(|state| f64::from(sets.is_goal[state])),
        }?)
    };
    Ok(match (query.kind.as_str(), sets.starts.len()) {
        ("reach", 1) => hitting_probability(&game)?,
        ("time", 1) => hitting_time(&game)?,
        ("time", _) => {
            let times = hitting_times(&game)?;
            sets.starts.iter().map(|&start| times[start]).fold(0.0, f64::max)
        }
        ("within", 1) => ContinuousLaw::new(&game)?.cdf(query.bound)?,
        ("reward", 1) => reward()?.total()?,
        ("steady", 1) => reward()?.long_run()?,
        ("by", 1) => reward()?.until(query.bound)?,
        ("at", 1) => reward()?.at(query.bound)?,
        (kind, starts) => return Err(format!("no question {kind} from {starts} starts").into()),
    })
}

fn ask_process(file: &ProcessFile, query: &Query, sets: &Sets) -> Outcome<f64> {
    let [start] = sets.starts[..] else { return Err("there must be one start".into()) };
    let mut play = file.walk(start, sets.goals.iter().copied())?;
    if let Some(is_safe) = &sets.is_safe {
        play = play.avoiding(|state| !is_safe[state]);
    }
    let aim = if query.best.as_deref() == Some("min") { Aim::Least } else { Aim::Most };
    let best = match (query.kind.as_str(), &query.reward) {
        ("reach", _) => play.optimal_probability(aim)?,
        ("time", _) => play.optimal_time(aim)?,
        ("reward", Some(name)) => play.optimal_reward(aim, file.reward(name)?)?,
        (kind, _) => return Err(format!("no question {kind} with choices").into()),
    };
    Ok(best.value())
}
