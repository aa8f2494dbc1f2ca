//! Numbers as people and spreadsheets write them.

use super::error::Problem;

/// A finite number: `0.25`, `.25`, `2.5e-1`, `1/4`, `25%` or, with a decimal comma, `0,25`.
///
/// A number such as `1,250` is refused if its mark is the table's possible `thousands` mark.
#[inline]
pub(super) fn real(text: &str, thousands: Option<char>) -> Result<f64, Problem> {
    if thousands.is_some_and(|mark| is_grouped(text, mark)) {
        return Err(Problem::AmbiguousNumber(text.to_owned()));
    }
    plain(text)
        .or_else(|| spelled(text))
        .ok_or_else(|| Problem::unexpected("a finite number", text))
}

/// A whole number of at least 0, also as `12.0` or `1.2E+01`.
#[inline]
pub(super) fn whole(text: &str) -> Result<usize, Problem> {
    /// Beyond this, `f64` skips whole numbers.
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

    if let Ok(value) = text.parse() {
        return Ok(value);
    }
    if is_grouped(text, '.') || is_grouped(text, ',') {
        return Err(Problem::AmbiguousNumber(text.to_owned()));
    }
    plain(text)
        .filter(|value| value.fract() == 0.0 && (0.0..EXACT).contains(value))
        .and_then(|value| usize::try_from(value as u64).ok())
        .ok_or_else(|| Problem::unexpected("a whole number of at least 0", text))
}

pub(super) fn is_number(text: &str) -> bool {
    plain(text).or_else(|| spelled(text)).is_some()
}

#[inline]
fn plain(text: &str) -> Option<f64> {
    let value: f64 = text.parse().ok()?;
    // Read as 0, a number like 1e-400 would take a move out of a chain.
    let mut digits = text.bytes().take_while(|byte| !byte.eq_ignore_ascii_case(&b'e'));
    let underflows = value == 0.0 && digits.any(|digit| matches!(digit, b'1'..=b'9'));
    (value.is_finite() && !underflows).then_some(value)
}

fn spelled(text: &str) -> Option<f64> {
    let part = |text: &str| plain(&text.trim().replacen(',', ".", 1));
    let (numerator, denominator) = match (text.split_once('/'), text.strip_suffix('%')) {
        (Some((above, below)), _) => (part(above)?, part(below)?),
        (None, Some(percent)) => (part(percent)?, 100.0),
        (None, None) => return part(text),
    };
    let value = numerator / denominator;
    (value.is_finite() && (value != 0.0 || numerator == 0.0)).then_some(value)
}

/// Whether `mark` may part the thousands of `text`.
#[inline]
fn is_grouped(text: &str, mark: char) -> bool {
    let [thousands @ .., found, hundreds, tens, units] = text.as_bytes() else { return false };
    char::from(*found) == mark
        && matches!(thousands, [b'1'..=b'9', rest @ ..] if rest.len() <= 2)
        && thousands.iter().chain([hundreds, tens, units]).all(u8::is_ascii_digit)
}
