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

/// Whether a cell holds something other than a number.
pub(super) fn is_text(cell: &str) -> bool {
    !cell.is_empty() && !is_number(cell)
}

/// Whether a cell holds a spreadsheet's error, such as `#N/A`, `#REF!` or `#NAME?`.
#[inline]
pub(super) fn is_failed_formula(cell: &str) -> bool {
    cell.starts_with('#') && (cell.ends_with(['!', '?']) || ["#N/A", "#NV"].contains(&cell))
}

/// The finest digit that a table's numbers show.
#[derive(Clone, Copy)]
pub(super) struct Digits {
    /// The most decimals that a short number is written with.
    decimals: i32,
    /// The power of ten that makes every long number whole.
    scale: f64,
}

impl Default for Digits {
    fn default() -> Self {
        Self { decimals: 0, scale: 1.0 }
    }
}

impl Digits {
    #[inline]
    pub fn note(&mut self, text: &str, value: f64) {
        // NumPy writes 0.333 as 3.330000000000000182e-01, so a long number goes by its value.
        if text.len() > 16 {
            let is_whole = |value: f64| {
                value >= 1e14 || ((value + 0.5) as i64 as f64 - value).abs() <= 1e-14 * value
            };
            while value != 0.0 && !is_whole(value.abs() * self.scale) {
                self.scale *= 10.0;
            }
            return;
        }
        let (mut decimals, mut is_past_point) = (0i32, false);
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                b'0'..=b'9' => decimals += i32::from(is_past_point),
                b'.' | b',' => is_past_point = true,
                b'%' => decimals += 2,
                // Nobody rounds to a fraction.
                b'/' => self.decimals = i32::MAX,
                b'e' | b'E' => {
                    decimals = decimals.saturating_sub(text[at + 1..].parse().unwrap_or(0));
                    break;
                }
                _ => {}
            }
        }
        self.decimals = self.decimals.max(decimals);
    }

    /// One unit of that digit.
    pub fn unit(&self) -> f64 {
        0.1f64.powi(self.decimals).min(self.scale.recip())
    }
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
    let part = |text: &str| plain(&text.trim().replacen(',', ".", 1).replace('−', "-"));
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
