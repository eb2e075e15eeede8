//! The harness's own clients, any number of which can take part in a case, each on its own wire.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::{Duration, Instant};

use daemon_bare_client::{Answer, CONNECTION_ID, Client, Headers, Peer, Request, TooLarge};
use daemon_transport::TransportType;
use serde_json::{Value, json};

use super::clock::Clock;
use super::daemon::{Daemon, PermittedRequest};
use super::real::BYSTANDER_HEADER;
use super::real::memory::over_limit;
use super::trace::{Lane, TRACED_BYTES, Tracer};
use crate::error::{Error, root_cause};
use crate::failure::{Actual, Checked, Excerpt, Failure, FailureKind};
use crate::safety::text::cut;
use crate::scenario::Case;
use crate::util::json;

/// The timeout of each clean-up request.
const CLEAN_UP_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Clients {
    pub(crate) http: Client,
    /// The case's wire.
    pub(crate) wire: TransportType,
    pub(crate) members: HashMap<String, Member>,
    /// Calls whose answers a later step will check.
    pub(crate) asked: HashMap<String, AskedCall>,
    /// The `acp-http` connections to delete, which the daemon would otherwise keep for half an hour.
    connections: BTreeSet<String>,
    pub(crate) taken: Vec<TakenMessage>,
}

pub(crate) struct Member {
    pub(crate) peer: Peer,
    pub(crate) wire: TransportType,
    /// The indices of the frames that steps have taken.
    pub(crate) taken: HashSet<usize>,
    /// Sessions that only ACP can remove, since the server has no REST.
    pub(crate) leftovers: Vec<String>,
}

/// A call that has been sent.
#[derive(Clone)]
pub(crate) struct AskedCall {
    pub(crate) by: String,
    pub(crate) permitted: PermittedRequest,
    /// The route or the method.
    pub(crate) label: String,
    pub(crate) sent: Instant,
    pub(crate) due: PendingAnswer,
}

#[derive(Clone)]
pub(crate) enum PendingAnswer {
    Answered(Answer),
    /// The id of a request, and the answer to its POST if it had one.
    Reply(Value, Option<Answer>),
    /// A notification, with the answer to its POST if it had one.
    Receipt(Option<Answer>),
}

/// An answer or a frame that a step got, whatever the step made of it.
#[derive(Debug, Clone)]
pub(crate) struct TakenMessage {
    pub(crate) wire: TransportType,
    pub(crate) label: String,
    pub(crate) value: Value,
}

impl Clients {
    /// Makes the client that [`Self::new`] takes. One serves a whole run.
    pub(crate) fn http_client() -> Result<Client, Error> {
        let client = Client::new("", None).map(|it| it.parsing(|text| json::parse(text).ok()));
        client.map_err(|cause| Error::new(format!("can't make an HTTP client: {cause}")))
    }

    /// Beside a client under test, their requests are marked, so that they don't count as that client's.
    pub(crate) fn new(case: &Case, daemon: &Daemon, http: &Client, tracer: Tracer) -> Self {
        let http = match daemon.real().zip(daemon.memory().cloned()) {
            Some((real, memory)) => real.client(&memory).observed(move |out, channel, text| {
                if !out {
                    memory.count_text(text);
                }
                let lane = if out { Lane::ToDaemon } else { Lane::FromDaemon };
                tracer.record(lane, channel.into(), cut(text, TRACED_BYTES));
            }),
            // The fake traces its own traffic.
            None => http.at(daemon.url(), daemon.token()),
        };
        let http = if case.needs.client { http.marked(BYSTANDER_HEADER) } else { http };
        let (members, asked, connections, taken) = Default::default();
        Self { http, wire: case.transport, members, asked, connections, taken }
    }

    /// What the daemon answers to `GET /capabilities`.
    pub(crate) async fn capabilities(&self) -> Value {
        let request = Request::new("GET /capabilities").header(BYSTANDER_HEADER, Some("1"));
        self.http.call(request).await.ok().and_then(|answer| answer.json).unwrap_or_default()
    }

    /// Whether a stream was closed for exceeding the limit on frames.
    pub(crate) fn is_flooded(&self) -> bool {
        let is_flooded =
            |it: &Member| it.peer.frames().borrow().iter().any(|it| it["how"] == "flood");
        self.members.values().any(is_flooded)
    }

