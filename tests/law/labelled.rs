//! Named states, observed sequences and closures.

use boardmath::markov::{
    Clock, MarkovError, Simulator, distribution_after, mean_passage_times,
    stationary_distributions, step_matrix,
};
use boardmath::ndarray::array;
use boardmath::prelude::*;

use crate::support::{Outcome, assert_accurate, chain};

#[test]
fn cherry_o() -> Outcome {
    let spin =
        |&held: &i32| [1, 2, 3, 4, -2, -2, -10].map(|gain| ((held + gain).clamp(0, 10), 1.0));
    let chain = LabelledChain::explore(0, 11, spin)?;
    let game = chain.walk_between(&0, [&10])?;
    assert_eq!(HittingLaw::new(&game)?.quantile(0.95)?, Some(41));
    assert_accurate(hitting_time(&game)?, 494_813_746.0 / 31_313_403.0, "mean");
    Ok(())
}

#[test]
fn drop_offs_count_whether_or_not_the_end_is_spelled_out() -> Outcome {
    for visits in [["a", "ab", "abb", "", "b"], ["a.", "ab", "abb...", ".", "b."]] {
        let funnel = LabelledChain::from_sequences(visits.map(str::chars), '.')?;
        assert_eq!(funnel.labels().collect::<String>(), "ab.");
        let expected = array![[0.0, 2.0 / 3.0, 1.0 / 3.0], [0.0, 0.25, 0.75], [0.0, 0.0, 1.0]];
        assert_eq!(step_matrix(funnel.matrix(), 1)?, expected);
    }
    let error = LabelledChain::from_sequences(["ab", "a.b"].map(str::chars), '.').unwrap_err();
    assert_eq!(error, MarkovError::SequenceAfterEnd { sequence: 1, position: 2 });
    Ok(())
}

#[test]
fn exploring_stops_at_its_limit() -> Outcome {
    let too_many = MarkovError::TooLarge { what: "states to explore", limit: 50 };
    let endless_line = LabelledChain::explore(0_u64, 50, |&n| [(n + 1, 1.0)]);
    assert_eq!(endless_line.unwrap_err(), too_many);
    let endless_row = LabelledChain::explore(0_u64, 50, |_| (0..).map(|n| (n, 1.0)));
    assert_eq!(endless_row.unwrap_err(), too_many);

    // A move of weight zero leads nowhere.
    let queue = LabelledChain::explore_rates(0, 50, |&n| [(n + 1, f64::from(49 - n))])?;
    assert_eq!(
        (queue.state_count(), queue.clock(), queue.label(49)),
        (50, Clock::Rates, Some(&49))
    );
    Ok(())
}

#[test]
fn errors_name_the_label() -> Outcome {
    let message =
        |result: Result<LabelledChain<&str>, MarkovError>| result.unwrap_err().to_string();
    let short = message(LabelledChain::from_triplets([("a", "b", 1.0), ("b", "a", 0.5)]));
    assert!(short.starts_with(r#"the moves from "b" sum to 0.5"#), "{short}");
    let negative = message(LabelledChain::from_rates([("a", "b", -1.0)]));
    assert!(negative.starts_with(r#"the move from "a" to "b" has weight -1"#), "{negative}");
    let nan = message(LabelledChain::explore("a", 9, |_| [("b", f64::NAN)]));
    assert!(nan.starts_with(r#"the move from "a" to "b" has weight NaN"#), "{nan}");
    let huge = message(LabelledChain::from_weights([("a", "a", f64::MAX), ("a", "b", f64::MAX)]));
    assert!(huge.starts_with(r#"the weights of state "a""#), "{huge}");
    assert_eq!(
        message(LabelledChain::new(chain(2, []), ["a", "a"])),
        r#"two states are labelled "a""#
    );
    for labels in [0..1, 0..u64::MAX] {
        let error = LabelledChain::new(chain(2, []), labels).unwrap_err();
        assert_eq!(error, MarkovError::LabelCount { states: 2 });
    }

    let owned = LabelledChain::from_weights([("a".to_owned(), "b".to_owned(), 1.0)])?;
    assert_eq!(owned.walk_between("a", ["c"]).unwrap_err().to_string(), r#"there is no state "c""#);
    Ok(())
}

#[test]
fn labels_that_are_numbers_are_never_taken_for_state_numbers() -> Outcome {
    // The states are found in the order 2, 1, 3, 0, 4.
    let bet = |&coins: &usize| (coins % 4 != 0).then(|| [(coins - 1, 1.0), (coins + 1, 1.0)]);
    let gambler = LabelledChain::explore(2, 9, |coins| bet(coins).into_iter().flatten())?;
    assert_accurate(hitting_probability(&gambler.walk_between(&2, [&4])?)?, 0.5, "fair");

    let evening = gambler.walk_until(&1, |&coins| coins % 4 == 0)?;
    let analysis = Analysis::new(&evening)?;
    let ends = analysis.first_goal_by_label()?;
    assert_accurate(ends[&4], 0.25, "rich");
    assert_eq!((ends.get(&1), ends.iter().len()), (None, 2));
    assert_accurate(hitting_times(&evening)?[&2], 4.0, "from 2");
    assert_accurate(analysis.fundamental_matrix()?[&1][&3], 0.5, "visits");
    let at_three = analysis.state_reward(|&coins| f64::from(coins == 3))?;
    assert_accurate(at_three.total()?, 0.5, "reward");
    let wins = analysis.move_reward(|from, to| f64::from(to > from))?;
    assert_accurate(wins.totals()?[&2], 2.0, "wins");
    assert_accurate(analysis.visits()?.sum_by(|coins| coins % 2)[&1], 2.0, "odd purses");
    assert_eq!(distribution_after(&evening, 1)?[&0], 0.5);
    assert_eq!(mean_passage_times(&gambler)?[&2][&4], f64::INFINITY);
    assert_eq!(Simulator::new(&evening)?.path_of_labels(9, 1)?[0], &1);

    let error = analysis.state_reward(|&coins| 1.0 / (coins as f64 - 3.0)).unwrap_err();
    assert!(error.to_string().ends_with("(state 2 is 3)"), "{error}");
    Ok(())
}

#[test]
fn avoided_states_end_play() -> Outcome {
    let ring =
        LabelledChain::explore(0, 9, |&at: &i32| [((at + 1) % 6, 1.0), ((at + 5) % 6, 1.0)])?;
    let game = ring.walk_between(&1, [&3])?.avoiding(|&at| at == 0 || at == 3);
    let analysis = Analysis::new(&game)?;
    assert_accurate(hitting_probability(&game)?, 1.0 / 3.0, "committor");
    assert_eq!(hitting_time(&game)?, f64::INFINITY);
    assert_accurate(analysis.state_reward(|_| 1.0)?.total()?, 2.0, "steps until either");
    assert_accurate(hitting_cdf(&game, 2)?, 0.25, "straight there");
    assert_eq!(distribution_after(&game, 2)?[&0], 0.5);
    assert_eq!(analysis.visits()?[&0], 0.0);
    Ok(())
}

#[test]
fn a_record_is_fitted_without_an_end() -> Outcome {
    let fitted = LabelledChain::from_record("aabcaabca".chars())?;
    assert_eq!(fitted.labels().collect::<String>(), "abc");
    assert_accurate(stationary_distributions(&fitted)?[0][&'a'], 0.5, "share");
    assert_eq!(LabelledChain::<u8>::from_record([])?.state_count(), 0);
    Ok(())
}
