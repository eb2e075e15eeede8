//! The requests that every kind of subject can make: as a route with `fetch`, or as one of ACP's own methods.

use serde_json::{Value, json};

use crate::scenario::template::Variables;

/// A method, its route, and whether ACP wants `cwd` and `mcpServers` with it. `{}` is the session's id.
const SHARED: [(&str, &str, &str, bool); 6] = [
    (NEW_SESSION, "POST", "/session", true),
    ("session/load", "POST", "/session/{}/load", true),
    ("session/resume", "POST", "/session/{}/resume", true),
    ("session/prompt", "POST", "/session/{}/prompt", false),
    ("session/cancel", "POST", "/session/{}/cancel", false),
    ("session/close", "DELETE", "/session/{}", false),
];
const NEW_SESSION: &str = "session/new";

/// What `any` stands for. Both only read, and need no session.
pub(super) const ANY_ROUTE: &str = "/workspace/agents";
pub(super) const ANY_METHOD: &str = "session/list";

/// The operation that the daemon sees for the request `any`, and a pattern for its reply.
pub(crate) fn any_call_variables(typed: bool) -> Variables {
    let (op, list) = if typed { ("list-sessions", "sessions") } else { ("list-agents", "agents") };
    let reply = json!({list: {"$type": "array"}});
    Variables::from_iter([("anyOp".into(), op.into()), ("anyReply".into(), reply)])
}

/// The method and params that mean the same as a route, if ACP has any.
pub(super) fn as_method(verb: &str, path: &str, body: &Value) -> Option<(&'static str, Value)> {
    SHARED.into_iter().filter(|row| row.1 == verb).find_map(|(method, _, route, sets_up)| {
        let mut params = body.as_object().cloned().unwrap_or_default();
        // ACP makes every session a thread of its own, and has none of REST's other options.
        params.retain(|name, value| name != "sessionScope" || value != "thread");
        if sets_up && params.keys().any(|name| name != "cwd") {
            return None;
        }
        if path != route {
            let (before, after) = route.split_once("{}")?;
            let session = path.strip_prefix(before)?.strip_suffix(after);
            params
                .insert("sessionId".into(), session.filter(|it| !it.contains(['/', '?']))?.into());
        }
        Some((method, params.into()))
    })
}

/// The verb, path and body that mean the same as a method, if it is one of the shared.
pub(super) fn as_route(method: &str, params: &Value) -> Option<(&'static str, String, Value)> {
    let (_, verb, route, _) = SHARED.into_iter().find(|row| row.0 == method)?;
    let mut body = params.as_object().cloned().unwrap_or_default();
    if method == NEW_SESSION {
        body.insert("sessionScope".into(), "thread".into());
        return Some((verb, route.into(), body.into()));
    }
    let path = route.replace("{}", body.remove("sessionId")?.as_str()?);
    Some((verb, path, body.into()))
}

/// Adds what ACP requires of a caller, unless the scenario gives it.
pub(super) fn complete(method: &str, params: &mut Value, workspace: &str) {
    let sets_up = method == "session/fork" || SHARED.iter().any(|row| row.0 == method && row.3);
    if let Some(params) = params.as_object_mut().filter(|_| sets_up) {
        params.entry("cwd").or_insert(workspace.into());
        params.entry("mcpServers").or_insert(json!([]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_and_its_method_turn_into_each_other() {
        for (method, verb, route, _) in SHARED {
            let path = route.replace("{}", "s1");
            let (found, params) = as_method(verb, &path, &Value::Null).unwrap();
            assert_eq!((found, params["sessionId"] == "s1"), (method, path != route));
            let (back, path_back, _) = as_route(method, &params).unwrap();
            assert_eq!((back, path_back), (verb, path));
        }
    }

    #[test]
    fn what_acp_would_lose_has_no_method() {
        assert_eq!(as_method("POST", "/session", &json!({"approvalMode": "plan"})), None);
        assert_eq!(as_method("DELETE", "/session/s1/pending-prompts/p1", &Value::Null), None);
        assert_eq!(as_method("DELETE", "/session/s1?force=1", &Value::Null), None);
    }
}
