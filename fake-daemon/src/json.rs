//! Reads and writes JSON exactly, including what a [`Value`] can't hold.
//!
//! JavaScript cuts text between surrogates, and other languages write integers of any width. [`parse`] keeps both as
//! *stand-ins*, made of private-use characters from U+10E000 on, and [`write()`] turns them back. Values that hold
//! stand-ins can be compared, moved and emitted like any other.
//!
//! ```
//! use fake_daemon::json;
//!
//! let text = r#"["half an emoji: \ud83d",123456789012345678901234567890]"#;
//! assert_eq!(json::write(&json::parse(text)?), text);
//! # Ok::<(), serde_json::Error>(())
//! ```

use std::borrow::Cow;
use std::fmt::Write as _;
use std::ops::Range;

use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::{Error, Value};

/// How deep [`parse`] lets lists and maps nest.
pub const MAX_DEPTH: usize = 1_024;
/// The nesting depth at which `serde_json` refuses by default.
const SERDE_MAX_DEPTH: usize = 128;
const DEEP_STACK_BYTES: usize = 32 << 20;

const SURROGATES: Range<u32> = 0xD800..0xE000;
/// A lone surrogate's stand-in is the character this far above it.
const SURROGATE_OFFSET: u32 = RESERVED.start - SURROGATES.start;
/// At the start of a string, marks it as the stand-in for a wide number. Anywhere else, it is
/// dropped on writing.
const NUMBER_MARKER: char = '\u{10E800}';
/// A text's own characters in this range are held as their two surrogates, so that nothing is ambiguous.
const RESERVED: Range<u32> = 0x10_E000..NUMBER_MARKER as u32 + 1;
/// `serde_json` treats a key with this prefix specially, so a [`NUMBER_MARKER`] is inserted into
/// it.
const SERDE_PRIVATE_PREFIX: &[u8] = b"$serde_json::private::";
/// The first UTF-8 byte of every character in [`RESERVED`].
const RESERVED_LEAD_BYTE: u8 = 0xF4;

