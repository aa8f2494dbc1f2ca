//! A `.tra` file of explicit transitions, and the files beside it.

use std::path::Path;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::annotations::{Annotations, Offsets};
use super::model::Model;
use super::wanted::{Wanted, unsolved};
use super::{labels, rewards};
use crate::decision;
use crate::io::Entries;
use crate::io::chain::check_states;
use crate::io::error::{Fault, FileError, Problem};
use crate::io::line::{Line, lines};
use crate::io::number::is_number;
use crate::io::text::{beside, read_with};
use crate::markov::MAX_STATES;

pub(super) fn read(path: &Path, wanted: Wanted) -> Result<Model, FileError> {
    let (mut model, has_counts) = read_with(path, |text| parse(text, wanted))?;
    if let Some(labels) = beside(path, ".lab") {
        model.annotations.labels = read_with(&labels, |text| labels::parse(text, model.states))?;
    }
    model.annotations.rewards = rewards::read(path, &model, has_counts)?;
    Ok(model)
}

/// The line above the moves, and what it and PRISM's comment say of them.
struct Header<'a> {
    line: Line<'a>,
    entries: Entries,
    has_choices: bool,
    /// The states, any choices, and the moves. PRISM states these, and Storm does not.
    counts: Vec<usize>,
}

/// One line under the header.
struct Branch {
    from: u32,
    choice: u32,
    to: u32,
    action: u32,
    entry: f64,
    line: usize,
}

/// The names of actions, of which the first is the empty one.
type Actions<'a> = IndexSet<&'a str, RandomState>;

/// The model, and whether its header has counts.
fn parse(text: &str, wanted: Wanted) -> Result<(Model, bool), Fault> {
    let mut lines = lines(text);
    let mut header = Header::find(&mut lines)?;
    wanted
        .check(header.has_choices, header.entries)
        .map_err(|problem| header.line.fault(problem))?;
    if let Wanted::Chain(Some(asked)) = wanted {
        header.entries = asked;
    }
    let (mut list, mut actions, mut states) = (Vec::new(), Actions::from_iter([""]), 0);
    for line in lines.filter(|line| !line.is_comment()) {
        let branch = header.branch(&line, &mut actions).map_err(|fault| {
            unread_variant(&line).map_or(fault, |format| line.fault(Problem::UnreadFormat(format)))
        })?;
        states = states.max(branch.from.max(branch.to) as usize + 1);
        crate::memory::push(&mut list, branch).map_err(Problem::from)?;
    }
    if let [stated, .., moves] = header.counts[..] {
        header.line.check_count(moves, list.len())?;
        states = stated;
    }
    check_states(states, list.len())?;
    if !header.has_choices {
        let is_diagonal = |b: &Branch| header.entries == Entries::Rates && b.from == b.to;
        list.retain(|b| b.entry > 0.0 || b.entry < 0.0 && !is_diagonal(b));
    }
    if !list.is_sorted_by_key(|b| (b.from, b.choice, b.to)) {
        list.sort_unstable_by_key(|b| (b.from, b.choice, b.to, b.line));
    }

    let model = header.model(states, &list, &actions)?;
    if let [_, choices, _] = header.counts[..] {
        Problem::unless_equal("choices", choices, model.choices)
            .map_err(|problem| header.line.fault(problem))?;
    }
    model.check_weights().map_err(|(branch, problem)| {
        let problem = match problem {
            Problem::ChoiceSum { state, sum, .. } if !header.has_choices => {
                Problem::RowSum { state: state.to_string(), sum }
            }
            other => other,
        };
        problem.on_line(list[branch].line)
    })?;
    Ok((model, !header.counts.is_empty()))
}

impl<'a> Header<'a> {
    fn find(lines: impl Iterator<Item = Line<'a>>) -> Result<Self, Fault> {
        const EXPECTED: &str =
            "a header: dtmc, ctmc, mdp, or the numbers of states, any choices, and transitions";
        let mut entries = Entries::Probabilities;
        for line in lines {
            let text = line.text.to_lowercase();
            let words: Vec<_> = text.split_ascii_whitespace().collect();
            if let Some(kind) = unsolved_kind(&words) {
                return Err(line.fault(Problem::UnreadFormat(kind)));
            }
            match words[..] {
                ["ctmc"] | ["#", "transitions", "(ctmc)"] => entries = Entries::Rates,
                ["dtmc" | "mdp"] => entries = Entries::Probabilities,
                _ => {}
            }
            let counts = match words[..] {
                ["dtmc" | "ctmc" | "mdp"] => Vec::new(),
                _ if line.is_title() => continue,
                // No model has 0 states: this is the first move of a file without a header.
                ["0", _, _] => return Err(line.is_not(EXPECTED)),
                [_, _] | [_, _, _] => {
                    line.words().map(|word| line.whole(word)).collect::<Result<_, _>>()?
                }
                _ => return Err(line.is_not(EXPECTED)),
            };
            let has_choices = text == "mdp" || counts.len() == 3;
            return Ok(Self { line, entries, has_choices, counts });
        }
        Err(Problem::Empty("transitions").into())
    }

