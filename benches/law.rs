//! The law of the hitting time, ways into a chain, classes and simulation.

mod quick;

use std::hint::black_box;

use boardmath::markov::{Classes, Simulator, matrix_power};
use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::seq::SliceRandom;
use boardmath::rand::{RngExt, SeedableRng};
use criterion::{Criterion, criterion_group, criterion_main};

/// One cell in ten starts a jump to anywhere.
fn far_jumps(cells: usize) -> SnakesBoard {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut inner: Vec<usize> = (1..cells).collect();
    inner.shuffle(&mut rng);
    let (starts, plain) = inner.split_at(cells / 10);
    let jumps = starts.iter().map(|&start| (start, plain[rng.random_range(0..plain.len())]));
    SnakesBoard::builder(cells, Overshoot::Win).jumps(jumps).build().unwrap()
}

/// A walk that goes up three times in ten, and otherwise down.
fn uphill(top: usize) -> TransitionMatrix {
    let moves = (0..top).flat_map(|s| [(s, s + 1, 3.0), (s, s.saturating_sub(1), 7.0)]);
    TransitionMatrix::from_weights(top + 1, moves).unwrap()
}

/// State 0 moves to any of `spokes` states, of which all but the last move back.
fn hub(spokes: usize) -> TransitionMatrix {
    let out = (1..=spokes).map(|spoke| (0, spoke, spoke as f64));
    let back = (1..spokes).map(|spoke| (spoke, 0, 1.0));
    TransitionMatrix::from_weights(spokes + 1, out.chain(back)).unwrap()
}

/// A new law each time, so that nothing is kept between runs.
fn law(game: &impl Game) -> HittingLaw {
    HittingLaw::new(black_box(game)).unwrap()
}

fn laws(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("law");
    for (name, board) in
        [("classic", SnakesBoard::classic()), ("far-jumps-1e5", far_jumps(100_000))]
    {
        group.bench_function(format!("cdf at each of 1000 steps/{name}"), |b| {
            b.iter(|| law(&board).steps().take(1_001).map(|point| point.unwrap().cdf).sum::<f64>());
        });
        group.bench_function(format!("median/{name}"), |b| {
            b.iter(|| law(&board).quantile(0.5).unwrap());
        });
        group.bench_function(format!("mode/{name}"), |b| b.iter(|| law(&board).mode().unwrap()));
    }
    let chain = uphill(40);
    let game = chain.walk(0, [40]).unwrap();
    group.bench_function("cdf at 1e15/uphill-40", |b| {
        b.iter(|| law(&game).cdf(10_u64.pow(15)).unwrap());
    });
    let board = far_jumps(500);
    group.bench_function("matrix to the power 1000/far-jumps-500", |b| {
        b.iter(|| matrix_power(&board, 1_000).unwrap());
    });
}

fn structure(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("structure");
    let board = far_jumps(1_000_000);
    group.bench_function("classes/far-jumps-1e6", |b| b.iter(|| Classes::new(&board).unwrap()));
    let neighbours = |&(x, y): &(i32, i32)| {
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
            .map(|(x, y)| ((x.clamp(0, 499), y.clamp(0, 499)), 1.0))
    };
    group.bench_function("explore/grid-500", |b| {
        b.iter(|| LabelledChain::explore((0, 0), 250_000, neighbours).unwrap());
    });
}

fn simulation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("simulation");
    let classic = Simulator::new(&SnakesBoard::classic()).unwrap();
    group.bench_function("1e5 games/classic", |b| {
        b.iter(|| classic.hitting_times(100_000, 1).unwrap());
    });
    let chain = hub(1_000_000);
    let endless = Simulator::new(&chain.walk(0, []).unwrap()).unwrap();
    group.bench_function("path of 1e6 steps/hub-1e6", |b| {
        b.iter(|| endless.path(1_000_000, 1).unwrap());
    });
}

criterion_group! {
    name = benches;
    config = quick::config();
    targets = laws, structure, simulation
}
criterion_main!(benches);
