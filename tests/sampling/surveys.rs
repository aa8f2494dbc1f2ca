//! Running, merging and replaying surveys.

use std::sync::Mutex;

use boardmath::arrow::{Geometry, Shape, Torus};
use boardmath::prelude::*;
use boardmath::sampling::{MAX_SAMPLES, SamplingError, Survey, Tally, theory};

use crate::{assert_near, reference};

#[test]
fn surveys_agree_with_the_reference_runs() {
    for entry in reference("monte_carlo") {
        let size = entry["n"].as_u64().unwrap() as usize;
        let tally = match (entry["topology"].as_str().unwrap(), entry["d"].as_u64().unwrap()) {
            ("plane", 2) => survey::<ArrowBoard>(size, 100_000, 3),
            ("torus", 2) => survey::<TorusBoard>(size, 100_000, 3),
            _ => survey::<CubeBoard>(size, 20_000, 3),
        };
        let tally = tally.unwrap();
        assert_near(tally.solvable_share(), entry["p_solvable"].as_f64().unwrap());
        assert_near(tally.mean_length().unwrap(), entry["mean_length"].as_f64().unwrap());
    }
}

#[test]
fn huge_boards_are_at_their_limits() {
    let check = |tally: Result<Tally, _>, limit: theory::Limit| {
        let tally = tally.unwrap();
        assert_near(tally.solvable_share(), limit.solvable.to_f64());
        assert_near(tally.mean_length().unwrap(), limit.mean_length.to_f64());
        for (length, share) in (1..).zip(limit.lengths) {
            assert_near(tally.share_of_solvable(length).unwrap(), share.to_f64());
        }
    };
    for size in [1_000_001, (1 << 30) - 1] {
        check(survey::<ArrowBoard>(size, 200_000, 4), theory::flat_limit(2).unwrap());
        check(survey::<TorusBoard>(size, 200_000, 4), theory::torus_limit());
    }
    check(survey::<CubeBoard>(1_000_001, 40_000, 4), theory::flat_limit(3).unwrap());
    check(survey::<FlatBoard<4>>(30_001, 5_000, 4), theory::flat_limit(4).unwrap());
}

#[test]
fn the_narrowest_boards_that_cannot_be_stored_are_settled() {
    assert!(Shape::<Torus<4>>::new(129).is_err());
    assert_near(survey::<FlatBoard<4>>(129, 300, 5).unwrap().solvable_share(), 3.0 / 16.0);
    assert_near(survey::<CubeBoard>(647, 20_000, 5).unwrap().solvable_share(), 7.0 / 26.0);
}

#[test]
fn every_board_can_be_rebuilt() {
    fn check<G: Geometry>(survey: Survey<G>) {
        let tally = survey.run(100..400).unwrap();
        let mut lengths = Vec::new();
        for number in 100..400 {
            let board = survey.board(number).unwrap();
            assert!(
                board.shape().cells().all(|cell| board.arrow(cell) == survey.arrow(number, cell))
            );
            assert_eq!(board.shortest_game(), survey.shortest_game(number));
            lengths.push(board.distances_from_start().get(board.shape().goal()));
        }
        let count = |length| lengths.iter().filter(|&&found| found == length).count() as u64;
        assert_eq!(tally.unsolvable(), count(None));
        assert!((0..50).all(|length| tally.count(length) == count(Some(length))));
        assert_eq!(survey.estimate(100..400, Board::is_solvable), Ok(tally.solvable_share()));
    }
    check(Survey::uniform::<ArrowBoard>(21, 6).unwrap());
    check(Survey::new(CubeBoard::solvable(7).unwrap(), 6));
    check(Survey::new(TorusBoard::weighted(13, |arrow| arrow.index() as f64).unwrap(), 6));
}

#[test]
fn a_huge_board_shows_its_game_but_is_never_stored() {
    let survey = Survey::uniform::<CubeBoard>(1_000_001, 7).unwrap();
    let number = (0..).find(|&number| survey.length(number) == Some(3)).unwrap();
    let game = survey.shortest_game(number).unwrap();
    assert_eq!((game.len(), game[0], game[3]), (4, [0; 3], [500_000; 3]));
    for step in game.windows(2) {
        let gaps = [0, 1, 2].map(|axis| step[1][axis] as i64 - step[0][axis] as i64);
        let distance = gaps.iter().map(|gap| gap.abs()).max().unwrap();
        let steps = survey.arrow(number, step[0]).unwrap().steps();
        assert_eq!(steps.map(|step| i64::from(step) * distance), gaps);
    }
    assert!(matches!(survey.board(number), Err(SamplingError::Arrow(_))));
    assert!(matches!(survey.estimate(0..1, |_| true), Err(SamplingError::Arrow(_))));
}

