//! The reward files beside a `.tra` file.

use std::collections::BTreeMap;
use std::path::Path;

use super::annotations::{Payments, Rewards};
use super::model::Model;
use crate::io::error::{Fault, FileError, Problem};
use crate::io::line::{Line, lines};
use crate::io::number::is_number;
use crate::io::text::{beside, read_with};

/// What a file pays for.
#[derive(Clone, Copy, PartialEq)]
enum Paid {
    InStates,
    OnMoves,
}

/// PRISM's endings, and Storm's.
const ENDINGS: [(Paid, [&str; 2]); 2] =
    [(Paid::InStates, [".srew", ".state.rew"]), (Paid::OnMoves, [".trew", ".trans.rew"])];

/// Reads `model.srew` and `model.trew` or, as PRISM writes several rewards, `model1.srew` and so on.
/// They have a line of counts if the `.tra` file has one.
pub(super) fn read(path: &Path, model: &Model, has_counts: bool) -> Result<Rewards, FileError> {
    let files = |mark: &str| {
        let find = |(paid, endings): (Paid, [&str; 2])| {
            Some((paid, endings.iter().find_map(|end| beside(path, &format!("{mark}{end}")))?))
        };
        let is_another_models = !mark.is_empty() && beside(path, &format!("{mark}.tra")).is_some();
        let found: Vec<_> = ENDINGS.into_iter().filter_map(find).collect();
        (!found.is_empty() && !is_another_models).then_some(found)
    };
    let groups: Vec<_> = match files("") {
        Some(only) => vec![only],
        None => (1_usize..).map_while(|number| files(&number.to_string())).collect(),
    };

    let mut rewards = BTreeMap::new();
    for (number, group) in (1_usize..).zip(groups) {
        let (mut name, mut payments) = (None, Payments::default());
        let outcome = group.iter().try_for_each(|(paid, file)| {
            read_with(file, |text| {
                name = name.take().or_else(|| stated_name(text));
                let values = parse(text, model, *paid, has_counts)?;
                match paid {
                    Paid::InStates => payments.in_states = values,
                    Paid::OnMoves => payments.on_choices = model.mean_payments(vec![], &values)?,
                }
                Ok(())
            })
        });
        let reward = match outcome {
            Ok(()) => Ok(payments),
            Err(FileError::Content { path, line, problem }) => Err((path, Fault { line, problem })),
            Err(other) => return Err(other),
        };
        let name = name.unwrap_or_else(|| number.to_string());
        let repeated = (group[0].1.clone(), Problem::RepeatedName(name.clone()).into());
        rewards.entry(name).and_modify(|first| *first = Err(repeated)).or_insert(reward);
    }
    Ok(rewards)
}

fn stated_name(text: &str) -> Option<String> {
    let mut titles = lines(text).take_while(Line::is_title);
    let name = titles.find_map(|line| line.text.strip_prefix("# Reward structure"))?;
    Some(name.trim_matches([':', ' ', '\t', '"']).to_owned()).filter(|name| !name.is_empty())
}

/// The reward of each state, or of each branch.
fn parse(text: &str, model: &Model, paid: Paid, has_counts: bool) -> Result<Vec<f64>, Fault> {
    let mut lines = lines(text).filter(|line| !line.is_comment()).peekable();
    while has_counts && lines.next_if(Line::is_title).is_some() {}
    let header = has_counts.then(|| lines.next().ok_or(Problem::Empty("counts"))).transpose()?;
    if let Some(header) = header {
        let states = header.whole(header.words().next().unwrap_or_default())?;
        Problem::unless_equal("states, as in the .tra file", model.states, states)
            .map_err(|problem| header.fault(problem))?;
    }

    // NaN marks what no line has paid yet.
    let places = if paid == Paid::InStates { model.states } else { model.targets.len() };
    let (mut values, mut found) = (vec![f64::NAN; places], 0);
    let mut repeats = BTreeMap::new();
    for line in lines {
        let mut words = line.words();
        let mut word = || words.next().unwrap_or_default();
        let state = line.state(word(), 0, model.states)?;
        let places = match paid {
            Paid::InStates => state..state + 1,
            Paid::OnMoves => {
                let choice = if model.has_choices { line.whole(word())? } else { 0 };
                let to = line.state(word(), 0, model.states)? as u32;
                let branches = model.branches_of(state, choice);
                let targets = &model.targets[branches.clone()];
                let below = |end| branches.start + targets.partition_point(|&other| other < end);
                below(to)..below(to + 1)
            }
        };
        let reward = line.real(word(), Some(','))?;
        // A move that the .tra file lists several times takes its rewards in order.
        let place = places.start + values[places.clone()].partition_point(|value| !value.is_nan());
        if place == places.end || words.any(is_number) {
            return Err(line.is_not("one reward for a state or a move that the .tra file has"));
        }
        if places.len() > 1 {
            repeats.insert(places.end - 1, line);
        }
        (values[place], found) = (reward, found + 1);
    }
    if let Some(header) = header {
        header.check_count(header.whole(header.words().last().unwrap_or_default())?, found)?;
    }
    if let Some((_, line)) = repeats.into_iter().find(|&(last, _)| values[last].is_nan()) {
        return Err(line.is_not("a reward for each time that the .tra file lists this move"));
    }
    Ok(values.into_iter().map(|value| if value.is_nan() { 0.0 } else { value }).collect())
}
