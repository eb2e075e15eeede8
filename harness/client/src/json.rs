//! JSON as JavaScript writes it.

use serde::de::DeserializeOwned;

/// Parses `text`, reading half a surrogate pair as U+FFFD.
///
/// The daemon writes such halves when it cuts a string inside an emoji, and serde refuses them.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&mend_surrogates(text)))
}

/// Parses a JSON object. Left to itself, serde would fill a struct from an array too.
#[cfg(feature = "reference")]
pub(crate) fn parse_object<'a, T: serde::Deserialize<'a>>(text: &'a str) -> serde_json::Result<T> {
    if !text.trim_ascii_start().starts_with('{') {
        return Err(serde::de::Error::custom("expected a JSON object"));
    }
    serde_json::from_str(text)
}

fn mend_surrogates(text: &str) -> String {
    let escaped_unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut mended = text.to_owned();
    let mut at = 0;
    while let Some(found) = text.bytes().skip(at).position(|byte| byte == b'\\') {
        at += found;
        at += match (escaped_unit(at), escaped_unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                mended.replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_unpaired_surrogates_are_replaced() {
        let text: String = super::parse(r#""\ud83d\ude00 \ud83d é\ude00 \\ud83d""#).unwrap();
        assert_eq!(text, "😀 \u{fffd} é\u{fffd} \\ud83d");
    }
}
