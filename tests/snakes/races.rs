//! Several players, against the product chain in which each turn is a step.

use boardmath::markov::MarkovError;
use boardmath::prelude::*;
use boardmath::snakes::{MAX_PLAYERS, RaceLength, SnakesError};

use crate::{assert_close, model, snake_pit};

/// Every player's state, and whose turn it is. A step is a turn.
struct Table<'a> {
    board: &'a SnakesBoard,
    /// The states of one player that play can reach. The start is the first.
    states: Vec<usize>,
    players: usize,
}

impl<'a> Table<'a> {
    fn new(board: &'a SnakesBoard, players: usize) -> Self {
        let mut states = vec![board.start()];
        let mut next = 0;
        while let Some(&state) = states.get(next) {
            for (to, _) in board.transitions(state) {
                states.extend((!states.contains(&to)).then_some(to));
            }
            next += 1;
        }
        Self { board, states, players }
    }

    fn to_move(&self, table: usize) -> usize {
        table % self.players
    }

    /// What one step along the list of states adds to the table's number, for a seat.
    fn stride(&self, seat: usize) -> usize {
        self.players * self.states.len().pow(seat as u32)
    }

    fn place(&self, table: usize, seat: usize) -> usize {
        table / self.stride(seat) % self.states.len()
    }

    fn winner(&self, table: usize) -> Option<usize> {
        (0..self.players).find(|&seat| self.states[self.place(table, seat)] == self.board.cells())
    }
}

impl Chain for Table<'_> {
    fn state_count(&self) -> usize {
        self.stride(self.players)
    }

    fn transitions(&self, table: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let seat = self.to_move(table);
        let place = self.place(table, seat);
        let others = table - seat - place * self.stride(seat) + (seat + 1) % self.players;
        self.board.transitions(self.states[place]).into_iter().map(move |(to, weight)| {
            let place = self.states.iter().position(|&state| state == to).unwrap();
            (others + place * self.stride(seat), weight)
        })
    }
}

impl Game for Table<'_> {
    fn start(&self) -> usize {
        0
    }

    fn is_goal(&self, table: usize) -> bool {
        self.winner(table).is_some()
    }
}

fn check_sums(board: &SnakesBoard, players: usize) -> Race {
    let (race, table) = (Race::new(board, players).unwrap(), Table::new(board, players));
    let analysis = Analysis::new(&table).unwrap();
    let mut wins = vec![0.0; players];
    for (goal, chance) in analysis.first_goal().unwrap() {
        wins[table.winner(goal).unwrap()] += chance;
    }
    for (&found, expected) in race.win_chances().iter().zip(wins) {
        assert_close(found, expected, board);
    }
    assert_close(race.win_chances().iter().sum::<f64>() + race.endless_chance(), 1.0, board);
    assert_close(race.turns().mean(), analysis.hitting_time().unwrap(), board);
    assert_close(race.turns().variance(), analysis.variance().unwrap(), board);
    let rounds = analysis.total_reward(|state| f64::from(table.to_move(state) == 0));
    assert_close(race.rounds().mean(), rounds.unwrap(), board);
    race
}

#[test]
fn sums_match_the_product_chain() {
    for (index, board) in model::random_boards(240, 3).enumerate() {
        check_sums(&board, 1 + index % 3);
    }
}

#[test]
fn laws_match_the_product_chain() {
    for (index, board) in model::random_boards(90, 4).enumerate() {
        let players = 1 + index % 3;
        let race = Race::new(&board, players).unwrap();
        let law = HittingLaw::new(&Table::new(&board, players)).unwrap();
        for (found, expected) in race.turns().steps().zip(law.steps()).take(25) {
            let (found, expected) = (found.unwrap(), expected.unwrap());
            for found in [found, race.turns().at(expected.step).unwrap()] {
                assert_close(found.pmf, expected.pmf, &board);
                assert_close(found.cdf, expected.cdf, &board);
                assert_close(found.survival, expected.survival, &board);
                assert_close(found.in_play, expected.in_play, &board);
            }
        }
        for level in [0.0, 0.1, 0.5, 0.75, 0.999] {
            let turn = law.quantile(level).unwrap();
            assert_eq!(race.turns().quantile(level).unwrap(), turn, "{level} {board:?}");
            let round = turn.map(|turn| turn.div_ceil(players as u64));
            assert_eq!(race.rounds().quantile(level).unwrap(), round, "{level} {board:?}");
        }
        let last_turn = 3 * players as u64;
        assert_close(race.rounds().cdf(3).unwrap(), law.cdf(last_turn).unwrap(), &board);
    }
}

