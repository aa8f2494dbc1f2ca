//! Every question of the search, in every geometry, against the plain search.

use boardmath::arrow::{
    Arrow, ArrowError, Cell, Flat, Geometry, Grid, Outcome, Plane, Shape, Torus,
};
use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::{RngExt, SeedableRng};

use crate::plain::{self, Cylinder};

/// A board from outside the crate, some of whose cells point nowhere.
struct Sparse<G: Geometry> {
    shape: Shape<G>,
    arrows: Vec<Option<Arrow<G>>>,
}

impl<G: Geometry> Board for Sparse<G> {
    type Geometry = G;

    fn shape(&self) -> Shape<G> {
        self.shape
    }

    fn arrow(&self, cell: G::Cell) -> Option<Arrow<G>> {
        assert!(self.shape.contains(cell), "the search asked about {cell:?}");
        self.arrows[self.shape.index_of(cell)]
    }
}

/// Three axes, of which only the middle one is flat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Slab;

impl Geometry for Slab {
    type Cell = [usize; 3];

    fn wraps(axis: usize) -> bool {
        axis != 1
    }
}

fn check(board: &impl Board) {
    let shape = board.shape();
    let found = plain::search(board, shape.start());
    let expected = found.get(&shape.goal());
    assert_eq!(board.length(), expected.map(|found| found.0), "{shape:?}");
    assert_eq!(board.is_solvable(), expected.is_some());
    assert_eq!(board.shortest_game_count(), Ok(expected.map_or(0, |found| found.1)));

    let game = board.shortest_game();
    assert_eq!(game.as_ref().map(|game| game.len() - 1), board.length());
    if let Some(game) = game {
        assert!(game.windows(2).all(|step| plain::moves(board, step[0]).contains(&step[1])));
        assert_eq!(board.play(&game), Ok(Outcome::Won));
    }

    let distances = found.iter().map(|(&cell, found)| (cell, found.0));
    assert!(board.distances_from_start().iter().eq(distances));
    check_distances_to_goal(board);
}

/// Distances are right exactly when each is one more than the least over the cell's moves.
fn check_distances_to_goal<B: Board>(board: &B) {
    let distances = board.distances_to_goal();
    for cell in board.shape().cells() {
        let moves: Vec<Cell<B>> = plain::moves(board, cell);
        assert!(board.moves(cell).eq(moves.iter().copied()));
        let next = moves.iter().filter_map(|&to| distances.get(to)).min();
        let expected = if cell == board.shape().goal() { Some(0) } else { next.map(|d| d + 1) };
        assert_eq!(distances.get(cell), expected);
    }
}

/// Uniform boards, with the usual ends and with random ones, and boards with holes and few kinds of
/// arrow, whose games are longer.
fn check_geometry<G: Geometry>(cases: &[(usize, u64)]) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for &(size, boards) in cases {
        for seed in 0..boards {
            let board = Grid::<G>::seeded(size, seed).unwrap();
            check(&board);

            let shape = board.shape();
            let [start, goal] =
                [(); 2].map(|()| shape.cell_at(rng.random_range(0..shape.cell_count())));
            check(&board.between(start, goal).unwrap());

            let kept = rng.random_range(2.0 / size as f64..1.0);
            let kinds = rng.random_range(2..=Arrow::<G>::COUNT);
            let first = rng.random_range(0..Arrow::<G>::COUNT);
            let arrows = shape.cells().map(|cell| {
                let arrow = Heading::from_index(first + rng.random_range(0..kinds));
                (cell == start || rng.random_bool(kept)).then_some(arrow)
            });
            check(&Sparse { shape: shape.between(start, goal).unwrap(), arrows: arrows.collect() });
        }
    }
}

const SQUARES: [(usize, u64); 8] =
    [(3, 400), (5, 400), (7, 300), (9, 200), (11, 200), (13, 100), (21, 60), (41, 12)];

#[test]
fn plane() {
    check_geometry::<Plane>(&SQUARES);
}

#[test]
fn torus() {
    check_geometry::<Torus>(&SQUARES);
}

#[test]
fn cylinder_from_outside_the_crate() {
    check_geometry::<Cylinder>(&SQUARES);
}

#[test]
fn three_dimensions() {
    let cubes = [(3, 200), (5, 100), (9, 20), (15, 4)];
    check_geometry::<Flat<3>>(&cubes);
    check_geometry::<Torus<3>>(&cubes);
    check_geometry::<Slab>(&cubes);
}

