//! The search on arrow boards, beside a plain search along rays, and the making of long boards.

mod plain;
mod quick;

use std::hint::black_box;

use boardmath::arrow::{Flat, Geometry, Grid, Plane, Torus};
use boardmath::petgraph::algo::astar;
use boardmath::prelude::*;
use boardmath::rand;
use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use plain::Plain;

fn bytes<G: Geometry>(board: &Grid<G>) -> Vec<u8> {
    board.arrows().map(|arrow| arrow.index() as u8).collect()
}

/// Drawing a board and finding its length.
fn random_length(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("random_length");
    for size in [11, 101, 1001] {
        let plain = Plain::<2, false>::new(size);
        group.bench_function(BenchmarkId::new("boardmath", size), |bencher| {
            bencher.iter(|| ArrowBoard::random(black_box(size)).length());
        });
        group.bench_function(BenchmarkId::new("plain", size), |bencher| {
            bencher.iter(|| plain.random_length(&mut rand::rng()));
        });
    }
}

/// Both searches on the same stored boards, all of them in each iteration.
fn compare<G: Geometry, const D: usize, const WRAPS: bool>(
    criterion: &mut Criterion,
    name: &str,
    boards: impl IntoIterator<Item = Grid<G>>,
) {
    let store = |board: Grid<G>| Grid::<G>::from_cells(board.size(), board.arrows()).unwrap();
    let boards: Vec<_> = boards.into_iter().map(store).collect();
    let cells: Vec<_> = boards.iter().map(bytes).collect();
    let plain = Plain::<D, WRAPS>::new(boards[0].size());
    assert!(boards.iter().zip(&cells).all(|(board, cells)| board.length() == plain.length(cells)));

    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("boardmath", |bencher| {
        bencher.iter(|| black_box(&boards).iter().filter_map(Board::length).sum::<usize>());
    });
    group.bench_function("plain", |bencher| {
        bencher.iter(|| cells.iter().filter_map(|cells| plain.length(cells)).sum::<usize>());
    });
}

fn variants(criterion: &mut Criterion) {
    let tori = (0..2000).map(|seed| TorusBoard::seeded(101, seed).unwrap());
    compare::<Torus, 2, true>(criterion, "torus_101", tori);
    let cubes = (0..200).map(|seed| CubeBoard::seeded(101, seed).unwrap());
    compare::<Flat<3>, 3, false>(criterion, "cube_101", cubes);
}

/// A random board on which no arrow points at the goal, or at any cell of `hidden`.
fn avoiding(size: usize, hidden: &[[usize; 2]]) -> ArrowBoard {
    let mut board = ArrowBoard::seeded(size, 1).unwrap();
    let shape = board.shape();
    board.set(shape.start(), Direction::E).unwrap();
    for cell in shape.cells() {
        let is_safe = |&arrow: &Direction| {
            hidden.iter().chain([&shape.goal()]).all(|&to| !shape.points_at(cell, arrow, to))
        };
        let arrow = board.arrow(cell).into_iter().chain(Direction::COMPASS).find(is_safe);
        board.set(cell, arrow.unwrap()).unwrap();
    }
    board
}

/// A board whose search visits nearly every cell. An arrow does point at the goal, but it cannot be
/// reached, so looking round the goal does not settle the matter.
fn worst_case(criterion: &mut Criterion) {
    let key = [500, 100];
    let mut board = avoiding(1001, &[key]);
    board.set(key, Direction::E).unwrap();
    assert!(board.distances_from_start().iter().count() > 990_000);
    compare::<Plane, 2, false>(criterion, "most_cells_1001", [board]);
}

/// The questions that always visit every cell.
fn distances(criterion: &mut Criterion) {
    let board = ArrowBoard::solvable(1001).unwrap().seeded(1);
    let mut group = criterion.benchmark_group("distances_1001");
    group.bench_function("from_start", |bencher| bencher.iter(|| board.distances_from_start()));
    group.bench_function("to_goal", |bencher| bencher.iter(|| board.distances_to_goal()));
}

/// The textbook way: build the graph, then search it.
fn petgraph_search(criterion: &mut Criterion) {
    fn length(board: &impl Board) -> Option<usize> {
        let rooted = board.graph().unwrap();
        let route = astar(&rooted.graph, rooted.start, |node| node == rooted.goal, |_| 1, |_| 0);
        route.map(|(length, _)| length)
    }
    let (torus, cube) = (TorusBoard::seeded(101, 1).unwrap(), CubeBoard::seeded(101, 1).unwrap());
    assert_eq!(length(&torus), torus.length());
    let mut group = criterion.benchmark_group("petgraph_one_board");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("torus_101", |bencher| bencher.iter(|| length(&torus)));
    group.bench_function("cube_101", |bencher| bencher.iter(|| length(&cube)));
}

/// The chance of winning and the mean given a win, for the player who moves at random.
fn random_player(criterion: &mut Criterion) {
    fn questions(board: &impl Board) -> (f64, f64) {
        let player = Analysis::new(&board.random_player()).unwrap();
        (player.hitting_probability().unwrap(), player.mean_given_hit().unwrap())
    }
    let plane = ArrowBoard::solvable(101).unwrap().seeded(1);
    let torus = TorusBoard::solvable(101).unwrap().seeded(1);
    let mut group = criterion.benchmark_group("random_player_101");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("plane", |bencher| bencher.iter(|| questions(&plane)));
    group.bench_function("torus", |bencher| bencher.iter(|| questions(&torus)));
}

/// Each method of `long` that is quick enough to repeat.
fn long(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("long");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("plane_1001", |bencher| bencher.iter(|| ArrowBoard::long(1001)));
    group.bench_function("torus_1001", |bencher| bencher.iter(|| TorusBoard::long(1001)));
    group.bench_function("cube_103", |bencher| bencher.iter(|| CubeBoard::long(103)));
}

criterion_group! {
    name = benches;
    config = quick::config();
    targets = random_length, variants, petgraph_search, worst_case, distances, random_player, long
}
criterion_main!(benches);
