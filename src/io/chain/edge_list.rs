//! CSV with one move a row: from, to and a number.

use std::collections::HashMap;
use std::slice::from_ref;

use foldhash::fast::RandomState;

use super::moves::Moves;
use super::names::{Names, folded, name_in};
use super::totals;
use crate::io::error::{Fault, Problem};
use crate::io::heading::{End, Heading, completed};
use crate::io::number::{is_number, is_text};
use crate::io::reading::{EXACT, Entries};
use crate::io::table::{Row, Table};

const HEADINGS: &str = "the headings from, to and one of probability, weight, count or rate";

/// Each column that could hold the numbers takes a pass over the file.
const MOST_RIVALS: usize = 8;

/// Where an edge list keeps what.
pub(super) struct Columns<'a> {
    header: Option<Row<'a>>,
    first_line: usize,
    from: usize,
    to: usize,
    /// Each column that could hold the numbers, with what it says that they are.
    entries: Vec<(usize, Entries)>,
    /// The cells up to the last of those. In a row with fewer, the numbers may have slipped.
    least_cells: usize,
}

impl<'a> Columns<'a> {
    /// The columns of a table, unless it is a matrix.
    pub fn of(table: &Table<'a>) -> Result<Option<Self>, Fault> {
        let is_data = |row: &Row| row.is_data(3) && !says_from_and_to(row);
        let (above, data) =
            table.top.split_at(table.top.iter().take_while(|r| !is_data(r)).count());
        // What stands above may be a header in other words, but not a move with its number spoiled.
        let is_state = |cell: &str| data.iter().any(|row| row.filled().any(|name| name == cell));
        let is_move = |row: &Row| {
            let words: Vec<&str> = row.line.text.split([' ', ',', ';', '\t']).collect();
            !row.is_title()
                || row.filled().take(2).any(is_state)
                || is_state(words[0]) && words.last().is_some_and(|word| is_number(word))
        };
        let header = table.header(is_data);
        let is_matrix =
            |header: &Row| names_rows(header, data) && !data.iter().all(starts_with_names);
        if let Some(header) = header.filter(|row| row.has_ends() || is_matrix(row) || !is_move(row))
        {
            let is_list = heads_list(&header, data, table.is_spaced());
            return is_list.then(|| Self::under(header, data)).transpose();
        }
        // With no header the first row is two names and a number, which `state,a,1` is too.
        let [first, below @ ..] = data else { return Ok(None) };
        let is_named_row = |row: &Row| !is_text(row.cell(1)) && names_rows(first, from_ref(row));
        let heads_matrix = !below.is_empty() && below.iter().all(is_named_row);
        if first.width() != 3 || !starts_with_names(first) || heads_matrix {
            return Ok(None);
        }
        let first_line = above.iter().find(|row| is_move(row)).unwrap_or(first).line.number;
        let entries = vec![(2, Entries::Probabilities)];
        Ok(Some(Self { header: None, first_line, from: 0, to: 1, entries, least_cells: 3 }))
    }

    /// Known headings are obeyed, and the other columns take the parts that are left, in order.
    fn under(header: Row<'a>, data: &[Row]) -> Result<Self, Fault> {
        let (from, to) = (header.column(End::From)?, header.column(End::To)?);
        let holds_number =
            |at: usize| data.iter().any(|row| is_number(row.cell(at))) || data.is_empty();
        let mut entries: Vec<(usize, Entries)> = (header.record.iter().enumerate())
            .filter(|&(at, _)| Some(at) != from && Some(at) != to)
            .filter_map(|(at, cell)| Some((at, entries_under(cell)?)))
            .collect();
        if entries.iter().any(|&(at, _)| holds_number(at)) {
            entries.retain(|&(at, _)| holds_number(at));
        }
        if entries.len() > MOST_RIVALS {
            return Err(header.line.is_not("one column headed as probabilities, weights or rates"));
        }
        let others = (0..header.width()).filter(|&at| {
            let is_taken = entries.iter().any(|&(entry, _)| entry == at);
            !is_taken && !header.cell(at).is_empty() && (from.and(to).is_none() || holds_number(at))
        });
        let known = [from, to, entries.first().map(|&(at, _)| at)];
        let [from, to, entry] =
            completed(known, others).ok_or_else(|| header.line.is_not(HEADINGS))?;
        if entries.is_empty() {
            entries.push((entry, Entries::Probabilities));
        }
        let (first_line, least_cells) = (header.line.number + 1, entries[entries.len() - 1].0 + 1);
        Ok(Self { header: Some(header), first_line, from, to, entries, least_cells })
    }

    /// Reads the column of the kind that is `asked` for, or else all, which must give one chain.
    pub fn parse(mut self, table: &Table, asked: Option<Entries>) -> Result<Moves, Fault> {
        if self.entries.iter().any(|&(_, entries)| Some(entries) == asked) {
            self.entries.retain(|&(_, entries)| Some(entries) == asked);
        }
        // Counts go first, since shares worked out from them have been rounded.
        self.entries.sort_by_key(|&(_, entries)| entries != Entries::Weights);
        let (column, entries) = self.entries[0];
        let moves = self.moves(table, column, asked.unwrap_or(entries))?;
        for &(rival, entries) in &self.entries[1..] {
            if let Some(header) = &self.header
                && !is_one_chain(&moves, &self.moves(table, rival, asked.unwrap_or(entries))?)
            {
                let [a, b] = [column, rival].map(|at| header.cell(at).to_owned());
                return Err(header.line.fault(Problem::RivalEntries(a, b)));
            }
        }
        if moves.entries == Some(Entries::Weights) {
            totals::check_list(&moves)?;
        }
        Ok(moves)
    }

