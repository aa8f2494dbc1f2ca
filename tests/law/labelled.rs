//! Named states, observed sequences and closures.

use boardmath::markov::{Clock, MarkovError, transition_matrix};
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
        assert_eq!(transition_matrix(&funnel.walk(0, [])?)?, expected);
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
