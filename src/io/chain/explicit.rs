//! The explicit `.tra` and `.lab` files of the model checkers PRISM and Storm.

use std::collections::HashMap;

use super::Entries;
use super::file::Labels;
use super::moves::{Moves, check_count, numbered_state};
use crate::io::error::{Fault, Problem};
use crate::io::number::is_number;
use crate::io::table::{Row, Rows, Table};
use crate::markov::MAX_STATES;

pub(super) fn parse_transitions(table: &Table) -> Result<Moves, Fault> {
    let mut rows = table.rows();
    let (header, entries) = transitions_header(&mut rows)?;
    // PRISM states its counts; Storm leaves them to the lines.
    let counts = match header.words().collect::<Vec<_>>()[..] {
        [states, transitions] => Some((header.whole(states)?, header.whole(transitions)?)),
        _ => None,
    };
    let mut moves = Moves::new(counts.map_or(MAX_STATES, |(states, _)| states), entries);
    let (mut found, mut states_seen) = (0, 0);
    while let Some(row) = rows.next()? {
        let mut cells = row.filled();
        let mut cell = || cells.next().unwrap_or_default();
        let (from, to) = (moves.numbered(row, cell())?, moves.numbered(row, cell())?);
        moves.add(row, from, to, row.real(cell())?)?;
        // An action's name may follow, but a fourth number belongs to a model with choices.
        if cells.any(is_number) {
            return Err(row.is_not("a move as FROM TO PROBABILITY"));
        }
        found += 1;
        states_seen = states_seen.max(from.max(to) + 1);
    }
    match counts {
        Some((_, transitions)) => check_count(&header, transitions, found)?,
        None => moves.states = states_seen,
    }
    Ok(moves)
}

/// The line above the moves, and what it or PRISM's comment says that their numbers are.
fn transitions_header(rows: &mut Rows) -> Result<(Row, Entries), Fault> {
    const EXPECTED: &str = "a Markov chain's header: dtmc, ctmc, or its numbers of states and \
                            transitions (models with choices are not read)";
    let mut entries = Entries::Probabilities;
    loop {
        let row = rows.next_with_remarks()?.ok_or(Problem::Empty("transitions"))?;
        let words: Vec<String> = row.words().map(str::to_lowercase).collect();
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["dtmc"] => return Ok((row.clone(), Entries::Probabilities)),
            ["ctmc"] => return Ok((row.clone(), Entries::Rates)),
            ["#", "transitions", "(ctmc)"] => entries = Entries::Rates,
            ["mdp" | "ma" | "pomdp"] => return Err(row.is_not(EXPECTED)),
            _ if row.is_title() => {}
            [_, _] => return Ok((row.clone(), entries)),
            _ => return Err(row.is_not(EXPECTED)),
        }
    }
}

pub(super) fn parse_labels(table: &Table, states: usize) -> Result<Labels, Fault> {
    let mut rows = table.rows();
    let declared = declarations(&mut rows)?;
    let mut labels: Labels = declared.values().map(|name| (name.clone(), Vec::new())).collect();
    while let Some(row) = rows.next()? {
        let mut words = row.words().flat_map(|word| word.split(':')).filter(|w| !w.is_empty());
        let state = numbered_state(row, words.next().unwrap_or_default(), 0, states)?;
        for key in words {
            let marked = declared.get(key).and_then(|name| labels.get_mut(name));
            let unknown = || row.fault(Problem::unexpected("a label that is declared above", key));
            marked.ok_or_else(unknown)?.push(state);
        }
    }
    for marked in labels.values_mut() {
        marked.sort_unstable();
        marked.dedup();
    }
    Ok(labels)
}

/// Each label's name, by what the lines below call it: its index in PRISM, and its name in Storm.
fn declarations(rows: &mut Rows) -> Result<HashMap<String, String>, Fault> {
    const EXPECTED: &str = "the labels, as 0=\"init\" 1=\"goal\" or between #DECLARATION and #END";
    loop {
        let row = rows.next_with_remarks()?.ok_or(Problem::Empty("labels"))?;
        if row.cell(0).eq_ignore_ascii_case("#DECLARATION") {
            return storm_declarations(rows);
        }
        if !row.is_title() {
            let declaration = |word: &str| {
                let (index, name) = word.split_once('=').ok_or_else(|| row.is_not(EXPECTED))?;
                Ok((index.to_owned(), name.trim_matches('"').to_owned()))
            };
            return row.words().map(declaration).collect();
        }
    }
}

fn storm_declarations(rows: &mut Rows) -> Result<HashMap<String, String>, Fault> {
    let mut declared = HashMap::new();
    loop {
        let row = rows.next_with_remarks()?.ok_or(Problem::Empty("#END after #DECLARATION"))?;
        if row.cell(0).eq_ignore_ascii_case("#END") {
            return Ok(declared);
        }
        declared.extend(row.words().map(|name| (name.to_owned(), name.to_owned())));
    }
}
