//! Sessions, and the short calls on one.

use std::time::Instant;

use http::{HeaderValue, Method, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    DaemonClient, NewSession, SessionInfo, ShellOutput, Vote, session_path, without_default_timeout,
};
use crate::reference::http::encode_path_segment;
use crate::reference::object::Object;
use crate::{Error, FetchOptions};

impl DaemonClient {
    /// Creates a session.
    pub async fn create_session(&self, session: NewSession) -> Result<SessionInfo, Error> {
        let mut body = self.with_cwd_field(json!({"sessionScope": "thread"}), None);
        session.body.into_iter().for_each(|(name, value)| body[name] = value);
        let info: SessionInfo =
            self.call(Method::POST, "/session", Some(&body), FetchOptions::default()).await?;
        if info.session_id.is_empty() {
            return Err(Error::other("unexpected answer from /session: no sessionId"));
        }
        Ok(self.cache_attached_session(info, &body))
    }

    /// Attaches to a session, live or saved, and gets its [history](SessionInfo::history).
    pub async fn load_session(&self, session_id: &str) -> Result<SessionInfo, Error> {
        self.restore(session_id, "/load").await
    }

    /// Attaches to a session, live or saved, without its history.
    pub async fn resume_session(&self, session_id: &str) -> Result<SessionInfo, Error> {
        self.restore(session_id, "/resume").await
    }

    /// Closes a session for all its clients. One that was prompted can be loaded again.
    pub async fn close_session(&self, session_id: &str) -> Result<(), Error> {
        let path = session_path(session_id, "")?;
        self.send(Method::DELETE, &path, None, FetchOptions::default()).await?;
        // Keep the session's epoch and workspace, which are needed if it is loaded again.
        self.update_cached_session(session_id, |session| session.client_id = None);
        Ok(())
    }

