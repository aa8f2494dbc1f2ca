//! A slow model of play, roll by roll, that shares no code with the crate.

use std::collections::BTreeMap;

use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::{RngExt, SeedableRng};
use boardmath::snakes::{ChainedJumps, ThirdInARow};
use dashu_ratio::RBig;

/// A cell, and the roll-again faces that came just before.
pub type Spot = (usize, usize);

pub struct Played {
    pub to: Spot,
    /// How many turns pass before the next roll.
    pub turns: usize,
    pub jumps_taken: Vec<usize>,
}

pub fn play(board: &SnakesBoard, (mut cell, streak): Spot, face: usize) -> Played {
    let goal = board.cells();
    let lucky = board.roll_again_on().contains(&face);
    let mut jumps_taken = Vec::new();
    match board.third_in_a_row() {
        ThirdInARow::EndTurn if lucky && streak == 2 => {
            return Played { to: (cell, 0), turns: 1, jumps_taken };
        }
        ThirdInARow::BackToStart if lucky && streak == 2 => {
            return Played { to: (board.start(), 0), turns: 1, jumps_taken };
        }
        _ => {}
    }
    let may_enter = board.enter_on().is_empty() || board.enter_on().contains(&face);
    let fits = cell + face <= goal || board.overshoot() != Overshoot::Stay;
    let moves = face > 0 && fits && (cell != board.start() || may_enter);
    if moves {
        let mut backwards = false;
        for _ in 0..face {
            backwards |= cell == goal;
            if !backwards {
                cell += 1;
            } else if board.overshoot() == Overshoot::Bounce {
                cell -= 1;
            }
        }
        while let Some(&(from, to)) = board.jumps().iter().find(|jump| jump.0 == cell) {
            jumps_taken.push(from);
            cell = to;
            if board.chained_jumps() != Some(ChainedJumps::Follow) {
                break;
            }
        }
    }
    let (streak, turns) = if cell == goal {
        (0, 1)
    } else if moves && board.miss_turn_cells().contains(&cell) {
        (0, 2)
    } else if lucky {
        (if board.third_in_a_row() == ThirdInARow::Play { 0 } else { streak + 1 }, 0)
    } else if moves && board.roll_again_cells().contains(&cell) {
        (0, 0)
    } else {
        (0, 1)
    };
    Played { to: (cell, streak), turns, jumps_taken }
}

/// The spots that play can reach from `from`, the goal included.
pub fn reachable(board: &SnakesBoard, from: Spot) -> Vec<Spot> {
    let mut spots = vec![from];
    let mut next = 0;
    while let Some(&spot) = spots.get(next) {
        for (face, _) in board.die().faces().filter(|_| spot.0 != board.cells()) {
            let to = play(board, spot, face).to;
            if !spots.contains(&to) {
                spots.push(to);
            }
        }
        next += 1;
    }
    spots
}

pub fn trap_cells(board: &SnakesBoard) -> Vec<usize> {
    let is_trap = |&spot: &Spot| !reachable(board, spot).contains(&(board.cells(), 0));
    let spots = reachable(board, (board.start(), 0)).into_iter().filter(|spot| spot.1 == 0);
    let mut cells: Vec<usize> = spots.filter(is_trap).map(|spot| spot.0).collect();
    cells.sort_unstable();
    cells
}

/// The expected total of `reward` over a game's rolls, by Gauss-Jordan elimination in fractions,
/// or `None` if the game may not end. The die must have whole weights.
pub fn exact_total(board: &SnakesBoard, reward: impl Fn(Spot, &Played) -> usize) -> Option<RBig> {
    let mut spots = reachable(board, (board.start(), 0));
    spots.retain(|spot| spot.0 != board.cells());
    let size = spots.len();
    let mut rows = vec![vec![RBig::ZERO; size + 1]; size];
    for (index, &spot) in spots.iter().enumerate() {
        for (face, weight) in board.die().faces() {
            let (played, weight) = (play(board, spot, face), RBig::from(weight as u64));
            rows[index][index] += &weight;
            if let Some(next) = spots.iter().position(|&other| other == played.to) {
                rows[index][next] -= &weight;
            }
            rows[index][size] += weight * RBig::from(reward(spot, &played));
        }
    }
    for pivot in (0..size).rev() {
        let pivot_row = rows[pivot].clone();
        if pivot_row[pivot].is_zero() {
            return None;
        }
        for row in rows[..pivot].iter_mut().filter(|row| !row[pivot].is_zero()) {
            let factor = &row[pivot] / &pivot_row[pivot];
            row.iter_mut().zip(&pivot_row).for_each(|(entry, by)| *entry -= &factor * by);
        }
    }
    Some(&rows[0][size] / &rows[0][0])
}

