//! The kinds of array in a UMB archive. Every number is little-endian.

use serde::Deserialize;

use super::archive::Member;
use crate::io::checker::annotations::{Marked, Offsets};
use crate::io::error::Problem;

/// The type of an array's items.
#[derive(Deserialize)]
pub(super) struct Type {
    #[serde(rename = "type")]
    name: String,
    #[serde(rename = "size")]
    bits: Option<u32>,
}

impl Type {
    pub fn is_interval(&self) -> bool {
        self.name.ends_with("-interval")
    }

    fn is_not(&self, expected: &'static str) -> Problem {
        let size = self.bits.map_or(String::new(), |bits| format!(" of {bits} bits"));
        Problem::unexpected(expected, &format!("{}{size}", self.name))
    }

    pub fn check_bool(&self) -> Result<(), Problem> {
        match (self.name.as_str(), self.bits) {
            ("bool", None | Some(1)) => Ok(()),
            _ => Err(self.is_not("the type bool")),
        }
    }
}

impl Member<'_> {
    pub fn reals(self, count: usize, of_type: Option<&Type>) -> Result<Vec<f64>, Problem> {
        let of_type = of_type.ok_or(Problem::unexpected("its type in index.json", ""))?;
        match (of_type.name.as_str(), of_type.bits) {
            ("double", None | Some(64)) => self.items(count, 8, |item| f64::from_bits(word(item))),
            ("rational", None) => self.items(count, 16, rational),
            ("rational", Some(bits @ 1..)) if bits % 128 == 0 => {
                self.items(count, bits as usize / 8, rational)
            }
            _ => Err(of_type.is_not("the type double or rational")),
        }
    }

    /// Whole numbers of `WIDTH` bytes, each the number of one of `limit` things.
    pub fn numbers<const WIDTH: usize>(
        self,
        count: usize,
        limit: usize,
    ) -> Result<Vec<u32>, Problem> {
        let numbers = self.items(count, WIDTH, |item| word(item).min(u32::MAX.into()) as u32)?;
        match numbers.iter().position(|&number| number as usize >= limit) {
            Some(place) => Err(Problem::Invalid(format!(
                "entry {place} is out of range: the index allows numbers below {limit}"
            ))),
            None => Ok(numbers),
        }
    }

    /// How `count` items divide some `parts` among them.
    pub fn offsets(self, count: usize, parts: Option<usize>) -> Result<Offsets, Problem> {
        let limit = parts.map_or(u32::MAX as usize, |parts| parts + 1);
        let offsets = self.numbers::<8>(count + 1, limit)?;
        let fall = offsets.windows(2).position(|pair| pair[0] > pair[1]).map(|before| before + 1);
        if let Some(place) = (offsets[0] != 0).then_some(0).or(fall) {
            let rule = "offsets start at 0 and never fall";
            return Err(Problem::Invalid(format!("entry {place} is out of order: {rule}")));
        }
        let end = offsets[count] as usize;
        Problem::unless_equal("as the last offset", parts.unwrap_or(end), end)?;
        Ok(Offsets(offsets))
    }

    /// A bit for each state.
    pub fn marked(self, states: usize) -> Result<Marked, Problem> {
        let words = self.items(states.div_ceil(64), 8, word)?;
        match words.get(states / 64).map_or(0, |last| last >> (states % 64)) {
            0 => Ok(Marked::Bits(words)),
            beyond => {
                let state = states + beyond.trailing_zeros() as usize;
                Err(Problem::NoSuchState { state, states, first: 0 })
            }
        }
    }
}

/// The number in at most eight bytes.
#[inline(always)]
fn word(bytes: &[u8]) -> u64 {
    let mut all = [0; 8];
    all[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(all)
}

/// A signed numerator and an unsigned denominator of equal length. It is NaN if it is too small for
/// `f64`, since a 0 would take a move out of the model.
fn rational(bytes: &[u8]) -> f64 {
    let (above, below) = bytes.split_at(bytes.len() / 2);
    let is_negative = above.last().is_some_and(|&top| top >= 0x80);
    let ((above, up), (below, down)) = (magnitude(above, is_negative), magnitude(below, false));
    match libm::scalbn(above / below, up - down) {
        0.0 if above != 0.0 => f64::NAN,
        size if is_negative => -size,
        size => size,
    }
}

/// The absolute value of a whole number in two's complement, as a factor and a power of 2.
fn magnitude(bytes: &[u8], is_negative: bool) -> (f64, i32) {
    let padding = if is_negative { 0xff } else { 0 };
    let used = bytes.iter().rposition(|&byte| byte != padding).map_or(0, |top| top + 1);
    let dropped = used.saturating_sub(15);
    let bytes = bytes[dropped..used].iter().rev();
    let leading = bytes.fold(0, |leading, &byte| leading << 8 | u128::from(byte ^ padding));
    ((leading + u128::from(is_negative)) as f64, 8 * dropped as i32)
}
