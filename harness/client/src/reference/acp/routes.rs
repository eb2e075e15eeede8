//! Turns a REST request into an ACP call, by the [table](super::table).

use std::collections::HashSet;

use http::{Method, StatusCode};
use percent_encoding::percent_decode_str;
use url::Url;

use super::table::{Fallback, ParamRule, ROUTES, Route};
use crate::Endpoint;
use crate::reference::object::{Object, quote};

pub(super) struct RpcCall<'a> {
    pub(super) method: &'static str,
    pub(super) status: StatusCode,
    /// The session in the path.
    pub(super) session: Option<String>,
    pub(super) params: Object<'a>,
    /// Whether it follows [`ParamRule::Setup`].
    pub(super) opens_session: bool,
}

pub(super) enum Translation<'a> {
    Call(RpcCall<'a>),
    /// The route has no ACP method, or none that would do all that is asked.
    Plain,
    /// See [`Fallback::RestThenResume`].
    PlainThenResume(RpcCall<'a>),
    /// The answer is 400, for this reason.
    Invalid(String),
}

pub(super) fn translate<'a>(
    endpoint: &Endpoint,
    url: &Url,
    verb: &Method,
    body: &'a str,
) -> Translation<'a> {
    let prefix = endpoint.url.path().trim_end_matches('/');
    let Some(path) = url.path().strip_prefix(prefix) else { return Translation::Plain };
    let path = path.strip_suffix('/').unwrap_or(path);
    let Some(route) = ROUTES.iter().find(|route| route.matches(verb, path)) else {
        return Translation::Plain;
    };
    let call = match route.call(path, url, body) {
        Ok(call) => call,
        Err(why) => return Translation::Invalid(why),
    };
    match route.rules.iter().find_map(|rule| rule.fallback(&call.params)) {
        None => Translation::Call(call),
        Some((_, Fallback::Rest)) => Translation::Plain,
        Some((_, Fallback::RestThenResume)) => Translation::PlainThenResume(call),
        Some((field, Fallback::Refuse)) => {
            Translation::Invalid(format!("the daemon ignores `{field}` over ACP; use REST"))
        }
    }
}

impl ParamRule {
    /// The field that ACP would lose, and what to do about it.
    fn fallback(&self, params: &Object<'_>) -> Option<(&'static str, Fallback)> {
        let given = |field: &str| params.get_non_null(field);
        match *self {
            Self::Ignores(fields, fallback) => {
                fields.iter().find(|field| given(field).is_some()).map(|field| (*field, fallback))
            }
            Self::ReadsOnly(field, forms, fallback) => given(field)
                .filter(|value| !forms.iter().any(|form| value.starts_with(form)))
                .map(|_| (field, fallback)),
            _ => None,
        }
    }
}

impl Route {
    fn verb_and_path(&self) -> (&'static str, &'static str) {
        self.rest.split_once(' ').unwrap_or_default()
    }

    fn matches(&self, verb: &Method, path: &str) -> bool {
        let (own_verb, pattern) = self.verb_and_path();
        let mut given = path.split('/');
        let fits = |wanted: &str| {
            given.next().is_some_and(|it| it == wanted || wanted.starts_with('{') && !it.is_empty())
        };
        verb.as_str().eq_ignore_ascii_case(own_verb)
            && pattern.split('/').all(fits)
            && given.next().is_none()
    }

