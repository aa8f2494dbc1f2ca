//! Answers as exact fractions.
//!
//! ```
//! use boardmath::markov::exact;
//! use boardmath::prelude::*;
//!
//! let board = SnakesBoard::builder(16, Overshoot::Win)
//!     .start(1)
//!     .die(Die::fair(3)?)
//!     .jumps([(2, 7), (8, 3), (10, 13), (14, 5)])
//!     .build()?;
//! assert_eq!(exact::hitting_time(&board)?.unwrap().to_string(), "55891/4326");
//! # Ok::<(), boardmath::Error>(())
//! ```
//!
//! # How weights are read
//! A whole number up to 2⁵³ is itself, so a fair die is exactly 1/6. Any other weight is read as
//! the number that rounds to it and is shortest to write, as a fraction, a decimal or in binary:
//! `1.0 / 3.0` is 1/3, `0.3` is 3/10 and `1e-20` is 10⁻²⁰. A weight that your own code has rounded
//! more than once, such as `0.1 + 0.2`, cannot be recovered: use whole numbers there.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};

/// A fraction of any size, in lowest terms, from the `dashu-ratio` crate.
pub use dashu_ratio::RBig as Fraction;

pub use super::solve::modular::MAX_EXACT_WORK;

use super::solve::modular::{WholeRow, solve_exactly};
use super::structure::{Fate, Structure};
use super::walk::checked_starts;
use super::{Chain, Clock, Game, MarkovError, TransitionMatrix};

/// The mean time until the goal is hit, or `None` if it is infinite, as the goal can be missed.
/// The [module's docs](self) have an example.
///
/// # Errors
/// If the game breaks the contract of its traits, or the answer takes over [`MAX_EXACT_WORK`].
pub fn hitting_time(game: &impl Game) -> Result<Option<Fraction>, MarkovError> {
    if let Some(refined) = game.refined()? {
        return hitting_time(&refined.walk(game)?);
    }
    let (matrix, structure, starts) = read_from_starts(game)?;
    if starts.iter().any(|start| structure.fate(start.0).can_miss()) {
        return Ok(None);
    }
    let states: Vec<usize> = starts.iter().map(|start| start.0).collect();
    Ok(Some(mix(&starts, solve(&matrix, &structure, Fate::Surely, &states)?)))
}

/// Like [`hitting_time`], from every state.
///
/// ```
/// use boardmath::markov::exact::{self, Fraction};
/// use boardmath::prelude::*;
///
/// let times = exact::hitting_times(&SnakesBoard::classic())?;
/// assert_eq!(times[99], Some(Fraction::from(6)));
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`hitting_time`].
pub fn hitting_times(game: &impl Game) -> Result<Vec<Option<Fraction>>, MarkovError> {
    if let Some(refined) = game.refined()? {
        let times = hitting_times(&refined.walk(game)?)?;
        return Ok(refined.own(|state| times[state].clone()).collect());
    }
    let matrix = TransitionMatrix::of(game)?;
    let states: Vec<usize> = (0..matrix.state_count()).collect();
    let structure = Structure::of_game(game, &matrix, states.iter().copied());
    let times = solve(&matrix, &structure, Fate::Surely, &states)?.into_iter().enumerate();
    Ok(times.map(|(state, time)| (!structure.fate(state).can_miss()).then_some(time)).collect())
}

/// The chance that the goal is ever hit.
///
/// ```
/// use boardmath::markov::exact;
/// use boardmath::prelude::*;
///
/// let chain = TransitionMatrix::from_triplets(3, [(0, 0, 0.3), (0, 1, 0.1), (0, 2, 0.6)])?;
/// assert_eq!(exact::hitting_probability(&chain.walk(0, [1])?)?.to_string(), "1/7");
/// # Ok::<(), boardmath::Error>(())
/// ```
///
/// # Errors
/// As [`hitting_time`].
pub fn hitting_probability(game: &impl Game) -> Result<Fraction, MarkovError> {
    if let Some(refined) = game.refined()? {
        return hitting_probability(&refined.walk(game)?);
    }
    let (matrix, structure, starts) = read_from_starts(game)?;
    let states: Vec<usize> = starts.iter().map(|start| start.0).collect();
    let chances = solve(&matrix, &structure, Fate::Maybe, &states)?.into_iter().zip(states);
    let chances = chances
        .map(|(chance, s)| if structure.fate(s).can_miss() { chance } else { Fraction::ONE });
    Ok(mix(&starts, chances))
}

