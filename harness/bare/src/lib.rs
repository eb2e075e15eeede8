//! A client for the qwen-code daemon that shows exactly what the daemon sent.
//!
//! An ordinary client follows redirects, retries, and skips what it can't parse. That would hide a daemon's mistakes, so
//! this one does none of it. Here a server answers with a redirect, whose body is not the JSON that it claims to be:
//!
//! ```
//! use daemon_bare_client::{Client, Request};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> daemon_bare_client::Result<()> {
//! # use std::io::{BufRead, BufReader, Write};
//! # let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
//! # let url = format!("http://{}", listener.local_addr()?);
//! # std::thread::spawn(move || {
//! #     let (mut socket, _) = listener.accept()?;
//! #     BufReader::new(&socket).lines().map_while(Result::ok).find(String::is_empty);
//! #     socket.write_all(b"HTTP/1.1 302 Found\r\nLocation: /login\r\nContent-Type: application/json\r\n")?;
//! #     socket.write_all(b"Content-Length: 5\r\n\r\n{oops")
//! # });
//! let client = Client::new(&url, Some("token"))?;
//! let answer = client.call(Request::new("GET /health")).await?;
//!
//! assert_eq!(answer.status, 302);
//! assert_eq!(answer.headers["location"], "/login");
//! assert_eq!((answer.text.as_str(), answer.json), ("{oops", None));
//! # Ok(()) }
//! ```
//!
//! A [`Client`] makes single requests. A [`Peer`] also holds streams open, over server-sent events or a WebSocket, and
//! keeps all that comes on them.
//!
//! `daemon-conformance audit` looks at a daemon through this crate. So do the fake daemon's tests and the benchmarks. It
//! shares no code with the fake or with `daemon-transport`, so it can't share their mistakes. For an application, use
//! `daemon-transport`.

mod client;
mod frame;
mod peer;
mod sse;

pub use tokio_tungstenite::tungstenite::Message;

pub use crate::client::{
    Answer, Client, Headers, MAX_BYTES, Request, Result, Socket, TooLarge, rpc,
};
pub use crate::peer::{CONNECTION_ID, MAX_FRAMES, Peer, SESSION_ID};
