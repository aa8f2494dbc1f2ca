//! The search for a board of a wanted length.

use boardmath::prelude::*;
use boardmath::snakes::{SnakesError, Tuner};

use crate::{assert_close, blank};

#[test]
fn the_tuner_reaches_feasible_means() {
    let classic = SnakesBoard::classic();
    for (seed, mean) in [8.0, 20.0, 39.0, 75.0, 300.0].into_iter().enumerate() {
        let tuner = Tuner::new(&classic, mean).keep([1, 87]);
        let tuned = tuner.search(seed as u64).unwrap();
        assert_close(tuned.mean, hitting_time(&tuned.board).unwrap(), mean);
        assert!((tuned.mean - mean).abs() <= 0.1);
        let jumps = tuned.board.jumps();
        assert!(jumps.contains(&(1, 38)) && jumps.contains(&(87, 24)));
        assert_eq!(tuned.board.rules_in_words(), classic.rules_in_words());
        assert_eq!(tuner.search(seed as u64).unwrap(), tuned);
    }
}

#[test]
fn the_tuner_meets_a_mean_and_a_spread_for_several_players() {
    let base = blank(60).to_builder().roll_again_on([6]).build().unwrap();
    let tuned = Tuner::new(&base, 12.0).spread(5.0).players(3).add_jumps(5, 5).search(9).unwrap();
    let race = Race::new(&tuned.board, 3).unwrap();
    assert!((race.rounds().mean() - 12.0).abs() <= 0.1);
    assert!((race.rounds().variance().sqrt() - 5.0).abs() <= 0.1);
}

#[test]
fn the_tuner_mends_a_board_with_a_trap() {
    let board = SnakesBoard::classic().to_builder().die("2d6".parse().unwrap()).build().unwrap();
    let tuned = Tuner::new(&board, 40.0).search(0).unwrap();
    assert!((hitting_time(&tuned.board).unwrap() - 40.0).abs() <= 0.1);
}

#[test]
fn a_missed_target_comes_with_the_closest_board() {
    let classic = SnakesBoard::classic();
    let missed = Tuner::new(&classic, 0.5).budget(200).search(0);
    let Err(SnakesError::TargetMissed { closest }) = missed else { panic!("{missed:?}") };
    assert!(closest.mean < 20.0 && closest.spread > 0.0);
    assert!(Tuner::new(&blank(30), 50.0).search(0).is_err(), "there is no jump to move");
}

#[test]
fn bad_searches_are_refused() {
    let tuner = |mean| Tuner::new(&SnakesBoard::classic(), mean);
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        for tuner in [tuner(bad), tuner(30.0).spread(bad), tuner(30.0).tolerance(bad)] {
            assert!(matches!(tuner.search(0), Err(SnakesError::BadTarget { .. })));
        }
    }
    assert_eq!(tuner(30.0).keep([2]).search(0), Err(SnakesError::NoJump { cell: 2 }));
    assert_eq!(tuner(30.0).players(0).search(0), Err(SnakesError::NoPlayers));
    assert!(matches!(tuner(30.0).budget(u64::MAX).search(0), Err(SnakesError::TooLarge { .. })));
}

#[test]
fn few_jumps_move_and_none_becomes_short_or_flat() {
    let classic = SnakesBoard::classic();
    for seed in 0..3 {
        for (tuner, columns, most_moved) in [
            (Tuner::new(&classic, 30.0), 10, 2),
            (Tuner::new(&classic, 30.0).spread(15.0).columns(20), 20, 5),
            (Tuner::new(&classic, 15.0).spread(5.0).players(4), 10, 5),
        ] {
            let tuned = tuner.search(seed).unwrap();
            let new = tuned.board.jumps().iter().filter(|jump| !classic.jumps().contains(jump));
            assert_eq!(new.count(), tuned.moved.len());
            assert!((1..=most_moved).contains(&tuned.moved.len()), "{:?}", tuned.moved);
            for &[old, (from, to)] in &tuned.moved {
                assert!(
                    classic.jumps().contains(&old) && tuned.board.jumps().contains(&(from, to))
                );
                assert_eq!(old.0 < old.1, from < to);
                assert!(from.abs_diff(to) >= 3 && (from - 1) / columns != (to - 1) / columns);
            }
        }
    }
}

#[test]
fn the_designer_bounds_the_changes() {
    let classic = SnakesBoard::classic();
    let missed = Tuner::new(&classic, 8.0).max_moved(1).budget(500).search(0);
    let Err(SnakesError::TargetMissed { closest }) = missed else { panic!("{missed:?}") };
    assert_eq!(closest.moved.len(), 1);

    let tuned = Tuner::new(&blank(80), 25.0).add_jumps(4, 4).shortest_jump(20).search(0).unwrap();
    assert_eq!(tuned.board.jumps().iter().filter(|(from, to)| from.abs_diff(*to) >= 20).count(), 8);
    let no_place = Tuner::new(&blank(30), 9.0).add_jumps(1, 1).shortest_jump(40).search(0);
    assert!(matches!(no_place, Err(SnakesError::NoPlace { .. })));
}

#[test]
fn players_who_meet_are_tuned_for_with_progress() {
    let tuner = Tuner::new(&SnakesBoard::classic(), 20.0).players(2).meeting(Meeting::SendToStart);
    let mut spent = Vec::new();
    let tuned = tuner.search_with_progress(3, |share| spent.push(share)).unwrap();
    let race = Race::with_meeting(&tuned.board, 2, Meeting::SendToStart).unwrap();
    assert!((race.rounds().mean() - 20.0).abs() <= 0.1);
    assert!(spent.is_sorted() && spent[0] > 0.0 && spent[spent.len() - 1] <= 1.0);
}
