//! Drift: the shapes of a real daemon's messages, and how they differ from those on record.
//!
//! The shapes come from *tours*. These are scenarios of `audit` that assert next to nothing, so that one change doesn't
//! hide the others. Users keep records across releases of this crate, so a released tour must not change. Add another.

mod anonymize;
mod change;
mod record;
mod shape;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

pub(crate) use self::change::{Change, Comparison, Difference};
pub(crate) use self::record::{Record, tour_name};
use crate::contract::clause::Clause;
use crate::error::Error;
use crate::scenario::yaml::Source;
use crate::scenario::{self, Case, Sources};

static TOURS: Dir = include_dir!("$CARGO_MANIFEST_DIR/harness/src/drift/tours");
static CLAUSE: LazyLock<Clause> = LazyLock::new(|| Clause {
    id: "tour".into(),
    group: String::new(),
    feature: None,
    rules: BTreeMap::new(),
});

/// The built-in tours, or else a user's.
pub(crate) fn tours(own: &Sources) -> Result<Vec<Arc<Case>>, Error> {
    if own.scenarios.is_some() {
        return own.load();
    }
    let mut cases = Vec::new();
    for file in TOURS.files() {
        let path = format!("tours/{}", file.path().display());
        let text = String::from_utf8_lossy(file.contents()).into_owned();
        cases.extend(scenario::expand(Source { path, text }, &[&*CLAUSE])?);
    }
    Ok(cases.into_iter().map(Arc::new).collect())
}
