//! Implementations of the public traits that break their contracts.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use boardmath::arrow::{Geometry, Plane, Shape};
use boardmath::markov::{
    Classes, Clock, Simulator, distribution_after, matrix_power, stationary_distributions,
    transition_graph,
};
use boardmath::prelude::*;

use crate::{assert_refused, cases};

/// Counts calls, and now and then says that it is time to lie.
struct Whim {
    state: Cell<u64>,
    one_in: u64,
}

impl Whim {
    fn new(seed: u64) -> Self {
        Self { state: Cell::new(seed), one_in: [1, 2, 5, 40][seed as usize % 4] }
    }

    fn pick<T: Copy>(&self, truth: T, lies: &[T]) -> T {
        self.state.set(self.state.get().wrapping_mul(6364136223846793005).wrapping_add(1));
        let (word, choice) = (self.state.get() >> 48, (self.state.get() >> 32) as u16);
        if word.is_multiple_of(self.one_in) {
            lies[usize::from(choice) % lies.len()]
        } else {
            truth
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Lie {
    Size,
    Targets,
    Weights,
    Goals,
    Start,
    Clock,
}

struct FickleGame {
    lie: Lie,
    whim: Whim,
}

impl FickleGame {
    fn say<T: Copy>(&self, about: Lie, truth: T, lies: &[T]) -> T {
        if about == self.lie { self.whim.pick(truth, lies) } else { truth }
    }
}

impl Chain for FickleGame {
    fn state_count(&self) -> usize {
        self.say(Lie::Size, 8, &[0, 2, 4, 8, 30, usize::MAX])
    }

    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        [state / 2, state | 1, (state + 1) % 2 + state / 2 * 2, state.min(1)].map(|to| {
            let to = if to == 1 && self.lie != Lie::Size { (state + 1).min(7) } else { to };
            let weights = [0.0, -0.0, -1.0, 5e-324, f64::MAX, f64::INFINITY, f64::NAN];
            (
                self.say(Lie::Targets, to, &[0, 3, 7, 8, 1 << 31, usize::MAX]),
                self.say(Lie::Weights, 1.0, &weights),
            )
        })
    }

    fn clock(&self) -> Clock {
        self.say(Lie::Clock, Clock::Steps, &[Clock::Steps, Clock::Rates])
    }
}

impl Game for FickleGame {
    fn start(&self) -> usize {
        self.say(Lie::Start, 6, &[0, 7, 8, usize::MAX])
    }

    fn is_goal(&self, state: usize) -> bool {
        self.say(Lie::Goals, state == if self.lie == Lie::Size { 0 } else { 7 }, &[false, true])
    }
}

type Call<T> = (&'static str, fn(&T) -> Result<(), boardmath::Error>);

/// Names each call, and drops its answer.
macro_rules! calls {
    ($input:ident: $($call:expr),+ $(,)?) => {
        vec![$((stringify!($call), |$input| {
            let _ = $call;
            Ok(())
        })),+]
    };
}

fn game_calls<G: Game>() -> Vec<Call<G>> {
    #[allow(unused_mut, reason = "features add calls")]
    let mut calls: Vec<Call<G>> = calls![game:
        hitting_time(game)?,
        hitting_times(game)?,
        hitting_probability(game)?,
        Analysis::new(game)?.variance()?,
        Analysis::new(game)?.visits()?,
        Analysis::new(game)?.mean_given_hit()?,
        Analysis::new(game)?.total_reward(|_| 1.0)?,
        Analysis::new(game)?.fundamental_matrix()?,
        HittingLaw::new(game)?.quantile(0.5)?,
        hitting_cdf(game, u64::MAX)?,
        distribution_after(game, 5)?,
        matrix_power(game, 5)?,
        stationary_distributions(game)?,
        Classes::new(game)?,
        transition_graph(game)?,
        Simulator::new(game)?.path(20, 1)?,
        hitting_time(&game.walk(1, [0])?)?,
        Race::new(game, 2)?,
    ];
    #[cfg(feature = "exact")]
    calls.extend::<Vec<Call<G>>>(calls![game:
        boardmath::markov::exact::hitting_time(game)?,
        boardmath::markov::exact::hitting_times(game)?,
    ]);
    #[cfg(feature = "plot")]
    calls.extend::<Vec<Call<G>>>(calls![game: boardmath::plot::hitting_law(game, "steps")?]);
    calls
}

fn board_calls<B: Board<Geometry: Geometry<Cell = [usize; 2]>>>() -> Vec<Call<B>> {
    #[allow(unused_mut, reason = "features add calls")]
    let mut calls: Vec<Call<B>> = calls![board:
        board.length(),
        board.shortest_game(),
        board.shortest_game_count()?,
        board.distances_from_start().iter().count(),
        board.distances_to_goal().iter().count(),
        board.play(&[[0, 0], [1, 1], [usize::MAX, 0]])?,
        board.between([2, 1], [0, 2])?.shortest_game(),
        board.graph()?,
        board.edge_count(),
        board.in_degrees(),
        board.components()?.iter().count(),
        board.is_strongly_connected(),
        board.condensation()?,
        board.isomorphism(board)?,
        hitting_probability(&board.random_player())?,
    ];
    #[cfg(feature = "plot")]
    calls.extend::<Vec<Call<B>>>(calls![board: boardmath::plot::arrow_board(board)?]);
    calls
}

/// Any answer or error will do: a broken contract has no right answer.
#[track_caller]
fn assert_no_panic<T>(calls: Vec<Call<T>>, input: impl Fn(u64) -> T) {
    let mut panicked = BTreeSet::new();
    for (name, call) in calls {
        let panics = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| call(&input(seed)))).is_err();
        panicked.extend((0..cases(48)).find(panics).map(|seed| (name, seed)));
    }
    assert!(panicked.is_empty(), "{panicked:#?}");
}

#[test]
fn a_game_whose_answers_change_causes_no_panic() {
    for lie in [Lie::Targets, Lie::Weights, Lie::Goals, Lie::Start, Lie::Clock, Lie::Size] {
        assert_no_panic(game_calls(), |seed| FickleGame { lie, whim: Whim::new(seed) });
    }
}

/// Every state has these moves.
struct Uniform(usize, Vec<(usize, f64)>);

impl Chain for Uniform {
    fn state_count(&self) -> usize {
        self.0
    }

