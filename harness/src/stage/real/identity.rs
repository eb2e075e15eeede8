//! Which real daemon a run has met.

use fake_daemon::{FEATURE, RELEASE};
use serde_json::Value;

use crate::safety::secret::hide;
use crate::safety::text::cut;

const QWEN: &str = "qwen-code";
const FAKE: &str = "the fake of qwen-code";
const MAX_NAME_BYTES: usize = 80;

#[derive(Clone)]
pub(crate) struct Identity {
    pub(crate) url: String,
    pub(crate) name: Option<String>,
    pub(crate) version: Option<String>,
}

impl Identity {
    /// qwen states its version in its `capabilities`, and any other server in the `agentInfo` of `initialize`.
    pub(crate) fn new(url: &str, capabilities: &Value, agent_info: &Value) -> Self {
        let text = |value: &Value| value.as_str().map(|it| cut(&hide(it), MAX_NAME_BYTES));
        let features = capabilities["features"].as_array();
        let is_fake = features.is_some_and(|all| all.iter().any(|feature| feature == FEATURE));
        let (name, version) = match capabilities {
            Value::Null => (text(&agent_info["name"]), text(&agent_info["version"])),
            _ => (
                Some(if is_fake { FAKE } else { QWEN }.into()),
                text(&capabilities["qwenCodeVersion"]),
            ),
        };
        Self { url: hide(url), name, version }
    }

    /// The name and the version, such as "qwen-code 1.2.3".
    pub(crate) fn release(&self) -> String {
        let name = self.name.as_deref().unwrap_or("an ACP server");
        format!("{name} {}", self.version.as_deref().unwrap_or("of unknown version"))
    }

    /// Its version, if it is qwen-code or the fake of it.
    pub(crate) fn qwen_release(&self) -> Option<&str> {
        self.version.as_deref().filter(|_| matches!(self.name.as_deref(), Some(QWEN | FAKE)))
    }

    pub(crate) fn is_followed_by_the_fake(&self) -> bool {
        self.qwen_release() == Some(RELEASE)
    }

    pub(crate) fn caveat(&self) -> Option<String> {
        let caveat = || format!("this is not {QWEN} {RELEASE}, the release that the fake follows");
        (!self.is_followed_by_the_fake()).then(caveat)
    }
}

impl std::fmt::Display for Identity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} at {}", self.release(), self.url)
    }
}
