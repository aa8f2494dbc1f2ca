//! The calls that users meet first. Their spelling is a promise, so each is written out in full.

use boardmath::prelude::*;

type Outcome = Result<(), boardmath::Error>;

#[track_caller]
fn assert_accurate(found: f64, truth: f64) {
    assert!((found / truth - 1.0).abs() <= 1e-9, "found {found}, but the truth is {truth}");
}

#[test]
fn the_classic_board() -> Outcome {
    let board = SnakesBoard::classic();
    let turns: f64 = hitting_time(&board)?;
    let ends: f64 = hitting_probability(&board)?;
    let within: f64 = hitting_cdf(&board, 70)?;

    assert_accurate(turns, 39.225_122_308_235);
    assert_eq!(ends, 1.0);
    assert_accurate(within, 0.893_801_122_240);
    Ok(())
}

#[test]
fn a_small_board() -> Outcome {
    let small = SnakesBoard::builder(16, Overshoot::Win)
        .start(1)
        .die(Die::fair(3)?)
        .jumps([(2, 7), (8, 3), (10, 13), (14, 5)])
        .build()?;

    assert_accurate(hitting_time(&small)?, 55_891.0 / 4_326.0);
    Ok(())
}

#[cfg(feature = "files")]
#[test]
fn jumps_from_a_file() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.csv");
    std::fs::write(&path, "from,to\n2,7\n8,3\n").unwrap();
    let jumps: Vec<(usize, usize)> = boardmath::io::read_jumps(path.to_str().unwrap())?;

    assert_eq!(jumps, [(2, 7), (8, 3)]);
    Ok(())
}

#[test]
fn a_chain() -> Outcome {
    let chain = TransitionMatrix::from_triplets(2, [(0, 0, 0.5), (0, 1, 0.5), (1, 1, 1.0)])?;
    let steps: f64 = hitting_time(&chain.walk(0, [1])?)?;

    assert_eq!(steps, 2.0);
    Ok(())
}

#[test]
fn random_boards_are_sometimes_solvable() {
    // The chance that a thousand boards are all alike is below 1e-100.
    let (mut squares, mut cubes) = (0, 0);
    for _ in 0..1_000 {
        let length: Option<usize> = ArrowBoard::random(101).length();
        squares += usize::from(length.is_some());
        let length: Option<usize> = CubeBoard::random(21).length();
        cubes += usize::from(length.is_some());
    }
    assert!((1..1_000).contains(&squares) && (1..1_000).contains(&cubes));
}

#[test]
#[should_panic(expected = "sizes are odd")]
fn a_random_board_of_even_size_panics() {
    ArrowBoard::random(100);
}

#[test]
fn arrow_boards_from_text() -> Outcome {
    let board: ArrowBoard = "E SE E\nE E SW\nN E W".parse()?;
    let torus: TorusBoard = "E SE E\nE E SW\nN E W".parse()?;

    assert_eq!((board.length(), torus.length()), (Some(7), Some(4)));
    assert_eq!(board.to_string(), "→ ↘ →\n→ → ↙\n↑ → ←");
    assert_eq!(board.to_string().parse::<ArrowBoard>()?, board);
    Ok(())
}

#[test]
fn a_long_board() -> Outcome {
    let record = ArrowBoard::long(51)?;

    assert!(record.length() >= Some(937));
    Ok(())
}

#[test]
fn a_survey() -> Outcome {
    let tally = survey::<ArrowBoard>(101, 1_000_000, 42)?;
    let of_length_three: u64 = tally.count(3);

    // Nearly 3/8 · 49/96 of the boards, give or take four standard deviations.
    assert!(of_length_three.abs_diff(191_406) < 1_600, "{of_length_three}");
    assert_eq!(survey::<TorusBoard>(101, 1_000, 42)?.samples(), 1_000);
    assert_eq!(survey::<CubeBoard>(101, 1_000, 42)?.samples(), 1_000);
    Ok(())
}
