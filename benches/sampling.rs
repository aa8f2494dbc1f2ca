//! Surveys beside a plain search on one thread, other measures, and the census.

mod plain;
mod quick;

use boardmath::prelude::*;
use boardmath::rand;
use boardmath::sampling::{Sampler, census};
use boardmath::snakes::WinnableBoards;
use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use plain::Plain;

const SAMPLES: u64 = 1_000_000;

fn surveys<B: RandomBoard>(criterion: &mut Criterion, name: &str, sizes: &[usize]) {
    let mut group = criterion.benchmark_group("survey");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(SAMPLES));
    for &size in sizes {
        group.bench_function(BenchmarkId::new(name, size), |bencher| {
            bencher.iter(|| survey::<B>(size, SAMPLES, 42).unwrap());
        });
    }
}

fn boards_per_second(criterion: &mut Criterion) {
    surveys::<ArrowBoard>(criterion, "plane", &[5, 11, 101, 1001, 1_000_001]);
    surveys::<TorusBoard>(criterion, "torus", &[1001, 1_000_001]);
    surveys::<CubeBoard>(criterion, "cube", &[1001, 1_000_001]);

    let mut group = criterion.benchmark_group("survey");
    group.throughput(Throughput::Elements(1));
    for size in [5, 11, 101] {
        let (plain, mut rng) = (Plain::<2, false>::new(size), rand::rng());
        group.bench_function(BenchmarkId::new("plain", size), |bencher| {
            bencher.iter(|| plain.random_length(&mut rng));
        });
    }
}

fn measures(criterion: &mut Criterion) {
    const RACE_BOARDS: u64 = 10_000;
    let mut group = criterion.benchmark_group("measure");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(SAMPLES));
    let cheap = Sampler::new(ArrowBoard::uniform(3).unwrap(), 42);
    let number = |board: &ArrowBoard| board.arrows().fold(0, |sum, arrow| 8 * sum + arrow.index());
    group.bench_function("few values", |bencher| {
        bencher.iter(|| cheap.measure(0..SAMPLES, |board| number(board) % 7).unwrap());
    });
    group.bench_function("distinct values", |bencher| {
        bencher.iter(|| cheap.measure(0..SAMPLES, number).unwrap());
    });

    group.throughput(Throughput::Elements(RACE_BOARDS));
    let blank = SnakesBoard::builder(100, Overshoot::Stay).build().unwrap();
    let boards = WinnableBoards::new(&blank, 9, 10).unwrap();
    let sampler = Sampler::new(boards.clone(), 42);
    group.bench_function("race boards", |bencher| {
        bencher.iter(|| sampler.measure(0..RACE_BOARDS, hitting_time).unwrap());
    });
    group.bench_function("race boards, plain loop", |bencher| {
        let time = |seed| hitting_time(&boards.seeded(seed)).unwrap();
        bencher.iter(|| (0..RACE_BOARDS).map(time).sum::<f64>());
    });
}

fn censuses(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("census_5");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("plane", |bencher| bencher.iter(|| census::<ArrowBoard>(5).unwrap()));
    group.bench_function("torus", |bencher| bencher.iter(|| census::<TorusBoard>(5).unwrap()));
}

criterion_group! {
    name = benches;
    config = quick::config();
    targets = boards_per_second, measures, censuses
}
criterion_main!(benches);
