//! Refuses an expectation that can't fail or can't hold: it names what no step has made, or what its wire lacks.
//!
//! This takes all the cases of a file, since a step that several wires share may hold an expectation for each.

use std::collections::{BTreeMap, BTreeSet};

use daemon_transport::TransportType::{self, AcpHttp, AcpWs, Rest};
use serde_json::{Value, json};

use crate::error::suggestion;
use crate::scenario::{Case, pattern};
use crate::step::SHORTHANDS;
use crate::step::scope::MAIN;
use crate::util::json;

const SSE: &[TransportType] = &[Rest, AcpHttp];
const ACP: &[TransportType] = &[AcpHttp, AcpWs];

/// The keys of a frame that only some wires have.
const FRAME_KEYS: [(&[&str], &[TransportType]); 3] = [
    (&["id", "event", "retry", "comment", "midFrame", "otherFields"], SSE),
    (&["code"], &[AcpWs]),
    (&["to"], ACP),
];
/// The types of frame that only some wires have.
const FRAME_TYPES: [(&[&str], &[TransportType]); 3] =
    [(&["comment", "fields"], SSE), (&["ping", "pong", "binary"], &[AcpWs]), (&["reply"], ACP)];

const HTTP_KEYS: &[&str] =
    &["status", "ok", "is", "reply", "text", "replyHeaders", "bind", "bindHeaders"];
const RESULT_KEYS: &[&str] = &["reply", "acpSchema", "bind"];
const ERROR_KEYS: &[&str] = &["rpcError", "bind"];

/// Checks all cases of one file. An error has the line number and the message.
pub(crate) fn check_expectations(cases: &[Case]) -> Result<(), (usize, String)> {
    let mut verdicts = BTreeMap::new();
    for case in cases.iter().filter(|case| case.needs.bare_clients) {
        let mut state =
            CaseState { wire: case.transport, clients: BTreeMap::new(), calls: BTreeMap::new() };
        state.connect(MAIN, case.transport);
        for step in &case.steps {
            let (name, mut arguments) = (step.name(), step.body[step.name()].clone());
            if let Some((_, key)) =
                SHORTHANDS.iter().find(|it| it.0 == name && arguments.is_string())
            {
                arguments = json!({*key: arguments});
            }
            let located = |cause| (step.line, format!("`{name}`: {cause}"));
            for (key, verdict) in state.step(name, &arguments).map_err(located)? {
                let so_far =
                    verdicts.entry((step.line, key)).or_insert(verdict.clone().map_err(located));
                *so_far = so_far.clone().or_else(|first| verdict.map_err(|_| first));
            }
        }
    }
    verdicts.into_values().collect()
}

