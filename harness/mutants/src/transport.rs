//! Implements `DaemonTransport` for every wire.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use daemon_transport::http::Request;
use daemon_transport::{
    BoxFuture, Bytes, DaemonTransport, Endpoint, Error, EventStream, FetchOptions,
    SubscribeOptions, TransportType,
};
use futures::FutureExt;

use crate::acp::Acp;
use crate::bugs::Bug::*;
use crate::choices::Choice::*;
use crate::context::Switches;
use crate::core::Core;
use crate::message::{CallerRequest, FetchResult};
use crate::subscription;

pub(crate) struct Transport(pub(crate) Arc<Core>);

impl Transport {
    pub(crate) fn new(endpoint: Endpoint, kind: TransportType, switches: Switches) -> Self {
        let core = Arc::new(Core::new(endpoint, kind, switches));
        if core.cx.has(ConnectsEagerly) {
            let eager = core.clone();
            core.cx.spawn(async move {
                match &eager.acp {
                    Some(acp) => drop(acp.conn().await),
                    None => drop(eager.cx.client.get(eager.cx.url("/health")).send().await),
                }
            });
        }
        Self(core)
    }

    /// Makes the connection, to see whether the wire works.
    pub(crate) async fn probe(&self) -> Result<(), Error> {
        match &self.0.acp {
            Some(acp) if self.0.cx.has(ProbeOnlyUpgrades) => acp.upgrade_early().await,
            Some(acp) => acp.conn().await.map(drop),
            None => Ok(()),
        }
    }
}

impl Drop for Transport {
    fn drop(&mut self) {
        self.0.cx.dropped.cancel();
    }
}

impl DaemonTransport for Transport {
    fn fetch(&self, request: Request<Bytes>, options: FetchOptions) -> BoxFuture<'_, FetchResult> {
        async move { self.0.run_call(CallerRequest::read(request)?, options).await }.boxed()
    }

    fn subscribe_events(&self, session: &str, options: SubscribeOptions) -> EventStream {
        subscription::subscribe(self.0.clone(), session.into(), options)
    }

    fn transport_type(&self) -> TransportType {
        if self.0.cx.has(WrongType) { TransportType::Rest } else { self.0.cx.kind }
    }

    fn supports_replay(&self) -> bool {
        let cx = &self.0.cx;
        cx.has(ClaimsReplay) || cx.replays() && !cx.has(DeniesItsReplay)
    }

    fn connected(&self) -> bool {
        let Core { cx, acp, used, failed, .. } = &*self.0;
        let conn = acp.as_ref().map(Acp::current);
        match cx.bug() {
            Some(NeverConnected) => false,
            Some(ConnectedAfterDispose) if cx.disposed.is_cancelled() => true,
            _ if cx.disposed.is_cancelled() && !cx.has(LateConnectionCounts) => false,
            Some(ConnectedAfterDeath | RestStartsDisconnected) => used.load(Relaxed),
            Some(OnlyCallsNoticeDeath | RestDisconnectsOnFailure) => !failed.load(Relaxed),
            _ => match conn {
                None => true,
                Some(None) => cx.chose(ConnectedUntilDead) && !used.load(Relaxed),
                Some(Some(conn)) => conn.death().is_none(),
            },
        }
    }

    fn dispose(&self) {
        let Core { cx, acp, used, .. } = &*self.0;
        let ignored = match acp {
            None => cx.chose(RestIgnoresDispose),
            Some(acp) => cx.has(EarlyDisposeIsLost) && !used.load(Relaxed) && !acp.has_dialled(),
        };
        if !ignored {
            cx.disposed.cancel();
            if let Some(conn) = acp.as_ref().and_then(Acp::current) {
                conn.dispose();
            }
        }
    }
}
