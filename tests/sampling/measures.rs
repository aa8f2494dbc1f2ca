//! Any measure of any population.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use boardmath::markov::MarkovError;
use boardmath::prelude::*;
use boardmath::sampling::{
    Cause, MAX_SAMPLES, Population, Sampler, SamplingError, Summary, Survey,
};
use boardmath::snakes::{ThirdInARow, WinnableBoards};

use crate::assert_near;
use crate::populations::{Gambler, Gamblers, race_boards, uniform};

const INFINITY: f64 = f64::INFINITY;

/// Values of both signs, over sixty binary orders of magnitude.
fn scattered(share: &f64) -> f64 {
    (share - 0.3) * (60.0 * (share * 977.0).fract()).exp2()
}

#[test]
fn a_type_of_our_own_is_measured_in_each_way() {
    let sampler = Sampler::new(Gamblers, 1);
    // A purse of k lasts k(10 - k) stakes: 9, 16, 21, 24, 25, 24, 21, 16 or 9.
    let stakes = |gambler: &Gambler| hitting_time(&gambler.walk(gambler.purse, [0, 10])?);
    let stakes = sampler.measure(0..5_000, stakes).unwrap();
    assert_near(stakes.mean().unwrap(), 165.0 / 9.0);
    assert_near(stakes.share(20.0..), 5.0 / 9.0);
    assert!((stakes.quantile(0.5).unwrap().value - 21.0).abs() < 1e-8);

    let purses = sampler.measure(0..5_000, |gambler| gambler.purse).unwrap();
    assert!(purses.histogram().map(|(purse, _)| purse).eq((1..=9).map(f64::from)));
    assert_near(purses.mean().unwrap(), 5.0);

    let is_rich = sampler.measure(0..5_000, |gambler| gambler.purse > 7).unwrap();
    assert_eq!(is_rich.mean(), Ok(purses.share(8.0..)));
    assert_near(is_rich.mean().unwrap(), 2.0 / 9.0);
}

#[test]
fn random_race_boards_have_the_mean_of_all_such_boards() {
    let blank = SnakesBoard::builder(20, Overshoot::Stay).build().unwrap();
    let snakes = (2..20).flat_map(|head| (1..head).map(move |tail| (head, tail)));
    let time = |snake| hitting_time(&blank.to_builder().jumps([snake]).build().unwrap()).unwrap();
    let times: Vec<f64> = snakes.map(time).collect();

    let sampler = Sampler::new(WinnableBoards::new(&blank, 0, 1).unwrap(), 2);
    let turns = sampler.measure(0..20_000, hitting_time).unwrap();
    assert_near(turns.mean().unwrap(), times.iter().sum::<f64>() / times.len() as f64);
}

#[test]
fn an_arrow_survey_is_the_measure_of_length() {
    let survey = Survey::uniform::<TorusBoard>(7, 3).unwrap();
    let (tally, lengths) = (survey.run(5..3000).unwrap(), survey.measure(5..3000, Board::length));
    let lengths = lengths.unwrap();
    assert!(lengths.histogram().eq(tally.histogram().map(|(length, n)| (length as f64, n))));
    assert_eq!(
        (lengths.missing(), lengths.share(..)),
        (tally.unsolvable(), tally.solvable_share())
    );
    assert_eq!(lengths.share(2.0..=2.0), tally.share(2));
    assert_eq!(lengths.mean().unwrap().value, tally.mean_length().unwrap().value);
}

#[test]
fn summaries_agree_with_a_sorted_list() {
    // The longer run has too many values for a bin each.
    for (samples, tolerance) in [(1_000, 0.0), (200_000, 4e-3)] {
        let sampler = uniform(4);
        let summary = sampler.measure(0..samples, scattered).unwrap();
        let mut values: Vec<_> =
            (0..samples).map(|number| scattered(&sampler.board(number).unwrap())).collect();
        values.sort_by(f64::total_cmp);
        assert!(summary.histogram().count() <= 1 << 16);

        let mean = values.iter().sum::<f64>() / samples as f64;
        assert!((summary.mean().unwrap().value / mean - 1.0).abs() < 1e-12);
        for level in [0.0, 0.125, 0.5, 0.75, 1.0] {
            let rank = ((level * samples as f64) as usize).max(1);
            let (value, quantile) = (values[rank - 1], summary.quantile(level).unwrap());
            assert!((quantile.value / value - 1.0).abs() <= tolerance && quantile.contains(value));

            let exact = sampler.measure(0..samples, |share| scattered(share) <= value).unwrap();
            let (exact, share) = (exact.mean().unwrap(), summary.share(..=value));
            assert!(share.low <= exact.low && exact.high <= share.high);
            assert!((share.value - exact.value).abs() <= tolerance / 40.0);
        }
    }
}

