//! A proxy in front of a daemon, which rewrites traffic as text. `docs/contributing/mutants.md` gives the forms.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use regex::Regex;
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::frame::{Frame, FrameHeader};
use tokio_util::task::AbortOnDropHandle;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The header of the harness's own housekeeping requests, which are never edited.
const HOUSEKEEPING: &str = "\nx-conformance-bystander:";
const CONTROLS: [(&str, OpCode); 4] = [
    ("<ping>", OpCode::Control(Control::Ping)),
    ("<pong>", OpCode::Control(Control::Pong)),
    ("<close>", OpCode::Control(Control::Close)),
    ("<binary>", OpCode::Data(Data::Binary)),
];

/// What the relay changes.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Edits {
    pub(crate) only: Option<Pattern>,
    pub(crate) unless: Option<Pattern>,
    pub(crate) up: Replacements,
    pub(crate) down: Replacements,
    pub(crate) late: Option<Pattern>,
    pub(crate) until: Option<Pattern>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Pattern(Regex);

/// Regex replacements, applied in the alphabetical order of their patterns.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "BTreeMap<String, String>")]
pub(crate) struct Replacements(Vec<(Regex, String)>);

impl Edits {
    fn apply_to(&self, request: &str) -> bool {
        self.only.as_ref().is_none_or(|it| it.0.is_match(request))
            && !matches(self.unless.as_ref(), request)
    }

    fn replacements(&self, down: bool) -> &[(Regex, String)] {
        if down { &self.down.0 } else { &self.up.0 }
    }
}

fn matches(pattern: Option<&Pattern>, text: &str) -> bool {
    pattern.is_some_and(|it| it.0.is_match(text))
}

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(text: String) -> std::result::Result<Self, regex::Error> {
        Regex::new(&text).map(Self)
    }
}

impl TryFrom<BTreeMap<String, String>> for Replacements {
    type Error = regex::Error;

    fn try_from(table: BTreeMap<String, String>) -> std::result::Result<Self, regex::Error> {
        let rows = table.into_iter().map(|(pattern, new)| Ok((Regex::new(&pattern)?, new)));
        rows.collect::<std::result::Result<_, _>>().map(Self)
    }
}

pub(crate) struct Relay {
    pub(crate) url: String,
    _serving: AbortOnDropHandle<()>,
}

#[derive(Clone)]
struct Proxy {
    relay_host: String,
    daemon_host: String,
    token: String,
    edits: Vec<Arc<Edits>>,
    http: reqwest::Client,
}

impl Relay {
    pub(crate) async fn start(daemon: &str, token: &str, edits: Edits) -> Self {
        Self::start_with_all(daemon, token, [edits]).await
    }

    /// Starts a relay that makes several sets of edits, in this order.
    pub(crate) async fn start_with_all(
        daemon: &str,
        token: &str,
        edits: impl IntoIterator<Item = Edits>,
    ) -> Self {
        let edits = edits.into_iter().map(Arc::new).collect();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let relay_host = listener.local_addr().unwrap().to_string();
        let http = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap();
        let (url, daemon_host) =
            (format!("http://{relay_host}"), daemon.trim_start_matches("http://").into());
        let proxy = Proxy { relay_host, daemon_host, token: token.into(), edits, http };
        let serving = tokio::spawn(async move {
            let mut exchanges = tokio::task::JoinSet::new();
            while let Ok((socket, _)) = listener.accept().await {
                exchanges.spawn(proxy.clone().exchange(BufReader::new(socket)));
            }
        });
        Self { url, _serving: AbortOnDropHandle::new(serving) }
    }
}

impl Proxy {
    fn edit(&self, down: bool, text: String) -> String {
        let replacements = self.edits.iter().flat_map(|it| it.replacements(down));
        replacements.fold(text, |text, (pattern, new)| {
            pattern.replace_all(&text, new.replace("<token>", &self.token)).into_owned()
        })
    }

