//! Drift: the shapes of a real daemon's messages, and how they differ from those on record.
//!
//! The shapes come from *tours*. These are scenarios in `scenarios/tours/` that assert next to nothing, so that one
//! change doesn't hide the others. Users keep records across releases of this crate, so a released tour must not change.
//! Add another.

mod anonymize;
mod change;
mod record;
mod shape;

pub(crate) use self::change::{Change, Comparison, Difference};
pub(crate) use self::record::{Record, tour_name};
