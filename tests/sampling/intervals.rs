//! Confidence intervals.

use boardmath::prelude::*;
use boardmath::sampling::{Estimate, Survey, census};

/// The estimate of a property that just `hits` of the boards have.
fn share(hits: u64, samples: u64) -> Estimate {
    let asked = std::sync::atomic::AtomicU64::new(0);
    let property = |_: &ArrowBoard| asked.fetch_add(1, std::sync::atomic::Ordering::Relaxed) < hits;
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
