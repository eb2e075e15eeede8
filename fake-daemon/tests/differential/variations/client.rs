//! A client on one wire, which reads the frames of all its streams in the order of their arrival.

use daemon_bare_client::{Answer, Headers, Peer, Request, SESSION_ID, rpc};
use serde_json::{Value, json};

use super::within_deadline;
use crate::daemon::DaemonUnderTest;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wire {
    Rest,
    AcpHttp,
    AcpWs,
}

pub(super) struct WireClient {
    pub(super) wire: Wire,
    peer: Peer,
    frames_read: usize,
    pub(super) session: String,
    /// REST's client id.
    pub(super) client_id: String,
}

impl WireClient {
    /// A client with a session of its own, subscribed to its events.
    pub(super) async fn new(daemon: &DaemonUnderTest, wire: Wire) -> Self {
        let peer = Peer::new(daemon.client.clone());
        let [session, client_id] = Default::default();
        let mut client = Self { wire, peer, frames_read: 0, session, client_id };
        within_deadline("connecting", client.connect(daemon)).await;
        client
    }

    async fn connect(&mut self, daemon: &DaemonUnderTest) {
        let params = json!({"cwd": daemon.workspace, "sessionScope": "thread"});
        if self.wire == Wire::Rest {
            let created = daemon.client.call(Request::new("POST /session").body(params)).await;
            let created = created.unwrap().json.unwrap();
            self.session = created["sessionId"].as_str().unwrap().into();
            self.client_id = created["clientId"].as_str().unwrap().into();
            let events = Request::new(&format!("GET /session/{}/events", self.session));
            return self.listen("session", events).await;
        }
        if self.wire == Wire::AcpWs {
            self.peer.upgrade(Headers::new()).await.unwrap();
        }
        self.call("initialize", json!({"protocolVersion": 1})).await;
        if self.wire == Wire::AcpHttp {
            self.listen("connection", self.peer.to_acp("GET", None, Headers::new())).await;
        }
        let created = self.call("session/new", params).await;
        self.session = created["result"]["sessionId"].as_str().unwrap().into();
        if self.wire == Wire::AcpHttp {
            let events = self.peer.to_acp("GET", Some(&self.session), Headers::new());
            self.listen("session", events).await;
        } else {
            self.call("_qwen/session/heartbeat", json!({"sessionId": self.session})).await;
        }
    }

    async fn listen(&mut self, name: &str, request: Request) {
        assert_eq!(self.peer.listen(name, request).await.unwrap().status, 200);
    }

    /// Sends any text on ACP, and returns the answer to its POST, if it took one.
    pub(super) async fn post(&mut self, text: String) -> Option<Answer> {
        self.peer.post(text, None, [(SESSION_ID.into(), None)].into()).await.unwrap()
    }

    /// Sends an ACP request, and returns its id.
    pub(super) async fn send(&mut self, method: &str, params: Value) -> u64 {
        let id = self.peer.next_id();
        self.post(rpc(id, method, params).to_string()).await;
        id
    }

    /// Sends an ACP request, and returns its reply. The frames before that are skipped.
    pub(super) async fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params).await;
        loop {
            let mut frame = self.next_frame().await;
            if frame["type"] == "reply" && frame["message"]["id"] == id {
                return frame["message"].take();
            }
        }
    }

    pub(super) async fn next_frame(&mut self) -> Value {
        let (mut frames, index) = (self.peer.frames(), self.frames_read);
        self.frames_read += 1;
        frames.wait_for(|frames| frames.len() > index).await.unwrap()[index].clone()
    }
}
