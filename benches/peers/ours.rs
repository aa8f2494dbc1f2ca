//! Times boardmath on one case for `compare.py`, as `peers.py` times a peer.

mod games;
mod jobs;
mod qvbs;
#[path = "../../tests/decision/rules.rs"]
mod rules;

use std::fmt::Display;
use std::hint::black_box;
use std::io::{Write, stdin, stdout};
use std::time::{Duration, Instant};

use boardmath::{io::read_chain, prelude::*};
use jobs::{Outcome, Workload};

const BATCH: Duration = Duration::from_millis(50);

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["game", name, task] => games::run(name, task),
        ["qvbs", path, query] => qvbs::run(path, &serde_json::from_str(query)?),
        ["median", path, start] => {
            let (chain, start) = (read_chain(path)?, start.parse()?);
            time(|| {
                let law = HittingLaw::new(&chain.walk(start, [chain.state_count() - 1])?)?;
                Ok(law.quantile(0.5)?.ok_or("there is no median")?)
            })
        }
        [task, path] => {
            let workload = Workload::read(path.as_ref())?;
            time(|| black_box(&workload).run(task))
        }
        _ => {
            println!("This is one side of the comparison that benches/peers/run makes.");
            Ok(())
        }
    }
}

/// Waits for a line, then prints the best time and the answer of one batch after another.
fn time<T: Display>(solve: impl Fn() -> Outcome<T>) -> Outcome<()> {
    println!("ready");
    stdin().read_line(&mut String::new())?;
    loop {
        let (batch, mut best) = (Instant::now(), Duration::MAX);
        let answer = loop {
            let start = Instant::now();
            let answer = solve()?;
            best = best.min(start.elapsed());
            if batch.elapsed() >= BATCH {
                break answer;
            }
        };
        writeln!(stdout(), "{} {answer}", best.as_secs_f64())?;
    }
}
