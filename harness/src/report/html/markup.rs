//! Escapes text for the HTML page.

use std::fmt::{self, Display};
use std::sync::LazyLock;

use askama::filters::{Escaper, Html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;

use crate::failure::diff::{DiffLine, Mark};
use crate::safety::text::printable;

/// Every value in a template is made printable, and then has its markup escaped.
#[derive(Clone, Copy)]
pub(super) struct Printable;

impl Escaper for Printable {
    fn write_escaped_str<W: fmt::Write>(&self, page: W, value: &str) -> fmt::Result {
        Html.write_escaped_str(page, &printable(value))
    }
}

/// Text whose backticks become `<code>`. Those in a quoted string are part of a value, and stay.
pub(super) fn prose(text: impl Display) -> impl Display {
    static SPANS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:[^"\\\n]|\\.)*"|`([^`\n]+)`"#).expect("the expression is valid")
    });
    let text = printable(&text.to_string());
    fmt::from_fn(move |page| {
        let mut written = 0;
        for code in SPANS.captures_iter(&text).filter_map(|span| span.get(1)) {
            Html.write_escaped_str(&mut *page, &text[written..code.start() - 1])?;
            page.write_str("<code>")?;
            Html.write_escaped_str(&mut *page, code.as_str())?;
            page.write_str("</code>")?;
            written = code.end() + 1;
        }
        Html.write_escaped_str(page, &text[written..])
    })
}

pub(super) fn diff(lines: &[DiffLine]) -> impl Display {
    fmt::from_fn(move |page| {
        page.write_str(r#"<pre class="diff">"#)?;
        for line in lines {
            let class = match line.mark {
                Mark::Same => "same",
                Mark::Expected => "expected",
                Mark::Wrong => "wrong",
                Mark::Missing => "missing",
            };
            write!(page, r#"<span class="{class}">"#)?;
            Printable.write_escaped_str(&mut *page, &line.text)?;
            page.write_str("</span>")?;
        }
        page.write_str("</pre>")
    })
}

/// Percent-encodes a value for the page's URL fragment.
pub(super) fn in_address(value: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
    // Hide tokens first: encoding would disguise them.
    utf8_percent_encode(&printable(value), ESCAPED).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backticks_become_code_unless_they_are_data() {
        for (text, html) in [
            ("`a<b` and `c`", "<code>a&#60;b</code> and <code>c</code>"),
            (r#"`x` is "a `b`""#, "<code>x</code> is &#34;a `b`&#34;"),
            (r#"`"` or `"`"#, "<code>&#34;</code> or <code>&#34;</code>"),
            ("one ` <alone>", "one ` &#60;alone&#62;"),
        ] {
            assert_eq!(prose(text).to_string(), html);
        }
    }
}
