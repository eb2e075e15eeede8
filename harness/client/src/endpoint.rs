//! The daemon's URL, and the credentials for it.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use url::Url;

use crate::Error;

/// Three of the daemon's heartbeat intervals.
const DEFAULT_SILENCE_LIMIT: Duration = Duration::from_secs(45);

/// A daemon's base URL and bearer token. Clones share their cookies, so that every connection
/// reaches the same daemon behind a load balancer.
///
/// ```
/// let endpoint = daemon_transport::Endpoint::new("http://127.0.0.1:4170/qwen/")?.with_token("s3cret");
/// assert_eq!(endpoint.base_url(), "http://127.0.0.1:4170/qwen");
/// assert!(!format!("{endpoint:?}").contains("s3cret"));
/// # Ok::<(), daemon_transport::Error>(())
/// ```
#[derive(Clone)]
pub struct Endpoint {
    pub(crate) url: Arc<Url>,
    token: Option<Arc<str>>,
    workspace: Option<Arc<str>>,
    silence_limit: Duration,
    #[cfg(feature = "reference")]
    pub(crate) cookies: Arc<crate::reference::Cookies>,
    #[cfg(feature = "tls")]
    pub(crate) root_certificates: Option<Arc<[u8]>>,
}

impl Endpoint {
    /// Takes an `http` or `https` URL, which may have a path prefix.
    pub fn new(base_url: &str) -> Result<Self, Error> {
        // The URL isn't quoted: a mistaken one may hold a secret.
        let invalid = |why: &str| Error::other(format!("invalid base URL: {why}"));
        let url = Url::parse(base_url).map_err(|cause| invalid(&cause.to_string()))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(invalid("it must start with http:// or https://, for WebSocket too"));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(invalid("it must not hold credentials; pass the token separately"));
        }
        if url.query().is_some() || url.fragment().is_some() {
            return Err(invalid("it must not have a query or a fragment"));
        }
        Ok(Self {
            url: url.into(),
            token: None,
            workspace: None,
            silence_limit: DEFAULT_SILENCE_LIMIT,
            #[cfg(feature = "reference")]
            cookies: Arc::default(),
            #[cfg(feature = "tls")]
            root_certificates: None,
        })
    }

    /// Sends this bearer token with every request, stream and upgrade. Starts with no cookies,
    /// since those so far may be another user's.
    #[must_use]
    pub fn with_token(self, token: impl Into<String>) -> Self {
        Self {
            token: Some(token.into().into()),
            #[cfg(feature = "reference")]
            cookies: Arc::default(),
            ..self
        }
    }

    /// Names one of the daemon's workspaces, by its absolute path. Sessions are then created and
    /// loaded there, and ACP connects there.
    #[must_use]
    pub fn with_workspace(self, cwd: impl Into<String>) -> Self {
        Self { workspace: Some(cwd.into().into()), ..self }
    }

    /// Sets how long the daemon may stay silent before the path to it counts as dead. The default
    /// is 45 s, since it is heard every 15 s. The limit is kept between 10 ms and a day.
    #[must_use]
    pub fn with_silence_limit(self, limit: Duration) -> Self {
        Self {
            silence_limit: limit.clamp(Duration::from_millis(10), Duration::from_hours(24)),
            ..self
        }
    }

    /// Trusts the certificates in this PEM bundle, in place of the system's.
    #[cfg(feature = "tls")]
    #[must_use]
    pub fn with_root_certificates(self, pem: impl AsRef<[u8]>) -> Self {
        Self { root_certificates: Some(pem.as_ref().into()), ..self }
    }

    /// The base URL, without a trailing slash.
    pub fn base_url(&self) -> &str {
        self.url.as_str().trim_end_matches('/')
    }

    /// The bearer token.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// The [workspace](Self::with_workspace), unless it is the daemon's first.
    pub fn workspace(&self) -> Option<&str> {
        self.workspace.as_deref()
    }

    /// The [silence limit](Self::with_silence_limit).
    pub fn silence_limit(&self) -> Duration {
        self.silence_limit
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("base_url", &self.base_url())
            .field("token", &self.token.as_ref().map(|_| "<hidden>"))
            .finish_non_exhaustive()
    }
}
