//! The top level of a scenario file.

use std::borrow::Cow;
use std::collections::BTreeMap;

use daemon_transport::TransportType;
use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::step::Step;
use crate::yaml::Spanned;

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
    /// All three when left out.
    #[schemars(with = "Option<Many<Transports>>")]
    pub(super) transports: Option<Spanned<Value>>,
    /// `must` (the default), `should`, or a map from transport to one of these.
    #[schemars(with = "Option<Levels>")]
    pub(super) level: Option<Spanned<Value>>,
    /// Skips the scenario for a transport whose `supportsReplay` is false: the case's own, or the last that a step names.
    #[serde(default)]
    pub(super) needs_replay: bool,
    /// Multiplies the deadline by three, for a scenario that moves many megabytes.
    #[serde(default)]
    pub(super) slow: bool,
    /// The value of `$timer`, for a scenario that passes only if the machine beats a timer. A failure counts only if it
    /// recurs with 4 and with 16 times the value.
    pub(super) timer_ms: Option<u64>,
    /// Settings of the fake daemon.
    #[schemars(with = "Option<fake_daemon::Config>")]
    pub(super) daemon: Option<Spanned<Value>>,
    /// A table: the steps run once for each named row, whose values are variables. A row may have its own `transports`
    /// and `level`.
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

/// Breaking a `must` fails the run. Breaking a `should` warns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    #[default]
    Must,
    Should,
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub(super) enum Levels {
    All(Level),
    ByTransport(BTreeMap<Transports, Level>),
}

impl<'de> Deserialize<'de> for Levels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            map @ Value::Object(_) => serde_json::from_value(map).map(Self::ByTransport),
            one => serde_json::from_value(one).map(Self::All),
        }
        .map_err(D::Error::custom)
    }
}

impl Levels {
    pub(super) fn on(&self, transport: TransportType) -> Level {
        match self {
            Self::All(level) => *level,
            Self::ByTransport(levels) => levels
                .iter()
                .find(|(name, _)| name.include(transport))
                .map(|(_, level)| *level)
                .unwrap_or_default(),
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

/// A list, which needs no brackets when it has one item.
#[derive(Debug, Clone)]
pub(crate) struct Many<T>(pub(crate) Vec<T>);

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = match Value::deserialize(deserializer)? {
            Value::Array(items) if items.is_empty() => {
                return Err(D::Error::custom("the list is empty"));
            }
            Value::Array(items) => items,
            one => vec![one],
        };
        items
            .into_iter()
            .map(serde_json::from_value)
            .collect::<Result<_, _>>()
            .map(Self)
            .map_err(D::Error::custom)
    }
}

impl<T: JsonSchema> JsonSchema for Many<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("OneOrMany{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let item = generator.subschema_for::<T>();
        schemars::json_schema!({"anyOf": [item, {"type": "array", "items": item, "minItems": 1}]})
    }
}
