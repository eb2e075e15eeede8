//! The state that a transport's calls and subscriptions share, and the steps of a call on any wire.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use daemon_transport::http::Method;
use daemon_transport::{
    BoxFuture, CancellationToken, Endpoint, Error, FetchOptions, TransportType,
};
use futures::FutureExt;
use futures::future::Shared;
use parking_lot::Mutex;

use crate::acp::Acp;
use crate::bugs::Bug::*;
use crate::choices::Choice::*;
use crate::context::{Context, Switches, sleep_for};
use crate::message::{CallerRequest, FetchResult, closed, other, respond};
use crate::{response_bugs, rest};

pub(crate) struct Core {
    pub(crate) cx: Arc<Context>,
    /// `None` on REST.
    pub(crate) acp: Option<Acp>,
    // Only bugs use the fields below.
    pub(crate) highest_id: AtomicU64,
    pub(crate) ended_sessions: Mutex<Vec<String>>,
    shared_calls: Mutex<HashMap<String, Shared<BoxFuture<'static, FetchResult>>>>,
    prompt_in_flight: tokio::sync::Mutex<()>,
    pub(crate) used: AtomicBool,
    pub(crate) failed: AtomicBool,
    after_no_content: AtomicBool,
    last_url: Mutex<String>,
}

impl Core {
    pub(crate) fn new(endpoint: Endpoint, kind: TransportType, switches: Switches) -> Self {
        let cx = Arc::new(Context::new(endpoint, kind, switches));
        let acp = (kind != TransportType::Rest).then(|| Acp::new(cx.clone()));
        let (highest_id, shared_calls, prompt_in_flight, used, failed, after_no_content, last_url) =
            Default::default();
        Self {
            cx,
            acp,
            highest_id,
            ended_sessions: Mutex::default(),
            shared_calls,
            prompt_in_flight,
            used,
            failed,
            after_no_content,
            last_url,
        }
    }

    /// Runs a call until it is answered, aborted or out of time.
    pub(crate) async fn run_call(
        self: &Arc<Self>,
        call: CallerRequest,
        options: FetchOptions,
    ) -> FetchResult {
        let (cx, prompt) = (&self.cx, call.is_prompt());
        let is_plain = call.url.path().ends_with("/health");
        let mut abort = options.cancel.unwrap_or_default();
        let has_begun = !abort.is_cancelled();
        if !has_begun {
            match cx.bug() {
                Some(MissesEarlierAbort) => abort = CancellationToken::new(),
                Some(SendsWhenAborted) => drop(self.answer(&call).await),
                _ => {}
            }
        } else if cx.has(IgnoresAbort) && !prompt || cx.has(PlainRoutesIgnoreAbort) && is_plain {
            abort = CancellationToken::new();
        }
        let limit = cx.call_limit(options.timeout, prompt);
        let limit = limit.filter(|_| !(cx.has(PlainRoutesHaveNoTimeout) && is_plain));
        let timer = async {
            if let Some(acp) = self.acp.as_ref().filter(|_| cx.has(TimerStartsWhenConnected)) {
                drop(acp.conn().await);
            }
            cx.call_timer(limit).await;
        };
        let (core, sent) = (self.clone(), call.clone());
        let mut work = async move { core.cx.pool.call(core.answer(&sent)).await }.boxed();
        tokio::select! {
            biased;
            () = abort.cancelled() => {
                let conn = self.acp.as_ref().and_then(Acp::current);
                let is_unsent = has_begun && conn.is_some_and(|it| !it.is_calling("session/prompt"));
                match cx.bug() {
                    Some(KeepsRequestOpen) if prompt => cx.leak(work),
                    Some(AbortedPromptIsSentLater) if prompt && is_unsent => cx.spawn(work),
                    _ => {}
                }
                self.aborted(&call)
            }
            () = timer => self.timed_out(),
            answer = &mut work => {
                self.leak_watchers(&call, abort, limit);
                answer
            }
        }
    }

