//! Pig: roll as often as you dare, but a 1 loses the turn's points. When should you hold?

use boardmath::decision::{Aim, Play, Position};
use boardmath::plot;

const TARGET: u8 = 100;

/// Whether the first seat is to move, the mover's points, the other's, and this turn's.
type State = (bool, u8, u8, u8);

fn rules(&(is_first, own, other, turn): &State) -> Position<State, &'static str> {
    let pass = |banked| ((!is_first, other, banked, 0), 1.0);
    let score = |face: u8| ((is_first, own, other, (turn + face).min(TARGET - own)), 1.0);
    let roll = Position::to_move(is_first).option("roll", (2..=6).map(score).chain([pass(own)]));
    match turn {
        _ if own + turn == TARGET => Position::over(is_first),
        0 => roll,
        _ => roll.option("hold", [pass(own + turn)]).instant(true), // still the same turn
    }
}

fn main() -> Result<(), boardmath::Error> {
    let best = Play::explore((true, 0, 0, 0), 2_000_000, rules)?.optimal_probability(Aim::Most)?;
    println!("The first player wins with a chance of {:.4}.", best.value());
    for (own, other) in [(0, 0), (0, 50), (50, 0), (50, 50), (60, 80)] {
        match (2..TARGET).find(|&turn| best.choice(&(true, own, other, turn)) == Some("hold")) {
            Some(turn) => println!("At {own} against {other}, hold at {turn}."),
            None => println!("At {own} against {other}, never hold."),
        }
    }
    plot::hitting_law(&best.game(), "turns")?.with_title("Pig, played best").save("pig.svg")?;
    println!("The law of the game's length is in pig.svg.");
    Ok(())
}
