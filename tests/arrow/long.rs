//! Long boards, each measured by the plain search.

use boardmath::arrow::{ArrowError, Flat, Geometry, Grid, MAX_SEARCH_BUDGET, Plane, Torus};
use boardmath::prelude::*;
use boardmath::rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IteratorRandom};
use boardmath::sampling::theory;

use crate::plain::{self, Cylinder};
use crate::reference;

/// The length and the number of shortest games.
pub fn solve<B: Board>(board: &B) -> (usize, u128) {
    plain::search(board, board.shape().start())[&board.shape().goal()]
}

#[test]
fn the_spiral_has_length_two_n_less_one() {
    for size in (3..=21).step_by(2) {
        assert_eq!(solve(&ArrowBoard::spiral(size).unwrap()), (2 * size - 1, 1));
        assert_eq!(solve(&TorusBoard::spiral(size).unwrap()).0, 2 * size - 1);
    }
}

fn shortest_games_become_boards<G: Geometry>(size: usize) {
    let boards = (0..300).map(|seed| Grid::<G>::seeded(size, seed).unwrap());
    let games: Vec<_> = boards.filter_map(|board| board.shortest_game()).collect();
    assert!(games.iter().any(|game| game.len() > 3));
    for game in games {
        let board = Grid::<G>::from_path(size, &game).unwrap();
        assert_eq!(solve(&board), (game.len() - 1, 1));
        assert_eq!(board.shortest_game(), Some(game));
    }
}

#[test]
fn any_shortest_game_is_a_valid_path() {
    shortest_games_become_boards::<Plane>(7);
    shortest_games_become_boards::<Torus>(5);
    shortest_games_become_boards::<Cylinder>(5);
    shortest_games_become_boards::<Flat<3>>(5);
}