#[test]
fn real_values_merge_exactly_however_a_run_is_cut() {
    let sampler = uniform(5);
    let first = u64::MAX - 250_000;
    let part = |from, to| sampler.measure(first + from..first + to, scattered).unwrap();
    let whole = part(0, 250_000);
    for (cut, other_cut) in [(1, 2), (40_000, 90_000), (65_536, 131_073), (3, 249_999)] {
        let mut merged = part(other_cut, 250_000);
        merged.merge(&part(0, cut)).unwrap();
        merged.merge(&part(cut, other_cut)).unwrap();
        assert!(merged == whole, "cut at {cut} and {other_cut}");
    }
    let in_rounds = uniform(5).on_progress(|_| ()).measure(first..u64::MAX, scattered);
    assert!(in_rounds == Ok(whole));
}

#[test]
fn different_samplers_do_not_merge() {
    let jumps = |snakes, seed, numbers| {
        race_boards(snakes, seed).measure(numbers, |board| board.jumps().len()).unwrap()
    };
    let yes_or_no = race_boards(10, 1).measure(5..9, |_| true).unwrap();
    let mut summary = jumps(10, 1, 0..5);
    for (other, error) in [
        (jumps(11, 1, 5..9), SamplingError::DifferentSurveys { what: "population" }),
        (jumps(10, 2, 5..9), SamplingError::DifferentSurveys { what: "seed" }),
        (yes_or_no, SamplingError::DifferentSurveys { what: "measure" }),
        (jumps(10, 1, 4..9), SamplingError::Overlap { number: 4 }),
    ] {
        assert_eq!(summary.merge(&other), Err(error));
    }
    assert_eq!(summary, jumps(10, 1, 0..5));
}

#[test]
fn race_boards_that_differ_in_any_rule_do_not_merge() {
    let blank = || SnakesBoard::builder(100, Overshoot::Stay);
    let bases = [
        blank(),
        SnakesBoard::builder(100, Overshoot::Win),
        blank().start(1),
        blank().die(Die::fair(4).unwrap()),
        blank().jumps([(3, 40)]),
        blank().jumps([(3, 41)]),
        blank().enter_on([6]),
        blank().roll_again_on([6]),
        blank().roll_again_on([6]).third_in_a_row(ThirdInARow::EndTurn),
        blank().roll_again_cells([6]),
        blank().miss_turn_cells([6]),
    ];
    let names =
        bases.map(|base| WinnableBoards::new(&base.build().unwrap(), 9, 10).unwrap().name());
    assert_eq!(HashSet::<_>::from_iter(&names).len(), names.len(), "{names:#?}");
    // Saved summaries hold the name.
    assert_eq!(names[0], "cells 100, ladders 9, snakes 10, rules 3dc02600");
}

#[test]
fn the_type_of_a_measure_says_whether_it_is_a_yes_or_no() {
    // The mean is 1.49, though a few boards mostly show only 0 and 1.
    let count = |&share: &f64| if share < 0.01 { 100 } else { u32::from(share < 0.5) };
    let sampler = uniform(10);
    let mut counts = sampler.measure(0..5, count).unwrap();
    assert!(counts.histogram().map(|(value, _)| value).eq([0.0, 1.0]));
    assert_eq!(counts.mean().unwrap().high, INFINITY);
    assert!(counts.to_string().contains("median"));

    let answers = sampler.measure(0..5, |share| count(share) > 0).unwrap();
    assert_eq!(answers.mean(), Ok(counts.share(1.0..)));
    let wrapped = sampler.measure(0..5, |share| Ok::<_, Cause>(Some(count(share) > 0)));
    assert_eq!(wrapped, Ok(answers));

    counts.merge(&sampler.measure(5..1_000, count).unwrap()).unwrap();
    assert_eq!(counts, sampler.measure(0..1_000, count).unwrap());
}

fn by_purse(values: [Option<f64>; 3]) -> Summary {
    Sampler::new(Gamblers, 6).measure(0..3_000, |gambler| values[gambler.purse % 3]).unwrap()
}

#[test]
fn an_infinite_value_is_never_dropped_in_silence() {
    let summary = by_purse([Some(2.0), Some(4.0), Some(INFINITY)]);
    let mean = summary.mean().unwrap();
    assert_eq!((mean.to_string().as_str(), mean.margin()), ("inf [inf, inf]", 0.0));
    assert_near(summary.finite_mean().unwrap(), 3.0);
    assert_near(summary.share(..INFINITY), 2.0 / 3.0);
    assert_eq!(summary.quantile(0.5).unwrap().to_string(), "4.0 [4.0, 4.0]");
    assert_eq!(summary.quantile(0.9).unwrap().low, INFINITY);

    let both = by_purse([Some(-INFINITY), None, Some(INFINITY)]);
    assert_eq!(both.mean(), Err(SamplingError::OppositeInfinities));
    assert_eq!(both.finite_mean(), Err(SamplingError::NoValues));
}

