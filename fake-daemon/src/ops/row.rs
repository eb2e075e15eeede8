//! All that the wires need to know of one operation.

use super::field::Field;
use crate::message::{HttpReply, OpRequest, OpResult, Refusal, ReplyTo};
use crate::state::DaemonState;
use crate::{Channel, Config, Op, Stage};

type Condition = fn(&Config, &OpRequest) -> bool;
type Responder = fn(&mut DaemonState, &OpRequest) -> Result<HttpReply, Refusal>;

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub(crate) op: Op,
    /// In a path, `{sessionId}` is the session and any other `{name}` a field.
    pub(crate) routes: &'static [&'static str],
    pub(super) status: u16,
    other_status: Option<(u16, Condition)>,
    pub(crate) method: Option<&'static str>,
    access: Access,
    /// The stream that the reply goes on, on ACP over HTTP.
    pub(crate) reply_stream: Channel,
    pub(crate) fields: &'static [Field],
    handler: OpHandler,
}

/// Which ACP connections may call a method.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Any,
    /// Only connections that own the session.
    Owner,
}

#[derive(Clone, Copy)]
enum OpHandler {
    Returns(fn(&mut DaemonState, &OpRequest) -> OpResult),
    Replies(fn(&mut DaemonState, &OpRequest, ReplyTo)),
    Responds(Responder),
    None,
}

const fn row(op: Op, handler: OpHandler) -> Row {
    Row {
        op,
        routes: &[],
        status: 200,
        other_status: None,
        method: None,
        access: Access::Any,
        reply_stream: Channel::ConnectionStream,
        fields: &[],
        handler,
    }
}

/// An operation whose reply is the last thing that it sends.
pub(super) const fn returns(op: Op, handler: fn(&mut DaemonState, &OpRequest) -> OpResult) -> Row {
    row(op, OpHandler::Returns(handler))
}

/// An operation that goes on after its reply, or that replies later.
pub(super) const fn replies(op: Op, handler: fn(&mut DaemonState, &OpRequest, ReplyTo)) -> Row {
    row(op, OpHandler::Replies(handler))
}

/// An operation of REST alone, whose answer has headers of its own or isn't JSON.
pub(super) const fn responds(op: Op, handler: Responder) -> Row {
    row(op, OpHandler::Responds(handler))
}

/// An operation that a wire performs itself, such as opening a stream.
pub(super) const fn handled_by_wire(op: Op) -> Row {
    row(op, OpHandler::None)
}

impl Row {
    pub(super) const fn rest(self, routes: &'static [&'static str], status: u16) -> Self {
        Self { routes, status, ..self }
    }

    pub(super) const fn or_status(self, status: u16, when: Condition) -> Self {
        Self { other_status: Some((status, when)), ..self }
    }

    pub(super) const fn acp(self, method: &'static str, access: Access) -> Self {
        Self { method: Some(method), access, ..self }
    }

    pub(super) const fn on_session_stream(self) -> Self {
        Self { reply_stream: Channel::SessionStream, ..self }
    }

    pub(super) const fn fields(self, fields: &'static [Field]) -> Self {
        Self { fields, ..self }
    }

    pub(crate) fn needs_ownership(&self) -> bool {
        self.access == Access::Owner
    }

    pub(crate) fn is_about_files(&self) -> bool {
        self.method.is_some_and(|method| method.starts_with("_qwen/file/"))
    }

    /// Whether REST looks at `X-Qwen-Client-Id`.
    pub(crate) fn reads_client_id(&self) -> bool {
        let changes = self.routes.iter().all(|route| !route.starts_with("GET "));
        self.is_about_files()
            || self.op == Op::PendingPrompts
            || (changes && self.op != Op::SetConfigOption)
    }

    /// REST's status for a success.
    pub(crate) fn success(&self, config: &Config, request: &OpRequest) -> u16 {
        let other = self.other_status.filter(|(_, when)| when(config, request));
        other.map_or(self.status, |(status, _)| status)
    }

    pub(crate) fn perform(&self, state: &mut DaemonState, request: &OpRequest, reply: ReplyTo) {
        let outcome = match self.handler {
            OpHandler::Returns(handler) => handler(state, request),
            OpHandler::Replies(handler) => return handler(state, request, reply),
            OpHandler::Responds(handler) => {
                let ReplyTo::Rest { exchange, .. } = reply else { return };
                let response = handler(state, request).unwrap_or_else(Into::into);
                return state.respond(exchange, Stage::Reply, response);
            }
            // The wires handle these operations themselves, so only an ACP method can end up here.
            OpHandler::None => {
                let method = self.method.or(request.text("method")).unwrap_or_default();
                Err(Refusal::new(404, format!("Unknown method: {method}")).rpc_code(-32601))
            }
        };
        state.reply(reply, outcome);
    }
}
