//! ACP on either wire: making the connection, and what a call does with it.

mod calls;
mod connection;
mod events;
mod handshake;
mod http_wire;
mod restrictions;
mod routes;
mod session_stream;
mod spec;
mod state;
mod typed;
mod ws_wire;

use std::sync::Arc;

use daemon_transport::{
    BoxFuture, CancellationToken, Error, EventStream, SubscribeOptions, TransportType,
};
use futures::FutureExt;
use futures::future::Shared;
use parking_lot::Mutex;
use serde_json::json;

pub(crate) use self::connection::AcpConnection;
pub(crate) use self::events::EVERY_SESSION;
use self::http_wire::refusal;
pub(crate) use self::routes::RPC_ERROR;
use self::routes::Rpc;
use crate::bugs::Bug::*;
use crate::choices::Choice::*;
use crate::context::{Context, hang};
use crate::message::{CallerRequest, FetchResult, closed, json_of, respond};
use crate::rest;

/// The daemon's 10 MiB, less room for the envelope.
const LARGEST_REQUEST: usize = (10 << 20) - 1024;

#[derive(Clone)]
struct Dial {
    conn: Shared<BoxFuture<'static, Result<Arc<AcpConnection>, Error>>>,
    stop: CancellationToken,
}

#[derive(Clone)]
pub(crate) struct Acp {
    cx: Arc<Context>,
    dial: Arc<Mutex<Option<Dial>>>,
    /// For `ProbeOnlyUpgrades`: a socket that is upgraded, but not yet initialized.
    early: Arc<Mutex<Option<ws_wire::Upgraded>>>,
}

impl Acp {
    pub(crate) fn new(cx: Arc<Context>) -> Self {
        Self { cx, dial: Arc::default(), early: Arc::default() }
    }

    pub(crate) async fn upgrade_early(&self) -> Result<(), Error> {
        if self.cx.kind != TransportType::AcpWs {
            return self.conn().await.map(drop);
        }
        let socket = ws_wire::upgrade(&self.cx).await?;
        *self.early.lock() = Some(socket);
        Ok(())
    }

    pub(crate) fn has_dialled(&self) -> bool {
        self.dial.lock().is_some()
    }

    /// The last connection, alive or not, unless the last attempt is unfinished or failed.
    pub(crate) fn current(&self) -> Option<Arc<AcpConnection>> {
        self.dial.lock().as_ref()?.conn.peek()?.clone().ok()
    }

    pub(crate) fn kill(&self) {
        if let Some(conn) = self.current() {
            conn.die(closed("the transport closed the connection"));
        }
    }

    pub(crate) async fn conn(&self) -> Result<Arc<AcpConnection>, Error> {
        self.connect(self.cx.has(InitializesPerRacer)).await
    }

    async fn connect(&self, separate: bool) -> Result<Arc<AcpConnection>, Error> {
        let cx = &self.cx;
        let revives = cx.has(RevivesAfterDispose) && cx.disposed.is_cancelled();
        if cx.disposed.is_cancelled() && !revives {
            return Err(closed("disposed"));
        }
        let (conn, joined) = {
            let mut slot = self.dial.lock();
            let usable = slot.take().filter(|dial| match dial.conn.peek() {
                _ if revives => false,
                None => !separate,
                Some(Err(_)) => cx.has(RemembersFailedInit),
                Some(Ok(conn)) => {
                    conn.death().is_none() || !(cx.chose(Redials) || conn.state.lock().never_opened)
                }
            });
            let joined = usable.as_ref().is_some_and(|dial| dial.conn.peek().is_none());
            (
                slot.insert(usable.unwrap_or_else(|| self.start_dialling(revives))).conn.clone(),
                joined,
            )
        };
        match conn.await {
            Err(_) if joined && cx.has(InitWaitersHang) => hang().await,
            conn => conn,
        }
    }

    fn start_dialling(&self, revives: bool) -> Dial {
        let (cx, early) = (self.cx.clone(), self.early.lock().take());
        let disposable =
            !revives && !cx.has(DisposeMissesConnecting) && !cx.has(LateConnectionCounts);
        let stop = if disposable { cx.disposed.child_token() } else { CancellationToken::new() };
        let stopped = stop.clone();
        let dialling = async move {
            let connecting = async {
                match cx.kind {
                    TransportType::AcpWs => ws_wire::connect(&cx, early).await,
                    _ => http_wire::connect(&cx).await,
                }
            };
            let conn = stopped.run_until_cancelled(connecting).await;
            let conn = conn.ok_or_else(|| closed("stopped while connecting"))??;
            if stopped.is_cancelled() {
                conn.dispose();
            }
            // `dispose` can't see the connection until this future resolves, so watch for it here too.
            let late = conn.clone();
            cx.spawn(stopped.cancelled_owned().map(move |()| late.dispose()));
            Ok(conn)
        };
        let conn = dialling.boxed().shared();
        self.cx.spawn(conn.clone());
        Dial { conn, stop }
    }

