//! One case's use of a driver: fresh handles, and a trace of every message.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use daemon_transport::TransportType;
use fake_daemon::{Config, FakeDaemon};
use futures::FutureExt;
use serde::Serialize;

use super::trace::{Lane, Trace};
use crate::driver::{Driver, Fault, Reply, decode};
use crate::json;
use crate::protocol::{Create, Request, State};

const TRACED_BYTES: usize = 600;
/// A text that was cut short may end in the start of a token; this much of one is hidden too.
const TELLING_PREFIX_BYTES: usize = 4;

#[derive(Clone)]
pub(super) struct Link(Arc<Shared>);

struct Shared {
    driver: Arc<dyn Driver>,
    token: Option<String>,
    trace: Mutex<Trace>,
}

/// A name that no other handle in this process has.
pub(super) fn new_handle(kind: &str) -> String {
    static LAST: AtomicU64 = AtomicU64::new(0);
    format!("{kind}{}", LAST.fetch_add(1, Ordering::Relaxed) + 1)
}

impl Link {
    pub(super) fn new(driver: Arc<dyn Driver>, token: Option<&str>) -> Self {
        Self(Arc::new(Shared {
            driver,
            token: token.map(str::to_owned),
            trace: Mutex::new(Trace::new()),
        }))
    }

    pub(super) fn send(&self, request: Request) -> Reply {
        let message = serde_json::json!(request);
        let (method, params) = (message["method"].as_str().unwrap_or_default(), &message["params"]);
        let handle = ["call", "subscription", "target", "transport"]
            .into_iter()
            .find_map(|key| params[key].as_str());
        let channel = format!("{method} {}", handle.unwrap_or_default());
        self.record(Lane::ToTransport, channel.clone(), params);

        let link = self.clone();
        let traced = self.0.driver.send(request).inspect(move |outcome| match outcome {
            Ok(result) => link.record(Lane::FromTransport, channel, result),
            Err(Fault::Thrown(thrown)) => {
                link.trace().record(Lane::FromTransport, channel, format!("threw {thrown}"))
            }
            Err(Fault::Broken(how)) => {
                link.trace().record(Lane::FromTransport, channel, format!("the driver {how}"))
            }
        });
        traced.boxed()
    }

    pub(super) fn record(&self, lane: Lane, channel: String, message: &impl Serialize) {
        let text = json::brief(message, TRACED_BYTES);
        self.trace().record(lane, channel, text);
    }

    pub(super) fn trace(&self) -> MutexGuard<'_, Trace> {
        self.0.trace.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn redact(&self, text: &str) -> String {
        self.0.token.as_deref().map_or_else(|| text.to_owned(), |token| redact(text, token))
    }
}

fn redact(text: &str, token: &str) -> String {
    let in_json = serde_json::json!(token).to_string();
    let mut text =
        text.replace(&in_json[1..in_json.len() - 1], "[token]").replace(token, "[token]");
    for (length, _) in
        token.char_indices().rev().take_while(|(length, _)| *length >= TELLING_PREFIX_BYTES)
    {
        if text.contains('…') {
            text = text.replace(&format!("{}…", &token[..length]), "[token]…");
        }
    }
    text
}

/// Those of `transports` whose `supportsReplay` is false.
pub(super) async fn without_replay(
    driver: &Arc<dyn Driver>,
    transports: &[TransportType],
) -> Result<BTreeSet<TransportType>, Fault> {
    // Somewhere of our own for a transport to go, should it connect as it is constructed.
    let daemon = FakeDaemon::start(Config::default())
        .await
        .map_err(|cause| Fault::Broken(cause.to_string()))?;
    let mut found = BTreeSet::new();
    for &kind in transports {
        let (transport, base_url) = (new_handle("t"), daemon.url().to_owned());
        let create = Create {
            transport: transport.clone(),
            kind,
            base_url,
            token: None,
            via: None,
            probe_timeout_ms: None,
        };
        if driver.send(Request::Create(create)).await.is_ok() {
            let state: State = decode(
                "state",
                driver.send(Request::State { transport: transport.clone() }).await?,
            )?;
            found.extend((!state.supports_replay).then_some(kind));
        }
        if let Err(broken @ Fault::Broken(_)) = driver.send(Request::Release { transport }).await {
            return Err(broken);
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::redact;

    #[test]
    fn a_token_is_hidden_whole_escaped_or_cut_short() {
        let text = r#"Bearer se"cret-1, "se\"cret-1", Bearer se"cr…"#;
        assert_eq!(redact(text, r#"se"cret-1"#), r#"Bearer [token], "[token]", Bearer [token]…"#);
    }
}
