//! The three wires. Each turns requests into operations, and manages its own connections and
//! streams.

mod acp;
mod acp_http;
mod acp_ws;
mod arrival;
mod incoming;
mod rest;

pub(crate) use acp_ws::OpenWebSocket;
pub(crate) use incoming::{Caller, HttpRequest};

use crate::message::Exchange;
use crate::state::DaemonState;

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
