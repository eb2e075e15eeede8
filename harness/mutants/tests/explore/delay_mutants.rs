//! Clients that go wrong only when a message is late. Each is the reference client with one timer too many.

use std::sync::Arc;
use std::time::Duration;

use daemon_conformance::{PromptCall, Subject};
use daemon_transport::http::{Method, Request, Response};
use daemon_transport::{
    AcpHttpTransport, AcpWsTransport, BoxFuture, Bytes, DaemonTransport, Error, EventStream,
    FetchOptions, RestSseTransport, SubscribeOptions, TransportType,
};
use futures::{StreamExt, stream};
use serde_json::Value;
use tokio::time::timeout;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum DelayBug {
    /// An aborted prompt cancels the running turn, unless the events say in time that it is queued.
    GuessesWhetherQueued,
    /// A call that isn't answered in time is sent again.
    RepeatsSlowCalls,
    /// A call that isn't answered in time fails, though its caller set no timeout.
    GivesUpOnSlowCalls,
    /// A subscription ends quietly if its first event doesn't come in time.
    EndsSilentSubscriptions,
}

impl DelayBug {
    /// The client, whose patience ends after `timer`.
    pub(crate) fn subject(self, timer: Duration) -> Subject {
        let wrap = move |inner| Impatient { inner, bug: self, timer };
        Subject::new(format!("{self:?}"))
            .transport(TransportType::Rest, move |it| wrap(Arc::new(RestSseTransport::new(it))))
            .transport(TransportType::AcpHttp, move |it| wrap(Arc::new(AcpHttpTransport::new(it))))
            .transport(TransportType::AcpWs, move |it| wrap(Arc::new(AcpWsTransport::new(it))))
            .client(move |call| prompt_until_aborted(call, timer))
    }
}

struct Impatient {
    inner: Arc<dyn DaemonTransport>,
    bug: DelayBug,
    timer: Duration,
}

impl DaemonTransport for Impatient {
    fn fetch(
        &self,
        request: Request<Bytes>,
        options: FetchOptions,
    ) -> BoxFuture<'_, Result<Response<Bytes>, Error>> {
        Box::pin(async move {
            let mut first = self.inner.fetch(request.clone(), options.clone());
            match (timeout(self.timer, &mut first).await, self.bug) {
                (Ok(outcome), _) => outcome,
                (Err(_), DelayBug::GivesUpOnSlowCalls) => Err(Error::timeout()),
                (Err(_), DelayBug::RepeatsSlowCalls) => self.inner.fetch(request, options).await,
                (Err(_), _) => first.await,
            }
        })
    }

    fn subscribe_events(&self, session_id: &str, options: SubscribeOptions) -> EventStream {
        let events = self.inner.subscribe_events(session_id, options);
        if self.bug != DelayBug::EndsSilentSubscriptions {
            return events;
        }
        let timer = self.timer;
        let started = stream::once(async move { timeout(timer, events.into_future()).await.ok() });
        started
            .flat_map(stream::iter)
            .flat_map(|(first, rest)| stream::iter(first).chain(rest))
            .boxed()
    }

    fn transport_type(&self) -> TransportType {
        self.inner.transport_type()
    }

    fn supports_replay(&self) -> bool {
        self.inner.supports_replay()
    }

    fn connected(&self) -> bool {
        self.inner.connected()
    }

    fn dispose(&self) {
        self.inner.dispose();
    }
}

/// A REST prompt with the bug `GuessesWhetherQueued`. It is only for cases that abort it.
async fn prompt_until_aborted(call: PromptCall, timer: Duration) -> Result<Value, Error> {
    let send = |method, route: &str, body: String| {
        let url = format!("{}/session/{}/{route}", call.endpoint.base_url(), call.session_id);
        let request = Request::builder().method(method).uri(url);
        let request = request.header("content-type", "application/json").body(body.into());
        call.transport.fetch(request.unwrap(), FetchOptions::default())
    };
    let accepted = send(Method::POST, "prompt", call.request.to_string()).await?;
    let accepted: Value = serde_json::from_slice(accepted.body()).unwrap_or_default();
    let id = accepted["promptId"].as_str().unwrap_or_default();
    let cursor = accepted["lastEventId"].as_u64().unwrap_or_default();
    let options = SubscribeOptions::default().with_last_event_id(cursor);
    let mut events = call.transport.subscribe_events(&call.session_id, options);
    let is_queued = async {
        while let Some(Ok(event)) = events.next().await {
            if event.event_type() == "pending_prompt_added" && event.data()["promptId"] == id {
                return true;
            }
        }
        false
    };
    let is_queued = timeout(timer, is_queued).await.unwrap_or(false);
    call.cancel.cancelled().await;
    match is_queued {
        true => send(Method::DELETE, &format!("pending-prompts/{id}"), "{}".into()).await?,
        false => send(Method::POST, "cancel", "{}".into()).await?,
    };
    Err(Error::aborted())
}
