//! How the daemon behaves, the same for every wire: all that changes several parts of its state at once.
//!
//! It is one synchronous state machine behind one lock, so frames are queued in the order in which
//! things happened, and nothing depends on the scheduler.

mod connections;
mod delivery;
mod lifecycle;
mod model;
mod permissions;
mod replies;
mod sessions;
mod streams;
mod test_turns;
mod timers;
mod turns;
