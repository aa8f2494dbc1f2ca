//! Reproduces "Board games, random boards and long boards", each claim beside its measured value,
//! then goes on to the answers that the guide gives to its questions.
//!
//! Run it with `cargo run --release --example paper`.

use boardmath::Error;
use boardmath::arrow::{Geometry, Plane, classes_of_size_three};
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
    rate()?;
    classes()?;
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

fn rate() -> Result<(), Error> {
    println!("\nThe gap from the solvable share to 3/8 falls like (5/8)^n (section 3.1.2)");
    println!("{:>6}{:>17}{:>12}{:>8}", "size", "proved at least", "measured", "ratio");
    let starts_in_vain = |board: &ArrowBoard| board.moves([0, 0]).len() > 0 && !board.is_solvable();
    for size in [5, 9, 13, 17, 21] {
        let least = 3.0 / 8.0 - theory::solvable_bounds(size)?.end();
        let gap = with_progress(Survey::uniform::<ArrowBoard>(size, SEED)?, |survey| {
            survey.estimate(0..10_000_000, starts_in_vain)
        })?;
        println!("{size:>6}{least:>17.2e}{:>12.2e}{:>8.1}", gap.value, gap.value / least);
    }
    Ok(())
}

fn classes() -> Result<(), Error> {
    println!("\nBoards up to isomorphism (Question 17)");
    let formula = 10f64.powf(theory::asymptotic_classes_log10(3)?);
    let counted = classes_of_size_three::<Plane>().isomorphism_classes;
    println!("  size   3: the asymptotic formula gives {formula:.0}, and there are {counted}");
    for size in [11, 101] {
        println!("  size {size:>3}: it gives 10^{:.1}", theory::asymptotic_classes_log10(size)?);
    }
    Ok(())
}

fn strong_connection() -> Result<(), Error> {
    fn share<B: RandomBoard>(size: usize, samples: u64) -> Result<Estimate, Error> {
        Ok(with_progress(Survey::uniform::<B>(size, SEED)?, |survey| {
            survey.estimate(0..samples, |board| board.is_strongly_connected())
        })?)
    }
    println!("\nBoards on which every cell reaches every cell (section 6.2)");
    for size in [3, 5] {
        let most = *theory::connected_bounds(size)?.end();
        let share = share::<ArrowBoard>(size, 2_000_000)?;
        println!("  plane, size {size:>3}: proved at most {most:.6}, measured {share:.6}");
    }
    for (size, samples) in [(5, 20_000), (11, 20_000), (21, 20_000), (451, 100)] {
        let least = *theory::torus_connected_bounds(size)?.start();
        let share = share::<TorusBoard>(size, samples)?;
        println!("  torus, size {size:>3}: proved at least {least:.4}, measured {share:.4}");
    }
    Ok(())
}

fn longest_boards() -> Result<(), Error> {
    let length = |found: Option<usize>| found.expect("long boards are solvable");
    println!("\nLong boards in the plane (Example 8 has 3n, and Conjecture 9 expects O(n))");
    println!("The greatest length is o(n^2), and passes n^1.51 at sizes far beyond these.");
    println!("{:>6}{:>8}{:>17}{:>12}{:>8}", "size", "3n", "proved at least", "staircases", "found");
    for size in [5, 9, 21, 51, 101, 1001, 2001] {
        let least = *theory::longest_bounds(size)?.start();
        let family = length(ArrowBoard::staircases(size)?.length());
        let found = length(ArrowBoard::long(size)?.length());
        println!("{size:>6}{:>8}{least:>17}{family:>12}{found:>8}", 3 * size);
    }
    println!("\nThe longest boards on the torus (Proposition 18)");
    println!("{:>6}{:>8}{:>8}{:>10}{:>8}", "size", "2n - 1", "4n", "greatest", "built");
    for size in [3, 5, 11, 101, 1001] {
        let (least, most) = theory::torus_longest_bounds(size)?.into_inner();
        let greatest = theory::torus_longest(size)?;
        let built = length(TorusBoard::longest(size)?.length());
        println!("{size:>6}{least:>8}{most:>8}{greatest:>10}{built:>8}");
    }
    println!("\nLong cubes (section 6.5)");
    println!("{:>6}{:>8}{:>8}", "size", "cells", "found");
    for size in [3usize, 5, 7, 11, 15] {
        println!("{size:>6}{:>8}{:>8}", size.pow(3), length(CubeBoard::long(size)?.length()));
    }
    let record = ArrowBoard::long(7)?;
    println!("\nA longest board of size 7, with length {}:\n{record}", length(record.length()));
    Ok(())
}
