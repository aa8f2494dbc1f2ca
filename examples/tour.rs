//! A first look: two race boards and an arrow board.

use boardmath::prelude::*;

fn main() -> Result<(), boardmath::Error> {
    small_board()?;
    classic_board()?;
    arrow_board();
    Ok(())
}

fn small_board() -> Result<(), boardmath::Error> {
    let board = SnakesBoard::builder(16, Overshoot::Win)
        .start(1)
        .die(Die::fair(3)?)
        .jumps([(2, 7), (8, 3), (10, 13), (14, 5)])
        .build()?;
    println!("A 4 x 4 board with a three-sided die takes {:.2} turns.", hitting_time(&board)?);
    for turns in [3, 5, 10, 20, 30, 50, 70] {
        let chance = hitting_cdf(&board, turns)?;
        let bar = "#".repeat((40.0 * chance).round() as usize);
        println!("  within {turns:2} turns: {chance:.3} {bar}");
    }
    Ok(())
}

fn classic_board() -> Result<(), boardmath::Error> {
    let board = SnakesBoard::classic();
    println!("\nThe classic board takes one player {:.1} turns.", hitting_time(&board)?);
    for players in 2..=4 {
        let race = Race::new(&board, players)?;
        let (rounds, first) = (race.rounds().mean(), 100.0 * race.win_chances()[0]);
        println!("  {players} players: {rounds:.1} rounds, and the first seat wins {first:.1}%");
    }
    Ok(())
}

fn arrow_board() {
    // Most random boards are unsolvable, so draw until one is not. Sizes are odd.
    for draws in 1.. {
        let board = ArrowBoard::random(9);
        if let Some(route) = board.shortest_game() {
            println!("\nRandom arrow board number {draws} can be solved:\n{board}");
            println!("Its length is {}, by the cells {route:?}.", route.len() - 1);
            return;
        }
    }
}
