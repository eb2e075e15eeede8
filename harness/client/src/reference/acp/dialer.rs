//! Keeps at most one ACP connection, and opens it when somebody needs it.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::http_wire::HttpWire;
use super::link::{AcpLink, AcpWire, LinkPhase};
use super::listener::Listener;
use super::ws_wire::WsWire;
use crate::reference::http::Http;
use crate::reference::limits::{HANDSHAKE_TIMEOUT, STALL_TIMEOUT};
use crate::reference::wait::disposed;
use crate::{Error, TransportType};

pub(super) struct Dialer {
    pub(super) wire_type: TransportType,
    /// For the routes that have no ACP method.
    pub(super) plain: Http,
    pub(super) disposal: CancellationToken,
    current: Mutex<Option<Arc<dyn AcpWire>>>,
}

/// One caller's handle on a connection that may still be opening.
struct Attempt {
    wire: Arc<dyn AcpWire>,
    phase: watch::Receiver<LinkPhase>,
    /// Everybody who was waiting for this handshake gave up on it.
    orphaned: bool,
}

impl Dialer {
    pub(super) fn new(plain: Http, wire_type: TransportType) -> Self {
        Self { wire_type, plain, disposal: CancellationToken::new(), current: Mutex::new(None) }
    }

    /// The open connection. Callers that race share one handshake, and its failure.
    pub(super) async fn connect(&self) -> Result<Arc<dyn AcpWire>, Error> {
        loop {
            let Attempt { wire, mut phase, orphaned } = self.join()?;
            let settled = |phase: &LinkPhase| !matches!(phase, LinkPhase::Opening);
            if orphaned && timeout(STALL_TIMEOUT, phase.wait_for(settled)).await.is_err() {
                wire.link().abandon();
            }
            match phase.wait_for(settled).await.as_deref() {
                Ok(LinkPhase::Open) => return Ok(wire),
                Ok(LinkPhase::Closed(error)) => return Err(error.clone()),
                _ => {}
            }
        }
    }

    fn join(&self) -> Result<Attempt, Error> {
        let mut current = self.current.lock();
        if self.disposal.is_cancelled() {
            return Err(disposed());
        }
        let (wire, orphaned) = match &*current {
            Some(wire) if !wire.link().is_closed() => (wire, wire.link().is_orphaned()),
            _ => (&*current.insert(dial(&self.plain, self.wire_type, None)), false),
        };
        Ok(Attempt { wire: Arc::clone(wire), phase: wire.link().watch(), orphaned })
    }

    pub(super) fn connected(&self) -> bool {
        self.current.lock().as_ref().is_some_and(|wire| wire.link().is_open())
    }

    pub(super) async fn flush(&self, session: &str) {
        let open = self.current.lock().clone().filter(|wire| wire.link().is_open());
        if let Some(wire) = open {
            wire.flush(session).await;
        }
    }

    pub(super) fn dispose(&self) {
        self.disposal.cancel();
        self.plain.close();
        if let Some(wire) = self.current.lock().take() {
            wire.link().disconnect(disposed());
        }
    }
}

/// Starts a connection, which opens in the background.
pub(super) fn dial(
    http: &Http,
    wire_type: TransportType,
    listener: Option<&Arc<Listener>>,
) -> Arc<dyn AcpWire> {
    // A pool of its own, so that no socket of a dead connection is used again.
    let link =
        Arc::new(AcpLink::new(http.with_new_pool(http.endpoint().clone()), listener.cloned()));
    let wire: Arc<dyn AcpWire> = match wire_type {
        TransportType::AcpWs => Arc::new(WsWire::new(Arc::clone(&link))),
        _ => Arc::new(HttpWire::new(Arc::clone(&link))),
    };
    if let Some(listener) = listener {
        _ = listener.wire.set(Arc::downgrade(&wire));
    }
    let limit = http.endpoint().silence_limit();
    let handshake = timeout(HANDSHAKE_TIMEOUT.min(limit), Arc::clone(&wire).open());
    wire.link().spawn(async move {
        match handshake.await {
            Ok(Ok(agent_capabilities)) => link.opened(agent_capabilities),
            Ok(Err(error)) => link.disconnect(error),
            Err(_) => link.disconnect(Error::closed("the daemon never finished the handshake")),
        }
    });
    wire
}
