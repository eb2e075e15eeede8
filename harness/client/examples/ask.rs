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

use daemon_transport::{
    AutoReconnectTransport, DaemonClient, Endpoint, Entry, FetchOptions, NewSession, PromptRequest,
    Session, Turn, Vote,
};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let endpoint = Endpoint::new(&var("DAEMON_URL")?)?.with_token(var("DAEMON_TOKEN")?);
    let wire = var("DAEMON_TRANSPORT").unwrap_or("rest".into()).parse()?;
    let transport = Arc::new(AutoReconnectTransport::new(endpoint.clone(), wire));
    let client = DaemonClient::with_transport(endpoint, transport);
    let session = Session::create(client, NewSession::default()).await?;

    let prompt = PromptRequest::text(var("DAEMON_PROMPT")?);
    let turn = tokio::select! {
        turn = session.prompt(prompt, FetchOptions::default()) => turn?,
        Err(error) = refuse_permissions(&session) => return Err(error.into()),
        _ = tokio::signal::ctrl_c() => {
            session.cancel().await?;
            return Err("interrupted".into());
        }
    };
    let entries = session.view().read(|transcript| transcript.entries().to_vec());
    for entry in entries.rsplit(|entry| matches!(entry, Entry::User(_))).next().unwrap_or_default() {
        if let Entry::Agent(text) = entry {
            print!("{text}");
        }
    }
    match turn {
        Turn::Finished(end) if end.stop_reason == "end_turn" => Ok(()),
        Turn::Finished(end) => Err(end.stop_reason.into()),
        Turn::Lost(why) => Err(why.into()),
    }
}

async fn refuse_permissions(session: &Session) -> Result<(), daemon_transport::Error> {
    let mut view = session.view();
    while let Some(request) = view.until(|it| it.permissions().first().cloned()).await {
        session.vote(&request.request_id, Vote::Cancelled).await?;
        view.changed().await;
    }
    Ok(())
}
