//! The workloads that `workloads.py` saves, and what boardmath is asked of them.

use std::error::Error;
use std::fmt::Display;
use std::path::Path;

use boardmath::io::read_chain;
use boardmath::markov::{Solver, exact};
use boardmath::prelude::*;
use serde_json::{Value, from_value};

const CDF_STEPS: usize = 1000;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

/// A built board or matrix, on which no other work has been done.
pub enum Workload {
    Board(Box<SnakesBoard>),
    Chain(TransitionMatrix),
}

impl Workload {
    pub fn read(path: &Path) -> Outcome<Self> {
        if path.extension().is_some_and(|extension| extension == "mtx") {
            return Ok(Self::Chain(read_chain(path)?.into_matrix()));
        }
        let mut fields: Value = serde_json::from_slice(&std::fs::read(path)?)?;
        let board = SnakesBoard::builder(from_value(fields["cells"].take())?, Overshoot::Win)
            .die(Die::fair(from_value(fields["sides"].take())?)?)
            .jumps(from_value::<Vec<(usize, usize)>>(fields["jumps"].take())?)
            .build()?;
        Ok(Self::Board(Box::new(board)))
    }

    /// Does one of the tasks of `compare.py`, keeping nothing for the next call.
    pub fn run(&self, task: &str) -> Outcome<Box<dyn Display>> {
        match self {
            Self::Board(board) => run(&**board, task),
            Self::Chain(chain) => run(&chain.walk(0, [chain.state_count() - 1])?, task),
        }
    }
}

fn run(game: &impl Game, task: &str) -> Outcome<Box<dyn Display>> {
    Ok(match task {
        "mean" => Box::new(hitting_time(game)?),
        "elimination" => {
            Box::new(Analysis::with_solver(game, Solver::Elimination)?.hitting_time()?)
        }
        "cdf" => {
            let law = HittingLaw::new(game)?;
            let cdfs = law.steps().take(CDF_STEPS + 1).map(|point| point.map(|point| point.cdf));
            Box::new(cdfs.sum::<Result<f64, _>>()?)
        }
        "exact" => Box::new(exact::hitting_time(game)?.ok_or("the mean is infinite")?),
        _ => return Err(format!("there is no task {task}").into()),
    })
}
