//! Small games solved by trying every strategy, in fractions.

use boardmath::decision::{Aim, DecisionProcess, Optimal, Play};
use dashu_ratio::RBig;

/// A fraction, or infinity, which is the greater.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Finite(RBig),
    Infinite,
}

impl Value {
    pub fn float(&self) -> f64 {
        match self {
            Self::Finite(value) => value.to_f64().value(),
            Self::Infinite => f64::INFINITY,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Question {
    Chance,
    Time,
    Reward,
}

#[derive(Debug, Clone, Default)]
pub struct State {
    /// Each with its reward and its moves.
    pub choices: Vec<(f64, Vec<(usize, f64)>)>,
    pub worth: Option<f64>,
    pub is_opponent: bool,
    pub is_instant: bool,
}

#[derive(Debug, Clone)]
pub struct Case {
    pub states: Vec<State>,
    pub discount: f64,
}

pub fn exactly(value: f64) -> RBig {
    RBig::try_from(value).unwrap()
}

impl Case {
    pub fn play(&self) -> Play {
        let numbered = || self.states.iter().enumerate();
        let moves = numbered().flat_map(|(number, state)| {
            state.choices.iter().enumerate().flat_map(move |(choice, (_, moves))| {
                moves.iter().map(move |&(to, weight)| (number, choice, to, weight))
            })
        });
        let process = DecisionProcess::from_weights(self.states.len(), moves)
            .unwrap()
            .with_instants(|state| self.states[state].is_instant);
        let play = process
            .walk(0, [])
            .unwrap()
            .opponent(numbered().filter(|state| state.1.is_opponent).map(|state| state.0))
            .unwrap();
        let ends = numbered().filter_map(|(number, state)| Some((number, state.worth?)));
        ends.fold(play, |play, (number, worth)| play.ending([number], worth).unwrap())
            .discounted(self.discount)
            .unwrap()
    }

    pub fn ask(
        &self,
        question: Question,
        aim: Aim,
    ) -> Result<Optimal, boardmath::decision::DecisionError> {
        match question {
            Question::Chance => self.play().optimal_probability(aim),
            Question::Time => self.play().optimal_time(aim),
            Question::Reward => self
                .play()
                .optimal_reward(aim, |state, choice| self.states[state].choices[choice].0),
        }
    }

    pub fn maximises(&self, state: usize, aim: Aim) -> bool {
        self.states[state].is_opponent != (aim == Aim::Most)
    }

    /// What a choice earns at once, and the discounted chance of each next state. With no choice, play idles.
    pub fn step(&self, question: Question, number: usize, choice: usize) -> (RBig, Vec<RBig>) {
        let (state, idle) = (&self.states[number], (0.0, vec![(number, 1.0)]));
        let (reward, moves) = state.choices.get(choice).unwrap_or(&idle);
        let is_instant = state.is_instant && !state.choices.is_empty();
        let total = moves.iter().fold(RBig::ZERO, |total, entry| total + exactly(entry.1));
        let mut row = vec![RBig::ZERO; self.states.len()];
        moves.iter().for_each(|&(to, weight)| {
            row[to] +=
                exactly(weight) / &total * exactly(if is_instant { 1.0 } else { self.discount })
        });
        (exactly([0.0, f64::from(!is_instant), *reward][question as usize]), row)
    }

    /// The value of every state under one choice for each.
    pub fn evaluate(&self, question: Question, strategy: &[usize]) -> Vec<Value> {
        let count = self.states.len();
        let step = |state: usize| match self.states[state].worth {
            Some(worth) => (
                exactly(if question == Question::Chance { worth } else { 0.0 }),
                vec![RBig::ZERO; count],
            ),
            None => self.step(question, state, strategy[state]),
        };
        let mut rows: Vec<_> = (0..count).map(step).collect();
        let spread = |rows: &[(RBig, Vec<RBig>)], mut marked: Vec<bool>| {
            for state in (0..count * count).map(|turn| turn % count) {
                marked[state] |= (0..count).any(|to| marked[to] && !rows[state].1[to].is_zero());
            }
            marked
        };
        let can_end = spread(
            &rows,
            rows.iter()
                .map(|row| row.1.iter().fold(RBig::ZERO, |sum, p| sum + p) < RBig::ONE)
                .collect(),
        );
        let can_miss = spread(&rows, can_end.iter().map(|can| !can).collect());
        (0..count)
            .filter(|&state| !can_end[state])
            .for_each(|state| rows[state] = (RBig::ZERO, vec![RBig::ZERO; count]));
        for state in 0..count {
            let scale = RBig::ONE / (RBig::ONE - std::mem::take(&mut rows[state].1[state]));
            let (gain, row) = (
                &rows[state].0 * &scale,
                rows[state].1.iter().map(|p| p * &scale).collect::<Vec<_>>(),
            );
            for other in &mut rows {
                let share = std::mem::take(&mut other.1[state]);
                other.0 += &share * &gain;
                other.1.iter_mut().zip(&row).for_each(|(entry, p)| *entry += &share * p);
            }
            rows[state] = (gain, row);
        }
        let value = |(row, misses): ((RBig, _), bool)| {
            if misses && question != Question::Chance {
                Value::Infinite
            } else {
                Value::Finite(row.0)
            }
        };
        rows.into_iter().zip(can_miss).map(value).collect()
    }

    /// Every strategy that differs from `base` only in the states that are `free`.
    pub fn variations(&self, base: &[usize], free: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let vary = |all: Vec<Vec<usize>>, state: usize| {
            let with = |strategy: &Vec<usize>, choice| {
                [&strategy[..state], &[choice], &strategy[state + 1..]].concat()
            };
            all.iter()
                .flat_map(|strategy| {
                    (0..self.states[state].choices.len().max(1))
                        .map(move |choice| with(strategy, choice))
                })
                .collect()
        };
        (0..self.states.len())
            .filter(|&state| free(state) && self.states[state].worth.is_none())
            .fold(vec![base.to_vec()], vary)
    }

    /// The values if the maximiser, or else the minimiser, replies best to the other's part of a `strategy`.
    pub fn best_reply(
        &self,
        question: Question,
        aim: Aim,
        strategy: &[usize],
        by_maximiser: bool,
    ) -> Vec<Value> {
        let replies = self.variations(strategy, |state| self.maximises(state, aim) == by_maximiser);
        extreme(replies.iter().map(|reply| self.evaluate(question, reply)), by_maximiser)
    }

    pub fn values(&self, question: Question, aim: Aim) -> Vec<Value> {
        let strategies =
            self.variations(&vec![0; self.states.len()], |state| self.maximises(state, aim));
        extreme(
            strategies.iter().map(|strategy| self.best_reply(question, aim, strategy, false)),
            true,
        )
    }

    /// Checks the values, the bounds, and that each side's strategy holds against every reply.
    pub fn check(&self, question: Question, aim: Aim) -> Vec<f64> {
        let what = (question, aim, self);
        let (best, truths) = (
            self.ask(question, aim).unwrap_or_else(|error| panic!("{error} for {what:?}")),
            self.values(question, aim),
        );
        let strategy: Vec<usize> =
            (0..self.states.len()).map(|state| best.choice(state).unwrap_or(0)).collect();
        let attained = [true, false].map(|by_maximiser| {
            self.best_reply(question, aim, &strategy, by_maximiser)
                .iter()
                .map(Value::float)
                .collect()
        });
        for found in attained.into_iter().chain([best.values().to_vec()]) {
            found.iter().zip(&truths).for_each(|(&found, truth)| {
                crate::assert_close(found, truth.float(), (&strategy, what))
            });
        }
        let bound = |bound: &f64| {
            if bound.is_finite() { Value::Finite(exactly(*bound)) } else { Value::Infinite }
        };
        assert!(
            (bound(best.bounds().start())..=bound(best.bounds().end())).contains(&truths[0]),
            "{what:?}"
        );
        best.values().to_vec()
    }
}

fn extreme(all: impl Iterator<Item = Vec<Value>>, is_greatest: bool) -> Vec<Value> {
    let pick = |(a, b): (Value, Value)| if is_greatest { a.max(b) } else { a.min(b) };
    all.reduce(|best, next| best.into_iter().zip(next).map(pick).collect()).unwrap()
}