    /// Edits one SSE frame or WebSocket message. Those that match `late` are held until one matches `until`.
    fn edit_part(&self, down: bool, part: String, held: &mut Vec<String>) -> Vec<String> {
        let late = down && self.edits.iter().any(|it| matches(it.late.as_ref(), &part));
        let releases = down && self.edits.iter().any(|it| matches(it.until.as_ref(), &part));
        let edited = self.edit(down, part);
        let mut parts =
            Vec::from_iter(edited.split("\n\n").filter(|it| !it.is_empty()).map(Into::into));
        if releases {
            parts.append(held);
        } else if late {
            held.append(&mut parts);
        }
        parts
    }

    async fn exchange(mut self, mut client: BufReader<TcpStream>) -> Result {
        client.get_ref().set_nodelay(true)?;
        let request = read_request(&mut client).await?;
        self.edits.retain(|it| !request.contains(HOUSEKEEPING) && it.apply_to(&request));
        let request = self.edit(false, request);
        let (head, body) = request.split_once("\n\n").ok_or("the request has no blank line")?;
        let port = |host: &str| host[host.rfind(':').unwrap_or_default()..].to_owned();
        let head = head.replace(&port(&self.relay_host), &port(&self.daemon_host));
        let (verb, target) =
            head.lines().next().and_then(|it| it.split_once(' ')).ok_or("no verb")?;
        let upstream =
            self.http.request(verb.parse()?, format!("http://{}{target}", self.daemon_host));
        let upstream =
            header_pairs(&head).fold(upstream, |it, (name, value)| it.header(name, value));
        let mut response = upstream.body(body.to_owned()).send().await?;

        let headers = response.headers().iter();
        let headers =
            headers.map(|(name, it)| format!("\n{name}: {}", it.to_str().unwrap_or_default()));
        let head = format!("{}{}\n\n", response.status().as_str(), String::from_iter(headers));
        if response.status() == 101 {
            self.answer(&mut client, head, None).await?;
            let (daemon, client) = (response.upgrade().await?, tokio::io::split(client));
            let daemon = tokio::io::split(daemon);
            return tokio::select! {
                ended = self.pump(true, daemon.0, client.1) => ended,
                ended = self.pump(false, client.0, daemon.1) => ended,
            };
        } else if !head.contains("\ncontent-type: text/event-stream") {
            let whole = head + &response.text().await?;
            return self.answer(&mut client, whole, Some(false)).await;
        }
        self.answer(&mut client, head, Some(true)).await?;
        let (mut unread, mut held, mut is_over) = (Vec::new(), Vec::new(), false);
        loop {
            let part = match unread.windows(2).position(|pair| pair == b"\n\n") {
                Some(end) => String::from_utf8(unread.drain(..end + 2).take(end).collect())?,
                None => tokio::select! {
                    _ = client.read_u8() => return Ok(()),
                    chunk = response.chunk(), if !is_over => match chunk {
                        Ok(Some(bytes)) => {
                            unread.extend(bytes);
                            continue;
                        }
                        ending => {
                            is_over = true;
                            if ending.is_ok() { "<end>" } else { "<cut>" }.into()
                        }
                    },
                },
            };
            for part in self.edit_part(true, part, &mut held) {
                match &*part {
                    "<cut>" => return Ok(()),
                    "<end>" => {
                        let rest = (!unread.is_empty() && is_over).then(|| chunk(&unread));
                        return Ok(client
                            .write_all(&[rest.unwrap_or_default(), chunk(b"")].concat())
                            .await?);
                    }
                    _ => client.write_all(&chunk(format!("{part}\n\n").as_bytes())).await?,
                }
            }
        }
    }

