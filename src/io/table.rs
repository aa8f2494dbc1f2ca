//! The one reader and writer of rows and cells, behind every line-based format.

use std::borrow::Cow;

use csv::StringRecord;

use super::error::{Fault, Problem};
use super::number;

/// How many rows from the top a header is looked for, and from the bottom the separator.
const SAMPLE_ROWS: usize = 100;

/// Text whose cells are parted by tabs, semicolons, commas or spaces.
pub(super) struct Table<'a> {
    text: Cow<'a, str>,
    separator: char,
    /// The mark that may part thousands, unless both are plainly decimal marks.
    thousands: Option<char>,
    has_quotes: bool,
}

impl<'a> Table<'a> {
    pub fn new(text: &'a str) -> Self {
        let separator = separator_of(text);
        let has_quotes = text.contains('"');
        let mut text = Cow::Borrowed(text);
        if separator == ' ' && text.contains('\t') {
            text = text.replace('\t', " ").into();
        } else if has_quotes && text.contains(&format!("{separator} ")) {
            text = without_spaces_before_quotes(&text, separator).into();
        }
        // Semicolons part cells where the comma is the decimal mark, and the point parts thousands.
        let thousands = match separator {
            ';' if text.contains(";0.") || text.contains("; 0.") => None,
            ';' => Some('.'),
            _ => Some(','),
        };
        Self { text, separator, thousands, has_quotes }
    }

    /// The rows that hold anything.
    pub fn rows(&self) -> Rows<'_> {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.separator as u8)
            .from_reader(self.text.as_bytes());
        let Self { separator, thousands, .. } = *self;
        let row = Row { line: 0, record: StringRecord::new(), separator, thousands };
        Rows { table: self, reader, row, first_line: 1 }
    }

    /// The rows from a line on.
    pub fn rows_from(&self, first_line: usize) -> Rows<'_> {
        Rows { first_line, ..self.rows() }
    }

    /// The first rows, remarks included, among which to look for a header.
    pub fn top(&self) -> Result<Vec<Row>, Fault> {
        let (mut rows, mut top) = (self.rows(), Vec::new());
        while top.len() < SAMPLE_ROWS
            && let Some(row) = rows.next_with_remarks()?
        {
            top.push(row.clone());
        }
        Ok(top)
    }
}

/// Titles and headers come first, so the last lines show the separator best.
fn separator_of(text: &str) -> char {
    let is_data = |line: &&str| !line.is_empty() && !line.starts_with(['#', '%', '`']);
    let sample: Vec<&str> =
        text.lines().rev().map(str::trim).filter(is_data).take(SAMPLE_ROWS).collect();
    let holds = |line: &str, mark| line.split('"').step_by(2).any(|bare| bare.contains(mark));
    // Of equals the last wins: among semicolons or tabs, a comma is a decimal mark.
    let likeliest = [',', ';', '\t']
        .map(|mark| (mark, sample.iter().filter(|line| holds(line, mark)).count()))
        .into_iter()
        .max_by_key(|&(_, lines)| lines);
    match likeliest {
        Some((mark, lines)) if 2 * lines > sample.len() => mark,
        Some((mark, _)) if sample.first().is_some_and(|last| holds(last, mark)) => mark,
        _ => ' ',
    }
}

/// People type `a, "b, c"`, but CSV honours a quotation mark only right after the separator.
fn without_spaces_before_quotes(text: &str, separator: char) -> String {
    let pieces = text.split('"').enumerate().map(|(index, piece)| {
        let trimmed = piece.trim_end_matches(' ');
        if index % 2 == 0 && trimmed.ends_with([separator, '\n']) { trimmed } else { piece }
    });
    pieces.collect::<Vec<_>>().join("\"")
}

/// Lends one row at a time, so that a long file allocates nothing per line.
pub(super) struct Rows<'a> {
    table: &'a Table<'a>,
    reader: csv::Reader<&'a [u8]>,
    row: Row,
    first_line: usize,
}

impl Rows<'_> {
    /// The next row that is no remark.
    #[inline]
    pub fn next(&mut self) -> Result<Option<&Row>, Fault> {
        while self.next_with_remarks()?.is_some() {
            if !self.row.is_remark() {
                return Ok(Some(&self.row));
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn next_with_remarks(&mut self) -> Result<Option<&Row>, Fault> {
        loop {
            let start = self.reader.position().clone();
            let read = self.reader.read_record(&mut self.row.record);
            if !read.map_err(|_| Problem::NotText.on_line(start.line() as usize))? {
                return Ok(None);
            }
            let span = start.byte() as usize..self.reader.position().byte() as usize;
            let raw = &self.table.text.as_bytes()[span];
            let empty_lines = raw.iter().take_while(|&&byte| byte == b'\n').count();
            self.row.line = start.line() as usize + empty_lines;
            if self.table.has_quotes && self.swallows_lines(raw) {
                return Err(self.row.fault(Problem::UnclosedQuote));
            }
            if self.row.line >= self.first_line && self.row.filled().next().is_some() {
                return Ok(Some(&self.row));
            }
        }
    }

    /// Whether a cell runs on to later lines because its quotation mark has no partner that ends
    /// a cell.
    fn swallows_lines(&self, raw: &[u8]) -> bool {
        let is_boundary = |byte: &u8| [self.table.separator as u8, b'\n', b' '].contains(byte);
        let pieces = || raw.split(|&byte| byte == b'"');
        self.row.record.as_slice().contains('\n')
            && (pieces().count() % 2 == 0
                || !pieces().step_by(2).skip(1).all(|after| after.first().is_none_or(is_boundary)))
    }
}

/// The cells of one row, without the spaces around them.
#[derive(Debug, Clone)]
pub(super) struct Row {
    /// Counted from 1.
    pub line: usize,
    record: StringRecord,
    separator: char,
    thousands: Option<char>,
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

/// Rows on their way to a file.
pub(super) struct TableWriter(csv::Writer<Vec<u8>>);

impl TableWriter {
    pub fn new(separator: u8) -> Self {
        Self(csv::WriterBuilder::new().flexible(true).delimiter(separator).from_writer(Vec::new()))
    }

    /// Adds a tuple or a slice of text and numbers.
    pub fn row(&mut self, cells: impl serde::Serialize) {
        self.0.serialize(cells).expect("flat rows always serialise into memory");
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.into_inner().expect("flushing into memory cannot fail")
    }
}