    fn moves(&self, table: &Table, column: usize, entries: Entries) -> Result<Moves, Fault> {
        let mut moves = Moves::list(0, entries);
        let (mut rows, thousands) = (table.rows_from(self.first_line), table.thousands_mark());
        let width = self.header.as_ref().map_or(3, Row::width);
        let (mut mentions, mut from) = (Vec::<Mentions>::new(), 0);
        while let Some(row) = rows.next()? {
            row.check_width(width)?;
            let (found, expected) = (row.record.len(), self.least_cells);
            if found < expected {
                return Err(row.line.fault(Problem::WrongCount { what: "cells", expected, found }));
            }
            let from_name = name_in(row, self.from)?;
            // Rows of one state tend to come together, which saves a look-up.
            if moves.names.get(from) != Some(from_name) {
                from = moves.names.number(from_name);
            }
            let to = moves.names.number(name_in(row, self.to)?);
            moves.add(&row.line, from, to, row.line.real(row.cell(column), thousands)?)?;
            let unmentioned = Mentions { line: row.line.number, left: false, entered: false };
            mentions.resize(moves.names.len(), unmentioned);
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
}

/// A matrix may well have states called start and end, but hardly from and to.
fn says_from_and_to(row: &Row) -> bool {
    ["from", "to"].iter().all(|word| row.filled().any(|cell| cell.eq_ignore_ascii_case(word)))
}

/// Whether a header stands above moves, and does not name the columns of a matrix.
fn heads_list(header: &Row, data: &[Row], is_spaced: bool) -> bool {
    let is_named = |row: &Row| row.filled().filter(|cell| is_text(cell)).count() > 1;
    let has_two_names = data.first().is_some_and(is_named);
    if says_from_and_to(header) || has_two_names && header.has_ends() {
        return true;
    }
    let has_empty_corner = header.cell(0).is_empty() && data.iter().all(|row| is_text(row.cell(0)));
    if names_rows(header, data) || has_empty_corner {
        return false;
    }
    let entries = header.filled().filter(|cell| entries_under(cell).is_some()).count();
    has_two_names
        || header.has_ends() && entries > 0
        || heads_numbered_list(header, data, is_spaced)
}

/// Whether three headings, of which only some are known, stand above moves between numbered states.
fn heads_numbered_list(header: &Row, data: &[Row], is_spaced: bool) -> bool {
    let known = header.filled().filter_map(Heading::of).count();
    if header.filled().count() != 3 || known == 0 {
        return false;
    }
    // A matrix gives no state a second row.
    let repeats = |at: usize| data[..at].iter().any(|row| row.cell(0) == data[at].cell(0));
    if data.len() > header.width() && (1..data.len()).any(repeats) {
        return true;
    }
    // A state may be called n or Chance, and among spaces a title may end in "counts".
    let is_title = is_spaced && data.len() == 3;
    let is_plain = |cell: &str| !["p", "n", "chance", "value"].contains(&&folded(cell)[..]);
    let entries: Vec<&str> = header.filled().filter(|cell| entries_under(cell).is_some()).collect();
    let is_last = |cell: &str| header.filled().last() == Some(cell);
    matches!(entries[..], [entry] if is_plain(entry) && !is_title || known > 1 && is_last(entry))
}

/// Whether a row starts with the heading of another column, as in a matrix with names.
fn names_rows(header: &Row, data: &[Row]) -> bool {
    let starts = data
        .iter()
        .filter_map(|row| row.record.iter().enumerate().find(|(_, cell)| !cell.is_empty()));
    starts.into_iter().any(|(at, name)| {
        header.record.iter().skip(at + 1).any(|cell| folded(cell) == folded(name))
    })
}

fn starts_with_names(row: &Row) -> bool {
    is_text(row.cell(0)) && is_text(row.cell(1))
}

fn entries_under(heading: &str) -> Option<Entries> {
    match Heading::of(heading)? {
        Heading::Entries(entries) => Some(entries),
        Heading::End(_) => None,
    }
}

/// Whether two columns of one list give the same rates, or the same chances to within 1e-6.
fn is_one_chain(a: &Moves, b: &Moves) -> bool {
    let is_rates = |moves: &Moves| moves.entries == Some(Entries::Rates);
    let shares = |moves: &Moves| -> Vec<(u32, u32, f64)> {
        let mut totals = vec![0.0; moves.states];
        moves.list.iter().for_each(|m| totals[m.from as usize] += m.entry);
        let total = |from: u32| if is_rates(moves) { 1.0 } else { totals[from as usize] };
        moves.list.iter().map(|m| (m.from, m.to, m.entry / total(m.from))).collect()
    };
    let tolerance = if is_rates(a) { 0.0 } else { EXACT };
    is_rates(a) == is_rates(b)
        && a.list.len() == b.list.len()
        && (shares(a).into_iter().zip(shares(b)))
            .all(|(a, b)| (a.0, a.1) == (b.0, b.1) && (a.2 - b.2).abs() <= tolerance)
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
    if one_sided.is_empty() {
        return Ok(());
    }
    for other in names.iter() {
        if let Some(&(name, line)) = one_sided.get(&folded(other))
            && name != other
        {
            return Err(Problem::LookAlike { name: name.into(), other: other.into() }.on_line(line));
        }
    }
    Ok(())
}
