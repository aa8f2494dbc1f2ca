//! A game prepared for the questions that come down to linear equations.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use ndarray::Array1;

use super::error::MarkovError;
use super::means::{Equations, Ledger};
use super::model::{ByLabel, Game, Label, Labels, Problem, Unlabelled};
use super::reward::Reward;
use crate::linear::{Report, Solver};

/// A game prepared for several questions: it is read once, and factorised at most once.
///
/// Every answer is within a relative 1e-9 of the truth, entry by entry, or it is an error. Single
/// numbers are for the game's start. Other answers have a value for each state, by number or by
/// [label](Label). An analysis owns what it has read, so it may outlive the game.
///
/// ```
/// use boardmath::prelude::*;
///
/// let board = SnakesBoard::classic();
/// let analysis = Analysis::new(&board)?;
/// assert_eq!(analysis.hitting_time()?.round(), 39.0);
/// assert_eq!(analysis.variance()?.sqrt().round(), 25.0);
/// assert_eq!(analysis.hitting_times()?[99].round(), 6.0);
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// Any question can end in [`MarkovError::Unsolved`], if no method reaches that accuracy within its
/// limits, and in [`MarkovError::Overflow`], if a finite answer is too large for `f64`.
#[derive(Debug)]
pub struct Analysis<L = Unlabelled> {
    equations: Arc<Equations>,
    labels: Labels<L>,
}

impl<L: Label> Analysis<L> {
    /// Reads a game once. Equations are solved when a question needs them.
    ///
    /// # Errors
    /// If the game breaks the contract of [`Chain`](super::Chain) or [`Game`], or is past the limits.
    pub fn new(game: &impl Game<L>) -> Result<Self, MarkovError> {
        Self::with_solver(game, Solver::Auto)
    }

