//! A real daemon's URL, taken apart once, so that its secrets go no further.

use percent_encoding::percent_decode_str;
use reqwest::Url;

use super::plain_acp::ACP_PATH;
use crate::error::Error;
use crate::safety::secret;

/// A shorter password would turn up in ordinary words.
const MIN_PASSWORD_BYTES: usize = 4;

#[derive(Clone)]
pub(crate) struct Address {
    /// The URL without secrets, which is safe to show.
    pub(crate) url: String,
    /// The URL for requests. Without a token, it keeps `user:password@`, which a proxy may ask for.
    pub(crate) request_url: String,
    pub(crate) token: Option<String>,
}

impl Address {
    /// A token in the URL outranks `token`, which may come from the environment. No error quotes the URL.
    pub(crate) fn parse(text: &str, token: Option<&str>) -> Result<Self, Error> {
        let refusal = |why: &str| Error::new(format!("the daemon's URL {why}"));
        token.map(secret::register_token).transpose()?;
        let (scheme, rest) = text.trim().split_once("://").unwrap_or_default();
        let scheme = match scheme.to_lowercase().as_str() {
            "http" | "ws" => "http",
            "https" | "wss" => "https",
            _ => return Err(refusal("must start with `http://` or `https://`")),
        };
        let mut url = Url::parse(&format!("{scheme}://{rest}"))
            .map_err(|cause| refusal(&format!("can't be read: {cause}")))?;

        let fields =
            [url.query(), url.fragment()].into_iter().flatten().flat_map(|it| it.split('&'));
        let own_token = fields.filter_map(|field| field.strip_prefix("token=")).map(decoded).next();
        own_token.as_deref().map(secret::register_token).transpose()?;
        if url.query_pairs().any(|(name, _)| name != "token") {
            return Err(refusal("has a query, which no request would carry; leave it out"));
        }
        let token = own_token.or(token.map(Into::into)).filter(|token| !token.is_empty());
        register_login(&url);
        url.set_query(None);
        url.set_fragment(None);

        let path = url.path().trim_end_matches('/');
        let path = path.strip_suffix(ACP_PATH).unwrap_or(path).to_owned();
        let public = url.origin().ascii_serialization() + &path;
        let with_login = format!("{scheme}://{}{path}", url.authority());
        let request_url = if token.is_some() { public.clone() } else { with_login };
        Ok(Self { url: public, request_url, token })
    }
}

/// Registers the URL's login as a secret. Without a password, the user name may be an API key.
fn register_login(url: &Url) {
    let (user, password) = (decoded(url.username()), url.password().map(decoded));
    if let Some(password) = &password {
        secret::register(&format!("{user}:{password}"));
    }
    let key = password.unwrap_or(user);
    if key.len() >= MIN_PASSWORD_BYTES {
        secret::register(&key);
    }
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_write_a_url_leads_to_the_daemon() {
        for (text, url, token) in [
            ("HTTP://Host:1/", "http://host:1", "given-one"),
            ("ws://host:1/acp", "http://host:1", "given-one"),
            ("wss://host/qwen/acp/", "https://host/qwen", "given-one"),
            ("http://ada:pass-word@host", "http://host", "given-one"),
            ("http://host/#token=own%2Bone", "http://host", "own+one"),
            ("http://host/?token=own%2Bone", "http://host", "own+one"),
        ] {
            let address = Address::parse(text, Some("given-one")).unwrap();
            assert_eq!([&address.url, &address.request_url], [url; 2]);
            assert_eq!(address.token.as_deref(), Some(token));
        }
        let behind_a_proxy = Address::parse("http://ada:pass-word@host/", None).unwrap();
        assert_eq!(behind_a_proxy.request_url, "http://ada:pass-word@host");
    }
}
