//! Distributions, surveys, the census and the theory, against each other and the reference data.

mod distributions;
mod exact;
mod intervals;
mod measures;
mod populations;
#[cfg(feature = "serde")]
mod saved;
mod surveys;
#[cfg(feature = "parallel")]
mod threads;

use boardmath::sampling::Estimate;
use serde_json::Value;

fn reference(key: &str) -> Vec<Value> {
    let data: Value = serde_json::from_str(include_str!("../data/arrow_boards.json")).unwrap();
    data[key].as_array().unwrap().clone()
}

/// Within two margins, which is about four standard errors.
#[track_caller]
fn assert_near(estimate: Estimate, truth: f64) {
    assert!((estimate.value - truth).abs() < 2.0 * estimate.margin(), "{estimate} for {truth}");
}