    /// Adds an unconnected client, which replaces any of that name.
    pub(crate) fn add(&mut self, name: &str, wire: TransportType) -> &mut Member {
        let (peer, (taken, leftovers)) = (Peer::new(self.http.clone()), Default::default());
        self.members
            .entry(name.into())
            .insert_entry(Member { peer, wire, taken, leftovers })
            .into_mut()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.members.contains_key(name)
    }

    pub(crate) fn member(&mut self, name: &str) -> Checked<&mut Member> {
        let missing = || Failure::scenario(format_args!("the client `{name}` was never connected"));
        self.members.get_mut(name).ok_or_else(missing)
    }

    /// Remembers a connection that an answer has opened.
    pub(crate) fn note(&mut self, answer: &Answer) {
        self.connections.extend(answer.headers.get(CONNECTION_ID).cloned());
    }

    /// Ends every connection, after a try at removing the sessions that nothing else can.
    pub(crate) async fn leave(&mut self, agent: &Value) {
        let offered =
            |name: &&str| !agent["agentCapabilities"]["sessionCapabilities"][name].is_null();
        let removal =
            ["delete", "close"].into_iter().find(offered).map(|it| format!("session/{it}"));
        for (_, Member { mut peer, leftovers, .. }) in self.members.drain() {
            for (session, method) in leftovers.iter().filter_map(|it| Some((it, removal.as_ref()?)))
            {
                let params = json!({"sessionId": session});
                let message =
                    json!({"jsonrpc": "2.0", "id": session, "method": method, "params": params});
                let removing = async {
                    if !peer.has_socket() {
                        // The reply belongs on the session's stream, which the case may never have opened.
                        let stream = peer.to_acp("GET", Some(session), Headers::new());
                        peer.listen(session, stream).await.ok()?;
                    }
                    peer.post(message.to_string(), None, Headers::new()).await.ok()?;
                    let (mut frames, reply) =
                        (peer.frames(), |it: &Value| it["message"]["id"] == *session);
                    let over =
                        |all: &Vec<Value>| all.iter().any(reply) || peer.has_ended(None, all);
                    frames.wait_for(over).await.ok().map(drop)
                };
                let _ = tokio::time::timeout(CLEAN_UP_TIMEOUT, removing).await;
            }
            self.connections.extend(peer.connection);
        }
        for id in std::mem::take(&mut self.connections) {
            let request = Request::new("DELETE /acp").header(CONNECTION_ID, Some(&id));
            let _ = tokio::time::timeout(CLEAN_UP_TIMEOUT, self.http.call(request)).await;
        }
    }
}

impl Member {
    /// Waits until `find` matches the frames. Fails if `stream`, or without one every stream, ends first.
    pub(crate) async fn wait<T>(
        &self,
        (expected, stream): (&str, Option<&str>),
        clock: &Clock,
        find: impl Fn(&[Value]) -> Option<T>,
    ) -> Checked<T> {
        let (mut changes, mut seen) = (self.peer.frames(), 0);
        loop {
            {
                let frames = changes.borrow_and_update();
                if let Some(found) = find(&frames) {
                    return Ok(found);
                }
                if self.peer.has_ended(stream, &frames) {
                    let end = frames.iter().rfind(|frame| frame["type"] == "end");
                    let actual = end.map_or("no stream is open".into(), |end| {
                        format!("the stream ended first: {}", Excerpt::of(end))
                    });
                    return Err(Failure::new(
                        FailureKind::Ending,
                        expected,
                        Actual::Message(actual),
                    ));
                }
                // A real model may go on for longer than a deadline.
                if frames[seen..].iter().any(|frame| frame["type"] == "session_update") {
                    clock.progress();
                }
                seen = frames.len();
            }
            let _ = clock.within(expected, changes.changed()).await?;
        }
    }
}

/// Waits for the bare client, whose errors mean that the daemon gave no answer.
pub(crate) async fn answered<T>(
    clock: &Clock,
    exchange: impl Future<Output = daemon_bare_client::Result<T>>,
) -> Checked<T> {
    const EXPECTED: &str = "the daemon to answer";
    clock.within(EXPECTED, exchange).await?.map_err(|cause| {
        if cause.is::<TooLarge>() {
            return over_limit();
        }
        let actual = Actual::Message(format!("the connection failed: {}", root_cause(&*cause)));
        Failure::new(FailureKind::Threw, EXPECTED, actual)
    })
}
