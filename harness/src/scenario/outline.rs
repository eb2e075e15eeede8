//! A scenario that a program has made, and the one printer of scenarios.

use std::path::Path;
use std::sync::Arc;

use daemon_transport::TransportType;
use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::{FlowMap, FlowSeq};

use super::check::{Checker, NO_ASSERTION};
use super::yaml::Source;
use super::{Case, Level, PlannedStep};
use crate::contract::clause::Clause;
use crate::error::Error;
use crate::step::{Needs, SHORTHANDS};

/// The keys that say what a step is about. They are printed first, in this order.
const LEADING_KEYS: [&str; 8] =
    ["as", "call", "from", "op", "channel", "session", "request", "body"];

/// A scenario of one case. Its steps have no `when` and no `repeat`.
#[derive(Serialize)]
pub(crate) struct Outline {
    pub(crate) name: String,
    pub(crate) clause: &'static str,
    #[serde(rename = "transports")]
    pub(crate) transport: TransportType,
    #[serde(skip_serializing_if = "is_must")]
    pub(crate) level: Level,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "on_one_line")]
    pub(crate) daemon: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "a_line_each")]
    pub(crate) setup: Vec<Value>,
    #[serde(serialize_with = "a_line_each")]
    pub(crate) steps: Vec<Value>,
}

impl Outline {
    /// The case, as if it had been read from a file at `path`. Its source has that file's text.
    pub(crate) fn into_case(mut self, path: String) -> Result<Case, Error> {
        self.setup.iter_mut().chain(&mut self.steps).for_each(make_optional);
        let layout = serde_saphyr::ser_options! {
            compact_list_indent: false,
            prefer_block_scalars: false,
        };
        let text = serde_saphyr::to_string_with_options(&self, layout)
            .map_err(|cause| Error::new(format!("{path}: {cause}")))?;
        let source = Arc::new(Source { path, text });
        let clause = Clause::named(self.clause)
            .ok_or_else(|| source.error_at(2, format!("unknown clause `{}`", self.clause)))?;
        let daemon = self.daemon.clone().map(serde_json::from_value).transpose();
        let stem = Path::new(&source.path).file_stem().unwrap_or_default();
        let mut case = Case {
            name: format!("{}/{}/{}", clause.id, stem.display(), self.transport),
            title: self.name,
            clause,
            rule: None,
            edition: Default::default(),
            long: false,
            transport: self.transport,
            level: self.level,
            basis: None,
            source: source.clone(),
            daemon: daemon.map_err(|cause| source.error_at(1, cause))?.unwrap_or_default(),
            timer_ms: None,
            slow: false,
            page_limit: None,
            needs: Needs { client: true, ..Needs::default() },
            steps: Vec::new(),
            typed: Err("it needs `fetch`".into()),
        };

        // The text ends with the set-up, the line `steps:`, and the steps.
        let heading = source.text.lines().count() - self.steps.len();
        let setup = (heading - self.setup.len()..).zip(self.setup);
        let mut checker = Checker::new(&case, false, self.daemon.is_some());
        for (line, body) in setup.chain((heading + 1..).zip(self.steps)) {
            let setup = line < heading;
            let mut step = PlannedStep::new(line, setup, body);
            checker.check(&mut step).map_err(|cause| source.error_at(line, cause))?;
            case.steps.push(step);
        }
        case.needs = checker.finish().ok_or_else(|| source.error_at(heading, NO_ASSERTION))?;
        Ok(case)
    }
}

/// Marks an injected fault as optional: a generator can't know whether it will fire.
fn make_optional(step: &mut Value) {
    for name in ["daemon.hold", "daemon.answer", "daemon.reroute", "daemon.send", "daemon.sever"] {
        let Some(arguments) = step.get_mut(name) else { continue };
        let shorthand = SHORTHANDS.iter().find(|(step, _)| *step == name && !arguments.is_object());
        if let Some((_, key)) = shorthand {
            *arguments = Value::from_iter([(*key, arguments.take())]);
        }
        arguments["optional"] = true.into();
    }
}

