//! Matching a matrix's rows with its columns.

use std::collections::HashMap;

use super::grid::{Axis, Grid};
use super::moves::Moves;
use super::names::{Names, folded};
use super::totals;
use crate::io::error::{Fault, Problem};
use crate::io::number::is_number;

/// Whether names are a generated index: `0, 1, …` or `1, 2, …`, also as R and spreadsheets write
/// it: `V1`, `X1`, `[1,]` or `Column1`.
pub(super) fn counts_up<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Option<Vec<usize>> = names.map(index_number).collect();
    numbers.is_some_and(|numbers| (0..2).any(|start| (start..).zip(&numbers).all(|(a, &b)| a == b)))
}

fn index_number(name: &str) -> Option<usize> {
    let bare =
        ["V", "X", "Column", "Column "].iter().rev().find_map(|dress| name.strip_prefix(dress));
    bare.unwrap_or(name).trim_matches(['[', ',', ']']).parse().ok()
}

impl Grid {
    pub fn into_moves(mut self) -> Result<Moves, Fault> {
        self.name_by_position()?;
        totals::remove(&mut self)?;
        self.name_by_position()?;
        let (rows, columns) = (self.rows.len, self.columns.len);
        match (self.rows.names.len(), self.columns.names.len()) {
            (0, 0) if rows == columns => {
                self.moves.states = rows;
                Ok(self.moves)
            }
            (_, 0) => Err(Problem::NotSquare { rows, columns }.into()),
            (0, _) => Err(self.fault(Problem::WrongCount {
                what: "rows under this header (or a name at the start of each row, or the \
                       headings from,to,probability)",
                expected: columns,
                found: rows,
            })),
            _ => self.match_by_name(),
        }
    }

    /// Gives an axis that has no names, or a generated index, those of another that is as long.
    fn name_by_position(&mut self) -> Result<(), Fault> {
        let (rows, columns) = (&self.rows.names, &self.columns.names);
        let shared = rows.iter().filter(|name| columns.find(name).is_some()).count();
        if self.rows.len != self.columns.len || shared == self.rows.len {
            return Ok(());
        }
        // The least telling gives way: no names, then V1, then 1.
        let worth = |names: &Names| match counts_up(names.keys()) {
            true => names.get(0).map_or(0, |first| 1 + u8::from(is_number(first))),
            false => 3,
        };
        let names = match (worth(rows), worth(columns)) {
            (3, 3) => return Ok(()),
            _ if shared > 0 && self.has_corner => return Ok(()),
            _ if shared > 0 => return Err(self.fault(Problem::IndexOrNames)),
            (1, 1) => rows.iter().filter_map(index_number).map(|at| at.to_string()).collect(),
            (of_rows, of_columns) => if of_rows > of_columns { rows } else { columns }.clone(),
        };
        (self.rows.names, self.columns.names) = (names.clone(), names);
        Ok(())
    }

    /// Refuses axes that share no name, or that spell one in two ways.
    fn check_names(&self) -> Result<(), Fault> {
        let (rows, columns) = (&self.rows.names, &self.columns.names);
        let only_columns = columns.iter().filter(|name| rows.find(name).is_none());
        let only_columns: HashMap<String, &str> =
            only_columns.map(|name| (gist(name), name)).collect();
        let mut only_rows = rows.iter().filter(|name| columns.find(name).is_none());
        let shares_none = only_rows.clone().count() == rows.len();
        let alike = only_rows.find_map(|name| Some((name, *only_columns.get(&gist(name))?)));
        let firsts = rows.get(0).zip(columns.get(0)).filter(|_| shares_none);
        if let Some((row, column)) = alike.or(firsts) {
            let (row, column) = (row.to_owned(), column.to_owned());
            return Err(self.fault(match shares_none {
                true => Problem::NoSharedName { row, column },
                false => Problem::LookAlike { name: column, other: row },
            }));
        }
        Ok(())
    }

    /// The states are the columns, and then the rows that are not among those.
    fn match_by_name(self) -> Result<Moves, Fault> {
        self.check_names()?;
        let Self { mut moves, rows, columns: Axis { mut names, .. }, .. } = self;
        let states: Vec<usize> = rows.names.iter().map(|name| names.number(name)).collect();
        moves.list.iter_mut().for_each(|m| m.from = states[m.from as usize] as u32);
        (moves.states, moves.names) = (names.len(), names);
        Ok(moves)
    }

    pub fn fault(&self, problem: Problem) -> Fault {
        Fault { line: self.header_line, problem }
    }
}

/// A name without what headers add to it or change: `to_` in front, R's `X` before a digit, and the
/// marks between words. Other signs stay, as of `-1`, `A-` or `<5`.
fn gist(name: &str) -> String {
    let name = folded(name);
    if is_number(&name) {
        return name;
    }
    let mut words: Vec<&str> = name.split([' ', '_', '.', '-', '/', '*', '#']).collect();
    words.retain(|&word| word != "from" && word != "to");
    let joined = words.concat() + if name.ends_with('-') { "-" } else { "" };
    let number = joined.strip_prefix('x').filter(|rest| rest.starts_with(char::is_numeric));
    number.unwrap_or(&joined).into()
}
