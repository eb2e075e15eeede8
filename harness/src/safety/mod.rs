//! Keeps secrets and the user's data out of all output, and writes files atomically.

pub(crate) mod output;
pub(crate) mod redact;
pub(crate) mod secret;
pub(crate) mod text;