/// For each key of a step, why this case never looks at it. It is enough that one case of the file does.
type Verdicts = Vec<(&'static str, Result<(), String>)>;

/// What the steps of one case have made so far.
struct CaseState {
    wire: TransportType,
    clients: BTreeMap<String, Client>,
    /// The wire of each `ask` with `as`, and whether it was a notification.
    calls: BTreeMap<String, (TransportType, bool)>,
}

struct Client {
    wire: TransportType,
    streams: BTreeSet<String>,
    /// The methods that it has called.
    methods: BTreeSet<String>,
}

impl CaseState {
    fn connect(&mut self, name: &str, wire: TransportType) {
        let streams: &[&str] = match wire {
            Rest => &[],
            AcpHttp => &["connection", "post"],
            AcpWs => &["socket"],
        };
        let streams = streams.iter().map(|&it| it.into()).collect();
        self.clients
            .insert(name.into(), Client { wire, streams, methods: ["initialize".into()].into() });
    }

    fn step(&mut self, name: &str, arguments: &Value) -> Result<Verdicts, String> {
        let text = |key: &str| arguments[key].as_str();
        let mut by = text("by").unwrap_or(MAIN);
        if name == "connect" {
            by = text("as").unwrap_or(MAIN);
            self.connect(by, text("wire").and_then(|it| it.parse().ok()).unwrap_or(self.wire));
        }
        let has_acp = self.clients.values().any(|client| client.wire != Rest);
        // A name that comes from a bound variable is known only when the step runs.
        let Some(client) = self.clients.get_mut(by) else { return Ok(Vec::new()) };
        let (mut wire, mut notifies) = (client.wire, arguments["notify"] == true);
        let listens = name == "listen" || (name == "newSession" && arguments["listen"] != false);
        if listens && wire == AcpWs {
            client.methods.insert("_qwen/session/heartbeat".into());
        } else if listens {
            let usual = if name == "listen" && text("session").is_none() {
                "connection"
            } else {
                "session"
            };
            client.streams.insert(text("as").filter(|_| name == "listen").unwrap_or(usual).into());
        }
        match name {
            "newSession" => {
                client.methods.extend(["session/new".into(), "session/set_mode".into()])
            }
            "ask" if !notifies => client.methods.extend(text("acp").map(Into::into)),
            "post" => {
                let raw = text("rawBody").and_then(|it| json::parse(it).ok());
                let method = raw.as_ref().unwrap_or(&arguments["message"])["method"].as_str();
                client.methods.extend(method.map(Into::into));
            }
            "answer" => {
                (wire, notifies) =
                    text("to").and_then(|to| self.calls.get(to).copied()).unwrap_or((wire, false))
            }
            "hangUp" => text("stream").iter().try_for_each(|it| client.has_stream(it))?,
            "hear" | "heard" => return client.frames(arguments),
            "check" | "assume" if text("that") == Some("agent") => {
                let lack = "`agent` is bound only by a client on an ACP wire";
                return Ok(vec![("that", if has_acp { Ok(()) } else { Err(lack.into()) })]);
            }
            _ => {}
        }
        if let ("ask", Some(call)) = (name, text("as")) {
            self.calls.insert(call.into(), (wire, notifies));
        }
        let (judged, answer) = match (name, wire) {
            ("http", _) | ("ask" | "answer", Rest) | ("connect", AcpWs) => {
                (HTTP_KEYS, "an HTTP answer")
            }
            ("listen", Rest | AcpHttp) | ("post", AcpHttp) => (HTTP_KEYS, "an HTTP answer"),
            ("hangUp", AcpHttp) if arguments["politely"] == true => (HTTP_KEYS, "an HTTP answer"),
            ("ask" | "answer", _) if notifies => (&[][..], "no reply to its notification"),
            ("ask" | "answer", _) if arguments["rpcError"].is_null() => {
                (RESULT_KEYS, "a JSON-RPC result")
            }
            ("ask" | "answer", _) => (ERROR_KEYS, "a JSON-RPC error"),
            ("connect" | "listen" | "post" | "hangUp", _) => (&[][..], "no answer"),
            _ => return Ok(Vec::new()),
        };
        let keys = [HTTP_KEYS, RESULT_KEYS, ERROR_KEYS, &["mayRefusePost"]].concat().into_iter();
        let verdict = |key| match judged.contains(&key)
            || (key, wire, judged) == ("mayRefusePost", AcpHttp, ERROR_KEYS)
        {
            true => (key, Ok(())),
            false => (
                key,
                Err(format!("`{key}` is never checked, since on `{wire}` this step gets {answer}")),
            ),
        };
        Ok(keys
            .filter(|key| arguments.get(key).is_some_and(|it| *it != false))
            .map(verdict)
            .collect())
    }
}

impl Client {
    fn has_stream(&self, name: &str) -> Result<(), String> {
        if self.streams.contains(name) || name.contains('$') {
            return Ok(());
        }
        Err(format!(
            "on `{}`, the client has no stream named `{name}` here{}",
            self.wire,
            suggestion(name, &self.streams)
        ))
    }

    /// Why no frame of this client has this key, or this value under it.
    fn can_have(&self, key: &str, value: &Value) -> Result<(), String> {
        let lacks = |table: &[(&[&str], &[TransportType])], word| {
            table.iter().any(|(words, wires)| words.contains(&word) && !wires.contains(&self.wire))
        };
        match (key, value.as_str()) {
            _ if lacks(&FRAME_KEYS, key) => {
                Err(format!("a frame on `{}` has no `{key}`", self.wire))
            }
            ("type", Some(kind)) if lacks(&FRAME_TYPES, kind) => {
                Err(format!("no frame on `{}` has the type `{kind}`", self.wire))
            }
            ("stream", Some(name)) => self.has_stream(name),
            ("to", Some(method)) if !self.methods.contains(method) && !method.contains('$') => {
                Err(format!(
                    "the client has made no call of `{method}` here{}",
                    suggestion(method, &self.methods)
                ))
            }
            _ => Ok(()),
        }
    }

    /// For `hear` and `heard`. What a frame must have has to exist on each of the step's wires.
    fn frames(&self, arguments: &Value) -> Result<Verdicts, String> {
        if self.streams.is_empty() {
            return Err("on `rest`, the client has no stream until it listens to a session".into());
        }
        let mut fields = Vec::new();
        for key in ["type", "to", "stream"] {
            fields.extend(arguments.get(key).map(|value| (key, value, true)));
        }
        for key in ["where", "after", "before", "is", "each", "inOrder"] {
            frame_fields(&arguments[key], true, &mut fields);
        }
        for key in ["unless", "unlessAlready"] {
            frame_fields(&arguments[key], false, &mut fields);
        }
        let places = json::strings(&arguments["bind"]).chain(json::strings(&arguments["collect"]));
        let keys = places.filter_map(|place| place.strip_prefix('/')?.split('/').next());
        let keys = keys.chain(arguments.get("ids").map(|_| "id"));
        fields.extend(keys.map(|key| (key, &Value::Null, true)));

        let mut verdicts = Vec::new();
        for (key, value, required) in fields {
            let verdict = self.can_have(key, value);
            if required {
                verdict.clone()?;
            }
            let known = FRAME_KEYS.iter().flat_map(|it| it.0).chain(&["type", "stream"]);
            verdicts.extend(known.copied().find(|it| *it == key).map(|key| (key, verdict)));
        }
        Ok(verdicts)
    }
}

/// The keys that a pattern for a frame names, each with its pattern and whether a frame that matches must have it.
fn frame_fields<'a>(of: &'a Value, required: bool, fields: &mut Vec<(&'a str, &'a Value, bool)>) {
    match (pattern::operator(of), of) {
        (Some((name, operand)), _) => frame_fields(operand, required && name == "$allOf", fields),
        (None, Value::Array(all)) => all.iter().for_each(|it| frame_fields(it, required, fields)),
        (None, Value::Object(named)) => fields.extend(named.iter().map(|(key, value)| {
            (key.as_str(), value, required && pattern::mismatch(value, None).is_some())
        })),
        _ => {}
    }
}
