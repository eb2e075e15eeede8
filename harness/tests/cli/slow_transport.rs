//! A transport that is slow, but steady, is sound.

use std::time::Duration;

use daemon_conformance::{Outcome, Subject, Suite};
use daemon_transport::{
    BoxFuture, Bytes, DaemonTransport, Error, EventStream, FetchOptions, RestSseTransport,
    SubscribeOptions, TransportType,
};
use futures::StreamExt;
use tokio::sync::Mutex;

use crate::support::Folder;

const DEADLINE: Duration = Duration::from_secs(2);
/// A hundred of these take twice the deadline.
const PAUSE: Duration = Duration::from_millis(40);

/// Takes a pause for each event and each call, and makes one call at a time.
struct SlowTransport(RestSseTransport, Mutex<()>);

impl DaemonTransport for SlowTransport {
    fn fetch(
        &self,
        request: http::Request<Bytes>,
        options: FetchOptions,
    ) -> BoxFuture<'_, Result<http::Response<Bytes>, Error>> {
        Box::pin(async {
            let _turn = self.1.lock().await;
            tokio::time::sleep(PAUSE).await;
            self.0.fetch(request, options).await
        })
    }

    fn subscribe_events(&self, session_id: &str, options: SubscribeOptions) -> EventStream {
        Box::pin(self.0.subscribe_events(session_id, options).then(async |event| {
            tokio::time::sleep(PAUSE).await;
            event
        }))
    }

    fn transport_type(&self) -> TransportType {
        TransportType::Rest
    }

    fn supports_replay(&self) -> bool {
        true
    }

    fn connected(&self) -> bool {
        true
    }

    fn dispose(&self) {}
}

#[tokio::test]
async fn every_step_that_waits_for_many_facts_is_renewed_by_each() {
    let events = "setup: [session: s, subscribe: {as: a, session: $s}, daemon.emit: {session: $s, count: 100}]\n";
    let calls = "setup: [repeat: {times: 100, steps: [start: {as: c$i, request: GET /health}]}]\n";
    let folder = Folder::with(&[
        ("receive", &format!("{events}steps: [receive: {{from: a, count: 100}}]")),
        ("next", &format!("{events}steps: [next: {{from: a, containing: note 100}}]")),
        (
            "ends",
            &format!("{events}steps: [daemon.sever: end, ends: {{from: a, with: [clean, error]}}]"),
        ),
        ("leave", &format!("{events}steps: [leave: a, state: {{type: rest}}]")),
        ("saw", &format!("{calls}steps: [daemon.saw: {{op: health, times: 100}}]")),
        ("await", &format!("{calls}steps: [await: {{call: c100, status: 200}}]")),
    ]);
    let plodder = |endpoint| SlowTransport(RestSseTransport::new(endpoint), Mutex::default());
    let suite = Suite::new(Subject::new("slow").transport(TransportType::Rest, plodder));
    for result in suite.scenarios(folder.path("s")).deadline(DEADLINE).run(|_| true).await.unwrap()
    {
        assert_eq!(result.outcome(), Outcome::Pass, "{}: {}", result.name(), result.message());
    }
}