    /// Like [`new`](Self::new), but with the solver named.
    ///
    /// ```
    /// use boardmath::markov::{Method, Solver};
    /// use boardmath::prelude::*;
    ///
    /// let board = SnakesBoard::classic();
    /// let analysis = Analysis::with_solver(&board, Solver::Iteration)?;
    /// analysis.hitting_time()?;
    /// assert!(analysis.report().methods.contains(&Method::Iteration));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_solver(game: &impl Game<L>, solver: Solver) -> Result<Self, MarkovError> {
        Labels::ask(game.label_table(), Problem::of_game(game), |labels, problem| {
            Ok(Self {
                equations: Arc::new(Equations::new(problem, solver)),
                labels: labels.clone(),
            })
        })
    }

    /// How the answers given so far were got: the methods, and the largest of their error bounds.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board = SnakesBoard::classic();
    /// let analysis = Analysis::new(&board)?;
    /// analysis.hitting_time()?;
    /// assert!(analysis.report().error_bound < 1e-13);
    /// println!("{}", analysis.report()); // row elimination; relative error within …
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    pub fn report(&self) -> Report {
        self.equations.report()
    }

    /// The mean time until a goal is hit: infinite exactly when the goals can be missed.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn hitting_time(&self) -> Result<f64, MarkovError> {
        self.equations.hitting_time()
    }

    /// The mean time until a goal is hit, from every state.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn hitting_times(&self) -> Result<L::Vector, MarkovError> {
        Ok(L::vector(&self.labels, self.equations.hitting_times()?))
    }

    /// The chance that a goal is ever hit.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn hitting_probability(&self) -> Result<f64, MarkovError> {
        self.equations.hitting_probability()
    }

    /// The chance that a goal is ever hit, from every state. With states to
    /// [avoid](super::Walk::avoiding), it is the committor.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    #[doc(alias = "committor")]
    pub fn hitting_probabilities(&self) -> Result<L::Vector, MarkovError> {
        Ok(L::vector(&self.labels, self.equations.hitting_probabilities()?))
    }

    /// The mean time until a goal is hit, among the plays that hit one.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Each step wins, loses or goes on, with equal chances.
    /// let chain = TransitionMatrix::from_weights(3, [(0, 0, 1.0), (0, 1, 1.0), (0, 2, 1.0)])?;
    /// let game = chain.walk(0, [1])?;
    /// let analysis = Analysis::new(&game)?;
    /// assert_eq!(analysis.hitting_probability()?, 0.5);
    /// assert_eq!(analysis.hitting_time()?, f64::INFINITY);
    /// assert_eq!(analysis.mean_given_hit()?, 1.5);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`MarkovError::NeverHit`] if no play does.
    #[doc(alias = "conditional")]
    pub fn mean_given_hit(&self) -> Result<f64, MarkovError> {
        self.equations.mean_given_hit()
    }

    /// The variance of the time until a goal is hit: infinite exactly when the goals can be missed.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Waiting for a six: the mean is 6 and the variance 30.
    /// let die = TransitionMatrix::from_weights(2, [(0, 0, 5.0), (0, 1, 1.0)])?;
    /// assert!((Analysis::new(&die.walk(0, [1])?)?.variance()? - 30.0).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn variance(&self) -> Result<f64, MarkovError> {
        self.equations.variance()
    }

    /// The variance of the time until a goal is hit, from every state.
    ///
    /// # Errors
    /// As [any question](Self#errors).
    pub fn variances(&self) -> Result<L::Vector, MarkovError> {
        Ok(L::vector(&self.labels, self.equations.variances()?))
    }

    /// How many steps play is expected to begin in each state; for rates, the time spent there.
    ///
    /// The start counts and the goals do not, so the entries add up to the hitting time. A state
    /// that play can reach and then returns to for ever has infinitely many.
    ///
    /// ```
    /// use boardmath::{ndarray::array, prelude::*};
    ///
    /// let chain = TransitionMatrix::from_weights(3, [(0, 1, 1.0), (1, 0, 3.0), (1, 2, 1.0)])?;
    /// assert_eq!(Analysis::new(&chain.walk(1, [2])?)?.visits()?, array![3.0, 4.0, 0.0]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [any question](Self#errors).
    #[doc(alias("occupancy", "sojourn"))]
    pub fn visits(&self) -> Result<L::Vector, MarkovError> {
        Ok(L::vector(&self.labels, self.equations.visits()?))
    }

    /// The matrix `(I - Q)⁻¹`, whose row `i` holds the [`visits`](Self::visits) from state `i`.
    ///
    /// It is indexed by state, so the rows and columns of the goals are there, and are 0.
    ///
    /// ```
    /// use boardmath::{ndarray::array, prelude::*};
    ///
    /// let chain = TransitionMatrix::from_weights(3, [(0, 1, 1.0), (1, 0, 3.0), (1, 2, 1.0)])?;
    /// let visits = Analysis::new(&chain.walk(0, [2])?)?.fundamental_matrix()?;
    /// assert_eq!(visits, array![[4.0, 4.0, 0.0], [3.0, 4.0, 0.0], [0.0, 0.0, 0.0]]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the chain has more than [`MAX_DENSE_STATES`](super::MAX_DENSE_STATES) states.
    pub fn fundamental_matrix(&self) -> Result<L::Matrix, MarkovError> {
        Ok(L::matrix(&self.labels, self.equations.fundamental_matrix()?))
    }

    /// The share of the time that play spends in each state in the long run: its steady state.
    ///
    /// With several closed classes, each counts with the chance of ending up in it. A state in which
    /// play ends has all the time after that. For a chain without goals, pass
    /// [`starting_at`](super::Chain::starting_at).
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let part = LabelledChain::from_rates([("up", "down", 1.0), ("down", "up", 9.0)])?;
    /// let shares = Analysis::new(&part.starting_in("up")?)?.long_run_shares()?;
    /// assert!((shares["up"] - 0.9).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [any question](Self#errors).
    #[doc(alias("steady state", "limiting distribution", "equilibrium"))]
    pub fn long_run_shares(&self) -> Result<L::Vector, MarkovError> {
        Ok(L::vector(&self.labels, self.equations.long_run_shares()?))
    }

    /// A reward for each step of play, paid for the state in which the step begins. For rates, it is
    /// paid per unit of time. [`Reward`] has an example.
    ///
    /// # Errors
    /// If a reward is infinite or NaN.
    pub fn state_reward<'a>(
        &'a self,
        mut reward: impl FnMut(L::Ref<'a>) -> f64,
    ) -> Result<Reward<L>, MarkovError> {
        self.reward(Ledger::of_states(&self.equations.problem, |state| {
            reward(self.labels.of(state))
        }))
    }

    /// A reward `(from, to)` that is paid for each move.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let part = LabelledChain::from_rates([("up", "down", 1.0), ("down", "up", 3.0), ("down", "scrap", 1.0)])?;
    /// let life = Analysis::new(&part.walk_between("up", ["scrap"])?)?;
    /// let repairs = life.move_reward(|&from, &to| f64::from((from, to) == ("down", "up")))?;
    /// assert!((repairs.total()? - 3.0).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a reward is infinite or NaN.
    #[doc(alias("impulse", "transition reward"))]
    pub fn move_reward<'a>(
        &'a self,
        mut reward: impl FnMut(L::Ref<'a>, L::Ref<'a>) -> f64,
    ) -> Result<Reward<L>, MarkovError> {
        let reward = |from, to| reward(self.labels.of(from), self.labels.of(to));
        self.reward(Ledger::of_moves(&self.equations.problem, reward))
    }

    fn reward(&self, ledger: Result<Ledger, MarkovError>) -> Result<Reward<L>, MarkovError> {
        let ledger = ledger.map_err(|error| L::error(&self.labels, error))?;
        Ok(Reward::new(Arc::clone(&self.equations), self.labels.clone(), ledger))
    }
}

