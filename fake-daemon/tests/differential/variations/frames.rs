//! Variations of a WebSocket frame.

use futures::{StreamExt, future};
use tokio::io::AsyncWriteExt;

use super::{is_prose, within_deadline};
use crate::daemon::DaemonUnderTest;

pub(crate) async fn each(daemon: &DaemonUnderTest, lines: &[&str]) -> String {
    let mut out = String::new();
    for &line in lines {
        out += &format!("{line}\n");
        if !is_prose(line) {
            out += &format!("    => {}\n", within_deadline(line, verdict(daemon, line)).await);
        }
    }
    out
}

async fn verdict(daemon: &DaemonUnderTest, line: &str) -> String {
    let mut socket = daemon.client.socket(None).await.unwrap();
    let hex = line.split('#').next().unwrap().replace("key", "00 00 00 00");
    let bytes = hex.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap());
    socket.get_mut().write_all(&Vec::from_iter(bytes)).await.unwrap();
    let frames = daemon.client.socket_frames(socket);
    let frame = frames.filter(|frame| future::ready(frame["type"] != "ping")).next().await.unwrap();
    match frame["type"].as_str().unwrap() {
        "reply" => frame["message"]["error"]["code"].to_string(),
        "end" => format!("close {}", frame["code"]),
        kind => format!("{kind} {}", frame["text"]),
    }
}
