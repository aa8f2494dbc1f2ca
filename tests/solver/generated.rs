//! Seeded chains and boards, stiff and reducible ones among them, against exact fractions.
//!
//! Set `BOARDMATH_CASES` for a longer run.

use boardmath::markov::{MarkovError, Solver, stationary_distributions};
use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::{RngExt, SeedableRng};
use dashu_ratio::RBig;

use crate::oracle::{Entries, Oracle, exactly, float, total};
use crate::{SOLVERS, is_close};

fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("BOARDMATH_CASES").map_or(default, |cases| cases.parse().unwrap())
}

#[derive(Debug)]
pub struct Case {
    pub states: usize,
    pub entries: Entries,
    pub goals: Vec<usize>,
    pub starts: Vec<(usize, f64)>,
    pub is_rates: bool,
    /// Whether its weights are so tame that no solver has an excuse to give up.
    is_tame: bool,
}

impl Case {
    pub fn chain(seed: u64) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let spread = [0, 0, 3, 30, 70, 400, 1000][seed as usize % 7];
        let states = rng.random_range(1..=if spread > 70 { 6 } else { 9 });
        let weight = |rng: &mut Xoshiro256PlusPlus| {
            let exponent =
                if rng.random_bool(0.4) { rng.random_range(-spread..=spread / 4) } else { 0 };
            f64::from(rng.random_range(0..8)) * 2f64.powi(exponent)
        };
        let entries = (0..rng.random_range(states..=4 * states))
            .map(|_| (rng.random_range(0..states), rng.random_range(0..states), weight(rng)))
            .collect();
        let goals = (0..rng.random_range(1..3)).map(|_| rng.random_range(0..states)).collect();
        let starts =
            (0..rng.random_range(1..3)).map(|_| (rng.random_range(0..states), 0.5 + weight(rng)));
        let starts = starts.collect();
        Self {
            states,
            entries,
            goals,
            starts,
            is_rates: seed.is_multiple_of(5),
            is_tame: spread <= 3,
        }
    }

    /// A race to the last state, thick with snakes and with a loaded die.
    fn board(seed: u64) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let goal = rng.random_range(4..14);
        let landing: Vec<usize> = (0..=goal)
            .map(|cell| {
                if cell < goal && rng.random_bool(0.3) { rng.random_range(0..=goal) } else { cell }
            })
            .collect();
        let die = [1.0, 2.0, 2f64.powi(-rng.random_range(0..40))];
        let rolls =
            (0..goal).flat_map(|cell| (1..).zip(die).map(move |(face, w)| (cell, cell + face, w)));
        let entries =
            rolls.map(|(cell, to, weight)| (cell, landing[to.min(goal)], weight)).collect();
        let (goals, starts) = (vec![goal], vec![(0, 1.0)]);
        Self { states: goal + 1, entries, goals, starts, is_rates: false, is_tame: false }
    }

    pub fn matrix(&self) -> TransitionMatrix {
        let build = if self.is_rates {
            TransitionMatrix::from_rates
        } else {
            TransitionMatrix::from_weights
        };
        build(self.states, self.entries.clone()).unwrap()
    }

    pub fn at_start(&self, values: &[RBig]) -> RBig {
        total(self.starts.iter().map(|&(state, weight)| &values[state] * exactly(weight)))
            / total(self.starts.iter().map(|start| exactly(start.1)))
    }
}

/// A true value: `None` is infinity.
type Truth = Option<RBig>;

struct Judge<'a> {
    case: &'a Case,
    solver: Solver,
}

impl Judge<'_> {
    /// The answers are right, or the error is one that this solver may give.
    fn all(&self, what: &str, answers: Result<Vec<f64>, MarkovError>, truths: &[Truth]) {
        let Self { case, solver } = self;
        let expected: Vec<f64> =
            truths.iter().map(|t| t.as_ref().map_or(f64::INFINITY, float)).collect();
        let overflows = truths.iter().flatten().any(|truth| float(truth).is_infinite());
        let may_give_up = !case.is_tame && !matches!(solver, Solver::Auto | Solver::Elimination);
        let is_right = match &answers {
            Ok(answers) => {
                !overflows
                    && answers.len() == expected.len()
                    && answers.iter().zip(&expected).all(|(&a, &e)| is_close(a, e))
            }
            Err(MarkovError::Overflow) => overflows,
            Err(MarkovError::Unsolved { .. }) => may_give_up,
            Err(_) => false,
        };
        assert!(is_right, "{what} by {solver:?}: {answers:?} is not {expected:?} for {case:?}");
    }

    fn one(&self, what: &str, answer: Result<f64, MarkovError>, truth: &Truth) {
        self.all(what, answer.map(|answer| vec![answer]), std::slice::from_ref(truth));
    }
}

