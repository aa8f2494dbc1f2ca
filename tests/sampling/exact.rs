//! The census and the theory.

use boardmath::arrow::{Geometry, Grid};
use boardmath::prelude::*;
use boardmath::sampling::{Census, SamplingError, census, theory};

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
fn bad_arguments_are_refused() {
    for size in [0, 1, 4, usize::MAX] {
        assert!(census::<ArrowBoard>(size).is_err());
        assert!(theory::solvable_bounds(size).is_err());
        assert!(theory::length_two_count(size).is_err());
        assert!(theory::torus_longest_bounds(size).is_err());
    }
    assert_eq!(census::<TorusBoard>(7), Err(SamplingError::CensusTooLarge { size: 7, limit: 5 }));
    assert!([0, 11, usize::MAX].into_iter().all(|axes| theory::flat_limit(axes).is_err()));
    assert_eq!(theory::length_one_count(7).unwrap().to_u128(), None);
}
