//! Takes out of a case's evidence whatever may be private to a real daemon's user.
//!
//! Evidence holds what the daemon said as JSON, or as a JSON string. A value in it is shown only if the run made it, the
//! scenario names it, it is a word of the protocol, or the failed check is about it. Of the rest, the shape is shown.

use std::cmp::Reverse;
use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::secret;
use crate::failure::{Actual, Expected, Failure};
use crate::scenario::{Case, template};
use crate::stage::{Lane, TraceLine, World};
use crate::util::json;

/// Fields whose values belong to the protocol, as long as they are single words or numbers.
const PROTOCOL_FIELDS: [&str; 27] = [
    "afterMs",
    "code",
    "content-type",
    "errorKind",
    "event",
    "features",
    "heard",
    "how",
    "httpStatus",
    "jsonrpc",
    "kind",
    "lastEventId",
    "method",
    "methods",
    "outcome",
    "protocolVersion",
    "reason",
    "retry",
    "sessionUpdate",
    "status",
    "stopReason",
    "stream",
    "to",
    "type",
    "update",
    "v",
    "version",
];
/// Shorter variable values aren't replaced, since they could be part of other words.
const MIN_VARIABLE_BYTES: usize = 4;

fn regex(expression: &str) -> Regex {
    Regex::new(expression).expect("it is valid")
}

/// A JSON string, which may be cut short, and perhaps the colon that makes it a key. Or a number.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?s)"(?<string>(?:[^"\\]|\\.?)*)"?(?<colon>\s*:)?|-?\d[\d.eE+-]*"#));
static WORD: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?:\$?[A-Za-z_][\w./+-]{0,47}(?:; ?charset=[\w-]+)?|\d\.\d)$"));
static UUID: LazyLock<Regex> = LazyLock::new(|| regex("[0-9a-f]{8}-[0-9a-f]{4}-"));
static SECRET_FIELD: LazyLock<Regex> =
    LazyLock::new(|| regex("(?i)auth|cookie|credential|key|password|secret|token|url"));

pub(crate) struct Redactor {
    /// The scenario's file and its steps, which hold nothing of the daemon's.
    scenario: String,
    /// Values that the run made or bound, the longest first, each with the text that is shown for it.
    known: Vec<(String, String)>,
    /// Whether a step sends a list or a map that came from the daemon.
    echoes: bool,
    /// The value that the failed check is about.
    checked: Option<String>,
    /// The withheld strings. Each is shown as its index, so that a reader can still follow an id.
    withheld: IndexSet<String>,
}

impl Redactor {
    pub(crate) fn new(case: &Case, world: &World) -> Self {
        let steps = || case.steps.iter().map(|step| &step.body);
        let scenario = steps().flat_map(json::strings).fold(case.source.text.clone(), |a, b| a + b);
        let unique = world.variables["unique"].as_str().map(Into::into);
        let own = world.daemon.own_sessions().into_iter().chain(unique).map(|id| (id.clone(), id));
        let bound = world.variables.iter().filter_map(|(name, it)| Some((&**name, it.as_str()?)));
        let bound = bound.chain([("workspace", world.daemon.workspace())]);
        let bound = bound.filter(|(_, value)| !scenario.contains(value));
        let shown = |name, value| match name {
            "token" | "encodedToken" => secret::hide(value),
            _ => format!("${name}"),
        };
        let bound = bound.map(|(name, value)| (value.to_owned(), shown(name, value)));
        let mut known = Vec::from_iter(own.chain(bound));
        known.retain(|(value, _)| value.len() >= MIN_VARIABLE_BYTES);
        known.sort_by_key(|(value, _)| Reverse(value.len()));
        known.dedup_by(|later, earlier| later.0 == earlier.0);
        let is_collection = |it: &Value| it.is_array() || it.is_object();
        let mut used = steps().flat_map(template::names).filter_map(|it| world.variables.get(it));
        let echoes = used.any(is_collection);
        Self { scenario, known, echoes, checked: None, withheld: IndexSet::new() }
    }

