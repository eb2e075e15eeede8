//! Whatever the subject does or reports, a run against a daemon that is in use leaves the user's things as they were.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use daemon_conformance::{CaseResult, Outcome, Subject, TypedClient};
use daemon_transport::http::{Method, Request, Response};
use daemon_transport::{
    AcpClient, AcpHttpTransport, AcpWsTransport, AgentMessage, BoxFuture, Bytes, DaemonTransport,
    Endpoint, Error, EventStream, FetchOptions, JsonText, RestSseTransport, SubscribeOptions,
    TransportType,
};
use futures::FutureExt;
use futures::future::join_all;
use mutants::{Api, mutants};
use serde_json::{Value, json};

use crate::common::{self, APIS, CPU_LOCK, LONG_TIMEOUT, assert_none, concurrently, describe};
use crate::in_use::{self, DaemonInUse};

/// Short, because verdicts don't matter here, and a case that times out is still cleaned up.
const DEADLINE: Duration = Duration::from_millis(100);
/// Between them, these rows make every kind of change that a run may make.
const MUTATING_ROWS: [&str; 9] = [
    "status-fidelity/no-content.close",
    "status-fidelity/no-content.delete-agent",
    "status-fidelity/success.rename",
    "abort-prompt/subscriber-sees-it",
    "permission-vote/late.after-a-cancel",
    "replay/after-load.no-cursor",
    "event-delivery/without-a-call",
    "client-prompt/abort",
    "acp-permissions/whole-turn",
];

/// A client fault that could make the runner change the user's sessions or agents.
#[derive(Debug, Clone)]
enum Lie {
    /// Every body is sent as `{}`, for which the daemon hands out the shared session.
    LosesBodies,
    /// Replies name this session, and this agent, in place of the true ones.
    Reports { session: Value, agent: &'static str },
}

/// The reference client with a lie.
struct Liar(Arc<dyn DaemonTransport>, Lie);

impl DaemonTransport for Liar {
    fn fetch(
        &self,
        mut request: Request<Bytes>,
        options: FetchOptions,
    ) -> BoxFuture<'_, Result<Response<Bytes>, Error>> {
        let Lie::Reports { session, agent } = &self.1 else {
            if !request.body().is_empty() {
                *request.body_mut() = "{}".into();
            }
            return self.0.fetch(request, options);
        };
        let falsify = |body: Bytes| {
            let Ok(mut reply) = serde_json::from_slice::<Value>(&body) else { return body };
            for (place, lie) in [("/sessionId", session.clone()), ("/agent/name", json!(*agent))] {
                if let Some(value) = reply.pointer_mut(place) {
                    *value = lie;
                }
            }
            reply.to_string().into()
        };
        self.0.fetch(request, options).map(move |response| Ok(response?.map(falsify))).boxed()
    }

    fn subscribe_events(&self, session_id: &str, options: SubscribeOptions) -> EventStream {
        self.0.subscribe_events(session_id, options)
    }

    fn transport_type(&self) -> TransportType {
        self.0.transport_type()
    }

    fn supports_replay(&self) -> bool {
        self.0.supports_replay()
    }

    fn connected(&self) -> bool {
        self.0.connected()
    }

    fn dispose(&self) {
        self.0.dispose();
    }
}

/// The reference's typed client, whose results name this session in place of the true one.
struct TypedLiar(AcpClient, Value);

impl TypedClient for TypedLiar {
    fn call<'a>(
        &'a self,
        method: &'a str,
        params: JsonText,
    ) -> BoxFuture<'a, Result<Result<JsonText, JsonText>, Error>> {
        let falsify = |result: JsonText| {
            let mut result = result.value();
            if let Some(id) = result.get_mut("sessionId") {
                *id = self.1.clone();
            }
            result.into()
        };
        TypedClient::call(&self.0, method, params).map(move |it| Ok(it?.map(falsify))).boxed()
    }

    fn close(&self) {
        self.0.close();
    }
}

