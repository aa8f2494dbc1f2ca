//! Totals of rewards that play earns along the way.

use ndarray::Array1;

use super::{Analysis, FLOORED, finite};
use crate::markov::solve::{Side, Wide};
use crate::markov::structure::Fate;
use crate::markov::{Chain, Clock, MarkovError};

/// Gains and losses, kept apart so that each is a sum of one sign.
#[derive(Debug, Clone, Copy)]
struct Ledger {
    gains: Wide,
    losses: Wide,
}

/// Expected totals from every state.
struct Totals {
    net: Vec<Wide>,
    /// Whether play can end up in a closed class that goes on gaining, or losing.
    endless: Vec<(bool, bool)>,
}

impl Analysis<'_> {
    /// The expected total of `reward(state)` over the steps of play, each paid for the state in
    /// which it begins. For rates, it is paid per unit of time.
    ///
    /// Rewards may be negative: the relative 1e-9 is then of the total of their absolute values.
    /// Where play can be trapped among states that pay, the total is infinite.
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
        self.reward_totals(|state| self.state_load(state, reward(state)))?.at_start(self)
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
        self.reward_totals(|state| self.state_load(state, reward(state)))?.by_state(self)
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
        self.reward_totals(|state| self.move_load(state, &reward))?.at_start(self)
    }

    /// Like [`total_move_reward`](Self::total_move_reward), from every state.
    ///
    /// # Errors
    /// As [`total_reward`](Self::total_reward).
    pub fn total_move_rewards(
        &self,
        reward: impl Fn(usize, usize) -> f64,
    ) -> Result<Array1<f64>, MarkovError> {
        self.reward_totals(|state| self.move_load(state, &reward))?.by_state(self)
    }

    fn state_load(&self, state: usize, reward: f64) -> Result<Ledger, MarkovError> {
        // A state with no moves has no weight, but is paid all the same.
        let weight = Some(self.time_weight(state)).filter(|weight| !weight.is_zero());
        Ledger::EMPTY.with(state, weight.unwrap_or(Wide::ONE), reward)
    }

    fn move_load(
        &self,
        state: usize,
        reward: impl Fn(usize, usize) -> f64,
    ) -> Result<Ledger, MarkovError> {
        let stays_put = self.matrix.row(state).0.is_empty() && self.matrix.clock() == Clock::Steps;
        let mut moves =
            self.matrix.transitions(state).into_iter().chain(stays_put.then_some((state, 1.0)));
        moves.try_fold(Ledger::EMPTY, |ledger, (to, weight)| {
            ledger.with(state, weight.into(), reward(state, to))
        })
    }

    fn reward_totals(
        &self,
        load: impl Fn(usize) -> Result<Ledger, MarkovError>,
    ) -> Result<Totals, MarkovError> {
        let fate = |state| self.structure.fate(state);
        let loads = (0..self.matrix.state_count())
            .map(|state| if fate(state) == Fate::Goal { Ok(Ledger::EMPTY) } else { load(state) })
            .collect::<Result<Vec<_>, _>>()?;
        let total = |part: fn(&Ledger) -> Wide| {
            if loads.iter().all(|load| part(load).is_zero()) {
                return Ok(vec![Wide::ZERO; loads.len()]);
            }
            self.solve(self.transient(), Side::Ahead, FLOORED, |s| part(&loads[s]))
                .map(|x| x.values)
        };
        let mut net = total(|load| load.gains)?;
        net.iter_mut().zip(total(|load| load.losses)?).for_each(|(net, loss)| *net += -loss);

        let pays_for_ever = |state: usize| match fate(state) {
            Fate::Trapped => (!loads[state].gains.is_zero(), !loads[state].losses.is_zero()),
            _ => (false, false),
        };
        let endless = if self.structure.has(Fate::Trapped) {
            self.structure.join_ahead(&self.matrix, pays_for_ever, either)
        } else {
            vec![(false, false); loads.len()]
        };
        Ok(Totals { net, endless })
    }
}

impl Ledger {
    const EMPTY: Self = Self { gains: Wide::ZERO, losses: Wide::ZERO };

    fn with(mut self, state: usize, weight: Wide, reward: f64) -> Result<Self, MarkovError> {
        if !reward.is_finite() {
            return Err(MarkovError::BadReward { state, reward });
        }
        *if reward < 0.0 { &mut self.losses } else { &mut self.gains } += weight * reward.abs();
        Ok(self)
    }
}

impl Totals {
    fn at_start(&self, analysis: &Analysis) -> Result<f64, MarkovError> {
        let endless =
            analysis.starts.iter().map(|start| self.endless[start.0]).fold((false, false), either);
        total(analysis.starts[0].0, analysis.at_start(|state| self.net[state]), endless)
    }

    fn by_state(&self, analysis: &Analysis) -> Result<Array1<f64>, MarkovError> {
        analysis.by_state(|state| total(state, self.net[state], self.endless[state]))
    }
}

fn either(a: (bool, bool), b: (bool, bool)) -> (bool, bool) {
    (a.0 || b.0, a.1 || b.1)
}

fn total(state: usize, net: Wide, endless: (bool, bool)) -> Result<f64, MarkovError> {
    match endless {
        (false, false) => finite(net),
        (true, false) => Ok(f64::INFINITY),
        (false, true) => Ok(f64::NEG_INFINITY),
        (true, true) => Err(MarkovError::UndefinedReward { state }),
    }
}
