//! Finds the connection for a call. A daemon may serve several workspaces, but each connection
//! serves only one.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::dialer::Dialer;
use super::handshake::AgentCapabilities;
use super::link::AcpWire;
use super::routes::RpcCall;
use crate::Error;
use crate::reference::wait::disposed;

pub(super) struct Workspaces {
    /// For the endpoint's workspace.
    pub(super) primary: Arc<Dialer>,
    others: Mutex<Others>,
}

#[derive(Default)]
struct Others {
    by_cwd: HashMap<String, Arc<Dialer>>,
    by_session: HashMap<String, Arc<Dialer>>,
}

impl Workspaces {
    pub(super) fn new(primary: Dialer) -> Self {
        Self { primary: Arc::new(primary), others: Mutex::default() }
    }

    pub(super) fn of_session(&self, session: Option<&str>) -> Arc<Dialer> {
        let others = self.others.lock();
        Arc::clone(session.and_then(|id| others.by_session.get(id)).unwrap_or(&self.primary))
    }

    /// Notes that `dialer` has created or restored `session`.
    pub(super) fn assign_session(&self, session: String, dialer: Arc<Dialer>) {
        let by_session = &mut self.others.lock().by_session;
        match Arc::ptr_eq(&dialer, &self.primary) {
            true => by_session.remove(&session),
            false => by_session.insert(session, dialer),
        };
    }

    pub(super) async fn connect(
        &self,
        call: &RpcCall<'_>,
    ) -> Result<(Arc<Dialer>, Arc<dyn AcpWire>), Error> {
        let usual = self.of_session(call.session.as_deref());
        let wire = usual.connect().await?;
        let named =
            call.params.read::<String>(if call.opens_session { "cwd" } else { "workspaceCwd" });
        let served = wire.link().agent_capabilities.get().and_then(AgentCapabilities::workspace);
        let Some(cwd) = named.filter(|named| served.is_some_and(|served| served != named)) else {
            return Ok((usual, wire));
        };
        let other = self.dialer_for_workspace(&cwd)?;
        match other.connect().await {
            Ok(wire) => Ok((other, wire)),
            // The workspace may not exist. Make the call on the usual connection, where the daemon
            // gives a better error.
            Err(error) if matches!(error.status().map(u16::from), None | Some(400 | 404)) => {
                self.others.lock().by_cwd.remove(&cwd);
                Ok((usual, wire))
            }
            Err(error) => Err(error),
        }
    }

    fn dialer_for_workspace(&self, cwd: &str) -> Result<Arc<Dialer>, Error> {
        let (mut others, primary) = (self.others.lock(), &self.primary);
        if primary.disposal.is_cancelled() {
            return Err(disposed());
        }
        let dial = || {
            let there = primary.plain.endpoint().clone().with_workspace(cwd);
            Arc::new(Dialer::new(primary.plain.with_new_pool(there), primary.wire_type))
        };
        Ok(Arc::clone(others.by_cwd.entry(cwd.to_owned()).or_insert_with(dial)))
    }

    pub(super) fn dispose(&self) {
        self.primary.dispose();
        let Others { by_cwd, by_session } = std::mem::take(&mut *self.others.lock());
        by_cwd.values().chain(by_session.values()).for_each(|dialer| dialer.dispose());
    }
}
