//! Reproduces "Board games, random boards and long boards", each claim beside its measured value,
//! then goes on to the torus, the cube and the longest boards.
//!
//! Run it with `cargo run --release --example paper`.

use boardmath::Error;
use boardmath::arrow::Geometry;
use boardmath::prelude::*;
use boardmath::sampling::theory::{self, Limit};
use boardmath::sampling::{Estimate, Survey, Tally, census};
use indicatif::ProgressBar;

const SEED: u64 = 42;
const HUGE: usize = 1_000_001;

fn main() -> Result<(), Error> {
    println!("Intervals are 95% ones, so about one in twenty misses a true claim.");
    println!(
        "z is the gap to the claim in standard errors: past 4 either way, the claim is wrong."
    );
    growing_boards()?;

    let plane = run::<ArrowBoard>(HUGE, 50_000_000)?;
    compare("The plane (Proposition 4, Lemma 5, Theorem 7)", &plane, theory::flat_limit(2)?);
    claim("abstract: solvable", "1/3", 1.0 / 3.0, Some(plane.solvable_share()));
    let torus = run::<TorusBoard>(HUGE, 20_000_000)?;
    compare("The torus (open in the paper)", &torus, theory::torus_limit());
    let cube = run::<CubeBoard>(HUGE, 5_000_000)?;
    compare("The cube (open in the paper)", &cube, theory::flat_limit(3)?);

    exact_counts()?;
    strong_connection()?;
    longest_boards()
}

/// Runs `work` on a survey that drives a progress bar.
fn with_progress<G: Geometry, T>(survey: Survey<G>, work: impl FnOnce(&Survey<G>) -> T) -> T {
    let bar = ProgressBar::no_length();
    let shown = bar.clone();
    let result = work(&survey.on_progress(move |progress| {
        shown.set_length(progress.total);
        shown.set_position(progress.done);
    }));
    bar.finish_and_clear();
    result
}

fn run<B: RandomBoard>(size: usize, samples: u64) -> Result<Tally, Error> {
    Ok(with_progress(Survey::uniform::<B>(size, SEED)?, |survey| survey.run(0..samples))?)
}

fn shown(estimate: Option<Estimate>) -> String {
    estimate.map_or_else(|| "none seen".into(), |estimate| format!("{estimate:.4}"))
}

fn growing_boards() -> Result<(), Error> {
    println!("\nAs boards grow, the solvable share tends to 0.3750 and the mean length to 2.1771");
    println!("{:>6}  {:>15}  {:<25}mean length", "size", "proved at least", "solvable");
    for size in [3, 5, 7, 11, 21, 51, 101, 1001] {
        let tally = run::<ArrowBoard>(size, 5_000_000)?;
        let least = *theory::solvable_bounds(size)?.start();
        let (share, mean) = (shown(Some(tally.solvable_share())), shown(tally.mean_length()));
        println!("{size:>6}  {least:>15.4}  {share:<25}{mean}");
    }
    Ok(())
}

fn compare(title: &str, tally: &Tally, limit: Limit) {
    println!("\n{title}: {} boards of size {}", tally.samples(), tally.size());
    let rows = [
        ("solvable", limit.solvable, Some(tally.solvable_share())),
        ("  of those, length 1", limit.lengths[0], tally.share_of_solvable(1)),
        ("  of those, length 2", limit.lengths[1], tally.share_of_solvable(2)),
        ("  of those, length 3", limit.lengths[2], tally.share_of_solvable(3)),
        ("mean length", limit.mean_length, tally.mean_length()),
    ];
    for (what, fraction, estimate) in rows {
        claim(what, &fraction.to_string(), fraction.to_f64(), estimate);
    }
}

fn claim(what: &str, written: &str, value: f64, estimate: Option<Estimate>) {
    print!("  {what:<21}{written:>10} = {value:.4}   measured {}", shown(estimate));
    match estimate {
        Some(estimate) => {
            let standard_error = estimate.margin() / 1.96;
            println!("  z = {:+.1}", (estimate.value - value) / standard_error);
        }
        None => println!(),
    }
}

fn exact_counts() -> Result<(), Error> {
    println!("\nEvery board of size 3 and 5 (Lemma 5)");
    for size in [3, 5] {
        let all = census::<ArrowBoard>(size)?;
        let (share, mean) = (all.solvable_share(), all.mean_length());
        println!("  size {size}: {share:.6} are solvable, with a mean length of {mean:.6}");
        let claims = [theory::length_one_count(size)?, theory::length_two_count(size)?];
        for (length, claimed) in (1..).zip(claims) {
            let counted = all.count(length);
            let verdict = if claimed.to_u128() == Some(counted) { "equal" } else { "different" };
            println!("    length {length}: claimed {claimed:<8} counted {counted:<23} {verdict}");
        }
    }
    Ok(())
}

fn strong_connection() -> Result<(), Error> {
    println!("\nTorus boards on which every cell reaches every cell (section 6.2)");
    for size in [5, 11, 21] {
        let share = with_progress(Survey::uniform::<TorusBoard>(size, SEED)?, |survey| {
            survey.estimate(0..20_000, |board| board.is_strongly_connected())
        })?;
        println!("  size {size:>2}: {share:.4}");
    }
    Ok(())
}

fn longest_boards() -> Result<(), Error> {
    let length = |found: Option<usize>| found.expect("long boards are solvable");
    println!(
        "\nLong boards in the plane (Example 8 has 3n, and Conjecture 9 expects no more than O(n))"
    );
    println!("{:>6}{:>8}{:>8}{:>12}", "size", "3n", "found", "found / n");
    for size in [5, 7, 9, 11, 21, 51, 101] {
        let found = length(ArrowBoard::long(size)?.length());
        println!("{size:>6}{:>8}{found:>8}{:>12.1}", 3 * size, found as f64 / size as f64);
    }
    println!("\nLong boards on the torus (Proposition 18)");
    println!("{:>6}{:>8}{:>8}{:>12}", "size", "2n - 1", "found", "4n");
    for size in [5, 11, 21, 31] {
        let (least, most) = theory::torus_longest_bounds(size)?.into_inner();
        println!("{size:>6}{least:>8}{:>8}{most:>12}", length(TorusBoard::long(size)?.length()));
    }
    let record = ArrowBoard::long(7)?;
    println!("\nA longest board of size 7, with length {}:\n{record}", length(record.length()));
    Ok(())
}
