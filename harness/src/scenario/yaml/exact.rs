//! Lets YAML say what JSON can, and a YAML parser refuses or rounds: half a surrogate pair, and an integer of any width.

use std::borrow::Cow;
use std::ops::Range;

use fake_daemon::json;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

/// Fewer digits than this always fit in 64 bits.
const WIDE_DIGITS: usize = 19;

/// The text with such scalars in the form that [`json::parse`] gives them. Every line keeps its number.
pub(super) fn with_stand_ins(text: &str) -> Cow<'_, str> {
    // Mask surrogate escapes, which the parser would refuse, without changing any offset.
    let harmless = text.replace("\\ud", "\\u0").replace("\\uD", "\\u0");
    let mut digits = text.as_bytes().split(|byte| !byte.is_ascii_digit());
    if harmless == text && digits.all(|run| run.len() < WIDE_DIGITS) {
        return text.into();
    }
    let (mut exact, mut copied) = (String::new(), 0);
    for (event, span) in Parser::new_from_str(&harmless).map_while(Result::ok) {
        let (Event::Scalar { style, .. }, Some(Range { start, end })) = (event, span.byte_range())
        else {
            continue;
        };
        let replacement = match (style, text.get(start..end)) {
            (ScalarStyle::Plain { .. }, Some(plain)) => wide_integer(plain),
            (ScalarStyle::DoubleQuoted { .. }, Some(quoted)) => Some(with_surrogates_read(quoted)),
            _ => None,
        };
        if let Some(replacement) = replacement {
            exact.extend([&text[copied..start], &replacement]);
            copied = end;
        }
    }
    (exact + &text[copied..]).into()
}

fn wide_integer(plain: &str) -> Option<String> {
    let is_integer = plain.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
    let read = is_integer.then(|| json::parse(plain).ok())??;
    json::wide_number(&read).map(|_| read.to_string())
}

fn with_surrogates_read(mut quoted: &str) -> String {
    let mut read = String::new();
    while let Some(at) = quoted.find('\\') {
        let (before, rest) = quoted.split_at(at);
        let escapes = rest.as_bytes().chunks_exact(6).take_while(|unit| is_surrogate(unit)).count();
        let length = if escapes > 0 { 6 * escapes } else { rest.ceil_char_boundary(2) };
        let held = (escapes > 0).then(|| json::parse(&format!("\"{}\"", &rest[..length])).ok());
        read.extend([
            before,
            held.flatten().unwrap_or_default().as_str().unwrap_or(&rest[..length]),
        ]);
        quoted = &rest[length..];
    }
    read + quoted
}

fn is_surrogate(escape: &[u8]) -> bool {
    matches!(escape, [b'\\', b'u', b'd' | b'D', high, rest @ ..]
        if b"89abcdefABCDEF".contains(high) && rest.iter().all(u8::is_ascii_hexdigit))
}

#[cfg(test)]
mod tests {
    use crate::scenario::yaml::Source;

    #[test]
    fn json_that_is_pasted_into_yaml_keeps_its_value() {
        let pasted = r#"{"a":["\ud83d","é\ude00\ud83d\n","\\ud83d"],"b":[117.63331139400017,18446744073709551615,-123456789012345678901234567890]}"#;
        for start in ["", "\u{feff}", "# é\r\n"] {
            let source = Source { path: String::new(), text: format!("{start}{pasted}") };
            assert_eq!(
                crate::util::json::write(&source.parse::<serde_json::Value>().unwrap()),
                pasted
            );
        }
    }

    #[test]
    fn only_double_quotes_have_escapes() {
        let text = r#"['\ud83d', a\ud83d, "\uD83D\uDE00", "12345678901234567890123"]"#.into();
        let read: Vec<String> = Source { path: String::new(), text }.parse().unwrap();
        assert_eq!(read, [r"\ud83d", r"a\ud83d", "😀", "12345678901234567890123"]);
    }
}
