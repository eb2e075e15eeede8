//! The workspace's subagents.

use http::{Method, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::DaemonClient;
use crate::reference::http::encode_path_segment;
use crate::{Error, FetchOptions};

const AGENTS: &str = "/workspace/agents";

/// A subagent's definition.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Agent {
    /// Its name.
    pub name: String,
    /// When the model should use it.
    #[serde(default)]
    pub description: String,
    /// Its instructions, which a list leaves out.
    pub system_prompt: Option<String>,
    /// The other fields.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

/// Where an agent is saved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AgentScope {
    /// In the workspace.
    #[default]
    Workspace,
    /// In the user's home folder.
    Global,
}

/// An agent to create.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NewAgent {
    name: String,
    description: String,
    system_prompt: String,
    scope: AgentScope,
    #[serde(flatten)]
    extra: Map<String, Value>,
}

impl NewAgent {
    /// An agent in the workspace, with every tool and the session's model.
    pub fn new(
        name: impl Into<String>,
        description: impl Into<String>,
        system_prompt: impl Into<String>,
    ) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            system_prompt: system_prompt.into(),
            scope: AgentScope::Workspace,
            extra: Map::new(),
        }
    }

    /// Sets where it is saved.
    #[must_use]
    pub fn with_scope(self, scope: AgentScope) -> Self {
        Self { scope, ..self }
    }

    /// Limits it to these tools.
    #[must_use]
    pub fn with_tools(self, tools: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with_field("tools", Vec::<String>::from_iter(tools.into_iter().map(Into::into)))
    }

    /// Sets its model.
    #[must_use]
    pub fn with_model(self, model: impl Into<String>) -> Self {
        self.with_field("model", model.into())
    }

    /// Sets any other field of the request, such as `disallowedTools` or `approvalMode`.
    #[must_use]
    pub fn with_field(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.extra.insert(name.into(), value.into());
        self
    }
}

impl DaemonClient {
    /// Every agent, built-in ones too.
    pub async fn list_agents(&self) -> Result<Vec<Agent>, Error> {
        #[derive(Deserialize)]
        struct Listed {
            agents: Vec<Agent>,
        }
        let listed: Listed = self.call(Method::GET, AGENTS, None, FetchOptions::default()).await?;
        Ok(listed.agents)
    }

    /// Creates an agent. A name that is taken gives 409 on REST, and 400 on ACP.
    pub async fn create_agent(&self, agent: NewAgent) -> Result<Agent, Error> {
        #[derive(Deserialize)]
        struct Created {
            agent: Agent,
        }
        let (body, options) = (json!(agent), FetchOptions::default());
        let created: Created = self.call(Method::POST, AGENTS, Some(&body), options).await?;
        Ok(created.agent)
    }

    /// The agent with this name, if there is one.
    pub async fn agent(&self, name: &str) -> Result<Option<Agent>, Error> {
        let path = format!("{AGENTS}/{}", encode_path_segment(name)?);
        none_if_not_found(self.call(Method::GET, &path, None, FetchOptions::default()).await)
    }

    /// Deletes an agent. Returns false if there was none.
    pub async fn delete_agent(&self, name: &str) -> Result<bool, Error> {
        let path = format!("{AGENTS}/{}", encode_path_segment(name)?);
        let deleted = self.send(Method::DELETE, &path, None, FetchOptions::default()).await;
        Ok(none_if_not_found(deleted)?.is_some())
    }
}

fn none_if_not_found<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    result.map(Some).or_else(|error| {
        let body = error.json().unwrap_or_default();
        let missing = match error.status() {
            Some(StatusCode::NOT_FOUND) => body["code"] == "agent_not_found",
            // ACP loses the status and the code, and only the message tells.
            Some(StatusCode::BAD_REQUEST) => {
                body["error"].as_str().is_some_and(|message| message.ends_with("\" not found"))
            }
            _ => false,
        };
        if missing { Ok(None) } else { Err(error) }
    })
}
