//! Plain HTTP, against a mock server that shares no code with the fake daemon.

use daemon_transport::http::{Method, Request};
use daemon_transport::{
    Bytes, DaemonClient, Endpoint, ErrorKind, FetchOptions, NewSession, PromptRequest, PromptStart,
    SubscribeOptions, TransportType, negotiate,
};
use futures::{StreamExt, TryStreamExt};
use serde_json::json;
use wiremock::matchers::{any, body_string, header, method, path, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::support::{client, transport};

const TOKEN: &str = "hunter2";

async fn server() -> (MockServer, Endpoint) {
    let server = MockServer::builder().start().await;
    let endpoint = Endpoint::new(&server.uri()).unwrap().with_token(TOKEN);
    (server, endpoint)
}

fn get(uri: String) -> Request<Bytes> {
    Request::get(uri).header("authorization", format!("Bearer {TOKEN}")).body(Bytes::new()).unwrap()
}

#[tokio::test]
async fn a_route_without_an_acp_method_passes_through_unchanged() {
    let (server, endpoint) = server().await;
    let answer =
        ResponseTemplate::new(418).insert_header("X-Reason", "tea").set_body_bytes([0, 255]);
    Mock::given(method("PUT"))
        .and(path("/new/route"))
        .and(query_param("q", "a b"))
        .and(header("authorization", "Bearer hunter2"))
        .and(header("content-type", "text/plain"))
        .and(body_string("é"))
        .respond_with(answer)
        .expect(3)
        .mount(&server)
        .await;
    for wire in TransportType::ALL {
        let request = Request::put(format!("{}/new/route?q=a%20b", server.uri()))
            .header("Authorization", "Bearer stale")
            .header("Content-Type", "text/plain")
            .body("é".into());
        let transport = transport(&endpoint, wire);
        let response = transport.fetch(request.unwrap(), FetchOptions::default()).await.unwrap();
        assert_eq!(response.status(), 418);
        assert_eq!(response.headers()["x-reason"], "tea");
        assert_eq!(response.body(), &[0, 255][..]);
    }
}

#[tokio::test]
async fn neither_a_redirect_nor_a_foreign_url_is_followed() {
    let ((daemon, endpoint), (stranger, _)) = (server().await, server().await);
    let redirect = ResponseTemplate::new(307).insert_header("location", stranger.uri());
    Mock::given(any()).respond_with(redirect).mount(&daemon).await;
    for wire in TransportType::ALL {
        let client = client(&endpoint, wire);
        assert_eq!(client.health().await.unwrap_err().status().unwrap(), 307);
        assert_eq!(client.heartbeat("s").await.unwrap_err().status().unwrap(), 307);
        let first = client.events("s", SubscribeOptions::default()).next().await.unwrap();
        assert_eq!(first.unwrap_err().status().unwrap(), 307);

        let foreign = get(format!("{}/health", stranger.uri()));
        let refused = client.transport().fetch(foreign, FetchOptions::default()).await;
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::Other);
    }
    assert!(stranger.received_requests().await.unwrap().is_empty());
}

#[tokio::test]
async fn names_that_would_change_the_route_are_escaped_or_refused() {
    let (server, endpoint) = server().await;
    let client = DaemonClient::new(endpoint);
    for name in ["", ".", ".."] {
        assert_eq!(client.delete_agent(name).await.unwrap_err().kind(), ErrorKind::Other);
    }
    let relative = client.send(Method::GET, "0/health", None, FetchOptions::default()).await;
    assert_eq!(relative.unwrap_err().kind(), ErrorKind::Other);
    _ = client.delete_agent("../a?b#é").await;
    let received = server.received_requests().await.unwrap();
    let paths: Vec<_> = received.iter().map(|request| request.url.path()).collect();
    assert_eq!(paths, ["/workspace/agents/..%2Fa%3Fb%23%C3%A9"]);
}

