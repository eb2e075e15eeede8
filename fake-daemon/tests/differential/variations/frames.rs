//! Variations of a WebSocket frame.

use tokio::io::AsyncWriteExt;

use super::is_prose;
use crate::daemon::{DaemonUnderTest, with_deadline};
use crate::frame_reader::FrameReader;

pub(crate) async fn each(daemon: &DaemonUnderTest, lines: &[&str]) -> String {
    let mut out = String::new();
    for &line in lines {
        out += &format!("{line}\n");
        if is_prose(line) {
            continue;
        }
        let mut socket = with_deadline(daemon.client.socket(None)).await;
        let hex = line.split('#').next().unwrap().replace("key", "00 00 00 00");
        let bytes = hex.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap());
        socket.get_mut().write_all(&Vec::from_iter(bytes)).await.unwrap();
        let answer = FrameReader::new(daemon.client.socket_frames(socket), &daemon.transcript)
            .next(line)
            .await;
        out += &match answer.json["error"].get("code") {
            Some(code) => format!("    => {code}\n"),
            None => format!("    => {}\n", answer.label),
        };
    }
    out
}
