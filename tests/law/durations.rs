//! States that take no time, against the same chain with those states folded into its steps.

use boardmath::markov::{Duration, MarkovError, Simulator, distribution_after, transition_matrix};
use boardmath::ndarray::Array2;
use boardmath::prelude::*;

use crate::support::{Outcome, assert_accurate, chain, random_chain};

/// For each state, the distribution of the first state from there on that takes time.
fn resting_places(moves: &Array2<f64>, is_instant: impl Fn(usize) -> bool) -> Array2<f64> {
    let mut passing = Array2::from_shape_fn(moves.dim(), |(from, to)| {
        if is_instant(from) { moves[[from, to]] } else { f64::from(from == to) }
    });
    for _ in 0..14 {
        passing = passing.dot(&passing);
    }
    passing
}

#[test]
fn instant_states_fold_into_the_step_before() -> Outcome {
    let mut compared = 0;
    for seed in 0..1_500 {
        let plain = random_chain(seed, 0);
        let (start, goal) = (0, plain.state_count() - 1);
        let is_instant = |state: usize| state != goal && (seed / 3) >> state & 1 == 1;
        let with_instants = plain.clone().with_instants(|state| is_instant(state) || state == goal);
        let game = with_instants.walk(start, [goal])?;

        let moves = transition_matrix(&plain.walk(start, [goal])?)?;
        let resting = resting_places(&moves, is_instant);
        if resting.indexed_iter().any(|((_, to), &chance)| is_instant(to) && chance > 1e-3) {
            assert!(
                matches!(hitting_time(&game), Err(MarkovError::TimelessCycle { .. })),
                "{seed}"
            );
            continue;
        }
        let stripped =
            |((_, to), &chance): ((usize, usize), &f64)| if is_instant(to) { 0.0 } else { chance };
        let steps = moves.dot(&resting);
        let folded = chain(
            goal + 1,
            steps.indexed_iter().map(|entry| (entry.0.0, entry.0.1, stripped(entry))),
        );
        let starts = resting.indexed_iter().filter(|entry| entry.0.0 == start);
        let folded = folded.walk_from(starts.map(|entry| (entry.0.1, stripped(entry))), [goal])?;
        for (found, truth) in answers(&game)?.into_iter().zip(answers(&folded)?) {
            if found != truth {
                assert_accurate(found, truth, seed);
            }
        }
        compared += 1;
    }
    assert!((700..1_400).contains(&compared), "{compared} chains were compared");
    Ok(())
}

fn answers(game: &impl Game) -> Result<Vec<f64>, boardmath::Error> {
    let (analysis, law, race) = (Analysis::new(game)?, HittingLaw::new(game)?, Race::new(game, 3)?);
    let mut answers = vec![hitting_time(game)?, hitting_probability(game)?, analysis.variance()?];
    answers.extend([law.cdf(0)?, law.pmf(2)?, law.survival(5)?, law.cdf(1 << 40)?]);
    answers.extend(
        [law.shortest(), law.quantile(0.61)?].map(|step| step.map_or(1e9, |step| step as f64)),
    );
    answers.extend([race.win_chances()[1], race.turns().mean()]);
    answers.extend(analysis.visits()?.into_iter().chain(distribution_after(game, 3)?));
    Ok(answers)
}

#[test]
fn a_simulated_game_counts_only_steps() -> Outcome {
    let tosses = [(0, 1, 1.0), (1, 1, 5.0), (1, 2, 1.0), (2, 3, 1.0)];
    let turns = chain(4, tosses).with_instants(|state| state == 1);
    let simulator = Simulator::new(&turns.walk(0, [3])?)?;
    assert_eq!(simulator.hitting_times(50, 1)?, [Some(2); 50]);
    assert_eq!(simulator.path(1, 1)?.last(), Some(&2));
    assert_eq!(transition_matrix(&turns.walk(0, [3])?), Err(MarkovError::InstantStates));
    Ok(())
}

/// A wait at rate 2, an instant fork, and on one branch a fixed step.
struct Mixed;

impl Chain for Mixed {
    fn state_count(&self) -> usize {
        4
    }

    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        [vec![(1, 2.0)], vec![(2, 7.0), (3, 7.0)], vec![(3, 5.0)], vec![]][state].clone()
    }

    fn duration(&self, state: usize) -> Duration {
        [Duration::Exponential, Duration::Instant, Duration::Step, Duration::Step][state]
    }
}

#[test]
fn durations_may_be_mixed() -> Outcome {
    let analysis = Analysis::new(&Mixed.walk(0, [3])?)?;
    assert_accurate(hitting_time(&Mixed.walk(0, [3])?)?, 1.0, "mean");
    assert_accurate(analysis.variance()?, 0.5, "variance");
    Ok(())
}

struct WrongDetail;

impl Chain for WrongDetail {
    fn state_count(&self) -> usize {
        2
    }

    fn transitions(&self, _: usize) -> impl IntoIterator<Item = (usize, f64)> {
        [(1, 1.0)]
    }

    fn detail(&self) -> Option<impl Chain> {
        Some(Mixed)
    }
}

#[test]
fn a_detail_must_match_its_chain() -> Outcome {
    let mismatch = MarkovError::DetailMismatch { states: 2, timed: 3 };
    assert_eq!(hitting_time(&WrongDetail.walk(0, [1])?), Err(mismatch));
    Ok(())
}