    /// Edits and writes a response. `streams` says whether the body is chunked, and is `None` for an upgrade.
    async fn answer(
        &self,
        client: &mut BufReader<TcpStream>,
        text: String,
        streams: Option<bool>,
    ) -> Result {
        let text = self.edit(true, text);
        let (head, body) = text.split_once("\n\n").ok_or("the answer has no blank line")?;
        let length = match streams {
            Some(true) => "transfer-encoding: chunked\r\n".into(),
            Some(false) => format!("content-length: {}\r\n", body.len()),
            None => String::new(),
        };
        let headers =
            String::from_iter(header_pairs(head).map(|(name, it)| format!("{name}: {it}\r\n")));
        let status = head.lines().next().unwrap_or_default();
        Ok(client
            .write_all(format!("HTTP/1.1 {status} \r\n{headers}{length}\r\n{body}").as_bytes())
            .await?)
    }

    /// One direction of a WebSocket, frame by frame, since a library would answer pings by itself.
    async fn pump(
        &self,
        down: bool,
        mut from: impl AsyncRead + Unpin,
        mut to: impl AsyncWrite + Unpin,
    ) -> Result {
        let (mut unread, mut held) = (Vec::new(), Vec::new());
        loop {
            let part = read_message(&mut from, &mut unread).await.unwrap_or("<end>".into());
            let is_over = part == "<end>";
            for part in self.edit_part(down, part, &mut held) {
                if part == "<end>" || part == "<cut>" {
                    return Ok(());
                }
                let control =
                    CONTROLS.iter().find_map(|(tag, it)| Some((*it, part.strip_prefix(tag)?)));
                let (opcode, text) = control.unwrap_or((OpCode::Data(Data::Text), &part));
                let code = text.parse::<u16>().ok().filter(|_| part.starts_with("<close>"));
                let payload = code.map_or(text.into(), |code| code.to_be_bytes().to_vec());
                let header =
                    FrameHeader { opcode, mask: (!down).then_some([1; 4]), ..Default::default() };
                let mut bytes = Vec::new();
                Frame::from_payload(header, payload.into()).format(&mut bytes)?;
                to.write_all(&bytes).await?;
            }
            if is_over {
                std::future::pending::<()>().await;
            }
        }
    }
}

async fn read_request(client: &mut BufReader<TcpStream>) -> Result<String> {
    let mut head = String::new();
    while client.read_line(&mut head).await? > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    client.read_exact(&mut body).await?;
    Ok(head.replacen(" HTTP/1.1", "", 1).replace('\r', "") + &String::from_utf8(body)?)
}

/// A head's headers, but for those that say how long its body is.
fn header_pairs(head: &str) -> impl Iterator<Item = (&str, &str)> {
    let header_pairs = head.lines().skip(1).filter_map(|line| line.split_once(": "));
    header_pairs.filter(|(name, _)| !["content-length", "transfer-encoding"].contains(name))
}

fn chunk(bytes: &[u8]) -> Vec<u8> {
    [format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat()
}

/// The text of the next whole message.
async fn read_message(from: &mut (impl AsyncRead + Unpin), unread: &mut Vec<u8>) -> Result<String> {
    let mut payload = Vec::new();
    loop {
        let mut cursor = Cursor::new(&unread[..]);
        let frame = FrameHeader::parse(&mut cursor)?;
        let start = cursor.position() as usize;
        let Some((header, length)) = frame.filter(|(_, it)| start + *it as usize <= unread.len())
        else {
            match from.read_buf(unread).await? {
                0 => return Err("the socket ended".into()),
                _ => continue,
            }
        };
        let mask = header.mask.unwrap_or_default().into_iter().cycle();
        payload.extend(
            unread.drain(..start + length as usize).skip(start).zip(mask).map(|(a, b)| a ^ b),
        );
        let tag =
            CONTROLS.iter().find(|(_, opcode)| *opcode == header.opcode).map_or("", |it| it.0);
        match (tag, &payload[..]) {
            ("<close>", [high, low, ..]) => {
                return Ok(format!("{tag}{}", u16::from_be_bytes([*high, *low])));
            }
            _ if header.is_final => {
                return Ok(format!("{tag}{}", String::from_utf8_lossy(&payload)));
            }
            _ => {}
        }
    }
}
