//! Graphs of arrow boards beside petgraph, products over F9, and long boards.

mod quick;

use std::collections::VecDeque;
use std::hint::black_box;

use boardmath::arrow::{F9Board, Geometry, Grid, Plane, ShortestGames, classes_of_size_three};
use boardmath::petgraph::algo::{is_isomorphic_matching, kosaraju_scc};
use boardmath::prelude::*;
use criterion::{Criterion, criterion_group, criterion_main};

fn solvable<G: Geometry>(size: usize) -> Grid<G> {
    let mut boards = (0..).map(|seed| Grid::<G>::seeded(size, seed).unwrap());
    boards.find(|board| board.length() > Some(2)).unwrap()
}

/// Builds G(A), and searches it breadth first up to the goal.
fn length_by_petgraph(board: &impl Board) -> Option<usize> {
    let rooted = board.graph().unwrap();
    let mut seen = vec![false; rooted.graph.node_count()];
    let mut queue = VecDeque::from([(rooted.start, 0)]);
    while let Some((node, moves)) = queue.pop_front() {
        for next in rooted.graph.neighbors(node) {
            if next == rooted.goal {
                return Some(moves + 1);
            }
            if !std::mem::replace(&mut seen[next.index()], true) {
                queue.push_back((next, moves + 1));
            }
        }
    }
    None
}

fn length_beside_petgraph(criterion: &mut Criterion, name: &str, board: &impl Board) {
    assert_eq!(board.length(), length_by_petgraph(board));
    let mut group = criterion.benchmark_group(format!("length/{name}"));
    group.bench_function("boardmath", |b| b.iter(|| black_box(board).length()));
    group.bench_function("petgraph", |b| b.iter(|| length_by_petgraph(black_box(board))));
}

fn length(criterion: &mut Criterion) {
    let (torus, cube): (TorusBoard, CubeBoard) = (solvable(101), solvable(21));
    length_beside_petgraph(criterion, "plane 101", &solvable::<Plane>(101));
    length_beside_petgraph(criterion, "long 101", &ArrowBoard::long(101).unwrap());
    length_beside_petgraph(criterion, "torus 101", &torus);
    length_beside_petgraph(criterion, "cube 21", &cube);
}

fn components(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("components");
    let small = ArrowBoard::seeded(101, 1).unwrap();
    group.bench_function("101", |b| b.iter(|| small.components().unwrap()));
    group
        .bench_function("101 petgraph", |b| b.iter(|| kosaraju_scc(&small.graph().unwrap().graph)));

    let plane = ArrowBoard::seeded(1001, 1).unwrap();
    let torus = TorusBoard::seeded(1001, 1).unwrap();
    group.bench_function("plane 1001", |b| b.iter(|| plane.components().unwrap()));
    group.bench_function("torus 1001", |b| b.iter(|| torus.components().unwrap()));
    group.bench_function("is one, torus 1001", |b| b.iter(|| torus.is_strongly_connected()));
    group.bench_function("in-degrees 1001", |b| b.iter(|| plane.in_degrees()));
}

/// All east, but for a few cells that point south.
fn near_uniform(south: &[[usize; 2]]) -> ArrowBoard {
    let arrow = |cell| if south.contains(&cell) { Direction::S } else { Direction::E };
    ArrowBoard::from_fn(21, arrow).unwrap()
}

fn isomorphism(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("isomorphism 21");
    let random = ArrowBoard::seeded(21, 1).unwrap();
    let pairs = [
        ("random", random.clone(), random.reflected()),
        ("uniform", near_uniform(&[]), near_uniform(&[]).reflected()),
        ("near-uniform", near_uniform(&[[17, 5]]), near_uniform(&[[17, 5]]).reflected()),
        ("near-uniform, differing", near_uniform(&[[17, 5]]), near_uniform(&[[16, 6]])),
    ];
    for (name, first, second) in pairs {
        group.bench_function(name, |b| b.iter(|| first.isomorphism(&second).unwrap()));
        let [first, second]: [TorusBoard; 2] = [first, second].map(Grid::into_geometry);
        let name = format!("{name}, torus");
        group.bench_function(name, |b| b.iter(|| first.isomorphism(&second).unwrap()));
    }

    // Only a random pair: on the near-uniform ones petgraph's matcher takes too long to sample.
    let [first, second] = [&random, &random.reflected()].map(|board| {
        let rooted = board.graph().unwrap();
        rooted.graph.map(|node, _| (node == rooted.start, node == rooted.goal), |_, _| ())
    });
    group.bench_function("random, petgraph", |b| {
        b.iter(|| is_isomorphic_matching(&first, &second, |one, other| one == other, |_, _| true));
    });
    group.finish();
    criterion.bench_function("classes of size 3", |b| b.iter(classes_of_size_three::<Plane>));
}

fn products(criterion: &mut Criterion) {
    let board = F9Board::from(&ArrowBoard::seeded(501, 1).unwrap());
    criterion.bench_function("F9 product 501", |b| b.iter(|| board.product(&board).unwrap()));
}

fn long_boards(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("long boards");
    group.bench_function("search 51", |b| b.iter(|| ArrowBoard::search_long(51, 100_000, 1)));
    group.bench_function("torus search 31", |b| b.iter(|| TorusBoard::search_long(31, 100_000, 1)));
    group.bench_function("staircases 1001", |b| b.iter(|| ArrowBoard::staircases(1001)));
    group.bench_function("puzzle 7, 25", |b| {
        b.iter(|| ArrowBoard::puzzle(7, 25, ShortestGames::One, 1));
    });
}

criterion_group! {
    name = benches;
    config = quick::config();
    targets = length, components, isomorphism, products, long_boards
}
criterion_main!(benches);
