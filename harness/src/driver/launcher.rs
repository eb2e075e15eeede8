//! Starts a driver, and checks what it says of itself.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::local::LocalDriver;
use super::process::ProcessDriver;
use super::protocol::operation::{self, FETCH, INITIALIZE};
use super::protocol::{self, Feature, Hello, Request};
use super::subject::Subject;
use super::{Driver, RequestError, decode};
use crate::error::{Error, misspelt};
use crate::stage::Clock;
use crate::util::json::name_of;

/// How to get a driver.
#[derive(Debug, Clone)]
pub(crate) enum Launcher {
    Local(Subject),
    /// A command line, split into words as a shell would.
    Command(String),
}

impl Launcher {
    /// Starts a driver and greets it.
    pub(crate) async fn launch(
        &self,
        deadline: Duration,
    ) -> Result<(Arc<dyn Driver>, Hello), Error> {
        let (driver, name): (Arc<dyn Driver>, _) = match self {
            Self::Local(subject) => {
                (Arc::new(LocalDriver::new(subject.clone())), "in this process".into())
            }
            Self::Command(command) => {
                (Arc::new(ProcessDriver::spawn(command)?), format!("`{command}`"))
            }
        };
        // Many drivers start at once, and the time in which one waits for a core is not its own.
        let clock = Clock::new();
        clock.follow(driver.process(), false);
        clock.begin_step(deadline);
        let hello = driver.send(Request::Hello { version: protocol::VERSION });
        let reply = clock.until_deadline(hello).await;
        let misspelling = reply.iter().flatten().find_map(misspelling);
        let complaint = match reply
            .map(|result| result.and_then(|hello| decode::<Hello>("hello", hello)))
        {
            Some(Ok(hello)) if hello.version != protocol::VERSION => {
                format!(
                    "speaks version {} of the protocol, not {}",
                    hello.version,
                    protocol::VERSION
                )
            }
            Some(Ok(_)) if let Some(complaint) = misspelling => complaint,
            Some(Ok(hello)) if hello.transports.is_empty() => {
                "declares no transport in `hello`".into()
            }
            Some(Ok(hello)) if !hello.has(FETCH) && !hello.has(INITIALIZE) => {
                "lists neither `fetch` nor `initialize` among its `operations`".into()
            }
            Some(Ok(hello)) => return Ok((driver, hello)),
            Some(Err(RequestError::Broken(how) | RequestError::Misbehaved(how))) => how,
            Some(Err(RequestError::Thrown(thrown))) => format!("answered `hello` with {thrown}"),
            None => format!(
                "did not answer `hello` within {} ms; it must flush each line, and a slow start needs a longer --deadline-ms",
                deadline.as_millis()
            ),
        };
        let stderr = driver.take_stderr();
        let log = if stderr.is_empty() {
            stderr
        } else {
            format!("\nIts stderr:\n{}", stderr.trim_end())
        };
        Err(Error::new(format!("the driver {name} {complaint}{log}")))
    }
}

/// A misspelt name would only get cases skipped. Other unknown names may be from a later version of ACP or the protocol.
fn misspelling(hello: &Value) -> Option<String> {
    let features = Vec::from_iter(Feature::ALL.iter().map(name_of));
    [("operations", operation::all()), ("features", features)].iter().find_map(|(key, known)| {
        let listed = Vec::from_iter(hello[key].as_array()?.iter().filter_map(Value::as_str));
        listed.iter().find_map(|name| {
            let meant = misspelt(name, known).filter(|meant| !listed.contains(meant))?;
            Some(format!("lists the unknown name `{name}` in its `{key}`; did you mean `{meant}`?"))
        })
    })
}
