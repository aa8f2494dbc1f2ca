//! House rules, alone and combined.

use boardmath::markov::{Classes, distribution_after, stationary_distributions};
use boardmath::prelude::*;
use boardmath::snakes::{ChainedJumps, ThirdInARow};

use crate::{assert_close, model, snake_pit};

#[test]
fn means_match_exact_fractions_of_the_model() {
    let mut finite = 0;
    for board in model::random_boards(1_500, 1) {
        let mean = model::mean(&board);
        assert_close(hitting_time(&board).unwrap(), mean, &board);
        assert_close(board.turns_left().unwrap()[board.start()], mean, &board);
        finite += usize::from(mean.is_finite());
    }
    assert!((750..1_450).contains(&finite), "{finite} boards are sure to end");
}

#[test]
fn laws_match_the_model() {
    for board in model::random_boards(300, 2) {
        let law = HittingLaw::new(&board).unwrap();
        for (point, expected) in law.steps().zip(model::pmf(&board, 6)) {
            assert_close(point.unwrap().pmf, expected, &board);
        }
    }
}

#[test]
fn small_boards_solved_by_hand() {
    let steady = || SnakesBoard::builder(4, Overshoot::Win).die(Die::fair(1).unwrap());
    let coin = Die::new([(0, 1.0), (1, 1.0)]).unwrap();
    let chain = [(1, 2), (2, 4)];
    for (builder, turns) in [
        (steady(), 4.0),
        (steady().miss_turn_cells([2]), 5.0),
        (steady().start(2).miss_turn_cells([2]), 2.0),
        (steady().roll_again_cells([1, 2]), 2.0),
        (steady().roll_again_on([1]), 1.0),
        (steady().roll_again_on([1]).miss_turn_cells([1]), 3.0),
        (steady().roll_again_on([1]).third_in_a_row(ThirdInARow::EndTurn), 2.0),
        (steady().roll_again_on([1]).third_in_a_row(ThirdInARow::BackToStart), f64::INFINITY),
        (steady().die(coin.clone()), 8.0),
        (steady().die(coin).miss_turn_cells([1]), 9.0),
        (steady().jumps(chain).chained_jumps(ChainedJumps::Follow), 1.0),
        (steady().jumps(chain).chained_jumps(ChainedJumps::Stop), 3.0),
        (steady().start(1).jumps([(1, 4)]), 3.0),
    ] {
        let board = builder.build().unwrap();
        assert_close(hitting_time(&board).unwrap(), turns, &board);
    }
}

#[cfg(feature = "exact")]
#[test]
fn one_roll_again_face_gives_exact_fractions() {
    let sixes = SnakesBoard::classic().to_builder().roll_again_on([6]);
    let classic = [ThirdInARow::Play, ThirdInARow::BackToStart]
        .map(|penalty| sixes.clone().third_in_a_row(penalty).build().unwrap());
    for board in model::random_boards(600, 8).chain(classic) {
        let expected = model::exact_total(&board, |_, played| played.turns);
        assert_eq!(boardmath::markov::exact::hitting_time(&board).unwrap(), expected, "{board:?}");
    }
}

#[test]
fn a_game_of_nothing_but_sixes_keeps_its_chance() {
    let cells = 2_250;
    let board = SnakesBoard::builder(cells, Overshoot::Stay).roll_again_on([6]).build().unwrap();
    let expected = 6_f64.powi(-(cells as i32) / 6);
    assert_close(hitting_cdf(&board, 1).unwrap(), expected, cells);
}

#[test]
fn the_shortest_game_may_be_too_unlikely_for_a_float() {
    let board = SnakesBoard::builder(3_000, Overshoot::Stay).roll_again_on([6]).build().unwrap();
    assert_eq!(HittingLaw::new(&board).unwrap().shortest(), Some(1));
}

