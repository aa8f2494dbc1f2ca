//! House rules, several players and tuning: `cargo bench --bench designer`.

use std::hint::black_box;
use std::time::Duration;

use boardmath::prelude::*;
use boardmath::snakes::{RaceSimulator, ThirdInARow, Tuner, WinnableBoards};
use criterion::Criterion;

/// A jump for every ten cells, half of them ladders, each of any length.
fn random_boards(cells: usize) -> WinnableBoards {
    let blank = SnakesBoard::builder(cells, Overshoot::Stay).build().unwrap();
    WinnableBoards::new(&blank, cells / 20, cells / 20).unwrap()
}

fn time<T>(criterion: &mut Criterion, name: &str, work: impl Fn() -> T) {
    criterion.bench_function(name, |bencher| bencher.iter(&work));
}

fn house_rules(criterion: &mut Criterion, name: &str, board: &SnakesBoard) {
    let sixes = board.to_builder().roll_again_on([6]);
    let penalty = sixes.clone().third_in_a_row(ThirdInARow::BackToStart);
    for (rule, builder) in [("sixes", sixes), ("three-sixes", penalty)] {
        let board = builder.build().unwrap();
        time(criterion, &format!("hitting_time/{rule}/{name}"), || hitting_time(&board).unwrap());
        time(criterion, &format!("turns_left/{rule}/{name}"), || board.turns_left().unwrap());
    }
}

fn questions(criterion: &mut Criterion, name: &str, board: &SnakesBoard) {
    time(criterion, &format!("race-of-4/{name}"), || Race::new(board, 4).unwrap());
    time(criterion, &format!("jump_effects/{name}"), || board.jump_effects().unwrap());
    time(criterion, &format!("visits/{name}"), || board.visits().unwrap());
    time(criterion, &format!("shortest_game/{name}"), || board.shortest_game());
    time(criterion, &format!("trap_cells/{name}"), || board.trap_cells().unwrap());
}

fn meetings(criterion: &mut Criterion) {
    let (classic, meeting) = (SnakesBoard::classic(), Meeting::SendToStart);
    for players in [2, 3] {
        time(criterion, &format!("meeting/{players}-players"), || {
            Race::with_meeting(&classic, players, meeting).unwrap()
        });
    }
    let simulator = RaceSimulator::new(&classic, 6, meeting).unwrap();
    time(criterion, "meeting/6-players-1e5-games", || simulator.run(100_000, 1).unwrap());
}

fn searches(criterion: &mut Criterion) {
    let classic = SnakesBoard::classic();
    let blank = classic.to_builder().jumps([]).build().unwrap();
    for (name, tuner) in [
        ("mean", Tuner::new(&classic, 25.0)),
        ("from-scratch", Tuner::new(&blank, 60.0).add_jumps(9, 10)),
        ("mean-and-spread-for-4", Tuner::new(&classic, 15.0).spread(4.0).players(4)),
    ] {
        let mut seeds = (0..20).cycle();
        criterion.bench_function(&format!("tuner/{name}"), |bencher| {
            bencher.iter(|| tuner.search(seeds.next().unwrap()).unwrap());
        });
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1_500))
        .configure_from_args();
    let large = random_boards(10_000);
    for (name, board) in [("classic", SnakesBoard::classic()), ("1e4-cells", large.seeded(1))] {
        house_rules(&mut criterion, name, &board);
        questions(&mut criterion, name, &board);
    }
    time(&mut criterion, "winnable-board/1e4-cells", || large.seeded(black_box(2)));
    meetings(&mut criterion);
    searches(&mut criterion);
    criterion.final_summary();
}
