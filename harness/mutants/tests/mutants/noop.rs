//! A transport that never touches the network passes only the cases in which nothing is to be sent or received.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use daemon_conformance::{CaseResult, Outcome, Subject, TypedClient};
use daemon_transport::http::{Request, Response, StatusCode};
use daemon_transport::{
    BoxFuture, Bytes, DaemonTransport, Error, EventStream, FetchOptions, JsonText,
    SubscribeOptions, TransportType,
};
use futures::{FutureExt, StreamExt, future, stream};
use mutants::Api;
use serde_json::json;

use crate::common::{self, CPU_LOCK, RETRY_TIMEOUT, assert_none, concurrently};

/// These transports wait for nothing, so they need little time to pass.
const DEADLINE: Duration = Duration::from_millis(150);

/// What every call and every subscription does.
#[derive(Debug, Clone, Copy)]
enum Behaviour {
    Closed,
    Aborted,
    Timeout,
    /// For a typed client, a JSON-RPC error.
    Http,
    Other,
    /// It never settles.
    Silent,
    /// A call gives an empty 200 or `{}`, and a subscription ends at once.
    Empty,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Claims {
    Modest,
    /// It claims all that it can: to be connected, to replay, and to have the optional features.
    Boastful,
    /// A typed client with every operation, which never calls back.
    Typed,
}

#[derive(Debug, Clone, Copy)]
struct Noop {
    behaviour: Behaviour,
    claims_all: bool,
    kind: TransportType,
}

impl Noop {
    async fn outcome<T>(self, nothing: T) -> Result<T, Error> {
        Err(match self.behaviour {
            Behaviour::Closed => Error::closed("no"),
            Behaviour::Aborted => Error::aborted(),
            Behaviour::Timeout => Error::timeout(),
            Behaviour::Http => Error::http(StatusCode::NOT_FOUND, ""),
            Behaviour::Other => Error::other("no"),
            Behaviour::Silent => future::pending().await,
            Behaviour::Empty => return Ok(nothing),
        })
    }
}

impl DaemonTransport for Noop {
    fn fetch(
        &self,
        _: Request<Bytes>,
        _: FetchOptions,
    ) -> BoxFuture<'_, Result<Response<Bytes>, Error>> {
        self.outcome(Response::default()).boxed()
    }

    fn subscribe_events(&self, _: &str, _: SubscribeOptions) -> EventStream {
        let ending = stream::once(self.outcome(()));
        Box::pin(ending.filter_map(|ending| future::ready(ending.err().map(Err))))
    }

    fn transport_type(&self) -> TransportType {
        self.kind
    }

    fn supports_replay(&self) -> bool {
        self.claims_all && self.kind != TransportType::AcpWs
    }

    fn connected(&self) -> bool {
        self.claims_all
    }

    fn dispose(&self) {}
}

impl TypedClient for Noop {
    fn call(
        &self,
        _: &str,
        _: JsonText,
    ) -> BoxFuture<'_, Result<Result<JsonText, JsonText>, Error>> {
        match self.behaviour {
            Behaviour::Http => {
                future::ok(Err(json!({"code": -32603, "message": "no"}).into())).boxed()
            }
            _ => self.outcome(Ok(json!({}).into())).boxed(),
        }
    }

    fn close(&self) {}
}

fn subject(behaviour: Behaviour, claim: Claims) -> Subject {
    let claims_all = claim == Claims::Boastful;
    let noop = move |kind| Noop { behaviour, claims_all, kind };
    if claim == Claims::Typed {
        return Subject::new("hollow").typed(common::ACP, move |_, kind, _| noop(kind));
    }
    let with_wire = |subject: Subject, kind| subject.transport(kind, move |_| noop(kind));
    let subject = TransportType::ALL.into_iter().fold(Subject::new("hollow"), with_wire);
    if !claims_all {
        return subject;
    }
    let rest = noop(TransportType::Rest);
    subject
        .negotiate(move |_, _| future::ok(Arc::new(rest) as Arc<dyn DaemonTransport>))
        .auto_reconnect(move |_, kind| noop(kind))
        .client(move |_| rest.outcome(json!({"stopReason": "end_turn"})))
}

/// The cases that `noop.txt` lets this transport pass.
fn allowed(behaviour: Behaviour, claim: Claims) -> BTreeSet<String> {
    let [behaviour, claim] =
        [format!("{behaviour:?}"), format!("{claim:?}")].map(|it| it.to_lowercase());
    let lines = include_str!("noop.txt").lines();
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut cases = BTreeSet::new();
    for line in lines {
        let [row, wires, behaviours, claims] = Vec::from_iter(line.split_whitespace())[..] else {
            panic!("`{line}` should have four columns")
        };
        let has = |list: &str, word: &str| list == "any" || list.split(',').any(|it| it == word);
        let wires = TransportType::ALL.into_iter().filter(|kind| has(wires, kind.as_str()));
        if has(behaviours, &behaviour) && has(claims, &claim) {
            cases.extend(wires.map(|wire| format!("{row}/{wire}")));
        }
    }
    cases
}

async fn wrong_verdicts(behaviour: Behaviour, claim: Claims) -> Vec<String> {
    let (subject, allowed, cases) =
        (subject(behaviour, claim), allowed(behaviour, claim), common::cases().await);
    let api = if claim == Claims::Typed { Api::Typed } else { Api::Fetch };
    let names = cases.for_api(api, &cases.short).into_iter();
    let others = Vec::from_iter(names.filter(|name| !allowed.contains(*name)));
    let first_run = common::run(&subject, &others, DEADLINE).await;
    // An `error` may only mean that the machine was busy.
    let doubtful =
        first_run.iter().filter(|case| matches!(case.outcome(), Outcome::Pass | Outcome::Error));
    let again =
        Vec::from_iter(doubtful.map(CaseResult::name).chain(allowed.iter().map(String::as_str)));
    let results = common::run(&subject, &again, RETRY_TIMEOUT).await;
    assert_eq!(results.len(), again.len(), "noop.txt names a case that doesn't exist");
    let is_wrong = |case: &&CaseResult| match case.outcome() {
        Outcome::Error => true,
        outcome => (outcome == Outcome::Pass) != allowed.contains(case.name()),
    };
    let who = format!("{behaviour:?}, {claim:?}");
    results.iter().filter(is_wrong).map(|case| common::describe(&who, case)).collect()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs the whole suite on 18 subjects"]
async fn a_transport_that_never_connects_passes_exactly_the_fair_cases() {
    use Behaviour::*;
    let _guard = CPU_LOCK.lock().await;
    let behaviours = [Closed, Aborted, Timeout, Http, Other, Silent, Empty].into_iter();
    let transports = behaviours
        .flat_map(|behaviour| [(behaviour, Claims::Modest), (behaviour, Claims::Boastful)]);
    // A typed client doesn't distinguish closed, aborted and timeout errors, so those are left out.
    let subjects = transports.chain([Http, Other, Silent, Empty].map(|it| (it, Claims::Typed)));
    let chosen = subjects.filter(|(behaviour, claim)| {
        common::is_chosen(&[&format!("{behaviour:?}"), &format!("{claim:?}")])
    });
    let checks = chosen.map(|(behaviour, claim)| wrong_verdicts(behaviour, claim));
    assert_none("verdicts are wrong", concurrently(7, checks).await.into_iter().flatten());
}