#[test]
fn every_question_works_roll_by_roll_on_a_large_board() {
    // A turn has 1.5 rolls of 3.5 cells.
    let board =
        SnakesBoard::builder(300_000, Overshoot::Win).roll_again_on([1, 6]).build().unwrap();
    let (mean, analysis) = (hitting_time(&board).unwrap(), Analysis::new(&board).unwrap());
    assert!((mean - 300_000.0 / 5.25).abs() < 1.0);
    assert_close(analysis.hitting_time().unwrap(), mean, "mean");
    assert_close(analysis.visits().unwrap().sum(), mean, "visits");
    assert_eq!(hitting_cdf(&board, 5), Ok(0.0));
}

/// Hides the board's detail, so that only its whole turns are read.
struct WholeTurns<'a>(&'a SnakesBoard);

impl Chain for WholeTurns<'_> {
    fn state_count(&self) -> usize {
        self.0.state_count()
    }

    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        self.0.transitions(state)
    }
}

/// Passes the detail on.
struct Forwarded<'a>(&'a SnakesBoard);

impl Chain for Forwarded<'_> {
    fn state_count(&self) -> usize {
        self.0.state_count()
    }

    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        self.0.transitions(state)
    }

    fn detail(&self) -> Option<impl Chain> {
        self.0.detail()
    }
}

#[test]
fn roll_by_roll_answers_are_those_of_whole_turns() {
    let jumps = (1..30).map(|i| (10 * i, if i % 3 == 0 { 10 * i - 9 } else { 10 * i + 3 }));
    let large = SnakesBoard::builder(350, Overshoot::Bounce).jumps(jumps);
    let builders = [large, snake_pit(100).to_builder(), SnakesBoard::classic().to_builder()];
    let boards = builders.iter().flat_map(|builder| {
        [vec![6], vec![1, 6]].map(|faces| builder.clone().roll_again_on(faces).build().unwrap())
    });
    for board in boards.chain(model::random_boards(300, 9)) {
        let (turns, goal) = (WholeTurns(&board), [board.cells()]);
        let turns = turns.walk(board.start(), goal).unwrap();
        let [found, expected] = [answers(&board), answers(&turns)];
        assert_eq!(found.len(), expected.len());
        for (index, (found, expected)) in found.into_iter().zip(expected).enumerate() {
            assert_close(found, expected, (index, &board));
        }
    }
}

fn answers(game: &impl Game) -> Vec<f64> {
    let (analysis, law) = (Analysis::new(game).unwrap(), HittingLaw::new(game).unwrap());
    let mut answers = vec![
        analysis.total_reward(|state| (state % 3) as f64).unwrap(),
        analysis.total_move_reward(|from, to| from.abs_diff(to) as f64).unwrap(),
        analysis.mean_given_hit().unwrap_or(0.0),
        law.cdf(9).unwrap(),
        law.survival(1 << 30).unwrap(),
    ];
    let vectors = [analysis.hitting_times(), analysis.variances(), analysis.visits()];
    answers.extend(vectors.into_iter().flat_map(Result::unwrap));
    answers.extend(analysis.fundamental_matrix().unwrap().row(1));
    answers.extend(distribution_after(game, 4).unwrap());
    answers.extend(stationary_distributions(game).unwrap());
    answers.extend(Classes::new(game).unwrap().of(0).unwrap().period.map(|period| period as f64));
    answers
}

#[test]
fn games_are_accepted_behind_pointers_and_analyses_outlive_them() {
    let analysis = Analysis::new(&Box::new(SnakesBoard::classic())).unwrap();
    let board = std::sync::Arc::new(SnakesBoard::classic());
    assert_close(hitting_time(&board).unwrap(), analysis.hitting_time().unwrap(), "Arc");
    assert_close(hitting_time(&&*board).unwrap(), analysis.hitting_time().unwrap(), "reference");
}

