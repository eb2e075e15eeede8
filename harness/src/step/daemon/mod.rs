//! Steps that act on the daemon, or ask what it has seen.

pub(super) mod attempts;
pub(super) mod delay;
pub(super) mod events;
pub(super) mod faults;
pub(super) mod injected_fault;
pub(super) mod journal;
pub(super) mod rules;
pub(super) mod validate;
