//! Seeded games: pinned, and fitted to the exact law.

use boardmath::markov::{MAX_SIMULATED_STEPS, MarkovError, Simulator};
use boardmath::prelude::*;

use crate::support::{Outcome, chain, random_chain, rng};

#[test]
fn a_seed_keeps_its_games() -> Outcome {
    let simulator = Simulator::new(&SnakesBoard::classic())?;
    assert_eq!(simulator.path(8, 1)?, [0, 5, 6, 11, 13, 17, 23, 27, 84]);
    assert_eq!(simulator.path_with(8, &mut rng(1))?, simulator.path(8, 1)?);

    let times = simulator.hitting_times(10_000, 1)?;
    assert_eq!(times[..4], [21, 44, 31, 31].map(Some));
    assert_eq!(times.iter().flatten().sum::<u64>(), 391_802);
    assert_eq!(simulator.hitting_times(300, 1)?, times[..300]);
    Ok(())
}

#[test]
#[cfg(feature = "parallel")]
fn the_thread_count_changes_nothing() -> Outcome {
    let simulator = Simulator::new(&SnakesBoard::classic())?;
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| simulator.hitting_times(3_000, 2))
    };
    assert_eq!(on_threads(1)?, on_threads(7)?);
    Ok(())
}

/// By the inequality of Dvoretzky, Kiefer and Wolfowitz, a right simulator strays this far from the
/// CDF with a chance below 1e-7.
fn assert_fits(game: &impl Game, games: usize, seed: u64) -> Outcome {
    let allowed = (8.5 / games as f64).sqrt();
    let mut times: Vec<u64> =
        Simulator::new(game)?.hitting_times(games, seed)?.into_iter().flatten().collect();
    times.sort_unstable();
    for point in HittingLaw::new(game)?.steps().take(300) {
        let point = point?;
        let share = times.partition_point(|&time| time <= point.step) as f64 / games as f64;
        assert!((share - point.cdf).abs() < allowed, "seed {seed}: {share} against {point:?}");
    }
    Ok(())
}

#[test]
fn hitting_times_fit_the_cdf() -> Outcome {
    assert_fits(&SnakesBoard::classic(), 200_000, 0)?;
    for seed in 0..60 {
        let chain = random_chain(seed, 2);
        assert_fits(
            &chain.walk_from([(0, 2.0), (1, 1.0)], [chain.state_count() - 1])?,
            20_000,
            seed,
        )?;
    }
    Ok(())
}

#[test]
fn a_hub_follows_its_weights() -> Outcome {
    const SPOKES: usize = 10_000;
    let out = (1..=SPOKES).map(|spoke| (0, spoke, (spoke * spoke) as f64));
    let hub = chain(SPOKES + 1, out.chain((1..=SPOKES).map(|spoke| (spoke, 0, 1.0))));
    assert_fits(&hub.walk(0, 1..SPOKES / 2)?, 50_000, 3)
}

#[test]
fn paths_take_only_legal_moves_and_stop_at_a_goal() -> Outcome {
    for seed in 0..200 {
        let chain = random_chain(seed, 2);
        let goal = chain.state_count() - 1;
        let path = Simulator::new(&chain.walk(0, [goal])?)?.path(20, seed)?;
        assert!(path[0] == 0 && (path.len() == 21 || path.ends_with(&[goal])));
        for pair in path.windows(2) {
            let targets: Vec<usize> = chain.transitions(pair[0]).into_iter().map(|m| m.0).collect();
            assert!(targets.contains(&pair[1]) || (targets.is_empty() && pair[0] == pair[1]));
            assert_ne!(pair[0], goal);
        }
    }
    Ok(())
}

#[test]
fn endless_games_stop() -> Outcome {
    let too_long =
        MarkovError::TooLarge { what: "steps in a simulated game", limit: MAX_SIMULATED_STEPS };
    let cycle = Simulator::new(&chain(3, [(0, 1, 1.0), (1, 0, 1.0)]).walk(0, [2])?)?;
    assert_eq!(cycle.hitting_times(2, 1)?, [None, None]);
    assert_eq!(cycle.path(u64::MAX, 1), Err(too_long.clone()));

    let stiff = Simulator::new(&chain(2, [(0, 0, 1e30), (0, 1, 1.0)]).walk(0, [1])?)?;
    assert_eq!(stiff.hitting_times(1, 1), Err(too_long));
    Ok(())
}
