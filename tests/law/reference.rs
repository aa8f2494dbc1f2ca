//! Values computed apart from the crate.

use boardmath::markov::{Classes, distribution_after, matrix_power};
use boardmath::prelude::*;
use serde_json::Value;

use crate::support::{Outcome, assert_accurate, chain, uphill};

fn fraction(text: &str) -> f64 {
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    top.parse::<f64>().unwrap() / bottom.parse::<f64>().unwrap()
}

fn whole(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// A race board straight from its rules, with a state for each cell.
fn race(board: &Value) -> TransitionMatrix {
    let (cells, start) = (whole(&board["cells"]), whole(&board["start"]));
    let jump = |cell| {
        let taken = items(&board["jumps"]).find(|jump| whole(&jump[0]) == cell);
        taken.map_or(cell, |jump| whole(&jump[1]))
    };
    let end_of_move = |from: usize, face: usize| match board["overshoot"].as_str().unwrap() {
        _ if from == start && board["entry_roll"].as_u64().is_some_and(|e| e != face as u64) => {
            from
        }
        _ if from + face <= cells => jump(from + face),
        "win" => cells,
        "stay" => from,
        _ => jump(2 * cells - from - face),
    };
    let moves = (0..cells).flat_map(|from| {
        fields(&board["die"]).map(move |(face, chance)| {
            (from, end_of_move(from, face.parse().unwrap()), fraction(chance.as_str().unwrap()))
        })
    });
    chain(cells + 1, moves)
}

#[test]
fn race_games() -> Outcome {
    let data: Value = serde_json::from_str(include_str!("../data/race_games.json")).unwrap();
    let mut modes = 0;
    for board in items(&data["boards"]) {
        let (name, goal, start) = (&board["name"], whole(&board["cells"]), whole(&board["start"]));
        let matrix = race(board);
        let game = matrix.walk(start, [goal])?;
        let law = HittingLaw::new(&game)?;
        for (step, cdf) in fields(&board["cdf"]) {
            let (step, cdf) = (step.parse().unwrap(), cdf.as_f64().unwrap());
            assert_accurate(hitting_cdf(&game, step)?, cdf, name);
            assert_accurate(law.steps().nth(step as usize).unwrap()?.cdf, cdf, name);
            assert_accurate(distribution_after(&game, step)?[goal], cdf, name);
            assert_accurate(matrix_power(&game, step)?[[start, goal]], cdf, name);
        }
        for (step, survival) in fields(&board["survival"]) {
            let (step, survival) = (step.parse().unwrap(), survival.as_f64().unwrap());
            assert_accurate(law.survival(step)?, survival, name);
            assert_accurate(law.steps().nth(step as usize).unwrap()?.survival, survival, name);
        }
        for (level, step) in fields(&board["quantiles"]) {
            assert_eq!(law.quantile(level.parse().unwrap())?, step.as_u64(), "{name} at {level}");
        }
        if let Some(mode) = board["mode"].as_u64() {
            assert_eq!(law.mode()?, Some(mode), "{name}");
            assert_eq!(law.shortest(), board["shortest"].as_u64(), "{name}");
            let ends = ["0.05", "0.95"].map(|level| board["quantiles"][level].as_u64().unwrap());
            assert_eq!(law.central_interval(0.9)?, Some(ends[0]..=ends[1]), "{name}");
            modes += 1;
        }
        // The snake pits outlast u64.
        if board["mean"].as_f64().is_none_or(|mean| mean < 1e6) {
            let finish = fraction(board["finish_probability"].as_str().unwrap());
            assert_accurate(law.cdf(u64::MAX)?, finish, name);
            assert_eq!(law.quantile(0.99)?.is_some(), finish > 0.99, "{name}");
        }
    }
    assert_eq!(modes, 7);
    Ok(())
}

#[test]
fn chains() -> Outcome {
    let data: Value = serde_json::from_str(include_str!("../data/chains.json")).unwrap();
    let mut checked = 0;
    for case in items(&data).filter(|case| case["rows"].is_array()) {
        let moves = items(&case["rows"]).enumerate().flat_map(|(from, row)| {
            let entries = row.as_str().unwrap().split(' ').enumerate();
            entries.map(move |(to, entry)| (from, to, fraction(entry)))
        });
        let matrix = TransitionMatrix::from_triplets(items(&case["rows"]).count(), moves)?;
        let game = matrix.walk(whole(&case["start"]), items(&case["goals"]).map(whole))?;
        let law = HittingLaw::new(&game)?;
        for (step, pmf) in (1..).zip(items(&case["pmf_from_step_1"])) {
            assert_eq!(Some(law.pmf(step)?), pmf.as_f64());
            checked += 1;
        }
        if let Some(period) = case["period"].as_u64() {
            assert_eq!(Classes::new(&matrix)?.of(0)?.period, Some(period as usize));
            checked += 1;
        }
    }
    assert_eq!(checked, 4);

    let case = items(&data).find(|case| case["name"] == "uphill-40").unwrap();
    assert_eq!(fields(&case["cdf"]).count(), 3);
    for (step, cdf) in fields(&case["cdf"]) {
        let found = hitting_cdf(&uphill(40).walk(0, [40])?, step.parse().unwrap())?;
        assert_accurate(found, cdf.as_f64().unwrap(), step);
    }
    Ok(())
}
