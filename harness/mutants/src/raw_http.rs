//! An HTTP client on a raw socket, for parsing bugs that an HTTP library can't be made to have.

use daemon_transport::http::header::AUTHORIZATION;
use daemon_transport::http::{Method, Response};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::bugs::Bug::*;
use crate::context::Context;
use crate::message::{CallerRequest, FetchResult, closed, other};

pub(crate) fn is_needed(cx: &Context, call: &CallerRequest) -> bool {
    let bugs = [TakesInterimAsFinal, NeedsReasonPhrase, HeadersHaveOneCase, ChunkSizeStandsAlone];
    bugs.into_iter().any(|bug| cx.has(bug)) && call.method == Method::GET
}

pub(crate) async fn get(cx: &Context, call: &CallerRequest) -> FetchResult {
    let (host, target) = (call.url.authority(), &call.url[url::Position::BeforePath..]);
    let mut request = format!("GET {target} HTTP/1.1\r\nhost: {host}\r\nconnection: close\r\n");
    for (name, value) in call.headers.iter().filter(|(name, _)| *name != AUTHORIZATION) {
        request += &format!("{name}: {}\r\n", value.to_str().map_err(other)?);
    }
    if let Some(token) = cx.endpoint.token().filter(|_| cx.is_same_origin(&call.url)) {
        request += &format!("authorization: Bearer {token}\r\n");
    }
    let (mut socket, mut text) = (TcpStream::connect(host).await.map_err(closed)?, Vec::new());
    socket.write_all((request + "\r\n").as_bytes()).await.map_err(closed)?;
    socket.read_to_end(&mut text).await.map_err(closed)?;
    parse(cx, &text).ok_or_else(|| closed("the response is broken"))
}

fn parse(cx: &Context, mut rest: &[u8]) -> Option<Response<daemon_transport::Bytes>> {
    let (_, status) = line(&mut rest)?.split_once(' ')?;
    let (status, reason) = status.split_once(' ')?;
    if reason.is_empty() && cx.has(NeedsReasonPhrase) {
        return None;
    }
    let (mut response, mut chunked, mut length) = (Response::builder().status(status), false, 0);
    while let Some((name, value)) = line(&mut rest)?.split_once(": ") {
        response = response.header(name, value);
        let field = format!("{name}: {value}");
        let field = if cx.has(HeadersHaveOneCase) { field } else { field.to_lowercase() };
        chunked |= field == "transfer-encoding: chunked";
        length = field.strip_prefix("content-length: ").map_or(Some(length), |n| n.parse().ok())?;
    }
    if status.starts_with('1') && !cx.has(TakesInterimAsFinal) {
        return parse(cx, rest);
    }
    let body = if chunked { dechunk(cx, rest)? } else { rest.into() };
    let encoded = response.headers_ref()?.contains_key("content-encoding");
    response.body(body.into()).ok().filter(|_| rest.len() >= length && !encoded)
}

fn dechunk(cx: &Context, mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    loop {
        let size = line(&mut rest)?;
        let size = if cx.has(ChunkSizeStandsAlone) { size } else { size.split(';').next()? };
        match usize::from_str_radix(size, 16).ok()? {
            0 => return Some(body),
            size => body.extend(rest.split_off(..size)?),
        }
        line(&mut rest)?;
    }
}

fn line<'a>(rest: &mut &'a [u8]) -> Option<&'a str> {
    let end = rest.windows(2).position(|pair| pair == b"\r\n")?;
    str::from_utf8(&rest.split_off(..end + 2)?[..end]).ok()
}