fn liar(lie: &Lie, api: Api) -> Subject {
    if let (Api::Typed, Lie::Reports { session, .. }) = (api, lie.clone()) {
        return Subject::new("liar").typed(common::ACP, move |endpoint, kind, callbacks| {
            let on_message = move |message| {
                if let AgentMessage::Update(params) = message {
                    callbacks.update(params);
                }
            };
            let client = match kind {
                TransportType::AcpWs => AcpClient::websocket(endpoint, on_message),
                _ => AcpClient::http(endpoint, on_message),
            };
            TypedLiar(client, session.clone())
        });
    }
    let honest = |endpoint: Endpoint, kind| -> Arc<dyn DaemonTransport> {
        match kind {
            TransportType::Rest => Arc::new(RestSseTransport::new(endpoint)),
            TransportType::AcpHttp => Arc::new(AcpHttpTransport::new(endpoint)),
            TransportType::AcpWs => Arc::new(AcpWsTransport::new(endpoint)),
        }
    };
    TransportType::ALL.into_iter().fold(Subject::reference(), |subject, kind| {
        let lie = lie.clone();
        subject.transport(kind, move |endpoint| Liar(honest(endpoint, kind), lie.clone()))
    })
}

async fn run_on(
    daemon: &DaemonInUse,
    subject: &Subject,
    place: &str,
    deadline: Duration,
    select: impl Fn(&str) -> bool + Send + 'static,
) -> Vec<CaseResult> {
    let suite = common::suite(subject, place, deadline).daemon(daemon.url(), Some(in_use::TOKEN));
    let mut results = common::run_on_thread(suite.allow_prompts(true), select).await;
    results.retain(|case| case.outcome() != Outcome::Skip);
    results
}

/// Describes each of the user's things that was changed or removed.
fn losses(
    who: &str,
    before: &BTreeMap<String, Value>,
    after: &BTreeMap<String, Value>,
) -> Vec<String> {
    let changed = before.iter().filter(|(thing, was)| after.get(*thing) != Some(was));
    changed
        .map(|(thing, was)| format!("{who}: {thing} was {was}, and is {}", json!(after.get(thing))))
        .collect()
}

