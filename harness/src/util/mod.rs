//! Small helpers that know nothing of the contract.

pub(crate) mod json;
pub(crate) mod lock;
pub(crate) mod machine;
pub(crate) mod process;
pub(crate) mod runtime;