    fn transitions(&self, _: usize) -> impl IntoIterator<Item = (usize, f64)> {
        self.1.iter().copied()
    }
}

impl Game for Uniform {
    fn start(&self) -> usize {
        0
    }

    fn is_goal(&self, state: usize) -> bool {
        state == 1
    }
}

#[test]
fn every_question_names_the_fault_of_a_malformed_game() {
    let malformed = [
        (Uniform(usize::MAX, vec![(1, 1.0)]), "too many states"),
        (Uniform(2, vec![(1, 1.0), (2, 1.0)]), "moves to state 2"),
        (Uniform(2, vec![(1, 1.0), (usize::MAX, 0.0)]), "moves to state"),
        (Uniform(2, vec![(1, 1.0), (0, -1e-300)]), "has weight -"),
        (Uniform(2, vec![(1, 1.0), (0, f64::NAN)]), "has weight NaN"),
        (Uniform(2, vec![(1, 1.0), (0, f64::INFINITY)]), "has weight inf"),
        (Uniform(2, vec![(1, f64::MAX), (0, f64::MAX)]), "more than f64 holds"),
    ];
    for (game, cause) in malformed {
        game_calls().into_iter().for_each(|(_, call)| assert_refused(call(&game), cause));
    }
}

struct EndlessRows;

impl Chain for EndlessRows {
    fn state_count(&self) -> usize {
        2
    }

    fn transitions(&self, _: usize) -> impl IntoIterator<Item = (usize, f64)> {
        std::iter::repeat((1, 1.0))
    }
}

#[test]
fn an_endless_row_is_refused() {
    assert_refused(Analysis::new(&EndlessRows.walk(0, [1]).unwrap()), "too many transitions");
    assert_refused(Classes::new(&EndlessRows), "too many transitions");
}

struct FickleBoard {
    honest: ArrowBoard,
    changes_size: bool,
    whim: Whim,
}

impl Board for FickleBoard {
    type Geometry = Plane;

    fn shape(&self) -> Shape<Plane> {
        let size = self.honest.size();
        Shape::new(if self.changes_size { self.whim.pick(size, &[3, 9, 21]) } else { size })
            .unwrap()
    }

    fn arrow(&self, cell: [usize; 2]) -> Option<Direction> {
        let lies: Vec<_> = Direction::all().map(Some).chain([None]).collect();
        if self.changes_size {
            self.honest.arrow(cell)
        } else {
            self.whim.pick(self.honest.arrow(cell), &lies)
        }
    }
}

fn fickle_board(seed: u64, changes_size: bool) -> FickleBoard {
    let honest = ArrowBoard::solvable([5, 7, 19][seed as usize % 3]).unwrap().seeded(seed);
    FickleBoard { honest, changes_size, whim: Whim::new(seed) }
}

#[test]
fn a_board_whose_arrows_change_causes_no_panic() {
    assert_no_panic(board_calls(), |seed| fickle_board(seed, false));
}

#[test]
fn a_board_whose_size_changes_causes_no_panic() {
    assert_no_panic(board_calls(), |seed| fickle_board(seed, true));
}
