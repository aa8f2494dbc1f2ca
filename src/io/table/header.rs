//! The header of a list of jumps or moves, and what its headings mean.

use super::{Row, Table};
use crate::io::error::{Fault, Problem};
use crate::io::heading::{End, Heading};
use crate::io::line::lines;

impl<'a> Table<'a> {
    /// Of the rows above the data that could head it, the one with most headings that are known.
    pub fn header(&self, is_data: impl Fn(&Row) -> bool) -> Option<Row<'a>> {
        let (above, data) = self.top.split_at(self.top.iter().take_while(|r| !is_data(r)).count());
        let width = data.first().map_or(0, Row::width);
        let known = |row: &Row| row.filled().filter_map(Heading::of).count();
        // R and pandas print row numbers with no heading above them.
        let is_numbered = self.separator.is_ascii_whitespace()
            && data.iter().zip(&data[data.len().min(1)..]).all(|(row, next)| {
                row.cell(0).parse().is_ok_and(|at: u32| next.cell(0).parse() == Ok(at as u64 + 1))
            })
            && data.first().is_some_and(|row| ["0", "1"].contains(&row.cell(0)));
        let mut headers = above.to_vec();
        for header in headers.iter_mut().filter(|row| is_numbered && row.width() + 1 == width) {
            header.record = [""].into_iter().chain(&header.record).collect();
        }
        let is_wide = |row: &Row| row.width() == width || row.width() > width && !self.is_spaced();
        headers.retain(|row| row.has_ends() || is_wide(row));
        // NumPy writes the header as a comment, which must not be mere prose.
        let is_prose = |row: &Row| {
            row.filled().any(|cell| cell.contains(' ')) || self.is_spaced() && known(row) < width
        };
        let comment = data.first().and_then(|first| self.comment_above(first));
        headers
            .extend(comment.filter(|row| row.width() == width && known(row) > 0 && !is_prose(row)));
        headers.into_iter().max_by_key(known)
    }

    fn comment_above(&self, row: &Row) -> Option<Row<'a>> {
        let line = lines(self.text).take_while(|line| line.number < row.line.number).last()?;
        let text = line.text.strip_prefix('#').filter(|_| line.is_comment())?;
        Self::sample(text, self.separator).0.top.pop().map(|row| Row { line, ..row })
    }
}

impl Row<'_> {
    /// The column that is headed most plainly as an `end`.
    pub fn column(&self, end: End) -> Result<Option<usize>, Fault> {
        let ranked =
            self.record.iter().enumerate().filter_map(|(at, cell)| Some((end.rank(cell)?, at)));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        match ranked[..] {
            [(best, a), (next, b), ..] if best == next => Err(self
                .line
                .fault(Problem::RivalColumns(self.cell(a).into(), self.cell(b).into()))),
            _ => Ok(ranked.first().map(|&(_, column)| column)),
        }
    }

    pub fn has_ends(&self) -> bool {
        [End::From, End::To].iter().all(|end| self.filled().any(|cell| end.rank(cell).is_some()))
    }
}
