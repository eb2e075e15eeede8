//! What no scenario can check of the scripting API: exact bytes, sockets, and what its functions
//! return. The rest is in `scenarios/fake/scripting/`.

mod answers;
mod exactness;
mod faults;
mod framing;
mod names;
mod network;
mod observation;
mod support;
