//! The contract: its clauses and rules, its editions, and ACP's schema.

pub(crate) mod acp_schema;
pub(crate) mod basis;
pub(crate) mod built_in;
pub(crate) mod clause;
pub(crate) mod edition;
pub(crate) mod file;
