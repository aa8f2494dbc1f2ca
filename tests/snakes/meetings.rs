//! Players who meet, against reference values and a plain chain of every seat's position.

use boardmath::prelude::*;
use boardmath::snakes::SnakesError;

use crate::{assert_close, blank, model};

pub const MEETINGS: [Meeting; 4] =
    [Meeting::Share, Meeting::SendToStart, Meeting::Swap, Meeting::Block];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Player {
    cell: usize,
    turns_to_miss: usize,
    is_held: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Table {
    players: Vec<Player>,
    mover: usize,
    /// Within a turn, the rolls in a row that gave another.
    streak: Option<usize>,
}

fn roll(board: &SnakesBoard, meeting: Meeting, table: &Table, thrown: model::Thrown) -> Table {
    let (mut players, mover) = (table.players.clone(), table.mover);
    let (me, mut streak) = (players[mover], None);
    if me.turns_to_miss > 0 {
        players[mover].turns_to_miss -= 1;
    } else if !me.is_held {
        let spot = (me.cell, table.streak.unwrap_or(0));
        let mut played = model::play_if(board, spot, thrown, true);
        let (cell, lands) = (played.to.0, !played.landings.is_empty());
        let holds = board.hold_until_relieved().contains(&cell);
        for (seat, other) in players.iter_mut().enumerate() {
            if seat != mover && other.cell == cell && lands && cell != board.start() {
                let freed_on = |cell| Player { cell, turns_to_miss: 0, is_held: false };
                match meeting {
                    _ if holds => other.is_held = false,
                    Meeting::SendToStart => *other = freed_on(board.start()),
                    Meeting::Swap => *other = freed_on(me.cell),
                    Meeting::Block => played = model::play_if(board, spot, thrown, false),
                    _ => {}
                }
            }
        }
        let turns_to_miss = played.turns.saturating_sub(1);
        players[mover] = Player { cell: played.to.0, turns_to_miss, is_held: holds && lands };
        streak = (played.turns == 0).then_some(played.to.1);
    }
    let mover = if streak.is_some() { mover } else { (mover + 1) % players.len() };
    Table { players, mover, streak }
}

/// Holds a race to the plain chain, and says whether it may both end and not end.
fn check(board: &SnakesBoard, cells: &[usize], meeting: Meeting) -> bool {
    let what = (cells, meeting, board);
    let player = |(seat, &cell): (usize, &usize)| {
        let is_last = !cells[seat + 1..].contains(&cell);
        Player {
            cell,
            turns_to_miss: 0,
            is_held: is_last && board.hold_until_relieved().contains(&cell),
        }
    };
    let start =
        Table { players: cells.iter().enumerate().map(player).collect(), mover: 0, streak: None };
    let winner =
        |table: &Table| table.players.iter().position(|player| player.cell == board.cells());
    let rolls = |table: &Table| -> Vec<(Table, f64)> {
        let rolls = model::rolls(board).into_iter().filter(|_| winner(table).is_none());
        rolls.map(|(thrown, weight)| (roll(board, meeting, table, thrown), weight)).collect()
    };
    let chain = LabelledChain::explore(start.clone(), 100_000, rolls).unwrap();
    let chain = chain.with_instants(|table| table.streak.is_some());
    let game = chain.walk_until(&start, |table| winner(table).is_some()).unwrap();
    let (analysis, law) = (Analysis::new(&game).unwrap(), HittingLaw::new(&game).unwrap());

    let race = Race::from_cells(board, cells.iter().copied(), meeting)
        .unwrap_or_else(|error| panic!("{error}: {what:?}"));
    let wins = analysis.first_goal_by_label().unwrap().sum_by(winner);
    for (seat, &chance) in race.win_chances().iter().enumerate() {
        assert_close(chance, wins.get(&Some(seat)).copied().unwrap_or(0.0), (seat, what));
    }
    let ends = analysis.hitting_probability().unwrap();
    assert_close(race.endless_chance() + ends, 1.0, what);
    assert_close(race.turns().mean(), analysis.hitting_time().unwrap(), what);
    assert_close(race.turns().variance(), analysis.variance().unwrap(), what);
    assert_close(race.turns().pmf(7).unwrap(), law.pmf(7).unwrap(), what);
    let players = cells.len() as u64;
    assert_close(race.rounds().survival(4).unwrap(), law.survival(4 * players).unwrap(), what);
    if ends == 0.0 {
        assert!(race.turns().given_end().is_err());
        return false;
    }
    let given_end = race.turns().given_end().unwrap_or_else(|error| panic!("{error}: {what:?}"));
    assert_close(given_end.mean(), analysis.mean_given_hit().unwrap(), what);
    let cdf = law.cdf(9).unwrap() / ends;
    assert_close(given_end.cdf(9).unwrap(), cdf, what);
    assert_close(cdf + given_end.survival(9).unwrap(), 1.0, what);
    assert_eq!(given_end.quantile(0.437).unwrap(), law.quantile(0.437 * ends).unwrap(), "{what:?}");
    race.endless_chance() > 0.0
}

#[test]
fn races_match_the_chain_of_every_seat() {
    let mut may_not_end = 0;
    for (index, board) in model::random_boards(240, 13).enumerate() {
        let players = if board.cells() < 8 { 1 + index % 3 } else { 2 };
        let apart: Vec<_> = (0..players).map(|seat| (index + 3 * seat) % board.cells()).collect();
        for cells in [vec![board.start(); players], apart] {
            may_not_end += usize::from(check(&board, &cells, MEETINGS[index % 4]));
        }
    }
    assert!(may_not_end > 20, "{may_not_end}");
}

#[test]
fn players_relieve_each_other_under_every_rule() {
    let board = blank(14).to_builder().die("2d3".parse().unwrap()).roll_again_on_doubles(true);
    let board =
        board.hold_until_relieved([5, 9]).miss_turns([(7, 2)]).jumps([(13, 0)]).build().unwrap();
    for meeting in MEETINGS {
        assert!(check(&board, &[0, 0], meeting) && check(&board, &[5, 5], meeting));
        check(&board, &[9, 0, 5], meeting);
    }
}

/// The values come from Gauss-Seidel sweeps on the chain of every seat, apart from the crate.
#[test]
fn sending_back_on_the_classic_board_matches_the_reference() {
    for (turns, wins) in [
        (55.58885996462, &[0.505571689073, 0.494428310927][..]),
        (71.29972147865, &[0.339290774986, 0.333134326771, 0.327574898243]),
    ] {
        let race =
            Race::with_meeting(&SnakesBoard::classic(), wins.len(), Meeting::SendToStart).unwrap();
        assert_close(race.turns().mean(), turns, wins);
        for (&found, &expected) in race.win_chances().iter().zip(wins) {
            assert_close(found, expected, wins);
        }
    }
}

#[test]
fn races_that_cannot_be_worked_out_are_refused() {
    let classic = SnakesBoard::classic();
    let refusal = |board, players| Race::with_meeting(board, players, Meeting::Swap).unwrap_err();
    assert_eq!(refusal(&classic, 0), SnakesError::NoPlayers);
    assert!(matches!(refusal(&classic, usize::MAX), SnakesError::TooLarge { .. }));
    let long = blank(100_000);
    for (board, players) in [(&classic, 4), (&classic, 100), (&long, 2)] {
        assert_eq!(refusal(board, players), SnakesError::RaceTooLarge { players });
    }
    let on_goal = Race::from_cells(&classic, [3, 100], Meeting::Share).unwrap_err();
    assert_eq!(on_goal, SnakesError::BadStart { start: 100, cells: 100 });
}
