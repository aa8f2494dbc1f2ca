//! How a file's numbers are read, and how their sums show it.

use std::fmt;

use super::Entries;
use super::moves::Moves;
use crate::io::error::{Fault, Problem};

/// How far a sum may miss, as a share of what it should be, and still be exact. The excess lets in
/// a miss of just 1e-6 in decimal.
pub(in crate::io) const EXACT: f64 = 1e-6 + 1e-12;

/// How far a sum of rounded entries may miss.
const ROUNDED: f64 = 0.02;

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
pub(in crate::io) fn shown_sum(sum: f64) -> f64 {
    format!("{:.11e}", sum + 0.0).parse().unwrap_or(sum)
}

/// The entries of one row or column.
#[derive(Clone, Copy, Default)]
struct Sum {
    off_diagonal: f64,
    diagonal: f64,
    terms: usize,
}

impl Reading {
    pub(in crate::io) fn list(entries: Entries) -> Self {
        Self {
            entries,
            layout: Layout::List,
            per_cent: false,
            rounded: false,
            without_totals: false,
        }
    }

    /// The first reading that the sums fit: exact before rounded, and then in order of layout.
    pub(super) fn of(moves: &Moves, asked: Option<Entries>) -> Result<Self, Fault> {
        let is_generator = moves.layout != Some(Layout::List) && moves.has_negative_diagonal();
        let implied = if is_generator { Entries::Rates } else { Entries::Probabilities };
        let entries = asked.or(moves.entries).unwrap_or(implied);
        moves.check_signs(entries)?;

        let layouts: &[Layout] = match moves.layout {
            Some(Layout::List) => &[Layout::List],
            Some(Layout::ByRows) => &[Layout::ByRows],
            // A corner that says "to" may be meant for the headings beside it.
            Some(Layout::ByColumns) => &[Layout::ByColumns, Layout::ByRows],
            None => &[Layout::ByRows, Layout::ByColumns],
        };
        let (layout, without_totals) = (layouts[0], moves.had_totals);
        let plain = Self { layout, without_totals, ..Self::list(entries) };
        if entries == Entries::Weights || entries == Entries::Rates && !is_generator {
            return Ok(plain);
        }

        let mut misses = Vec::new();
        for rounded in [false, true] {
            for &layout in layouts {
                let sums = sums(moves, layout);
                for per_cent in [false, true] {
                    let reading = Self { layout, per_cent, rounded, ..plain };
                    if per_cent && entries == Entries::Rates
                        || layout == Layout::List && reading != plain
                    {
                        continue;
                    }
                    match Miss::of(reading, &sums, moves.digits.unit()) {
                        None => return Ok(reading),
                        Some(miss) => misses.push(miss),
                    }
                }
            }
        }
        // The fault is told of the reading that most states fit, if half of them fit any.
        misses.retain(|miss| miss.reading.rounded || miss.reading.layout == Layout::List);
        let close = misses.iter().filter(|miss| miss.share <= 0.5);
        let nearest = close.min_by(|a, b| a.share.total_cmp(&b.share)).unwrap_or(&misses[0]);
        match asked {
            Some(Entries::Rates) => Ok(Self { rounded: false, ..nearest.reading }),
            _ => Err(nearest.fault(moves)),
        }
    }
}

fn sums(moves: &Moves, layout: Layout) -> Vec<Sum> {
    let mut sums = vec![Sum::default(); moves.states];
    for m in &moves.list {
        let (from, to) = m.ends(layout);
        let sum = &mut sums[from];
        *(if from == to { &mut sum.diagonal } else { &mut sum.off_diagonal }) += m.entry;
        sum.terms += 1;
    }
    sums
}

/// The first state whose sum does not fit a reading.
struct Miss {
    reading: Reading,
    state: usize,
    sum: f64,
    /// The share of the states with entries that do not fit.
    share: f64,
}

impl Miss {
    fn of(reading: Reading, sums: &[Sum], unit: f64) -> Option<Self> {
        let unit = if reading.rounded { unit } else { 0.0 };
        let fits = |&Sum { off_diagonal, diagonal, terms }: &Sum| match reading.entries {
            Entries::Rates => is_near(off_diagonal, -diagonal, terms, unit),
            _ => is_near(off_diagonal + diagonal, Self::expected(reading), terms, unit),
        };
        let filled = || sums.iter().enumerate().filter(|(_, sum)| sum.terms > 0);
        let mut misfits = filled().filter(|(_, sum)| !fits(sum));
        let (state, first) = misfits.next()?;
        let share = (1 + misfits.count()) as f64 / filled().count() as f64;
        Some(Self { reading, state, sum: first.off_diagonal + first.diagonal, share })
    }

    fn expected(reading: Reading) -> f64 {
        match reading.entries {
            Entries::Rates => 0.0,
            _ if reading.per_cent => 100.0,
            _ => 1.0,
        }
    }

    fn fault(&self, moves: &Moves) -> Fault {
        let (state, expected) = (moves.name(self.state), Self::expected(self.reading));
        let sum = shown_sum(self.sum);
        if self.reading.layout == Layout::ByColumns {
            return Problem::Misfit { axis: "column", state, sum, expected }.into();
        }
        let line = moves.list.iter().find(|m| m.from as usize == self.state).map(|m| m.line);
        let problem = match expected {
            1.0 => Problem::RowSum { state, sum },
            _ => Problem::Misfit { axis: "row", state, sum, expected },
        };
        Fault { line, problem }
    }
}
