//! Variations of a request's line, headers and body encoding.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use daemon_bare_client::{CONNECTION_ID, Request, rpc};
use proptest::sample::subsequence;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use super::client::{Wire, WireClient};
use super::probe::Probe;
use super::{is_prose, within_deadline, write_groups};
use crate::daemon::DaemonUnderTest;

const PAIRS: usize = 150;

/// One valid request of each kind. The vote gives 404 if its body was read, and 400 if not.
const REQUESTS: [(&str, &str); 9] = [
    ("health", "GET /health"),
    ("stat", "GET /stat?path=README.md"),
    ("heartbeat", "POST /session/$session/heartbeat"),
    (
        "vote",
        r#"POST /permission/none & content-type: application/json & BODY {"outcome":{"outcome":"cancelled"},"x":"é"}"#,
    ),
    ("events", "GET /session/$session/events"),
    (
        "initialize",
        r#"POST /acp & content-type: application/json & BODY {"jsonrpc":"2.0","id":1,"method":"initialize"}"#,
    ),
    (
        "post",
        r#"POST /acp & content-type: application/json & acp-connection-id: $connection & BODY {"jsonrpc":"2.0","method":"x"}"#,
    ),
    ("stream", "GET /acp & accept: text/event-stream & acp-connection-id: $connection"),
    (
        "upgrade",
        "GET /acp & connection: Upgrade & upgrade: websocket & sec-websocket-version: 13 \
         & sec-websocket-key: MDEyMzQ1Njc4OWFiY2RlZg==",
    ),
];

struct Prober<'a> {
    daemon: &'a DaemonUnderTest,
    session: String,
}

impl<'a> Prober<'a> {
    async fn new(daemon: &'a DaemonUnderTest) -> Self {
        Self { daemon, session: WireClient::new(daemon, Wire::Rest).await.session }
    }

    /// How the daemon takes each request with these changes.
    async fn verdicts(&self, changes: &str) -> Vec<(String, String)> {
        let mut verdicts = Vec::new();
        for (name, request) in REQUESTS {
            let what = format!("{name} with {changes}");
            verdicts
                .push((name.into(), within_deadline(&what, self.verdict(request, changes)).await));
        }
        verdicts
    }

    async fn verdict(&self, request: &str, changes: &str) -> String {
        let (daemon, address) = (self.daemon, self.daemon.url.trim_start_matches("http://"));
        let mut connection = None;
        if request.contains("$connection") {
            let initialize = rpc(0, "initialize", json!({"protocolVersion": 1}));
            let answer = daemon.client.call(Request::new("POST /acp").body(initialize)).await;
            connection = answer.unwrap().headers.remove(CONNECTION_ID);
        }
        let variables = [
            ("$port", address.split_once(':').unwrap().1.into()),
            ("$token", daemon.token.clone()),
            ("$base64", BASE64_URL_SAFE_NO_PAD.encode(&daemon.token)),
            ("$session", self.session.clone()),
            ("$connection", connection.clone().unwrap_or_default()),
            ("$128", "a".repeat(128)),
            ("$8000", "a".repeat(8000)),
        ];
        let outcome = Probe::new(request).changed(changes).send(address, &variables).await;
        // Close the connections, to stay within the real daemon's connection limit.
        for id in connection.iter().chain(&outcome.connection) {
            let delete = Request::new("DELETE /acp").header(CONNECTION_ID, Some(id));
            daemon.client.call(delete).await.unwrap();
        }
        outcome.verdict
    }
}

pub(crate) async fn each(daemon: &DaemonUnderTest, lines: &[&str]) -> String {
    let prober = Prober::new(daemon).await;
    let (mut out, usual) = (String::new(), prober.verdicts("").await);
    for &line in lines {
        out += &format!("{line}\n");
        if line == "UNCHANGED" {
            write_groups(&mut out, &usual);
        } else if !is_prose(line) {
            let mut verdicts = prober.verdicts(line).await;
            verdicts.retain(|verdict| !usual.contains(verdict));
            write_groups(&mut out, &verdicts);
        }
    }
    let all = REQUESTS.map(|(name, _)| name);
    out.replace(&all.join(" "), "all").replace(&all[..all.len() - 1].join(" "), "all but upgrade")
}

/// Two variations at once show which of the daemon's checks comes first. `SEED` picks other pairs.
pub(crate) async fn pairs(daemon: &DaemonUnderTest) {
    let seed =
        std::env::var("SEED").map_or(1, |seed| seed.parse().expect("SEED should be a number"));
    let mut random =
        TestRunner::new(Config { rng_seed: RngSeed::Fixed(seed), ..Config::default() });
    let lines =
        include_str!("heads.txt").lines().take_while(|line| !line.starts_with("# Only alone"));
    let lines =
        lines.filter(|line| !is_prose(line) && !line.starts_with(' ') && *line != "UNCHANGED");
    let pairs = subsequence(Vec::from_iter(lines), 2);
    let (prober, mut out) = (Prober::new(daemon).await, String::new());
    for _ in 0..PAIRS {
        let changes = pairs.new_tree(&mut random).unwrap().current().join(" & ");
        for (name, verdict) in prober.verdicts(&changes).await {
            out += &format!("{name} & {changes} => {verdict}\n");
        }
    }
    daemon.note(out);
}
