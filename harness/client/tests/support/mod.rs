//! What the test targets share. Each uses a part of it.
#![allow(dead_code)]

#[path = "../../examples/chat.rs"]
mod chat;
pub(crate) mod plain_acp;

use std::sync::Arc;
use std::time::Duration;

use daemon_transport::{
    AcpHttpTransport, AcpWsTransport, DaemonClient, DaemonEvent, DaemonTransport, Endpoint, Entry,
    EventStream, FetchOptions, NewSession, PromptRequest, RestSseTransport, Session, SessionState,
    SubscribeOptions, Transcript, TransportType, Turn,
};
use futures::StreamExt;
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

pub(crate) fn transport(endpoint: &Endpoint, wire: TransportType) -> Arc<dyn DaemonTransport> {
    match wire {
        TransportType::Rest => Arc::new(RestSseTransport::new(endpoint.clone())),
        TransportType::AcpHttp => Arc::new(AcpHttpTransport::new(endpoint.clone())),
        TransportType::AcpWs => Arc::new(AcpWsTransport::new(endpoint.clone())),
    }
}

pub(crate) fn client(endpoint: &Endpoint, wire: TransportType) -> DaemonClient {
    DaemonClient::with_transport(endpoint.clone(), transport(endpoint, wire))
}

/// Turns a hang into a failure at the caller's line.
#[track_caller]
pub(crate) fn with_deadline<T>(work: impl Future<Output = T>) -> impl Future<Output = T> {
    let caller = std::panic::Location::caller();
    async move {
        let result = tokio::time::timeout(Duration::from_secs(30), work).await;
        result.unwrap_or_else(|_| panic!("hung at {caller}"))
    }
}

/// Reads the head of one HTTP request, and no more.
pub(crate) async fn read_head(socket: &mut TcpStream) -> String {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        head.push(socket.read_u8().await.unwrap().into());
    }
    head
}

/// Skips to the next event of this type.
pub(crate) async fn next_of(events: &mut EventStream, event_type: &str) -> DaemonEvent {
    loop {
        let event = with_deadline(events.next()).await.expect(event_type).unwrap();
        if event.event_type() == event_type {
            return event;
        }
    }
}

/// A subscription that has been seen to work.
pub(crate) async fn live_events(client: &DaemonClient, session: &str) -> EventStream {
    let mut events = client.events(session, SubscribeOptions::default().with_last_event_id(0));
    let live = next_of(&mut events, "session_metadata_updated");
    tokio::join!(biased; live, client.rename_session(session, "live")).1.unwrap();
    events
}

pub(crate) async fn say(session: &Session, text: &str) -> Turn {
    with_deadline(session.prompt(PromptRequest::text(text), FetchOptions::default())).await.unwrap()
}

pub(crate) fn entries(session: &Session) -> Vec<Entry> {
    session.view().read(|transcript| transcript.entries().to_vec())
}

/// The entries of one turn of the scripted model.
pub(crate) fn greeting(prompt: &str) -> [Entry; 2] {
    [Entry::User(prompt.into()), Entry::Agent("Hello, world.".into())]
}

/// Has the chat example write a file, allowed once, and checks what it shows.
pub(crate) async fn chat_through_a_vote(endpoint: &Endpoint, wire: TransportType) {
    let mut screen = Vec::new();
    with_deadline(chat::chat(client(endpoint, wire), &b"WRITE_FILE\n2\n"[..], &mut screen))
        .await
        .unwrap();
    let screen = String::from_utf8(screen).unwrap();
    let mut rest = screen.as_str();
    for part in [wire.as_str(), "Allow this? Writing to", "2. Allow", "Hello, world.\n[end_turn]"] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in:\n{screen}")).1;
    }
}

/// Starts a turn that never ends, has `set_down` begin and end an outage, and checks the recovery.
pub(crate) async fn lose_a_turn(client: DaemonClient, set_down: impl AsyncFn(bool)) {
    let impatient = client.with_patience(Duration::ZERO);
    let session = &Session::create(impatient, NewSession::default()).await.unwrap();
    assert!(matches!(say(session, "SAY_HELLO first").await, Turn::Finished(_)));
    let mut view = session.view();
    let (turn, ()) = tokio::join!(say(session, "HANG"), async {
        with_deadline(view.until(|transcript| transcript.entries().get(3).cloned())).await.unwrap();
        set_down(true).await;
        let down = |it: &Transcript| matches!(it.state(), SessionState::Recovering).then_some(());
        with_deadline(view.until(down)).await.unwrap();
        set_down(false).await;
    });
    assert!(matches!(turn, Turn::Lost(_)), "{turn:?}");
    assert_eq!(session.client().transport().transport_type(), TransportType::Rest);
    assert_eq!(view.read(|transcript| transcript.resyncs()), 1);

    // Over HTTP, the daemon is still running the lost turn.
    session.cancel().await.unwrap();
    assert!(matches!(say(session, "SAY_HELLO again").await, Turn::Finished(_)));
    let all = entries(session);
    let (first, rest) = all.split_at(2);
    let (lost, last) = rest.split_at(rest.len() - 2);
    assert_eq!(first, greeting("SAY_HELLO first"));
    assert_eq!(last, greeting("SAY_HELLO again"));
    let whole = [Entry::User("HANG".into()), Entry::Agent("Hello, ".into())];
    assert!(whole.starts_with(lost), "{all:?}");
}
