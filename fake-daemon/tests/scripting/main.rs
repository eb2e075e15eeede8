//! The scripting API, seen from raw clients.

mod answers;
mod faults;
mod framing;
mod observation;
mod support;
