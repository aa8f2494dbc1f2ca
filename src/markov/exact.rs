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
//! more than once, such as `0.1 + 0.2`, cannot be recovered: use whole numbers there. A
//! weight above 2⁵³ that is long in every notation has been rounded, and is refused.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};

/// A fraction of any size, in lowest terms, from the `dashu-ratio` crate.
pub use dashu_ratio::RBig as Fraction;

use super::error::MarkovError;
use super::model::{Chain, Duration, Fate, Game, Label, Labels, Problem, Scope};
use crate::linear::modular::{MAX_EXACT_WORK, WholeRow, solve_exactly};

/// The largest whole number up to which `f64` holds them all.
const WHOLE: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A larger number that takes more bits than this to write was not typed in, but computed.
const TYPED_BITS: usize = 44;

/// The mean time until the goal is hit, or `None` if it is infinite, as the goal can be missed.
/// The [module's docs](self) have an example.
///
/// # Errors
/// If the game breaks the contract of its traits, its weights have been rounded, or the answer
/// takes over 3e9 multiplications of machine words, which is about half a minute.
pub fn hitting_time<L: Label>(game: &impl Game<L>) -> Result<Option<Fraction>, MarkovError> {
    Labels::ask(game.label_table(), read(game), |_, problem| {
        if problem.can_miss() {
            return Ok(None);
        }
        Ok(Some(mix(&problem, solve(&problem, Scope::Reached, Fate::Surely, &starts(&problem))?)?))
    })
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
pub fn hitting_times<L: Label>(
    game: &impl Game<L>,
) -> Result<L::List<Option<Fraction>>, MarkovError> {
    Labels::ask(game.label_table(), read(game), |labels, problem| {
        let states: Vec<usize> = problem.setup.places().collect();
        let times = solve(&problem, Scope::All, Fate::Surely, &states)?.into_iter().zip(states);
        let times =
            times.map(|(time, state)| (!problem.fates().of(state).can_miss()).then_some(time));
        Ok(L::list(labels, times.collect()))
    })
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
pub fn hitting_probability<L: Label>(game: &impl Game<L>) -> Result<Fraction, MarkovError> {
    Labels::ask(game.label_table(), read(game), |_, problem| {
        let states = starts(&problem);
        let chances =
            solve(&problem, Scope::Reached, Fate::Maybe, &states)?.into_iter().zip(states);
        let fates = problem.fates();
        mix(
            &problem,
            chances.map(|(chance, s)| if fates.of(s).can_miss() { chance } else { Fraction::ONE }),
        )
    })
}

fn read<L>(game: &impl Game<L>) -> Result<Problem, MarkovError> {
    let detail = game.detail();
    if detail.as_ref().map_or_else(|| game.has_rounded_weights(), Chain::has_rounded_weights) {
        return Err(MarkovError::RoundedWeights);
    }
    Problem::of_game(game)
}

fn starts(problem: &Problem) -> Vec<usize> {
    problem.starts.iter().map(|start| start.0).collect()
}

/// The time from the states that hit surely, or the chance from those that maybe do. It is 0 from
/// any other of the states `wanted`.
fn solve(
    problem: &Problem,
    scope: Scope,
    unknown: Fate,
    wanted: &[usize],
) -> Result<Vec<Fraction>, MarkovError> {
    let (rows, fates) = (problem.rows(), problem.fates());
    let unknowns = fates.components(|fate| fate == unknown).flatten().copied();
    let unknowns: Vec<u32> =
        unknowns.filter(|&state| fates.is_within(scope, state as usize)).collect();
    let weights = unknowns.iter().flat_map(|&state| rows.row(state as usize).1);
    weights.copied().try_for_each(check_not_rounded)?;
    let whole_row = |state| {
        let (targets, weights) = rows.row(state);
        let (weights, scale) = whole_numbers(weights);
        let rhs = match (unknown, problem.duration(state)) {
            (Fate::Surely, Duration::Instant) => UBig::ZERO,
            (Fate::Surely, Duration::Exponential) => scale,
            (Fate::Surely, Duration::Step) => weights.iter().sum(),
            _ => {
                let moves = targets.iter().zip(&weights);
                moves
                    .filter(|(to, _)| !fates.of(**to as usize).can_miss())
                    .map(|(_, weight)| weight)
                    .sum()
            }
        };
        WholeRow { weights, rhs }
    };
    let what = "multiplications for an exact answer";
    let solution = solve_exactly(rows, &unknowns, whole_row, wanted)
        .ok_or(MarkovError::TooLarge { what, limit: MAX_EXACT_WORK })?;
    let over =
        |numerator: UBig| Fraction::from_parts(numerator.into(), solution.denominator.clone());
    Ok(solution.numerators.into_iter().map(over).collect())
}

/// The mean of `values`, one for each start.
fn mix(
    problem: &Problem,
    values: impl IntoIterator<Item = Fraction>,
) -> Result<Fraction, MarkovError> {
    let (mut total, mut weights) = (Fraction::ZERO, Fraction::ZERO);
    for (&(_, weight), value) in problem.setup.starts.iter().zip(values) {
        check_not_rounded(weight)?;
        let (_, weight) = intended(weight);
        total += value * &weight;
        weights += weight;
    }
    Ok(total / weights)
}

fn check_not_rounded(weight: f64) -> Result<(), MarkovError> {
    if weight > WHOLE && intended(weight).0 > TYPED_BITS {
        Err(MarkovError::RoundedWeights)
    } else {
        Ok(())
    }
}

/// The weights times their least common denominator, and that.
fn whole_numbers(weights: &[f64]) -> (Vec<UBig>, UBig) {
    let fractions: Vec<Fraction> = weights.iter().map(|&weight| intended(weight).1).collect();
    let denominators = fractions.iter().map(Fraction::denominator);
    let scale = denominators.fold(UBig::ONE, |scale, next| next / (&scale).gcd(next) * scale);
    let whole =
        |weight: &Fraction| weight.numerator().unsigned_abs() * (&scale / weight.denominator());
    (fractions.iter().map(whole).collect(), scale)
}

/// The number that a positive, finite weight most likely stands for, after the bits that it takes
/// to write.
fn intended(weight: f64) -> (usize, Fraction) {
    if weight.fract() == 0.0 && weight <= WHOLE {
        return (0, Fraction::from(weight as u64));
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
    candidates.min_by_key(|(bits, _)| *bits).unwrap_or_default()
}