#[cfg(feature = "exact")]
#[test]
fn an_exact_answer_is_exact_or_refused() {
    use boardmath::markov::{MarkovError, exact};

    let board = SnakesBoard::classic().to_builder().roll_again_on([6]).build().unwrap();
    let truth = model::exact_total(&board, |_, played| played.turns);
    assert_eq!(exact::hitting_time(&Forwarded(&board).walk(0, [100]).unwrap()), Ok(truth));
    let refusal = Err(MarkovError::RoundedWeights);
    assert_eq!(exact::hitting_time(&WholeTurns(&board).walk(0, [100]).unwrap()), refusal);

    let mean_with = |die: Die| {
        exact::hitting_time(&SnakesBoard::builder(3, Overshoot::Win).die(die).build().unwrap())
    };
    let coins =
        |low: f64, high: f64| Die::sum(vec![Die::new([(1, low), (2, high)]).unwrap(); 2]).unwrap();
    // Only two low faces need a second turn.
    assert_eq!(mean_with(coins(1.0, 3.0)).unwrap().unwrap().to_string(), "17/16");
    assert_eq!(mean_with(coins(0.25, 0.75)).unwrap().unwrap().to_string(), "17/16");
    let repeated = Die::new([(1, 0.1), (1, 0.2), (3, 0.7)]).unwrap();
    for die in [
        coins(0.3, 0.7),
        coins(1.0, 1e9 + 1.0),
        coins(1.0, 1e-20),
        "30d6".parse().unwrap(),
        repeated,
    ] {
        assert_eq!(mean_with(die.clone()), refusal, "{die:?}");
    }
}

#[test]
fn every_rule_is_put_into_words() {
    let board = SnakesBoard::builder(30, Overshoot::Bounce)
        .start(1)
        .die("2d6".parse().unwrap())
        .jumps([(3, 9)])
        .chained_jumps(ChainedJumps::Follow)
        .enter_on([7, 2, 12])
        .roll_again_on([12])
        .third_in_a_row(ThirdInARow::BackToStart)
        .roll_again_cells([5, 6])
        .miss_turn_cells(10..24)
        .build()
        .unwrap();
    let expected = [
        "The board has 30 cells, 1 ladder and no snakes.",
        "Players start on cell 1.",
        "They roll 2 fair 6-sided dice and add them.",
        "Cell 30 must be reached exactly: a roll past it bounces back.",
        "A jump that ends on the start of another goes on along it.",
        "From the start, only a roll of 2, 7 or 12 moves.",
        "A roll of 12 gives another roll in the same turn.",
        "The third such roll in a row is not played: it sends the player to the start and ends the turn.",
        "Arriving on cell 5 or 6 gives another roll.",
        "Arriving on cell 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21 or 2 others ends the turn and costs the next.",
    ];
    assert_eq!(board.rules_in_words(), expected);

    let board = SnakesBoard::builder(30, Overshoot::Bounce)
        .die("2d6-1".parse().unwrap())
        .jumps([(28, 0)])
        .roll_again_on_doubles(true)
        .repeat_move_cells([5, 9])
        .miss_turns([(12, 3)])
        .hold_until_roll([(15, 7), (15, 11)])
        .hold_until_relieved([20])
        .build()
        .unwrap();
    let expected = [
        "They roll 2 fair 6-sided dice and add them, less 1.",
        "Cell 30 must be reached exactly: a roll past it bounces back.",
        "Landing on cell 28 leads back to the start.",
        "A double gives another roll in the same turn.",
        "Counting to cell 5 or 9 repeats the move, backward after a bounce.",
        "Arriving on cell 12 ends the turn and costs the next 3.",
        "Arriving on cell 15 ends the turn, and only a roll of 7 or 11 moves on.",
        "Arriving on cell 20 holds the player until another arrives there, who is held instead.",
    ];
    assert_eq!(board.rules_in_words()[2..], expected);

    let loaded = Die::new([(0, 1.0), (4, 2.5)]).unwrap();
    let board = SnakesBoard::builder(9, Overshoot::Win).die(loaded).build().unwrap();
    assert_eq!(
        board.rules_in_words()[2],
        "They roll a die that shows 0 or 4, with weights 1 and 2.5."
    );
}
