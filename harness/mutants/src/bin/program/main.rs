//! A program for `run --program` on any wire, with bugs and choices that its arguments switch on.
//!
//! It stands on the bare client, and shares nothing with the reference client.

mod answer;
mod flags;
mod link;
mod naive;
mod retry;
mod turn;

use std::process::ExitCode;
use std::time::Duration;

use daemon_bare_client::Result;
use tokio::signal::unix::{SignalKind, signal};

use crate::flags::Flag::*;
use crate::link::Link;
use crate::turn::Turn;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    if PrintsToken.is_on() {
        eprintln!("using the token {}", variable("DAEMON_TOKEN"));
    }
    if PrintsBanners.is_on() {
        println!("Asking the agent at {}", variable("DAEMON_URL"));
    }
    let mut outcome = run().await;
    if outcome.is_err() && StartsOver.is_on() {
        outcome = run().await;
    }
    if let Err(cause) = &outcome {
        eprintln!("error: {cause}");
    }
    ExitCode::from(u8::from(outcome.is_err() && !AlwaysSucceeds.is_on()))
}

async fn run() -> Result<()> {
    let mut interrupts = signal(SignalKind::interrupt())?;
    let mut turn = Turn::new(Link::new()?);
    tokio::select! {
        opened = turn.open() => opened?,
        _ = interrupts.recv(), if !IgnoresSigint.is_on() => return Err("interrupted".into()),
    }
    // SIGINT waits for this, since only the 202 tells which prompt to cancel.
    turn.prompt().await?;
    let outcome = tokio::select! {
        outcome = turn.follow() => outcome,
        _ = interrupts.recv(), if !IgnoresSigint.is_on() => {
            if !NeverCancels.is_on() {
                tokio::time::timeout(Duration::from_secs(2), turn.cancel()).await??;
            }
            Err("interrupted".into())
        }
    };
    turn.answer.finish();
    outcome
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}