/// Reads JSON text, and loses nothing that a double, an integer or a JavaScript string can tell apart.
///
/// # Errors
/// If the text is not JSON, or nests deeper than [`MAX_DEPTH`].
pub fn parse(text: &str) -> Result<Value, Error> {
    let (held, depth) = with_stand_ins(text);
    if depth < SERDE_MAX_DEPTH {
        return held.parse();
    }
    if depth > MAX_DEPTH {
        return Err(Error::custom(format!("nested deeper than the limit of {MAX_DEPTH}")));
    }
    let read = || {
        let mut reader = serde_json::Deserializer::from_str(&held);
        reader.disable_recursion_limit();
        Value::deserialize(&mut reader).and_then(|value| reader.end().map(|()| value))
    };
    // Unoptimised, the parser needs more stack for this than a thread has by default.
    std::thread::scope(|scope| {
        let reading = std::thread::Builder::new().stack_size(DEEP_STACK_BYTES);
        let read = reading.spawn_scoped(scope, read).map_err(Error::io)?.join();
        read.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Writes compact JSON text, with what the stand-ins stand for.
pub fn write(value: &impl Serialize) -> String {
    restore(serde_json::to_string(value).unwrap_or_else(|_| "null".into()))
}

/// Replaces the stand-ins in JSON text that something else has written, such as a pretty printer.
pub fn restore(json: String) -> String {
    if memchr::memchr(RESERVED_LEAD_BYTE, json.as_bytes()).is_none() {
        return json;
    }
    let (mut restored, mut in_number) = (String::with_capacity(json.len()), false);
    for (at, c) in json.char_indices() {
        match c {
            NUMBER_MARKER
                if restored.ends_with('"') && is_quoted_number(&json[at + c.len_utf8()..]) =>
            {
                restored.pop();
                in_number = true;
            }
            NUMBER_MARKER => {}
            '"' if in_number => in_number = false,
            c if RESERVED.contains(&c.into()) => {
                let _ = write!(restored, "\\u{:04x}", u32::from(c) - SURROGATE_OFFSET);
            }
            c => restored.push(c),
        }
    }
    restored
}

/// The digits of a number that is too wide for a [`Value`], if this is the stand-in of one.
pub fn wide_number(value: &Value) -> Option<&str> {
    value.as_str()?.strip_prefix(NUMBER_MARKER)
}

fn is_quoted_number(rest: &str) -> bool {
    rest[number_length(rest.as_bytes())..].starts_with('"')
}

fn number_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count()
}

/// Returns the text with stand-ins, and how deep it nests. Invalid JSON stays invalid.
fn with_stand_ins(text: &str) -> (Cow<'_, str>, usize) {
    let (mut edits, bytes) = (Edits { text, done: String::new(), copied: 0 }, text.as_bytes());
    let (mut at, mut depth, mut deepest) = (0, 0_usize, 0);
    while let Some(byte) = bytes.get(at) {
        at = match byte {
            b'"' => edits.string(at + 1),
            b'-' | b'0'..=b'9' => edits.number(at..at + number_length(&bytes[at..])),
            _ => {
                depth += usize::from(matches!(byte, b'[' | b'{'));
                depth = depth.saturating_sub(usize::from(matches!(byte, b']' | b'}')));
                deepest = deepest.max(depth);
                at + 1
            }
        };
    }
    let held = match edits.copied {
        0 => text.into(),
        copied => (edits.done + &text[copied..]).into(),
    };
    (held, deepest)
}

struct Edits<'a> {
    text: &'a str,
    done: String,
    /// How much of `text` is in `done`.
    copied: usize,
}

impl Edits<'_> {
    fn replace(&mut self, old: Range<usize>, new: impl Iterator<Item = char>) {
        self.done.push_str(&self.text[self.copied..old.start]);
        self.done.extend(new);
        self.copied = old.end;
    }

    /// Returns where the number ends.
    fn number(&mut self, place: Range<usize>) -> usize {
        let digits = &self.text[place.clone()];
        let fits = if digits.contains(['.', 'e', 'E']) {
            digits.parse().is_ok_and(f64::is_finite)
        } else {
            digits.parse::<i64>().is_ok() || digits.parse::<u64>().is_ok()
        };
        let is_key = || self.text[place.end..].trim_start().starts_with(':');
        if !fits && serde_json::from_str::<IgnoredAny>(digits).is_ok() && !is_key() {
            self.replace(place.clone(), format!("\"{NUMBER_MARKER}{digits}\"").chars());
        }
        place.end
    }

    /// Returns where the string ends.
    fn string(&mut self, mut at: usize) -> usize {
        let bytes = self.text.as_bytes();
        if bytes[at..].starts_with(SERDE_PRIVATE_PREFIX) {
            self.replace(at + 1..at + 1, [NUMBER_MARKER].into_iter());
        }
        while let Some(ahead) =
            bytes.get(at..).and_then(|rest| memchr::memchr3(b'"', b'\\', RESERVED_LEAD_BYTE, rest))
        {
            at += ahead;
            let (units, length) = match bytes[at] {
                b'"' => return at + 1,
                RESERVED_LEAD_BYTE => (self.text[at..at + 4].encode_utf16().collect(), 4),
                _ => match (self.escaped_unit(at), self.escaped_unit(at + 6)) {
                    (Some(high @ 0xD800..0xDC00), Some(low @ 0xDC00..0xE000)) => {
                        (vec![high, low], 12)
                    }
                    (Some(lone @ 0xD800..0xE000), _) => (vec![lone], 6),
                    _ => (Vec::new(), 2),
                },
            };
            let decoded = char::decode_utf16(units.iter().copied()).next();
            if decoded.is_some_and(|c| c.ok().is_none_or(|c| RESERVED.contains(&c.into()))) {
                let shifted = units.iter().map(|&unit| u32::from(unit) + SURROGATE_OFFSET);
                self.replace(at..at + length, shifted.filter_map(char::from_u32));
            }
            at += length;
        }
        bytes.len()
    }

    fn escaped_unit(&self, at: usize) -> Option<u16> {
        u16::from_str_radix(self.text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::{MAX_DEPTH, parse, write};

    #[test]
    fn what_a_value_cannot_hold_comes_back_as_it_was() {
        for text in [
            r#""\ud83d""#,
            r#"{"\udc00":["a\ude00\ud83d","\\ud83d","\"\ud800\""]}"#,
            "[9007199254740993,18446744073709551615,18446744073709551616,-9223372036854775809]",
            "[117.63331139400017,5e-324,1.7976931348623157e+308,-0.0,1e999]",
            r#"{"$serde_json::private::RawValue":"1"}"#,
            "\"😀\u{10FFFF}\"",
        ] {
            assert_eq!(write(&parse(text).unwrap()), text);
        }
    }

    #[test]
    fn a_reserved_character_is_not_taken_for_a_stand_in() {
        for (text, escaped) in [("\u{10E03D}", r"\udbf8\udc3d"), ("\u{10E800}1", r"\udbfa\udc001")]
        {
            let (text, escaped) = (format!("\"{text}\""), format!("\"{escaped}\""));
            assert_eq!(write(&parse(&text).unwrap()), escaped);
            assert_eq!(parse(&text).unwrap(), parse(&escaped).unwrap());
        }
    }

    #[test]
    fn nesting_is_read_up_to_the_limit() {
        let nested = |depth| format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth));
        assert_eq!(write(&parse(&nested(MAX_DEPTH)).unwrap()), nested(MAX_DEPTH));
        assert!(parse(&nested(MAX_DEPTH + 1)).unwrap_err().to_string().contains("limit of 1024"));
    }

    #[test]
    fn what_is_not_json_stays_refused() {
        for text in ["{18446744073709551616:1}", "018446744073709551616", r#""\ud83d"#, "\"\\é\""]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn every_double_and_every_javascript_string_survives(
            bits: u64,
            units in prop::collection::vec(prop_oneof![0xD7FF_u16..0xE001, any::<u16>()], 0..8),
        ) {
            let double = Some(f64::from_bits(bits)).filter(|double| double.is_finite());
            prop_assert_eq!(parse(&write(&double)).unwrap().as_f64(), double);

            let escaped = |units: &[u16]| String::from_iter(units.iter().map(|unit| format!("\\u{unit:04x}")));
            let expected = String::from_iter(char::decode_utf16(units.clone()).map(|c| match c {
                Ok(c) if !super::RESERVED.contains(&c.into()) => {
                    let quoted = serde_json::json!(c).to_string();
                    quoted[1..quoted.len() - 1].to_owned()
                }
                Ok(c) => escaped(c.encode_utf16(&mut [0; 2])),
                Err(lone) => escaped(&[lone.unpaired_surrogate()]),
            }));
            let read = parse(&format!("\"{}\"", escaped(&units))).unwrap();
            prop_assert_eq!(write(&read), format!("\"{expected}\""));
        }
    }
}
