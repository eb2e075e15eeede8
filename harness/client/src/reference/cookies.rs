//! The cookies by which a load balancer sends all of a client's requests to one daemon.

use std::sync::{Mutex, MutexGuard, PoisonError};

use cookie_store::{Cookie, CookieStore};
use http::header::SET_COOKIE;
use http::{HeaderMap, HeaderValue};
use url::Url;

const MAX_COOKIES: usize = 50;

#[derive(Default)]
pub(crate) struct Cookies(Mutex<CookieStore>);

impl Cookies {
    fn lock(&self) -> MutexGuard<'_, CookieStore> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn store(&self, url: &Url, response: &HeaderMap) {
        for line in response.get_all(SET_COOKIE) {
            let Ok(Ok(cookie)) = str::from_utf8(line.as_bytes()).map(|it| Cookie::parse(it, url))
            else {
                continue;
            };
            let mut jar = self.lock();
            _ = jar.insert(cookie.into_owned(), url);
            // The store has no bound of its own, and keeps expired cookies.
            if jar.iter_any().count() > MAX_COOKIES {
                let kept = jar.iter_unexpired().take(MAX_COOKIES).cloned().map(Ok::<_, ()>);
                *jar = CookieStore::from_cookies(kept, false).unwrap_or_default();
            }
        }
    }

    /// The `Cookie` header for a request.
    pub(crate) fn header(&self, url: &Url) -> Option<HeaderValue> {
        let pairs = Vec::from_iter(
            self.lock().get_request_values(url).map(|(name, it)| format!("{name}={it}")),
        );
        let mut header =
            HeaderValue::try_from(pairs.join("; ")).ok().filter(|it| !it.is_empty())?;
        header.set_sensitive(true);
        Some(header)
    }
}
