//! Turns a REST request into an ACP call, by the [table](super::table).

use std::borrow::Cow;

use http::{Method, StatusCode};
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};
use url::Url;

use super::table::ROUTES;
use crate::{Endpoint, json};

/// A REST route and its ACP method. The params are the query, the body and the path's values in
/// one object; where a name repeats, the later of these wins.
pub(super) struct Route {
    /// The verb and the path, with each `{value}` named as ACP names it.
    pub(super) rest: &'static str,
    pub(super) method: &'static str,
    /// What REST gives on success.
    pub(super) status: StatusCode,
    pub(super) rules: &'static [Rule],
}

/// Where ACP wants something other than REST's names and values.
pub(super) enum Rule {
    /// This query value is a number.
    Number(&'static str),
    /// This query value is a boolean.
    Flag(&'static str),
    /// The body goes under this name.
    BodyUnder(&'static str),
    /// This value goes under `_meta`, with the second name.
    Meta(&'static str, &'static str),
    /// This query value, when it has this text, is left out.
    OmitIf(&'static str, &'static str),
    /// Success is 201 when this value has this text.
    CreatedIf(&'static str, &'static str),
}

pub(super) struct Call {
    pub(super) method: &'static str,
    pub(super) status: StatusCode,
    /// The session in the path.
    pub(super) session: Option<String>,
    pub(super) params: Map<String, Value>,
}

pub(super) enum Translation {
    Call(Call),
    /// The route has no ACP method.
    Plain,
    /// REST would answer 400, for this reason.
    Invalid(String),
}

pub(super) fn translate(endpoint: &Endpoint, url: &Url, verb: &Method, body: &[u8]) -> Translation {
    let prefix = endpoint.url.path().trim_end_matches('/');
    let Some(path) = url.path().strip_prefix(prefix) else { return Translation::Plain };
    let path = path.strip_suffix('/').unwrap_or(path);
    match ROUTES.iter().find(|route| route.matches(verb, path)) {
        None => Translation::Plain,
        Some(route) => {
            route.call(path, url, body).map_or_else(Translation::Invalid, Translation::Call)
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

    fn call(&self, path: &str, url: &Url, body: &[u8]) -> Result<Call, String> {
        let mut params: Map<_, _> = url
            .query_pairs()
            .filter(|(name, text)| !self.omits(name, text))
            .map(|(name, text)| Ok((name.to_string(), self.query_value(&name, text)?)))
            .collect::<Result<_, String>>()?;
        let mut body = parse_body(body)?;
        for rule in self.rules {
            if let Rule::BodyUnder(name) = *rule {
                body = Map::from_iter([(name.into(), body.into())]);
            }
        }
        params.extend(body);
        for rule in self.rules {
            if let Rule::Meta(from, to) = *rule
                && let Some(value) = params.remove(from)
                && let Value::Object(meta) = params.entry("_meta").or_insert(Map::new().into())
            {
                meta.insert(to.into(), value);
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
                params.insert(name.into(), value.into());
            }
        }
        let creates = self.rules.iter().any(|rule| {
            matches!(*rule, Rule::CreatedIf(name, text) if params.get(name).is_some_and(|it| it == text))
        });
        let status = if creates { StatusCode::CREATED } else { self.status };
        Ok(Call { method: self.method, status, session, params })
    }

    fn omits(&self, name: &str, text: &str) -> bool {
        self.rules.iter().any(|rule| matches!(*rule, Rule::OmitIf(a, b) if (a, b) == (name, text)))
    }

    fn query_value(&self, name: &str, text: Cow<'_, str>) -> Result<Value, String> {
        for rule in self.rules {
            match *rule {
                // ACP would quietly ignore some values that aren't numbers.
                Rule::Number(number) if number == name => {
                    let parsed = text.parse::<i64>().map(Value::from);
                    return parsed.map_err(|_| format!("`{name}` must be an integer"));
                }
                Rule::Flag(flag) if flag == name => return Ok((text == "true").into()),
                _ => {}
            }
        }
        Ok(text.into())
    }
}

fn parse_body(body: &[u8]) -> Result<Map<String, Value>, String> {
    if body.is_empty() {
        return Ok(Map::new());
    }
    json::parse(&String::from_utf8_lossy(body))
        .map_err(|cause| format!("the request's body is not a JSON object: {cause}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn call(verb: &str, path: &str, body: &str) -> Call {
        let endpoint = Endpoint::new("http://daemon.invalid/under/").unwrap();
        let url = Url::parse(&format!("{}{path}", endpoint.base_url())).unwrap();
        match translate(&endpoint, &url, &verb.parse().unwrap(), body.as_bytes()) {
            Translation::Call(call) => call,
            _ => panic!("{verb} {path} is not a call"),
        }
    }

    #[test]
    fn every_route_is_reachable_and_in_the_manual() {
        let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/routes.md");
        let manual = std::fs::read_to_string(manual).unwrap();
        for route in ROUTES {
            let (verb, path) = route.verb_and_path();
            assert_eq!(call(verb, path, "").method, route.method);
            let row =
                format!("| `{}` | `{}` | {}", route.rest, route.method, route.status.as_str());
            assert!(manual.contains(&row), "docs/routes.md lacks {row}");
        }
    }

    #[test]
    fn the_path_outranks_the_body_and_the_query() {
        let call = call("POST", "/session/a%2Fb/btw?sessionId=q&x=1+2", r#"{"sessionId":"b"}"#);
        assert_eq!(Value::from(call.params), json!({"sessionId": "a/b", "x": "1 2"}));
    }

    #[test]
    fn restarting_every_entry_names_none() {
        let params = |query| {
            Value::from(call("POST", &format!("/workspace/mcp/s/restart?{query}"), "").params)
        };
        assert_eq!(params("entryIndex=*"), json!({"serverName": "s"}));
        assert_eq!(params("entryIndex=2"), json!({"serverName": "s", "entryIndex": 2}));
    }
}
