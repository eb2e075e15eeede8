//! The daemon, the clock and the variables of one case.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::clock::Clock;
use super::daemon::Daemon;
use super::notes;
use super::real::busy::Busy;
use crate::failure::{Actual, Checked, Excerpt, Failure, FailureKind};
use crate::scenario::template::Variables;
use crate::util::json;

/// Variables to bind, each to a JSON pointer, or to the name of a field at any depth.
pub(crate) type Bind = BTreeMap<String, String>;

/// All of a case but its subject.
pub(crate) struct World {
    pub(crate) daemon: Daemon,
    pub(crate) clock: Clock,
    pub(crate) variables: Variables,
    /// The notes that were emitted, by name.
    pub(crate) notes: HashMap<String, notes::SentNote>,
    /// Set when the subject has refused a call with `mayRefuse`, which passes the case early.
    pub(crate) excused: bool,
    /// Whether the step in progress is a part of the set-up.
    pub(crate) in_set_up: bool,
}

impl World {
    /// Replaces a step's result if a real daemon was busy. That includes a pass: `status: 4xx` must not pass on a 429.
    pub(crate) fn check_busy(&self, busy: Option<Busy>, judged: Checked) -> Checked {
        let blocks_set_up = self.in_set_up && judged.is_err();
        let counts =
            |busy: &Busy| self.daemon.real().is_some() && (!busy.is_conflict || blocks_set_up);
        busy.filter(counts).map_or(judged, |busy| Err(busy.into()))
    }

    pub(crate) fn bind(&mut self, bind: &Bind, source: &Value) -> Checked {
        self.daemon.guard.note(source);
        for (name, place) in bind {
            let found = json::find(source, place).filter(|value| !value.is_null());
            let found = found.ok_or_else(|| {
                let actual = Actual::Value(Some(Excerpt::of(source)));
                Failure::new(FailureKind::Value, format!("a value with `{place}` in it"), actual)
            })?;
            self.variables.insert(name.clone(), found.clone());
        }
        Ok(())
    }
}
