//! Generated games against brute force.

use boardmath::decision::Aim;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::{RngExt, SeedableRng};
use dashu_ratio::RBig;

use crate::brute_force::{Case, Question, State, exactly};
use crate::{Outcome, assert_close};

const QUESTIONS: [(Question, Aim); 6] = [
    (Question::Chance, Aim::Most),
    (Question::Chance, Aim::Least),
    (Question::Time, Aim::Most),
    (Question::Time, Aim::Least),
    (Question::Reward, Aim::Most),
    (Question::Reward, Aim::Least),
];

/// With ties, traps, free cycles and, by the seed, an opponent, weights far apart, instants or a discount.
fn generated(seed: u64) -> Case {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let (in_play, spread) = (rng.random_range(1..=5), if seed % 3 == 1 { 10 } else { 0 });
    let ends = [Some(1.0), [None, Some(0.0), Some(0.5)][rng.random_range(0..3)]];
    let choice = |rng: &mut Xoshiro256PlusPlus| {
        let moves = (0..rng.random_range(1..=3)).map(|_| {
            let reach = in_play + rng.random_range(0..=2);
            (
                rng.random_range(0..reach),
                f64::from(rng.random_range(1..4) << rng.random_range(0..=spread)),
            )
        });
        let moves = moves.collect();
        ([0.0, 0.0, 1.0, 2.5][rng.random_range(0..4)], moves)
    };
    let state = |_| State {
        choices: (0..rng.random_range(1..=if in_play < 4 { 3 } else { 2 }))
            .map(|_| choice(rng))
            .collect(),
        worth: None,
        is_opponent: seed % 2 == 1 && rng.random_bool(0.5),
        is_instant: seed % 5 == 1 && rng.random_bool(0.4),
    };
    let states =
        (0..in_play).map(state).chain(ends.map(|worth| State { worth, ..State::default() }));
    Case { states: states.collect(), discount: if seed % 7 == 1 { 0.875 } else { 1.0 } }
}

#[test]
fn values_and_strategies_match_brute_force() {
    for case in (0..400).map(generated) {
        QUESTIONS.into_iter().for_each(|(question, aim)| _ = case.check(question, aim));
    }
}

#[test]
fn deadlines_match_induction_in_fractions() -> Outcome {
    const STEPS: u64 = 6;
    for (case, (question, aim)) in
        (0..300).filter(|seed| seed % 5 != 1).map(generated).zip(QUESTIONS.into_iter().cycle())
    {
        let play = case.play();
        let schedule = match question {
            Question::Chance => play.optimal_probability_within(aim, STEPS),
            Question::Time => play.optimal_time_within(aim, STEPS),
            Question::Reward => play.optimal_reward_within(aim, STEPS, |state, choice| {
                case.states[state].choices[choice].0
            }),
        }?;
        let end = |state: &State| {
            exactly(state.worth.filter(|_| question == Question::Chance).unwrap_or(0.0))
        };
        let mut values: Vec<RBig> = case.states.iter().map(end).collect();
        for left in 1..=STEPS {
            let worth = |state, choice| {
                let (gain, row) = case.step(question, state, choice);
                row.iter().zip(&values).fold(gain, |sum, (chance, value)| sum + chance * value)
            };
            let best = |(number, state): (usize, &State)| {
                let all = (0..state.choices.len().max(1)).map(|choice| worth(number, choice));
                let best = if case.maximises(number, aim) { all.max() } else { all.min() }.unwrap();
                let chosen = worth(number, schedule.choice(number, left).unwrap_or(0));
                assert_close(chosen.to_f64().value(), best.to_f64().value(), &case);
                if state.worth.is_some() { end(state) } else { best }
            };
            values = case.states.iter().enumerate().map(best).collect();
        }
        schedule
            .values()
            .iter()
            .zip(values)
            .for_each(|(&found, truth)| assert_close(found, truth.to_f64().value(), &case));
    }
    Ok(())
}

#[test]
fn a_far_deadline_with_instants_is_none() -> Outcome {
    for case in (0..60).map(|seed| Case { discount: 0.5, ..generated(15 * seed + 6) }) {
        let (within, ever) = (
            case.play().optimal_probability_within(Aim::Most, 80)?,
            case.values(Question::Chance, Aim::Most),
        );
        within
            .values()
            .iter()
            .zip(ever)
            .for_each(|(&found, truth)| assert_close(found, truth.float(), &case));
    }
    Ok(())
}
