//! The explicit `.tra` and `.lab` files of the model checkers PRISM and Storm.

use std::collections::HashMap;

use super::Entries;
use super::file::Labels;
use super::moves::{Moves, check_count, numbered_state};
use crate::io::error::{Fault, Problem};
use crate::io::line::{Line, lines};
use crate::io::number::is_number;
use crate::markov::MAX_STATES;

pub(super) fn parse_transitions(text: &str) -> Result<Moves, Fault> {
    let mut lines = lines(text);
    let (header, entries) = transitions_header(&mut lines)?;
    // PRISM states its counts; Storm leaves them to the lines.
    let counts = match header.words().collect::<Vec<_>>()[..] {
        [states, transitions] => Some((header.whole(states)?, header.whole(transitions)?)),
        _ => None,
    };
    let mut moves = Moves::list(counts.map_or(MAX_STATES, |(states, _)| states), entries);
    let (mut found, mut states_seen) = (0, 0);
    for line in lines.filter(|line| !line.is_comment()) {
        let (from, to, entry) = transition(&line, &moves).map_err(|fault| {
            unread_variant(&line).map_or(fault, |format| line.fault(Problem::UnreadFormat(format)))
        })?;
        moves.add(&line, from, to, entry)?;
        found += 1;
        states_seen = states_seen.max(from.max(to) + 1);
    }
    match counts {
        Some((_, transitions)) => check_count(&header, transitions, found)?,
        None => moves.states = states_seen,
    }
    Ok(moves)
}

#[inline]
fn transition(line: &Line, moves: &Moves) -> Result<(usize, usize, f64), Fault> {
    let mut words = line.words();
    let mut word = || words.next().unwrap_or_default();
    let (from, to) = (moves.numbered(line, word())?, moves.numbered(line, word())?);
    let entry = line.real(word(), Some(','))?;
    // An action's name may follow, but a fourth number belongs to a model with choices.
    if words.any(is_number) {
        return Err(line.is_not("a move as FROM TO PROBABILITY (models with choices are not read)"));
    }
    Ok((from, to, entry))
}

/// The variant of the format that a line shows, if it is one that is not read.
fn unread_variant(line: &Line) -> Option<&'static str> {
    match line.words().collect::<Vec<_>>()[..] {
        [_, pair, ..] if pair.contains(':') => {
            Some("PRISM's rows format (export without -exportrows)")
        }
        [_, _, interval, ..] if interval.starts_with('[') => Some("a model with intervals"),
        _ => None,
    }
}

/// The line above the moves, and what it or PRISM's comment says that their numbers are.
fn transitions_header<'a>(
    lines: impl Iterator<Item = Line<'a>>,
) -> Result<(Line<'a>, Entries), Fault> {
    const EXPECTED: &str = "a Markov chain's header: dtmc, ctmc, or its numbers of states and \
                            transitions (models with choices are not read)";
    let mut entries = Entries::Probabilities;
    for line in lines {
        let unread = |format| Err(line.fault(Problem::UnreadFormat(format)));
        match line.text.to_lowercase().split_ascii_whitespace().collect::<Vec<_>>()[..] {
            ["dtmc"] => return Ok((line, Entries::Probabilities)),
            ["ctmc"] => return Ok((line, Entries::Rates)),
            ["#", "transitions", "(ctmc)"] => entries = Entries::Rates,
            ["mdp" | "ma" | "pomdp"] | ["#", "transitions", "(mdp)" | "(pomdp)"] => {
                return unread("a model with choices");
            }
            ["states", count] if is_number(count) => return unread("MRMC's format"),
            _ if line.is_title() => {}
            [_, _] => return Ok((line, entries)),
            _ => return Err(line.is_not(EXPECTED)),
        }
    }
    Err(Problem::Empty("transitions").into())
}

pub(super) fn parse_labels(text: &str, states: usize) -> Result<Labels, Fault> {
    let mut lines = lines(text);
    let declared = declarations(&mut lines)?;
    let mut labels: Labels = declared.values().map(|&name| (name.to_owned(), Vec::new())).collect();
    for line in lines.filter(|line| !line.is_comment()) {
        let mut words = line.words().flat_map(|word| word.split(':')).filter(|w| !w.is_empty());
        let state = numbered_state(&line, words.next().unwrap_or_default(), 0, states)?;
        for key in words {
            let marked = declared.get(key).and_then(|&name| labels.get_mut(name));
            let unknown = || line.fault(Problem::unexpected("a label that is declared above", key));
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
fn declarations<'a>(
    lines: &mut impl Iterator<Item = Line<'a>>,
) -> Result<HashMap<&'a str, &'a str>, Fault> {
    const EXPECTED: &str = "the labels, as 0=\"init\" 1=\"goal\" or between #DECLARATION and #END";
    let is_storms = |line: &Line| line.text.eq_ignore_ascii_case("#DECLARATION");
    let first =
        lines.find(|line| is_storms(line) || !line.is_title()).ok_or(Problem::Empty("labels"))?;
    if !is_storms(&first) {
        let declaration = |word: &'a str| {
            let (index, name) = word.split_once('=').ok_or_else(|| first.is_not(EXPECTED))?;
            Ok((index, name.trim_matches('"')))
        };
        return first.words().map(declaration).collect();
    }
    let mut declared = HashMap::new();
    for line in lines {
        if line.text.eq_ignore_ascii_case("#END") {
            return Ok(declared);
        }
        declared.extend(line.words().filter(|_| !line.is_comment()).map(|name| (name, name)));
    }
    Err(Problem::Empty("#END after #DECLARATION").into())
}
