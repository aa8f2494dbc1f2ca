//! The values of `tests/data/chains.json` that need a solve.

use boardmath::markov::{MarkovError, Solver, stationary_distributions};
use boardmath::prelude::*;
use dashu_ratio::RBig;
use serde_json::Value;

use crate::oracle::float;
use crate::{SOLVERS, assert_close};

pub fn cases() -> Vec<Value> {
    serde_json::from_str(include_str!("../data/chains.json")).unwrap()
}

fn parse(text: &str) -> f64 {
    if text == "inf" { f64::INFINITY } else { float(&text.parse::<RBig>().unwrap()) }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| parse(value.as_str().unwrap()))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn named(name: &str) -> Value {
    cases().into_iter().find(|case| case["name"] == name).unwrap()
}

fn matrix(case: &Value) -> TransitionMatrix {
    let rows = list(&case["rows"]);
    let entries = rows.iter().enumerate().flat_map(|(from, row)| {
        row.as_str().unwrap().split(' ').enumerate().map(move |(to, p)| (from, to, parse(p)))
    });
    TransitionMatrix::from_triplets(rows.len(), entries).unwrap()
}

pub fn uphill(top: usize) -> TransitionMatrix {
    let moves = (0..top).flat_map(|s| [(s, s + 1, 0.3), (s, s.saturating_sub(1), 0.7)]);
    TransitionMatrix::from_triplets(top + 1, moves).unwrap()
}

fn haddad_monmege(middle: usize) -> TransitionMatrix {
    let left = (1..middle).flat_map(|s| [(s, s - 1, 0.5), (s, middle, 0.5)]);
    let right = (middle + 1..2 * middle).flat_map(|s| [(s, s + 1, 0.5), (s, middle, 0.5)]);
    let centre = [(middle, middle - 1, 0.7), (middle, middle + 1, 0.3)];
    TransitionMatrix::from_triplets(2 * middle + 1, left.chain(right).chain(centre)).unwrap()
}

#[test]
fn chains_given_as_rows() {
    let cases = cases();
    let cases: Vec<&Value> = cases.iter().filter(|case| case.get("rows").is_some()).collect();
    assert_eq!(cases.len(), 12);
    for case in cases {
        let matrix = matrix(case);
        let goals = list(&case["goals"]).iter().map(|goal| number(goal) as usize);
        let game = matrix.walk(number(&case["start"]) as usize, goals).unwrap();
        assert_close(hitting_time(&game).unwrap(), number(&case["mean"]));
        assert_close(hitting_probability(&game).unwrap(), number(&case["probability"]));
        for &solver in SOLVERS {
            let analysis = Analysis::with_solver(&game, solver).unwrap();
            assert_close(analysis.hitting_time().unwrap(), number(&case["mean"]));
            if let Some(mean) = case.get("mean_given_hit") {
                assert_close(analysis.mean_given_hit().unwrap(), number(mean));
            }
            if let Some(total) = case.get("total_reward") {
                let reward = number(&case["reward_per_step"]);
                assert_close(analysis.total_reward(|_| reward).unwrap(), number(total));
            }
        }
        if let Some(mean) = case.get("mean_to_either_exit") {
            assert_close(hitting_time(&matrix.walk(0, [1, 2]).unwrap()).unwrap(), number(mean));
        }
        if let Some(rows) = case.get("stationary") {
            let found = stationary_distributions(&matrix).unwrap();
            assert_eq!(found.nrows(), list(rows).len());
            let expected = list(rows).iter().flat_map(list);
            found
                .iter()
                .zip(expected)
                .for_each(|(&found, share)| assert_close(found, number(share)));
        }
    }
}

#[test]
fn uphill_walks() {
    for top in [40, 60] {
        let mean = hitting_time(&uphill(top).walk(0, [top]).unwrap()).unwrap();
        assert_close(mean, number(&named(&format!("uphill-{top}"))["mean"]));
    }
}

#[test]
fn haddad_monmege_chains() {
    for middle in [100, 1070] {
        let chance = hitting_probability(&haddad_monmege(middle).walk(middle, [0]).unwrap());
        let expected = &named(&format!("haddad-monmege-{middle}"))["probability"];
        assert_close(chance.unwrap(), number(expected));
    }
    let mean = hitting_time(&haddad_monmege(100).walk(100, [0, 200]).unwrap()).unwrap();
    assert_close(mean, number(&named("haddad-monmege-100")["mean_to_either_end"]));
}

#[test]
fn a_finite_mean_past_f64_is_an_error() {
    let chain = haddad_monmege(1070);
    assert_eq!(hitting_time(&chain.walk(1070, [0, 2140]).unwrap()), Err(MarkovError::Overflow));
}

#[test]
fn an_iteration_that_cannot_prove_itself_is_an_error() {
    let chain = haddad_monmege(1070);
    let game = chain.walk(1070, [0]).unwrap();
    let chance = Analysis::with_solver(&game, Solver::Iteration).unwrap().hitting_probability();
    assert!(matches!(chance, Err(MarkovError::Unsolved { .. })), "{chance:?}");
}
