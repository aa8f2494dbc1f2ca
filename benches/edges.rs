//! Readers, writers and pictures, each at two sizes ten times apart: the rates should be alike.

#[path = "../tests/files/archive.rs"]
mod archive;

use std::path::Path;
use std::time::Duration;

use archive::{Archive, gzip, xz};
use boardmath::plot::{self, Shading};
use boardmath::{io, prelude::*};
use criterion::measurement::WallTime;
use criterion::{
    BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group,
    criterion_main,
};

/// Benchmarks of one size, which is counted in entries or cells.
struct Suite<'a> {
    group: BenchmarkGroup<'a, WallTime>,
    size: usize,
}

impl<'a> Suite<'a> {
    fn new(criterion: &'a mut Criterion, name: &str, size: usize) -> Self {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(500));
        group.throughput(Throughput::Elements(size as u64));
        Self { group, size }
    }

    fn time<T>(&mut self, name: &str, call: impl Fn() -> T) {
        self.group.bench_function(BenchmarkId::new(name, self.size), |bencher| bencher.iter(&call));
    }

    fn time_file<T>(
        &mut self,
        path: &Path,
        write: impl Fn(&Path) -> Result<(), io::FileError>,
        read: impl Fn(&Path) -> Result<T, io::FileError>,
    ) {
        let name = path.file_name().unwrap().to_string_lossy();
        write(path).unwrap();
        self.time(&format!("write {name}"), || write(path).unwrap());
        self.time(&format!("read {name}"), || read(path).unwrap());
    }
}

/// A chain of `states` with `moves` out of each, scattered and unequal.
fn chain(states: usize, moves: usize) -> TransitionMatrix {
    let entry = |i: usize| (i / moves, i.wrapping_mul(7919) % states, 1.0 + (i % 97) as f64);
    TransitionMatrix::from_weights(states, (0..states * moves).map(entry)).unwrap()
}

/// A board on which every tenth cell starts a jump, up and down in turn.
fn board(cells: usize) -> SnakesBoard {
    let jump = |from: usize| (from, if from.is_multiple_of(20) { from - 13 } else { from + 27 });
    let jumps = (20..cells - 30).step_by(10).map(jump);
    SnakesBoard::builder(cells, Overshoot::Stay).jumps(jumps).build().unwrap()
}

fn arrows(cells: usize) -> TorusBoard {
    TorusBoard::seeded(cells.isqrt() | 1, 1).unwrap()
}

fn files(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    for size in [100_000, 1_000_000] {
        let mut suite = Suite::new(criterion, "files", size);
        let read = |path: &Path| io::read_chain(path);
        let (sparse, dense) = (chain(size / 5, 5), chain(size.isqrt(), size.isqrt()));
        suite.time_file(&path("sparse.mtx"), |path| io::write_matrix(path, &sparse), read);
        suite.time_file(&path("dense.csv"), |path| io::write_matrix(path, &dense), read);
        let write = |path: &Path| io::write_edge_list(path, &sparse, |state| format!("s{state}"));
        suite.time_file(&path("edges.csv"), write, read);
        let write = |path: &Path| io::write_edge_list(path, &sparse, |state| format!("s,{state}"));
        suite.time_file(&path("quoted.csv"), write, read);

        let jumps: Vec<_> = (0..size).map(|from| (from, 3 * from)).collect();
        let write = |path: &Path| io::write_jumps(path, &jumps);
        suite.time_file(&path("jumps.csv"), write, |path| io::read_jumps(path));
        let (board, arrows) = (board(size), arrows(size));
        for name in ["board.toml", "board.json"] {
            let write = |path: &Path| io::write_race_board(path, &board);
            suite.time_file(&path(name), write, |path| io::read_race_board(path));
        }
        let read = |path: &Path| -> Result<TorusBoard, _> { io::read_arrow_board(path) };
        suite.time_file(&path("arrows.txt"), |path| io::write_arrow_board(path, &arrows), read);
    }
}

/// The files of model checkers, with two choices in each state and five moves in each choice.
fn models(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    for size in [100_000, 1_000_000] {
        let mut suite = Suite::new(criterion, "models", size);
        let moves = |choice| (5 * choice..5 * choice + 5).map(|i| (i * 7919 % (size / 10), 0.2));
        let choices = |state| vec![moves(2 * state).collect(), moves(2 * state + 1).collect()];
        let tar = Archive::new(1, &(0..size / 10).map(choices).collect::<Vec<_>>()).tar();
        let lines = (0..size / 5).flat_map(|choice| {
            moves(choice).map(move |(to, p)| format!("{} {} {to} {p} go\n", choice / 2, choice % 2))
        });
        let text = format!("mdp\n{}", lines.collect::<String>()).into_bytes();
        let files = [("gzip.umb", gzip(&tar)), ("xz.umb", xz(&tar)), ("plain.umb", tar)];
        for (name, bytes) in files.into_iter().chain([("choices.tra", text)]) {
            let path = folder.path().join(name);
            std::fs::write(&path, bytes).unwrap();
            suite.time(&format!("read {name}"), || io::read_process(&path).unwrap());
        }
    }
}

fn pictures(criterion: &mut Criterion) {
    for cells in [100, 1_000, 10_000] {
        let mut suite = Suite::new(criterion, "pictures", cells);
        let (board, arrows) = (board(cells), arrows(cells));
        suite.time("race", || plot::race_board(&board, Shading::TurnsLeft).unwrap().to_string());
        suite.time("law", || plot::hitting_law(&board, "turns").unwrap().to_string());
        suite.time("arrows", || plot::arrow_board(&arrows).unwrap().to_string());
    }
}

criterion_group!(benches, files, models, pictures);
criterion_main!(benches);
