//! UMB, the unified Markov binary format: a tar archive of an index and of flat arrays.

mod archive;
mod index;
mod values;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::ops::ControlFlow;
use std::path::Path;

use super::Wanted;
use super::annotations::{Annotations, Marked, Offsets, Payments};
use super::model::Model;
use crate::io::error::{Fault, FileError, Problem};
use crate::io::{Entries, Reading};
use archive::{Member, for_each_member, in_member};
use index::{Annotation, Index};

const INITIAL: &str = "state-is-initial.bin";
const CHOICES: &str = "state-to-choices.bin";
const PLAYERS: &str = "state-to-player.bin";
const RATES: &str = "state-to-exit-rate.bin";
const BRANCHES: &str = "choice-to-branches.bin";
const TARGETS: &str = "branch-to-target.bin";
const CHANCES: &str = "branch-to-probability.bin";
const ACTIONS: &str = "actions/choices/values.bin";
const NAME_OFFSETS: &str = "actions/choices/string-mapping.bin";
const NAMES: &str = "actions/choices/strings.bin";

pub(super) fn read(path: &Path, wanted: Wanted) -> Result<Model, FileError> {
    let file = File::open(path).map_err(|cause| FileError::Io { path: path.to_owned(), cause })?;
    parse(&file, wanted).map_err(|problem| Fault::from(problem).in_file(path))
}

fn parse(file: &File, wanted: Wanted) -> Result<Model, Problem> {
    // The index should come first, but need not.
    let mut index = None;
    for_each_member(file, |name, member| {
        if name != "index.json" {
            return Ok(ControlFlow::Continue(()));
        }
        index = Some(Index::parse(&member.text()?)?);
        Ok(ControlFlow::Break(()))
    })?;
    let index = index.ok_or(Problem::Empty("index.json"))?;
    index.check()?;
    let entries = index.system.entries();
    wanted.check(index.system.players > 0, entries)?;
    if let Wanted::Chain(Some(asked)) = wanted
        && asked != entries
    {
        let (asked, found) = (Reading::list(asked), Reading::list(entries));
        return Err(Problem::Invalid(format!("the file holds {found}, and not {asked}")));
    }

    let mut arrays = Arrays::default();
    for_each_member(file, |name, member| {
        arrays.read(&index, name, member).map(ControlFlow::Continue)
    })?;
    arrays.into_model(&index)
}

/// The members that have been read, each checked against the index. One that is absent is empty.
#[derive(Default)]
struct Arrays {
    seen: HashSet<String>,
    initial: Option<Marked>,
    choices: Offsets,
    players: Vec<u32>,
    rates: Vec<f64>,
    branches: Offsets,
    targets: Vec<u32>,
    chances: Vec<f64>,
    actions: Vec<u32>,
    name_offsets: Offsets,
    names: String,
    labels: HashMap<String, Marked>,
    /// What each reward pays in states, on choices and on branches.
    rewards: HashMap<String, [Vec<f64>; 3]>,
}

impl Arrays {
    fn read(&mut self, index: &Index, name: &str, member: Member) -> Result<(), Problem> {
        let system = &index.system;
        let (states, choices, branches) = (system.states, system.choices, system.branches);
        let has_choices = system.players > 0;
        match name {
            INITIAL => self.initial = Some(member.marked(states)?),
            CHOICES => self.choices = member.offsets(states, Some(choices))?,
            PLAYERS => self.players = member.numbers::<4>(states, system.players)?,
            RATES => self.rates = member.reals(states, system.exit_rate_type.as_ref())?,
            BRANCHES => self.branches = member.offsets(choices, Some(branches))?,
            TARGETS => self.targets = member.numbers::<8>(branches, states)?,
            CHANCES => {
                self.chances = member.reals(branches, system.branch_probability_type.as_ref())?
            }
            ACTIONS if has_choices => {
                self.actions = member.numbers::<4>(choices, system.actions)?
            }
            NAME_OFFSETS if has_choices => {
                self.name_offsets = member.offsets(system.actions, None)?
            }
            NAMES if has_choices => self.names = member.text()?,
            _ => match name.splitn(6, '/').collect::<Vec<_>>()[..] {
                ["annotations", "aps", id, "states", "values.bin"] => {
                    listed(&index.annotations.aps, id, "states")?.values.check_bool()?;
                    self.labels.insert(id.into(), member.marked(states)?);
                }
                ["annotations", "rewards", id, paid_for, "values.bin"] => {
                    let of_type = &listed(&index.annotations.rewards, id, paid_for)?.values;
                    let (part, count) = match paid_for {
                        "states" => (0, states),
                        "choices" => (1, choices),
                        "branches" => (2, branches),
                        _ => {
                            return Err(Problem::unexpected(
                                "states, choices or branches",
                                paid_for,
                            ));
                        }
                    };
                    let values = member.reals(count, Some(of_type))?;
                    self.rewards.entry(id.into()).or_default()[part] = values;
                }
                _ => return Ok(()),
            },
        }
        if self.seen.insert(name.into()) { Ok(()) } else { Err(Problem::RepeatedName(name.into())) }
    }

