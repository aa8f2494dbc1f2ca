//! A slow model of play, roll by roll, that shares no code with the crate.

use std::collections::BTreeMap;

use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::{RngExt, SeedableRng};
use boardmath::snakes::{ChainedJumps, ThirdInARow};
use dashu_ratio::RBig;

/// A cell, and the roll-again faces that came just before.
pub type Spot = (usize, usize);

/// The pips of a roll, and whether it is a double that gives another.
pub type Thrown = (usize, bool);

pub struct Played {
    pub to: Spot,
    /// How many turns pass before the next roll.
    pub turns: usize,
    pub jumps_taken: Vec<usize>,
    /// Every cell on which the player came down, if only for a moment.
    pub landings: Vec<usize>,
}

/// Each roll with its weight. Only the dice 2d3 have their doubles told apart.
pub fn rolls(board: &SnakesBoard) -> Vec<(Thrown, f64)> {
    if board.roll_again_on_doubles() {
        assert_eq!(board.die(), &"2d3".parse().unwrap());
        (1..=3).flat_map(|a| (1..=3).map(move |b| ((a + b, a == b), 1.0))).collect()
    } else {
        board.die().faces().map(|(face, weight)| ((face, false), weight)).collect()
    }
}

/// A roll of a player who is alone on the board.
pub fn play(board: &SnakesBoard, spot: Spot, roll: Thrown) -> Played {
    if board.hold_until_relieved().contains(&spot.0) {
        return Played { to: (spot.0, 0), turns: 1, jumps_taken: vec![], landings: vec![] };
    }
    play_if(board, spot, roll, true)
}

/// The cells on which a move stops as it is counted out, one cell at a time.
fn count_out(board: &SnakesBoard, mut cell: usize, face: usize) -> Vec<usize> {
    let (goal, mut backwards, mut stops) = (board.cells(), false, Vec::new());
    while stops.is_empty() || board.repeat_move_cells().contains(&cell) {
        if cell + face > goal && board.overshoot() == Overshoot::Stay {
            break;
        }
        for _ in 0..face {
            backwards |= cell == goal;
            if !backwards {
                cell += 1;
            } else if board.overshoot() == Overshoot::Bounce {
                cell -= 1;
            }
            if cell == 0 {
                stops.push(board.start());
                return stops;
            }
        }
        stops.push(cell);
    }
    stops
}

/// A roll of a player who waits for no other, and who stays put unless the move `is_allowed`.
pub fn play_if(board: &SnakesBoard, spot: Spot, roll: Thrown, is_allowed: bool) -> Played {
    let ((mut cell, streak), (face, is_double)) = (spot, roll);
    let lucky = is_double || board.roll_again_on().contains(&face);
    let (mut jumps_taken, mut landings) = (Vec::new(), Vec::new());
    if lucky && streak == 2 {
        let is_sent_back = board.third_in_a_row() == ThirdInARow::BackToStart;
        let to = (if is_sent_back { board.start() } else { cell }, 0);
        return Played { to, turns: 1, jumps_taken, landings };
    }
    let holds = |cell| board.hold_until_roll().iter().any(|entry| entry.0 == cell);
    let may_leave = !holds(cell) || board.hold_until_roll().contains(&(cell, face));
    let may_enter = board.enter_on().is_empty() || board.enter_on().contains(&face);
    if is_allowed && face > 0 && may_leave && (cell != board.start() || may_enter) {
        landings = count_out(board, cell, face);
    }
    let moves = !landings.is_empty();
    if let Some(&last) = landings.last() {
        cell = last;
        while let Some(&(from, to)) = board.jumps().iter().find(|jump| jump.0 == cell) {
            jumps_taken.push(from);
            landings.push(to);
            cell = to;
            if board.chained_jumps() != Some(ChainedJumps::Follow) {
                break;
            }
        }
    }
    let (streak, turns) = if cell == board.cells() {
        (0, 1)
    } else if moves && board.miss_turn_cells().contains(&cell) {
        (0, 2)
    } else if moves && let Some(entry) = board.miss_turns().iter().find(|entry| entry.0 == cell) {
        (0, 1 + entry.1)
    } else if moves && (holds(cell) || board.hold_until_relieved().contains(&cell)) {
        (0, 1)
    } else if lucky {
        (if board.third_in_a_row() == ThirdInARow::Play { 0 } else { streak + 1 }, 0)
    } else if moves && board.roll_again_cells().contains(&cell) {
        (0, 0)
    } else {
        (0, 1)
    };
    Played { to: (cell, streak), turns, jumps_taken, landings }
}

/// The spots that play can reach from `from`, the goal included.
pub fn reachable(board: &SnakesBoard, from: Spot) -> Vec<Spot> {
    let mut spots = vec![from];
    let mut next = 0;
    while let Some(&spot) = spots.get(next) {
        for (roll, _) in rolls(board).into_iter().filter(|_| spot.0 != board.cells()) {
            let to = play(board, spot, roll).to;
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
        for (roll, weight) in rolls(board) {
            let (played, weight) = (play(board, spot, roll), RBig::from(weight as u64));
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
    let mut about_to_roll = vec![BTreeMap::new(); last + 5];
    let total: f64 = rolls(board).iter().map(|roll| roll.1).sum();
    about_to_roll[1].insert((board.start(), 0), 1.0);
    for turn in 1..=last {
        while !about_to_roll[turn].is_empty() {
            for (spot, chance) in std::mem::take(&mut about_to_roll[turn]) {
                for (roll, weight) in rolls(board) {
                    let (played, chance) = (play(board, spot, roll), chance * weight / total);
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
    // Each cell has one rule at most.
    let mut taken = Vec::new();
    let [miss_turn, roll_again, repeat, miss_turns, held, relieved] =
        [0.2, 0.25, 0.25, 0.1, 0.1, 0.03].map(|share| {
            let cells = some_of(&all_cells, share, &taken);
            taken.extend(&cells);
            cells
        });
    let start = rng.random_range(0..3);
    let mut jumps = Vec::new();
    for from in all_cells.into_iter().filter(|cell| !taken.contains(cell)) {
        let to = rng.random_range(start.min(1)..=cells);
        jumps.extend((to != from && rng.random_bool(0.3)).then_some((from, to)));
    }
    let on_doubles = die == "2d3".parse().ok()? && rng.random_bool(0.5);
    let penalties = [ThirdInARow::Play, ThirdInARow::EndTurn, ThirdInARow::BackToStart];
    let has_penalty = on_doubles || !roll_again_on.is_empty();
    let penalty = penalties[if has_penalty { rng.random_range(0..3) } else { 0 }];
    let overshoot = [Overshoot::Win, Overshoot::Stay, Overshoot::Bounce][rng.random_range(0..3)];
    let held = held.into_iter().flat_map(|cell| [cell; 2]);
    SnakesBoard::builder(cells, overshoot)
        .start(start)
        .die(die)
        .jumps(jumps)
        .chained_jumps([ChainedJumps::Follow, ChainedJumps::Stop][rng.random_range(0..2)])
        .enter_on(enter_on)
        .roll_again_on(roll_again_on)
        .roll_again_on_doubles(on_doubles)
        .third_in_a_row(penalty)
        .roll_again_cells(roll_again)
        .repeat_move_cells(repeat)
        .miss_turn_cells(miss_turn)
        .miss_turns(miss_turns.into_iter().map(|cell| (cell, rng.random_range(1..4))))
        .hold_until_roll(held.map(|cell| (cell, faces[rng.random_range(0..faces.len())])))
        .hold_until_relieved(relieved)
        .build()
        .ok()
}