type Read<'a> = (std::borrow::Cow<'a, TransitionMatrix>, Structure, Vec<(usize, f64)>);

fn read_from_starts(game: &impl Game) -> Result<Read<'_>, MarkovError> {
    let matrix = TransitionMatrix::of(game)?;
    let starts = checked_starts(game.starts(), matrix.state_count())?;
    let structure = Structure::of_game(game, &matrix, starts.iter().map(|start| start.0));
    Ok((matrix, structure, starts))
}

/// The time from the states that hit surely, or the chance from those that maybe do. It is 0 from
/// any other of the states `wanted`.
fn solve(
    matrix: &TransitionMatrix,
    structure: &Structure,
    unknown: Fate,
    wanted: &[usize],
) -> Result<Vec<Fraction>, MarkovError> {
    let unknowns: Vec<u32> =
        structure.components(|fate| fate == unknown).flatten().copied().collect();
    let whole_row = |state| {
        let (targets, weights) = matrix.row(state);
        let (weights, scale) = whole_numbers(weights);
        let load = match (unknown, matrix.clock()) {
            (Fate::Surely, _) if matrix.is_instant(state) => UBig::ZERO,
            (Fate::Surely, Clock::Rates) => scale,
            (Fate::Surely, Clock::Steps) => weights.iter().sum(),
            _ => {
                let wins = |to: &u32| !structure.fate(*to as usize).can_miss();
                targets
                    .iter()
                    .zip(&weights)
                    .filter(|(to, _)| wins(to))
                    .map(|(_, weight)| weight)
                    .sum()
            }
        };
        WholeRow { weights, load }
    };
    let solution = solve_exactly(matrix, &unknowns, whole_row, wanted)?;
    let over =
        |numerator: UBig| Fraction::from_parts(numerator.into(), solution.denominator.clone());
    Ok(solution.numerators.into_iter().map(over).collect())
}

fn mix(starts: &[(usize, f64)], values: impl IntoIterator<Item = Fraction>) -> Fraction {
    let (mut total, mut weights) = (Fraction::ZERO, Fraction::ZERO);
    for (weight, value) in starts.iter().map(|start| intended(start.1)).zip(values) {
        total += value * &weight;
        weights += weight;
    }
    total / weights
}

/// The weights times their least common denominator, and that.
fn whole_numbers(weights: &[f64]) -> (Vec<UBig>, UBig) {
    let fractions: Vec<Fraction> = weights.iter().map(|&weight| intended(weight)).collect();
    let denominators = fractions.iter().map(Fraction::denominator);
    let scale = denominators.fold(UBig::ONE, |scale, next| next / (&scale).gcd(next) * scale);
    let whole =
        |weight: &Fraction| weight.numerator().unsigned_abs() * (&scale / weight.denominator());
    (fractions.iter().map(whole).collect(), scale)
}

/// The number that a positive, finite weight most likely stands for.
fn intended(weight: f64) -> Fraction {
    if weight.fract() == 0.0 && weight <= 2f64.powi(53) {
        return Fraction::from(weight as u64);
    }
    let binary = Fraction::try_from(weight).ok().map(|fraction| {
        let digits = fraction.numerator().unsigned_abs();
        (digits.bit_len() - digits.trailing_zeros().unwrap_or(0), fraction)
    });
    let text = format!("{weight:e}");
    let digits = text.bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count();
    let decimal =
        Fraction::from_str_decimal(&text).ok().map(|fraction| (digits * 10 / 3, fraction));
    let simplest = Fraction::simplest_from_f64(weight).map(|fraction| {
        (fraction.numerator().bit_len() + fraction.denominator().bit_len(), fraction)
    });
    let candidates = [simplest, decimal, binary].into_iter().flatten();
    candidates.min_by_key(|(bits, _)| *bits).map_or(Fraction::ZERO, |(_, fraction)| fraction)
}
