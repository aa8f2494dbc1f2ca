//! CSV with one move a row: from, to and a number.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::Entries;
use super::moves::Moves;
use super::names::{Names, folded, unescaped};
use crate::io::error::{Fault, Problem};
use crate::io::number::is_number;
use crate::io::table::{Row, Table};

const FROM: &[&str] = &["from", "source", "origin", "start"];
const TO: &[&str] = &["to", "target", "destination", "end"];

/// Headings of the number's column, by preference, with what each says that the numbers are.
const ENTRY: [(&[&str], Entries); 4] = [
    (&["probability", "prob", "p", "chance"], Entries::Probabilities),
    (&["weight", "count", "frequency", "freq", "n"], Entries::Weights),
    (&["rate"], Entries::Rates),
    (&["value"], Entries::Probabilities),
];

/// Where an edge list keeps what.
pub(super) struct Layout {
    first_line: usize,
    from: usize,
    to: usize,
    entry: usize,
    width: usize,
    entries: Entries,
}

impl Layout {
    /// The layout that a table's first rows show, unless they are a matrix's.
    pub fn of(top: &[Row]) -> Result<Option<Self>, Fault> {
        let is_data = |row: &Row| {
            !row.is_remark() && row.filled().count() >= 3 && row.filled().any(is_number)
        };
        let (above, data) = top.split_at(top.iter().position(is_data).unwrap_or(top.len()));
        for header in above.iter().rev().filter_map(|row| row.as_header(3)) {
            if let Some(layout) = Self::from_header(&header)? {
                return Ok(Some(layout));
            }
        }
        let Some(first) = data.first() else { return Ok(None) };
        let is_name = |column| !first.cell(column).is_empty() && !is_number(first.cell(column));
        if first.width() != 3 || !is_name(0) || !is_name(1) {
            return Ok(None);
        }
        // What stands above may be a header in other words, but not a move with its number missing.
        let is_state = |cell: &str| data.iter().any(|row| row.filled().any(|name| name == cell));
        let is_move = |row: &&Row| !row.is_title() || row.filled().take(2).any(is_state);
        let first_line = above.iter().find(is_move).unwrap_or(first).line;
        let entries = Entries::Probabilities;
        Ok(Some(Self { first_line, from: 0, to: 1, entry: 2, width: 3, entries }))
    }

    fn from_header(header: &Row) -> Result<Option<Self>, Fault> {
        let (Ok(Some(from)), Ok(Some(to))) = (header.column(FROM), header.column(TO)) else {
            return Ok(None);
        };
        let (first_line, width) = (header.line + 1, header.width());
        let layout = |entry, entries| Some(Self { first_line, from, to, entry, width, entries });
        for (names, entries) in ENTRY {
            if let Some(entry) = header.column(names)? {
                return Ok(layout(entry, entries));
            }
        }
        // A matrix may well have states called start and end, but hardly from and to.
        let is_plain = |column, word: &str| header.cell(column).eq_ignore_ascii_case(word);
        match (is_plain(from, "from") && is_plain(to, "to"), width) {
            (false, _) => Ok(None),
            (true, 3) => Ok(layout(3 - from - to, Entries::Probabilities)),
            (true, _) => Err(header.is_not("a column headed probability, weight or rate")),
        }
    }
}

pub(super) fn parse(table: &Table, layout: &Layout) -> Result<Moves, Fault> {
    let mut moves = Moves::new(0, layout.entries);
    let mut rows = table.rows_from(layout.first_line);
    let (mut mentions, mut from) = (Vec::<Mentions>::new(), 0);
    while let Some(row) = rows.next()? {
        row.check_width(layout.width)?;
        let name = |column| match row.cell(column) {
            "" => Err(row.fault(Problem::unexpected("a state's name", ""))),
            cell => Ok(unescaped(cell)),
        };
        let from_name = name(layout.from)?;
        // Rows of one state tend to come together, which saves a look-up.
        if moves.names.get(from) != Some(from_name) {
            from = moves.names.number(from_name);
        }
        let to = moves.names.number(name(layout.to)?);
        moves.add(row, from, to, row.real(row.cell(layout.entry))?)?;
        mentions
            .resize(moves.names.len(), Mentions { line: row.line, left: false, entered: false });
        mentions[from].left = true;
        mentions[to].entered = true;
    }
    moves.states = moves.names.len();
    check_spelling(&moves.names, &mentions)?;
    if let Some(renumbered) = moves.names.sort_if_numeric() {
        for m in &mut moves.list {
            (m.from, m.to) = (renumbered[m.from as usize], renumbered[m.to as usize]);
        }
    }
    Ok(moves)
}

/// Where a state is first named, and in which columns it ever is.
#[derive(Clone, Copy)]
struct Mentions {
    line: usize,
    left: bool,
    entered: bool,
}

/// A name typed once in another case would become a state that no row sum gives away: one that is
/// never left, or never entered.
fn check_spelling(names: &Names, mentions: &[Mentions]) -> Result<(), Fault> {
    let states = || names.iter().zip(mentions);
    let one_sided: HashMap<_, _, RandomState> = states()
        .filter(|(_, mentions)| !(mentions.left && mentions.entered))
        .map(|(name, mentions)| (folded(name), (name, mentions.line)))
        .collect();
    for other in names.iter() {
        if let Some(&(name, line)) = one_sided.get(&folded(other))
            && name != other
        {
            return Err(Problem::LookAlike { name: name.into(), other: other.into() }.on_line(line));
        }
    }
    Ok(())
}
