//! Bad input gets a typed error from every entry point.

use boardmath::markov::{
    Classes, MarkovError, Simulator, distribution_after, matrix_power, transition_graph,
    transition_matrix,
};
use boardmath::prelude::*;

use crate::support::{Outcome, chain};

/// A user's game, in which every state has the same one move.
struct Custom {
    states: usize,
    start: usize,
    only_move: (usize, f64),
}

impl Chain for Custom {
    fn state_count(&self) -> usize {
        self.states
    }
    fn transitions(&self, _: usize) -> impl IntoIterator<Item = (usize, f64)> {
        [self.only_move]
    }
}

impl Game for Custom {
    fn start(&self) -> usize {
        self.start
    }
    fn is_goal(&self, state: usize) -> bool {
        state == 1
    }
}

fn errors_of_play<L: boardmath::markov::Label>(game: &impl Game<L>) -> [Option<MarkovError>; 3] {
    [hitting_cdf(game, 1).err(), distribution_after(game, 1).err(), Simulator::new(game).err()]
}

#[test]
fn a_broken_game_is_refused() {
    for (states, only_move) in
        [(2, (2, 1.0)), (2, (1, -1.0)), (2, (1, f64::NAN)), (usize::MAX, (1, 1.0))]
    {
        let game = Custom { states, start: 0, only_move };
        assert!(errors_of_play(&game).iter().all(Option::is_some));
        assert!(transition_matrix(&game).is_err() && matrix_power(&game, 2).is_err());
        assert!(Classes::new(&game).is_err() && transition_graph(&game).is_err());
    }
    for (states, start) in [(0, 0), (2, usize::MAX)] {
        for error in errors_of_play(&Custom { states, start, only_move: (0, 1.0) }) {
            assert_eq!(error, Some(MarkovError::NoSuchState { state: start, states }));
        }
    }
}

#[test]
fn a_random_start_needs_a_distribution() {
    let pair = chain(2, []);
    let refusal = |weight| pair.walk_from([(0, 0.0), (1, weight)], []).err();
    for weight in [-1.0, f64::INFINITY, f64::NAN] {
        assert!(matches!(refusal(weight), Some(MarkovError::BadStartWeight { state: 1, .. })));
    }
    assert_eq!(refusal(0.0), Some(MarkovError::NoStart));
}

#[test]
fn rates_have_no_steps() -> Outcome {
    let rates = LabelledChain::from_rates([("up", "down", 2.0)])?;
    let game = rates.walk_between("up", ["down"])?;
    let dense = [transition_matrix(&game).err(), matrix_power(&game, 1).err()];
    for error in errors_of_play(&game).into_iter().chain(dense) {
        assert_eq!(error, Some(MarkovError::NoSteps));
    }
    Ok(())
}

#[test]
fn levels_are_probabilities() -> Outcome {
    let law = HittingLaw::new(&SnakesBoard::classic())?;
    for level in [f64::NAN, f64::INFINITY, -0.1, 95.0] {
        assert!(matches!(law.quantile(level), Err(MarkovError::BadLevel { .. })));
        assert!(matches!(law.central_interval(level), Err(MarkovError::BadLevel { .. })));
    }
    assert_eq!((law.quantile(0.0)?, law.quantile(f64::MIN_POSITIVE)?), (Some(0), Some(7)));
    let last = law.quantile(1.0)?.unwrap();
    assert!(law.survival(last)? <= 1e-12 && law.survival(last - 1)? > 1e-12);
    Ok(())
}

#[test]
fn sizes_past_a_limit_are_refused() -> Outcome {
    let wide = chain(20_000, []);
    let game = wide.walk(0, [1])?;
    assert!(matches!(transition_matrix(&game), Err(MarkovError::TooLarge { .. })));
    assert!(matches!(matrix_power(&game, 2), Err(MarkovError::TooLarge { .. })));
    let times = Simulator::new(&game)?.hitting_times(usize::MAX, 1);
    assert!(matches!(times, Err(MarkovError::TooLarge { .. })));
    Ok(())
}
