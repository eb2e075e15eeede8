//! One case's use of a driver: fresh handles, and a trace of every message.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use futures::FutureExt;

use super::real::memory::MemoryShare;
use super::trace::{Lane, TRACED_BYTES, Tracer};
use crate::driver::protocol::{Request, Thrown};
use crate::driver::{Driver, DriverReply, RequestError};
use crate::util::{json, machine};

#[derive(Clone)]
pub(crate) struct DriverLink(Arc<LinkState>);

struct LinkState {
    driver: Arc<dyn Driver>,
    tracer: Tracer,
    /// Makes the message of what the subject throws a JSON string, so that it is withheld like the daemon's own words.
    quotes_errors: bool,
    /// Counts relayed results against the memory limit. `None` on a fake.
    memory: Option<Arc<MemoryShare>>,
    shortage: OnceLock<String>,
}

/// A name that no other handle in this process has.
pub(crate) fn new_handle(kind: &str) -> String {
    static LAST: AtomicU64 = AtomicU64::new(0);
    format!("{kind}{}", LAST.fetch_add(1, Ordering::Relaxed) + 1)
}

impl DriverLink {
    pub(crate) fn new(
        driver: Arc<dyn Driver>,
        tracer: Tracer,
        quotes_errors: bool,
        memory: Option<Arc<MemoryShare>>,
    ) -> Self {
        Self(Arc::new(LinkState {
            driver,
            tracer,
            quotes_errors,
            memory,
            shortage: OnceLock::new(),
        }))
    }

    pub(crate) fn send(&self, request: Request) -> DriverReply {
        let message = serde_json::json!(request);
        let (method, params) = (message["method"].as_str().unwrap_or_default(), &message["params"]);
        let handle = ["call", "subscription", "target", "transport", "request"]
            .into_iter()
            .find_map(|key| params[key].as_str());
        let channel = format!("{method} {}", handle.unwrap_or_default());
        self.0.tracer.record_json(Lane::ToTransport, channel.clone(), params);

        let link = self.clone();
        let traced = self.0.driver.send(request).map(move |mut outcome| {
            let text = match &mut outcome {
                Ok(result) => {
                    if let Some(memory) = &link.0.memory {
                        memory.count_value(result);
                    }
                    json::brief(result, TRACED_BYTES)
                }
                Err(RequestError::Thrown(thrown)) => {
                    if link.0.quotes_errors {
                        thrown.message = json::write(&thrown.message);
                    }
                    link.check_for_shortage(thrown);
                    format!("threw {thrown}")
                }
                Err(RequestError::Misbehaved(how)) => {
                    if link.0.quotes_errors {
                        *how = format!("misbehaved: {}", json::write(how));
                    }
                    format!("the client {how}")
                }
                Err(RequestError::Broken(how)) => format!("the driver {how}"),
            };
            link.0.tracer.record(Lane::FromTransport, channel, text);
            outcome
        });
        traced.boxed()
    }

    /// The resource shortage, if any, at the time that the transport threw.
    pub(crate) fn shortage(&self) -> Option<String> {
        self.0.shortage.get().cloned()
    }

    /// Checks for resource exhaustion now: other cases free descriptors as they end.
    fn check_for_shortage(&self, thrown: &Thrown) {
        let reported = machine::is_resource_exhaustion(&thrown.message)
            .then(|| format!("the machine ran short of sockets ({})", thrown.message));
        if let Some(shortage) = machine::descriptor_shortage().or(reported) {
            self.0.shortage.get_or_init(|| shortage);
        }
    }
}
