//! Event shapes: what each transport makes of each kind of event.

use std::collections::BTreeMap;

use daemon_transport::TransportType;
use fake_daemon::KnownEvent;
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{CaseResult, Outcome};
use crate::scenario::{Case, pattern};

/// The built-in folder that has the scenario of [`SAMPLES`].
pub(crate) const FOLDER: &str = "event-shape";
/// Begins the names of the cases that send one of the fake's samples. They bind `event` to what the subscription yields.
const SAMPLES: &str = "event-shape/known.";
const SESSION_PLACEHOLDER: &str = "[session]";

/// One kind of event.
pub(crate) struct Shapes {
    /// What the daemon's REST stream holds.
    pub(crate) expected: Value,
    pub(crate) by_transport: BTreeMap<TransportType, Shape>,
}

impl Shapes {
    pub(crate) fn agrees_with(&self, shape: &Shape) -> bool {
        matches!(shape, Shape::Event(event) if pattern::equal(event, &self.expected))
    }
}

pub(crate) enum Shape {
    Event(Value),
    /// No event came, for this reason.
    Missing(String),
}

/// The shapes that a run came across, by the name of the kind of event.
pub(crate) fn among<'a>(
    results: impl IntoIterator<Item = &'a CaseResult>,
) -> IndexMap<String, Shapes> {
    let mut kinds = IndexMap::new();
    for result in results.into_iter().filter(|result| result.outcome != Outcome::Skip) {
        let Some(known) = sample(&result.case) else { continue };
        let shapes = kinds.entry(known.name().to_owned()).or_insert_with(|| Shapes {
            expected: json!({"v": 1, "type": known.event_type(), "data": known.data(SESSION_PLACEHOLDER)}),
            by_transport: BTreeMap::new(),
        });
        shapes.by_transport.insert(result.case.transport, shape(result));
    }
    kinds.sort_keys();
    kinds
}

/// The sample that a case emits, if it is one of those that are compared.
pub(crate) fn sample(case: &Case) -> Option<&'static KnownEvent> {
    let row = case.name.strip_prefix(SAMPLES)?;
    KnownEvent::named(row.split('/').next()?)
}

fn shape(result: &CaseResult) -> Shape {
    let (Some(event), Outcome::Pass | Outcome::Fail) =
        (result.bound.get("event"), result.observed())
    else {
        return Shape::Missing(result.message.clone());
    };
    let session = result.bound.get("s").and_then(Value::as_str).unwrap_or(SESSION_PLACEHOLDER);
    let compared = json!({"v": event["v"], "type": event["type"], "data": event["data"]});
    Shape::Event(
        serde_json::from_str(&compared.to_string().replace(session, SESSION_PLACEHOLDER))
            .unwrap_or(compared),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Subject, Suite};

    #[tokio::test]
    async fn every_transport_matches_the_one_snapshot_of_each_event() {
        let suite = Suite::new(Subject::reference()).scenarios("scenarios/event-shape/known.yaml");
        let kinds = among(&suite.run(|_| true).await.unwrap());
        let unplayed = KnownEvent::all().iter().find(|known| !kinds.contains_key(known.name()));
        assert!(
            unplayed.is_none(),
            "scenarios/event-shape/known.yaml needs a row for {unplayed:?}"
        );
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path("../../../snapshots/events");
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        let _bound = settings.bind_to_scope();
        for (kind, shapes) in kinds {
            assert_eq!(shapes.by_transport.len(), TransportType::ALL.len());
            // A second transport that disagrees with the first fails here, even while snapshots are being accepted.
            insta::allow_duplicates! {
                for (transport, shape) in &shapes.by_transport {
                    match shape {
                        Shape::Event(event) => insta::assert_snapshot!(kind.as_str(), format!("{event:#}")),
                        Shape::Missing(why) => panic!("{kind} is missing on {transport}: {why}"),
                    }
                }
            }
        }
    }
}