fn summed_moments(length: RaceLength<'_>) -> (f64, f64) {
    let points: Vec<_> = length.steps().take(3_000).map(Result::unwrap).collect();
    let mean: f64 = points.iter().map(|point| point.survival).sum();
    (mean, points.iter().map(|point| point.pmf * (point.step as f64 - mean).powi(2)).sum())
}

#[test]
fn the_classic_game_shortens_with_more_players() {
    for (players, rounds) in [(1, "39.2"), (2, "26.3"), (3, "21.7"), (4, "19.3")] {
        let race = Race::new(&SnakesBoard::classic(), players).unwrap();
        assert_eq!(format!("{:.1}", race.rounds().mean()), rounds);
        for length in [race.rounds(), race.turns()] {
            let (mean, variance) = summed_moments(length);
            assert_close(length.mean(), mean, players);
            assert_close(length.variance(), variance, players);
        }
    }
}

#[test]
fn stiff_boards_match_the_product_chain() {
    for (cells, players) in [(12, 3), (16, 2), (20, 3), (24, 2), (40, 3), (100, 1), (100, 2)] {
        check_sums(&snake_pit(cells), players);
    }
}

#[test]
fn stiff_boards_with_a_trap_match_the_product_chain() {
    for (cells, players) in [(17, 3), (25, 2), (61, 2)] {
        // Without a 1, the cell before the goal is a trap.
        let die = Die::new((2..=6).map(|face| (face, 1.0))).unwrap();
        let builder = snake_pit(cells).to_builder().overshoot(Overshoot::Stay).die(die);
        let race = check_sums(&builder.build().unwrap(), players);
        assert!(race.endless_chance() > 0.0);
    }
}

#[test]
fn a_very_long_game_is_all_but_memoryless() {
    let board = snake_pit(200);
    let alone = hitting_time(&board).unwrap();
    for players in [2, 6, 12] {
        let race = Race::new(&board, players).unwrap();
        assert_close(race.turns().mean(), alone, players);
        assert_close(race.rounds().variance(), (alone / players as f64).powi(2), players);
    }
}

#[test]
fn a_game_that_may_not_end_says_so() {
    let board = SnakesBoard::classic().to_builder().die("2d6".parse().unwrap()).build().unwrap();
    let race = Race::new(&board, 3).unwrap();
    let trapped = 1.0 - hitting_probability(&board).unwrap();
    assert_close(race.endless_chance(), trapped.powi(3), "endless");
    assert_eq!(race.rounds().mean(), f64::INFINITY);
    assert_eq!(race.rounds().quantile(0.99).unwrap(), None);
}

#[test]
fn any_game_can_be_raced() {
    let coin = TransitionMatrix::from_weights(2, [(0, 0, 1.0), (0, 1, 1.0)]).unwrap();
    let race = Race::new(&coin.walk(0, [1]).unwrap(), 2).unwrap();
    assert_close(race.win_chances()[0], 2.0 / 3.0, "first to toss heads");
    let over_at_once = Race::new(&coin.walk(1, [1]).unwrap(), 2).unwrap();
    assert_eq!((over_at_once.win_chances(), over_at_once.turns().mean()), (&[1.0, 0.0][..], 0.0));
}

#[test]
fn bad_races_are_refused() {
    let board = SnakesBoard::classic();
    assert_eq!(Race::new(&board, 0).unwrap_err(), SnakesError::NoPlayers);
    assert!(matches!(Race::new(&board, MAX_PLAYERS + 1), Err(SnakesError::TooLarge { .. })));
    let race = Race::new(&board, MAX_PLAYERS).unwrap();
    assert!(matches!(race.turns().quantile(f64::NAN), Err(MarkovError::BadLevel { .. })));
    assert_eq!(race.turns().cdf(u64::MAX), Ok(1.0));
}

/// The length is nowhere near geometric, and far too long to sum round by round.
#[test]
fn a_race_through_two_slow_stages_has_the_mean_of_its_limit() {
    let stages = [(0, 0, 1e12), (0, 1, 1.0), (1, 1, 1e12), (1, 2, 1.0)];
    let chain = TransitionMatrix::from_weights(3, stages).unwrap();
    let race = Race::new(&chain.walk(0, [2]).unwrap(), 4).unwrap();
    // The integral of ((1 + x)·exp(−x))⁴.
    assert_close(race.rounds().mean(), 1e12 * 103.0 / 128.0, "two stages");
}