/// For a game with labels.
impl<L: Hash + Eq + Debug> Analysis<L> {
    /// Each goal, with the chance that it is the first one hit.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Two players toss a coin in turn, until one has two heads. The state is the seat to play,
    /// // its heads, and the other's.
    /// let toss = |&(seat, own, other): &(u8, u8, u8)| match other {
    ///     2 => vec![],
    ///     _ => vec![((1 - seat, other, own), 1.0), ((1 - seat, other, own + 1), 1.0)],
    /// };
    /// let chain = LabelledChain::explore((0, 0, 0), 100, toss)?;
    /// let game = chain.walk_until(&(0, 0, 0), |&(_, _, other)| other == 2)?;
    /// let wins = Analysis::new(&game)?.first_goal_by_label()?.sum_by(|&(seat, _, _)| 1 - seat);
    /// assert!((wins[&0] - 16.0 / 27.0).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [any question](Self#errors).
    #[doc(alias = "absorption")]
    pub fn first_goal_by_label(&self) -> Result<ByLabel<L>, MarkovError> {
        Ok(ByLabel::of_some(Arc::clone(&self.labels.0), self.equations.first_goal()?))
    }
}

/// For a game whose states are numbers.
impl Analysis {
    /// Each goal, in order, with the chance that it is the first one hit.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let chain = TransitionMatrix::from_weights(3, [(0, 0, 4.0), (0, 1, 1.0), (0, 2, 3.0)])?;
    /// let game = chain.walk(0, [1, 2])?;
    /// assert_eq!(Analysis::new(&game)?.first_goal()?, [(1, 0.25), (2, 0.75)]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [any question](Self#errors).
    #[doc(alias = "absorption")]
    pub fn first_goal(&self) -> Result<Vec<(usize, f64)>, MarkovError> {
        self.equations.first_goal()
    }

    /// Short for the [`total`](Reward::total) of a [`state_reward`](Self::state_reward).
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board = SnakesBoard::classic();
    /// let in_last_row = |cell| if cell > 90 { 1.0 } else { 0.0 };
    /// let turns = Analysis::new(&board)?.total_reward(in_last_row)?;
    /// assert!(turns > 3.0 && turns < 6.0);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a reward is infinite or NaN, or play can both gain and lose without end.
    pub fn total_reward(&self, reward: impl Fn(usize) -> f64) -> Result<f64, MarkovError> {
        self.state_reward(reward)?.total()
    }

    /// Like [`total_reward`](Self::total_reward), from every state.
    ///
    /// ```
    /// use boardmath::{ndarray::array, prelude::*};
    ///
    /// let line = TransitionMatrix::from_triplets(3, [(0, 1, 1.0), (1, 2, 1.0)])?;
    /// let tolls = [5.0, -2.0, 100.0]; // play ends on the goal, which pays nothing
    /// let totals = Analysis::new(&line.walk(0, [2])?)?.total_rewards(|state| tolls[state])?;
    /// assert_eq!(totals, array![3.0, -2.0, 0.0]);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`total_reward`](Self::total_reward).
    pub fn total_rewards(&self, reward: impl Fn(usize) -> f64) -> Result<Array1<f64>, MarkovError> {
        self.state_reward(reward)?.totals()
    }

    /// Like [`total_reward`](Self::total_reward), with `reward(from, to)` paid for each move.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // Whatever happens on the way, the moves of a game add up to the length of the board.
    /// let board = SnakesBoard::classic();
    /// let gained = |from, to| to as f64 - from as f64;
    /// assert!((Analysis::new(&board)?.total_move_reward(gained)? - 100.0).abs() < 1e-9);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`total_reward`](Self::total_reward).
    pub fn total_move_reward(
        &self,
        reward: impl Fn(usize, usize) -> f64,
    ) -> Result<f64, MarkovError> {
        self.move_reward(reward)?.total()
    }

    /// Like [`total_move_reward`](Self::total_move_reward), from every state.
    ///
    /// # Errors
    /// As [`total_reward`](Self::total_reward).
    pub fn total_move_rewards(
        &self,
        reward: impl Fn(usize, usize) -> f64,
    ) -> Result<Array1<f64>, MarkovError> {
        self.move_reward(reward)?.totals()
    }
}
