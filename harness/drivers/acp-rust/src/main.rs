//! Speaks the driver protocol for the official ACP SDK for Rust. It only relays.

mod json;
mod subject;

use std::collections::HashMap;
use std::error::Error;
use std::fmt::Display;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, from_str, json};
use tokio::sync::mpsc;

use subject::{Outcome, Subject};

#[derive(Deserialize)]
struct Request<'a> {
    id: u64,
    method: &'a str,
    #[serde(borrow)]
    params: &'a RawValue,
}

/// The parameters of all methods. What goes to the client stays text until then, since its types may not hold it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Params<'a> {
    transport: String,
    request: String,
    method: String,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    #[serde(borrow)]
    value: Option<&'a RawValue>,
}

#[derive(Default)]
struct Driver {
    subjects: HashMap<String, Subject>,
}

impl Driver {
    /// Handles a request, whose answer may come later. An error is the driver's, and not the SDK's.
    async fn receive(&mut self, request: &Request<'_>) -> Result<(), Box<dyn Error>> {
        let (id, params) = (request.id, from_str::<Params>(request.params.get())?);
        let subject = self.subjects.get_mut(&params.transport).ok_or("unknown transport");
        match request.method {
            "hello" => {
                let hello = json!({
                    "version": 1,
                    "name": "agent-client-protocol (Rust)",
                    "transports": ["acp-http", "acp-ws"],
                    "operations": subject::operations(),
                    "echo": true,
                });
                settle(id, Ok(hello));
            }
            "echo" => {
                let text = params.value.unwrap_or(RawValue::NULL);
                match json::exact(text) {
                    Ok(value) => settle(id, Ok(Value::from_iter([("value", value)]))),
                    // The SDK's results are `Value`s, so what those can't hold is lost before the driver has it.
                    Err(_) => answer(id, "result", &format!(r#"{{"value":{text}}}"#)),
                }
            }
            "create" => {
                let subject = Subject::new(from_str(request.params.get())?);
                self.subjects.insert(params.transport, subject);
                settle(id, Ok(json!({})));
            }
            "call" => {
                let subject = subject?;
                let started = match json::exact(params.params.unwrap_or(RawValue::NULL)) {
                    Ok(value) => subject.call(&params.method, &value).await,
                    Err(error) => Err(error.into()),
                };
                settle_later(id, subject, started);
            }
            "incoming" => {
                let subject = subject?;
                settle_later(id, subject, Ok(subject.incoming()));
            }
            "respond" => {
                let handler = self
                    .subjects
                    .values()
                    .find_map(|subject| subject.take_handler(&params.request));
                let handler = handler.ok_or("unknown request")?;
                let result = params.result.map(json::exact).transpose().map_err(Into::into);
                settle(id, result.and_then(|result| subject::respond(handler, result)));
            }
            "dispose" => {
                let subject = subject?;
                let started = subject.dispose().await;
                settle_later(id, subject, started);
            }
            "release" => {
                self.subjects.remove(&params.transport);
                settle(id, Ok(json!({})));
            }
            method => return Err(format!("unknown method {method}").into()),
        }
        Ok(())
    }
}

fn settle_later(
    id: u64,
    owner: &mut Subject,
    started: Outcome<impl Future<Output = Outcome> + Send + 'static>,
) {
    match started {
        Ok(work) => drop(owner.tasks.spawn(async move { settle(id, work.await) })),
        Err(error) => settle(id, Err(error)),
    }
}

fn settle(id: u64, outcome: Outcome) {
    match outcome {
        Ok(result) => answer(id, "result", &result),
        Err(error) => answer(
            id,
            "error",
            &json!({"code": 1, "message": error.to_string(), "data": {"kind": "other"}}),
        ),
    }
}

fn answer(id: u64, key: &str, value: &impl Display) {
    let line = format!(r#"{{"jsonrpc":"2.0","id":{id},"{key}":{value}}}"#);
    println!("{line}");
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let (sender, mut lines) = mpsc::unbounded_channel();
    std::thread::spawn(move || std::io::stdin().lines().try_for_each(|line| sender.send(line)));
    let mut driver = Driver::default();
    while let Some(line) = lines.recv().await {
        let line = line?;
        let request: Request = from_str(&line)?;
        if let Err(error) = driver.receive(&request).await {
            answer(request.id, "error", &json!({"code": -32603, "message": error.to_string()}));
        }
    }
    // Exit without waiting for pending tasks.
    std::process::exit(0)
}
