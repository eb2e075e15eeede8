//! Rules for any route or method, by its name.

use fake_daemon::{Answer, Channel, Op, Order, Stage, Target};
use serde_json::json;

use crate::support::*;

fn named(name: &str) -> Target {
    name.parse().unwrap()
}

#[tokio::test]
async fn a_teams_route_is_answered_held_and_journalled() {
    let daemon = start_with(|config| config.prefix = Some("/under".into())).await;
    let widgets = named("put /team/widgets/{id}/");
    daemon.answer(widgets.clone(), Answer::Result(json!({"n": 1})), Some(1));
    daemon.hold(widgets.clone(), Stage::Reply, None);
    for other in ["POST /team/widgets/7", "PUT /team/widgets", "PUT /team/widgets/7/8"] {
        assert_eq!(call(&daemon, other, json!({})).await.0, 404, "{other}");
    }
    assert_eq!(daemon.unfired(), [0, 1]);

    let release = async {
        wait_for_operations(&daemon, Op::Unknown, 4).await;
        daemon.release(widgets.clone(), Order::All)
    };
    let put = call(&daemon, "PUT /team/widgets/7?a=1&a=2&b=", json!({"size": 3}));
    assert_eq!(tokio::join!(put, release), ((200, json!({"n": 1})), 1));
    let seen = daemon.operations().pop().unwrap();
    assert!(widgets.matches(&seen));
    assert_eq!(seen.route.unwrap(), "PUT /team/widgets/7");
    assert_eq!((seen.query, seen.body), (json!({"a": ["1", "2"], "b": ""}), json!({"size": 3})));
    ask(&daemon, Request::new("PUT /team/widgets/7").header("content-type", None).body("a,b"))
        .await;
    assert_eq!(daemon.operations().pop().unwrap().body, "a,b");
}

#[tokio::test]
async fn a_teams_method_is_answered_and_rerouted_on_both_acp_wires() {
    let daemon = start().await;
    let ((mut http, events), mut ws) =
        (StreamClient::http(&daemon).await, StreamClient::ws(&daemon).await);
    daemon.answer(named("_team/list"), Answer::Result(json!([7])), None);
    daemon.reroute(named("_team/list"), Channel::SessionStream);

    assert_eq!(ws.call("_team/other", json!({})).await["error"]["code"], -32601);
    assert_eq!(ws.call("_team/list", json!({"page": 2})).await["result"], json!([7]));
    let seen = daemon.operations().pop().unwrap();
    assert_eq!(
        (seen.route, seen.method, seen.body),
        (None, Some("_team/list".into()), json!({"page": 2}))
    );
    http.send(1, "_team/list", json!({})).await;
    assert_eq!(StreamClient::reading(&daemon, events).json().await["result"], json!([7]));
}

#[tokio::test]
async fn a_known_route_or_method_names_only_its_own_wire() {
    let daemon = start().await;
    let ((mut http, _events), mut ws) =
        (StreamClient::http(&daemon).await, StreamClient::ws(&daemon).await);
    daemon.answer(named("POST /workspace/agents"), Answer::Result(json!("route")), None);
    daemon.answer(named("POST /acp"), Answer::Result(json!("post")), None);
    let create = "_qwen/workspace/agents/create";

    assert_eq!(call(&daemon, "POST /workspace/agents", json!({})).await, (201, json!("route")));
    assert_eq!(ws.call(create, json!({})).await["error"]["code"], -32602);
    http.send(1, create, json!({})).await;
    assert_eq!(http.json().await["result"], "post");
}

#[test]
fn a_name_that_could_never_fit_is_refused() {
    for (name, why) in [
        ("promt", "unknown variant `promt`"),
        ("/team/widgets", "no route such as"),
        ("FETCH /team", "no route such as"),
        ("GET team", "no route such as"),
        ("GET /team?page=2", "must have no query"),
        ("", "no route such as"),
    ] {
        let error = name.parse::<Target>().unwrap_err().to_string();
        assert!(error.contains(why), "{name}: {error}");
    }
}

#[test]
fn every_operation_has_a_row() {
    let schema = schemars::schema_for!(Op).to_value();
    let mut all = Vec::from_iter(schema["oneOf"].as_array().unwrap().iter().map(|op| &op["const"]));
    let table = Op::table();
    all.retain(|op| table.iter().filter(|row| row["op"] == **op).count() != 1);
    assert_eq!(all, ["unknown"]);
}
