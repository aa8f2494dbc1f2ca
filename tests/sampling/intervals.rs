//! Confidence intervals.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use boardmath::prelude::*;
use boardmath::sampling::{Estimate, Summary, Survey, census};

use crate::populations::{race_boards, uniform};

/// The estimate of a property that just `hits` of the boards have.
fn share(hits: u64, samples: u64) -> Estimate {
    let asked = AtomicU64::new(0);
    let property = |_: &ArrowBoard| asked.fetch_add(1, Relaxed) < hits;
    Survey::uniform::<ArrowBoard>(3, 0).unwrap().estimate(0..samples, property).unwrap()
}

/// The expected ends are quantiles of the beta distribution, from SciPy.
#[test]
fn shares_have_the_clopper_pearson_interval() {
    for (hits, samples, low, high) in [
        (0, 1, 0.0, 0.975),
        (1, 1, 0.025, 1.0),
        (1, 2, 0.01257911709342505, 0.9874208829065749),
        (0, 10, 0.0, 0.3084971078187607),
        (5, 10, 0.18708602844739855, 0.8129139715526015),
        (9, 10, 0.5549838829718047, 0.9974714214555382),
        (0, 1_000_000, 0.0, 3.688872650206488e-06),
        (1, 1_000_000, 2.5317807663794178e-08, 5.571630655166939e-06),
        (17, 1_000, 0.009933512592716534, 0.027079496864851366),
        (1999, 4_000, 0.48413508699756597, 0.5153652785158291),
        (1999, 1_000_000, 0.0019124025932124368, 0.0020885019200730668),
        (2000, 1_000_000, 0.001913380739386891, 0.0020895237626486164),
        (30000, 100_000, 0.29716057540056484, 0.30285102868107405),
    ] {
        let found = share(hits, samples);
        assert_eq!(found.value, hits as f64 / samples as f64);
        // From 2,000 hits on the interval is an approximation.
        let tolerance = if hits.min(samples - hits) < 2000 { 1e-9 } else { 5e-3 } * (high - low);
        assert!((found.low - low).abs() < tolerance, "{found:?}");
        assert!((found.high - high).abs() < tolerance, "{found:?}");
    }
}

#[test]
fn means_are_covered_from_the_smallest_samples_on() {
    fn check<B: RandomBoard>(size: usize, truth: f64) {
        for samples in [1, 3, 10, 30, 100, 1000] {
            let tallies = (0..1000).map(|seed| survey::<B>(size, samples, seed).unwrap());
            let means: Vec<_> = tallies.filter_map(|tally| tally.mean_length()).collect();
            let missed = means.iter().filter(|mean| !mean.contains(truth)).count();
            assert!(missed * 100 <= means.len() * 6, "{missed} missed at {samples} samples");
        }
    }
    check::<ArrowBoard>(3, census::<ArrowBoard>(3).unwrap().mean_length());
    check::<TorusBoard>(3, census::<TorusBoard>(3).unwrap().mean_length());
    // From the reference data: a long tail, and two peaks.
    check::<ArrowBoard>(7, 2.48686);
    check::<CubeBoard>(5, 3.76100);
}

#[test]
fn a_large_sample_has_the_usual_margin() {
    // The limit law, 32 : 15 : 49, has variance 7487/9216.
    let mean = survey::<ArrowBoard>(1001, 400_000, 1).unwrap().mean_length().unwrap();
    let usual = 1.96 * (7487.0 / 9216.0 / mean.samples as f64).sqrt();
    assert!((mean.margin() / usual - 1.0).abs() < 0.02);
}

#[test]
fn printing_shows_the_digits_that_matter() {
    assert_eq!(share(0, 10).to_string(), "0.00 [0.00, 0.31]");
    assert_eq!(format!("{:.3}", share(5, 10)), "0.500 [0.187, 0.813]");
}

