//! Calls that are waited for at once, for the status and the body of their replies.

use daemon_transport::TransportType;

use super::calls::{AGENTS, new_agent};
use super::{Claim, Model, require};

const STATUS: Claim = Claim::routine("status-fidelity", "A call has the status that REST gives");
const FLAT: Claim = Claim::of("error-body", "An error body is flat, with the fields of the wire");
const UNCHANGED: Claim = Claim::of("error-body", "A REST body that isn't JSON arrives unchanged");

const FIELDS: &str = "code: busy, requestId: r-1, errorKind: path_not_found";

/// How the daemon words a refusal.
#[derive(Clone, Copy, PartialEq)]
enum Refusal {
    /// On ACP, with `httpStatus` and other fields.
    Carried,
    /// On ACP, with only a code, a message, and `data` that is text.
    Bare,
    /// As an HTTP response, also to a POST to `/acp`.
    Http,
    Html,
}

impl Model<'_> {
    pub(super) fn call_and_wait(&mut self) -> Option<()> {
        require(self.link.is_sound())?;
        let route = self.choose(&["list", "create", "heartbeat", "metadata", "cancel", "prompt"]);
        let is_valid = route != "prompt" || self.choose(&[true, false]);
        match route {
            "list" => self.expect_status(&format!("request: GET {AGENTS}"), "200"),
            "create" => {
                let name = self.call_name()?;
                self.expect_status(&new_agent(&name), "201");
            }
            _ => {
                let session = self.session(|session| session.turns.is_idle())?;
                let (verb, rest, status) = match route {
                    "heartbeat" => ("POST", "body: {}", "200"),
                    "metadata" => ("PATCH", "body: {displayName: demo}", "200"),
                    "cancel" => ("POST", "text: \"\"", "204"),
                    _ if is_valid => {
                        ("POST", "body: {prompt: [{type: text, text: SAY_HELLO}]}", "200")
                    }
                    _ => ("POST", "body: {prompt: []}", "4xx"),
                };
                let id = &self.sessions[session].id;
                self.expect_status(
                    &format!("request: {verb} /session/{id}/{route}, {rest}"),
                    status,
                );
                if route == "cancel" {
                    self.await_cancel(session);
                }
            }
        }
        self.link.succeed();
        Some(())
    }

    pub(super) fn call_refused(&mut self) -> Option<()> {
        require(self.link.is_sound())?;
        let forms = [Refusal::Carried, Refusal::Bare, Refusal::Http, Refusal::Html];
        let form = match self.setting.transport {
            TransportType::AcpWs => self.choose(&forms[..2]),
            TransportType::AcpHttp => self.choose(&forms[..3]),
            _ => self.choose(&forms),
        };
        let (status, code) = self.choose(&[(409, -32602), (503, -32603), (429, -32603)]);
        let body = format!("{{error: Not now, {FIELDS}}}");
        let error = |data: &str| {
            let rpc = format!("{{code: {code}, message: Not now, data: {data}}}");
            format!("error: {{status: {status}, body: {body}, rpc: {rpc}}}")
        };
        let http = |kind: &str, body: &str| {
            format!("http: {{status: {status}, headers: {{content-type: {kind}}}, body: '{body}'}}")
        };
        let (with, claim, kept) = match form {
            Refusal::Carried => (
                error(&format!("{{httpStatus: {status}, {FIELDS}}}")),
                FLAT,
                format!("reply: {body}"),
            ),
            Refusal::Bare => (error("a trace"), FLAT, "reply: {error: Not now}".into()),
            Refusal::Http => (
                http("application/json", r#"{"error":"Not now","code":"busy"}"#),
                FLAT,
                "reply: {error: Not now, code: busy}".into(),
            ),
            Refusal::Html => (http("text/html", "<p>No</p>"), UNCHANGED, "text: <p>No</p>".into()),
        };
        let (op, request) = match self.choose(&[false, true]).then(|| self.call_name()).flatten() {
            Some(name) => ("create-agent", new_agent(&name)),
            None => ("list-agents", format!("request: GET {AGENTS}")),
        };
        self.stage(format!("daemon.answer: {{op: {op}, times: 1, with: {{{with}}}}}"));
        if self.choose(&[false, true]) && self.checks(claim.clause) {
            self.expect(claim, format!("call: {{{request}, status: any, {kept}}}"));
        } else if form == Refusal::Bare && self.on_acp() {
            self.expect_status(&request, if code == -32603 { "5xx" } else { "4xx" });
        } else {
            self.expect_status(&request, &status.to_string());
        }
        self.link.open();
        Some(())
    }

    fn expect_status(&mut self, request: &str, status: &str) {
        let ok = status.starts_with('2');
        self.expect(STATUS, format!("call: {{{request}, status: {status}, ok: {ok}}}"));
    }
}
