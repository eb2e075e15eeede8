//! Tokens and passwords, and the one function that takes them out of text.
//!
//! They are kept for the whole process, because any text may come to hold one: a driver's log, an error from the
//! system, a line of a user's file.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, PoisonError, RwLock};

use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD, Engine};
use regex::{Regex, RegexBuilder};
use uuid::Uuid;

use crate::error::Error;

pub(crate) const HIDDEN: &str = "[token]";
/// A text that was cut short may end in the start of a secret; from this much on, that is hidden too.
const MIN_PREFIX_CHARS: usize = 4;
/// Fragments of a shorter secret's encodings would turn up in ordinary words.
const MIN_ENCODED_BYTES: usize = 8;
/// The longest token. Servers refuse longer headers.
const MAX_BYTES: usize = 16 << 10;

/// A regular expression for each secret, keyed by the secret's length and text.
static PATTERNS: RwLock<BTreeMap<(usize, String), Regex>> = RwLock::new(BTreeMap::new());

/// From now on, [`hide`] hides this secret.
pub(crate) fn register(secret: &str) {
    register_with_tail(secret, "");
}

/// Registers a token as a secret, and refuses one that no header can carry.
pub(crate) fn register_token(token: &str) -> Result<(), Error> {
    if token.len() > MAX_BYTES {
        return Err(Error::new(format!("the token is longer than {} KiB", MAX_BYTES >> 10)));
    }
    register(token.trim());
    let complaint = match token.chars().find(|c| c.is_control()) {
        None => return Ok(()),
        Some('\r') => {
            r"a carriage return, as a file with CRLF line ends leaves; `tr -d '\r'` removes it"
        }
        Some(_) => "a line break or another control character; give the token alone",
    };
    Err(Error::new(format!("the token holds {complaint}")))
}

/// A token that no other fake daemon has. All start with one secret, so that there is only one to hide.
pub(crate) fn new_token() -> String {
    static LAST: AtomicU64 = AtomicU64::new(0);
    static STEM: LazyLock<String> = LazyLock::new(|| {
        // A multiple of three bytes, so that its base64 is the start of the whole token's.
        let stem = format!("t{}", Uuid::new_v4().simple());
        register_with_tail(&stem, "[0-9a-z]*");
        stem
    });
    format!("{}{}", *STEM, LAST.fetch_add(1, Ordering::Relaxed))
}

pub(crate) fn hide(text: &str) -> String {
    let patterns = PATTERNS.read().unwrap_or_else(PoisonError::into_inner);
    // The longest goes first, since it may hold another.
    patterns.values().rev().fold(text.to_owned(), |text, pattern| {
        // Text may pass through here twice, and a secret may be a part of the word that replaces it.
        let parts = text.split(HIDDEN).map(|part| hide_matches(part, pattern));
        parts.collect::<Vec<_>>().join(HIDDEN)
    })
}

/// The pattern matches a truncated secret at the end of its input. So split at each ellipsis, and pad the real end.
fn hide_matches(text: &str, pattern: &Regex) -> String {
    let padded = format!("{text}\0");
    let pieces = Vec::from_iter(padded.split('…').map(|piece| pattern.replace_all(piece, HIDDEN)));
    let mut hidden = pieces.join("…");
    hidden.pop();
    hidden
}

/// `tail` is a regular expression for what follows the secret, and is hidden with it.
fn register_with_tail(secret: &str, tail: &str) {
    let (secret, mut patterns) = (
        &secret[..secret.floor_char_boundary(MAX_BYTES)],
        PATTERNS.write().unwrap_or_else(PoisonError::into_inner),
    );
    if secret.is_empty() {
        return;
    }
    patterns.entry((secret.len(), secret.into())).or_insert_with(|| {
        let encoded = encodings(secret).into_iter().map(|it| spelling(&it, false));
        let spellings = Vec::from_iter([spelling(secret, true)].into_iter().chain(encoded));
        RegexBuilder::new(&format!("(?i-u)(?:{}){tail}", spellings.join("|")))
            .size_limit(usize::MAX)
            .build()
            .expect("every character is escaped")
    });
}

/// The secret's encodings: base64, at any alignment, and hexadecimal.
fn encodings(secret: &str) -> Vec<String> {
    let engines = [BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD];
    let mut encodings = Vec::from_iter(engines.iter().map(|engine| engine.encode(secret)));
    if secret.len() >= MIN_ENCODED_BYTES {
        for rest in (0..3).map(|skipped| &secret.as_bytes()[skipped..]) {
            encodings.extend(engines.iter().map(|it| it.encode(&rest[..rest.len() / 3 * 3])));
        }
        encodings.push(secret.bytes().map(|byte| format!("{byte:02x}")).collect());
    }
    encodings.dedup();
    encodings
}

/// A regular expression for `text` with any character escaped for a URL, JSON or HTML, or cut short. Letters and digits
/// may be escaped only with `escape_all`.
fn spelling(text: &str, escape_all: bool) -> String {
    let spell = |(at, c): (usize, char)| {
        let mut ways = vec![regex::escape(&c.to_string())];
        if escape_all || !c.is_ascii_alphanumeric() {
            let (code, bytes) = (u32::from(c), c.to_string().into_bytes());
            ways.push(bytes.iter().map(|byte| format!("%(?:25)*{byte:02x}")).collect());
            ways.push(format!(r"\\+(?:u00|x|u|u0){code:02x}|&#0*{code};|&#x0*{code:x};"));
        }
        if c.is_ascii_punctuation() {
            ways.insert(0, format!(r"&[a-z]+;|\\+{}", ways[0]));
        }
        ways.extend((c == ' ').then(|| r"\+".into()));
        ways.extend((at >= MIN_PREFIX_CHARS).then(|| r"[%\\]?\z".into()));
        format!("(?:{})", ways.join("|"))
    };
    text.chars().enumerate().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_however_it_is_spelt() {
        register(r#"se"cret/1 é"#);
        for spelt in [
            r#"se"cret/1 é"#,
            r#"SE"CRET/1 é"#,
            r#"se\"cret\/1 \u00e9"#,
            r#"se\\\"cret/1 é"#,
            "se%22cret%2f1+%C3%A9",
            "%73e%2522cret%252F1%2520%25c3%25a9",
            "se&quot;cret&#47;1&#x20;é",
            "c2UiY3JldC8xIMOp",
            "736522637265742f3120c3a9",
        ] {
            assert_eq!(hide(&format!("<{spelt}>")), "<[token]>", "{spelt}");
        }
        let in_a_longer_text = BASE64_STANDARD_NO_PAD.encode(r#"Bearer se"cret/1 é"#);
        assert_eq!(hide(&in_a_longer_text), "QmVhcmVyIHNl[token]qQ");
    }

    #[test]
    fn a_secret_that_is_cut_short_is_hidden_once_it_tells() {
        register("token-of-mine");
        let text = "token-of…, tok… and token-of";
        assert_eq!(hide(text), "[token]…, tok… and token-of");
        assert_eq!(hide(&hide(text)), hide(text));
    }

    #[test]
    fn the_tokens_of_fake_daemons_differ_and_are_hidden_whole() {
        let (first, second) = (new_token(), new_token());
        assert_ne!(first, second);
        assert_eq!([first, BASE64_URL_SAFE_NO_PAD.encode(second)].map(|it| hide(&it)), [HIDDEN; 2]);
    }
}