/// The expected ranks are from the binomial distribution, as in tables of the sign test.
#[test]
fn quantiles_lie_between_the_ranks_of_the_binomial_law() {
    const OPEN: f64 = f64::INFINITY;
    for (samples, level, ranks) in [
        (1, 0.5, [-OPEN, 1.0, OPEN]),
        (5, 0.5, [-OPEN, 3.0, OPEN]),
        (6, 0.5, [1.0, 3.0, 6.0]),
        (100, 0.5, [40.0, 50.0, 61.0]),
        (1000, 0.5, [469.0, 500.0, 532.0]),
        (10_000, 0.5, [4902.0, 5000.0, 5099.0]),
        (100, 0.95, [90.0, 95.0, 100.0]),
        (100, 0.07, [2.0, 7.0, 13.0]),
        (100, 0.0, [-OPEN, 1.0, 1.0]),
        (100, 1.0, [100.0, 100.0, OPEN]),
    ] {
        let asked = AtomicU64::new(1);
        let summary = uniform(0).measure(0..samples, |_| asked.fetch_add(1, Relaxed)).unwrap();
        let Estimate { low, value, high, .. } = summary.quantile(level).unwrap();
        assert_eq!([low, value, high], ranks, "level {level} of {samples}");
    }
}

/// Of 400 intervals, a true 95% misses more than 33 times with a chance of 0.2%.
#[track_caller]
fn assert_covers(truth: f64, what: &str, estimate: impl Fn(u64) -> Estimate) {
    let missed = (0..400).filter(|&seed| !estimate(seed).contains(truth)).count();
    assert!(missed <= 33, "{what}: {missed} of 400 missed");
}

#[test]
fn measures_of_known_laws_are_covered() {
    type Inverse = fn(&f64) -> f64;
    let laws: [(&str, Inverse, f64); 6] = [
        ("uniform", |&share| share, 0.5),
        ("exponential", |share| -(1.0 - share).ln(), 1.0),
        ("geometric", |share| (-(1.0 - share).log2()).floor(), 1.0),
        ("a heavy tail", |share| (1.0 - share).powf(-1.0 / 2.5), 2.5 / 1.5),
        ("no variance", |share| (1.0 - share).powf(-1.0 / 1.5), 3.0),
        ("no variance, below", |share| -share.powf(-1.0 / 1.5), -3.0),
    ];
    for (name, inverse, mean) in laws {
        for samples in [1, 3, 10, 30, 300, 3_000] {
            let what = format!("{name}, {samples} samples");
            let summaries: Vec<_> =
                (0..400).map(|seed| uniform(seed).measure(0..samples, inverse).unwrap()).collect();
            assert_covers(mean, &what, |seed| summaries[seed as usize].mean().unwrap());
            let quantile = |seed| summaries[seed as usize].quantile(0.9).unwrap();
            assert_covers(inverse(&0.9), &what, quantile);
        }
    }
}

#[test]
fn a_median_of_many_values_keeps_its_coverage() {
    let median = |seed| uniform(seed).measure(0..5_000, |&s| s).unwrap().quantile(0.5).unwrap();
    assert_covers(0.5, "a median", median);
}

#[test]
fn stopping_at_a_margin_keeps_the_coverage() {
    let is_enough = |summary: &Summary| summary.mean().unwrap().margin() <= 0.07;
    let run = |seed| uniform(seed).measure_until(0..9_999, |share| -share.ln(), is_enough).unwrap();
    assert_covers(1.0, "an exponential", |seed| run(seed).mean().unwrap());
}

#[test]
fn a_mean_has_the_usual_margin_unless_its_tail_is_heavy() {
    let mean = uniform(1).measure(0..100_000, |share| -share.ln()).unwrap().mean().unwrap();
    assert!((mean.margin() / (1.96 / 100_000f64.sqrt()) - 1.0).abs() < 0.08);

    let turns = |snakes| race_boards(snakes, 1).measure(0..2_000, hitting_time).unwrap();
    assert!(turns(5).mean().unwrap().margin() < 1.0);
    let heavy = turns(30);
    assert_eq!(heavy.mean().unwrap().high, f64::INFINITY);
    assert!(heavy.quantile(0.5).unwrap().margin() < 25.0);
}
