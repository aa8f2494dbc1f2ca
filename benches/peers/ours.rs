//! Times boardmath on one saved workload for `compare.py`, as `peers.py` times a peer.

mod jobs;

use std::hint::black_box;
use std::io::{Write, stdin, stdout};
use std::time::{Duration, Instant};

use jobs::{Outcome, Workload};

const BATCH: Duration = Duration::from_millis(50);

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [task, path] = &arguments[..] else {
        println!("This is one side of the comparison that benches/peers/run makes.");
        return Ok(());
    };
    let workload = Workload::read(path.as_ref())?;
    println!("ready");
    stdin().read_line(&mut String::new())?;
    loop {
        let (batch, mut best) = (Instant::now(), Duration::MAX);
        let answer = loop {
            let start = Instant::now();
            let answer = black_box(&workload).run(task)?;
            best = best.min(start.elapsed());
            if batch.elapsed() >= BATCH {
                break answer;
            }
        };
        writeln!(stdout(), "{} {}", best.as_secs_f64(), answer.to_string())?;
    }
}
