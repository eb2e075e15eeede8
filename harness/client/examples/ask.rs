//! Holds one turn, prints the answer, and exits with 0 if the turn ended well. It refuses every permission.
//!
//! ```sh
//! DAEMON_URL=http://127.0.0.1:4170 DAEMON_TOKEN=... DAEMON_PROMPT=Hello cargo run --example ask
//! ```
//!
//! `DAEMON_TRANSPORT` may name a wire.

use std::env::var;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use daemon_transport::{
    AcpHttpTransport, AcpWsTransport, DaemonClient, DaemonTransport, Endpoint, Entry, FetchOptions,
    NewSession, PromptRequest, RestSseTransport, Session, Transcript, Turn, Vote,
};

const TIMEOUT: Duration = Duration::from_secs(30);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let endpoint = Endpoint::new(&var("DAEMON_URL")?)?.with_token(var("DAEMON_TOKEN")?);
    let transport: Arc<dyn DaemonTransport> = match var("DAEMON_TRANSPORT").as_deref() {
        Ok("acp-http") => Arc::new(AcpHttpTransport::new(endpoint.clone())),
        Ok("acp-ws") => Arc::new(AcpWsTransport::new(endpoint.clone())),
        _ => Arc::new(RestSseTransport::new(endpoint.clone())),
    };
    let client = DaemonClient::with_transport(endpoint, transport).with_timeout(TIMEOUT);
    let session =
        Session::create(client, NewSession::default()).await?.with_recovery_timeout(TIMEOUT);

    let text = var("DAEMON_PROMPT")?;
    let prompt = Entry::User(text.clone());
    let turn = tokio::select! {
        turn = session.prompt(PromptRequest::text(text), FetchOptions::default()) => turn?,
        Err(error) = refuse_permissions(&session, &prompt) => return Err(error),
        _ = tokio::signal::ctrl_c() => {
            session.abort_prompt().await?;
            return Err("interrupted".into());
        }
    };
    let transcript = session.view().read(Transcript::clone);
    for entry in transcript.entries().iter().skip_while(|entry| **entry != prompt) {
        if let Entry::Agent(text) = entry {
            print!("{text}");
        }
    }
    match turn {
        Turn::Lost(why) => Err(why.into()),
        Turn::Finished(end) if end.stop_reason != "end_turn" => Err(end.stop_reason.into()),
        Turn::Finished(_) if transcript.is_truncated() => {
            Err("a part of the answer is lost".into())
        }
        Turn::Finished(_) => Ok(()),
    }
}

/// A request that comes before the prompt is in the transcript belongs to another client's turn.
async fn refuse_permissions(session: &Session, prompt: &Entry) -> Result<(), Box<dyn Error>> {
    let mut view = session.view();
    let own = |it: &Transcript| {
        it.permissions().first().filter(|_| it.entries().contains(prompt)).cloned()
    };
    while let Some(request) = view.until(own).await {
        session.vote(&request.request_id, Vote::Cancelled).await?;
        view.changed().await;
    }
    Ok(())
}
