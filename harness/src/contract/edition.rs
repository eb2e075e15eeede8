//! Editions of the contract. A later one only adds rules and cases.

use std::borrow::Cow;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// The default is the first, which is what a file means that names none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Edition(u32);

impl Edition {
    pub(crate) const FIRST: Self = Self(1);
    pub(crate) const LATEST: Self = Self(3);
}

impl Default for Edition {
    fn default() -> Self {
        Self::FIRST
    }
}

impl std::fmt::Display for Edition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Edition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, latest) = (Self::FIRST, Self::LATEST);
        let edition = text.trim().parse().ok().map(Self);
        edition.filter(|edition| (first..=latest).contains(edition)).ok_or_else(|| {
            format!("this release has editions {first} to {latest} of the contract, not `{text}`")
        })
    }
}

impl<'de> Deserialize<'de> for Edition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(quoted) => quoted.parse(),
            number => number.to_string().parse(),
        }
        .map_err(D::Error::custom)
    }
}

impl JsonSchema for Edition {
    fn schema_name() -> Cow<'static, str> {
        "Edition".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({"type": "integer", "minimum": Self::FIRST, "maximum": Self::LATEST})
    }
}