#[test]
fn a_missing_value_is_counted_but_not_averaged() {
    let summary = by_purse([Some(-0.0), Some(1.0), None]);
    assert_near(summary.mean().unwrap(), 0.5);
    assert_near(summary.share(0.0..=0.0), 1.0 / 3.0);
    assert_eq!(summary.mean().unwrap().samples + summary.missing(), 3_000);

    let empty = by_purse([None; 3]);
    assert_eq!([empty.mean(), empty.quantile(0.5)], [const { Err(SamplingError::NoValues) }; 2]);
    assert_eq!(empty.to_string(), "3000 boards (gamblers), seed 6\nmissing      3000");
}

#[test]
fn means_keep_their_digits_at_any_scale() {
    let plain = uniform(7).measure(0..100_000, |&share| share).unwrap().mean().unwrap();
    for (scale, shift) in [(f64::MAX, 0.0), (1e-300, 0.0), (1e-312, 0.0), (-1.0, 0.0), (1.0, 1e9)] {
        let moved = uniform(7).measure(0..100_000, |share| share * scale + shift).unwrap();
        let moved = moved.mean().unwrap();
        assert!(((moved.value - shift) / scale - plain.value).abs() < 3e-7, "{moved}");
        assert!((moved.margin() / scale.abs() / plain.margin() - 1.0).abs() < 1e-3, "{moved}");
    }
    let zero = uniform(7).measure(0..1_000, |_| 0).unwrap().mean().unwrap();
    assert!(zero.value == 0.0 && (1e-3..1e-2).contains(&zero.margin()));
    let constant = uniform(7).measure(0..1_000, |_| 0.1).unwrap().mean().unwrap();
    assert!(constant.value == 0.1 && (1e-4..1e-3).contains(&constant.margin()));
}

#[test]
fn a_failure_names_its_first_board_and_ends_the_run() {
    let sampler = uniform(8);
    let first = (0..).find(|&number| sampler.board(number).unwrap() < 1e-4).unwrap();
    let nan = sampler.measure(0..MAX_SAMPLES, |share| (share - 1e-4).sqrt());
    assert_eq!(nan, Err(SamplingError::NotANumber { number: first }));

    let off_the_chain = || Gambler { purse: 1 }.walk(99, [0]).map(|_| 0);
    let failed =
        sampler.measure(0..MAX_SAMPLES, |&s| if s < 1e-4 { off_the_chain() } else { Ok(1) });
    let Err(SamplingError::BoardFailed { number, cause }) = failed else { panic!("{failed:?}") };
    assert_eq!(
        (number, cause.downcast_ref::<MarkovError>()),
        (first, off_the_chain().err().as_ref())
    );
}

#[test]
fn a_board_that_cannot_be_drawn_is_named() {
    struct Broken;
    impl Population for Broken {
        type Board = ();
        fn name(&self) -> String {
            "broken".into()
        }
        fn draw(&self, _: u64) -> Result<(), Cause> {
            Err("no room".into())
        }
    }
    let error = Sampler::new(Broken, 0).measure(7..900, |()| true).unwrap_err();
    assert_eq!(error.to_string(), "board number 7 failed: no room");
}

#[test]
fn one_panic_ends_the_run() {
    let asked = AtomicU64::new(0);
    let panics_once = |_: &f64| asked.fetch_add(1, Relaxed) != 5_000 || panic!("once");
    assert!(std::panic::catch_unwind(|| uniform(0).measure(0..MAX_SAMPLES, panics_once)).is_err());
}

#[test]
fn a_run_stops_when_it_has_enough_or_runs_out() {
    let reports = Mutex::new(Vec::new());
    let sampler = uniform(9).on_progress(|progress| reports.lock().unwrap().push(progress));
    let margin = |summary: &Summary| summary.mean().unwrap().margin();
    let summary = sampler.measure_until(50..MAX_SAMPLES, |&s| s, |s| margin(s) <= 0.005).unwrap();
    assert!((0.0044..=0.005).contains(&margin(&summary)));
    assert_eq!(uniform(9).measure(50..50 + summary.samples(), |&s| s).as_ref(), Ok(&summary));
    let reports = reports.lock().unwrap();
    assert!(reports.is_sorted_by(|a, b| a.done < b.done));
    assert!(reports.last().is_some_and(|last| [last.done, last.total] == [summary.samples(); 2]));

    for samples in [1, 256, 1_000] {
        let never_enough = uniform(9).measure_until(0..samples, |&s| s, |_| false);
        assert_eq!(never_enough, uniform(9).measure(0..samples, |&s| s));
    }
}

#[test]
fn bad_arguments_are_refused() {
    assert_eq!(uniform(0).measure(3..3, |&s| s), Err(SamplingError::NoSamples));
    let too_many = uniform(0).measure_until(0..u64::MAX, |&s| s, |_| true);
    assert!(matches!(too_many, Err(SamplingError::TooManySamples { .. })));
    for level in [-0.1, 50.0, f64::NAN] {
        let refused = by_purse([Some(1.0); 3]).quantile(level);
        assert!(matches!(refused, Err(SamplingError::BadLevel { .. })));
    }
}
