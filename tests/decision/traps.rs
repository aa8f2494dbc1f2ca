//! Small games that defeat the usual methods. Each is also checked by brute force.

use boardmath::decision::Aim::{self, Least, Most};

use crate::assert_close;
use crate::brute_force::Question::{self, Chance, Reward, Time};
use crate::brute_force::{Case, State};

const NEVER: f64 = f64::INFINITY;

/// From `(state, choice, next, weight)` moves, in order.
fn case(states: usize, goal: usize, moves: &[(usize, usize, usize, u64)]) -> Case {
    let mut states = vec![State::default(); states];
    states[goal].worth = Some(1.0);
    for &(state, choice, next, weight) in moves {
        states[state].choices.resize(choice + 1, Default::default());
        states[state].choices[choice].1.push((next, weight as f64));
    }
    Case { states, discount: 1.0 }
}

#[track_caller]
fn assert_values(case: &Case, question: Question, aim: Aim, truths: &[f64]) {
    let found = case.check(question, aim);
    assert_eq!(found.len(), truths.len());
    found
        .iter()
        .zip(truths)
        .for_each(|(&found, &truth)| assert_close(found, truth, (question, aim)));
}

#[test]
fn an_end_component_is_left_by_its_better_exit() {
    let case = case(
        4,
        2,
        &[(0, 0, 1, 1), (0, 1, 2, 1), (0, 1, 3, 2), (1, 0, 0, 1), (1, 1, 2, 1), (1, 1, 3, 1)],
    );
    assert_values(&case, Chance, Most, &[0.5, 0.5, 1.0, 0.0]);
    assert_values(&case, Chance, Least, &[0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn a_tie_does_not_idle() {
    let case = case(3, 2, &[(0, 0, 0, 1), (0, 1, 1, 1), (0, 2, 2, 1), (0, 2, 1, 1), (1, 0, 0, 1)]);
    assert_values(&case, Chance, Most, &[1.0; 3]);
    assert_values(&case, Time, Least, &[3.0, 4.0, 0.0]);
    assert_values(&case, Time, Most, &[NEVER, NEVER, 0.0]);
}

#[test]
fn a_free_cycle_does_not_reach_the_goal() {
    let mut case = case(3, 2, &[(0, 0, 1, 1), (0, 1, 2, 1), (1, 0, 0, 1), (1, 1, 2, 1)]);
    (case.states[0].choices[1].0, case.states[1].choices[1].0) = (5.0, 3.0);
    assert_values(&case, Reward, Least, &[3.0, 3.0, 0.0]);
    assert_values(&case, Reward, Most, &[NEVER, NEVER, 0.0]);
}

#[test]
fn only_a_sure_way_has_a_finite_time() {
    let moves = [
        (0, 0, 3, 999),
        (0, 0, 4, 1),
        (0, 1, 2, 1),
        (0, 2, 0, 9),
        (0, 2, 3, 1),
        (1, 0, 3, 1),
        (1, 0, 4, 1),
        (1, 1, 1, 1),
        (2, 0, 1, 1),
        (2, 0, 3, 1),
        (2, 1, 2, 1),
    ];
    let case = case(5, 3, &moves);
    assert_values(&case, Time, Least, &[10.0, NEVER, NEVER, 0.0, NEVER]);
    assert_values(&case, Time, Most, &[NEVER, NEVER, NEVER, 0.0, NEVER]);
    assert_values(&case, Chance, Most, &[1.0, 0.5, 0.75, 1.0, 0.0]);
}

#[test]
fn a_ladder_that_is_left_once_in_a_trillion_tries_is_taken() {
    let moves = [
        (0, 0, 4, 1),
        (0, 0, 5, 1),
        (0, 1, 1, 1),
        (1, 0, 2, 1),
        (1, 0, 0, 9_999),
        (2, 0, 3, 1),
        (2, 0, 0, 9_999),
        (3, 0, 4, 7),
        (3, 0, 5, 3),
        (3, 0, 0, 99_990),
    ];
    let case = case(6, 4, &moves);
    assert_values(&case, Chance, Most, &[0.7, 0.7, 0.7, 0.7, 1.0, 0.0]);
    assert_values(
        &case,
        Chance,
        Least,
        &[0.5, 0.500_000_000_000_2, 0.500_000_002, 0.500_02, 1.0, 0.0],
    );
}

#[test]
fn an_advantage_below_rounding_is_seen() {
    let case = case(
        4,
        2,
        &[
            (0, 0, 2, 1),
            (0, 0, 3, 1),
            (0, 1, 1, 1),
            (1, 0, 0, 10_u64.pow(18)),
            (1, 0, 2, 3),
            (1, 0, 3, 1),
        ],
    );
    assert_values(&case, Chance, Most, &[0.75, 0.75, 1.0, 0.0]);
}

#[test]
fn two_sides_that_switch_at_once_do_not_circle() {
    let moves = [
        (0, 0, 2, 1),
        (0, 1, 3, 1),
        (0, 1, 4, 1),
        (1, 0, 2, 1),
        (1, 1, 3, 9),
        (1, 1, 4, 1),
        (2, 0, 0, 2),
        (2, 0, 3, 1),
        (2, 1, 1, 3),
        (2, 1, 4, 1),
    ];
    let mut case = case(5, 3, &moves);
    case.states[2].is_opponent = true;
    assert_values(&case, Chance, Most, &[0.675, 0.9, 0.675, 1.0, 0.0]);
}

#[test]
fn the_side_that_needs_the_goal_has_to_move() {
    let mut case = case(
        4,
        2,
        &[(0, 0, 2, 1), (0, 0, 3, 1), (0, 1, 1, 1), (1, 0, 0, 1), (1, 1, 2, 1), (1, 1, 3, 3)],
    );
    case.states[0].is_opponent = true;
    assert_values(&case, Chance, Most, &[0.25, 0.25, 1.0, 0.0]);
}
