//! The rules of some well-known games, as a user would write them.

use boardmath::decision::{Play, Position};

/// Whether the first seat is to move, its points, the other's, and the points of this turn.
pub type Pig = (bool, u8, u8, u8);

pub fn pig(target: u8) -> Play<Pig, &'static str> {
    let rules = |&(first, own, other, turn): &Pig| {
        let pass = |banked| ((!first, other, banked, 0), 1.0);
        let roll = (2..=6)
            .map(|face| ((first, own, other, (turn + face).min(target - own)), 1.0))
            .chain([pass(own)]);
        match turn {
            _ if own + turn == target => Position::over(first),
            0 => Position::to_move(first).option("roll", roll),
            _ => Position::to_move(first)
                .option("roll", roll)
                .option("hold", [pass(own + turn)])
                .instant(true),
        }
    };
    Play::explore((true, 0, 0, 0), 2_000_000, rules).unwrap()
}

/// Whether the first seat is to move, its pieces in order, the other's, and the roll once it is made.
pub type Ur<const PIECES: usize> = (bool, [u8; PIECES], [u8; PIECES], Option<u8>);

/// Finkel's rules. An action is the square of the piece that moves, if any does.
pub fn ur<const PIECES: usize>() -> Play<Ur<PIECES>, Option<u8>> {
    let rules = |&(first, own, other, roll): &Ur<PIECES>| {
        let Some(roll) = roll else {
            let rolls = (0..)
                .zip([1.0, 4.0, 6.0, 4.0, 1.0])
                .map(|(roll, weight)| ((first, own, other, Some(roll)), weight));
            return if other[0] == 15 {
                Position::over(!first)
            } else {
                Position::to_move(first).option(None, rolls)
            };
        };
        let play = |piece: usize| {
            let (from, to) = (own[piece], own[piece] + roll);
            let is_blocked = to < 15 && own.contains(&to) || to == 8 && other.contains(&8);
            (roll > 0 && to <= 15 && !is_blocked && !own[..piece].contains(&from)).then_some(())?;
            let (mut own, mut other) =
                (own, other.map(|at| if at == to && (5..=12).contains(&to) { 0 } else { at }));
            own[piece] = to;
            own.sort_unstable();
            other.sort_unstable();
            Some((
                Some(from),
                if [4, 8, 14].contains(&to) {
                    (first, own, other, None)
                } else {
                    (!first, other, own, None)
                },
            ))
        };
        let mut moves = (0..PIECES).filter_map(play).peekable();
        let pass = moves.peek().is_none().then_some((None, (!first, other, own, None)));
        Position::to_move(first).options(moves.chain(pass)).instant(true)
    };
    Play::explore((true, [0; PIECES], [0; PIECES], None), 10_000_000, rules).unwrap()
}
