//! Picks the best wire that works.

use std::sync::Arc;
use std::time::Duration;

use daemon_transport::TransportType::{self, AcpHttp, AcpWs, Rest};
use daemon_transport::http::Method;
use daemon_transport::{Bytes, DaemonTransport, Endpoint, Error, FetchOptions};
use futures::{StreamExt, stream};

use crate::bugs::Bug::*;
use crate::choices::Choice::ProbesAtOnce;
use crate::context::{Switches, sleep_for};
use crate::message::{json_of, other, request};
use crate::transport::Transport;

pub(crate) async fn negotiate(
    endpoint: Endpoint,
    limit: Option<Duration>,
    switches: Switches,
) -> Result<Arc<dyn DaemonTransport>, Error> {
    let rest = Transport::new(endpoint.clone(), Rest, switches);
    let mut wires = advertised(&rest, &endpoint, limit, switches).await?;
    if switches.has(NoTokenOnProbe) {
        let anonymous = Transport::new(Endpoint::new(endpoint.base_url())?, Rest, switches);
        advertised(&anonymous, &endpoint, limit, switches).await?;
    }
    match switches.bug() {
        Some(TakesFirstListed) => {}
        Some(TakesLastListed) => wires.reverse(),
        Some(IgnoresAdvert) => wires = vec![AcpWs, AcpHttp],
        Some(PrefersHttp) => wires.sort_by_key(|wire| (*wire == Rest, *wire)),
        _ => wires.sort_by(|a, b| b.cmp(a)),
    }
    wires.dedup();
    if switches.has(SkipsToRest) {
        wires.truncate(1);
    }
    let probes = stream::iter(wires).map(|wire| {
        let transport = Transport::new(endpoint.clone(), wire, switches);
        async move {
            let works = switches.has(TrustsAdvert)
                || tokio::select! {
                    probed = transport.probe() => probed.is_ok(),
                    () = sleep_for(limit.filter(|_| !switches.has(ProbeWaitsForEver))) => false,
                };
            works.then_some(transport)
        }
    });
    let probes = probes.buffered(if switches.chose(ProbesAtOnce) { 2 } else { 1 });
    let best = probes.filter_map(std::future::ready).boxed().next().await;
    Ok(Arc::new(best.unwrap_or(rest)))
}

async fn advertised(
    rest: &Transport,
    endpoint: &Endpoint,
    limit: Option<Duration>,
    switches: Switches,
) -> Result<Vec<TransportType>, Error> {
    let request =
        request(Method::GET, format!("{}/capabilities", endpoint.base_url()), Bytes::new())?;
    let mut options = FetchOptions::default();
    options.timeout = limit;
    let capabilities = match rest.fetch(request, options).await {
        Ok(response) if response.status().is_success() => json_of(response.body()),
        _ if switches.has(NeedsCapabilities) => return Err(other("no capabilities")),
        _ => return Ok(Vec::new()),
    };
    let names = capabilities["transports"].as_array().into_iter().flatten();
    let wire = |name: &str| match (name, switches.bug()) {
        ("rest" | "acp-http", Some(OnlyProposalSpellings)) => None,
        ("rest+sse" | "acp-http+sse", Some(OnlyPublishedSpellings)) => None,
        (_, Some(MatchesByPrefix)) if name.starts_with("acp-ws") => Some(AcpWs),
        _ => name.trim_end_matches("+sse").parse().ok(),
    };
    let listed = names.clone().count() > 0;
    let wires: Vec<_> = names.filter_map(|name| wire(name.as_str()?)).collect();
    match switches.bug() {
        Some(NeedsTransportsField) if !listed => Err(other("no transport is listed")),
        Some(OnlyProposalSpellings | OnlyPublishedSpellings) if wires.is_empty() && listed => {
            Err(other("no transport is known"))
        }
        _ => Ok(wires),
    }
}