fn is_must(level: &Level) -> bool {
    *level == Level::Must
}

fn on_one_line<S: Serializer>(settings: &Option<Value>, out: S) -> Result<S::Ok, S::Error> {
    settings.as_ref().map(Inline).serialize(out)
}

fn a_line_each<S: Serializer>(steps: &[Value], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(steps.iter().map(StepLine))
}

struct StepLine<'a>(&'a Value);

impl Serialize for StepLine<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Object(step) => out.collect_map(step.iter().map(|(key, it)| (key, Inline(it)))),
            name => name.serialize(out),
        }
    }
}

/// A value in YAML's flow style.
struct Inline<'a>(&'a Value);

impl Serialize for Inline<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Object(fields) => {
                let mut fields = IndexMap::<_, _>::from_iter(fields);
                fields.sort_by_cached_key(|key, _| {
                    LEADING_KEYS.iter().take_while(|leading| leading != key).count()
                });
                FlowMap(fields).serialize(out)
            }
            Value::Array(items) => FlowSeq(items).serialize(out),
            scalar => scalar.serialize(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    use super::*;
    use crate::scenario::expand;

    /// What YAML could take for something else, alone or side by side.
    const PIECES: &[&str] = &[
        "",
        "a",
        " ",
        ": ",
        ":",
        " #",
        "#",
        ",",
        "[",
        "]",
        "{",
        "}",
        "'",
        "\"",
        "\\",
        "\n",
        "\r",
        "\t",
        "- ",
        "?",
        "*",
        "&",
        "!",
        "|",
        ">",
        "%",
        "@",
        "`",
        "~",
        "null",
        "true",
        "no",
        "007",
        "1e3",
        "0x1f",
        ".inf",
        "2xx",
        "<<",
        "---",
        "é中🦀",
        "\u{a0}",
        "\u{85}",
        "\u{2028}",
        "\u{feff}",
        "\0",
    ];

    fn text() -> impl Strategy<Value = String> {
        prop::collection::vec(select(PIECES), 0..4).prop_map(|pieces| pieces.concat())
    }

    fn value() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            6 => text().prop_map(Value::from),
            1 => any::<i64>().prop_map(Value::from),
            1 => any::<Option<bool>>().prop_map(Value::from),
        ];
        leaf.prop_recursive(3, 12, 3, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                prop::collection::btree_map(text(), inner, 0..3).prop_map(Value::from_iter),
            ]
        })
    }

    fn outline(name: String, body: Value, handle: String) -> Outline {
        Outline {
            name,
            clause: "dispose",
            transport: TransportType::AcpWs,
            level: Level::Should,
            daemon: Some(json!({"blockingPrompts": true})),
            setup: vec![
                json!({"start": {"body": body, "request": "POST /a", "as": handle}}),
                json!("dispose"),
            ],
            steps: vec![json!({"pending": handle})],
        }
    }

    #[test]
    fn a_step_is_a_line_that_starts_with_what_it_is_about() {
        let outline = outline("It: works".into(), json!({"text": "a, b\n", "n": "7"}), "c".into());
        let expected = r#"name: "It: works"
clause: dispose
transports: acp-ws
level: should
daemon: {blockingPrompts: true}
setup:
  - start: {as: c, request: POST /a, body: {"n": "7", text: "a, b\n"}}
  - dispose
steps:
  - pending: c
"#;
        assert_eq!(outline.into_case("a.yaml".into()).unwrap().source.text, expected);
    }

    proptest! {
        #![proptest_config(Config {
            cases: 500,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn the_printed_text_reads_as_the_same_case(name in text(), body in value(), handle in text()) {
            let made = outline(name, body, handle).into_case("out/a.yaml".into()).unwrap();
            let Source { path, text } = &*made.source;
            let source = Source { path: path.clone(), text: text.clone() };
            let mut read = expand(source, &[made.clause]).unwrap();
            read.iter_mut().for_each(|case| case.typed.clone_from(&made.typed));
            prop_assert_eq!(format!("{read:?}"), format!("{:?}", [made]));
        }
    }
}
