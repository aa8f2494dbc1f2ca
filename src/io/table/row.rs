//! One row of a table.

use csv::StringRecord;

use crate::io::error::{Fault, Problem};
use crate::io::line::Line;
use crate::io::number::{is_failed_formula, is_number};

/// The cells of one row, without the spaces around them.
#[derive(Debug, Clone, Default)]
pub(in crate::io) struct Row<'a> {
    /// The line on which it starts.
    pub line: Line<'a>,
    pub record: StringRecord,
}

impl Row<'_> {
    #[inline]
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.record.iter().filter(|cell| !cell.is_empty())
    }

    /// The cell in a column, which is empty past the row's end.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.record.get(column).unwrap_or_default()
    }

    /// How many columns there are up to the last filled one.
    pub fn width(&self) -> usize {
        self.record.len() - self.record.iter().rev().take_while(|cell| cell.is_empty()).count()
    }

    /// Whether so many `cells` are filled, with a number among them.
    pub fn is_data(&self, cells: usize) -> bool {
        self.filled().count() >= cells && self.filled().any(is_number)
    }

    /// Whether the row can be passed over above a table, being no spoiled row of numbers.
    pub fn is_title(&self) -> bool {
        let is_figure = |cell: &str| cell.starts_with(char::is_numeric) || is_number(cell);
        !self.filled().take(2).any(|cell| is_figure(cell) || is_failed_formula(cell))
    }

    /// Refuses a row that is wider than its header, as a stray separator makes it.
    #[inline]
    pub fn check_width(&self, expected: usize) -> Result<(), Fault> {
        if self.record.len() <= expected || self.width() <= expected {
            return Ok(());
        }
        Err(self.line.fault(Problem::WrongCount { what: "cells", expected, found: self.width() }))
    }
}
