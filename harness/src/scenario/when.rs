//! The conditions under which a step is taken, or a document covers a case.

use daemon_transport::TransportType;
use serde::Deserialize;
use serde_json::Value;

use super::file::Transports;
use super::yaml::{lower_case, with_suggestion};
use crate::report::listed;

/// Each part that is given must hold.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct When {
    /// As the docs show them, such as "`rest`, `acp-ws`".
    pub(crate) words: String,
    transports: Option<Vec<Transports>>,
    typed: Option<bool>,
    /// The required `supportsReplay`, which is known only at run time.
    pub(super) replay: Option<bool>,
}

impl TryFrom<Value> for When {
    type Error = String;

    fn try_from(words: Value) -> Result<Self, String> {
        Self::read(&words)
    }
}

impl When {
    /// Reads one word, or a list of them.
    pub(super) fn read(words: &Value) -> Result<Self, String> {
        let words = lower_case(words);
        let words = words.as_array().map_or(std::slice::from_ref(&words), Vec::as_slice);
        let mut when = Self { transports: words.is_empty().then(Vec::new), ..Self::default() };
        when.words = listed(words.iter().filter_map(Value::as_str).map(|it| format!("`{it}`")));
        for word in words {
            match word.as_str() {
                Some(word @ ("replay" | "no-replay")) => when.replay = Some(word == "replay"),
                Some(word @ ("typed" | "fetch")) => when.typed = Some(word == "typed"),
                _ => {
                    let name = serde_json::from_value(word.clone());
                    let name = name.map_err(|cause| with_suggestion(&cause.to_string()))?;
                    when.transports.get_or_insert_default().push(name);
                }
            }
        }
        Ok(when)
    }

    pub(crate) fn holds(&self, transport: TransportType, typed: bool) -> bool {
        self.typed.is_none_or(|wanted| wanted == typed)
            && self.transports.iter().all(|names| names.iter().any(|it| it.include(transport)))
    }
}
