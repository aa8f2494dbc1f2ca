//! Tells from the sums of a file's numbers what they are, and makes its chain.

use super::file::ChainFile;
use super::moves::{Moves, check_states};
use crate::io::error::{Fault, Problem};
use crate::io::reading::{Entries, Layout, Reading, is_near, shown_sum};
use crate::markov::TransitionMatrix;

/// The entries of one row or column.
#[derive(Clone, Copy, Default)]
struct Sum {
    off_diagonal: f64,
    diagonal: f64,
    terms: usize,
}

impl Moves {
    pub fn into_chain(self, asked: Option<Entries>) -> Result<ChainFile, Fault> {
        check_states(self.states, self.list.len() + self.zeros)?;
        let reading = Reading::of(&self, asked)?;
        let mut has_row = vec![false; self.states];
        let triplets = self.list.iter().map(|m| {
            let (from, to) = m.ends(reading.layout);
            has_row[from] = true;
            (from, to, m.entry)
        });
        let matrix = match reading.entries {
            Entries::Rates => TransitionMatrix::from_rates(self.states, triplets),
            _ => TransitionMatrix::from_weights(self.states, triplets),
        }?;
        let without_row = (0..self.states).filter(|&state| !has_row[state]).collect();
        Ok(ChainFile { names: self.names, ..ChainFile::new(matrix, reading, without_row) })
    }
}

impl Reading {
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
