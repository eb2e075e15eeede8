//! JSON that is passed on as it was spelled.

use std::fmt;
use std::str::FromStr;

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::{Error, json};

/// One JSON value, as text. Make it from a [`Value`], or parse it from a string.
#[derive(Debug, Clone)]
pub struct JsonText(pub(super) String);

impl JsonText {
    /// The text, in which every value is exact.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A tree, built on each call, with the limits of [`DaemonEvent::data`](crate::DaemonEvent::data).
    pub fn value(&self) -> Value {
        json::parse(&self.0).unwrap_or_default()
    }
}

impl From<Value> for JsonText {
    fn from(value: Value) -> Self {
        Self(value.to_string())
    }
}

impl FromStr for JsonText {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        serde_json::from_str::<IgnoredAny>(text)
            .map_err(|cause| Error::other(format!("the text is not JSON: {cause}")))?;
        Ok(Self(text.trim_ascii().to_owned()))
    }
}

impl fmt::Display for JsonText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
