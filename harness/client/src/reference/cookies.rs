//! The cookies by which a load balancer sends all of a client's requests to one daemon.

use std::collections::BTreeMap;

use http::header::SET_COOKIE;
use http::{HeaderMap, HeaderValue};
use parking_lot::Mutex;

const MAX_COOKIES: usize = 50;

/// A cookie jar for one base URL, which therefore ignores `Domain` and `Path`.
#[derive(Default)]
pub(crate) struct Cookies(Mutex<BTreeMap<String, String>>);

impl Cookies {
    pub(crate) fn store(&self, response: &HeaderMap) {
        for line in response.get_all(SET_COOKIE).iter().filter_map(|line| line.to_str().ok()) {
            let mut parts = line.split(';').map(str::trim);
            let Some((name, value)) = parts.next().and_then(|it| it.split_once('=')) else {
                continue;
            };
            let mut cookies = self.0.lock();
            cookies.remove(name);
            let expired = value.is_empty() || parts.any(|it| it.eq_ignore_ascii_case("max-age=0"));
            if !expired && cookies.len() < MAX_COOKIES {
                cookies.insert(name.to_owned(), value.to_owned());
            }
        }
    }

    pub(crate) fn header(&self) -> Option<HeaderValue> {
        let pairs = Vec::from_iter(self.0.lock().iter().map(|(name, it)| format!("{name}={it}")));
        let mut header =
            HeaderValue::try_from(pairs.join("; ")).ok().filter(|it| !it.is_empty())?;
        header.set_sensitive(true);
        Some(header)
    }
}
