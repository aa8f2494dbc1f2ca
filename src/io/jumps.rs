//! A board's snakes and ladders as a table.

use std::fmt::Write;
use std::path::Path;

use super::error::{Fault, FileError, Problem};
use super::heading::{End, completed};
use super::number::is_number;
use super::table::{Row, Table};
use super::text::{read_with, write_with};

/// Reads the `(from, to)` cells of a board's snakes and ladders from CSV.
///
/// Columns headed `from` and `to`, or `start` and `end`, are taken by name and any others are
/// ignored. Without such a header, each row holds just the two numbers and perhaps a note. A jump
/// that is called a `snake` or a `ladder`, in its row or on a line above, must go that way.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("board.csv");
/// std::fs::write(&path, "My board\n\nEnd;Start;Note\n7;2;ladder\n3;8;snake\n")?;
/// assert_eq!(boardmath::io::read_jumps(&path)?, [(2, 7), (8, 3)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read or is empty, or a row is not a jump. Whether the jumps fit a board is
/// for its builder to say.
pub fn read_jumps(path: impl AsRef<Path>) -> Result<Vec<(usize, usize)>, FileError> {
    read_with(path.as_ref(), parse)
}

/// Writes jumps as CSV, under the header `from,to`.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("board.csv");
/// boardmath::io::write_jumps(&path, &[(2, 7), (8, 3)])?;
/// assert_eq!(std::fs::read_to_string(&path)?, "from,to\n2,7\n8,3\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be written.
pub fn write_jumps(path: impl AsRef<Path>, jumps: &[(usize, usize)]) -> Result<(), FileError> {
    write_with(path.as_ref(), || {
        let mut text = String::from("from,to\n");
        for (from, to) in jumps {
            writeln!(text, "{from},{to}").expect("writing into memory cannot fail");
        }
        Ok(text.into_bytes())
    })
}

/// A jump that says which way it goes.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Snake,
    Ladder,
}

impl Kind {
    /// The kind that a cell names, as `snake`, `Ladders:` or `[snakes]`.
    #[inline]
    fn of(cell: &str) -> Option<Self> {
        let word = cell.trim_start_matches('[').trim_end_matches([']', ':', 's', 'S']);
        let kinds = [("snake", Self::Snake), ("chute", Self::Snake), ("ladder", Self::Ladder)];
        kinds.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, kind)| kind)
    }

    /// The kind of a section, which starts with a row of just that word.
    #[inline]
    fn of_section(row: &Row) -> Option<Self> {
        Self::of(row.filled().next()?).filter(|_| row.filled().count() == 1)
    }

    fn check(self, (from, to): (usize, usize)) -> Result<(), Problem> {
        match self {
            Self::Snake if from < to => Err(Problem::WrongWay { kind: "snake", from, to }),
            Self::Ladder if from > to => Err(Problem::WrongWay { kind: "ladder", from, to }),
            _ => Ok(()),
        }
    }
}

/// Where a header puts the two ends of a jump.
struct Columns {
    from: usize,
    to: usize,
    width: usize,
}

fn parse(text: &str) -> Result<Vec<(usize, usize)>, Fault> {
    let table = Table::new(text)?;
    let (mut columns, first_line) = layout(&table)?;
    let mut titles = table.top.iter().rev().filter(|row| row.line.number < first_line);
    let (mut section, mut starts_section) = (titles.find_map(Kind::of_section), false);
    let (mut rows, mut jumps) = (table.rows_from(first_line), Vec::new());
    while let Some(row) = rows.next()? {
        if let Some(kind) = Kind::of_section(row) {
            (section, starts_section) = (Some(kind), true);
            continue;
        }
        if std::mem::take(&mut starts_section) && is_section_header(row) {
            columns = Columns::of(row, None)?;
            continue;
        }
        let (jump, kind) = match &columns {
            Some(columns) => columns.jump(row)?,
            None => bare_jump(row)?,
        };
        if let Some(kind) = kind.or(section) {
            kind.check(jump).map_err(|problem| row.line.fault(problem))?;
        }
        jumps.push(jump);
    }
    Ok(jumps)
}

/// A header such as `head,tail` is taken in order, which the section's kind then checks.
fn is_section_header(row: &Row) -> bool {
    let is_part = |cell: &str| {
        ["head", "tail", "top", "foot", "bottom"].iter().any(|part| part.eq_ignore_ascii_case(cell))
    };
    !is_jump(row) && (row.has_ends() || row.filled().all(is_part))
}

fn is_jump(row: &Row) -> bool {
    row.filled().filter(|cell| is_number(cell)).count() > 1
}

/// The header's columns, if it names an end, and the line on which the jumps begin.
fn layout(table: &Table) -> Result<(Option<Columns>, usize), Fault> {
    if let Some(header) = table.header(is_jump)
        && let Some(columns) = Columns::of(&header, table.top.iter().find(|row| is_jump(row)))?
    {
        return Ok((Some(columns), header.line.number + 1));
    }
    let first = table.top.iter().find(|row| !row.is_title()).ok_or(Problem::Empty("jumps"))?;
    Ok((None, first.line.number))
}

impl Columns {
    /// An end with no known heading is the one other column in which the `first` jump has a number.
    fn of(header: &Row, first: Option<&Row>) -> Result<Option<Self>, Fault> {
        let (known, width) = ([header.column(End::From)?, header.column(End::To)?], header.width());
        if known == [None, None] {
            return Ok(None);
        }
        let holds_number = |&at: &usize| first.is_some_and(|row| is_number(row.cell(at)));
        let others = (0..width).filter(|&at| !header.cell(at).is_empty()).filter(holds_number);
        let unknown = || header.line.is_not("the headings from and to");
        let [from, to] = completed(known, others).ok_or_else(unknown)?;
        Ok(Some(Self { from, to, width }))
    }

    #[inline]
    fn jump(&self, row: &Row) -> Result<((usize, usize), Option<Kind>), Fault> {
        row.check_width(self.width)?;
        let jump = (row.line.whole(row.cell(self.from))?, row.line.whole(row.cell(self.to))?);
        let mut others = (0..self.width).filter(|&at| at != self.from && at != self.to);
        Ok((jump, others.find_map(|at| Kind::of(row.cell(at)))))
    }
}

/// Two cells, perhaps with their kind before them or a note after them.
fn bare_jump(row: &Row) -> Result<((usize, usize), Option<Kind>), Fault> {
    let kind = row.filled().next().and_then(Kind::of);
    let mut cells = row.filled().skip(usize::from(kind.is_some()));
    match (cells.next(), cells.next(), cells.next()) {
        (Some(from), Some(to), note) if !note.into_iter().chain(cells).any(is_number) => {
            let jump = (row.line.whole(from)?, row.line.whole(to)?);
            Ok((jump, kind.or(note.and_then(Kind::of))))
        }
        _ => Err(row.line.is_not("two cells, as in 4,14 (or a header from,to above more columns)")),
    }
}
