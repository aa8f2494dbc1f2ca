//! Small files, each with one habit of real ones, and their right results.

use boardmath::io::{
    ChainFile, Entries, Problem, read_chain, read_chain_as, read_jumps, read_race_board,
};
use boardmath::markov::Clock;
use boardmath::prelude::*;

use crate::support::{is_close, names, refusal, table_of, time};

fn case(name: &str) -> String {
    format!("tests/data/cases/{name}")
}

fn chain(name: &str) -> ChainFile {
    read_chain(case(name)).unwrap()
}

fn weights(name: &str) -> ChainFile {
    read_chain_as(case(name), Entries::Weights).unwrap()
}

#[test]
fn chains_give_their_mean_times() {
    for (chain, states, from, to, mean) in [
        (chain("default-index.csv"), 2, "sun", "rain", 4.0),
        (chain("float-names.csv"), 3, "1", "3", 2.0),
        (chain("quoted-hash-name.csv"), 3, "start", "goal", 2.0),
        (chain("src-rate.csv"), 2, "up", "down", 2.0),
        (weights("with-totals.csv"), 2, "dry", "wet", 4.0),
        (chain("no-absorbing-row.csv"), 3, "good", "failed", 110.0 / 13.0),
        (chain("rounded.csv"), 3, "good", "poor", 13.9036313715),
        (chain("percent.csv"), 3, "good", "poor", 110.0 / 13.0),
        (chain("generator.csv"), 3, "0", "2", 3.5),
        (chain("name-like-fraction.csv"), 2, "1/2", "rest", 4.0),
        (chain("r-console.txt"), 2, "up", "down", 4.0),
        (chain("nested.json"), 2, "0", "1", 4.0),
    ] {
        assert_eq!(chain.state_count(), states, "{:?}", names(&chain));
        assert!(is_close(time(&chain, from, to), mean), "{from} to {to}");
    }
    assert_eq!(chain("src-rate.csv").clock(), Clock::Rates);
    assert_eq!(chain("generator.csv").clock(), Clock::Rates);
}

#[test]
fn ends_with_no_row_stay_put() {
    let shop = chain("two-ends-no-rows.csv");
    assert_eq!(names(&shop), ["begin", "advert", "bought", "left"]);
    assert_eq!(shop.states_without_row(), [2, 3]);
    assert!(is_close(hitting_probability(&shop.walk(0, [2]).unwrap()).unwrap(), 0.125));
}

#[test]
fn matrices_give_their_entries() {
    // Its stationary shares are 5/6 and 1/6.
    assert_eq!(table_of(&chain("columns-sum-to-one.csv")), [[0.9, 0.1], [0.5, 0.5]]);
    assert_eq!(table_of(&chain("mixed-blanks.mtx")), [[0.5, 0.5], [0.0, 1.0]]);
    let whole = [[1.0, 2.0, 0.0], [0.0, 3.0, 4.0], [5.0, 0.0, 6.0]];
    assert_eq!(table_of(&weights("unsigned.mtx")), whole);
    assert_eq!(table_of(&weights("quote-in-comment.mtx")), whole.map(|row| row.map(|w| w * 0.1)));
}

#[test]
fn doubtful_chains_are_refused_with_the_cause() {
    for (name, line, cause) in [
        ("never-entered-column-missing.csv", 1, "no column has a row's name"),
        ("unmatched-names.csv", 1, "a row is called \"sun\", and a column \"Sun\""),
        ("numbered-header-last-row-missing.csv", 1, "a header with a row for each"),
        ("missing-last-row.csv", 1, "3 rows under this header"),
        ("edges-extra-columns.csv", 1, "probability, weight, count or rate"),
        ("rows.tra", 2, "PRISM's rows format"),
    ] {
        for result in [read_chain(case(name)), read_chain_as(case(name), Entries::Weights)] {
            let (found, problem) = refusal(result);
            assert!(found == Some(line) && problem.to_string().contains(cause), "{problem}");
        }
    }
    let rivals = Problem::RivalEntries("count".into(), "rate".into());
    assert_eq!(refusal(read_chain(case("count-and-rate.csv"))), (Some(1), rivals));
}

#[test]
fn jumps_are_all_read_or_refused() {
    assert_eq!(read_jumps(case("quote-in-comment.csv")).unwrap(), [(4, 14), (9, 31), (16, 6)]);
    assert_eq!(read_jumps(case("jumps-in-sections.txt")).unwrap(), [(9, 3), (2, 7)]);
    assert_eq!(refusal(read_jumps(case("error-row-jumps.csv"))).0, Some(3));
    let going_up = Problem::WrongWay { kind: "snake", from: 3, to: 9 };
    assert_eq!(refusal(read_jumps(case("snake-going-up.csv"))), (Some(3), going_up));
}

#[test]
fn boards_are_read() {
    let board = read_race_board(case("board-two-maps.json")).unwrap();
    assert!(is_close(hitting_time(&board).unwrap(), 102.0 / 7.0));
    assert_eq!(read_race_board(case("float-cells.json")).unwrap().cells(), 100);
}
