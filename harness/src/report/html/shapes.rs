//! Each kind of event, as the daemon sent it and as each wire delivered it.

use daemon_transport::TransportType;

use crate::failure::diff::{self, DiffLine};
use crate::report::Verdict;
use crate::run::shapes::{self, Shape, Shapes};

pub(super) struct EventKind {
    pub(super) name: String,
    pub(super) expected: String,
    pub(super) columns: Vec<Delivery>,
}

pub(super) struct Delivery {
    pub(super) wire: TransportType,
    /// Why no event came, if none did.
    pub(super) missing: Option<String>,
    pub(super) diff: Vec<DiffLine>,
}

impl EventKind {
    /// Those that differ come first.
    pub(super) fn among(verdict: &Verdict) -> Vec<Self> {
        let kinds = shapes::among(verdict.distinct().map(|(result, _)| result)).into_iter();
        let mut kinds: Vec<_> = kinds.map(|(name, shapes)| Self::new(name, &shapes)).collect();
        kinds.sort_by_key(|kind| kind.differing().next().is_none());
        kinds
    }

    fn new(name: String, shapes: &Shapes) -> Self {
        let columns = shapes.by_transport.iter().map(|(&wire, shape)| {
            let (missing, diff) = match shape {
                _ if shapes.agrees_with(shape) => (None, Vec::new()),
                Shape::Event(event) => (None, diff::against_value(&shapes.expected, event)),
                Shape::Missing(why) => (Some(why.clone()), Vec::new()),
            };
            Delivery { wire, missing, diff }
        });
        Self { name, expected: format!("{:#}", shapes.expected), columns: columns.collect() }
    }

    pub(super) fn differing(&self) -> impl Iterator<Item = &Delivery> {
        self.columns.iter().filter(|column| !column.agrees())
    }
}

impl Delivery {
    pub(super) fn agrees(&self) -> bool {
        self.missing.is_none() && self.diff.is_empty()
    }
}