    /// Every session of the workspace at `cwd`, through all pages.
    pub async fn list_sessions(&self, cwd: &str) -> Result<Vec<SessionInfo>, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Page {
            sessions: Vec<SessionInfo>,
            next_cursor: Option<String>,
        }
        let first = format!("/workspace/{}/sessions", encode_path_segment(cwd)?);
        let (mut path, mut sessions) = (first.clone(), Vec::new());
        loop {
            let page: Page = self.call(Method::GET, &path, None, FetchOptions::default()).await?;
            for session in &page.sessions {
                self.update_cached_session(&session.session_id, |it| it.cwd = Some(cwd.to_owned()));
            }
            sessions.extend(page.sessions);
            let Some(cursor) = page.next_cursor else { return Ok(sessions) };
            let next = format!("{first}?cursor={}", encode_path_segment(&cursor)?);
            if std::mem::replace(&mut path, next) == path {
                return Err(Error::other("the list of sessions repeats its cursor"));
            }
        }
    }

    /// Gives a session its display name.
    pub async fn rename_session(&self, session_id: &str, name: &str) -> Result<(), Error> {
        let (path, body) = (session_path(session_id, "/metadata")?, json!({"displayName": name}));
        self.send(Method::PATCH, &path, Some(&body), FetchOptions::default()).await.map(drop)
    }

    /// Switches a session's model.
    pub async fn set_model(&self, session_id: &str, model_id: &str) -> Result<(), Error> {
        self.post_ignoring_body(session_id, "/model", json!({"modelId": model_id})).await
    }

    /// Tells the daemon that this client is still there.
    pub async fn heartbeat(&self, session_id: &str) -> Result<(), Error> {
        self.post_ignoring_body(session_id, "/heartbeat", json!({})).await
    }

    /// Stops the running turn.
    pub async fn cancel(&self, session_id: &str) -> Result<(), Error> {
        self.post_ignoring_body(session_id, "/cancel", json!({})).await
    }

    /// Answers a permission request. Returns false if it is no longer pending.
    pub async fn vote(
        &self,
        session_id: &str,
        request_id: &str,
        vote: Vote,
    ) -> Result<bool, Error> {
        let route = format!("/permission/{}", encode_path_segment(request_id)?);
        let mut body = json!({"outcome": vote});
        if let Vote::Selected { answers, .. } = vote
            && !answers.is_empty()
        {
            body["answers"] = json!(answers);
        }
        match self.post_ignoring_body(session_id, &route, body).await {
            Ok(()) => Ok(true),
            Err(error) => match error.status() {
                Some(StatusCode::NOT_FOUND | StatusCode::CONFLICT) => Ok(false),
                _ => Err(error),
            },
        }
    }

    /// Has the model sum up the session, if there is enough of it. No timeout by default.
    pub async fn recap(
        &self,
        session_id: &str,
        options: FetchOptions,
    ) -> Result<Option<String>, Error> {
        let answer: Value =
            self.post(session_id, "/recap", json!({}), without_default_timeout(options)).await?;
        Ok(answer["recap"].as_str().map(str::to_owned))
    }

    /// Asks a side question, which stays out of the conversation. No timeout by default.
    pub async fn btw(
        &self,
        session_id: &str,
        question: &str,
        options: FetchOptions,
    ) -> Result<Option<String>, Error> {
        let body = json!({"question": question});
        let answer: Value =
            self.post(session_id, "/btw", body, without_default_timeout(options)).await?;
        Ok(answer["answer"].as_str().map(str::to_owned))
    }

    /// Runs a shell command in the session, if the daemon allows that. No timeout by default.
    pub async fn shell(
        &self,
        session_id: &str,
        command: &str,
        options: FetchOptions,
    ) -> Result<ShellOutput, Error> {
        self.post(
            session_id,
            "/shell",
            json!({"command": command}),
            without_default_timeout(options),
        )
        .await
    }

    async fn restore(&self, session_id: &str, route: &str) -> Result<SessionInfo, Error> {
        let cwd = self.sessions.lock().get(session_id).and_then(|session| session.cwd.clone());
        let body = self.with_cwd_field(json!({}), cwd.as_deref());
        let path = session_path(session_id, route)?;
        let answer = self.send(Method::POST, &path, Some(&body), FetchOptions::default()).await?;
        let mut info = read_restored(&String::from_utf8_lossy(answer.body())).map_err(|cause| {
            Error::other(format!("unexpected answer from {path}: {cause}")).with_source(cause)
        })?;
        session_id.clone_into(&mut info.session_id);
        Ok(self.cache_attached_session(info, &body))
    }

    fn with_cwd_field(&self, mut body: Value, cwd: Option<&str>) -> Value {
        if let Some(cwd) = cwd.or(self.endpoint.workspace()) {
            body["cwd"] = cwd.into();
        }
        body
    }

    fn cache_attached_session(&self, info: SessionInfo, asked: &Value) -> SessionInfo {
        let client_id = info.client_id.as_deref().and_then(|id| HeaderValue::from_str(id).ok());
        self.update_cached_session(&info.session_id, |session| {
            session.client_id = client_id.map(|id| (Instant::now(), id));
            session.cwd = asked["cwd"].as_str().map(str::to_owned);
        });
        info
    }

    async fn post<T: DeserializeOwned>(
        &self,
        session_id: &str,
        route: &str,
        body: Value,
        options: FetchOptions,
    ) -> Result<T, Error> {
        self.call(Method::POST, &session_path(session_id, route)?, Some(&body), options).await
    }

    async fn post_ignoring_body(
        &self,
        session_id: &str,
        route: &str,
        body: Value,
    ) -> Result<(), Error> {
        self.post::<Value>(session_id, route, body, FetchOptions::default()).await.map(drop)
    }
}

/// Parses a load or resume response. Keeps the exact JSON text of its history, which serde would
/// not.
fn read_restored(answer: &str) -> serde_json::Result<SessionInfo> {
    let mut answer = Object::parse(answer)?;
    let history = ["compactedReplay", "liveJournal"].map(|name| {
        let events = answer.list(name).into_iter().filter_map(|it| Object::parse(it).ok()?.event());
        let events = events.collect();
        answer.remove(name);
        events
    });
    let mut info: SessionInfo = crate::json::parse(&answer.to_string())?;
    [info.compacted_replay, info.live_journal] = history;
    Ok(info)
}
