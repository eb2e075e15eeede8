use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use fake_daemon::{Channel, Config, FakeDaemon, Op, Stage};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_client_that_leaves_is_noticed_with_nothing_being_written() {
    let daemon = start().await;
    let ws = StreamClient::ws(&daemon).await;
    daemon.hold(Op::Health, Stage::Reply, None);
    let clients = (Sse::rest(&daemon, &ws.session).await, raw(&daemon, "GET /health").await, ws);
    wait_for_operations(&daemon, Op::Health, 1).await;
    let open = || {
        [Channel::All, Channel::SessionStream, Channel::Websocket]
            .map(|channel| daemon.open(channel))
    };
    assert_eq!(open(), [3, 1, 1]);
    drop(clients);
    let abandoned = || {
        Vec::from_iter(daemon.operations().iter().filter(|seen| seen.abandoned).map(|seen| seen.op))
    };
    until(&daemon, || open() == [0; 3] && abandoned().len() == 3).await;
    assert_eq!(abandoned(), [Op::Upgrade, Op::Events, Op::Health]);
}

#[tokio::test]
async fn the_token_is_checked_and_never_shown() {
    let token = "s3cr3t/+=token";
    let daemon = start_with(|config| config.token = Some(token.into())).await;
    let encoded = BASE64_URL_SAFE_NO_PAD.encode(token);
    let offer = ("sec-websocket-protocol".into(), Some(format!("qwen-ws, qwen-bearer.{encoded}")));
    let (accepted, _) = with_deadline(client(&daemon).upgrade([offer].into())).await.unwrap();
    assert_eq!((accepted.status, &*accepted.headers["sec-websocket-protocol"]), (101, "qwen-ws"));
    let careless = Request::new("GET /capabilities?token=s3cr3t%2F%2B%3Dtoken");
    assert_eq!(ask(&daemon, careless.header("x-token", Some(token))).await.status, 401);
    let post = Request::new("POST /session").header("content-type", None);
    let post = post.header("authorization", Some(&format!("Bearer {token}")));
    // One of these is cut in the middle of the token.
    for padding in (2020..2040).step_by(2) {
        ask(&daemon, post.clone().body(format!("{}{token}{token}", "-".repeat(padding)))).await;
    }

    let operations = daemon.operations();
    let checks = Vec::from_iter(
        operations[..3].iter().map(|seen| (seen.op, seen.authorized, !seen.credentials.is_empty())),
    );
    assert_eq!(
        checks,
        [(Op::Upgrade, true, true), (Op::Capabilities, false, false), (Op::NewSession, true, true)]
    );
    let mut config = Config::default();
    config.token = Some(token.into());
    let shown = format!("{operations:?} {:?} {daemon:?} {config:?}", daemon.frames());
    assert!(!shown.contains("s3c") && !shown.contains(&encoded), "{shown}");
    assert!(shown.contains("more bytes)"));
}

#[tokio::test]
async fn everything_is_served_only_under_the_prefix() {
    let daemon =
        start_with(|config| (config.prefix, config.transports) = (Some("a/b/".into()), None)).await;
    assert!(daemon.url().ends_with("/a/b"));
    StreamClient::ws(&daemon).await;
    let (status, capabilities) = call(&daemon, "GET /capabilities", json!({})).await;
    assert_eq!((status, capabilities.get("transports")), (200, None));
    for outside in ["GET /../../health", "GET /../bhealth"] {
        assert_eq!(call(&daemon, outside, json!({})).await.0, 404, "{outside}");
    }

    let mut config = Config::default();
    config.prefix = Some("/a b".into());
    assert!(
        FakeDaemon::start(config).await.unwrap_err().to_string().contains("\"/a b\" holds ' '")
    );
}

#[tokio::test]
async fn params_of_any_type_get_a_reply() {
    let daemon = start().await;
    let mut ws = StreamClient::ws(&daemon).await;
    let methods = ws_methods(&daemon).await;
    let values = [
        json!(null),
        json!(-1),
        json!(u64::MAX),
        json!(""),
        json!("é/../\0*"),
        json!([]),
        json!([{}]),
        json!({}),
    ];
    let names = "cwd prompt outcome requestId metadata _meta modelId question command detail name scope tools \
                 agentType serverName path content line limit offset maxBytes pattern maxResults";
    for (id, (method, value)) in
        (1..).zip(methods.iter().flat_map(|method| values.iter().map(move |value| (method, value))))
    {
        let mut params =
            serde_json::Value::from_iter(names.split(' ').map(|name| (name, value.clone())));
        params["sessionId"] = ws.session.as_str().into();
        ws.send(id, method, params).await;
        while ws.json().await["id"] != id {}
    }
    assert_eq!(daemon.operations().len(), 4 + 1 + methods.len() * values.len());
}

/// The extension methods that the daemon advertises, and ACP's own.
async fn ws_methods(daemon: &FakeDaemon) -> Vec<String> {
    let (_, reply) = call(daemon, "POST /acp", rpc(1, "initialize", json!({}))).await;
    let advertised = reply["result"]["agentCapabilities"]["_meta"]["qwen"]["methods"].clone();
    let own = ["new", "load", "resume", "list", "permission", "prompt", "cancel", "set_model"];
    let mut methods: Vec<String> = serde_json::from_value(advertised).unwrap();
    methods.extend(own.map(|name| format!("session/{name}")));
    methods
}
