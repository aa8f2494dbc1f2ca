//! Each fault is an error that names its state.

use boardmath::decision::{Aim, DecisionError, DecisionProcess, Fault, Play, Position};
use boardmath::markov::MarkovError;

use crate::Outcome;

#[track_caller]
fn assert_fault<T>(result: Result<T, DecisionError>, state: usize, fault: Fault) {
    assert_eq!(result.err(), Some(DecisionError::InState { state, label: None, fault }));
}

#[test]
fn malformed_processes() {
    let with = |entry| DecisionProcess::from_weights(3, [(0, 0, 1, 1.0), entry]);
    assert_fault(with((1, 1, 2, 1.0)), 1, Fault::MissingChoice(0));
    assert_fault(with((0, usize::MAX, 2, 1.0)), 0, Fault::MissingChoice(1));
    assert_fault(with((0, 1, 2, 0.0)), 0, Fault::EmptyChoice(1));
    assert_fault(with((1, 0, 2, -1.0)), 1, Fault::BadWeight { choice: 0, weight: -1.0 });
    assert_fault(with((1, 0, 3, 1.0)), 1, Fault::MoveOutOfRange { choice: 0, next: 3, states: 3 });
    assert_eq!(
        with((3, 0, 0, 1.0)).err(),
        Some(MarkovError::NoSuchState { state: 3, states: 3 }.into())
    );
    assert!(matches!(
        DecisionProcess::from_weights(usize::MAX, []),
        Err(DecisionError::Markov(MarkovError::TooLarge { .. }))
    ));
    assert!(matches!(
        DecisionProcess::from_weights(1, std::iter::repeat((0, 0, 0, 1.0))),
        Err(DecisionError::Markov(MarkovError::TooLarge { .. }))
    ));
}

#[test]
fn malformed_questions() -> Outcome {
    let process = DecisionProcess::from_weights(2, [(0, 0, 1, 1.0), (0, 1, 0, 1.0)])?;
    let play = process.walk(0, [1])?;
    assert!(
        process.walk(2, [1]).is_err()
            && process.walk(0, [2]).is_err()
            && play.clone().opponent([2]).is_err()
    );
    assert_fault(
        play.optimal_reward(Aim::Least, |_, choice| -(choice as f64)),
        0,
        Fault::BadReward { choice: 1, reward: -1.0 },
    );
    assert_fault(play.clone().ending([0], 1.5), 0, Fault::BadWorth(1.5));
    assert_fault(play.following(|_, _| 0.0), 0, Fault::NoChoiceTaken);
    assert_fault(play.game(), 0, Fault::OpenChoice);
    assert_eq!(play.discounted(0.0).err(), Some(MarkovError::BadDiscount { factor: 0.0 }.into()));
    assert!(matches!(
        play.optimal_time_within(Aim::Most, u64::MAX),
        Err(DecisionError::Markov(MarkovError::TooLarge { .. }))
    ));
    let best = play.optimal_time(Aim::Least)?;
    assert_eq!((best.choice(1), best.choice(9), best.regrets(9)), (None, None, vec![]));
    Ok(())
}

#[test]
fn faults_in_rules_name_the_label() {
    let message = |rules: fn(&char) -> Position<char, ()>| {
        Play::explore('a', 2, rules).unwrap_err().to_string()
    };
    assert_eq!(
        message(|_| Position::player().option((), [])),
        "state 'a': choice 0 has no move with a positive weight"
    );
    assert_eq!(
        message(|_| Position::player().option((), [('b', 1.0), ('c', 1.0)])),
        "state 'c': it is past the limit of 2 states to explore"
    );
    assert_eq!(
        message(|_| Position::worth(f64::NAN)),
        "state 'a': the worth NaN is not between 0 and 1"
    );
    assert!(
        message(|_| Position::player().option((), std::iter::repeat(('a', 1.0))))
            .contains("too many moves")
    );
}

#[test]
fn play_that_lasts_too_long_is_an_error() -> Outcome {
    let moves = [
        (0, 0, 2, 1.0),
        (0, 0, 3, 1.0),
        (0, 1, 1, 1.0),
        (1, 0, 0, 1e40),
        (1, 0, 2, 3.0),
        (1, 0, 3, 1.0),
    ];
    let answer =
        DecisionProcess::from_weights(4, moves)?.walk(0, [2])?.optimal_probability(Aim::Most);
    assert!(matches!(answer, Err(DecisionError::InState { fault: Fault::Unproved(_), .. })));
    Ok(())
}
