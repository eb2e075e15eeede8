//! An HTTP request as the `http` module hands it to the wires.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::message::{HttpReply, Refusal};
use crate::route;

pub(crate) struct HttpRequest {
    /// The verb and the whole path, as they came.
    pub(crate) line: String,
    /// The verb and the path below the prefix, with no slash at its end. None if it lies outside.
    pub(crate) route: Option<String>,
    /// An object of strings, with a list for a repeated key.
    pub(crate) query: Value,
    pub(crate) caller: Caller,
    pub(crate) is_upgrade: bool,
    pub(crate) text: String,
    /// Null unless it says that it is JSON. A refusal is given once the token has been checked.
    pub(crate) body: Result<Value, Refusal>,
    /// A refusal by the `http` module's own checks. The request is then only journalled.
    pub(crate) refusal: Option<HttpReply>,
    /// The header lines that let a web page read the answer, if it came from one.
    pub(crate) cors_headers: String,
}

/// Who sent a request, as far as its HTTP head tells.
#[derive(Clone, Default)]
pub(crate) struct Caller {
    pub(crate) headers: BTreeMap<String, String>,
    /// The headers that held credentials, without the token.
    pub(crate) credentials: BTreeMap<String, String>,
    pub(crate) authorized: bool,
}

impl HttpRequest {
    /// The value of each `{name}`, if it asks for a route such as `GET /acp`. As in Express, HEAD
    /// will do for GET.
    pub(super) fn match_route<'a>(&'a self, pattern: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
        let (expected, pattern) = pattern.split_once(' ')?;
        let (verb, path) = self.route.as_ref()?.split_once(' ')?;
        let has_verb = verb == expected || (verb, expected) == ("HEAD", "GET");
        route::captures(pattern, path).filter(|_| has_verb)
    }

    pub(super) fn verb(&self) -> &str {
        self.line.split(' ').next().unwrap_or_default()
    }

    /// Inserts the CORS headers after the final status line of a scripted raw response.
    pub(super) fn with_cors_headers(&self, mut response: String) -> String {
        let mut start = 0;
        while let Some(rest) = response[start..].strip_prefix("HTTP/") {
            let is_interim = rest.split(' ').nth(1).is_some_and(|status| status.starts_with('1'));
            let end = if is_interim { "\r\n\r\n" } else { "\r\n" };
            let Some(length) = response[start..].find(end) else { break };
            start += length + end.len();
            if !is_interim {
                response.insert_str(start, &self.cors_headers);
                break;
            }
        }
        response
    }

    /// The JSON body, or null.
    pub(super) fn json(&self) -> &Value {
        self.body.as_ref().unwrap_or(&Value::Null)
    }
}

impl Caller {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }
}
