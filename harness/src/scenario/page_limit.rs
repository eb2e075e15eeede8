//! What a browser does to every web page, so that no client in one could pass a case.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum PageLimit {
    SixConnections,
    Resends,
    EqualReads,
    HiddenHeaders,
    HiddenUpgrade,
    WholeMessages,
}

impl PageLimit {
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::SixConnections => "a browser opens only six connections to a host",
            Self::Resends => "a browser sends a request again when a reused connection is cut",
            Self::EqualReads => "a browser's cache holds a GET back until an equal one is answered",
            Self::HiddenHeaders => "a web page sees only the headers that the daemon exposes",
            Self::HiddenUpgrade => "a web page can't see the answer to an upgrade",
            Self::WholeMessages => "a web page sees nothing of a WebSocket message until its end",
        }
    }
}
