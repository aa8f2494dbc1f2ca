//! Far horizons, against closed forms evaluated in 45 digits or more.

use boardmath::markov::{Clock, ContinuousLaw, ContinuousSimulator, MarkovError, distribution_at};
use boardmath::prelude::*;

use crate::support::{Outcome, assert_accurate, chain, on_clock};

fn ruin(clock: Clock, top: usize, stay: f64) -> TransitionMatrix {
    on_clock(
        clock,
        top + 1,
        (1..top).flat_map(|s| [(s, s - 1, 1.0), (s, s + 1, 1.0), (s, s, stay)]),
    )
}

#[test]
fn a_long_ruin_has_its_sine_series() -> Outcome {
    let law = HittingLaw::new(&ruin(Clock::Steps, 5_000, 0.0).walk(2_500, [0, 5_000])?)?;
    assert_eq!((law.quantile(0.001)?, law.quantile(0.5)?), (Some(515_862), Some(4_734_348)));
    for (step, survival, pmf) in [
        (4_734_348, 0.499999901892577, 1.97093897011775e-7),
        (36_218_874, 0.000999999987593476, 3.94784275048727e-10),
        (351_174_728, 9.99999752078699e-31, 3.94784182071196e-37),
    ] {
        assert_accurate(law.survival(step)?, survival, step);
        assert_accurate(law.pmf(step)?, pmf, step);
    }
    let nearly_periodic = ruin(Clock::Steps, 5_000, 2_f64.powi(-22));
    let law = HittingLaw::new(&nearly_periodic.walk(2_500, [0, 5_000])?)?;
    assert_accurate(law.pmf(4_734_348)?, 1.30420498962329e-7, "nearly periodic");

    let law = ContinuousLaw::new(&ruin(Clock::Rates, 5_000, 0.0).walk(2_500, [0, 5_000])?)?;
    assert_accurate(law.cdf(257_900.0)?, 0.00099924267938175, "with rates");
    assert_accurate(law.quantile(0.5)?.unwrap(), 2_367_173.982679, "with rates");
    Ok(())
}

#[test]
fn an_epidemic_dies_out_after_ages() -> Outcome {
    let moves = |i: usize| {
        [(i, (i + 1).min(3_000), (9 * i * (3_000 - i)) as f64), (i, i - 1, (24_000 * i) as f64)]
    };
    let law = HittingLaw::new(&chain(3_001, (1..=3_000).flat_map(moves)).walk(300, [0])?)?;
    assert_eq!(law.quantile(1e-12)?, Some(3_172));
    assert_accurate(law.cdf(770_066_043_062)?, 0.500000000000141, "median");
    assert_accurate(law.survival(76_743_120_317_362)?, 9.99999999998928e-31, "tail");
    Ok(())
}

#[test]
fn a_walk_of_period_three_has_its_median() -> Outcome {
    let walk = chain(50_002, (1..50_000).flat_map(|s| [(s, s + 2, 33.0), (s, s - 1, 67.0)]));
    let law = HittingLaw::new(&walk.walk(2_000, [0, 50_000, 50_001])?)?;
    assert_eq!(law.quantile(0.5)?, Some(190_574));
    Ok(())
}

#[test]
fn stiff_rates_reach_any_time() -> Outcome {
    let rates = [
        (0, 1, 1e-3),
        (0, 3, 1e-6),
        (1, 0, 1e3),
        (1, 2, 1.0),
        (2, 0, 0.1),
        (2, 4, 0.01),
        (3, 0, 1e-4),
        (3, 4, 1e-3),
    ];
    let repair = on_clock(Clock::Rates, 5, rates);
    let game = repair.walk(0, [4])?;
    let law = ContinuousLaw::new(&game)?;
    assert_accurate(law.cdf(0.01436)?, 9.99334555329784e-13, "early");
    assert_accurate(law.survival(6.909e7)?, 1.00100885436694e-30, "late");
    assert_accurate(distribution_at(&game, 1e6)?[1], 3.67545275614842e-7, "distribution");
    Ok(())
}

#[test]
fn an_endless_server_has_a_poisson_queue() -> Outcome {
    let queue = on_clock(
        Clock::Rates,
        5_001,
        (0..5_000).flat_map(|s| [(s, s + 1, 1e3), (s + 1, s, (s + 1) as f64)]),
    );
    let chances = distribution_at(&queue.starting_at(0)?, 2.0)?;
    for (state, truth) in
        [(550, 4.36806674901664e-31), (864, 0.0135675151357467), (1_200, 7.85854794485278e-28)]
    {
        assert_accurate(chances[state], truth, state);
    }
    Ok(())
}

