//! Tests of the suite itself. `docs/contributing/mutants.md` describes them.

mod blame;
mod caught;
mod common;
mod harmless;
mod in_use;
mod noop;
mod search;
mod variants;
mod witness;
