//! JSON as JavaScript writes it.

use serde::Deserialize;
use serde::de::Error as _;

/// The deepest nesting that is built into a tree. Text that is only relayed has no limit.
const MAX_DEPTH: usize = 1200;
/// In a debug build, parsing to [`MAX_DEPTH`] needs more stack than a thread has.
const DEEP_PARSE_STACK_BYTES: usize = 16 << 20;

/// Parses `text` to [`MAX_DEPTH`], reading half a surrogate pair as U+FFFD.
///
/// The daemon writes such halves when it cuts a string inside an emoji, and serde refuses them.
pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<T> {
    serde_json::from_str(text).or_else(|_| {
        if depth(text) > MAX_DEPTH {
            return Err(serde_json::Error::custom(format!("nested deeper than {MAX_DEPTH}")));
        }
        let replaced = replace_lone_surrogates(text);
        let mut reader = serde_json::Deserializer::from_reader(replaced.as_bytes());
        reader.disable_recursion_limit();
        let parsed = stacker::grow(DEEP_PARSE_STACK_BYTES, || T::deserialize(&mut reader))?;
        reader.end().map(|()| parsed)
    })
}

/// The UTF-16 unit of the `\uXXXX` that `text` starts with.
pub(crate) fn escaped_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.get(..6)?.strip_prefix("\\u")?, 16).ok()
}

fn depth(text: &str) -> usize {
    let (mut bytes, mut quoted, mut depth, mut deepest) = (text.bytes(), false, 0_usize, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => quoted = !quoted,
            b'[' | b'{' if !quoted => depth += 1,
            b']' | b'}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

fn replace_lone_surrogates(text: &str) -> String {
    let escaped_unit = |at: usize| escaped_unit(text.get(at..)?);
    let mut replaced = text.to_owned();
    let mut at = 0;
    while let Some(found) = text.bytes().skip(at).position(|byte| byte == b'\\') {
        at += found;
        at += match (escaped_unit(at), escaped_unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                replaced.replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    replaced
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::{MAX_DEPTH, parse};

    #[test]
    fn only_unpaired_surrogates_are_replaced() {
        let text: String = parse(r#""\ud83d\ude00 \ud83d é\ude00 \\ud83d""#).unwrap();
        assert_eq!(text, "😀 \u{fffd} é\u{fffd} \\ud83d");
    }

    #[test]
    fn a_tree_is_built_to_the_limit_and_refused_beyond_it() {
        let nested = |depth| format!(r#"{}"\"[["{}"#, r#"{"a":"#.repeat(depth), "}".repeat(depth));
        let deepest: Value = parse(&nested(MAX_DEPTH)).unwrap();
        assert_eq!(deepest.to_string(), nested(MAX_DEPTH));
        for depth in [MAX_DEPTH + 1, 1_000_000] {
            let refusal = parse::<Value>(&nested(depth)).unwrap_err();
            assert_eq!(refusal.to_string(), "nested deeper than 1200");
        }
    }
}
