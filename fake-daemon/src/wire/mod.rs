//! The three wires. Each turns requests into operations, and manages its own connections and
//! streams.

mod acp;
mod acp_http;
mod acp_ws;
mod arrival;
mod incoming;
mod rest;

use serde_json::Value;

pub(crate) use acp_ws::OpenWebSocket;
pub(crate) use incoming::{Caller, HttpRequest};

use crate::message::Exchange;
use crate::state::DaemonState;
use crate::{Op, Wire};

/// What an HTTP request asks for, without serving it.
pub(crate) fn op_of(incoming: &HttpRequest) -> Op {
    match acp_http::ROUTES.map(|route| incoming.match_route(route).is_some()) {
        _ if incoming.is_upgrade => Op::Upgrade,
        [true, _, _] if incoming.caller.header("acp-session-id").is_some() => Op::Events,
        [true, _, _] => Op::ConnectionStream,
        [_, true, _] => match incoming.json()["method"].as_str() {
            Some(method) => acp::read_call(Wire::AcpHttp, method, &Value::Null).op,
            // The daemon asks a client for nothing else.
            None => Op::Vote,
        },
        [_, _, true] => Op::Disconnect,
        _ => rest::find_route(incoming).map_or(Op::Unknown, |(op, _)| op),
    }
}

/// Serves an HTTP request. The answer goes to `exchange`, now or later.
pub(crate) fn dispatch(state: &mut DaemonState, exchange: Exchange, incoming: HttpRequest) {
    let serve = match acp_http::ROUTES.map(|route| incoming.match_route(route).is_some()) {
        _ if incoming.is_upgrade => acp_ws::upgrade,
        [true, _, _] => acp_http::get,
        [_, true, _] => acp_http::post,
        [_, _, true] => acp_http::delete,
        _ => rest::serve,
    };
    serve(state, exchange, incoming);
}
