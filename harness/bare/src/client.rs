//! Single HTTP requests, and the upgrade to a WebSocket.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::{SinkExt, StreamExt};
use reqwest::{Method, Response, StatusCode, Upgraded};
use serde_json::{Value, json};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

/// The longest body or frame that is read.
pub const MAX_BYTES: usize = 16 << 20;

/// The error for a body that is longer than [`MAX_BYTES`].
#[derive(Debug)]
pub struct TooLarge;

impl std::fmt::Display for TooLarge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the body is longer than {} MiB", MAX_BYTES >> 20)
    }
}

impl std::error::Error for TooLarge {}

/// The error says why there was no response.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
/// Headers that replace the usual ones, in any letter case. `None` leaves one out.
pub type Headers = BTreeMap<String, Option<String>>;
/// The WebSocket that [`Client::upgrade`] opens.
pub type Socket = WebSocketStream<Upgraded>;
type Parser = dyn Fn(&str) -> Option<Value> + Send + Sync;
type Observer = dyn Fn(bool, &str, &str) + Send + Sync;
type AnswerObserver = dyn Fn(&Answer) + Send + Sync;

/// An HTTP client for one daemon. It keeps no state between requests.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    url: String,
    token: Option<String>,
    acp_path: String,
    /// Sent with every request.
    mark: Option<&'static str>,
    parse: Arc<Parser>,
    observer: Arc<Observer>,
    answer_observer: Arc<AnswerObserver>,
}

/// A JSON-RPC request.
pub fn rpc(id: u64, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

/// An HTTP request.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The HTTP method, such as `GET`.
    pub verb: String,
    /// The path and the query. Or a whole URL, which doesn't get the token.
    pub target: String,
    /// Headers to send besides `Authorization` and, with a body, `Content-Type`.
    pub headers: Headers,
    /// The body, sent unchanged.
    pub body: Option<String>,
}

/// An HTTP response.
#[derive(Debug, Clone, Default)]
pub struct Answer {
    /// The status code.
    pub status: u16,
    /// The headers, with lower-case names. Repeated ones are joined by commas.
    pub headers: BTreeMap<String, String>,
    /// The body. Empty for a stream.
    pub text: String,
    /// The body, if it is JSON.
    pub json: Option<Value>,
}

impl Request {
    /// Builds a request from a method and a target, such as `GET /health`.
    pub fn new(line: &str) -> Self {
        let (verb, target) = line.split_once(' ').unwrap_or(("GET", line));
        Self { verb: verb.into(), target: target.into(), ..Self::default() }
    }

    /// Sets the body.
    #[must_use]
    pub fn body(self, body: impl ToString) -> Self {
        Self { body: Some(body.to_string()), ..self }
    }

    /// Adds a header, unless the request already sets or omits one of that name.
    #[must_use]
    pub fn header(mut self, name: &str, value: Option<&str>) -> Self {
        if !self.headers.keys().any(|given| given.eq_ignore_ascii_case(name)) {
            self.headers.insert(name.into(), value.map(Into::into));
        }
        self
    }
}

impl Client {
    /// A client for the daemon at this URL.
    pub fn new(url: &str, token: Option<&str>) -> Result<Self> {
        let http = reqwest::Client::builder()
            .no_proxy()
            .http1_only()
            .pool_max_idle_per_host(0)
            // Loading the system's roots is slow, and plain http has no use for them.
            .tls_built_in_root_certs(url.starts_with("https:"))
            .redirect(reqwest::redirect::Policy::none());
        Ok(Self {
            http: http.build()?,
            url: url.trim_end_matches('/').into(),
            token: token.map(Into::into),
            acp_path: "/acp".into(),
            mark: None,
            parse: Arc::new(|text| text.parse().ok()),
            observer: Arc::new(|_, _, _| {}),
            answer_observer: Arc::new(|_| {}),
        })
    }

    /// The same client for another daemon. That is cheaper than a new one.
    #[must_use]
    pub fn at(&self, url: &str, token: Option<&str>) -> Self {
        Self { url: url.trim_end_matches('/').into(), token: token.map(Into::into), ..self.clone() }
    }

    /// Adds a header of this name to every request, by which the daemon can tell this client from others.
    #[must_use]
    pub fn marked(self, header: &'static str) -> Self {
        Self { mark: Some(header), ..self }
    }

    /// Sends what is addressed to `/acp` to this path.
    #[must_use]
    pub fn with_acp_at(self, path: &str) -> Self {
        Self { acp_path: path.into(), ..self }
    }

    /// Reads JSON in another way than `serde_json`, which refuses half a surrogate pair.
    #[must_use]
    pub fn parsing(self, parse: impl Fn(&str) -> Option<Value> + Send + Sync + 'static) -> Self {
        Self { parse: Arc::new(parse), ..self }
    }

    /// Calls `observer` for all traffic, with whether it goes to the daemon, its channel, and its
    /// text. In that text, the daemon's payload is JSON, or else quoted as a JSON string.
    #[must_use]
    pub fn observed(self, observer: impl Fn(bool, &str, &str) + Send + Sync + 'static) -> Self {
        Self { observer: Arc::new(observer), ..self }
    }