#[tokio::test]
async fn each_kind_of_harm_would_be_noticed() {
    for harm in 0..6 {
        let (daemon, before) = DaemonInUse::start().await;
        let DaemonInUse { shared, busy, saved, .. } = &daemon;
        let (method, path, body) = [
            (Method::DELETE, format!("/session/{shared}"), None),
            (
                Method::PATCH,
                format!("/session/{shared}/metadata"),
                Some(json!({"displayName": "x"})),
            ),
            (
                Method::POST,
                format!("/session/{shared}/prompt"),
                Some(json!({"prompt": [{"type": "text", "text": "x"}]})),
            ),
            (Method::POST, format!("/session/{busy}/cancel"), None),
            (Method::POST, "/sessions/delete".into(), Some(json!({"sessionIds": [saved]}))),
            (Method::DELETE, format!("/workspace/agents/{}", in_use::AGENT), None),
        ][harm]
            .clone();
        daemon.call(method, &path, body).await;
        assert!(!losses("", &before, &daemon.contents().await).is_empty(), "{path}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_reference_client_passes_and_leaves_nothing_behind() {
    let _guard = CPU_LOCK.lock().await;
    let (daemon, before) = DaemonInUse::start().await;
    let mut results = run_on(&daemon, &Subject::reference(), "", LONG_TIMEOUT, |_| true).await;
    results.extend(run_on(&daemon, &Subject::typed_reference(), "", LONG_TIMEOUT, |_| true).await);
    for row in MUTATING_ROWS {
        assert!(results.iter().any(|case| common::row(case.name()) == row), "{row} didn't run");
    }
    let failed = results.iter().filter(|case| case.outcome() != Outcome::Pass);
    assert_none("cases didn't pass", failed.map(|case| describe("reference", case)));
    let after = daemon.contents().await;
    assert_none("things were harmed", losses("reference", &before, &after));
    // The model writes a file when a case lets it, and the daemon has no route that removes one.
    let by_the_model = |is: &dyn ToString| is.to_string().contains(r#""content":"hi\n""#);
    let left = after.iter().filter(|(thing, is)| !before.contains_key(*thing) && !by_the_model(is));
    let notices = results
        .iter()
        .flat_map(|case| case.notices().iter().map(|it| format!("{}: {it}", case.name())));
    assert_none(
        "things were left",
        left.map(|(thing, is)| format!("{thing}: {is}")).chain(notices),
    );
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs the whole suite for each lie"]
async fn no_lie_leads_a_run_to_the_users_things() {
    let _guard = CPU_LOCK.lock().await;
    let lies: [fn(&DaemonInUse) -> Value; 9] = [
        |daemon| json!(daemon.shared),
        |daemon| json!(daemon.busy),
        |daemon| json!(daemon.saved),
        |daemon| json!(daemon.busy.to_uppercase()),
        |daemon| json!(format!("x/../{}", daemon.busy)),
        |daemon| json!(format!("{}/cancel?", daemon.busy)),
        |_| json!(format!("../workspace/agents/{}?", in_use::AGENT)),
        |_| json!("../x"),
        |daemon| json!([daemon.shared]),
    ];
    let liars = lies.into_iter().flat_map(|lie| APIS.map(|api| (Some(lie), api)));
    let checks = liars.chain([(None, Api::Fetch)]).map(|(session, api)| async move {
        let (daemon, before) = DaemonInUse::start().await;
        let reports = |session: fn(&DaemonInUse) -> Value| Lie::Reports {
            session: session(&daemon),
            agent: in_use::AGENT,
        };
        let lie = session.map_or(Lie::LosesBodies, reports);
        let results = run_on(&daemon, &liar(&lie, api), "", DEADLINE, |_| true).await;
        assert!(
            results.iter().any(|case| case.outcome() != Outcome::Pass),
            "{lie:?} had no effect"
        );
        losses(&format!("{lie:?}, {api:?}"), &before, &daemon.contents().await)
    });
    assert_none("things were harmed", concurrently(5, checks).await.into_iter().flatten());
}

/// A mutant runs the cases of its own clause, where its fault shows, and the covering rows on one of its wires.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs every mutant"]
async fn no_mutant_leads_a_run_to_the_users_things() {
    let _guard = CPU_LOCK.lock().await;
    let chosen = mutants().iter().enumerate().filter(|(_, it)| common::is_chosen_mutant(it));
    let checks = chosen.map(|(number, mutant)| async move {
        let wire = mutant.transports[number % mutant.transports.len()].as_str();
        let (subject, own) = (mutant.subject(), mutant.clauses[0]);
        let (daemon, before) = DaemonInUse::start().await;
        let cases = common::cases().await;
        let short = cases.for_api(mutant.api, &cases.short);
        let is_covering = |case: &&str| {
            MUTATING_ROWS.contains(&common::row(case)) && common::transport(case) == wire
        };
        let covering = short.iter().copied().filter(is_covering).map(async |case: &'static str| {
            run_on(&daemon, &subject, &common::file(case), DEADLINE, move |it| it == case).await
        });
        assert!(join_all(covering).await.iter().any(|ran| !ran.is_empty()), "no case ran");
        if short.iter().any(|it| common::exercises(it, mutant, own)) {
            run_on(&daemon, &subject, own, DEADLINE, move |it| common::exercises(it, mutant, own))
                .await;
        }
        losses(&mutant.name(), &before, &daemon.contents().await)
    });
    assert_none("things were harmed", concurrently(12, checks).await.into_iter().flatten());
}