#[test]
fn other_dimensions() {
    check_geometry::<Flat<1>>(&[(3, 30), (9, 100), (101, 30)]);
    check_geometry::<Torus<1>>(&[(3, 30), (51, 10)]);
    check_geometry::<Flat<4>>(&[(3, 100), (5, 30), (7, 5)]);
    check_geometry::<Torus<5>>(&[(3, 10)]);
}

/// The look-ahead, which small boards skip, against the sweep, which the plain search has checked.
fn check_large<G: Geometry>(size: usize, boards: u64) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for seed in 0..boards {
        let board = Grid::<G>::seeded(size, seed).unwrap();
        let shape = board.shape();
        let mut random_cell = || shape.cell_at(rng.random_range(0..shape.cell_count()));
        let start = if seed % 2 == 0 { shape.start() } else { random_cell() };
        let distances = board.between(start, shape.goal()).unwrap().distances_from_start();
        for goal in (0..40).map(|_| random_cell()).chain([shape.goal()]) {
            let game = board.between(start, goal).unwrap();
            assert_eq!(game.length(), distances.get(goal));
            assert!(game.shortest_game().is_none_or(|cells| game.play(&cells) == Ok(Outcome::Won)));
        }
    }
}

#[test]
fn look_ahead_on_large_boards() {
    check_large::<Plane>(101, 60);
    check_large::<Torus>(101, 60);
    check_large::<Cylinder>(99, 60);
    check_large::<Flat<3>>(31, 16);
    check_large::<Slab>(31, 8);
    check_large::<Flat<4>>(13, 4);
}

#[test]
fn wide_cubes_keep_track_of_their_lines() {
    // Narrower cubes scan rays again instead. Holes keep the plain search quick.
    fn check_wide<G: Geometry<Cell = [usize; 3]>>() {
        let board = Grid::<G>::seeded(53, 3).unwrap();
        let shape = board.shape().between([20, 30, 25], [26, 26, 26]).unwrap();
        let kept = |cell: [usize; 3]| shape.index_of(cell) % 3 == shape.index_of(shape.start()) % 3;
        let arrows = shape.cells().map(|cell| board.arrow(cell).filter(|_| kept(cell))).collect();
        let sparse = Sparse { shape, arrows };
        assert!(sparse.distances_from_start().iter().count() > 10_000);
        check(&sparse);
    }
    check_wide::<Flat<3>>();
    check_wide::<Slab>();
}

/// A staircase of diamonds: in each, two routes part and meet again.
fn diamonds(count: usize) -> Sparse<Plane> {
    let size = 4 * count + 3;
    let shape = Shape::new(size).unwrap().between([0, 0], [2 * count, 3 * count]).unwrap();
    let mut arrows = vec![None; size * size];
    for [row, column] in (0..count).map(|diamond| [2 * diamond, 3 * diamond]) {
        arrows[row * size + column] = Some(Direction::E);
        arrows[row * size + column + 1] = Some(Direction::SE);
        arrows[row * size + column + 3] = Some(Direction::S);
    }
    Sparse { shape, arrows }
}

#[test]
fn counts_are_exact_until_they_overflow() {
    check(&diamonds(4));
    assert_eq!(diamonds(127).length(), Some(254));
    assert_eq!(diamonds(127).shortest_game_count(), Ok(1 << 127));
    assert_eq!(diamonds(128).shortest_game_count(), Err(ArrowError::TooManyGames));
}

#[test]
fn a_board_that_changes_its_answers_causes_no_panic() {
    struct Fickle(Shape<Plane>, std::cell::RefCell<Xoshiro256PlusPlus>);
    impl Board for Fickle {
        type Geometry = Plane;
        fn shape(&self) -> Shape<Plane> {
            if self.1.borrow_mut().random() { self.0 } else { Shape::new(3).unwrap() }
        }
        fn arrow(&self, _: [usize; 2]) -> Option<Direction> {
            Direction::COMPASS.get(self.1.borrow_mut().random_range(0..10)).copied()
        }
    }
    for size in [3, 11, 31] {
        let board = Fickle(Shape::new(size).unwrap(), Xoshiro256PlusPlus::seed_from_u64(3).into());
        for _ in 0..500 {
            assert!(board.length().is_none_or(|length| length < size * size));
            assert!(board.shortest_game().is_none_or(|game| game.len() <= size * size));
            assert!(board.shortest_game_count().is_ok());
            assert!(board.distances_to_goal().iter().count() <= size * size);
        }
    }
}