    /// Calls `observer` with each answer, the head of a stream or of a WebSocket included.
    #[must_use]
    pub fn on_answer(self, observer: impl Fn(&Answer) + Send + Sync + 'static) -> Self {
        Self { answer_observer: Arc::new(observer), ..self }
    }

    pub(crate) fn parse(&self, text: &str) -> Option<Value> {
        (self.parse)(text)
    }

    pub(crate) fn report_traffic(&self, outbound: bool, channel: &str, text: &str) {
        (self.observer)(outbound, channel, text);
    }

    /// Makes a request, and reads its whole answer.
    pub async fn call(&self, request: Request) -> Result<Answer> {
        self.read(self.send(request).await?).await
    }

    /// Makes a request, and returns as soon as the answer's head has come.
    pub async fn send(&self, request: Request) -> Result<Response> {
        let given = request.headers.iter().filter_map(|(name, it)| Some((name, it.as_ref()?)));
        let given: String = given.map(|(name, value)| format!(" [{name}: {value}]")).collect();
        let (target, body) = (&request.target, request.body.as_deref().unwrap_or_default());
        self.report_traffic(
            true,
            "http",
            format!("{} {target}{given} {body}", request.verb).trim_end(),
        );

        let is_local = target.starts_with('/');
        let bearer = self.token.as_ref().filter(|_| is_local).map(|it| format!("Bearer {it}"));
        let json = request.body.as_ref().map(|_| "application/json");
        let request = self.mark.into_iter().fold(request, |it, name| it.header(name, Some("1")));
        let Request { verb, target, headers, body } =
            request.header("authorization", bearer.as_deref()).header("content-type", json);
        let target = if target == "/acp" { &self.acp_path } else { &target };
        let verb = Method::from_bytes(verb.as_bytes())?;
        let base = if is_local { &*self.url } else { "" };
        let mut request = self.http.request(verb, format!("{base}{target}"));
        let headers = headers.into_iter().filter_map(|(name, value)| Some((name, value?)));
        for (name, value) in headers {
            request = request.header(name, value);
        }
        if let Some(body) = body {
            request = request.body(body);
        }
        Ok(request.send().await?)
    }

    /// The head of an answer whose body is a stream.
    pub fn head(&self, response: &Response) -> Answer {
        self.report_traffic(false, "http", response.status().as_str());
        let answer = answer_without_body(response);
        (self.answer_observer)(&answer);
        answer
    }

    /// Reads the rest of an answer.
    pub async fn read(&self, mut response: Response) -> Result<Answer> {
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            if bytes.len() + chunk.len() > MAX_BYTES {
                return Err(TooLarge.into());
            }
            bytes.extend_from_slice(&chunk);
        }
        let text = String::from_utf8_lossy(&bytes).into_owned();
        drop(bytes);
        let (json, status) = (self.parse(&text), response.status().as_u16());
        let logged = match &json {
            None if text.is_empty() => status.to_string(),
            None => format!("{status} {}", json!(text)),
            Some(_) => format!("{status} {text}"),
        };
        self.report_traffic(false, "http", logged.trim_end());
        let answer = Answer { json, text, ..answer_without_body(&response) };
        (self.answer_observer)(&answer);
        Ok(answer)
    }

    /// Asks for a WebSocket at `/acp`. The answer's headers are left for the caller to judge.
    pub async fn upgrade(&self, headers: Headers) -> Result<(Answer, Option<Socket>)> {
        let request = Request { headers, ..Request::new("GET /acp") }
            .header("connection", Some("Upgrade"))
            .header("upgrade", Some("websocket"))
            .header("sec-websocket-version", Some("13"))
            .header("sec-websocket-key", Some(&generate_key()));
        let response = self.send(request).await?;
        if response.status() != StatusCode::SWITCHING_PROTOCOLS {
            return Ok((self.read(response).await?, None));
        }
        let (answer, upgraded) = (self.head(&response), response.upgrade().await?);
        let limits = Some(WebSocketConfig::default().max_message_size(Some(MAX_BYTES)));
        Ok((answer, Some(WebSocketStream::from_raw_socket(upgraded, Role::Client, limits).await)))
    }

    /// Opens and initializes a WebSocket that gets this session's events. No task reads it, so the
    /// caller can handle its raw bytes.
    pub async fn socket(&self, session: Option<&str>) -> Result<Socket> {
        let mut socket = self.upgrade(Headers::new()).await?.1.ok_or("the upgrade was refused")?;
        let mut requests = vec![rpc(0, "initialize", json!({"protocolVersion": 1}))];
        for (id, method) in [(1, "session/resume"), (2, "_qwen/session/heartbeat")] {
            requests.extend(session.map(|it| rpc(id, method, json!({"sessionId": it}))));
        }
        for request in requests {
            socket.send(request.to_string().into()).await?;
            socket.next().await.ok_or("the WebSocket ended")??;
        }
        Ok(socket)
    }
}

fn answer_without_body(response: &Response) -> Answer {
    let headers = response.headers().keys().map(|name| {
        let values = response.headers().get_all(name).iter();
        let values = Vec::from_iter(values.map(|it| String::from_utf8_lossy(it.as_bytes())));
        (name.to_string(), values.join(", "))
    });
    Answer { status: response.status().as_u16(), headers: headers.collect(), ..Answer::default() }
}
