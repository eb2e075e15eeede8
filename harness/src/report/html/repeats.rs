//! Writes a long text only once, however many traces have it. The page's script copies it to the other places.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;

use crate::safety::text::printable;

/// A shorter text takes less room than a reference to it.
const MIN_BYTES: usize = 50;

#[derive(Default)]
pub(super) struct Repeats(IndexSet<String>);

impl Repeats {
    /// The HTML of a message. Many differ from an earlier one only in an id, so the parts between ids are compared.
    pub(super) fn markup(&mut self, message: &str) -> String {
        static ID: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("[0-9a-f-]{32,36}").expect("the expression is valid"));
        // Hide tokens first: splitting would disguise them.
        let message = printable(message);
        let mut ids = ID.find_iter(&message).map(|id| id.as_str());
        ID.split(&message).map(|part| self.part(part) + ids.next().unwrap_or_default()).collect()
    }

    fn part(&mut self, text: &str) -> String {
        // Quotes are safe outside an attribute, and escaping those of JSON would nearly double it.
        let html = text.replace('&', "&amp;").replace('<', "&lt;");
        if html.len() < MIN_BYTES {
            return html;
        }
        match self.0.insert_full(html.clone()) {
            (index, true) => format!(r#"<q id="t{index}">{html}</q>"#),
            (index, false) => format!(r##"<q cite="#t{index}"></q>"##),
        }
    }
}
