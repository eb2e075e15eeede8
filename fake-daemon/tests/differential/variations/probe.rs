//! An HTTP request on a bare socket, which may break rules that a library would keep.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

const MAX_BODY_BYTES: usize = 10 << 20;
/// The response headers that a verdict shows.
const SHOWN_HEADERS: [&str; 2] = ["sec-websocket-version", "sec-websocket-protocol"];

#[derive(Clone)]
pub(super) struct Probe {
    method: String,
    path: String,
    query: String,
    version: String,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
}

#[derive(Default)]
pub(super) struct ProbeResult {
    pub(super) verdict: String,
    /// The ACP connection that the request made.
    pub(super) connection: Option<String>,
}

impl Probe {
    /// Reads `METHOD TARGET`, and then any changes.
    pub(super) fn new(description: &str) -> Self {
        let (line, changes) = description.split_once(" & ").unwrap_or((description, ""));
        let (method, target) = line.split_once(' ').unwrap();
        let (path, query) = target.split_at(target.find('?').unwrap_or(target.len()));
        let [method, path, query, version] = [method, path, query, "HTTP/1.1"].map(String::from);
        let probe = Self { method, path, query, version, headers: Vec::new(), body: Vec::new() };
        probe.changed("host: 127.0.0.1:$port & authorization: Bearer $token").changed(changes)
    }

    /// Applies changes, as the top of heads.txt describes them.
    pub(super) fn changed(mut self, changes: &str) -> Self {
        for change in changes.split(" & ").filter(|change| !change.is_empty()) {
            let (word, rest) = change.split_once(' ').unwrap_or((change, ""));
            match word {
                "METHOD" => self.method = rest.into(),
                "VERSION" => self.version = rest.into(),
                "PATH" => self.path = rest.replace("{}", &self.path),
                "SHOUT" => self.path = self.path.to_uppercase(),
                "QUERY" if self.query.is_empty() => self.query = format!("?{rest}"),
                "QUERY" => self.query += &format!("&{rest}"),
                "BODY" => self.body = surround(rest, &self.body),
                "ENCODE" => self.body = encode(rest, self.body),
                _ => {
                    let name = word.trim_start_matches(['+', '-']).trim_end_matches(':');
                    self.headers.retain(|(other, _)| word.starts_with('+') || other != name);
                    if !word.starts_with('-') {
                        self.headers.push((name.into(), rest.into()));
                    }
                }
            }
        }
        self
    }

    fn bytes(&self, variables: &[(&str, String)]) -> Vec<u8> {
        let Self { method, path, query, version, headers, body } = self;
        let mut head = format!("{method} {path}{query} {version}\r\n");
        head.extend(headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
        for (name, value) in variables {
            head = head.replace(name, value).replace(&name.to_uppercase(), &value.to_uppercase());
        }
        let (framing, end) = match body.len() {
            0 if head.contains("transfer-encoding") => ("\r\n".into(), "0\r\n\r\n"),
            size if head.contains("transfer-encoding") => {
                (format!("\r\n{size:x}\r\n"), "\r\n0\r\n\r\n")
            }
            size if size == 0 || head.contains("content-length") => ("\r\n".into(), ""),
            size => (format!("content-length: {size}\r\n\r\n"), ""),
        };
        [head.as_bytes(), framing.as_bytes(), body, end.as_bytes()].concat()
    }

    pub(super) async fn send(&self, address: &str, variables: &[(&str, String)]) -> ProbeResult {
        let mut socket = BufReader::new(TcpStream::connect(address).await.unwrap());
        // A daemon may answer, or hang up, before it has read everything.
        let _ = socket.write_all(&self.bytes(variables)).await;
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") || head.starts_with("HTTP/1.1 100") {
            if head.ends_with("\r\n\r\n") {
                head.clear();
            }
            if !socket.read_line(&mut head).await.is_ok_and(|count| count > 0) {
                return ProbeResult { verdict: "no answer".into(), connection: None };
            }
        }
        let header = |wanted: &str| {
            let mut fields = head.lines().filter_map(|line| line.split_once(": "));
            fields.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
        };
        let mut verdict = head[9..12].to_owned();
        verdict.extend(
            SHOWN_HEADERS.iter().filter_map(|name| Some(format!(" [{name}: {}]", header(name)?))),
        );
        let length = header("content-length").map_or(0, |length| length.parse().unwrap());
        if verdict.as_str() >= "400" && length > 0 && self.method != "HEAD" {
            let mut body = vec![0; length];
            socket.read_exact(&mut body).await.unwrap();
            verdict += &format!(" {}", summarize(&String::from_utf8_lossy(&body)));
        }
        ProbeResult { verdict, connection: header("acp-connection-id").map(Into::into) }
    }
}

/// An error's code, or else its message.
fn summarize(body: &str) -> String {
    let json = body.parse::<Value>().unwrap_or_default();
    let places = ["/code", "/errorKind", "/error/message", "/error"];
    let text = places.iter().find_map(|place| json.pointer(place)?.as_str());
    text.unwrap_or(if body.starts_with("<!DOCTYPE") { "(a page)" } else { body }).into()
}

fn surround(pattern: &str, body: &[u8]) -> Vec<u8> {
    Vec::from_iter(pattern.split("$body").map(str::as_bytes)).join(body)
}

fn encode(how: &str, mut body: Vec<u8>) -> Vec<u8> {
    match how {
        "bom" => ["\u{feff}".as_bytes(), &body].concat(),
        "latin-1" => String::from_utf8_lossy(&body).chars().map(|c| c as u8).collect(),
        "gzip" => {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&body).and_then(|()| encoder.finish()).unwrap()
        }
        "full" | "overfull" => {
            if !body.is_empty() {
                body.resize(MAX_BODY_BYTES + usize::from(how == "overfull"), b' ');
            }
            body
        }
        _ => panic!("{how} is no encoding"),
    }
}
