//! Writes one case as the text of a scenario file.

use fake_daemon::Config;
use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use serde_saphyr::{FlowMap, FlowSeq};

use crate::error::Error;
use crate::scenario::{Case, PlannedStep};

/// The keys that say what a step is about. They are printed first, in this order.
const LEADING_KEYS: [&str; 8] =
    ["as", "call", "from", "op", "channel", "session", "request", "body"];

#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    head: IndexMap<&'static str, Inline<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    setup: Vec<StepLine<'a>>,
    steps: Vec<StepLine<'a>>,
}

/// A scenario whose only case is this one. Its row and its repeats are written out.
pub(super) fn scenario_text(case: &Case) -> Result<String, Error> {
    let head = [
        ("name", json!(case.title)),
        ("clause", json!(case.clause.id)),
        ("rule", json!(case.rule_id())),
        ("level", json!(case.level)),
        ("transports", json!(case.transport)),
        ("typed", json!(if case.needs.typed { "only" } else { "never" })),
        ("needsReplay", json!(case.needs.replay.map(|_| true))),
        ("pageLimit", json!(case.page_limit)),
        ("daemon", json!(changed_settings(&case.daemon))),
    ];
    let stated = head.iter().filter(|(_, value)| !value.is_null());
    let (setup, steps) = case.steps.split_at(case.steps.iter().take_while(|it| it.setup).count());
    let printed = Printed {
        head: stated.map(|(key, value)| (*key, Inline(value))).collect(),
        setup: setup.iter().map(StepLine).collect(),
        steps: steps.iter().map(StepLine).collect(),
    };
    let layout = serde_saphyr::ser_options! {
        compact_list_indent: false,
        prefer_block_scalars: false,
    };
    serde_saphyr::to_string_with_options(&printed, layout)
        .map_err(|cause| Error::new(format!("can't write `{}` as a scenario: {cause}", case.name)))
}

fn changed_settings(config: &Config) -> Option<Map<String, Value>> {
    let (Value::Object(mut settings), usual) = (json!(config), json!(Config::default())) else {
        return None;
    };
    settings.retain(|key, value| usual[key] != *value);
    (!settings.is_empty()).then_some(settings)
}

struct StepLine<'a>(&'a PlannedStep);

impl Serialize for StepLine<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let step = self.0;
        let when = step.only_if_replay.map(|it| json!(if it { "replay" } else { "no-replay" }));
        let within = step.deadline.map(|it| json!(it.as_millis()));
        if step.body.is_string() && when.is_none() && within.is_none() {
            return step.body.serialize(out);
        }
        let arguments = Some(&step.body[step.name()]);
        let keys =
            [(step.name(), arguments), ("when", when.as_ref()), ("withinMs", within.as_ref())];
        out.collect_map(keys.into_iter().filter_map(|(key, value)| Some((key, Inline(value?)))))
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
