//! Large and awkward processes with closed forms.

use boardmath::decision::{Aim, DecisionProcess, Play};
use boardmath::prelude::*;

use crate::{Outcome, assert_close};

/// Stake one coin (choice 0) or two, at these odds of winning. States are numbered by `place`.
fn casino(top: usize, odds: f64, place: impl Fn(usize) -> usize + Copy) -> DecisionProcess {
    let stakes = (1..top)
        .flat_map(|coins| (1..=coins.min(top - coins).min(2)).map(move |stake| (coins, stake)));
    let moves = stakes.flat_map(|(coins, stake)| {
        [(coins + stake, odds), (coins - stake, 1.0)]
            .map(|(next, weight)| (place(coins), stake - 1, place(next), weight))
    });
    DecisionProcess::from_weights(top + 1, moves).unwrap()
}

#[test]
fn a_long_fair_game_however_it_is_numbered() -> Outcome {
    const TOP: usize = 3_000;
    for stride in [1, 1_234] {
        let place = |coins| coins * stride % (TOP + 1);
        let process = casino(TOP, 1.0, place);
        let evening = process.walk(place(1_000), [place(0), place(TOP)])?;
        assert_close(evening.optimal_time(Aim::Most)?.value(), 2e6, stride);
        assert_close(evening.optimal_time(Aim::Least)?.value(), 5e5, stride);
        assert_close(
            process.walk(place(1_000), [place(TOP)])?.optimal_probability(Aim::Most)?.value(),
            1.0 / 3.0,
            stride,
        );
    }
    Ok(())
}

#[test]
fn tiny_chances_keep_their_digits() -> Outcome {
    let play = casino(1_200, 0.5, |coins| coins).walk(400, [1_200])?;
    assert_close(play.optimal_probability(Aim::Least)?.value(), 0.5_f64.powi(800), "timid");
    assert_close(play.optimal_probability(Aim::Most)?.value(), 0.5_f64.powi(400), "bold");
    Ok(())
}

/// Steer on a square of ice with holes, where one move in five goes to a side.
fn rink(side: usize, has_holes: bool) -> Play {
    let next = |cell: usize, way: usize| {
        let (row, column) = (cell / side, cell % side);
        [
            (row + 1).min(side - 1) * side + column,
            row * side + (column + 1).min(side - 1),
            row.saturating_sub(1) * side + column,
            row * side + column.saturating_sub(1),
        ][way % 4]
    };
    let steer = |(cell, way)| {
        [(0, 8.0), (1, 1.0), (3, 1.0)]
            .map(|(turn, weight)| (cell, way, next(cell, way + turn), weight))
    };
    let cells = (0..side * side).filter(|cell| !has_holes || cell * cell % 13 != 4);
    let moves = cells.flat_map(|cell| (0..4).map(move |way| (cell, way))).flat_map(steer);
    DecisionProcess::from_weights(side * side, moves).unwrap().walk(0, [side * side - 1]).unwrap()
}

#[test]
fn a_strategy_on_a_grid_attains_its_value() -> Outcome {
    let quickest = rink(80, false).optimal_time(Aim::Least)?;
    assert_close(hitting_time(&quickest.game())?, quickest.value(), "time");
    assert_close(
        rink(80, false).optimal_time_within(Aim::Least, 600)?.value(),
        quickest.value(),
        "by induction",
    );
    let safest = rink(30, true).optimal_probability(Aim::Most)?;
    assert_close(hitting_probability(&safest.game())?, safest.value(), "chance");
    Ok(())
}

#[test]
fn a_path_of_a_million_choices_keeps_its_digits() -> Outcome {
    const LENGTH: usize = 1_000_000;
    let moves = (0..LENGTH)
        .flat_map(|s| [(s, 0, s, 2.0), (s, 0, s + 1, 1.0), (s, 1, s, 3.0), (s, 1, s + 1, 7.0)]);
    let best = DecisionProcess::from_weights(LENGTH + 1, moves)?
        .walk(0, [LENGTH])?
        .optimal_time(Aim::Least)?;
    assert_close(best.value(), 1e7 / 7.0, "time");
    Ok(())
}
