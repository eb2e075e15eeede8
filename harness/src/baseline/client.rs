//! A client's abilities. A baseline records them, because losing one only skips cases and fails none.

use std::collections::{BTreeMap, BTreeSet};

use daemon_transport::TransportType;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::driver::protocol::Feature;
use crate::driver::protocol::operation::FETCH;
use crate::run::Runner;
use crate::scenario::Selection;
use crate::util::json::name_of;

pub(super) type Abilities = BTreeMap<AbilityKind, BTreeSet<String>>;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(super) enum AbilityKind {
    Transports,
    /// The transports whose `supportsReplay` is true.
    Replay,
    Features,
    Operations,
}

/// The abilities of the run's client. Empty in an audit, which has no client.
pub(crate) struct Client {
    abilities: Abilities,
    /// The transports that `--transport` left to other jobs.
    unchosen: Vec<String>,
}

impl Client {
    pub(crate) fn of(runner: &Runner, selection: &Selection) -> Self {
        let unchosen = TransportType::ALL.iter().filter(|wire| !selection.has_transport(**wire));
        let mut abilities = Abilities::new();
        if let Some(hello) = runner.hello() {
            let wires = hello.transports.iter().filter(|wire| selection.has_transport(**wire));
            let replay = wires.clone().filter(|wire| hello.has(FETCH) && runner.replays(**wire));
            let features = hello.features.iter().filter(|feature| **feature != Feature::Unknown);
            let operations = hello.operations.clone().unwrap_or_else(|| vec![FETCH.into()]);
            abilities.extend([
                (AbilityKind::Transports, wires.map(name_of).collect()),
                (AbilityKind::Replay, replay.map(name_of).collect()),
                (AbilityKind::Features, features.map(name_of).collect()),
                (AbilityKind::Operations, operations.into_iter().collect()),
            ]);
        }
        if let Some(program) = runner.program() {
            let features = program.prints_the_answer().then(|| "prints-the-answer".into());
            abilities.extend([
                (AbilityKind::Transports, program.wires().map(|wire| name_of(&wire)).collect()),
                (AbilityKind::Features, features.into_iter().collect()),
            ]);
        }
        Self { abilities, unchosen: unchosen.map(name_of).collect() }
    }

    /// What `recorded` has and this client lacks, such as "`acp-ws` from its `transports`".
    pub(super) fn losses(&self, recorded: &Abilities) -> Vec<String> {
        let losses = recorded.iter().filter_map(|(kind, names)| {
            let lost = names.iter().filter(|name| self.lacks(*kind, name));
            let lost = Vec::from_iter(lost.map(String::as_str)).join("`, `");
            (!lost.is_empty()).then(|| format!("`{lost}` from its `{}`", name_of(kind)))
        });
        losses.collect()
    }

    /// `recorded`, with this client's gains and losses.
    pub(super) fn update(&self, recorded: &Abilities) -> Abilities {
        let mut updated = self.abilities.clone();
        for (kind, names) in recorded {
            let kept = names.iter().filter(|name| !self.lacks(*kind, name));
            updated.entry(*kind).or_default().extend(kept.cloned());
        }
        updated.retain(|_, names| !names.is_empty());
        updated
    }

    fn lacks(&self, kind: AbilityKind, name: &String) -> bool {
        let own = self.abilities.get(&kind);
        own.is_some_and(|own| !own.contains(name)) && !self.unchosen.contains(name)
    }
}