    /// Refuses arrays that are each sound, but do not make a model together.
    fn check(&self, index: &Index) -> Result<(), Problem> {
        let system = &index.system;
        let has_rates = system.entries() == Entries::Rates;
        let needed = [
            (CHOICES, system.choices != system.states),
            (BRANCHES, system.branches != system.choices),
            (TARGETS, system.branches > 0),
            (CHANCES, system.branches > 0),
            (RATES, has_rates),
        ];
        if let Some((name, _)) = needed.iter().find(|&&(name, is)| is && !self.seen.contains(name))
        {
            return Err(Problem::Empty(name));
        }
        if !has_rates && self.seen.contains(RATES) {
            return Err(in_member(RATES, Problem::Invalid("the time is discrete".into())));
        }
        if let Some(state) = self.rates.iter().position(|rate| !(0.0..f64::INFINITY).contains(rate))
        {
            let fault = format!("state {state} has the exit rate {}", self.rates[state]);
            return Err(in_member(RATES, Problem::Invalid(fault)));
        }
        let chooser = self.choices.0.windows(2).position(|pair| pair[1] - pair[0] > 1);
        if let Some(state) = chooser.filter(|_| system.players == 0) {
            let fault = format!("state {state} has several choices, but there is no player");
            return Err(in_member(CHOICES, Problem::Invalid(fault)));
        }
        Ok(())
    }

    fn into_model(mut self, index: &Index) -> Result<Model, Problem> {
        self.check(index)?;
        let system = &index.system;
        let (labels, action_names) = (self.named_labels(index)?, self.action_names()?);
        if !action_names.is_empty() {
            self.actions.resize(system.choices, 0);
        }
        let (choices, actions, rewards) = (self.choices, self.actions, BTreeMap::new());
        let mut model = Model {
            states: system.states,
            choices: system.choices,
            has_choices: system.players > 0,
            branches: self.branches,
            targets: self.targets,
            weights: self.chances,
            entries: Entries::Probabilities,
            opponent: (0..self.players.len()).filter(|&state| self.players[state] == 1).collect(),
            annotations: Annotations { choices, labels, rewards, actions, action_names },
        };
        model.check_weights().map_err(|(_, problem)| in_member(CHANCES, problem))?;

        model.entries = system.entries();
        for (state, rate) in self.rates.into_iter().enumerate() {
            let branches = model.branches_of(state, 0);
            model.weights[branches].iter_mut().for_each(|weight| *weight *= rate);
        }
        model.annotations.rewards = by_name(&index.annotations.rewards, |id| {
            let [in_states, on_choices, on_branches] = self.rewards.remove(id).unwrap_or_default();
            let on_choices = model.mean_payments(on_choices, &on_branches)?;
            Ok(Ok(Payments { in_states, on_choices }))
        })?;
        Ok(model)
    }

    /// The labels, with `init` for the initial states.
    fn named_labels(&mut self, index: &Index) -> Result<BTreeMap<String, Marked>, Problem> {
        let mut labels = by_name(&index.annotations.aps, |id| {
            Ok(self.labels.remove(id).unwrap_or(Marked::Listed(Vec::new())))
        })?;
        let initial = self.initial.take().unwrap_or(Marked::Listed(Vec::new()));
        let states = initial.states();
        Problem::unless_equal("initial states", index.system.initial_states, states.len())
            .map_err(|problem| in_member(INITIAL, problem))?;
        if labels.entry("init".into()).or_insert(initial).states() != states {
            return Err(Problem::RepeatedName("init".into()));
        }
        Ok(labels)
    }

    fn action_names(&self) -> Result<Vec<String>, Problem> {
        let name = |action| {
            let name = self.names.get(self.name_offsets.of(action)).map(str::to_owned);
            name.ok_or_else(|| {
                let fault = format!("the name of action {action} is no part of {NAMES}");
                in_member(NAME_OFFSETS, Problem::Invalid(fault))
            })
        };
        (0..self.name_offsets.0.len().saturating_sub(1)).map(name).collect()
    }
}

/// The annotation that a member belongs to. Passed over, a misplaced one would read as 0 throughout.
fn listed<'a>(
    group: &'a BTreeMap<String, Annotation>,
    id: &str,
    applied_to: &str,
) -> Result<&'a Annotation, Problem> {
    let applies =
        |annotation: &&Annotation| annotation.applies_to.iter().any(|to| to == applied_to);
    group.get(id).filter(applies).ok_or(Problem::Invalid("index.json does not list it".into()))
}

/// The `value` of each annotation, by its alias or else by the name of its folder.
fn by_name<T>(
    group: &BTreeMap<String, Annotation>,
    mut value: impl FnMut(&str) -> Result<T, Problem>,
) -> Result<BTreeMap<String, T>, Problem> {
    let mut named = BTreeMap::new();
    for (id, annotation) in group {
        let name = annotation.alias.as_ref().filter(|alias| !alias.is_empty()).unwrap_or(id);
        if named.insert(name.clone(), value(id)?).is_some() {
            return Err(Problem::RepeatedName(name.clone()));
        }
    }
    Ok(named)
}
