//! Sanitises untrusted text, and prints to stdout and stderr.

use std::io::{ErrorKind, Write};
use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::secret;
use crate::error::Error;

/// What a CI server takes for a command in its log: `::error::` at the start of a line, or `##[error]` anywhere.
static LOG_COMMAND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(\s*:)(:)|(##(?:vso|teamcity)?)(\[)").expect("it is valid"));
static STDOUT_FAILURE: OnceLock<Error> = OnceLock::new();

/// At most `bytes` of `text`, and an ellipsis if there is more.
pub(crate) fn cut(text: &str, bytes: usize) -> String {
    let head = &text[..text.floor_char_boundary(bytes)];
    format!("{head}{}", if head.len() < text.len() { "…" } else { "" })
}

/// All text from outside passes here on its way out. This hides tokens, and escapes control characters other than line
/// feeds, so that it can't steer a terminal or a CI server.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in secret::hide(text).replace("\r\n", "\n").chars() {
        // These end a line, reverse the text around them, or are not allowed in XML.
        let odd = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        if odd || (c.is_control() && c != '\n') {
            safe.extend(c.escape_default())
        } else {
            safe.push(c)
        }
    }
    LOG_COMMAND.replace_all(&safe, r"$1$3\$2$4").into_owned()
}

/// As [`printable`], for text that must not start a line of its own.
pub(crate) fn one_line(text: &str) -> String {
    printable(text).replace('\n', r"\n")
}

/// As `print!`, but colours go only where they are wanted. A failure is kept for [`check_stdout`], so that it costs no
/// clean-up and no report.
pub(crate) fn show(text: &str) {
    let mut stdout = anstream::stdout();
    let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    // A broken pipe is no error: a reader such as `head` has had enough.
    if let Some(cause) = written.err().filter(|cause| cause.kind() != ErrorKind::BrokenPipe) {
        STDOUT_FAILURE.get_or_init(|| Error::new(format!("can't write to stdout: {cause}")));
    }
}

/// Fails if any text of [`show`] was lost.
pub(crate) fn check_stdout() -> Result<(), Error> {
    STDOUT_FAILURE.get().cloned().map_or(Ok(()), Err)
}

/// As `eprint!`, but it never panics.
pub(crate) fn show_err(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}
