//! Steps on a transport as a whole.

use std::time::Duration;

use daemon_transport::TransportType;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::time::sleep;

use crate::driver::protocol::{Create, Request, Via};
use crate::failure::{Checked, FailureKind, expect_match};
use crate::stage::{UnderTest, World};
use crate::step::{Role, StepScope, SubjectStep};

/// The first and the longest interval between polls of the state. It doubles each time.
const POLL_INTERVALS: (Duration, Duration) = (Duration::from_millis(2), Duration::from_millis(250));

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct NewTransport {
    /// The case's own when left out.
    #[serde(rename = "type")]
    #[schemars(with = "Option<fake_daemon::Wire>")]
    kind: Option<TransportType>,
    via: Option<Via>,
    probe_timeout_ms: Option<u64>,
    /// In place of the daemon's token. Empty for none.
    token: Option<String>,
    /// Appended to the base URL.
    #[serde(default)]
    url_suffix: String,
}

impl SubjectStep for NewTransport {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        if let Some(kind) = self.kind {
            scope.need_transport(kind);
        }
        if let Some(via) = self.via {
            scope.need_feature(via.into());
        }
        Ok(Role::acts())
    }

    async fn play(&self, subject: &mut UnderTest, _: &mut World) -> Checked {
        let adjust = |plain: Create| Create {
            kind: self.kind.unwrap_or(plain.kind),
            base_url: plain.base_url + &self.url_suffix,
            token: self.token.clone().or(plain.token).filter(|token| !token.is_empty()),
            via: self.via,
            probe_timeout_ms: self.probe_timeout_ms,
            ..plain
        };
        subject.create(adjust).await.map(drop)
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ExpectedState {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<fake_daemon::Wire>")]
    kind: Option<TransportType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    supports_replay: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    connected: Option<bool>,
    /// Asks again until the deadline, for a change that the transport has yet to notice.
    #[serde(default, skip_serializing)]
    eventually: bool,
}

impl SubjectStep for ExpectedState {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.need_fetch("`state`");
        Ok(Role { asserts: json!(self) != json!({}), ..Role::default() })
    }

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked {
        let (pattern, mut pause) = (json!(self), POLL_INTERVALS.0);
        let mut judged = expect_match("state", &pattern, &json!(subject.state().await?));
        while judged.is_err() && self.eventually {
            let asking = async {
                sleep(pause).await;
                subject.state().await
            };
            // At the deadline, the last answer is what the failure shows.
            match world.clock.until_deadline(asking).await {
                Some(Ok(state)) => judged = expect_match("state", &pattern, &json!(state)),
                Some(Err(failure)) if failure.kind != FailureKind::Timeout => return Err(failure),
                Some(Err(_)) | None => break,
            }
            pause = POLL_INTERVALS.1.min(pause * 2);
        }
        judged.map_err(|failure| failure.of_kind(FailureKind::State))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Dispose;

impl SubjectStep for Dispose {
    fn check(&self, _: &mut StepScope) -> Result<Role, String> {
        Ok(Role::acts())
    }

    async fn play(&self, subject: &mut UnderTest, _: &mut World) -> Checked {
        let transport = subject.transport().await?.transport;
        subject.ask("dispose", Request::Dispose { transport }).await.map(drop)
    }
}
