//! The top level of a scenario file.

use std::collections::BTreeMap;

use daemon_transport::TransportType;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::many::Many;
use super::page_limit::PageLimit;
use super::yaml::Spanned;
use crate::contract::clause::Level;
use crate::contract::edition::Edition;
use crate::step::{Actor, Step};

/// One check of one clause of the contract.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ScenarioFile {
    /// The version of the format: 1, which is also the default.
    #[schemars(with = "Option<u32>")]
    pub(super) version: Option<Spanned<Value>>,
    /// What is checked, as a sentence.
    pub(super) name: String,
    /// The id of the clause that takes the blame.
    #[schemars(with = "String")]
    pub(super) clause: Spanned<String>,
    /// The number of the clause's rule that is checked, or a map from transport to such a number.
    #[schemars(with = "Option<PerTransport<std::num::NonZeroU32>>")]
    pub(super) rule: Option<Spanned<Value>>,
    /// What a typed client is held to: the number of an ACP rule in place of `rule`, `never`, or `only` if no other
    /// subject is. When left out: `rule`, unless that is qwen's.
    #[schemars(with = "Option<Typed>")]
    pub(super) typed: Option<Spanned<Value>>,
    /// The first edition of the contract that runs the scenario. When left out: its rule's, or 1.
    #[schemars(with = "Option<Edition>")]
    pub(super) edition: Option<Spanned<Value>>,
    /// Marks a scenario that takes real seconds, and so runs only with `--long`.
    #[schemars(with = "Option<bool>")]
    pub(super) long: Option<Spanned<Value>>,
    /// All three when left out.
    #[schemars(with = "Option<Many<Transports>>")]
    pub(super) transports: Option<Spanned<Value>>,
    /// `must`, `should`, or a map from transport to one of these. When left out: the rule's level, or `must`.
    #[schemars(with = "Option<PerTransport<Level>>")]
    pub(super) level: Option<Spanned<Value>>,
    /// What keeps any client in a web page from passing, or a map from transport to that. A page skips the scenario.
    #[schemars(with = "Option<PerTransport<PageLimit>>")]
    pub(super) page_limit: Option<Spanned<Value>>,
    /// Skips the scenario for a transport whose `supportsReplay` is false: the case's own, or the last that a step names.
    #[serde(default)]
    pub(super) needs_replay: bool,
    /// Multiplies the deadline by three, and starts the case early, for a scenario that takes seconds.
    #[serde(default)]
    pub(super) slow: bool,
    /// The value of `$timer`, for a scenario that passes only if the machine beats a timer. A failure counts only if it
    /// recurs with 4 and with 16 times the value.
    pub(super) timer_ms: Option<u64>,
    /// Settings of the fake daemon.
    #[schemars(with = "Option<fake_daemon::Config>")]
    pub(super) daemon: Option<Spanned<Value>>,
    /// A table: the steps run once for each named row, whose values are variables. A row may have its own `transports`,
    /// `rule`, `typed`, `level`, `edition`, `long` and `pageLimit`.
    #[serde(default)]
    #[schemars(with = "IndexMap<String, Map<String, Value>>")]
    pub(super) each: IndexMap<String, Spanned<Map<String, Value>>>,
    /// Steps that only prepare. If one fails, the case is `blocked`.
    #[serde(default)]
    #[schemars(with = "Vec<Step>")]
    pub(super) setup: Vec<Spanned<Value>>,
    /// The steps that check the clause.
    #[schemars(with = "Vec<Step>")]
    pub(super) steps: Vec<Spanned<Value>>,
}

impl ScenarioFile {
    /// Whether it has a step by this actor, perhaps in a row or in a `repeat`.
    pub(super) fn uses(&self, actor: Actor) -> bool {
        let written = self.setup.iter().chain(&self.steps).map(|step| &step.value);
        let in_rows = written.clone().filter_map(|step| step.as_str()?.strip_prefix('$'));
        let in_rows =
            in_rows.flat_map(|name| self.each.values().filter_map(move |row| row.value.get(name)));
        let repeated =
            written.clone().filter_map(|step| step["repeat"]["steps"].as_array()).flatten();
        written.chain(in_rows).chain(repeated).any(|step| {
            let keys = step.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
            keys.chain(step.as_str()).any(|name| Step::actor(name) == Some(actor))
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a rule's number, `never` or `only`")]
pub(super) enum Typed {
    Rule(std::num::NonZeroU32),
    Word(TypedWord),
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum TypedWord {
    Never,
    Only,
}

/// One value for all transports, or a map from transport to value.
#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PerTransport{T}")]
pub(super) enum PerTransport<T> {
    All(T),
    Each(BTreeMap<Transports, T>),
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for PerTransport<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            map @ Value::Object(_) => serde_json::from_value(map).map(Self::Each),
            one => serde_json::from_value(one).map(Self::All),
        }
        .map_err(D::Error::custom)
    }
}

impl<T> PerTransport<T> {
    pub(super) fn on(&self, transport: TransportType) -> Option<&T> {
        match self {
            Self::All(value) => Some(value),
            Self::Each(values) => {
                values.iter().find(|(name, _)| name.include(transport)).map(|(_, value)| value)
            }
        }
    }
}

/// A transport, or two: `acp` is `acp-http` and `acp-ws`, and `sse` is `rest` and `acp-http`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Transports {
    Rest,
    AcpHttp,
    AcpWs,
    Acp,
    Sse,
}

impl Transports {
    pub(super) fn include(self, transport: TransportType) -> bool {
        use TransportType::{AcpHttp, AcpWs, Rest};
        matches!(
            (self, transport),
            (Self::Rest | Self::Sse, Rest)
                | (Self::AcpHttp | Self::Acp | Self::Sse, AcpHttp)
                | (Self::AcpWs | Self::Acp, AcpWs)
        )
    }
}
