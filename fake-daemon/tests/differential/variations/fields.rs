//! Variations of each value that an operation takes.

use std::collections::BTreeMap;

use daemon_bare_client::Request;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::client::{Wire, WireClient};
use super::{is_prose, within_deadline, write_groups};
use crate::daemon::DaemonUnderTest;

/// What every field is given, besides its own line's values and no value at all.
const JUNK: &str = r#"null true 0 -1 1.5 "" " " "x" [] ["x","x"] {}"#;
const CLIENT_IDS: &str = r#""$client" "unknown" "not a token""#;

/// A verdict, by its line in the file, whether it is ACP's, and its value's place in that line.
type Verdicts = BTreeMap<(usize, bool, usize), (String, String)>;

struct Operation<'a> {
    verb: &'a str,
    path: &'a str,
    method: &'a str,
    params: Value,
}

impl<'a> Operation<'a> {
    fn read(line: &'a str) -> Self {
        let [verb, path, method, params] = Vec::from_iter(line.splitn(4, ' '))[..] else {
            panic!("{line} should be a verb, a path, a method and params")
        };
        Self { verb, path, method, params: params.parse().unwrap() }
    }
}

pub(crate) async fn each(daemon: &DaemonUnderTest, lines: &[&str]) -> String {
    let mut verdicts = Verdicts::new();
    for wire in [Wire::Rest, Wire::AcpHttp, Wire::AcpWs] {
        play(daemon, &mut WireClient::new(daemon, wire).await, lines, &mut verdicts).await;
    }
    let mut out = String::new();
    for (number, line) in lines.iter().enumerate() {
        out += &format!("{line}\n");
        let own = verdicts.range((number, false, 0)..(number + 1, false, 0));
        write_groups(&mut out, &Vec::from_iter(own.map(|(_, verdict)| verdict.clone())));
    }
    out.replace(&format!("absent {JUNK}"), "absent junk").replace(JUNK, "junk")
}

async fn play(
    daemon: &DaemonUnderTest,
    client: &mut WireClient,
    lines: &[&str],
    verdicts: &mut Verdicts,
) {
    let (mut operation, is_acp) = (None, client.wire != Wire::Rest);
    for (number, line) in lines.iter().enumerate().filter(|(_, line)| !is_prose(line)) {
        let (field, values) = match line.strip_prefix("  ") {
            Some(line) => {
                let (field, more) = line.split_once(' ').unwrap_or((line, ""));
                (field, format!("{JUNK} {more}"))
            }
            None => {
                operation = Some(Operation::read(line));
                ("rest:clientId", CLIENT_IDS.into())
            }
        };
        let operation = operation.as_ref().unwrap();
        let (only, field) = field.split_once(':').unwrap_or(("", field));
        if only == if is_acp { "rest" } else { "acp" } {
            continue;
        }
        let values = serde_json::Deserializer::from_str(&values).into_iter::<Value>();
        let values = [None].into_iter().chain(values.map(|value| Some(value.unwrap())));
        for (place, value) in values.enumerate() {
            // Both ACP wires use one dispatcher, so each tries only half of the values.
            if is_acp && (place % 2 == 0) != (client.wire == Wire::AcpWs) {
                continue;
            }
            let name = value.as_ref().map_or("absent".into(), Value::to_string);
            let mut params = operation.params.clone();
            if operation.path.contains("$s") {
                params[if is_acp { "sessionId" } else { "clientId" }] =
                    if is_acp { "$session" } else { "$client" }.into();
            }
            put(&mut params, field, value);
            let params = params.to_string().replace("$new", &format!("n{}", verdicts.len()));
            let what = format!("{line} with {name}");
            let verdict = within_deadline(&what, call(daemon, client, operation, &params)).await;
            verdicts.insert((number, is_acp, place), (name, verdict));
        }
    }
}

async fn call(
    daemon: &DaemonUnderTest,
    client: &mut WireClient,
    operation: &Operation<'_>,
    params: &str,
) -> String {
    let params = params
        .replace("$long", &"a".repeat(5000))
        .replace("$huge", &"a".repeat(if params.contains("$huge") { (5 << 20) + 1 } else { 0 }))
        .replace("$client", &client.client_id)
        .replace("$session", &client.session)
        .replace("$SESSION", &client.session.to_uppercase())
        .replace("$workspace", &daemon.workspace);
    let (verdict, result) = match client.wire {
        Wire::Rest => over_rest(daemon, client, operation, params.parse().unwrap()).await,
        _ => over_acp(client, operation.method, params.parse().unwrap()).await,
    };
    // Delete any new session, to stay within the real daemon's session limit.
    if let Some(made) = result["sessionId"].as_str().filter(|id| *id != client.session) {
        daemon.client.call(Request::new(&format!("DELETE /session/{made}"))).await.unwrap();
    }
    verdict
}

/// Sets or removes the field at a path such as `outcome/optionId`.
fn put(params: &mut Value, field: &str, value: Option<Value>) {
    let pointer = format!("/{field}");
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match (params.pointer_mut(parent).unwrap(), value) {
        (Value::Array(items), value) => *items = Vec::from_iter(value),
        (parent, Some(value)) => parent[key] = value,
        (parent, None) => _ = parent.as_object_mut().unwrap().remove(key),
    }
}

async fn over_rest(
    daemon: &DaemonUnderTest,
    client: &mut WireClient,
    Operation { verb, path, .. }: &Operation<'_>,
    mut params: Value,
) -> (String, Value) {
    let client_id = params.as_object_mut().unwrap().remove("clientId").unwrap_or_default();
    let mut target = path.replace("$s", &client.session) + "?";
    let has_body = verb.starts_with('P');
    for (name, value) in params.as_object().unwrap() {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        for item in items {
            let text = item.as_str().map_or_else(|| item.to_string(), Into::into);
            let text = utf8_percent_encode(&text, NON_ALPHANUMERIC).to_string();
            if path.contains(&format!("{{{name}}}")) {
                target = target.replace(&format!("{{{name}}}"), &text);
            } else if !has_body {
                target += &format!("{name}={text}&");
            }
        }
    }
    let request =
        Request::new(&format!("{verb} {target}")).header("x-qwen-client-id", client_id.as_str());
    let request = if has_body { request.body(params) } else { request };
    let answer = daemon.client.call(request).await.unwrap();
    let reply = answer.json.unwrap_or_default();
    let code = reply["code"].as_str().or(reply["errorKind"].as_str());
    let mut verdict = format!("{} {}", answer.status, code.unwrap_or_default());
    while answer.status == 202 && !verdict.contains("turn_") {
        let frame = client.next_frame().await;
        verdict.extend(
            frame["type"].as_str().filter(|kind| matches!(*kind, "turn_complete" | "turn_error")),
        );
    }
    (verdict.trim_end().into(), if answer.status < 300 { reply } else { json!({}) })
}

async fn over_acp(client: &mut WireClient, method: &str, params: Value) -> (String, Value) {
    let mut reply = client.call(method, params).await;
    let data = &reply["error"]["data"];
    let kind = data.get("errorKind").or(data.get("httpStatus")).map(Value::to_string);
    let kind = kind.unwrap_or_default().replace('"', "");
    let verdict = reply.get("error").map_or("result".into(), |e| format!("{} {kind}", e["code"]));
    (verdict.trim_end().into(), reply["result"].take())
}