    pub(crate) fn failure(&mut self, failure: &mut Failure) {
        self.checked = checked_value(failure);
        match &mut failure.expected {
            Expected::Fact(fact) => *fact = self.text(fact),
            Expected::Match(comparison) => {
                comparison.pattern.0 = self.text(&comparison.pattern.0);
                comparison.diff.iter_mut().for_each(|line| line.text = self.text(&line.text));
            }
            Expected::Unstated => {}
        }
        if !matches!(*failure.actual, Actual::Busy { .. }) {
            *failure.actual = Actual::Message(self.text(&failure.actual.to_string()));
        }
    }

    pub(crate) fn trace_line(&mut self, line: &mut TraceLine) {
        line.text = match line.lane {
            Lane::Scenario => return,
            Lane::ToDaemon | Lane::ToTransport if !self.echoes => self.with_names(&line.text),
            _ => self.text(&line.text),
        };
    }

    fn text(&mut self, text: &str) -> String {
        let (mut shown, mut copied, mut key) = (String::new(), 0, None);
        let mut redact_token = |token: Captures, redactor: &mut Self| {
            let (whole, string) = (token.get_match(), token.name("string").map(|it| it.as_str()));
            let gap = &text[copied..whole.start()];
            // A key covers its value, or the items of a list that is its value.
            key = key.take().filter(|_| gap.chars().all(|c| matches!(c, ' ' | '[' | ',')));
            let put = match (string, token.name("colon")) {
                (Some(name), Some(_)) => {
                    key = Some(name.to_owned());
                    format!("{}:", redactor.string(name, is_word(name)))
                }
                (Some(value), None) => {
                    let is_protocol =
                        key.as_deref().is_some_and(|it| PROTOCOL_FIELDS.contains(&it));
                    redactor.string(value, is_protocol && is_word(value))
                }
                (None, _) if key.as_ref().is_none_or(|it| redactor.shows_numbers_of(it)) => return,
                (None, _) => "<number>".into(),
            };
            shown.extend([redactor.with_names(gap), put]);
            copied = whole.end();
        };
        TOKEN.captures_iter(text).for_each(|token| redact_token(token, self));
        shown + &self.with_names(&text[copied..])
    }

    fn shows_numbers_of(&self, key: &str) -> bool {
        key == "id" || PROTOCOL_FIELDS.contains(&key) || self.scenario.contains(key)
    }

    /// What stands for a JSON string, given without its quotes.
    fn string(&mut self, escaped: &str, is_public: bool) -> String {
        let quoted = format!("\"{escaped}\"");
        if is_public || self.checked.as_ref() == Some(&quoted) {
            return quoted;
        }
        let value = json::parse(&quoted).ok().and_then(|it| it.as_str().map(str::to_owned));
        let value = value.unwrap_or_else(|| escaped.into());
        let pieces = self.known.iter().fold(value.clone(), |text, (it, _)| text.replace(it, "…"));
        let shown = if pieces.split('…').all(|piece| self.scenario.contains(piece)) {
            self.with_names(&value)
        } else if let Some(inner) = self.embedded_json(&value) {
            inner
        } else {
            format!("<text {}>", self.withheld.insert_full(value).0 + 1)
        };
        json!(shown).to_string()
    }

    /// A driver passes a body on as a string, whose shape is worth showing.
    fn embedded_json(&mut self, value: &str) -> Option<String> {
        let is_punctuation = |gap: &str| {
            let words = gap.split(|c: char| "{}[],…".contains(c) || c.is_whitespace());
            words.into_iter().all(|word| ["", "true", "false", "null"].contains(&word))
        };
        (value.starts_with("{\"") && TOKEN.split(value).all(is_punctuation))
            .then(|| self.text(value))
    }

    /// `text`, with the name of each variable in place of its value.
    fn with_names(&self, text: &str) -> String {
        self.known.iter().fold(text.into(), |text, (value, name)| text.replace(value, name))
    }
}

fn is_word(text: &str) -> bool {
    WORD.is_match(text) && !UUID.is_match(text)
}

/// The actual string of a failed comparison, if it is safe to show. Items of lists and secret fields aren't.
fn checked_value(failure: &Failure) -> Option<String> {
    let (comparison, Actual::Value(Some(actual))) = (failure.comparison()?, &*failure.actual)
    else {
        return None;
    };
    let is_a_text = comparison.pattern.0.strip_prefix('"')?.starts_with(char::is_alphanumeric);
    let may_be_private = comparison.field.contains('[') || SECRET_FIELD.is_match(&comparison.field);
    (is_a_text && !may_be_private).then(|| actual.0.clone())
}
