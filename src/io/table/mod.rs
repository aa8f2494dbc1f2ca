//! Rows and cells, as spreadsheets and people write them.

mod header;
mod row;

use csv_core::ReadFieldResult;

use super::error::{Fault, Problem};
use super::line::Line;

pub(super) use row::Row;

/// Text whose cells are parted by tabs, semicolons, commas or spaces.
pub(super) struct Table<'a> {
    pub text: &'a str,
    pub separator: u8,
    /// The first rows, from which the layout is told.
    pub top: Vec<Row<'a>>,
}

impl<'a> Table<'a> {
    /// The separator is the mark that fits the header and most rows under it, or else a space.
    pub fn new(text: &'a str) -> Result<Self, Fault> {
        // Of equals the first wins: among tabs or semicolons, a comma is a decimal mark.
        let marked = [b'\t', b';', b','].map(|mark| Self::sample(text, mark));
        let marked = marked.into_iter().filter(|(table, _)| table.count(|row| row.width() > 1) > 0);
        let misfits = |table: &Self| table.count(|row| !row.is_data(2) && row.width() < 3);
        let spaced = Self::sample(text, b' ');
        // Spaces also follow marks and stand in titles, so they must part far more data.
        let data = |table: &Self| table.count(|row| row.is_data(2));
        let (table, read) = match marked.min_by_key(|(table, _)| misfits(table)) {
            Some(marked) if 2 * data(&marked.0) >= data(&spaced.0) => marked,
            _ => spaced,
        };
        read.map(|()| table)
    }

    /// The table under one separator, with as much of its top as can be read.
    fn sample(text: &'a str, separator: u8) -> (Self, Result<(), Fault>) {
        let mut table = Self { text, separator, top: Vec::new() };
        let mut rows = table.rows_from(1);
        // A hundred rows, or a dozen long ones.
        while table.top.len() < 100
            && (table.top.len() < 12 || text.len() - rows.rest.len() < 65_536)
        {
            match rows.next() {
                Ok(Some(row)) => table.top.push(row.clone()),
                end => return (table, end.map(drop)),
            }
        }
        (table, Ok(()))
    }

    pub fn is_spaced(&self) -> bool {
        self.separator == b' '
    }

    /// The mark that may part thousands: a point among semicolons, unless it is plainly decimal.
    pub fn thousands_mark(&self) -> Option<char> {
        match self.separator {
            b';' if self.text.contains(";0.") || self.text.contains("; 0.") => None,
            b';' => Some('.'),
            _ => Some(','),
        }
    }

    fn count(&self, is_counted: impl Fn(&Row) -> bool) -> usize {
        self.top.iter().filter(|row| is_counted(row)).count()
    }

    /// The rows from a line on that hold anything but a comment.
    pub fn rows_from(&self, first_line: usize) -> Rows<'a> {
        let Self { text: rest, separator, .. } = *self;
        let unquoter = csv_core::ReaderBuilder::new().delimiter(separator).build();
        let (buffer, row) = Default::default();
        Rows { rest, separator, unquoter, buffer, row, next_line: 1, first_line }
    }
}

/// Lends one row at a time, so that a long file allocates nothing per line.
pub(super) struct Rows<'a> {
    rest: &'a str,
    separator: u8,
    unquoter: csv_core::Reader,
    buffer: Vec<u8>,
    row: Row<'a>,
    next_line: usize,
    first_line: usize,
}

impl<'a> Rows<'a> {
    #[inline]
    pub fn next(&mut self) -> Result<Option<&Row<'a>>, Fault> {
        while !self.rest.is_empty() {
            let (text, below) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
            self.row.line = Line { number: self.next_line, text };
            self.row.record.clear();
            self.next_line += 1;
            if self.row.line.is_comment() {
                self.rest = below;
                continue;
            }
            while self.read_cell()? {}
            if self.row.line.number >= self.first_line && !self.row.record.as_slice().is_empty() {
                return Ok(Some(&self.row));
            }
        }
        Ok(None)
    }

    /// Adds a cell to the row, and says whether another follows.
    #[inline]
    fn read_cell(&mut self) -> Result<bool, Fault> {
        let is_spaced = self.separator == b' ';
        self.rest = self.rest.trim_start_matches(' ');
        let end = if self.rest.starts_with('"') {
            self.read_quoted()?
        } else {
            let ends = |byte| byte == self.separator || byte == b'\n' || is_spaced && byte == b'\t';
            let end = self.rest.bytes().position(ends).unwrap_or(self.rest.len());
            let cell = trimmed(&self.rest[..end]);
            if !(is_spaced && cell.is_empty()) {
                self.row.record.push_field(cell);
            }
            end
        };
        let goes_on = self.rest.as_bytes().get(end).is_some_and(|&byte| byte != b'\n');
        self.rest = self.rest.get(end + 1..).unwrap_or_default();
        Ok(goes_on)
    }

    /// Adds a cell in quotes, which may span lines, and gives its length in the text.
    fn read_quoted(&mut self) -> Result<usize, Fault> {
        // R quotes every name, and nearly all can be taken as they stand.
        let bytes = self.rest.as_bytes();
        if let Some(length) = bytes[1..].iter().position(|byte| b"\"\n".contains(byte))
            && bytes[length + 1..].starts_with(&[b'"', self.separator])
        {
            self.row.record.push_field(trimmed(&self.rest[1..=length]));
            return Ok(length + 2);
        }
        let (mut end, mut length, mut result) = (0, 0, ReadFieldResult::OutputFull);
        self.unquoter.reset();
        while result == ReadFieldResult::OutputFull {
            self.buffer.resize(self.buffer.len().max(2 * length + 64), 0);
            let (input, output) = (&bytes[end..], &mut self.buffer[length..]);
            let read = self.unquoter.read_field(input, output);
            (result, end, length) = (read.0, end + read.1, length + read.2);
        }
        end -= usize::from(matches!(result, ReadFieldResult::Field { .. }));
        let cell = str::from_utf8(&self.buffer[..length]).expect("only quotes are taken out");
        let breaks = cell.bytes().filter(|&byte| byte == b'\n').count();
        if breaks > 0 && !self.rest[..end].trim_end().ends_with('"') {
            return Err(self.row.line.fault(Problem::UnclosedQuote));
        }
        self.next_line += breaks;
        self.row.record.push_field(trimmed(cell));
        Ok(end)
    }
}

#[inline]
fn trimmed(cell: &str) -> &str {
    // Nearly every cell is bare, and this is far quicker to see.
    let is_bare = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    let bytes = cell.as_bytes();
    if is_bare(bytes.first()) && is_bare(bytes.last()) { cell } else { cell.trim() }
}
