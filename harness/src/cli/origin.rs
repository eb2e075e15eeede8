//! The values of `--allow-origin`.

use reqwest::Url;

use crate::error::Error;

const ANY: &str = "*";

/// The origin of a URL, as a browser would send it.
pub(super) fn of_url(text: &str) -> Result<String, String> {
    match Url::parse(text) {
        _ if text == ANY => Ok(text.into()),
        Ok(url) if url.origin().is_tuple() => Ok(url.origin().ascii_serialization()),
        // A URL with an opaque origin, such as a browser extension's.
        Ok(url) if url.has_host() => Ok(format!("{}://{}", url.scheme(), url.authority())),
        _ => Err("expected `*`, or an origin such as http://localhost:5173".into()),
    }
}

/// Like the real daemon, this refuses a URL that says more than its origin.
pub(super) fn exact(text: &str) -> Result<String, String> {
    let origin = of_url(text)?;
    if origin.eq_ignore_ascii_case(text.strip_suffix('/').unwrap_or(text)) {
        return Ok(origin);
    }
    Err(format!("expected only the origin, {origin}"))
}

/// Refuses the origin `*` without a token, as the real daemon does.
pub(super) fn check_wildcard_has_token(origins: &[String], has_token: bool) -> Result<(), Error> {
    if has_token || origins.iter().all(|origin| origin != ANY) {
        return Ok(());
    }
    Err(Error::new("`--allow-origin '*'` needs a token, or any web page could use the daemon"))
}
