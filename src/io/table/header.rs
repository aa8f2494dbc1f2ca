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
        let counts_from = |n| (n..).zip(data).all(|(n, row)| row.cell(0).parse() == Ok(n));
        let is_numbered = self.separator.is_ascii_whitespace() && (0..2usize).any(counts_from);
        let mut headers = above.to_vec();
        for header in headers.iter_mut().filter(|row| is_numbered && row.width() + 1 == width) {
            header.record = [""].into_iter().chain(&header.record).collect();
        }
        let is_wide = |row: &Row| row.width() == width || row.width() > width && !self.is_spaced();
        headers.retain(|row| row.has_ends() || is_wide(row));
        // NumPy writes the header as a comment, which must not be mere prose.
        let least_known = if self.is_spaced() { width } else { 1 };
        let comment = data.first().and_then(|first| self.comment_above(first));
        let comment = comment.filter(|row| !row.record.as_slice().contains(' '));
        let comment = comment.filter(|row| row.width() == width && known(row) >= least_known);
        comment.into_iter().chain(headers).max_by_key(known)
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
        let ranks = self.record.iter().map(|cell| end.rank(cell));
        let mut ranked: Vec<_> =
            ranks.zip(0..).filter_map(|(rank, at)| Some((rank?, at))).collect();
        ranked.sort_unstable();
        if let [(best, a), (next, b), ..] = ranked[..]
            && best == next
        {
            let rivals = Problem::RivalColumns(self.cell(a).into(), self.cell(b).into());
            return Err(self.line.fault(rivals));
        }
        Ok(ranked.first().map(|&(_, column)| column))
    }

    pub fn has_ends(&self) -> bool {
        [End::From, End::To].iter().all(|end| self.filled().any(|cell| end.rank(cell).is_some()))
    }
}
