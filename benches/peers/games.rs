//! Games of two players, solved by boardmath and by plain value iteration.

use std::fmt::Debug;
use std::hash::Hash;

use boardmath::decision::{Aim, Play};
use boardmath::prelude::*;

use crate::jobs::Outcome;
use crate::rules::{pig, ur};
use crate::time;

/// Value iteration stops after a sweep that changes no value by more than this.
const SETTLED: f64 = 1e-9;

pub fn run(name: &str, task: &str) -> Outcome<()> {
    match name {
        "pig-10" => run_on(|| pig(10), |state| state.0, task),
        "pig-100" => run_on(|| pig(100), |state| state.0, task),
        "ur-2" => run_on(ur::<2>, |state| state.0, task),
        "ur-3" => run_on(ur::<3>, |state| state.0, task),
        _ => Err(format!("there is no game {name}").into()),
    }
}

fn run_on<L: Hash + Eq + Debug, A: Clone + PartialEq>(
    explore: impl Fn() -> Play<L, A>,
    is_first_seat: fn(&L) -> bool,
    task: &str,
) -> Outcome<()> {
    match task {
        "explore" => time(|| Ok(explore().state_count())),
        "solve" => {
            let play = explore();
            time(|| Ok(play.optimal_probability(Aim::Most)?.value()))
        }
        "forward" | "backward" => {
            let arrays = Arrays::of(&explore(), is_first_seat)?;
            let states = 0..arrays.maximises.len();
            match task {
                "forward" => time(|| Ok(arrays.iterate(states.clone()))),
                _ => time(|| Ok(arrays.iterate(states.clone().rev()))),
            }
        }
        _ => Err(format!("there is no task {task}").into()),
    }
}

/// A game in flat arrays, with its states in the order in which exploring found them.
#[derive(Default)]
struct Arrays {
    start: usize,
    maximises: Vec<bool>,
    /// The worth of each end, and 0 elsewhere.
    worths: Vec<f64>,
    first_choice: Vec<u32>,
    first_move: Vec<u32>,
    targets: Vec<u32>,
    chances: Vec<f64>,
}

impl Arrays {
    /// A play shows its moves only once its choices are made. So this makes everyone's first choice,
    /// then everyone's second, and so on.
    fn of<L: Hash + Eq + Debug, A: Clone + PartialEq>(
        play: &Play<L, A>,
        is_first_seat: fn(&L) -> bool,
    ) -> Outcome<Self> {
        let best = play.optimal_probability(Aim::Most)?;
        let values = best.values();
        let counts: Vec<usize> =
            values.iter().map(|(state, _)| best.regrets(state).len()).collect();
        let mut games = Vec::new();
        for choice in 0..counts.iter().copied().max().unwrap_or(0) {
            let pick = |state: &L, action: A| {
                f64::from(best.regrets(state).get(choice).is_none_or(|picked| picked.0 == action))
            };
            games.push(play.following(pick)?.against(pick)?.game()?);
        }

        let (start, first_choice, first_move) = (games[0].start(), vec![0], vec![0]);
        let mut arrays = Self { start, first_choice, first_move, ..Self::default() };
        for (state, (label, &value)) in values.iter().enumerate() {
            arrays.maximises.push(is_first_seat(label));
            arrays.worths.push(if counts[state] == 0 { value } else { 0.0 });
            for game in &games[..counts[state]] {
                let total: f64 =
                    game.transitions(state).into_iter().map(|(_, weight)| weight).sum();
                for (to, weight) in game.transitions(state) {
                    arrays.targets.push(to as u32);
                    arrays.chances.push(weight / total);
                }
                arrays.first_move.push(arrays.targets.len() as u32);
            }
            arrays.first_choice.push(arrays.first_move.len() as u32 - 1);
        }
        Ok(arrays)
    }

    /// The value at the start, by sweeps in place through the states in this `order`.
    fn iterate(&self, order: impl Iterator<Item = usize> + Clone) -> f64 {
        let span = |first: &[u32], at: usize| first[at] as usize..first[at + 1] as usize;
        let mut values = self.worths.clone();
        loop {
            let mut change = 0.0_f64;
            for state in order.clone() {
                let worths = span(&self.first_choice, state).map(|choice| {
                    let moves = span(&self.first_move, choice);
                    let moves = self.targets[moves.clone()].iter().zip(&self.chances[moves]);
                    moves.map(|(&to, chance)| chance * values[to as usize]).sum::<f64>()
                });
                let best = match self.maximises[state] {
                    true => worths.reduce(f64::max),
                    false => worths.reduce(f64::min),
                };
                if let Some(best) = best {
                    change = change.max((best - values[state]).abs());
                    values[state] = best;
                }
            }
            if change <= SETTLED {
                return values[self.start];
            }
        }
    }
}
