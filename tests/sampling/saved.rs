//! Tallies and summaries through serde.

use boardmath::prelude::*;
use boardmath::sampling::{Summary, Survey, Tally};
use serde_json::{Value, json};

use crate::populations::uniform;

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

/// Format 1, which every later version must read, and extend with the same boards.
fn saved_summary() -> Value {
    json!({
        "format": 1, "population": "arrows of size 3, wraps [false, false], uniform", "seed": 42,
        "yes_or_no": false, "numbers": [[0, 100]], "missing": 81,
        "bins": [["0.5", "0.5", 1, "0"], ["1.0", "1.0", 6, "0"], ["inf", "inf", 12, "0"]],
    })
}

#[test]
fn the_first_format_of_a_summary_is_read_and_written() {
    let measure = |board: &ArrowBoard| board.length().map(|length| 1.0 / (length - 1) as f64);
    let summary = Survey::uniform::<ArrowBoard>(3, 42).unwrap().measure(0..100, measure).unwrap();
    assert_eq!(serde_json::to_value(&summary).unwrap(), saved_summary());
    assert_eq!(serde_json::from_value::<Summary>(saved_summary()).unwrap(), summary);
}

#[test]
fn saved_real_values_merge_into_the_whole() {
    let part = |numbers| uniform(u64::MAX).measure(numbers, |share| (share - 0.5).tan()).unwrap();
    let passed_on = through_doubles(serde_json::to_value(part(0..80_000)).unwrap());
    let mut summary: Summary = serde_json::from_value(passed_on).unwrap();
    summary.merge(&part(80_000..150_000)).unwrap();
    assert!(summary == part(0..150_000));
}

#[test]
fn an_inconsistent_summary_is_refused_with_the_cause() {
    let refusal = |key: &str, value| {
        let mut spoiled = saved_summary();
        spoiled[key] = value;
        serde_json::from_value::<Summary>(spoiled).unwrap_err().to_string()
    };
    assert!(refusal("format", json!(2)).contains("format 2"));
    assert!(refusal("missing", json!(80)).contains("add up"));
    assert!(refusal("yes_or_no", json!(true)).contains("0 and 1"));
    for bin in [
        json!(["NaN", "NaN", 19, "0"]),
        json!(["one", "1", 19, "0"]),
        json!(["1.5", "1.25", 19, "0"]),
        json!(["1", "2", 19, (1u64 << 52).to_string()]),
        json!(["1", "1.5", 19, "0"]),
        json!(["1", "1", 19, "1"]),
        json!(["1", "1", 0, "0"]),
    ] {
        assert!(refusal("bins", json!([bin])).contains("no values give"), "{bin}");
    }
}

#[test]
fn a_released_tally_merges_with_new_boards() {
    let mut tally: Tally = serde_json::from_str(include_str!("../data/0.1.0/tally.json")).unwrap();
    let survey = Survey::uniform::<TorusBoard>(21, tally.seed()).unwrap();
    tally.merge(&survey.run(5_000..6_000).unwrap()).unwrap();
    assert_eq!(tally, survey.run(0..6_000).unwrap());
}

#[test]
fn a_length_that_would_be_rounded_is_refused() {
    let mut spoiled = saved();
    spoiled["size"] = json!((1 << 30) - 1);
    spoiled["lengths"] = json!([[(1u64 << 53) + 1, 19]]);
    assert!(serde_json::from_value::<Tally>(spoiled).unwrap_err().to_string().contains("longer"));
}
