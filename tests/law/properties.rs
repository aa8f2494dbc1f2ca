//! Small chains against exact arithmetic and closed forms.

use boardmath::markov::{MarkovError, distribution_after, matrix_power};
use boardmath::prelude::*;
use boardmath::rand::RngExt;
use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::support::{Outcome, assert_accurate, chain, random_chain, rng, uphill};

/// The matrix in fractions, with the last state absorbing.
fn exact_matrix(chain: &TransitionMatrix) -> Vec<Vec<RBig>> {
    let states = chain.state_count();
    let row = |from: usize| {
        let mut row = vec![RBig::ZERO; states];
        for (to, weight) in chain.transitions(from).into_iter().filter(|_| from + 1 < states) {
            row[to] += RBig::try_from(weight).unwrap();
        }
        if row.iter().all(RBig::is_zero) {
            row[from] = RBig::ONE;
        }
        let total = row.iter().fold(RBig::ZERO, |total, weight| total + weight);
        row.into_iter().map(|weight| weight / &total).collect()
    };
    (0..states).map(row).collect()
}

/// The exact CDF from state 0 to the last state, at steps `0..steps`.
fn exact_cdf(chain: &TransitionMatrix, steps: usize) -> Vec<RBig> {
    let matrix = exact_matrix(chain);
    let mut within = vec![RBig::ZERO; matrix.len()];
    within[matrix.len() - 1] = RBig::ONE;
    let next = |within: &Vec<RBig>| {
        let average =
            |row: &Vec<RBig>| row.iter().zip(within).fold(RBig::ZERO, |s, (p, w)| s + p * w);
        Some(matrix.iter().map(average).collect())
    };
    std::iter::successors(Some(within), next).take(steps).map(|within| within[0].clone()).collect()
}

fn float(value: &RBig) -> f64 {
    value.to_f64().value()
}

#[test]
fn short_horizons_match_fractions() -> Outcome {
    const STEPS: usize = 40;
    for seed in 0..300 {
        let chain = random_chain(seed, if seed % 3 == 0 { 30 } else { 0 });
        let law = HittingLaw::new(&chain.walk(0, [chain.state_count() - 1])?)?;
        let cdf = exact_cdf(&chain, STEPS);
        let pmf: Vec<RBig> = (0..STEPS).map(|t| &cdf[t] - &cdf[t.saturating_sub(1)]).collect();
        for (step, stepped) in law.steps().take(STEPS).enumerate() {
            for point in [stepped?, law.at(step as u64)?] {
                assert_eq!(point.step, step as u64);
                assert_accurate(point.pmf, float(&pmf[step]), seed);
                assert_accurate(point.cdf, float(&cdf[step]), seed);
                assert_accurate(point.survival, float(&(RBig::ONE - &cdf[step])), seed);
            }
        }
        let shortest = cdf.iter().position(|chance| !chance.is_zero());
        assert_eq!(law.shortest(), shortest.map(|step| step as u64), "{seed}");

        // The CDF's own values are the hardest levels: each is a tie.
        for level in cdf.iter().map(float).chain([0.1, 0.5, 0.9]) {
            let least =
                RBig::try_from(level).unwrap() * (RBig::ONE - RBig::try_from(1e-12).unwrap());
            let is_clear = |chance: &RBig| float(&(chance - &least)).abs() >= 1e-14 * level;
            if let Some(step) = cdf.iter().position(|chance| *chance >= least)
                && cdf.iter().all(is_clear)
            {
                assert_eq!(law.quantile(level)?, Some(step as u64), "{seed} at {level}");
            }
        }
        if seed % 3 != 0 {
            let likeliest = pmf.iter().max().filter(|chance| !chance.is_zero());
            let mode = pmf.iter().position(|chance| Some(chance) == likeliest);
            assert_eq!(law.mode()?, mode.map(|step| step as u64), "{seed}");
        }
    }
    Ok(())
}

/// Binary digits after the point, of which a power of 2⁶⁴ spoils about 70.
const DIGITS: usize = 1_200;

