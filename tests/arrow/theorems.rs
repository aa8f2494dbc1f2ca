//! The steps of the guide's proofs that a machine can check, except those of Theorem 2.

use std::collections::{BTreeSet, HashMap, HashSet};

use boardmath::arrow::{Plane, Shape, classes_of_size_three};
use boardmath::prelude::*;
use boardmath::sampling::theory;

use crate::plain;

type Point = [i64; 2];

/// Each cell of a record's shortest game but the goal, with the direction that it fires.
fn fired(size: usize) -> Vec<(Point, Point)> {
    let board = ArrowBoard::long(size).unwrap();
    let game = board.shortest_game().unwrap();
    let with_arrow = |&cell: &[usize; 2]| {
        (cell.map(|place| place as i64), board.arrow(cell).unwrap().steps().map(i64::from))
    };
    game[..game.len() - 1].iter().map(with_arrow).collect()
}

#[test]
fn theorem_1_moves_in_one_direction_go_backwards_and_never_overlap() {
    for size in [5, 9, 15, 31] {
        let board = ArrowBoard::long(size).unwrap();
        let game = board.shortest_game().unwrap();
        let mut covered = HashSet::new();
        for (place, pair) in game.windows(2).enumerate() {
            let (arrow, ray) = (board.arrow(pair[0]), plain::moves(&board, pair[0]));
            let mut later = game[place + 1..game.len() - 1].iter();
            assert!(!later.any(|&cell| board.arrow(cell) == arrow && ray.contains(&cell)));
            let length = ray.iter().position(|&cell| cell == pair[1]).unwrap() + 1;
            assert!(ray[..length].iter().all(|&cell| covered.insert((cell, arrow))));
        }
    }
}