    pub(crate) async fn fetch(&self, call: &CallerRequest) -> FetchResult {
        let cx = &self.cx;
        let Some(rpc) = routes::translate(cx, call) else {
            return if cx.has(NoPlainRoutes) {
                Ok(respond(404, "{}"))
            } else {
                cx.forward(call).await
            };
        };
        if call.body.len() > LARGEST_REQUEST && !cx.has(SendsOversized) {
            return Ok(respond(413, r#"{"error":"The request is too large"}"#));
        }
        let answer = async {
            if !cx.is_typed() && restrictions::has_ignored_field(cx, &rpc) {
                return self.refuse_or_use_rest(call).await;
            }
            let conn = self.conn().await?;
            if cx.has(InitializesPerSession)
                && rpc.method == "session/new"
                && conn.state.lock().newest_session.is_some()
            {
                drop(self.start_dialling(false).conn.await);
            }
            if cx.has(DroppedFallsBackToRest) && conn.death().is_some() {
                return cx.forward(call).await;
            }
            conn.perform(rpc).await
        };
        let answer = answer.await;
        if cx.has(LateCallReopens)
            && cx.disposed.is_cancelled()
            && let Some(conn) = self.current()
        {
            cx.leak(conn.open_replies().await);
        }
        match answer {
            Err(error)
                if let (Some(status), Some(body)) = (error.status(), error.body().cloned()) =>
            {
                if status == 404 && cx.has(RefusedFallsBackToRest) {
                    return cx.forward(call).await;
                }
                let responds = match status.as_u16() {
                    429 | 502..=504 => !cx.has(GatewayRefusalIsError),
                    400.. => cx.chose(RefusalsAreResponses),
                    _ => cx.has(SignInPageIsResponse),
                };
                let headers = error.headers().cloned().unwrap_or_default();
                if responds { Ok(refusal(cx, status.as_u16(), headers, body)) } else { Err(error) }
            }
            Ok(response) if response.status() == 400 && cx.has(InitializesAfterError) => {
                drop(self.start_dialling(false).conn.await);
                Ok(response)
            }
            answer => answer,
        }
    }

    /// Refuses the call, or makes it over REST and then joins the session that it gave.
    async fn refuse_or_use_rest(&self, call: &CallerRequest) -> FetchResult {
        if !self.cx.chose(CarriesOverRest) {
            return Ok(respond(400, r#"{"error":"ACP can't carry every field of this call"}"#));
        }
        let response = self.cx.forward(call).await?;
        let body = json_of(response.body());
        if let Some(session) = body.get("sessionId").filter(|_| response.status().is_success()) {
            let params = json!({"sessionId": session});
            self.conn()
                .await?
                .perform(Rpc { method: "session/resume", params, success: 200 })
                .await?;
        }
        Ok(response)
    }

    /// What the bugs do when a call is aborted. A sound transport acts when the call is dropped.
    pub(crate) fn aborted(&self, call: &CallerRequest) {
        match (self.cx.bug(), call.is_prompt(), self.current()) {
            (Some(AbortClosesConnection), false, _) => self.kill(),
            (Some(AbortStopsConnecting), false, None) => {
                if let Some(dial) = &*self.dial.lock() {
                    dial.stop.cancel();
                }
            }
            (Some(AbortSendsCancel), false, Some(conn)) => {
                let newest = conn.state.lock().newest_session.clone();
                if let Some(session) = call.session().or(newest.as_deref()) {
                    conn.cancel(session);
                }
            }
            (Some(AbortEndsSubscriptions), true, Some(conn)) => {
                conn.end_subscriptions(call.session(), None);
            }
            _ => {}
        }
    }

    pub(crate) async fn subscribe(
        &self,
        session: &str,
        options: &SubscribeOptions,
    ) -> Result<EventStream, Error> {
        let cx = &self.cx;
        let conn = match self.connect(cx.has(SubscriptionInitializesItself)).await {
            Err(error)
                if cx.has(RefusedUpgradeEndsCleanly)
                    && error.status().is_some_and(|it| it == 503) =>
            {
                return Ok(Box::pin(futures::stream::empty()));
            }
            conn => conn?,
        };
        if cx.has(SubscribesOverRest) {
            cx.leak(rest::subscribe(cx, session, options).await);
        }
        conn.subscribe(session, options).await
    }
}