#[test]
fn periodic_races_end() -> Outcome {
    // Each player wins on an even round with this chance, so the race is geometric in pairs of rounds.
    let (slow, chance) = (chain(3, [(0, 1, 1.0), (1, 0, 1.0), (1, 2, 1e-5)]), 1e-5 / (1.0 + 1e-5));
    let ends = chance * (2.0 - chance);
    let race = Race::new(&slow.walk(0, [2])?, 2)?;
    assert_accurate(race.rounds().mean(), 2.0 / ends, "mean");
    assert_accurate(race.win_chances()[0], chance / ends, "first seat");

    let ruin = ruin(Clock::Steps, 400, 0.0);
    let game = ruin.walk(200, [0, 400])?;
    let squares = HittingLaw::new(&game)?
        .steps()
        .take(600_000)
        .map(|point| Ok(point?.survival.powi(2)))
        .sum::<Result<f64, MarkovError>>()?;
    assert_accurate(Race::new(&game, 2)?.rounds().mean(), squares, "ruin");
    Ok(())
}

#[test]
fn a_hundred_players_keep_the_promise() -> Outcome {
    let lazy = chain(501, (0..500).flat_map(|s| [(s, s, 99_999.0), (s, 500, 1.0)]));
    let race = Race::new(&lazy.walk_from((0..500).map(|s| (s, 1.0)), [500])?, 100)?;
    assert_accurate(race.rounds().survival(420_000)?, 3.9391777313803e-183, "survival");
    Ok(())
}

#[test]
fn what_no_route_reaches_is_refused() -> Outcome {
    let track = chain(1_000_001, (0..1_000_000).flat_map(|s| [(s, s + 1, 1.0), (s, s, 1.0)]));
    let law = HittingLaw::new(&track.walk(0, [1_000_000])?)?;
    assert!(matches!(law.quantile(0.5), Err(MarkovError::HorizonTooFar { .. })));
    Ok(())
}

#[test]
fn simulated_times_follow_the_law() -> Outcome {
    let rates = on_clock(Clock::Rates, 4, [(0, 1, 2.0), (1, 0, 5.0), (1, 2, 0.5), (0, 3, 0.1)]);
    let game = rates.walk(0, [2])?;
    let (law, simulator) = (ContinuousLaw::new(&game)?, ContinuousSimulator::new(&game)?);
    let times = simulator.hitting_times(100_000, 1)?;
    for limit in [0.5, 2.0, 8.0, 1e3] {
        let share = times.iter().flatten().filter(|&&time| time <= limit).count() as f64 / 1e5;
        assert!((share - law.cdf(limit)?).abs() < 0.006, "{limit}: {share}");
    }
    let path = simulator.path(3.0, 2)?;
    assert!(
        path[0] == (0.0, 0)
            && path.is_sorted_by_key(|entry| entry.0)
            && path[path.len() - 1].0 <= 3.0
    );
    Ok(())
}

#[test]
fn bad_times_and_discounts_are_named() -> Outcome {
    let [steps, rates] =
        [Clock::Steps, Clock::Rates].map(|clock| on_clock(clock, 2, [(0, 1, 1.0)]));
    let (steps, rates) = (steps.walk(0, [1])?, rates.walk(0, [1])?);
    let reward = Analysis::new(&steps)?.state_reward(|_| 1.0)?;
    for time in [-1.0, f64::INFINITY, f64::NAN] {
        let errors = [
            ContinuousLaw::new(&rates)?.cdf(time).err(),
            distribution_at(&rates, time).err(),
            reward.until(time).err(),
            ContinuousSimulator::new(&rates)?.path(time, 0).err(),
        ];
        assert!(
            errors.iter().all(|error| matches!(error, Some(MarkovError::BadTime { .. }))),
            "{errors:?}"
        );
    }
    for factor in [0.0, -0.5, 1.03, f64::NAN] {
        assert!(matches!(reward.discounted(factor), Err(MarkovError::BadDiscount { .. })));
    }
    assert_eq!(reward.at(1.5), Err(MarkovError::FractionalSteps { time: 1.5 }));
    assert_eq!(ContinuousLaw::new(&steps).err(), Some(MarkovError::NoRates));
    assert_eq!(HittingLaw::new(&rates).err(), Some(MarkovError::NoSteps));
    Ok(())
}