#[test]
#[cfg(feature = "parallel")]
fn the_thread_count_changes_nothing() {
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            Survey::uniform::<ArrowBoard>(13, 8).unwrap().run_to_precision(0.02).unwrap()
        })
    };
    assert_eq!(on_threads(1), on_threads(2));
    assert_eq!(on_threads(1), on_threads(7));
}

#[test]
fn parts_merge_into_the_whole() {
    let survey = Survey::uniform::<ArrowBoard>(7, 9).unwrap();
    let first = u64::MAX - 5000;
    let part = |from, to| survey.run(first + from..first + to).unwrap();
    let mut tally = part(3000, 5000);
    tally.merge(&part(0, 1)).unwrap();
    assert_eq!((tally.numbers().len(), tally.samples()), (2, 2001));

    let before = tally.clone();
    assert_eq!(tally.merge(&part(1, 3001)), Err(SamplingError::Overlap { number: first + 3000 }));
    assert_eq!(tally, before);
    tally.merge(&part(1, 3000)).unwrap();
    assert_eq!(tally, part(0, 5000));
}

#[test]
fn different_surveys_do_not_merge() {
    let mut tally = Survey::uniform::<ArrowBoard>(7, 9).unwrap().run(10..20).unwrap();
    for (what, other) in [
        ("size", survey::<ArrowBoard>(9, 10, 9)),
        ("geometry", survey::<TorusBoard>(7, 10, 9)),
        ("geometry", survey::<CubeBoard>(7, 10, 9)),
        ("seed", survey::<ArrowBoard>(7, 10, 8)),
        ("distribution", Survey::new(ArrowBoard::solvable(7).unwrap(), 9).run(0..10)),
    ] {
        assert_eq!(tally.merge(&other.unwrap()), Err(SamplingError::DifferentSurveys { what }));
    }
}

#[test]
fn a_run_to_a_precision_stops_soon_after_reaching_it() {
    let reports = Mutex::new(Vec::new());
    let survey = Survey::uniform::<ArrowBoard>(11, 10).unwrap();
    let survey = survey.on_progress(|progress| reports.lock().unwrap().push(progress));
    let tally = survey.run_to_precision(0.01).unwrap();
    assert!((0.008..=0.01).contains(&tally.mean_length().unwrap().margin()));
    assert_eq!(
        Ok(&tally),
        boardmath::sampling::survey::<ArrowBoard>(11, tally.samples(), 10).as_ref()
    );

    let reports = reports.lock().unwrap();
    assert!(reports.len() >= 100 && reports.is_sorted_by(|a, b| a.done < b.done));
    assert!(reports.last().is_some_and(|last| [last.done, last.total] == [tally.samples(); 2]));
}

#[test]
fn boards_that_never_win_have_no_mean() {
    let north = ArrowBoard::weighted(5, |arrow| f64::from(arrow == Direction::N)).unwrap();
    let tally = Survey::new(north, 0).run_to_precision(1e-4).unwrap();
    assert_eq!((tally.mean_length(), tally.share_of_solvable(1)), (None, None));
    assert!(tally.solvable_share().high <= 1e-4);
}

#[test]
fn bad_arguments_are_refused() {
    for size in [0, 1, 100, (1 << 30) + 1, usize::MAX] {
        assert!(matches!(survey::<ArrowBoard>(size, 10, 0), Err(SamplingError::Arrow(_))));
    }
    assert_eq!(survey::<ArrowBoard>(5, 0, 0), Err(SamplingError::NoSamples));
    let too_many = SamplingError::TooManySamples { samples: u64::MAX, limit: MAX_SAMPLES };
    assert_eq!(survey::<ArrowBoard>(5, u64::MAX, 0), Err(too_many));

    let survey = Survey::uniform::<ArrowBoard>(5, 0).unwrap();
    for precision in [0.0, -1.0, f64::NAN, 1e-8, 5e-324] {
        let refused = survey.run_to_precision(precision);
        assert!(matches!(refused, Err(SamplingError::BadPrecision { .. })));
    }
}
