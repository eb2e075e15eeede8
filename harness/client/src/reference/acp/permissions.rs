//! The daemon's permission requests that are still open. ACP has a client answer them when it
//! cancels their turn.

use parking_lot::Mutex;

use crate::DaemonEvent;
use crate::reference::object::Object;

#[derive(Default)]
pub(super) struct Permissions(Mutex<Vec<OpenRequest>>);

struct OpenRequest {
    session: String,
    request_id: Option<String>,
    /// The JSON-RPC id, as JSON text. Empty once the request is answered.
    rpc_id: String,
}

impl Permissions {
    /// Records a permission request. If `request` is `None`, only [`take`](Self::take) removes it.
    pub(super) fn record_request(
        &self,
        session: &str,
        rpc_id: &str,
        request: Option<&DaemonEvent>,
    ) {
        let (mut open, request_id) = (self.0.lock(), request.and_then(request_id));
        // A replay repeats requests, so drop any earlier copy.
        open.retain(|pending| pending.rpc_id != rpc_id);
        open.push(OpenRequest {
            session: session.to_owned(),
            request_id,
            rpc_id: rpc_id.to_owned(),
        });
    }

    /// Forgets the request that a `permission_resolved` settles, and returns its session.
    pub(super) fn resolved(&self, event: &DaemonEvent) -> Option<String> {
        let id = request_id(event);
        self.0.lock().extract_if(.., |pending| pending.request_id == id).last().map(|it| it.session)
    }

    /// The JSON-RPC ids of `session`'s requests that have had no answer.
    pub(super) fn take_unanswered(&self, session: &str) -> Vec<String> {
        let mut open = self.0.lock();
        let own = open.iter_mut().filter(|pending| pending.session == session);
        own.map(|pending| std::mem::take(&mut pending.rpc_id)).filter(|id| !id.is_empty()).collect()
    }

    /// Forgets the request with this JSON-RPC id, and returns whether it still needs an answer.
    pub(super) fn take(&self, rpc_id: &str) -> bool {
        let mut open = self.0.lock();
        open.retain(|pending| !pending.rpc_id.is_empty());
        open.extract_if(.., |pending| pending.rpc_id == rpc_id).count() > 0
    }

    /// Notes that we have voted on a request.
    pub(super) fn voted(&self, request_id: Option<&str>) {
        let mut open = self.0.lock();
        let own = open.iter_mut().filter(|pending| pending.request_id.as_deref() == request_id);
        own.for_each(|pending| pending.rpc_id.clear());
    }
}

fn request_id(event: &DaemonEvent) -> Option<String> {
    Object::parse(event.raw_data()).ok()?.read("requestId")
}