/// A power of the matrix, in fixed point.
fn precise_power(chain: &TransitionMatrix, exponent: u64) -> Vec<Vec<UBig>> {
    let product = |left: &[Vec<UBig>], right: &[Vec<UBig>]| -> Vec<Vec<UBig>> {
        let entry = |row: &[UBig], to: usize| {
            row.iter().zip(right).fold(UBig::ZERO, |sum, (a, b)| sum + a * &b[to]) >> DIGITS
        };
        left.iter().map(|row| (0..row.len()).map(|to| entry(row, to)).collect()).collect()
    };
    let fixed =
        |p: &RBig| (UBig::try_from(p.numerator().clone()).unwrap() << DIGITS) / p.denominator();
    let matrix: Vec<Vec<UBig>> =
        exact_matrix(chain).iter().map(|row| row.iter().map(fixed).collect()).collect();
    (0..exponent.ilog2()).rev().fold(matrix.clone(), |power, bit| {
        let squared = product(&power, &power);
        if exponent >> bit & 1 == 1 { product(&squared, &matrix) } else { squared }
    })
}

fn fixed_to_float(value: &UBig) -> f64 {
    float(&RBig::from_parts(value.clone().into(), UBig::ONE << DIGITS))
}

#[test]
fn long_horizons_match_precise_powers() -> Outcome {
    for seed in 0..400 {
        let chain = random_chain(seed, [0, 20, 70, 400][seed as usize % 4]);
        let goal = chain.state_count() - 1;
        let game = chain.walk(0, [goal])?;
        let step = (u64::MAX - seed) >> rng(seed).random_range(0..58);
        let truth = precise_power(&chain, step);

        let (power, distribution) = (matrix_power(&game, step)?, distribution_after(&game, step)?);
        for ((from, to), &entry) in power.indexed_iter() {
            assert_accurate(entry, fixed_to_float(&truth[from][to]), seed);
        }
        for (&entry, truth) in distribution.iter().zip(&truth[0]) {
            assert_accurate(entry, fixed_to_float(truth), seed);
        }

        let law = HittingLaw::new(&game)?;
        let chances: Vec<f64> = truth[0].iter().map(fixed_to_float).collect();
        assert_accurate(law.cdf(step)?, chances[goal], seed);
        assert_accurate(law.survival(step)?, chances[..goal].iter().sum(), seed);
        if step < u64::MAX {
            let into_goal = exact_matrix(&chain).into_iter().map(|row| float(&row[goal]));
            let pmf = chances[..goal].iter().zip(into_goal).map(|(here, onward)| here * onward);
            assert_accurate(law.pmf(step + 1)?, pmf.sum(), seed);
        }
    }
    Ok(())
}

#[test]
fn late_quantiles_bracket_their_level() -> Outcome {
    let mut late = 0;
    for seed in 0..300 {
        let chain = random_chain(seed, 50);
        let goal = chain.state_count() - 1;
        let law = HittingLaw::new(&chain.walk(0, [goal])?)?;
        let cdf = |step| fixed_to_float(&precise_power(&chain, step)[0][goal]);
        let level = rng(seed).random_range(0.01..0.99);
        match law.quantile(level) {
            Ok(Some(step)) => {
                let slack = step / 1_000_000_000;
                assert!(cdf(step.saturating_add(slack)) >= level * (1.0 - 1e-12), "{seed}");
                assert!(step == 1 || cdf(step - slack - 1) < level, "{seed}");
                late += usize::from(step > 1_000_000);
            }
            Ok(None) | Err(MarkovError::StepOverflow) => assert!(cdf(u64::MAX) < level, "{seed}"),
            Err(error) => panic!("{seed}: {error}"),
        }
    }
    assert!(late >= 20, "only {late} quantiles were late");
    Ok(())
}

#[test]
fn a_chance_too_small_for_f64_adds_up() -> Outcome {
    let faint = chain(2, [(0, 0, 1e18), (0, 1, 1e-300)]);
    assert_accurate(hitting_cdf(&faint.walk(0, [1])?, 10_u64.pow(19))?, 1e-299, "cdf");
    Ok(())
}

#[test]
fn the_iterator_stays_accurate_for_millions_of_steps() -> Outcome {
    let slow = chain(2, [(0, 0, 999_999.0), (0, 1, 1.0)]);
    let point = HittingLaw::new(&slow.walk(0, [1])?)?.steps().nth(5_000_000).unwrap()?;
    assert_accurate(point.survival, (5e6 * (-1e-6_f64).ln_1p()).exp(), "survival");
    Ok(())
}