pub fn total(board: &SnakesBoard, reward: impl Fn(Spot, &Played) -> usize) -> f64 {
    exact_total(board, reward).map_or(f64::INFINITY, |total| total.to_f64().value())
}

pub fn mean(board: &SnakesBoard) -> f64 {
    total(board, |_, played| played.turns)
}

/// The chance of winning in each of the turns `0..=last`.
pub fn pmf(board: &SnakesBoard, last: usize) -> Vec<f64> {
    let mut pmf = vec![0.0; last + 1];
    let mut about_to_roll = vec![BTreeMap::new(); last + 3];
    about_to_roll[1].insert((board.start(), 0), 1.0);
    for turn in 1..=last {
        while !about_to_roll[turn].is_empty() {
            for (spot, chance) in std::mem::take(&mut about_to_roll[turn]) {
                for (face, _) in board.die().faces() {
                    let played = play(board, spot, face);
                    let chance = chance * board.die().probability(face);
                    if played.to.0 == board.cells() {
                        pmf[turn] += chance;
                    } else if chance > 1e-60 {
                        *about_to_roll[turn + played.turns].entry(played.to).or_default() += chance;
                    }
                }
            }
        }
    }
    pmf
}

/// Small boards on which the rules combine in every way.
pub fn random_boards(count: usize, seed: u64) -> impl Iterator<Item = SnakesBoard> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    std::iter::repeat_with(move || random_board(&mut rng)).flatten().take(count)
}

fn random_board(rng: &mut Xoshiro256PlusPlus) -> Option<SnakesBoard> {
    let cells = rng.random_range(4..16_usize);
    let die = match rng.random_range(0..4) {
        0 => Die::default(),
        1 => Die::fair(rng.random_range(1..5)).ok()?,
        2 => "2d3".parse().ok()?,
        _ => Die::new((0..6).map(|face| (face, f64::from(rng.random_range(0..4))))).ok()?,
    };
    let faces: Vec<usize> = die.faces().map(|face| face.0).collect();
    let all_cells: Vec<usize> = (1..cells).collect();
    let mut some_of = |items: &[usize], share: f64, except: &[usize]| -> Vec<usize> {
        let is_used = rng.random_bool(0.5);
        let allowed = items.iter().copied().filter(|item| !except.contains(item));
        allowed.filter(|_| is_used && rng.random_bool(share)).collect()
    };
    let (enter_on, roll_again_on) = (some_of(&faces, 0.4, &[]), some_of(&faces, 0.3, &[]));
    let miss_turn = some_of(&all_cells, 0.2, &[]);
    let roll_again = some_of(&all_cells, 0.25, &miss_turn);
    let is_plain = |cell: &usize| !miss_turn.contains(cell) && !roll_again.contains(cell);
    let mut jumps = Vec::new();
    for from in all_cells.into_iter().filter(is_plain) {
        let to = rng.random_range(1..=cells);
        jumps.extend((to != from && rng.random_bool(0.25)).then_some((from, to)));
    }
    let penalties = [ThirdInARow::Play, ThirdInARow::EndTurn, ThirdInARow::BackToStart];
    let penalty = penalties[if roll_again_on.is_empty() { 0 } else { rng.random_range(0..3) }];
    let overshoot = [Overshoot::Win, Overshoot::Stay, Overshoot::Bounce][rng.random_range(0..3)];
    SnakesBoard::builder(cells, overshoot)
        .start(rng.random_range(0..3))
        .die(die)
        .jumps(jumps)
        .chained_jumps([ChainedJumps::Follow, ChainedJumps::Stop][rng.random_range(0..2)])
        .enter_on(enter_on)
        .roll_again_on(roll_again_on)
        .third_in_a_row(penalty)
        .roll_again_cells(roll_again)
        .miss_turn_cells(miss_turn)
        .build()
        .ok()
}