    #[inline]
    fn branch(&self, line: &Line<'a>, actions: &mut Actions<'a>) -> Result<Branch, Fault> {
        let mut words = line.words();
        let mut word = || words.next().unwrap_or_default();
        let states = self.counts.first().copied().unwrap_or(MAX_STATES);
        let from = line.state(word(), 0, states)?;
        let choice = if self.has_choices { line.whole(word())? } else { 0 };
        let to = line.state(word(), 0, states)?;
        if from.max(to) >= MAX_STATES {
            return Err(line.fault(Problem::TooLarge { what: "states", limit: MAX_STATES as u64 }));
        }
        let entry = line.real(word(), Some(','))?;
        let name = word();
        if !name.is_empty() && [name].into_iter().chain(words).any(is_number) {
            return Err(line.is_not(match self.has_choices {
                true => "a move as FROM CHOICE TO PROBABILITY",
                false => "a move as FROM TO PROBABILITY, since the header shows no choices",
            }));
        }
        let is_named = self.has_choices && !name.is_empty();
        let action = if is_named { actions.insert_full(name).0 as u32 } else { 0 };
        let choice = u32::try_from(choice).unwrap_or(u32::MAX);
        Ok(Branch { from: from as u32, choice, to: to as u32, action, entry, line: line.number })
    }

    /// The model of a sorted list. In a chain every state has a choice, which may be empty.
    fn model(&self, states: usize, list: &[Branch], names: &Actions) -> Result<Model, Fault> {
        let mut rows = list.chunk_by(|a, b| (a.from, a.choice) == (b.from, b.choice)).peekable();
        let (mut annotations, mut branches, mut end) = (Annotations::default(), vec![0], 0);
        let mut choices = vec![0];
        for state in 0..states {
            let mut choice = 0;
            while let Some(row) = rows.next_if(|row| row[0].from as usize == state) {
                if row[0].choice as usize != choice {
                    let gap = decision::Fault::MissingChoice(choice).at(state);
                    return Err(Fault { line: Some(row[0].line), ..gap.into() });
                }
                (choice, end) = (choice + 1, end + row.len() as u32);
                if self.has_choices {
                    annotations.actions.push(action_of(row, names)?);
                    branches.push(end);
                }
            }
            match self.has_choices {
                true => choices.push(branches.len() as u32 - 1),
                false => branches.push(end),
            }
        }
        if self.has_choices {
            annotations.choices = Offsets(choices);
            annotations.action_names = names.iter().map(|&name| name.to_owned()).collect();
        }
        Ok(Model {
            states,
            choices: branches.len() - 1,
            has_choices: self.has_choices,
            branches: Offsets(branches),
            targets: list.iter().map(|branch| branch.to).collect(),
            weights: list.iter().map(|branch| branch.entry).collect(),
            entries: self.entries,
            opponent: Vec::new(),
            annotations,
        })
    }
}

/// The action of a choice, which some or all of its lines name.
fn action_of(row: &[Branch], names: &Actions) -> Result<u32, Fault> {
    let mut named = row.iter().filter(|branch| branch.action != 0);
    let action = named.next().map_or(0, |branch| branch.action);
    named.find(|branch| branch.action != action).map_or(Ok(action), |other| {
        let found = names[other.action as usize];
        Err(Problem::unexpected("one action for all moves of a choice", found).on_line(other.line))
    })
}

/// The kind of model that a line above the moves shows, if it is one that is not read.
fn unsolved_kind(words: &[&str]) -> Option<&'static str> {
    let kind = match *words {
        ["states", count] if is_number(count) => return Some("MRMC's format"),
        ["#", "transitions", kind] => kind.trim_matches(['(', ')']),
        [kind] => kind,
        _ => return None,
    };
    Some(match kind {
        "ma" => unsolved::AUTOMATON,
        "ctmdp" => unsolved::CHOICES_AND_RATES,
        "idtmc" | "imdp" | "ipomdp" => unsolved::INTERVALS,
        "lts" => unsolved::NO_PROBABILITIES,
        "pomdp" => unsolved::OBSERVATIONS,
        "smg" | "stpg" | "csg" => "a game of several players in a .tra file",
        _ => return None,
    })
}

/// The variant of the format that a move's line shows, if it is one that is not read.
fn unread_variant(line: &Line) -> Option<&'static str> {
    line.words().skip(1).take(3).find_map(|word| match word {
        _ if word.starts_with('[') => Some(unsolved::INTERVALS),
        _ if word.contains(':') => Some("PRISM's rows format (export without -exportrows)"),
        _ => None,
    })
}
