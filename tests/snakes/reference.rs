//! Every value in `race_games.json`.

use boardmath::prelude::*;
use boardmath::snakes::ThirdInARow;
use dashu_ratio::RBig;
use serde_json::Value;

use crate::{assert_close, model};

fn reference() -> Value {
    serde_json::from_str(include_str!("../data/race_games.json")).unwrap()
}

fn fraction(value: &Value) -> RBig {
    value.as_str().unwrap().parse().unwrap()
}

fn number(value: &Value) -> f64 {
    match value.as_str() {
        Some("inf") => f64::INFINITY,
        Some(_) => fraction(value).to_f64().value(),
        None => value.as_f64().unwrap(),
    }
}

fn whole(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn entries<K: std::str::FromStr<Err: std::fmt::Debug>>(table: &Value) -> Vec<(K, &Value)> {
    table.as_object().unwrap().iter().map(|(key, value)| (key.parse().unwrap(), value)).collect()
}

fn board(case: &Value) -> SnakesBoard {
    // In 36ths every chance is a whole number.
    let weight = |chance| (fraction(chance) * RBig::from(36)).to_f64().value();
    let faces = entries(&case["die"]).into_iter().map(|(face, chance)| (face, weight(chance)));
    let jumps = case["jumps"].as_array().unwrap().iter().map(|j| (whole(&j[0]), whole(&j[1])));
    SnakesBoard::builder(
        whole(&case["cells"]),
        case["overshoot"].as_str().unwrap().parse().unwrap(),
    )
    .start(whole(&case["start"]))
    .die(Die::new(faces).unwrap())
    .jumps(jumps)
    .enter_on(case.get("entry_roll").map(whole))
    .build()
    .unwrap()
}

fn check(board: &SnakesBoard, key: &str, value: &Value, name: &Value) {
    let law = HittingLaw::new(board).unwrap();
    let close = |found: f64, expected: &Value| assert_close(found, number(expected), (name, key));
    match key {
        "finish_probability" => close(hitting_probability(board).unwrap(), value),
        "mean" => close(hitting_time(board).unwrap(), value),
        "mean_exact" => {
            close(board.turns_left().unwrap()[board.start()], value);
            #[cfg(feature = "exact")]
            assert_eq!(boardmath::markov::exact::hitting_time(board), Ok(Some(fraction(value))));
        }
        "variance" => close(Analysis::new(board).unwrap().variance().unwrap(), value),
        "cdf" => entries(value).iter().for_each(|&(t, p)| close(hitting_cdf(board, t).unwrap(), p)),
        "survival" => entries(value).iter().for_each(|&(t, p)| close(law.survival(t).unwrap(), p)),
        "mode" => assert_eq!(law.mode().unwrap(), value.as_u64(), "{name}"),
        "shortest" => {
            assert_eq!(law.shortest(), value.as_u64(), "{name}");
            assert_eq!(board.shortest_game().unwrap().len(), whole(value), "{name}");
        }
        "quantiles" => {
            for (level, step) in entries(value) {
                assert_eq!(law.quantile(level).unwrap(), step.as_u64(), "{name}");
            }
        }
        "seat_wins" => {
            for (players, chances) in entries(value) {
                let race = Race::new(board, players).unwrap();
                (0..players).for_each(|seat| close(race.win_chances()[seat], &chances[seat]));
            }
        }
        "name" | "note" | "cells" | "start" | "overshoot" | "die" | "jumps" | "entry_roll" => {}
        other => panic!("{other} of {name} is not tested"),
    }
}

#[test]
fn boards_have_their_reference_values() {
    for case in reference()["boards"].as_array().unwrap() {
        let board = board(case);
        for (key, value) in case.as_object().unwrap() {
            check(&board, key, value, &case["name"]);
        }
    }
}

#[test]
fn the_model_gives_the_reference_fractions() {
    let reference = reference();
    let cases = reference["boards"].as_array().unwrap().iter();
    for case in cases.filter(|case| whole(&case["cells"]) <= 30) {
        let mean = model::exact_total(&board(case), |_, played| played.turns);
        assert_eq!(mean, case.get("mean_exact").map(fraction));
    }
}

#[test]
fn the_classic_board_is_the_reference_one() {
    let (found, expected) = (SnakesBoard::classic(), board(&reference()["boards"][1]));
    assert_eq!(found, expected.to_builder().die(Die::default()).build().unwrap());
}

#[test]
fn sixes_roll_again() {
    let reference = reference();
    let means = reference["classic_mean_turns_when"].as_object().unwrap();
    assert_eq!(means.len(), 2);
    for (rule, mean) in means {
        let penalty =
            if rule.contains("third") { ThirdInARow::BackToStart } else { ThirdInARow::Play };
        let builder =
            SnakesBoard::classic().to_builder().roll_again_on([6]).third_in_a_row(penalty);
        let board = builder.build().unwrap();
        assert_close(hitting_time(&board).unwrap(), number(mean), rule);
        assert_close(board.turns_left().unwrap()[0], number(mean), rule);
    }
}

#[test]
fn each_classic_jump_changes_the_mean() {
    let changes = &reference()["classic_mean_change_without_jump"];
    let effects = SnakesBoard::classic().jump_effects().unwrap();
    assert_eq!(effects.len(), changes.as_object().unwrap().len());
    for effect in effects {
        assert_close(effect.change, number(&changes[effect.from.to_string()]), effect);
    }
}

#[test]
fn the_quickest_fair_die_has_fifteen_sides() {
    let best = &reference()["classic_best_fair_die_of_2_to_30"];
    let with = |sides| SnakesBoard::classic().to_builder().die(Die::fair(sides).unwrap()).build();
    let means = (2..=30).map(|sides| (sides, hitting_time(&with(sides).unwrap()).unwrap()));
    let (sides, mean) = means.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    assert_eq!(sides, whole(&best[0]));
    assert_close(mean, number(&best[1]), sides);
}