#[test]
fn theorem_1_pairs_further_from_their_corner_are_closer_in_time() {
    let cross = |a: Point, b: Point| a[0] * b[1] - a[1] * b[0];
    let mut compared = 0;
    for moves in [5, 9, 15, 31].map(fired) {
        // Corners, A and B are doubled, to be whole numbers.
        let mut by_corner: HashMap<_, Vec<_>> = HashMap::new();
        for (i, &(from, u)) in (0i64..).zip(&moves) {
            for (j, &(to, v)) in (0..).zip(&moves).filter(|(_, other)| cross(u, other.1) != 0) {
                let gap = [to[0] - from[0], to[1] - from[1]];
                let [a, b] = [cross(gap, v), cross(u, gap)].map(|area| 2 * area / cross(u, v));
                let corner = [0, 1].map(|axis| 2 * from[axis] + a * u[axis]);
                by_corner.entry((u, v, corner)).or_default().push((a, b, j - i));
            }
        }
        for pairs in by_corner.values() {
            for near in pairs {
                for far in pairs.iter().filter(|far| near.0 < far.0 && near.1 < far.1) {
                    assert!(far.2 < near.2);
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 10_000, "{compared}");
}

/// The four lines of the torus through a cell.
fn lines(size: usize, [x, y]: [usize; 2]) -> [(usize, usize); 4] {
    [(0, x), (1, y), (2, (x + y) % size), (3, (x + size - y) % size)]
}

/// The most cells, up to `wanted`, that can go before cells that meet the lines `met`, if each
/// meets just one new line. This asks less than that they form a path.
fn most_with_one_new_line(size: usize, met: &BTreeSet<(usize, usize)>, wanted: usize) -> usize {
    let cells = (0..size * size).map(|index| [index / size, index % size]);
    let mut most = 0;
    for cell in cells {
        let more: BTreeSet<_> = met.iter().copied().chain(lines(size, cell)).collect();
        if most < wanted && more.len() == met.len() + 1 {
            most = most.max(1 + most_with_one_new_line(size, &more, wanted - 1));
        }
    }
    most
}

#[test]
fn theorem_4_no_ending_of_a_path_of_4n_less_6_moves_goes_far_back() {
    for size in (5..=15).step_by(2) {
        let cells = || (0..size * size).map(|index| [index / size, index % size]);
        let meeting = |cells: &[[usize; 2]]| -> BTreeSet<_> {
            cells.iter().flat_map(|&cell| lines(size, cell)).collect()
        };
        let mut endings = 0;
        for second in cells().filter(|&second| meeting(&[[0, 0], second]).len() == 7) {
            for met in cells().map(|third| meeting(&[[0, 0], second, third])) {
                if met.len() == 9 {
                    // Such a path needs 4n − 9 more cells. The grid of nine has room for three.
                    let most = if size % 3 == 0 { 3 } else { 1 };
                    assert!(most_with_one_new_line(size, &met, 4) <= most);
                    endings += 1;
                }
            }
        }
        assert!(endings > 0);
    }
}

#[test]
fn theorem_5_out_degrees_tell_the_directions_apart() {
    for size in (3..=21).step_by(2) {
        let degrees = Direction::COMPASS.map(|arrow| {
            let board = ArrowBoard::from_fn(size, |_| arrow).unwrap();
            Vec::from_iter(board.shape().cells().map(|cell| plain::moves(&board, cell).len()))
        });
        assert_eq!(BTreeSet::from_iter(&degrees).len(), 8);
        for cell in 0..size * size {
            let choices = || degrees.iter().map(|degrees| degrees[cell]);
            assert_eq!(choices().min().unwrap() + choices().max().unwrap(), size - 1);
        }
    }
}

#[test]
fn theorem_6_bounds_the_classes_at_size_three() {
    let counted = classes_of_size_three::<Plane>();
    let half = 10f64.powf(theory::asymptotic_classes_log10(3).unwrap());
    assert_eq!((2.0 * half).round() as usize, counted.labelled_graphs);
    let most_symmetric = 8f64.powi(3) * (2.0 * half).sqrt();
    assert!(counted.isomorphism_classes as f64 <= half + most_symmetric / 2.0);
}

#[test]
fn theorem_6_counts_the_rays_of_each_cell() {
    for size in [3, 5, 9, 21] {
        let shape = Shape::<Plane>::new(size).unwrap();
        let rays = |cell| Direction::COMPASS.map(|arrow| Vec::from_iter(shape.ray(cell, arrow)));
        let choices = shape.cells().map(|cell| BTreeSet::from(rays(cell)).len() as f64);
        let half = choices.map(f64::log10).sum::<f64>() - 2f64.log10();
        assert!((theory::asymptotic_classes_log10(size).unwrap() - half).abs() < 1e-9);
    }
}

/// Whether every row has an E to the left of a W, and every column but the last has an E.
fn has_good_rows(board: &ArrowBoard) -> bool {
    let size = board.size();
    let holds = |cell, arrow| board.arrow(cell) == Some(arrow);
    let is_good = |row| {
        let mut from_first_east = (0..size).skip_while(|&x| !holds([row, x], Direction::E));
        from_first_east.any(|x| holds([row, x], Direction::W))
    };
    (0..size).all(is_good)
        && (0..size - 1).all(|x| (0..size).any(|row| holds([row, x], Direction::E)))
}

#[test]
fn theorem_6_good_boards_are_rigid() {
    let boards = (0..).map(|seed| ArrowBoard::seeded(41, seed).unwrap());
    let good = boards.filter(|board| has_good_rows(board) && has_good_rows(&board.reflected()));
    for board in good.take(3) {
        let to_itself = board.isomorphism(&board).unwrap().unwrap();
        assert!(to_itself.iter().all(|(from, to)| from == to));
        let to_mirror = board.isomorphism(&board.reflected()).unwrap().unwrap();
        assert!(to_mirror.iter().all(|(&[row, column], &to)| to == [column, row]));
    }
}

#[test]
fn the_spiral_of_example_3_has_games_of_every_length_from_9_to_24() {
    let board = ArrowBoard::spiral(5).unwrap();
    let (mut cells, mut winning) = (BTreeSet::from([[0, 0]]), Vec::new());
    for moves in 1..=24 {
        cells = cells.iter().flat_map(|&cell| plain::moves(&board, cell)).collect();
        if cells.remove(&[2, 2]) {
            winning.push(moves);
        }
    }
    assert_eq!(winning, Vec::from_iter(9..=24));
}
