//! The census and the theory.

use boardmath::arrow::{Geometry, Grid};
use boardmath::prelude::*;
use boardmath::sampling::{Census, SamplingError, Survey, census, theory};

use crate::{assert_near, reference};

fn check_survey<B: RandomBoard>(size: usize, census: &Census) {
    let tally = survey::<B>(size, 400_000, 1).unwrap();
    assert_near(tally.solvable_share(), census.solvable_share());
    assert_near(tally.mean_length().unwrap(), census.mean_length());
    for (length, count) in census.histogram() {
        assert_near(tally.share(length), count as f64 / census.total() as f64);
    }
}

fn check_plane_theory(size: usize, census: &Census) {
    assert_eq!(theory::length_one_count(size).unwrap().to_u128(), Some(census.count(1)));
    assert_eq!(theory::length_two_count(size).unwrap().to_u128(), Some(census.count(2)));
    assert!(theory::solvable_bounds(size).unwrap().contains(&census.solvable_share()));
    assert!(theory::mean_length_bounds(size).unwrap().contains(&census.mean_length()));
    let longest = census.histogram().last().unwrap().0;
    assert!(theory::longest_bounds(size).unwrap().contains(&(longest as u64)));
    let solvable = (census.total() - census.unsolvable()) as f64;
    for length in 0..20 {
        let share = census.count(length) as f64 / solvable;
        assert!(theory::length_bounds(size, length).unwrap().contains(&share));
    }
}

#[test]
fn censuses_match_the_reference_the_surveys_and_the_theory() {
    for entry in reference("census") {
        let size = entry["n"].as_u64().unwrap() as usize;
        let is_plane = entry["topology"] == "plane";
        let found = if is_plane { census::<ArrowBoard>(size) } else { census::<TorusBoard>(size) };
        let found = found.unwrap();
        assert_eq!(found.unsolvable().to_string(), entry["unsolvable"]);
        assert_eq!(found.histogram().count(), entry["histogram"].as_object().unwrap().len());
        for (length, count) in found.histogram() {
            assert_eq!(count.to_string(), entry["histogram"][length.to_string()]);
        }
        if is_plane {
            check_survey::<ArrowBoard>(size, &found);
            check_plane_theory(size, &found);
        } else {
            check_survey::<TorusBoard>(size, &found);
            let longest = found.histogram().last().unwrap().0;
            assert!(theory::torus_longest_bounds(size).unwrap().contains(&longest));
            assert_eq!(theory::torus_longest(size), Ok(longest));
        }
    }
}

#[test]
fn a_census_of_a_geometry_with_fewer_symmetries() {
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    struct Tube;
    impl Geometry for Tube {
        type Cell = [usize; 2];
        fn wraps(axis: usize) -> bool {
            axis == 0
        }
    }
    check_survey::<Grid<Tube>>(3, &census::<Grid<Tube>>(3).unwrap());
}

#[test]
fn limits_match_the_reference() {
    for entry in reference("limits") {
        let (limit, lengths) = match entry["boards"].as_str().unwrap().strip_prefix("flat_d") {
            Some(axes) => {
                (theory::flat_limit(axes.parse().unwrap()).unwrap(), "p_length_given_solvable")
            }
            None => (theory::torus_limit(), "p_length"),
        };
        assert_eq!(limit.solvable.to_string(), entry["p_solvable"]);
        assert_eq!(limit.mean_length.to_string(), entry["mean"]);
        assert_eq!(
            limit.lengths.map(|share| share.to_string()),
            entry[lengths].as_array().unwrap()[..]
        );
    }
    assert_eq!(theory::flat_limit(1).unwrap().mean_length.to_string(), "1");
    assert_eq!(theory::flat_limit(10).unwrap().solvable.to_string(), "93/5368");
}

#[test]
fn bounds_hold_where_they_are_tight() {
    for size in [101, 301] {
        let tally = survey::<ArrowBoard>(size, 400_000, 2).unwrap();
        let (bounds, mean) =
            (theory::mean_length_bounds(size).unwrap(), tally.mean_length().unwrap());
        assert!(*bounds.start() <= mean.high && mean.low <= *bounds.end());
    }
    let close = theory::mean_length_bounds(3001).unwrap();
    assert!(close.end() - close.start() < 1e-12);
}

#[test]
fn the_gap_to_three_eighths_shrinks_with_its_bound() {
    let starts_in_vain = |board: &ArrowBoard| board.moves([0, 0]).len() > 0 && !board.is_solvable();
    for size in [7, 11, 17] {
        let survey = Survey::uniform::<ArrowBoard>(size, 3).unwrap();
        let gap = survey.estimate(0..1_000_000, starts_in_vain).unwrap();
        let least = 3.0 / 8.0 - theory::solvable_bounds(size).unwrap().end();
        assert!(least < gap.low && gap.high < 4.0 * least, "{size}: {gap:?} for {least}");
    }
}

#[test]
fn connected_boards_are_rare_in_the_plane_and_usual_on_the_torus() {
    let has_no_dead_end =
        |board: &ArrowBoard| board.shape().cells().all(|cell| board.moves(cell).len() > 0);
    for size in [3, 5] {
        let most = *theory::connected_bounds(size).unwrap().end();
        let survey = Survey::uniform::<ArrowBoard>(size, 5).unwrap();
        assert_near(survey.estimate(0..1_000_000, has_no_dead_end).unwrap(), most);
        let is_connected =
            |board: &ArrowBoard| has_no_dead_end(board) && board.is_strongly_connected();
        assert!(survey.estimate(0..1_000_000, is_connected).unwrap().low < most);
    }
    let least = |size| *theory::torus_connected_bounds(size).unwrap().start();
    assert!(least(367) == 0.0 && least(369) > 0.0 && least(401) > 0.8);
    let tori = Survey::uniform::<TorusBoard>(401, 5).unwrap();
    assert!(
        tori.estimate(0..20, |board| board.is_strongly_connected()).unwrap().value >= least(401)
    );
}

#[test]
fn bad_arguments_are_refused() {
    for size in [0, 1, 4, usize::MAX] {
        assert!(census::<ArrowBoard>(size).is_err());
        assert!(theory::solvable_bounds(size).is_err());
        assert!(theory::length_two_count(size).is_err());
        assert!(theory::torus_longest_bounds(size).is_err());
        assert!(theory::torus_longest(size).is_err() && theory::longest_bounds(size).is_err());
        assert!(theory::asymptotic_classes_log10(size).is_err());
        assert!(theory::connected_bounds(size).is_err());
        assert!(theory::torus_connected_bounds(size).is_err());
    }
    assert_eq!(census::<TorusBoard>(7), Err(SamplingError::CensusTooLarge { size: 7, limit: 5 }));
    assert!([0, 11, usize::MAX].into_iter().all(|axes| theory::flat_limit(axes).is_err()));
    assert_eq!(theory::length_one_count(7).unwrap().to_u128(), None);
}
