//! Choosing the best transport that a daemon really offers.

use std::sync::Arc;
use std::time::Duration;

use super::acp::AcpTransport;
use super::limits::CONNECT_ATTEMPT_TIMEOUT;
use super::wait::with_timeout_and_cancel;
use crate::{
    DaemonClient, DaemonTransport, Endpoint, Error, ErrorKind, FetchOptions, RestSseTransport,
    TransportType,
};

/// Returns the best transport that `/capabilities` lists and that connects: `acp-ws`, then
/// `acp-http`, then `rest`.
///
/// `probe_timeout` bounds each attempt: 5 s by default, and zero means no limit. A daemon that is
/// down or refuses the token yields REST, whose first call says so. It fails only on what no
/// transport could get past, such as an `https` URL without the `tls` feature.
pub async fn negotiate(
    endpoint: Endpoint,
    probe_timeout: Option<Duration>,
) -> Result<Arc<dyn DaemonTransport>, Error> {
    let limit = probe_timeout.unwrap_or(CONNECT_ATTEMPT_TIMEOUT);
    let rest: Arc<dyn DaemonTransport> = Arc::new(RestSseTransport::new(endpoint.clone()));
    let client = DaemonClient::with_transport(endpoint.clone(), Arc::clone(&rest));
    let options = FetchOptions::default().with_timeout(limit);
    let offered = match client.send(http::Method::GET, "/capabilities", None, options).await {
        Ok(response) => offered(response.body()),
        Err(error) if error.kind() == ErrorKind::Other => return Err(error),
        Err(_) => Vec::new(),
    };
    for wire in [TransportType::AcpWs, TransportType::AcpHttp] {
        if offered.contains(&wire) {
            let transport = AcpTransport::new(endpoint.clone(), wire);
            match with_timeout_and_cancel(Some(limit), None, transport.connect()).await {
                Ok(()) => return Ok(Arc::new(transport)),
                Err(cause) => tracing::debug!(%wire, %cause, "an advertised transport failed"),
            }
        }
    }
    Ok(rest)
}

fn offered(capabilities: &[u8]) -> Vec<TransportType> {
    let capabilities: serde_json::Value = serde_json::from_slice(capabilities).unwrap_or_default();
    let names = capabilities["transports"].as_array().into_iter().flatten();
    // The proposal spells the two SSE wires with a suffix, and the published daemon without.
    names.filter_map(|name| name.as_str()?.trim_end_matches("+sse").parse().ok()).collect()
}
