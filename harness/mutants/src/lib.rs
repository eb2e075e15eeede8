//! Tests of the suite itself: transports with one bug each, and transports that conform in unusual ways.
//!
//! All are one implementation of the contract, which shares only the trait with the reference client. A `Fault` switches
//! on one bug, and a `Choice` one of the other behaviours that the contract allows.

mod acp;
mod catalogue;
mod choices;
mod context;
mod faults;
mod http;
mod negotiate;
mod prompt;
mod reconnect;
mod rest;
mod sse;
mod subscription;
mod tamper;
mod transport;

pub use catalogue::{Mutant, Variant, mutants, variants};
