//! JSON-RPC messages, and the translation of ACP's into REST's events.

use std::borrow::Cow;
use std::fmt::Display;

use serde_json::json;

use super::calls::RpcReply;
use super::table::{CANCEL, PROMPT, REQUEST_PERMISSION, UPDATE};
use crate::DaemonEvent;
use crate::event::SESSION_UPDATE;
use crate::reference::object::{Object, quote};

const CHUNK_START: &str = r#"{"jsonrpc":"2.0","method":"session/update","params":"#;

/// Stands for the method of an answer that must follow a cancel.
const ANSWER_AFTER_CANCEL: &str = "(answer after cancel)";

/// A message for the daemon.
pub(super) struct Outgoing<'a> {
    pub(super) text: String,
    /// The call that awaits a reply to it.
    pub(super) call: Option<u64>,
    pub(super) session: Option<&'a str>,
    pub(super) method: &'a str,
}

impl<'a> Outgoing<'a> {
    pub(super) fn new(method: &'a str, session: Option<&'a str>) -> Self {
        Self { text: String::new(), call: None, session, method }
    }

    /// `params` must write a JSON object.
    pub(super) fn write_request(&mut self, id: u64, params: &impl Display) {
        let method = quote(self.method);
        self.text = format!(r#"{{"jsonrpc":"2.0","id":{id},"method":{method},"params":{params}}}"#);
        self.call = Some(id);
    }

    pub(super) fn write_notification(&mut self, params: &impl Display) {
        let method = quote(self.method);
        self.text = format!(r#"{{"jsonrpc":"2.0","method":{method},"params":{params}}}"#);
    }

    /// The answer to the daemon's request `id`, which is JSON text.
    pub(super) fn response(session: Option<&'a str>, id: &str, answer: &RpcReply) -> Self {
        let text = match answer {
            Ok(result) => format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#),
            Err(error) => format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{error}}}"#),
        };
        Self { text, ..Self::new("", session) }
    }

    pub(super) fn cancel(session: &'a str) -> Self {
        let mut message = Self::new(CANCEL, Some(session));
        message.write_notification(&json!({"sessionId": session}));
        message
    }

    /// The answer to a permission request whose turn was cancelled.
    pub(super) fn permission_cancelled(session: &'a str, id: &str) -> Self {
        let result = json!({"outcome": {"outcome": "cancelled"}});
        Self {
            method: ANSWER_AFTER_CANCEL,
            ..Self::response(Some(session), id, &Ok(result.to_string()))
        }
    }

    pub(super) fn method_not_found(session: Option<&'a str>, id: &str) -> Self {
        let error = json!({"code": -32601, "message": "Method not found"});
        Self::response(session, id, &Err(error.to_string()))
    }

    /// The session on whose stream the daemon answers this, over HTTP.
    pub(super) fn replying_session(&self) -> Option<&'a str> {
        self.ordered_session().or(self.session.filter(|_| self.method.starts_with("session/set_")))
    }

    /// The session whose turn this starts or stops. Such messages must arrive in order.
    pub(super) fn ordered_session(&self) -> Option<&'a str> {
        self.session.filter(|_| matches!(self.method, PROMPT | CANCEL | ANSWER_AFTER_CANCEL))
    }
}

/// A message from the daemon.
pub(super) enum Incoming<'a> {
    Reply(u64, RpcReply),
    /// The error for a request whose id the daemon could not read.
    ErrorWithoutId(String),
    Event(SessionEvent<'a>),
    /// A request for permission, with its JSON-RPC id.
    Permission(String, SessionEvent<'a>),
    /// A request that we don't serve, by its id and the session that it names.
    UnknownRequest(String, Option<String>),
    Ignored,
}

pub(super) struct SessionEvent<'a> {
    pub(super) event: DaemonEvent,
    /// The event's session, if it is known without parsing the event's data.
    pub(super) session: Option<Cow<'a, str>>,
}

impl<'a> SessionEvent<'a> {
    pub(super) fn session(&self) -> Option<Cow<'a, str>> {
        self.session.clone().or_else(|| {
            Object::parse(self.event.raw_data()).ok()?.read::<String>("sessionId").map(Cow::Owned)
        })
    }
}

pub(super) fn parse(text: &str) -> serde_json::Result<Incoming<'_>> {
    parse_chunk(text).map_or_else(|| parse_any(text), |chunk| Ok(Incoming::Event(chunk)))
}

