//! What a file's numbers are taken for, and how nearly their sums must fit.

use std::fmt;

/// How far a sum may miss, as a share of what it should be, and still be exact. The excess lets in
/// a miss of just 1e-6 in decimal.
pub(super) const EXACT: f64 = 1e-6 + 1e-12;

/// How far a sum of rounded entries may miss.
const ROUNDED: f64 = 0.02;

/// What the numbers in a chain's file are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Entries {
    /// Each state's sum to 1: within 1e-6 or, in a matrix, as nearly as its rounding allows.
    Probabilities,
    /// Counts or other weights: a move's chance is its share of its state's total.
    Weights,
    /// Rates of a continuous-time chain. A generator's diagonal only shows which way it runs.
    Rates,
}

/// How a chain's file was read, from [`ChainFile::reading`](super::ChainFile::reading). It prints
/// in words.
///
/// ```
/// use boardmath::io::{Layout, read_chain};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("weather.csv");
/// std::fs::write(&path, "90,50\n10,50\n")?;
/// let reading = read_chain(&path)?.reading();
/// assert_eq!(reading.layout, Layout::ByColumns);
/// assert_eq!(reading.to_string(), "a matrix of probabilities by columns, in per cent");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reading {
    /// What the numbers were taken for.
    pub entries: Entries,
    /// Where the moves out of a state stand.
    pub layout: Layout,
    /// Whether each state's probabilities sum to 100.
    pub per_cent: bool,
    /// Whether sums miss by more than 1e-6, as rounding explains. Probabilities are then rescaled.
    pub rounded: bool,
    /// Whether a row or a column of totals was left out.
    pub without_totals: bool,
}

/// Where a file puts the moves out of a state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// Each on a line of its own, as in an edge list or a `.tra` file.
    List,
    /// In a row of a matrix.
    ByRows,
    /// In a column of a matrix.
    ByColumns,
}

impl Reading {
    pub(super) fn list(entries: Entries) -> Self {
        Self {
            entries,
            layout: Layout::List,
            per_cent: false,
            rounded: false,
            without_totals: false,
        }
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = match self.entries {
            Entries::Probabilities => "probabilities",
            Entries::Weights => "weights",
            Entries::Rates => "rates",
        };
        match self.layout {
            Layout::List => write!(f, "a list of {entries}"),
            Layout::ByRows => write!(f, "a matrix of {entries} by rows"),
            Layout::ByColumns => write!(f, "a matrix of {entries} by columns"),
        }?;
        let remarks = [
            (self.per_cent, "in per cent"),
            (self.rounded, "rounded"),
            (self.without_totals, "without its totals"),
        ];
        remarks.iter().filter(|(holds, _)| *holds).try_for_each(|(_, text)| write!(f, ", {text}"))
    }
}

/// Whether a sum of so many `terms` is as `expected`, if each may be off by half a `unit`.
pub(super) fn is_near(sum: f64, expected: f64, terms: usize, unit: f64) -> bool {
    let rounding = (terms as f64 * unit / 2.0).min(ROUNDED * expected) * (1.0 + 1e-9);
    (sum - expected).abs() <= rounding.max(EXACT * expected)
}

/// A sum without its last digits, which are only the rounding of the addition.
pub(super) fn shown_sum(sum: f64) -> f64 {
    format!("{:.11e}", sum + 0.0).parse().unwrap_or(sum)
}
