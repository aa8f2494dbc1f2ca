//! One row of a table, and what its cells mean.

use csv::StringRecord;

use crate::io::error::{Fault, Problem};
use crate::io::number;

/// The cells of one row, without the spaces around them.
#[derive(Debug, Clone)]
pub(in crate::io) struct Row {
    /// Counted from 1.
    pub line: usize,
    pub(super) record: StringRecord,
    pub(super) separator: char,
    pub(super) thousands: Option<char>,
}

impl Row {
    /// Every cell in its column. A run of spaces is one separator.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(trimmed).filter(|cell| self.separator != ' ' || !cell.is_empty())
    }

    /// The cells that hold something.
    #[inline]
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(trimmed).filter(|cell| !cell.is_empty())
    }

    /// The row's words, whatever parts them.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.record.iter().flat_map(str::split_whitespace)
    }

    /// The cell in a column, which is empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells().nth(column).unwrap_or_default()
    }

    /// How many columns there are up to the last filled one.
    pub fn width(&self) -> usize {
        let filled = self.cells().enumerate().filter(|(_, cell)| !cell.is_empty());
        filled.last().map_or(0, |(column, _)| column + 1)
    }

    /// A comment or a code fence. A spreadsheet's `#REF!` beside a number is neither.
    #[inline]
    pub fn is_remark(&self) -> bool {
        let after_mark = self.record.as_slice().trim_start().strip_prefix(['#', '%', '`']);
        after_mark.is_some_and(|_| {
            self.words().next().is_some_and(|mark| mark.len() == 1)
                || !self.filled().any(number::is_number)
        })
    }

    /// Whether the row can be passed over above a table, being no mistyped row of numbers.
    pub fn is_title(&self) -> bool {
        let starts_with_digit = |cell: &str| cell.starts_with(char::is_numeric);
        self.is_remark()
            || !self.filled().take(2).any(|cell| starts_with_digit(cell) || number::is_number(cell))
    }

    /// The row as a header. NumPy puts a `#` before one, so a remark may be a header too, if it has
    /// just the `bare_width` columns that the format needs.
    pub fn as_header(&self, bare_width: usize) -> Option<Self> {
        let mut cells = self.cells();
        let first = cells.next().map(|cell| cell.trim_start_matches('#'));
        let header = Self { record: first.into_iter().chain(cells).collect(), ..*self };
        let heads_row_numbers = self.separator != ' ' && self.cell(0) == "#";
        (!self.is_remark() || heads_row_numbers || header.width() == bare_width).then_some(header)
    }

    /// The column headed by one of `names`, in any case: alone, or else as in "From cell".
    pub fn column(&self, names: &[&str]) -> Result<Option<usize>, Fault> {
        let is_named = |text: &str| names.iter().any(|name| name.eq_ignore_ascii_case(text));
        let by_first_word = |cell: &str| cell.split([' ', '_', '(']).next().is_some_and(is_named);
        for matches in [&is_named as &dyn Fn(&str) -> bool, &by_first_word] {
            let mut columns = self.cells().enumerate().filter(|(_, cell)| matches(cell));
            match (columns.next(), columns.next()) {
                (Some((column, _)), None) => return Ok(Some(column)),
                (_, Some((_, cell))) => return Err(self.fault(Problem::RepeatedName(cell.into()))),
                (None, None) => {}
            }
        }
        Ok(None)
    }

    /// Refuses a row that is wider than its header, as a stray separator makes it.
    pub fn check_width(&self, expected: usize) -> Result<(), Fault> {
        if self.record.len() <= expected || self.width() <= expected {
            return Ok(());
        }
        Err(self.fault(Problem::WrongCount { what: "cells", expected, found: self.width() }))
    }

    #[inline]
    pub fn real(&self, cell: &str) -> Result<f64, Fault> {
        number::real(cell, self.thousands).map_err(|problem| self.fault(problem))
    }

    #[inline]
    pub fn whole(&self, cell: &str) -> Result<usize, Fault> {
        number::whole(cell).map_err(|problem| self.fault(problem))
    }

    pub fn fault(&self, problem: Problem) -> Fault {
        problem.on_line(self.line)
    }

    /// The fault of a row that is, as a whole, not what belongs here.
    pub fn is_not(&self, expected: &'static str) -> Fault {
        let found = self.cells().collect::<Vec<_>>().join(&self.separator.to_string());
        self.fault(Problem::unexpected(expected, &found))
    }
}

#[inline]
fn trimmed(cell: &str) -> &str {
    // Nearly every cell is bare, and this is far quicker to see.
    let is_bare = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    let bytes = cell.as_bytes();
    if is_bare(bytes.first()) && is_bare(bytes.last()) { cell } else { cell.trim() }
}
