//! Sockets that can be cut at a chosen point, and the queues that feed them.

mod delays;
mod encode;
mod network;
mod outbox;
mod pending_cut;
mod proxy;
mod receipt;
mod server;
mod socket;

pub(crate) use encode::{OutgoingMessage, Protocol};
pub(crate) use network::Network;
pub(crate) use outbox::{FlushMarker, Outbox};
pub(crate) use pending_cut::PendingCut;
pub(crate) use proxy::error_page;
pub(crate) use receipt::ReadReceipt;
pub(crate) use server::serve;
pub(crate) use socket::Socket;