    fn call<'a>(&self, path: &str, url: &Url, body: &'a str) -> Result<RpcCall<'a>, String> {
        let (mut params, mut names) = (Object::default(), HashSet::new());
        for (name, text) in url.query_pairs() {
            if !names.insert(name.clone()) {
                return Err(format!("`{name}` is in the query twice"));
            }
            if !self.omits(&name, &text) {
                params.set(&name, self.query_value(&name, &text)?);
            }
        }
        let body = parse_body(body)?;
        match self.rules.iter().find(|rule| matches!(rule, ParamRule::BodyUnder(_))) {
            Some(ParamRule::BodyUnder(name)) => params.set(name, body.to_string()),
            _ => params.merge(body),
        }
        for rule in self.rules {
            if let ParamRule::Meta(from, to) = *rule
                && let Some(value) = params.remove(from)
            {
                let mut meta = params.object("_meta");
                meta.set(to, &*value);
                params.set("_meta", meta.to_string());
            }
        }

        let mut session = None;
        for (wanted, given) in self.verb_and_path().1.split('/').zip(path.split('/')) {
            if let Some(name) = wanted.strip_prefix('{').and_then(|name| name.strip_suffix('}')) {
                let value = percent_decode_str(given)
                    .decode_utf8()
                    .map_err(|_| format!("`{name}` in the path is not UTF-8"))?;
                if name == "sessionId" {
                    session = Some(value.to_string());
                }
                params.set(name, quote(&value));
            }
        }
        let opens_session = self.rules.iter().any(|rule| matches!(rule, ParamRule::Setup));
        Ok(RpcCall { method: self.method, status: self.status, session, params, opens_session })
    }

    fn omits(&self, name: &str, text: &str) -> bool {
        self.rules
            .iter()
            .any(|rule| matches!(*rule, ParamRule::OmitIf(a, b) if (a, b) == (name, text)))
    }

    /// As JSON text.
    fn query_value(&self, name: &str, text: &str) -> Result<String, String> {
        for rule in self.rules {
            match *rule {
                // ACP would quietly ignore some values that aren't numbers.
                ParamRule::Number(number) if number == name => {
                    let parsed = text.parse::<i64>().map(|number| number.to_string());
                    return parsed.map_err(|_| format!("`{name}` must be an integer"));
                }
                ParamRule::Flag(flag) if flag == name => return Ok((text == "true").to_string()),
                _ => {}
            }
        }
        Ok(quote(text))
    }
}

fn parse_body(body: &str) -> Result<Object<'_>, String> {
    match body.trim_start_matches('\u{feff}') {
        "" => Ok(Object::default()),
        body => Object::parse(body)
            .map_err(|cause| format!("the request's body is not a JSON object: {cause}")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn params(call: &RpcCall<'_>) -> Value {
        call.params.to_string().parse().unwrap()
    }

    fn call<'a>(verb: &str, path: &str, body: &'a str) -> RpcCall<'a> {
        let endpoint = Endpoint::new("http://daemon.invalid/under/").unwrap();
        let url = Url::parse(&format!("{}{path}", endpoint.base_url())).unwrap();
        match translate(&endpoint, &url, &verb.parse().unwrap(), body) {
            Translation::Call(call) => call,
            _ => panic!("{verb} {path} is not a call"),
        }
    }

    #[test]
    fn every_route_is_reachable_and_in_the_manual() {
        let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/routes.md");
        let manual = std::fs::read_to_string(manual).unwrap();
        for route in ROUTES {
            let (verb, path) = route.verb_and_path();
            assert_eq!(call(verb, path, "").method, route.method);
            let row =
                format!("| `{}` | `{}` | {}", route.rest, route.method, route.status.as_str());
            assert!(manual.contains(&row), "docs/reference/routes.md lacks {row}");
            for rule in route.rules {
                let fields = match rule {
                    ParamRule::Ignores(fields, _) => *fields,
                    ParamRule::ReadsOnly(field, ..) => std::slice::from_ref(field),
                    _ => &[],
                };
                let name = path.rsplit('/').next().unwrap();
                for field in fields.iter().map(|field| format!("`{field}`")) {
                    let listed =
                        |row: &str| row.contains(&format!("{name}`")) && row.contains(&field);
                    assert!(
                        manual.lines().any(listed),
                        "docs/reference/routes.md lacks {field} of {path}"
                    );
                }
            }
        }
    }

    #[test]
    fn the_path_outranks_the_body_and_the_query() {
        let call = call("POST", "/session/a%2Fb/btw?sessionId=q&x=1+2", r#"{"sessionId":"b"}"#);
        assert_eq!(params(&call), json!({"sessionId": "a/b", "x": "1 2"}));
    }

    #[test]
    fn restarting_every_entry_names_none() {
        let params =
            |query| params(&call("POST", &format!("/workspace/mcp/s/restart?{query}"), ""));
        assert_eq!(params("entryIndex=*"), json!({"serverName": "s"}));
        assert_eq!(params("entryIndex=2"), json!({"serverName": "s", "entryIndex": 2}));
    }
}
