//! Server-sent events, read as the HTML standard says, but keeping the blocks that it would drop.

use serde_json::{Map, Value};

/// The standard knows four. Of any others, a block keeps the first.
const MAX_FIELDS: usize = 64;

#[derive(Default)]
pub(crate) struct Parser {
    line: Vec<u8>,
    after_cr: bool,
    has_begun: bool,
    /// The fields so far. A comment's name is `comment`.
    pub(crate) block: Map<String, Value>,
    /// The bytes since the last block.
    pub(crate) pending: usize,
}

impl Parser {
    /// The blocks that these bytes complete.
    pub(crate) fn feed(&mut self, bytes: &[u8]) -> Vec<Map<String, Value>> {
        let mut blocks = Vec::new();
        for &byte in bytes {
            match (byte, std::mem::replace(&mut self.after_cr, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => blocks.extend(self.end_line()),
                _ => {
                    self.line.push(byte);
                    self.pending += 1;
                }
            }
        }
        blocks
    }

    fn end_line(&mut self) -> Option<Map<String, Value>> {
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let line = line.strip_prefix('\u{feff}').filter(|_| is_first).unwrap_or(&line);
        if line.is_empty() {
            self.pending = 0;
            return Some(std::mem::take(&mut self.block)).filter(|block| !block.is_empty());
        }
        let (name, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        let is_full = self.block.len() >= MAX_FIELDS;
        match (name, self.block.get_mut("data")) {
            ("data", Some(Value::String(data))) => data.extend(["\n", value]),
            ("", _) => _ = self.block.insert("comment".into(), value.into()),
            _ if is_full && name != "data" => {}
            _ => _ = self.block.insert(name.into(), value.into()),
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Parser;

    #[test]
    fn every_line_end_and_every_split_gives_the_same_blocks() {
        let text = "\u{feff}retry: 3\r\r: hi\r\n\r\n\nid:7\ndata: é\r\ndata\ndata:  b\n\ndata: cut";
        let expected = json!([{"retry": "3"}, {"comment": "hi"}, {"id": "7", "data": "é\n\n b"}]);
        for size in 1..=text.len() {
            let mut parser = Parser::default();
            let blocks = text.as_bytes().chunks(size).flat_map(|chunk| parser.feed(chunk));
            assert_eq!(json!(Vec::from_iter(blocks)), expected);
            assert_eq!(parser.pending, "data: cut".len());
        }
    }
}
