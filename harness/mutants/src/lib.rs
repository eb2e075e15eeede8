//! Tests of the suite itself: transports with one bug each, and transports that conform in unusual ways.
//!
//! All are one implementation of the contract, which shares only the trait with the reference client. A `Bug` switches
//! on one bug, and a `Choice` one of the other behaviours that the contract allows.

mod acp;
mod body;
mod bugs;
mod catalogue;
mod choices;
mod context;
mod core;
mod cursor;
mod event_bugs;
mod http;
mod json_bugs;
mod message;
mod negotiate;
mod pool;
mod prompt;
mod raw_http;
mod reconnect;
mod response_bugs;
mod rest;
mod resume;
mod sse;
mod subscription;
mod timers;
mod transport;
mod turn_events;
mod typed;

pub use bugs::{Api, Mutant};
pub use catalogue::{Variant, mutants, variants};
