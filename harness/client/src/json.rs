//! JSON as JavaScript writes it.

use serde::Deserialize;

/// Parses `text`, reading half a surrogate pair as U+FFFD.
///
/// The daemon writes such halves when it cuts a string inside an emoji, and serde refuses them.
/// What `T` keeps may nest 127 deep, which is serde_json's limit. What it skips has no limit.
pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<T> {
    serde_json::from_str(text).or_else(|_| {
        let replaced = replace_lone_surrogates(text);
        let mut reader = serde_json::Deserializer::from_reader(replaced.as_bytes());
        let parsed = T::deserialize(&mut reader)?;
        reader.end().map(|()| parsed)
    })
}

/// The UTF-16 unit of the `\uXXXX` that `text` starts with.
pub(crate) fn escaped_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.get(..6)?.strip_prefix("\\u")?, 16).ok()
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
    use super::parse;

    #[test]
    fn only_unpaired_surrogates_are_replaced() {
        let text: String = parse(r#""\ud83d\ude00 \ud83d é\ude00 \\ud83d""#).unwrap();
        assert_eq!(text, "😀 \u{fffd} é\u{fffd} \\ud83d");
    }
}
