//! The Game of the Goose for two: who wins, and how often is it a draw?
//!
//! The board knows the geese, the bounce and the jumps. A closure adds what it cannot say: opening
//! throws that depend on each die, and a start that a player may not go back to while it is taken.

use boardmath::prelude::*;

const GEESE: [usize; 13] = [5, 9, 14, 18, 23, 27, 32, 36, 41, 45, 50, 54, 59];
const BRIDGE_MAZE_AND_DEATH: [(usize, usize); 3] = [(6, 12), (42, 30), (58, 0)];
const INN: usize = 19;
const WELL_AND_PRISON: [usize; 2] = [31, 52];
const GOAL: usize = 63;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Table {
    cells: [usize; 2],
    mover: usize,
    /// Whether the player at the inn has yet to miss a turn.
    owes_turn: bool,
}

fn play(board: &SnakesBoard, table: Table, faces: &[usize]) -> Table {
    let (cell, other) = (table.cells[table.mover], table.cells[1 - table.mover]);
    let to = match (cell, faces) {
        (0, [4, 5]) => 53,
        (0, [3, 6]) => 26,
        _ => board.destination(cell, faces.iter().sum()),
    };
    let is_held = WELL_AND_PRISON.contains(&cell) && other != cell;
    let is_blocked = to == other && !WELL_AND_PRISON.contains(&to);
    let mut next = Table { mover: 1 - table.mover, ..table };
    if cell == INN && table.owes_turn {
        next.owes_turn = false;
    } else if !is_held && !is_blocked {
        next.cells[table.mover] = to;
        next.owes_turn |= to == INN;
    }
    next
}

/// Each player's chance of winning.
fn win_chances() -> Result<[f64; 2], boardmath::Error> {
    let board = SnakesBoard::builder(GOAL, Overshoot::Bounce)
        .die("2d6".parse()?)
        .repeat_move_cells(GEESE)
        .jumps(BRIDGE_MAZE_AND_DEATH)
        .build()?;
    let (board, throws) = (&board, board.die().throws()?);
    let turn = |&table: &Table| {
        throws.iter().map(move |throw| (play(board, table, &throw.faces), throw.weight))
    };
    let chain = LabelledChain::explore(Table::default(), 100_000, turn)?;
    let game = chain.walk_until(&Table::default(), |table| table.cells.contains(&GOAL))?;
    let by_winner = Analysis::new(&game)?.first_goal_by_label()?.sum_by(|table| 1 - table.mover);
    Ok([by_winner[&0], by_winner[&1]])
}

fn main() -> Result<(), boardmath::Error> {
    let [first, second] = win_chances()?;
    println!("The first player wins {:.2}% and the second {:.2}%.", 100.0 * first, 100.0 * second);
    println!("In {:.2}%, both are held for good.", 100.0 * (1.0 - first - second));
    Ok(())
}

/// Groote, Wiedijk and Zantema (SIAM Review 58, 2016) give these to four digits.
#[test]
fn the_chances_are_those_of_the_reference() {
    let [first, second] = win_chances().unwrap();
    assert!((first / 0.393625137393757 - 1.0).abs() < 1e-9, "{first}");
    assert!((second / 0.379985312078889 - 1.0).abs() < 1e-9, "{second}");
}