#[tokio::test]
async fn an_error_keeps_its_status_and_body_and_never_shows_the_token() {
    let (server, endpoint) = server().await;
    let body = json!({"error": "Queue is full", "code": "prompt_queue_full"});
    Mock::given(any())
        .respond_with(ResponseTemplate::new(503).set_body_json(&body))
        .mount(&server)
        .await;
    let client = DaemonClient::new(endpoint.clone());
    let error = client.cancel("s").await.unwrap_err();
    assert_eq!(error.to_string(), "the daemon answered 503 Service Unavailable: Queue is full");
    assert_eq!(error.json(), Some(body));

    let unsendable =
        DaemonClient::new(endpoint.with_token("hunter2\n")).health().await.unwrap_err();
    let in_url = Endpoint::new("http://user:hunter2@daemon.invalid").unwrap_err();
    assert!(!format!("{client:?} {error:?} {unsendable:?} {in_url:?}").contains(TOKEN));
}

#[tokio::test]
async fn the_client_id_goes_with_its_own_session_only() {
    let (server, endpoint) = server().await;
    let created = json!({"sessionId": "mine", "clientId": "client_1"});
    Mock::given(any())
        .respond_with(ResponseTemplate::new(200).set_body_json(created))
        .mount(&server)
        .await;
    let client = DaemonClient::new(endpoint);
    client.create_session(NewSession::default()).await.unwrap();
    client.heartbeat("mine").await.unwrap();
    client.heartbeat("other").await.unwrap();
    let received = server.received_requests().await.unwrap();
    let ids: Vec<_> = received.iter().map(|it| it.headers.get("x-qwen-client-id")).collect();
    assert_eq!(ids, [None, Some(&"client_1".parse().unwrap()), None]);
}

#[tokio::test]
async fn an_accepted_prompt_gives_the_cursor_for_its_events() {
    let (server, endpoint) = server().await;
    let accepted = json!({"promptId": "p", "lastEventId": 4, "eventEpoch": "e"});
    Mock::given(path("/session/s/prompt"))
        .respond_with(ResponseTemplate::new(202).set_body_json(accepted))
        .mount(&server)
        .await;
    let update =
        r#"{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"a\ud83d"}}}"#;
    let frames = format!(
        "data: [5, 1, \"not an event\", null]\n\n\
         data: {{\"id\":5,\"v\":1,\"type\":\"session_update\",\"data\":{update}}}\n\n"
    );
    Mock::given(header("last-event-id", "4"))
        .and(header("x-qwen-event-epoch", "e"))
        .respond_with(ResponseTemplate::new(200).set_body_raw(frames, "text/event-stream"))
        .mount(&server)
        .await;

    let client = DaemonClient::new(endpoint);
    let start = client.prompt_non_blocking("s", PromptRequest::text("hi"), <_>::default()).await;
    let PromptStart::Accepted(accepted) = start.unwrap() else { panic!("it was a 202") };
    let events: Vec<_> = client.events("s", accepted.since_start()).try_collect().await.unwrap();
    let texts: Vec<_> = events.iter().map(|event| event.text()).collect();
    assert_eq!(texts, [Some("a\u{fffd}".into())]);
}

#[tokio::test]
async fn sessions_are_listed_through_every_page() {
    let (server, endpoint) = server().await;
    let page = |body| ResponseTemplate::new(200).set_body_json(body);
    let last = page(json!({"sessions": [{"sessionId": "b"}]}));
    let first = page(json!({"sessions": [{"sessionId": "a"}], "nextCursor": "x+y="}));
    Mock::given(query_param("cursor", "x+y=")).respond_with(last).mount(&server).await;
    Mock::given(path("/workspace/%2Fw/sessions")).respond_with(first).mount(&server).await;
    let sessions = DaemonClient::new(endpoint).list_sessions("/w").await.unwrap();
    assert_eq!(Vec::from_iter(sessions.iter().map(|it| &it.session_id)), ["a", "b"]);
}

#[tokio::test]
async fn negotiation_settles_for_rest_on_a_server_that_only_claims_acp() {
    let (server, endpoint) = server().await;
    let claims = json!({"transports": ["acp-ws", 7, "acp-http+sse"]});
    Mock::given(any())
        .respond_with(ResponseTemplate::new(200).set_body_json(claims))
        .mount(&server)
        .await;
    assert_eq!(negotiate(endpoint, None).await.unwrap().transport_type(), TransportType::Rest);
    let received = server.received_requests().await.unwrap();
    let tried: Vec<_> =
        received.iter().map(|it| format!("{} {}", it.method, it.url.path())).collect();
    assert_eq!(tried, ["GET /capabilities", "GET /acp", "POST /acp"]);
}
