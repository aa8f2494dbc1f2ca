//! Puzzles have exactly the length asked for.

use std::collections::HashSet;

use boardmath::arrow::{ArrowError, Flat, Geometry, Grid, Plane, ShortestGames, Torus};
use boardmath::prelude::*;

use crate::long::solve;
use crate::plain::Cylinder;

fn every_length_up_to<G: Geometry>(size: usize, longest: usize) {
    let mut some_have_several = false;
    for length in 1..=longest {
        for seed in 0..3 {
            let unique = Grid::<G>::puzzle(size, length, ShortestGames::One, seed).unwrap();
            assert_eq!(solve(&unique), (length, 1), "{unique}");
            let free = Grid::<G>::puzzle(size, length, ShortestGames::Any, seed).unwrap();
            assert_eq!(solve(&free).0, length, "{free}");
            some_have_several |= solve(&free).1 > 1;
        }
    }
    assert!(some_have_several);
}

#[test]
fn every_length_in_every_geometry() {
    every_length_up_to::<Plane>(5, 18);
    every_length_up_to::<Plane>(7, 35);
    every_length_up_to::<Torus>(7, 21);
    every_length_up_to::<Cylinder>(7, 20);
    every_length_up_to::<Flat<3>>(3, 20);
    every_length_up_to::<Torus<3>>(3, 12);
}

#[test]
fn short_and_long_puzzles_on_a_large_board() {
    for length in [2, 10, 300, 2000] {
        let puzzle = ArrowBoard::puzzle(101, length, ShortestGames::One, 5).unwrap();
        assert_eq!((puzzle.length(), puzzle.shortest_game_count()), (Some(length), Ok(1)));
    }
}

#[test]
fn a_narrow_search_still_ends_on_the_exact_length() {
    for length in [3, 500, 1100] {
        let puzzle = TorusBoard::puzzle(301, length, ShortestGames::One, 1).unwrap();
        assert_eq!((puzzle.length(), puzzle.shortest_game_count()), (Some(length), Ok(1)));
    }
}

#[test]
fn seeds_give_varied_puzzles_and_repeat_them() {
    let puzzle = |seed| ArrowBoard::puzzle(7, 25, ShortestGames::One, seed).unwrap();
    assert_eq!(puzzle(3), puzzle(3));
    let games: HashSet<_> = (0..50).map(|seed| puzzle(seed).shortest_game()).collect();
    assert!(games.len() >= 45, "{}", games.len());
}

#[test]
fn one_seed_gives_unrelated_puzzles_of_different_lengths() {
    let puzzle = |length, seed| ArrowBoard::puzzle(7, length, ShortestGames::One, seed).unwrap();
    let in_common = |first_seed, second_seed| {
        let boards = [puzzle(12, first_seed), puzzle(18, second_seed)];
        let [first, second] = boards.map(|board| board.shortest_game().unwrap());
        first.iter().zip(&second).skip(1).take_while(|(one, other)| one == other).count()
    };
    assert!(in_common(7, 7) < 3);
    // Unrelated games begin alike now and then, as those of different seeds do.
    let same_seed: usize = (0..200).map(|seed| in_common(seed, seed)).sum();
    let other_seed: usize = (0..200).map(|seed| in_common(seed, seed + 200)).sum();
    assert!(same_seed < 2 * other_seed, "{same_seed} against {other_seed}");
}

#[test]
fn the_greatest_length_on_a_torus_is_always_reached() {
    for size in [3, 5, 33, 101] {
        let length = TorusBoard::longest(size).unwrap().length().unwrap();
        let puzzle = TorusBoard::puzzle(size, length, ShortestGames::One, 1).unwrap();
        assert_eq!((puzzle.length(), puzzle.shortest_game_count()), (Some(length), Ok(1)));
    }
}

#[test]
fn a_length_out_of_reach_is_an_error() {
    let any = ShortestGames::Any;
    for (size, length, bound) in [(3, 8, 7), (9, 58, 57), (11, 0, 111), (11, usize::MAX, 111)] {
        let expected = ArrowError::ImpossibleLength { size, length, bound };
        assert_eq!(ArrowBoard::puzzle(size, length, any, 1), Err(expected));
    }
    for (size, length, bound) in [(7, 22, 21), (33, 126, 125)] {
        let expected = ArrowError::ImpossibleLength { size, length, bound };
        assert_eq!(TorusBoard::puzzle(size, length, any, 1), Err(expected));
    }
    let unreached = ArrowBoard::puzzle(51, 2500, any, 1);
    assert!(matches!(unreached, Err(ArrowError::LengthNotReached { found: 500..2500, .. })));
    assert!(matches!(ArrowBoard::puzzle(8, 5, any, 1), Err(ArrowError::EvenSize { .. })));
}