/// A game won at random is a path just when its cells differ and no arrow skips any of them.
fn random_games_are_judged_by_the_ray_condition<G: Geometry>(size: usize) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut verdicts = [0; 2];
    for board in (0..20_000).map(|seed| Grid::<G>::seeded(size, seed).unwrap()) {
        let (mut game, goal) = (vec![board.shape().start()], board.shape().goal());
        while game.len() < 12 && !game.contains(&goal) {
            let Some(next) = board.moves(game[game.len() - 1]).choose(&mut rng) else { break };
            game.push(next);
        }
        if game.contains(&goal) {
            let is_path = (1..game.len()).all(|next| {
                let (from, later) = (game[next - 1], &game[next + 1..]);
                let ray = plain::moves(&board, from);
                later.iter().all(|cell| *cell != from && !ray.contains(cell))
            });
            assert_eq!(Grid::<G>::from_path(size, &game).is_ok(), is_path, "{game:?}");
            verdicts[usize::from(is_path)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
}

#[test]
fn only_paths_become_boards() {
    random_games_are_judged_by_the_ray_condition::<Plane>(5);
    random_games_are_judged_by_the_ray_condition::<Torus>(5);
    random_games_are_judged_by_the_ray_condition::<Cylinder>(5);
    random_games_are_judged_by_the_ray_condition::<Flat<3>>(3);
}

#[test]
fn a_bad_path_is_refused_with_its_place() {
    let refusal = |path: &[[usize; 2]]| ArrowBoard::from_path(5, path).unwrap_err();
    assert!(matches!(refusal(&[]), ArrowError::WrongStart { .. }));
    assert!(matches!(refusal(&[[0, 0], [0, 2]]), ArrowError::WrongEnd { .. }));
    assert!(matches!(refusal(&[[0, 0], [0, usize::MAX], [2, 2]]), ArrowError::OffBoard { .. }));
    assert!(matches!(refusal(&[[0, 0], [0, 1], [2, 2]]), ArrowError::NotInLine { turn: 2, .. }));
    assert!(matches!(refusal(&[[0, 0], [0, 0], [2, 2]]), ArrowError::NotInLine { turn: 1, .. }));
    let back_to_start = refusal(&[[0, 0], [0, 2], [0, 0], [2, 0], [2, 2]]);
    assert!(matches!(back_to_start, ArrowError::RepeatedCell { .. }));
    assert_eq!(
        refusal(&[[0, 0], [0, 1], [3, 1], [3, 2], [0, 2], [2, 2]]),
        ArrowError::Shortcut { turn: 1, from: vec![0, 0], to: vec![0, 2] }
    );

    let repeating = [[0, 0], [0, 1], [1, 1], [1, 3], [3, 1], [1, 1], [2, 2]];
    assert!(matches!(refusal(&repeating), ArrowError::Shortcut { .. }));

    let behind_the_arrow = [[0, 0], [0, 3], [2, 3], [2, 4], [2, 2]];
    assert!(ArrowBoard::from_path(5, &behind_the_arrow).is_ok());
    let on_a_loop = TorusBoard::from_path(5, &behind_the_arrow);
    assert!(matches!(on_a_loop, Err(ArrowError::Shortcut { turn: 3, .. })));
}

#[test]
fn the_records_match_or_beat_the_reference() {
    for entry in reference::entries("longest") {
        let [size, known] = ["n", "length"].map(|key| entry[key].as_u64().unwrap() as usize);
        let length = if entry["topology"] == "plane" {
            solve(&ArrowBoard::long(size).unwrap()).0
        } else {
            solve(&TorusBoard::long(size).unwrap()).0
        };
        assert!(length == known || (length > known && entry["optimal"] == false), "{entry}");
    }
}

#[test]
fn the_records_have_the_lengths_that_the_guide_gives() {
    let guide = include_str!("../../src/guide/long_boards.md");
    let row = |name: &str| -> Vec<usize> {
        let line = guide.lines().find(|line| line.starts_with(name)).unwrap();
        line.split('|').filter_map(|word| word.trim().parse().ok()).collect()
    };
    let (sizes, cubes) = (row("| Size"), row("| Cube"));
    assert!(sizes.len() > 10 && cubes.len() > 6);
    let lengths = sizes.iter().map(|&size| solve(&ArrowBoard::long(size).unwrap()).0);
    assert_eq!(lengths.collect::<Vec<_>>(), row("| Plane"));
    for (size, length) in sizes.into_iter().zip(cubes) {
        assert_eq!(solve(&CubeBoard::long(size).unwrap()), (length, 1));
    }
}

/// Whether `long` passes the staircases, and the multiple of n^1.5 that its docs give.
fn is_long_enough(size: usize) -> bool {
    let factor = match size {
        ..=201 => 1.8,
        202..=2047 => 1.5,
        _ => 1.0,
    };
    let length = ArrowBoard::long(size).unwrap().length().unwrap();
    length as f64 >= factor * (size as f64).powf(1.5)
        && Some(length) >= ArrowBoard::staircases(size).unwrap().length()
}

#[test]
fn a_size_without_a_record_is_searched() {
    assert!(is_long_enough(171));
}

#[test]
fn a_search_that_ends_early_gives_way_to_the_zigzags() {
    assert!(is_long_enough(447));
}

#[test]
fn a_large_board_is_joined_from_zigzags() {
    assert!(is_long_enough(777));
    let board = ArrowBoard::long(603).unwrap();
    // Pinned, so that a platform with another result shows.
    assert_eq!((board.length(), board.shortest_game_count()), (Some(23944), Ok(1)));
}

#[test]
#[ignore = "a quarter of an hour in release mode"]
fn every_size_up_to_2047_and_some_beyond_are_long_enough() {
    let mut sizes = (7..=2047).step_by(2).chain((2049..=16_383).step_by(1102));
    assert_eq!(sizes.find(|&size| !is_long_enough(size)), None);
}

#[test]
fn a_large_cube_is_a_stack_of_long_boards() {
    let layer = ArrowBoard::long(101).unwrap().length().unwrap();
    assert!(CubeBoard::long(103).unwrap().length() > Some(101 * layer));
}

#[test]
fn the_longest_torus_has_length_four_n_less_seven() {
    for size in (3..=41).step_by(2) {
        let board = TorusBoard::longest(size).unwrap();
        assert_eq!(solve(&board), (theory::torus_longest(size).unwrap(), 1));
        assert_eq!(TorusBoard::long(size).unwrap(), board);
    }
    assert_eq!(TorusBoard::longest(2049).unwrap().length(), Some(4 * 2049 - 7));
}

#[test]
fn the_exhaustive_search_finds_the_greatest_lengths() {
    for (size, length) in [(3, 7), (5, 18), (7, 35)] {
        assert_eq!(solve(&ArrowBoard::longest(size).unwrap()).0, length);
    }
}

#[test]
#[ignore = "some seconds in release mode"]
fn no_board_of_size_nine_is_longer_than_57() {
    assert_eq!(solve(&ArrowBoard::longest(9).unwrap()).0, 57);
}

#[test]
fn the_search_is_seeded_and_works_in_any_geometry() {
    let board = ArrowBoard::search_long(21, 30_000, 1).unwrap();
    assert_eq!(board, ArrowBoard::search_long(21, 30_000, 1).unwrap());
    assert_ne!(board, ArrowBoard::search_long(21, 30_000, 2).unwrap());
    // Pinned, so that a platform with another result shows.
    assert_eq!(solve(&board), (222, 1));

    assert_eq!(solve(&TorusBoard::search_long(33, 100_000, 1).unwrap()).0, 4 * 33 - 7);
    assert!(solve(&Grid::<Cylinder>::search_long(9, 10_000, 1).unwrap()).0 > 30);
    assert!(solve(&CubeBoard::search_long(5, 10_000, 1).unwrap()).0 > 100);
    assert_eq!(solve(&FlatBoard::<1>::search_long(9, 10_000, 1).unwrap()).0, 1);
    assert!(ArrowBoard::search_long(21, 0, 1).unwrap().is_solvable());
}

#[test]
fn a_search_that_has_seen_everything_stops() {
    assert_eq!(ArrowBoard::search_long(3, MAX_SEARCH_BUDGET, 1).unwrap().length(), Some(7));
}

#[test]
fn the_staircases_have_the_lengths_of_the_reference_construction() {
    for (size, length) in [(91, 196), (101, 242), (151, 600)] {
        assert_eq!(solve(&ArrowBoard::staircases(size).unwrap()), (length, 1));
    }
    for (size, length) in [(201, 1006), (1001, 17_706)] {
        assert_eq!(ArrowBoard::staircases(size).unwrap().length(), Some(length));
    }
}

#[test]
fn the_staircases_give_way_to_the_spiral_and_keep_their_bounds() {
    for size in (3..=301).step_by(2) {
        let board = ArrowBoard::staircases(size).unwrap();
        assert_eq!(board == ArrowBoard::spiral(size).unwrap(), size < 85, "{size}");
        assert!(theory::longest_bounds(size).unwrap().contains(&(board.length().unwrap() as u64)));
    }
}

#[test]
fn bad_sizes_and_budgets_are_refused() {
    for size in [0, 1, 4, usize::MAX] {
        for make in
            [ArrowBoard::long, ArrowBoard::longest, ArrowBoard::spiral, ArrowBoard::staircases]
        {
            assert!(make(size).is_err());
        }
        assert!(TorusBoard::long(size).is_err() && TorusBoard::longest(size).is_err());
        assert!(CubeBoard::long(size).is_err() && ArrowBoard::search_long(size, 1, 1).is_err());
    }
    assert!(matches!(ArrowBoard::longest(11), Err(ArrowError::SizeTooLarge { .. })));
    assert!(matches!(TorusBoard::longest(16_385), Err(ArrowError::SizeTooLarge { .. })));
    assert!(matches!(CubeBoard::long(647), Err(ArrowError::SizeTooLarge { .. })));
    assert!(matches!(ArrowBoard::search_long(2049, 1, 1), Err(ArrowError::SizeTooLarge { .. })));
    assert!(matches!(
        ArrowBoard::search_long(5, u64::MAX, 1),
        Err(ArrowError::BudgetTooLarge { .. })
    ));
}
