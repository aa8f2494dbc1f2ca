//! Tallies through serde.

use boardmath::prelude::*;
use boardmath::sampling::{Survey, Tally};
use serde_json::{Value, json};

/// Format 1, which every later version must read, and extend with the same boards.
fn saved() -> Value {
    json!({
        "format": 1, "size": 3, "wraps": [false, false], "seed": 42, "numbers": [[0, 100]],
        "unsolvable": 81, "lengths": [[1, 12], [2, 6], [3, 1]], "distribution": "uniform",
    })
}

#[test]
fn the_first_format_is_read_and_written() {
    let tally = survey::<ArrowBoard>(3, 100, 42).unwrap();
    assert_eq!(serde_json::to_value(&tally).unwrap(), saved());
    assert_eq!(serde_json::from_value::<Tally>(saved()).unwrap(), tally);
}

#[test]
fn saved_parts_merge_into_the_whole() {
    let survey =
        Survey::new(CubeBoard::weighted(5, |arrow| arrow.index() as f64 / 3.0).unwrap(), u64::MAX);
    let text = serde_json::to_string(&survey.run(0..300).unwrap()).unwrap();
    let mut tally: Tally = serde_json::from_str(&text).unwrap();
    tally.merge(&survey.run(300..500).unwrap()).unwrap();
    assert_eq!(tally, survey.run(0..500).unwrap());
}

/// JSON as a tool leaves it that holds every number as `f64`.
fn through_doubles(value: Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64().unwrap() as u64),
        Value::Array(items) => items.into_iter().map(through_doubles).collect(),
        Value::Object(keys) => keys.into_iter().map(|(k, v)| (k, through_doubles(v))).collect(),
        other => other,
    }
}

#[test]
fn large_numbers_survive_other_tools() {
    for large in [(1 << 53) - 5, (1 << 53) + 1, (1 << 63) + 1, u64::MAX - 58] {
        let boards = ArrowBoard::weighted(3, |arrow| arrow.index() as f64).unwrap();
        let tally = Survey::new(boards, large).run(large..large + 10).unwrap();
        let passed_on = through_doubles(serde_json::to_value(&tally).unwrap());
        assert_eq!(serde_json::from_value::<Tally>(passed_on).unwrap(), tally);
    }
}

#[test]
fn an_inconsistent_tally_is_refused_with_the_cause() {
    for (key, value, cause) in [
        ("format", json!(2), "format 2"),
        ("size", json!(4), "odd"),
        ("seed", json!(1.8e19), "all its digits"),
        ("seed", json!("18446744073709551616"), "below 2^64"),
        ("wraps", json!([]), "axes"),
        ("numbers", json!([]), "at least one"),
        ("numbers", json!([[100, 0]]), "no empty"),
        ("numbers", json!([[0, 60], [50, 90]]), "overlap"),
        ("unsolvable", json!(u64::MAX), "add up"),
        ("lengths", json!([[0, 1]]), "length 0"),
        ("lengths", json!([[9, 1]]), "length 9"),
        ("lengths", json!([[1, 1], [1, 2]]), "twice"),
        ("distribution", json!("solvable"), "unsolvable"),
        ("distribution", json!({"weighted": [1, 2]}), "8 running totals"),
        ("colour", json!("red"), "unknown field"),
    ] {
        let mut spoiled = saved();
        spoiled[key] = value;
        let error = serde_json::from_value::<Tally>(spoiled).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