/// A fast path for a chunk in the exact form that the daemon writes.
fn parse_chunk(text: &str) -> Option<SessionEvent<'_>> {
    let params = text.strip_prefix(CHUNK_START)?.strip_suffix('}')?;
    let (event, rest) = DaemonEvent::read_chunk(params)?;
    let session = event.session_id_range().map(|place| params[place].into());
    rest.is_empty().then_some(SessionEvent { event, session })
}

fn parse_any<'a>(text: &str) -> serde_json::Result<Incoming<'a>> {
    let message = Object::parse(text)?;
    // A message with a method is never a reply, even if its id equals that of a pending call.
    let Some(method) = message.read::<String>("method") else { return Ok(reply(&message)) };
    let params = message.get("params").unwrap_or("null");
    Ok(match (&*method, message.get_non_null("id").map(str::to_owned)) {
        (UPDATE, _) if params.starts_with('{') => Incoming::Event(event(SESSION_UPDATE, params)),
        ("_qwen/notify", _) => notification(Object::parse(params)?),
        (REQUEST_PERMISSION, Some(id)) => Incoming::Permission(id, permission_request(params)?),
        (REQUEST_PERMISSION, None) => Incoming::Event(permission_request(params)?),
        (_, Some(id)) => Incoming::UnknownRequest(id, message.object("params").read("sessionId")),
        (_, None) => Incoming::Ignored,
    })
}

fn reply<'a>(message: &Object<'_>) -> Incoming<'a> {
    let id = message.get("id").and_then(|id| id.parse().ok());
    match (id, message.get_non_null("error"), message.get("result")) {
        (Some(id), Some(error), _) => Incoming::Reply(id, Err(error.to_owned())),
        (Some(id), None, Some(result)) => Incoming::Reply(id, Ok(result.to_owned())),
        (None, Some(error), _) if message.get_non_null("id").is_none() => {
            Incoming::ErrorWithoutId(error.to_owned())
        }
        _ => Incoming::Ignored,
    }
}

fn event<'a>(event_type: &str, data: &str) -> SessionEvent<'a> {
    SessionEvent { event: DaemonEvent::from_json(event_type, data), session: None }
}

fn notification<'a>(mut params: Object<'_>) -> Incoming<'a> {
    let Some(kind) = params.read::<String>("kind") else { return Incoming::Ignored };
    if kind == "stream_error" {
        // A `stream_error` has its fields next to `kind`, not under `data`.
        params.remove("kind");
        return Incoming::Event(event(&kind, &params.to_string()));
    }
    Incoming::Event(event(&kind, params.get("data").unwrap_or("null")))
}

fn permission_request<'a>(params: &str) -> serde_json::Result<SessionEvent<'a>> {
    let mut fields = Object::parse(params)?;
    if fields.get("requestId").is_none() {
        let id =
            fields.object("_meta").object("qwen").get("requestId").unwrap_or("null").to_owned();
        fields.set("requestId", id);
    }
    fields.remove("_meta");
    Ok(event("permission_request", &fields.to_string()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::reference::testing::{CHUNK, damaged, seeded};

    #[test]
    fn the_daemons_own_chunks_take_the_fast_path() {
        let text = format!(r#"{{"jsonrpc":"2.0","method":"session/update","params":{CHUNK}}}"#);
        let chunk = parse_chunk(&text).unwrap();
        assert!(chunk.event.session_id_range().is_some());
        assert_eq!(chunk.session().unwrap(), "s");
        assert_eq!(chunk.event.text().unwrap(), "Hé, ");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, ..seeded() })]

        #[test]
        fn the_fast_path_agrees_with_the_parser(text in damaged([CHUNK_START, CHUNK, "}"].concat())) {
            if let Some(quick) = parse_chunk(&text) {
                let Ok(Incoming::Event(slow)) = parse_any(&text) else { panic!("not an event") };
                prop_assert_eq!(quick.session(), slow.session());
                let seen = |event: &DaemonEvent| (event.data(), event.text().map(Cow::into_owned));
                prop_assert_eq!((&quick.event, seen(&quick.event)), (&slow.event, seen(&slow.event)));
                let tree = slow.event.data();
                let text = quick.event.text();
                prop_assert_eq!(text.as_deref(), tree["update"]["content"]["text"].as_str());
            }
        }
    }
}