fn check(case: &Case) {
    let oracle = Oracle::new(case.states, &case.entries, &case.goals, case.is_rates);
    let matrix = case.matrix();
    let game = matrix.walk_from(case.starts.clone(), case.goals.clone()).unwrap();
    let list = |answers: Result<boardmath::ndarray::Array1<f64>, _>| answers.map(|a| a.to_vec());
    let if_sure = |values: &[RBig]| -> Vec<Truth> {
        oracle.states().map(|i| (!oracle.can_miss(i)).then(|| values[i].clone())).collect()
    };
    let certain = |values: &[RBig]| -> Vec<Truth> { values.iter().cloned().map(Some).collect() };
    let is_sure = case.starts.iter().all(|start| !oracle.can_miss(start.0));

    let (times, squares) = (oracle.times(), oracle.second_moments());
    let variances: Vec<RBig> = oracle.states().map(|i| &squares[i] - times[i].sqr()).collect();
    let time = is_sure.then(|| case.at_start(&times));
    let variance = time.as_ref().map(|time| case.at_start(&squares) - time.sqr());
    let chances = oracle.chances(|state| oracle.is_goal[state]);
    let chance = case.at_start(&chances);
    let time_won = case.at_start(&oracle.totals(|i| &chances[i] * &oracle.stay[i]));
    let goals = oracle.states().filter(|&state| oracle.is_goal[state]);
    let firsts: Vec<RBig> =
        goals.map(|goal| case.at_start(&oracle.chances(|s| s == goal))).collect();
    let is_endless = |i: usize, j: usize| oracle.reaches[i][j] && oracle.is_trap(j);
    let spent = |i: usize, j: usize| &oracle.visits[i][j] * &oracle.stay[j];
    let pairs = oracle.states().flat_map(|i| oracle.states().map(move |j| (i, j)));
    let fundamental: Vec<Truth> =
        pairs.map(|(i, j)| (!is_endless(i, j)).then(|| spent(i, j))).collect();
    let visits: Vec<Truth> = (oracle.states())
        .map(|j| {
            let column: Vec<RBig> = oracle.states().map(|i| spent(i, j)).collect();
            case.starts.iter().all(|start| !is_endless(start.0, j)).then(|| case.at_start(&column))
        })
        .collect();
    let reward = |from: usize, to: usize| {
        if oracle.is_trap(from) { 0.0 } else { ((from + 2 * to) % 3) as f64 }
    };
    let rewards =
        oracle.totals(|i| total(oracle.states().map(|j| &oracle.p[i][j] * exactly(reward(i, j)))));

    let judge = Judge { case, solver: Solver::Auto };
    judge.one("hitting_time", hitting_time(&game), &time);
    judge.all("hitting_times", list(hitting_times(&game)), &if_sure(&times));
    judge.one("hitting_probability", hitting_probability(&game), &Some(chance.clone()));
    for &solver in SOLVERS {
        let judge = Judge { case, solver };
        let analysis = Analysis::with_solver(&game, solver).unwrap();
        if let (Ok(answer), Some(time)) = (analysis.hitting_time(), &time) {
            let allowed = (analysis.report().error_bound + f64::EPSILON) * answer + 1e-300;
            assert!((answer - float(time)).abs() <= allowed, "bound by {solver:?} for {case:?}");
        }
        judge.one("time", analysis.hitting_time(), &time);
        judge.all("times", list(analysis.hitting_times()), &if_sure(&times));
        judge.one("chance", analysis.hitting_probability(), &Some(chance.clone()));
        judge.all("chances", list(analysis.hitting_probabilities()), &certain(&chances));
        judge.one("variance", analysis.variance(), &variance);
        judge.all("variances", list(analysis.variances()), &if_sure(&variances));
        judge.all("visits", list(analysis.visits()), &visits);
        judge.all("rewards", list(analysis.total_move_rewards(reward)), &certain(&rewards));
        let matrix = analysis.fundamental_matrix().map(|matrix| matrix.into_iter().collect());
        judge.all("fundamental matrix", matrix, &fundamental);
        let first = analysis.first_goal().map(|goals| goals.iter().map(|goal| goal.1).collect());
        judge.all("first goal", first, &certain(&firsts));
        if chance.is_zero() {
            assert_eq!(analysis.mean_given_hit(), Err(MarkovError::NeverHit));
        } else {
            judge.one("mean given hit", analysis.mean_given_hit(), &Some(&time_won / &chance));
        }
    }
}

