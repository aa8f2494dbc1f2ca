//! The Matrix Market exchange format.

use super::Entries;
use super::moves::Moves;
use crate::io::error::{Fault, Problem};
use crate::io::line::{Line, lines};

/// The first word of every such file.
pub(super) const MAGIC: &str = "%%MatrixMarket";

/// What the banner says of the entries.
struct Kind {
    /// Every entry is listed, column by column, without its place.
    is_array: bool,
    /// Only places are listed.
    is_pattern: bool,
    /// Only one triangle is listed.
    is_symmetric: bool,
}

pub(super) fn parse(text: &str) -> Result<Moves, Fault> {
    let mut lines = lines(text);
    let kind = banner(&mut lines)?;
    let mut lines = lines.filter(|line| !line.text.starts_with('%') && !line.is_comment());
    let header = lines.next().ok_or(Problem::Empty("matrix"))?;
    let (states, expected) = size(&header, &kind)?;
    let mut moves = Moves::matrix(states);
    (moves.first, moves.entries) = (1, kind.is_pattern.then_some(Entries::Weights));

    let top_of = |column| if kind.is_symmetric { column } else { 0 };
    let mut places = (0..states).flat_map(|to| (top_of(to)..states).map(move |from| (from, to)));
    let mut found = 0;
    for line in lines {
        found += 1;
        let mut words = line.words();
        let mut word = || words.next().unwrap_or_default();
        let place = if kind.is_array {
            places.next()
        } else {
            Some((moves.numbered(&line, word())?, moves.numbered(&line, word())?))
        };
        let written = if kind.is_pattern { "1" } else { word() };
        let entry = line.real(written, Some(','))?;
        moves.digits.note(written, entry);
        if !word().is_empty() {
            return Err(line.is_not("one entry on the line"));
        }
        if let Some((from, to)) = place {
            moves.add(&line, from, to, entry)?;
            if kind.is_symmetric && from != to {
                moves.add(&line, to, from, entry)?;
            }
        }
    }
    header.check_count(expected, found)?;
    Ok(moves)
}

fn banner<'a>(lines: &mut impl Iterator<Item = Line<'a>>) -> Result<Kind, Fault> {
    const EXPECTED: &str = "%%MatrixMarket matrix, then coordinate or array; real, integer or \
                            pattern; and general or symmetric, parted by spaces";
    let is_banner = |line: &Line| line.text.to_lowercase().contains("%matrixmarket");
    let line = lines.find(|line| is_banner(line) || !line.is_title());
    let line = line.ok_or(Problem::Empty("%%MatrixMarket line"))?;
    let text = line.text.to_lowercase();
    let unread = |format| Err(line.fault(Problem::UnreadFormat(format)));
    match text.split_ascii_whitespace().collect::<Vec<_>>()[..] {
        [
            "%%matrixmarket" | "%matrixmarket",
            "matrix",
            layout @ ("coordinate" | "array"),
            field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
            symmetry @ ("general" | "symmetric"),
        ] => Ok(Kind {
            is_array: layout == "array",
            is_pattern: field == "pattern",
            is_symmetric: symmetry == "symmetric",
        }),
        [_, "vector", ..] => unread("a Matrix Market vector"),
        [_, _, _, "complex", _] => unread("a complex matrix"),
        [_, _, _, _, "skew-symmetric"] => unread("a skew-symmetric matrix"),
        _ => Err(line.is_not(EXPECTED)),
    }
}

/// How many states there are, and how many entries follow.
fn size(header: &Line, kind: &Kind) -> Result<(usize, usize), Fault> {
    let counts = header.words().map(|word| header.whole(word)).collect::<Result<Vec<_>, _>>()?;
    let (rows, columns, entries) = match (kind.is_array, &counts[..]) {
        (false, &[rows, columns, entries]) => (rows, columns, entries),
        (true, &[rows, columns]) if kind.is_symmetric => {
            (rows, columns, rows.saturating_mul(rows.saturating_add(1)) / 2)
        }
        (true, &[rows, columns]) => (rows, columns, rows.saturating_mul(columns)),
        (false, _) => return Err(header.is_not("the numbers of rows, columns and entries")),
        (true, _) => return Err(header.is_not("the numbers of rows and columns")),
    };
    if rows != columns {
        return Err(header.is_not("as many rows as columns"));
    }
    Ok((rows, entries))
}
