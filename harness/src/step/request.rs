//! A request as a scenario writes it, for the subject or the bystander to send.

use std::collections::BTreeMap;
use std::fmt;

use daemon_bare_client::Request;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::routes::{self, ANY_METHOD, ANY_ROUTE};
use super::scope::StepScope;
use crate::contract::acp_schema;
use crate::driver::protocol::{Fetch, operation};
use crate::error::suggestion;
use crate::failure::{Checked, Failure};
use crate::stage::Footprint;
use crate::util::json;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CallRequest {
    /// A verb and a path, such as `GET /health`; an ACP method, such as `session/prompt`; or `any`, for a call that
    /// only reads and needs no session.
    #[schemars(with = "String")]
    request: RequestLine,
    /// Sent as JSON. Of a method, its params.
    body: Option<Value>,
    /// Added to `Authorization` and `Content-Type`, which they replace in any letter case. Null removes one.
    #[serde(default)]
    headers: BTreeMap<String, Option<String>>,
    timeout_ms: Option<u64>,
    /// Aborts the call before it is made.
    #[serde(default)]
    aborted: bool,
    #[serde(default)]
    discard_body: bool,
    /// Names to look up with the response's own method. The results are matched by `read`.
    read_headers: Option<Vec<String>>,
}

/// A request as `fetch` takes it.
struct FetchRequest {
    verb: String,
    /// A path under the daemon's URL, or a URL under `$elsewhere`.
    target: String,
    body: Option<Value>,
}

impl CallRequest {
    pub(super) fn post(target: String, body: Value) -> Self {
        Self {
            request: RequestLine::Route { verb: "POST".into(), target },
            body: Some(body),
            ..Self::default()
        }
    }

    fn route(&self) -> Option<FetchRequest> {
        let (verb, target, body) = match &self.request {
            RequestLine::Any => ("GET", ANY_ROUTE.into(), None),
            RequestLine::Route { verb, target } => (&**verb, target.clone(), self.body.clone()),
            RequestLine::Method(method) => {
                let (verb, path, body) =
                    routes::as_route(method, self.body.as_ref().unwrap_or_default())?;
                (verb, path, Some(body).filter(|_| verb == "POST"))
            }
        };
        Some(FetchRequest { verb: verb.into(), target, body })
    }

    /// The method and the params, for a typed client that works in this folder.
    pub(super) fn method(&self, workspace: &str) -> Option<(String, Value)> {
        let body = self.body.clone().unwrap_or(json!({}));
        let (method, mut params) = match &self.request {
            RequestLine::Any => (ANY_METHOD, json!({})),
            RequestLine::Route { verb, target } => routes::as_method(verb, target, &body)?,
            RequestLine::Method(method) => (&**method, body),
        };
        routes::complete(method, &mut params, workspace);
        Some((method.into(), params))
    }

    pub(super) fn read_headers(&self) -> Vec<String> {
        self.read_headers.clone().unwrap_or_default()
    }

    pub(super) fn footprint(&self) -> Footprint {
        match (self.route(), &self.request) {
            (Some(FetchRequest { verb, target, body }), _) => {
                Footprint::with_json(&verb, &target, &body.unwrap_or_default())
            }
            (None, RequestLine::Method(method))
                if [operation::INITIALIZE, ANY_METHOD].contains(&&**method) =>
            {
                Footprint::Nothing
            }
            (None, _) => Footprint::Anything,
        }
    }

    /// Notes what the subject must have to send it.
    pub(super) fn check_subject(&self, scope: &mut StepScope) {
        let what = format!("`{}`", self.request);
        match self.method("") {
            Some((method, _)) => scope.need_operation(&method),
            None => scope.need_fetch(&what),
        }
        if self.route().is_none() {
            scope.need_typed(&what);
        }
        let options = [
            ("`headers`", !self.headers.is_empty()),
            ("`timeoutMs`", self.timeout_ms.is_some()),
            ("`aborted`", self.aborted),
            ("`discardBody`", self.discard_body),
            ("`readHeaders`", self.read_headers.is_some()),
        ];
        options.iter().filter(|(_, given)| *given).for_each(|(name, _)| scope.need_fetch(name));
    }

