//! The wires, and the operations that mean the same on each.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One of the daemon's three wires.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Wire {
    /// REST, with events over SSE.
    Rest,
    /// ACP over HTTP, with replies and events over SSE.
    AcpHttp,
    /// ACP over WebSocket.
    AcpWs,
}

/// What a client asks of the daemon, whatever the wire.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Op {
    /// ACP's `initialize`.
    Initialize,
    /// The WebSocket upgrade.
    Upgrade,
    /// `GET /acp` for the connection's own stream.
    ConnectionStream,
    /// `DELETE /acp`.
    Disconnect,
    /// A session's event stream, on REST or ACP over HTTP. Params: `lastEventId`, `epoch`, `maxQueued`, `snapshot`.
    Events,
    /// ACP's `authenticate`, which always succeeds. Params: `methodId`.
    Authenticate,
    /// `GET /health`. Params: `deep`.
    Health,
    /// `GET /capabilities`.
    Capabilities,
    /// Creates a session. Params: `cwd`, `sessionId`, and on REST `sessionScope` and `approvalMode`.
    NewSession,
    /// Loads a session, with its history. Params: `cwd`, and on REST `approvalMode`.
    LoadSession,
    /// Loads a session, without its history. Params: `cwd`, and on REST `approvalMode`.
    ResumeSession,
    /// Copies a session. Params: `name`, and on REST `atRecordId`.
    ForkSession,
    /// Closes a session.
    CloseSession,
    /// Closes sessions, and removes their transcripts. Params: `sessionIds`.
    DeleteSessions,
    /// Takes the caller off a session's clients.
    Detach,
    /// Tells a session that its client is alive.
    Heartbeat,
    /// Starts a turn. Params: `prompt`.
    Prompt,
    /// Cancels the running turn.
    Cancel,
    /// Lists the running and queued prompts, on REST.
    PendingPrompts,
    /// Removes a queued prompt, on REST. Params: `promptId`.
    RemovePendingPrompt,
    /// A permission vote, in any of its forms. Params: `requestId`, `outcome`.
    Vote,
    /// Switches the model; the only one is `scripted`. Params: `modelId`.
    SetModel,
    /// Switches the approval mode. Params: `mode`, and on REST `persist` and `planMode`.
    SetMode,
    /// Sets an option: `mode` or `model` on ACP, `reasoning_effort` on REST. Params: `configId`, `value`.
    SetConfigOption,
    /// Renames a session. Params: `displayName`.
    UpdateMetadata,
    /// Sums up a session.
    Recap,
    /// Asks a side question. Params: `question`.
    Btw,
    /// Pretends to run a command; on REST it needs a client id. Params: `command`.
    Shell,
    /// Reads a session's models and modes.
    Context,
    /// Reads a session's token usage. Params: `detail`.
    ContextUsage,
    /// Sums up a loaded session's state, on REST.
    SessionStatus,
    /// Lists a session's slash commands.
    SupportedCommands,
    /// Lists a session's background tasks.
    Tasks,
    /// Reads a page of a session's transcript, on REST. Params: `limit`, `cursor`, `direction`.
    Transcript,
    /// Gives a session's transcript as a file, on REST. Params: `format`.
    Export,
    /// Lists the workspace's MCP servers.
    McpStatus,
    /// Lists the providers of models.
    Providers,
    /// Describes the daemon's process.
    Environment,
    /// Lists the daemon's checks of its readiness.
    Preflight,
    /// Lists the agent's tools.
    Tools,
    /// Lists the agent's skills.
    Skills,
    /// Lists the settings and their values, on REST.
    Settings,
    /// Asks the model outside any session, on REST. Params: `prompt`.
    Generate,
    /// Lists the workspace's agents.
    ListAgents,
    /// Creates an agent. Params: `name`, `description`, `systemPrompt`, `scope`, `tools`, `model`,
    /// and on REST `disallowedTools`, `approvalMode` and other options.
    CreateAgent,
    /// Reads an agent. Params: `agentType`, and on REST `scope`.
    GetAgent,
    /// Deletes an agent. Params: `agentType`, `scope`.
    DeleteAgent,
    /// Lists the sessions. Params: `workspaceCwd`, `size`, `cursor`, `archiveState`.
    ListSessions,
    /// Lists an MCP server's tools. Params: `serverName`.
    McpTools,
    /// Reads text. Params: `path`, `maxBytes`, `line`, `limit`.
    ReadFile,
    /// Reads bytes. Params: `path`, `offset`, `maxBytes`.
    ReadFileBytes,
    /// Describes a file or folder. Params: `path`.
    Stat,
    /// Lists a folder. Params: `path`.
    ListDirectory,
    /// Finds files. Params: `pattern`, `maxResults`.
    Glob,
    /// Writes text. Params: `path`, `content`, and on REST `mode`, `expectedHash`, `bom` and `lineEnding`.
    WriteFile,
    /// Replaces text in a file. Params: `path`, `oldText`, `newText`, and on REST `expectedHash`.
    EditFile,
    /// Any other route or method. Params: `route` or `method`.
    Unknown,
}
