//! Well-known games, against values computed apart from the crate.

use boardmath::decision::{Aim, Play, Position};
use boardmath::markov::Simulator;
use boardmath::prelude::*;

use crate::rules::{pig, ur};
use crate::{Outcome, assert_close};

#[test]
fn pig_to_ten() -> Outcome {
    let best = pig(10).optimal_probability(Aim::Most)?;
    assert_close(best.value(), 7_776.0 / 10_961.0, "value");
    let wins = Analysis::new(&best.game())?.first_goal_by_label()?.sum_by(|state| state.0);
    assert_close(wins[&true], best.value(), "the game that it leaves");
    Ok(())
}

#[test]
fn best_play_beats_rules_of_thumb() -> Outcome {
    let play = pig(30);
    let best = play.optimal_probability(Aim::Most)?;
    let hold_at_20 =
        |state: &(bool, u8, u8, u8), action| f64::from((action == "hold") == (state.3 >= 20));
    let [steady, random] = [play.following(hold_at_20)?, play.following(|_, _| 1.0)?]
        .map(|play| play.optimal_probability(Aim::Most).unwrap().value());
    assert!(random < steady && steady < best.value() - 0.001, "{random}, {steady}");

    let copied = play.following(|state, action| f64::from(best.choice(state) == Some(action)))?;
    assert_close(
        copied.optimal_probability(Aim::Most)?.value(),
        best.value(),
        "the best strategy, as one's own",
    );
    assert!(best.strategy().all(|(state, action)| {
        best.regrets(state).iter().any(|&(other, regret)| other == action && regret == 0.0)
    }));

    let both = play.following(hold_at_20)?.against(|_, _| 1.0)?;
    let turns = hitting_time(&both.game()?)?;
    assert_close(both.optimal_time(Aim::Least)?.value(), turns, "turns");
    let simulated: u64 =
        Simulator::new(&both.game()?)?.hitting_times(20_000, 1)?.into_iter().flatten().sum();
    assert!((simulated as f64 / 20_000.0 / turns - 1.0).abs() < 0.03);
    Ok(())
}

#[test]
fn a_mixed_strategy_earns_the_mean_of_its_actions() -> Outcome {
    let play = Play::explore(0, 2, |&state| {
        if state == 1 {
            Position::over(true)
        } else {
            Position::player().options([(2.0, 1), (10.0, 1)])
        }
    })?;
    let mixed =
        play.following(|_, price| if price < 5.0 { 3.0 } else { 1.0 })?.against(|_, _| 1.0)?;
    assert_close(mixed.optimal_reward(Aim::Least, |_, price| price)?.value(), 4.0, "price");
    Ok(())
}

#[test]
fn pig_alone() -> Outcome {
    let rules = |&(banked, turn): &(u8, u8)| {
        let roll = Position::player().option(
            "roll",
            (1..=6).map(|face| ((banked, if face == 1 { 0 } else { turn + face }), 1.0)),
        );
        match turn {
            _ if banked + turn >= 100 => Position::over(true),
            0 => roll,
            _ => roll.option("hold", [((banked + turn, 0), 1.0)]).instant(true),
        }
    };
    assert_close(
        Play::explore((0, 0), 10_000, rules)?.optimal_time(Aim::Least)?.value(),
        12.54523235195544,
        "turns",
    );
    Ok(())
}

#[test]
fn shut_the_box() -> Outcome {
    let sum = |tiles: u16| (1..=9).filter(|tile| tiles >> (tile - 1) & 1 == 1).sum::<u16>();
    for (one_die_up_to, truth) in
        [(0, 466_473_281.0 / 6_530_347_008.0), (6, 956_177_159.0 / 9_795_520_512.0)]
    {
        let rules = |&(open, roll): &(u16, u16)| match roll {
            _ if open == 0 => Position::over(true),
            0 => {
                let seconds = if sum(open) <= one_die_up_to { 0..=0 } else { 1..=6 };
                Position::player().option(
                    0,
                    seconds
                        .flat_map(|second| (1..=6).map(move |first| ((open, first + second), 1.0))),
                )
            }
            _ => Position::player().options(
                (1..=open)
                    .filter(|&shut| shut & !open == 0 && sum(shut) == roll)
                    .map(|shut| (shut, (open & !shut, 0))),
            ),
        };
        assert_close(
            Play::explore((511, 0), 10_000, rules)?.optimal_probability(Aim::Most)?.value(),
            truth,
            one_die_up_to,
        );
    }
    Ok(())
}

#[test]
fn ur_with_two_pieces() -> Outcome {
    assert_close(ur::<2>().optimal_probability(Aim::Most)?.value(), 0.518572907495659, "value");
    Ok(())
}