    /// The request as a bystander sends it, which is over REST.
    pub(super) fn bare(&self) -> Result<Request, String> {
        let no_route = || format!("`{}` has no route", self.request);
        let FetchRequest { verb, target, body } = self.route().ok_or_else(no_route)?;
        let (headers, body) = (self.headers.clone(), body.as_ref().map(json::write));
        Ok(Request { verb, target, headers, body })
    }

    pub(super) fn check(&self, scope: &mut StepScope) -> Result<(), String> {
        match &self.request {
            RequestLine::Route { target, .. }
                if !target.starts_with('/') && !target.starts_with("$elsewhere/") =>
            {
                return Err(format!("the path `{target}` must start with `/` or `$elsewhere/`"));
            }
            RequestLine::Any if self.body.is_some() => return Err("`any` takes no `body`".into()),
            _ => {}
        }
        check_headers(&self.headers)?;
        if !scope.touch(&self.footprint()) {
            scope.need_fake(&format!("`{}` could change what the run doesn't own", self.request));
        }
        Ok(())
    }

    /// The call, without its handles. The token goes only to `base_url`.
    pub(super) fn fetch(&self, base_url: &str, token: Option<&str>) -> Checked<Fetch> {
        let no_route = || Failure::scenario(format_args!("`{}` has no route", self.request));
        let FetchRequest { verb, target, body } = self.route().ok_or_else(no_route)?;
        let local = target.starts_with('/');
        let usual = [
            ("Authorization", token.filter(|_| local).map(|token| format!("Bearer {token}"))),
            ("Content-Type", body.as_ref().map(|_| "application/json".into())),
        ];
        let mut headers: BTreeMap<String, String> =
            usual.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect();
        for (name, value) in &self.headers {
            headers.retain(|usual, _| !usual.eq_ignore_ascii_case(name));
            headers.extend(value.clone().map(|value| (name.clone(), value)));
        }
        Ok(Fetch {
            method: verb,
            url: if local { format!("{base_url}{target}") } else { target },
            headers,
            body: body.as_ref().map(json::write),
            timeout_ms: self.timeout_ms,
            aborted: self.aborted,
            discard_body: self.discard_body,
            read_headers: self.read_headers.clone(),
            ..Fetch::default()
        })
    }
}

pub(super) fn check_headers(headers: &BTreeMap<String, Option<String>>) -> Result<(), String> {
    for (name, value) in headers {
        if http::HeaderName::try_from(name).is_err()
            || value.iter().any(|value| http::HeaderValue::try_from(value).is_err())
        {
            return Err(format!("`{name}` is not a valid header"));
        }
    }
    Ok(())
}

/// Reads a line such as `GET /health`.
pub(super) fn verb_and_path(line: &str) -> Result<(String, String), String> {
    match RequestLine::try_from(line.to_owned())? {
        RequestLine::Route { verb, target } if target.starts_with('/') => Ok((verb, target)),
        _ => Err(format!("`{line}` is not a verb and a path, such as `GET /health`")),
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "String")]
enum RequestLine {
    #[default]
    Any,
    Route {
        verb: String,
        target: String,
    },
    Method(String),
}

impl TryFrom<String> for RequestLine {
    type Error = String;

    fn try_from(line: String) -> Result<Self, String> {
        const VERBS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [word] if word.eq_ignore_ascii_case("any") => Ok(Self::Any),
            [word] if is_method(word) => Ok(Self::Method(word.into())),
            [verb, target] => match verb.to_uppercase() {
                verb if VERBS.contains(&&*verb) => Ok(Self::Route { verb, target: target.into() }),
                verb => Err(format!("unknown HTTP verb `{verb}`{}", suggestion(&verb, VERBS))),
            },
            [word] => Err(format!(
                "`{line}` is not a verb and a path, such as `GET /health`, nor an ACP method{}",
                suggestion(word, acp_schema::methods())
            )),
            _ => Err(format!("`{line}` is not a verb and a path, such as `GET /health`")),
        }
    }
}

/// Whether `word` is an ACP method or an extension. Without this check, a typo would only skip its case.
fn is_method(word: &str) -> bool {
    word.starts_with('_') || acp_schema::methods().any(|method| method == word)
}

impl fmt::Display for RequestLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::Route { verb, target } => write!(f, "{verb} {target}"),
            Self::Method(method) => f.write_str(method),
        }
    }
}