#[test]
fn chains_agree_with_exact_fractions() {
    seeds(1500).for_each(|seed| check(&Case::chain(seed)));
}

#[test]
fn boards_agree_with_exact_fractions() {
    seeds(200).for_each(|seed| check(&Case::board(seed)));
}

/// The shares of the closed class of `home`, from the visits between two returns to it.
fn class_shares(case: &Case, whole: &Oracle, home: usize) -> Vec<RBig> {
    let ends: Vec<usize> = whole.states().filter(|&s| s == home || whole.is_goal[s]).collect();
    let away = Oracle::new(case.states, &case.entries, &ends, case.is_rates);
    let visits = |j: usize| total(whole.states().map(|i| &whole.p[home][i] * &away.visits[i][j]));
    let share = |j: usize| if j == home { RBig::ONE } else { visits(j) } * &whole.stay[j];
    let cycle = total(whole.states().map(share));
    whole.states().map(|state| share(state) / &cycle).collect()
}

/// The first state of each closed class.
fn homes(whole: &Oracle) -> impl Iterator<Item = usize> {
    whole.states().filter(|&i| whole.is_recurrent(i) && !whole.reaches[i][..i].contains(&true))
}

#[test]
fn stationary_distributions_agree_with_exact_return_times() {
    for case in seeds(700).map(Case::chain) {
        let whole = Oracle::new(case.states, &case.entries, &[], case.is_rates);
        let shares = homes(&whole).flat_map(|home| class_shares(&case, &whole, home));
        let truths: Vec<Truth> = shares.map(Some).collect();
        let answers =
            stationary_distributions(&case.matrix()).map(|rows| rows.into_iter().collect());
        Judge { case: &case, solver: Solver::Auto }.all("stationary", answers, &truths);
    }
}

#[test]
fn the_long_run_weighs_each_closed_class_by_the_chance_to_enter_it() {
    for (seed, mut case) in seeds(500).map(|seed| (seed, Case::chain(seed))) {
        case.goals.truncate(seed as usize % 2);
        let whole = Oracle::new(case.states, &case.entries, &case.goals, case.is_rates);
        let classes: Vec<_> = (homes(&whole))
            .map(|home| {
                let members: Vec<usize> =
                    whole.states().filter(|&s| whole.reaches[home][s]).collect();
                let entering = Oracle::new(
                    case.states,
                    &case.entries,
                    &[&members[..], &case.goals].concat(),
                    case.is_rates,
                );
                (
                    entering.chances(|state| members.contains(&state)),
                    class_shares(&case, &whole, home),
                )
            })
            .collect();
        let mean_from_each = |rate: &dyn Fn(usize) -> RBig| -> Vec<RBig> {
            let gain = |shares: &[RBig]| total(whole.states().map(|s| &shares[s] * rate(s)));
            let from =
                |start: usize| total(classes.iter().map(|class| &class.0[start] * gain(&class.1)));
            whole.states().map(from).collect()
        };
        let share_of =
            |state| case.at_start(&mean_from_each(&|s| RBig::from(u8::from(s == state))));
        let shares: Vec<Truth> = whole.states().map(|state| Some(share_of(state))).collect();
        // Nothing is paid once a goal is hit, nor for staying put.
        let in_state = |state: usize| (state % 3) as f64;
        let on_move = |from: usize, to: usize| (from.abs_diff(to) % 4) as f64;
        let in_states =
            mean_from_each(&|s| exactly(if whole.is_goal[s] { 0.0 } else { in_state(s) }));
        let on_moves = mean_from_each(&|s| {
            total(whole.states().map(|to| &whole.p[s][to] * exactly(on_move(s, to))))
                / &whole.stay[s]
        });

        let matrix = case.matrix();
        let game = matrix.walk_from(case.starts.clone(), case.goals.clone()).unwrap();
        for &solver in SOLVERS {
            let (judge, analysis) =
                (Judge { case: &case, solver }, Analysis::with_solver(&game, solver).unwrap());
            judge.all("shares", analysis.long_run_shares().map(|shares| shares.to_vec()), &shares);
            let rewards = [
                (analysis.state_reward(in_state), &in_states),
                (analysis.move_reward(on_move), &on_moves),
            ];
            for (reward, truths) in rewards.map(|(reward, truths)| (reward.unwrap(), truths)) {
                judge.one("long run", reward.long_run(), &Some(case.at_start(truths)));
                let truths: Vec<Truth> = truths.iter().cloned().map(Some).collect();
                judge.all("long runs", reward.long_runs().map(|means| means.to_vec()), &truths);
            }
        }
    }
}