    fn aborted(&self, call: &CallerRequest) -> FetchResult {
        if let Some(acp) = &self.acp {
            acp.aborted(call);
        }
        match (self.cx.bug(), call.is_prompt()) {
            (Some(AbortedPromptResolves), true) => {
                Ok(respond(200, r#"{"stopReason":"cancelled"}"#))
            }
            (Some(AbortIsOtherError), false) => Err(other("the call was given up")),
            _ => Err(Error::aborted()),
        }
    }

    fn timed_out(&self) -> FetchResult {
        match (self.cx.bug(), &self.acp) {
            (Some(TimeoutKillsConnection), Some(acp)) => acp.kill(),
            (Some(TimeoutIsOtherError), _) => return Err(other("no answer")),
            _ => {}
        }
        Err(if self.cx.chose(TimeoutIsAbort) { Error::aborted() } else { Error::timeout() })
    }

    /// The bugs that leave a finished call's timer or abort listener behind.
    fn leak_watchers(
        &self,
        call: &CallerRequest,
        abort: CancellationToken,
        limit: Option<Duration>,
    ) {
        let Some(conn) = self.acp.as_ref().and_then(Acp::current) else { return };
        match (self.cx.bug(), call.session().map(str::to_owned)) {
            (Some(TimerOutlivesCall), _) => self.cx.spawn(async move {
                sleep_for(limit).await;
                conn.die(closed("a timer ran out"));
            }),
            (Some(LateAbortClosesConnection), _) if !call.is_prompt() => {
                self.cx.spawn(async move {
                    abort.cancelled().await;
                    conn.die(closed("a call was aborted"));
                })
            }
            (Some(CancelsAfterTheTurn), Some(session)) if call.is_prompt() => {
                self.cx.spawn(async move {
                    abort.cancelled().await;
                    conn.cancel(&session);
                });
            }
            _ => {}
        }
    }

    async fn answer(self: &Arc<Self>, call: &CallerRequest) -> FetchResult {
        let cx = &self.cx;
        cx.delay_if_slow().await;
        let _guard = match call.url.path().rsplit('/').next() {
            Some("prompt" | "cancel") if cx.has(CancelWaitsItsTurn) && self.acp.is_none() => {
                Some(self.prompt_in_flight.lock().await)
            }
            _ => None,
        };
        let mut answer = match cx.bug() {
            Some(JoinsEqualCalls | JoinsEqualRequests | CachesLists)
                if call.method == Method::GET =>
            {
                self.share(call).await
            }
            _ => self.send(call.clone()).await,
        };
        let unavailable = answer.as_ref().is_ok_and(|response| response.status() == 503);
        let retries =
            if call.method == Method::GET { RetriesUnavailableReads } else { RetriesUnavailable };
        if unavailable && cx.has(retries) {
            answer = self.send(call.clone()).await;
        }
        self.used.store(true, Relaxed);
        self.failed.fetch_or(answer.is_err(), Relaxed);
        cx.delay_if_slow().await;
        let mut response = answer?;
        let stale = self.after_no_content.swap(response.status() == 204, Relaxed);
        let last_url = std::mem::replace(&mut *self.last_url.lock(), call.url.to_string());
        let repeats = last_url == call.url.as_str() && response.status() == 200;
        let emptied = cx.has(EmptyBodySticks) && stale || cx.has(RepeatedReadIsEmpty) && repeats;
        if emptied && call.method == Method::GET {
            response.body_mut().clear();
        }
        Ok(response_bugs::response(cx, call, response))
    }

    fn share(self: &Arc<Self>, call: &CallerRequest) -> Shared<BoxFuture<'static, FetchResult>> {
        let (mut calls, key) = (self.shared_calls.lock(), format!("{:?} {}", call.body, call.url));
        let caches = self.cx.has(CachesLists) && key.ends_with("/agents");
        let reusable = calls.get(&key).filter(|earlier| match earlier.peek() {
            Some(answer) => caches && answer.as_ref().is_ok_and(|r| r.status().is_success()),
            None => !self.cx.has(CachesLists),
        });
        let shared = reusable.cloned();
        let shared = shared.unwrap_or_else(|| self.send(call.clone()).boxed().shared());
        calls.insert(key, shared.clone());
        shared
    }

    fn send(&self, mut call: CallerRequest) -> impl Future<Output = FetchResult> + use<> {
        let (cx, acp) = (self.cx.clone(), self.acp.clone());
        async move {
            if cx.has(DropsQuery) {
                call.url.set_query(None);
            }
            if cx.has(CapsRequestsAt512K) && call.body.len() > 512 << 10 {
                return Err(other("the request is too large"));
            }
            match acp {
                Some(acp) => acp.fetch(&call).await,
                None if cx.disposed.is_cancelled() => Err(closed("disposed")),
                None => match rest::fetch(&cx, &call).await {
                    Ok(missing)
                        if cx.has(MissingRouteFallsBackToAcp)
                            && missing.status() == 404
                            && missing.body().is_empty() =>
                    {
                        Acp::new(cx).fetch(&call).await
                    }
                    answer => answer,
                },
            }
        }
    }
}
