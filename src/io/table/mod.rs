//! The one reader of rows and cells, behind every line-based format.

mod row;
mod writer;

use std::borrow::Cow;

use csv::StringRecord;

use super::error::{Fault, Problem};

pub(super) use row::Row;
pub(super) use writer::TableWriter;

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
        let (mut rows, mut top) = (self.rows(), Vec::<Row>::new());
        while top.len() < SAMPLE_ROWS
            && let Some(row) = rows.next_with_remarks()?
        {
            // Of a long run of remarks, only the last could be a header.
            if top.len() > SAMPLE_ROWS / 2 && row.is_remark() {
                top.pop_if(|last| last.is_remark());
            }
            top.push(row.clone());
        }
        Ok(top)
    }
}

/// Titles and headers come first, so the last lines show the separator best.
fn separator_of(text: &str) -> char {
    // The header that we write settles it, whatever marks and line breaks the names below hold.
    if text.starts_with("from,to,") {
        return ',';
    }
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
