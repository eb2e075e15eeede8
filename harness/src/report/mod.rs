//! Results, as people and programs read them.

mod contract;
pub(crate) mod drift_tables;
mod failure;
mod faults;
mod grounds;
mod headline;
mod html;
mod json;
mod junit;
mod markdown;
mod progress;
mod scope;
mod shapes;
mod summary;
mod symptom;
mod text;
mod verdict;

pub(crate) use self::contract::{contract, rule_tables};
pub(crate) use self::failure::failure;
pub use self::faults::fault_titles;
pub(crate) use self::html::html;
pub(crate) use self::json::{case_fields, json};
pub(crate) use self::junit::junit;
pub(crate) use self::markdown::markdown;
pub(crate) use self::progress::{Progress, bar};
pub(crate) use self::scope::Scope;
pub(crate) use self::shapes::shapes;
pub(crate) use self::summary::{daemon, notices_and_skips, summary};
pub(crate) use self::text::{
    counted, first_listed, listed, one_line, printable, shell_word, show, show_err,
};
pub(crate) use self::verdict::Verdict;
