//! Boards as distributions.

use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::{RngExt, SeedableRng};
use boardmath::sampling::{SamplingError, Survey, census};

use crate::assert_near;

#[test]
fn solvable_boards_have_the_lengths_of_the_census() {
    let all = census::<ArrowBoard>(3).unwrap();
    let tally = Survey::new(ArrowBoard::solvable(3).unwrap(), 1).run(0..300_000).unwrap();
    assert_eq!(tally.unsolvable(), 0);
    for (length, count) in all.histogram() {
        assert_near(tally.share(length), count as f64 / (all.total() - all.unsolvable()) as f64);
    }
    let rng = Xoshiro256PlusPlus::seed_from_u64(1);
    assert!(
        rng.sample_iter(CubeBoard::solvable(3).unwrap()).take(100).all(|board| board.is_solvable())
    );
}

#[test]
fn directions_follow_their_weights() {
    for scale in [1.0, f64::MAX / 8.0, 1e-320] {
        let weight = |arrow: Direction| (arrow.index() % 7) as f64;
        let board = ArrowBoard::weighted(301, |arrow| weight(arrow) * scale).unwrap().seeded(1);
        for direction in Direction::COMPASS {
            let count = board.arrows().filter(|&arrow| arrow == direction).count() as f64;
            let expected = 301.0 * 301.0 * weight(direction) / 21.0;
            assert!((count - expected).abs() <= 4.0 * expected.sqrt(), "{direction}: {count}");
        }
    }
}

#[test]
fn bad_weights_are_refused() {
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        let refused =
            ArrowBoard::weighted(5, |arrow| if arrow == Direction::SW { bad } else { 1.0 });
        assert!(
            matches!(refused, Err(SamplingError::BadWeight { direction, .. }) if direction == "SW")
        );
    }
    assert_eq!(ArrowBoard::weighted(5, |_| 0.0), Err(SamplingError::NoWeight));
    assert!(ArrowBoard::solvable(4).is_err());
}

#[test]
fn one_seed_names_one_uniform_board_everywhere() {
    let board = TorusBoard::seeded(9, 5).unwrap();
    assert_eq!(TorusBoard::uniform(9).unwrap().seeded(5), board);
    assert_eq!(Survey::uniform::<TorusBoard>(9, 5).unwrap().board(0), Ok(board));
}
