//! The daemon, the clock and the variables of one case.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::clock::Clock;
use super::daemon::Daemon;
use super::notes;
use crate::failure::{Came, Checked, Excerpt, Failure, FailureKind};
use crate::json;
use crate::template::Variables;

/// Variables to bind, each to a JSON pointer, or to the name of a field at any depth.
pub(crate) type Bind = BTreeMap<String, String>;

/// All of a case but its subject.
pub(crate) struct World {
    pub(crate) daemon: Daemon,
    pub(crate) clock: Clock,
    pub(crate) variables: Variables,
    /// The notes that were emitted, by name.
    pub(crate) notes: HashMap<String, notes::SentNote>,
    /// Set when the subject has taken a way out that the scenario allows, which leaves nothing to check.
    pub(crate) excused: bool,
}

impl World {
    pub(crate) fn bind(&mut self, bind: &Bind, source: &Value) -> Checked {
        self.daemon.guard.note(source);
        for (name, place) in bind {
            let found = json::find(source, place).filter(|value| !value.is_null());
            let found = found.ok_or_else(|| {
                let came = Came::Value(Some(Excerpt::of(source)));
                Failure::new(FailureKind::Value, format!("a value with `{place}` in it"), came)
            })?;
            self.variables.insert(name.clone(), found.clone());
        }
        Ok(())
    }
}