#[test]
fn the_mode_may_follow_a_lower_peak_and_a_long_gap() -> Outcome {
    let detour = (1..500).map(|state| (state, state + 1, 1.0));
    let chain = chain(501, detour.chain([(0, 500, 49.0), (0, 1, 51.0)]));
    assert_eq!(HittingLaw::new(&chain.walk(0, [500])?)?.mode()?, Some(500));
    Ok(())
}

#[test]
fn stiff_and_periodic_chains_have_modes() -> Outcome {
    let cycle = chain(4, [(0, 1, 1.0), (1, 2, 1.0), (2, 0, 1e20), (2, 3, 1.0)]);
    assert_eq!(HittingLaw::new(&cycle.walk(0, [3])?)?.mode()?, Some(3));

    // Its pmf levels off at one over the mean.
    let law = HittingLaw::new(&uphill(40).walk(0, [40])?)?;
    assert_accurate(law.pmf(law.mode()?.unwrap())?, 1.0 / 2_291_128_613_283_658.0, "peak");
    Ok(())
}

#[test]
fn a_random_start_mixes_laws() -> Outcome {
    let path = chain(4, [(0, 1, 1.0), (1, 2, 1.0)]);
    let law = HittingLaw::new(&path.walk_from([(0, 4.0), (1, 2.0), (2, 1.0), (3, 1.0)], [2])?)?;
    assert_eq!([law.pmf(0)?, law.pmf(1)?, law.pmf(2)?], [0.125, 0.25, 0.5]);
    assert_eq!((law.shortest(), law.mode()?), (Some(0), Some(2)));
    assert_eq!((law.quantile(0.875)?, law.quantile(0.876)?), (Some(2), None));
    assert_eq!((law.at(1)?.survival, law.at(1)?.in_play), (0.625, 0.5));
    assert_eq!(law.central_interval(0.9)?, None);
    Ok(())
}

#[test]
fn a_level_never_reached_is_told_from_one_reached_too_late() -> Outcome {
    let tiny_exits = chain(3, [(0, 0, 1e30), (0, 1, 1.0), (0, 2, 3.0)]);
    let law = HittingLaw::new(&tiny_exits.walk(0, [1])?)?;
    assert_eq!(law.quantile(0.3), Ok(None));
    assert_eq!(law.quantile(0.2), Err(MarkovError::StepOverflow));
    Ok(())
}

/// Stages that are each left with the same small chance, and whose states form a cycle.
#[test]
fn far_modes_match_the_negative_binomial() -> Outcome {
    for (stages, period, odds) in [(2, 1, 3e5), (3, 1, 1e9), (5, 3, 1e6), (2, 2, 1e15)] {
        let states = stages * period;
        let moves = (0..states).flat_map(|state| match (state + 1) % period {
            0 => vec![(state, state + 1, 1.0), (state, state + 1 - period, odds)],
            _ => vec![(state, state + 1, 1.0)],
        });
        let law = HittingLaw::new(&chain(states + 1, moves).walk(0, [states])?)?;
        let truth = period as u64 * ((stages - 1) as u64 * (odds as u64 + 1) + 1);
        let mode = law.mode()?.unwrap();
        assert_accurate(law.pmf(mode)?, law.pmf(truth)?, odds);
        assert!(mode.abs_diff(truth) <= 1 + truth / 50_000, "{mode} against {truth}");
    }
    Ok(())
}

#[test]
fn no_sampled_step_beats_the_mode_of_a_stiff_chain() -> Outcome {
    for seed in 0..200 {
        let chain = random_chain(seed, 45);
        let law = HittingLaw::new(&chain.walk(0, [chain.state_count() - 1])?)?;
        let Some(mode) = law.mode()? else { continue };
        let (highest, mut rng) = (law.pmf(mode)?, rng(seed));
        for _ in 0..40 {
            let step = rng.random::<u64>() >> rng.random_range(8..64);
            assert!(law.pmf(step)? <= highest * (1.0 + 1e-9), "{seed}: {step} beats {mode}");
        }
    }
    Ok(())
}
