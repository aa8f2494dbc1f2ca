//! A UMB archive's `index.json`, which says what kind of model it holds and how large that is.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::values::Type;
use crate::io::Entries;
use crate::io::chain::check_states;
use crate::io::checker::wanted::unsolved;
use crate::io::error::Problem;
use crate::markov::{MAX_STATES, MAX_TRANSITIONS};

#[derive(Deserialize)]
pub(super) struct Index {
    #[serde(rename = "transition-system")]
    pub system: System,
    #[serde(default)]
    pub annotations: Groups,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct System {
    time: Time,
    #[serde(rename = "#players")]
    pub players: usize,
    #[serde(rename = "#states")]
    pub states: usize,
    #[serde(rename = "#initial-states")]
    pub initial_states: usize,
    #[serde(rename = "#choices")]
    pub choices: usize,
    #[serde(rename = "#choice-actions", default)]
    pub actions: usize,
    #[serde(rename = "#branches")]
    pub branches: usize,
    #[serde(rename = "#observations", default)]
    observations: u64,
    pub branch_probability_type: Option<Type>,
    pub exit_rate_type: Option<Type>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Time {
    Discrete,
    Stochastic,
    UrgentStochastic,
}

/// Each annotation, by the name of its folder.
#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Groups {
    pub aps: BTreeMap<String, Annotation>,
    pub rewards: BTreeMap<String, Annotation>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct Annotation {
    pub alias: Option<String>,
    pub applies_to: Vec<String>,
    #[serde(rename = "type")]
    pub values: Type,
    probability_type: Option<Type>,
}

impl Index {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        /// Read apart, since another version may change all the rest.
        #[derive(Deserialize)]
        #[serde(rename_all = "kebab-case")]
        struct Version {
            format_version: u64,
        }

        let text = text.trim_start_matches('\u{feff}');
        let invalid = |error: serde_json::Error| Problem::Invalid(error.to_string());
        match serde_json::from_str(text).map_err(invalid)? {
            Version { format_version: 1 } => serde_json::from_str(text).map_err(invalid),
            Version { format_version } => {
                Err(Problem::unexpected("version 1 of UMB", &format_version.to_string()))
            }
        }
    }

    /// Refuses a kind of model that is not solved, and one past the limits.
    pub fn check(&self) -> Result<(), Problem> {
        let (system, groups) = (&self.system, &self.annotations);
        let annotations = || groups.aps.values().chain(groups.rewards.values());
        let mut types = (annotations().map(|annotation| &annotation.values))
            .chain(&system.branch_probability_type)
            .chain(&system.exit_rate_type);
        let kinds = [
            (system.observations > 0, unsolved::OBSERVATIONS),
            (types.any(Type::is_interval), unsolved::INTERVALS),
            (system.time == Time::UrgentStochastic, unsolved::AUTOMATON),
            (system.time == Time::Stochastic && system.players > 0, unsolved::CHOICES_AND_RATES),
            (system.branch_probability_type.is_none(), unsolved::NO_PROBABILITIES),
            (system.players > 2, "a game of more than two players"),
            (
                annotations().any(|annotation| annotation.probability_type.is_some()),
                "a model whose labels or rewards are drawn at random",
            ),
        ];
        if let Some((_, kind)) = kinds.into_iter().find(|kind| kind.0) {
            return Err(Problem::UnreadFormat(kind));
        }
        let sizes = [
            ("states", system.states, MAX_STATES),
            ("choices", system.choices, MAX_TRANSITIONS),
            ("transitions", system.branches, MAX_TRANSITIONS),
            // A reward takes room for every choice, even if its own file is far shorter.
            ("rewards of choices", groups.rewards.len().saturating_mul(system.choices), 1 << 29),
            ("actions", system.actions, 1 << 24),
        ];
        if let Some((what, _, limit)) = sizes.into_iter().find(|size| size.1 > size.2) {
            return Err(Problem::TooLarge { what, limit: limit as u64 });
        }
        check_states(system.states, system.branches)
    }
}

impl System {
    /// What the model's moves have, once its exit rates are multiplied in.
    pub fn entries(&self) -> Entries {
        if self.time == Time::Discrete { Entries::Probabilities } else { Entries::Rates }
    }
}
