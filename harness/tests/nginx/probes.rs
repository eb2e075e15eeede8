//! Things that a client does, each of which some setting of a proxy can break.

use std::sync::Arc;
use std::time::Duration;

use daemon_transport::{
    AcpHttpTransport, AcpWsTransport, DaemonClient, DaemonTransport, Endpoint, Error, EventStream,
    FetchOptions, NewSession, PromptRequest, RestSseTransport, SubscribeOptions, TransportType,
};
use futures::{StreamExt, TryStreamExt};
use serde_json::json;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use crate::launcher;
use crate::server::Nginx;

/// Longer than nginx's default `proxy_read_timeout`.
const OVER_A_MINUTE: Duration = Duration::from_secs(63);
/// Longer than any timer of nginx or of the client that a probe waits for.
const PROBE_TIMEOUT: Duration = Duration::from_secs(150);

/// Dozens of sessions that are created at once would each take longer than a short read timeout.
static CREATING: Semaphore = Semaphore::const_new(3);

#[derive(Debug, Clone, Copy)]
pub(crate) enum Probe {
    /// Eight events, each awaited before the next is caused, so that no buffer fills in time for all.
    LiveEvents,
    LargePrompt,
    SlowCall,
    /// A turn in which the model says nothing for over a minute.
    QuietTurn,
    /// The same, with a reload of nginx at its start.
    ReloadInTurn,
    /// A route with `%2F` in its path.
    EncodedPath,
    /// The daemon cuts the stream of a consumer that it finds too slow.
    Eviction,
}

/// How a probe ended, in the words of the table in `settings.rs`.
struct ProbeFailure(String);

impl From<Error> for ProbeFailure {
    fn from(error: Error) -> Self {
        eprintln!("{error}");
        Self(match error.status() {
            Some(status) => status.as_str().into(),
            None => format!("{:?}", error.kind()).to_lowercase(),
        })
    }
}

impl Probe {
    /// `works`, a status, a kind of error, `ends` for a stream that ends without one, or `hangs`.
    pub(crate) async fn outcome(self, nginx: &Nginx, wire: TransportType) -> String {
        match timeout(PROBE_TIMEOUT, self.play(nginx, wire)).await {
            Ok(Ok(())) => "works".into(),
            Ok(Err(ProbeFailure(how))) => how,
            Err(_) => "hangs".into(),
        }
    }

    async fn play(self, nginx: &Nginx, wire: TransportType) -> Result<(), ProbeFailure> {
        let client = client(&nginx.url, wire);
        let creating = CREATING.acquire().await;
        let session = &client.create_session(NewSession::default()).await?.session_id;
        drop(creating);
        let prompt = |request| client.prompt(session, request, FetchOptions::default());
        match self {
            Self::LiveEvents => {
                let mut events = subscribe(&client, session, SubscribeOptions::default()).await?;
                for round in 0..8 {
                    let name = format!("round {round}");
                    client.rename_session(session, &name).await?;
                    wait_for_text(&mut events, &name).await?;
                }
            }
            Self::LargePrompt => {
                let padding = "a".repeat(1_100_000);
                let block = json!({"type": "text", "text": "!", "_meta": {"padding": padding}});
                prompt(PromptRequest::text("SAY_HELLO").with_block(block)).await?;
            }
            Self::SlowCall => {
                let command = format!("sleep {}", OVER_A_MINUTE.as_secs());
                client.shell(session, &command, FetchOptions::default()).await?;
            }
            Self::QuietTurn | Self::ReloadInTurn => {
                let mut events = subscribe(&client, session, SubscribeOptions::default()).await?;
                let turn = async { Ok(prompt(PromptRequest::text("HANG")).await?) };
                let meanwhile = async {
                    wait_for_text(&mut events, "Hello, ").await?;
                    if let Self::ReloadInTurn = self {
                        nginx.reload().await;
                    }
                    sleep(OVER_A_MINUTE).await;
                    client.cancel(session).await?;
                    wait_for_text(&mut events, "stopReason").await
                };
                assert_eq!(tokio::try_join!(turn, meanwhile)?.0.stop_reason, "cancelled");
            }
            Self::EncodedPath => _ = client.list_sessions(&launcher("DAEMON_WORKSPACE")).await?,
            Self::Eviction => {
                let small_queue = SubscribeOptions::default().with_max_queued(16);
                let mut events = subscribe(&client, session, small_queue).await?;
                // The daemon echoes a prompt's blocks in one burst.
                let block = json!({"type": "text", "text": "!"});
                let blocks = std::iter::repeat_n(block, 40);
                let burst =
                    blocks.fold(PromptRequest::text("SAY_HELLO"), PromptRequest::with_block);
                client.prompt_non_blocking(session, burst, FetchOptions::default()).await?;
                wait_for_text(&mut events, "stopReason").await?;
            }
        }
        Ok(())
    }
}

fn client(url: &str, wire: TransportType) -> DaemonClient {
    let endpoint = Endpoint::new(url).unwrap().with_token(launcher("DAEMON_TOKEN"));
    let transport: Arc<dyn DaemonTransport> = match wire {
        TransportType::Rest => Arc::new(RestSseTransport::new(endpoint.clone())),
        TransportType::AcpHttp => Arc::new(AcpHttpTransport::new(endpoint.clone())),
        TransportType::AcpWs => Arc::new(AcpWsTransport::new(endpoint.clone())),
    };
    DaemonClient::with_transport(endpoint, transport)
}

/// A subscription that is known to be live, because a new name of the session came through it.
async fn subscribe(
    client: &DaemonClient,
    session: &str,
    options: SubscribeOptions,
) -> Result<EventStream, ProbeFailure> {
    let replays = client.transport().supports_replay();
    let options = if replays { options.with_last_event_id(0) } else { options };
    let mut events = client.events(session, options).boxed();
    let rename = async {
        client.heartbeat(session).await?;
        Ok(client.rename_session(session, "subscribed").await?)
    };
    tokio::try_join!(wait_for_text(&mut events, "subscribed"), rename)?;
    Ok(events)
}

async fn wait_for_text(events: &mut EventStream, text: &str) -> Result<(), ProbeFailure> {
    while let Some(event) = events.try_next().await? {
        if event.raw_data().contains(text) {
            return Ok(());
        }
    }
    Err(ProbeFailure("ends".into()))
}
