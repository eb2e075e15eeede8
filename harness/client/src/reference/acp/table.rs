//! Every REST route that has an ACP method. `docs/reference/routes.md` says how each was checked.

use http::StatusCode;

use self::Fallback::{Refuse, Rest, RestThenResume};
use self::ParamRule::{BodyUnder, Flag, Ignores, Meta, Number, OmitIf, ReadsOnly, Setup};

pub(super) const NEW: &str = "session/new";
pub(super) const FORK: &str = "session/fork";
pub(super) const PROMPT: &str = "session/prompt";
pub(super) const CANCEL: &str = "session/cancel";
pub(super) const LOAD: &str = "session/load";
pub(super) const RESUME: &str = "session/resume";
pub(super) const CLOSE: &str = "session/close";
pub(super) const VOTE: &str = "session/permission";
pub(super) const HEARTBEAT: &str = "_qwen/session/heartbeat";
pub(super) const UPDATE: &str = "session/update";
pub(super) const REQUEST_PERMISSION: &str = "session/request_permission";

const OK: StatusCode = StatusCode::OK;
const CREATED: StatusCode = StatusCode::CREATED;
const ACCEPTED: StatusCode = StatusCode::ACCEPTED;
const NO_CONTENT: StatusCode = StatusCode::NO_CONTENT;

/// A REST route and its ACP method. The params are the query, the body and the path's values in
/// one object; where a name repeats, the later of these wins.
pub(super) struct Route {
    /// The verb and the path, with each `{value}` named as ACP names it.
    pub(super) rest: &'static str,
    pub(super) method: &'static str,
    /// What REST gives on success.
    pub(super) status: StatusCode,
    pub(super) rules: &'static [ParamRule],
}

/// Where ACP wants something other than REST's names and values.
pub(super) enum ParamRule {
    /// This query value is a number.
    Number(&'static str),
    /// This query value is a boolean.
    Flag(&'static str),
    /// The body goes under this name.
    BodyUnder(&'static str),
    /// This value goes under `_meta`, with the second name.
    Meta(&'static str, &'static str),
    /// This query value, when it has this text, is left out.
    OmitIf(&'static str, &'static str),
    /// ACP requires `cwd` and `mcpServers`.
    Setup,
    /// The ACP method ignores these fields. A request that has one takes the fallback.
    Ignores(&'static [&'static str], Fallback),
    /// The ACP method reads this field only if it has one of these forms, each given by how its
    /// JSON starts. A request that has another takes the fallback.
    ReadsOnly(&'static str, &'static [&'static str], Fallback),
}

/// What to do with a request whose meaning ACP would change.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Fallback {
    Rest,
    /// Over REST, and then `session/resume` makes the session this connection's.
    RestThenResume,
    /// The request is refused, because REST's response would mean something else.
    Refuse,
}

const fn route(
    rest: &'static str,
    method: &'static str,
    status: StatusCode,
    rules: &'static [ParamRule],
) -> Route {
    Route { rest, method, status, rules }
}

#[rustfmt::skip]
const NEW_SESSION: &[ParamRule] = &[
    Setup,
    Meta("sessionId", "qwen-code/sessionId"),
    Ignores(&["approvalMode", "modelServiceId", "branch", "worktree"], RestThenResume),
    ReadsOnly("sessionScope", &[r#""thread""#], RestThenResume),
];

#[rustfmt::skip]
const RESTORE_SESSION: &[ParamRule] = &[
    Setup,
    Ignores(&["approvalMode", "sourceType", "sourceId"], RestThenResume),
    Ignores(&["historyPageSize", "liveReplayMode", "compactedReplayMode"], RestThenResume),
];

#[rustfmt::skip]
const NEW_AGENT: &[ParamRule] = &[
    Ignores(&["disallowedTools", "approvalMode", "permissionMode", "maxTurns", "runConfig"], Rest),
    Ignores(&["mcpServers", "hooks", "background", "color"], Rest),
    ReadsOnly("tools", &["["], Rest),
    ReadsOnly("model", &["\""], Rest),
];

/// The first match wins.
#[rustfmt::skip]
pub(super) static ROUTES: &[Route] = &[
    route("POST /session", NEW, OK, NEW_SESSION),
    route("POST /session/{sessionId}/prompt", PROMPT, OK, &[Ignores(&["deadlineMs", "delivery"], Refuse)]),
    route("POST /session/{sessionId}/cancel", CANCEL, NO_CONTENT, &[]),
    route("DELETE /session/{sessionId}", CLOSE, NO_CONTENT, &[]),
    route("POST /session/{sessionId}/load", LOAD, OK, RESTORE_SESSION),
    route("POST /session/{sessionId}/resume", RESUME, OK, RESTORE_SESSION),
    route("POST /session/{sessionId}/permission/{requestId}", VOTE, OK, &[]),
    route("POST /permission/{requestId}", VOTE, OK, &[]),
    route("POST /session/{sessionId}/model", "session/set_model", OK, &[]),
    route("PATCH /session/{sessionId}/metadata", "_qwen/session/update_metadata", OK, &[BodyUnder("metadata")]),
    route("PATCH /session/{sessionId}/organization", "_qwen/session/update_organization", OK, &[]),
    route("POST /session/{sessionId}/heartbeat", HEARTBEAT, OK, &[]),
    route("GET /session/{sessionId}/artifacts", "_qwen/session/artifacts", OK, &[]),
    route("GET /session/{sessionId}/attachments", "_qwen/session/attachments", OK, &[]),
    route("POST /session/{sessionId}/artifacts", "_qwen/session/artifacts/add", OK, &[]),
    route("DELETE /session/{sessionId}/artifacts/{artifactId}", "_qwen/session/artifacts/remove", OK, &[]),
    route("POST /session/{sessionId}/recap", "_qwen/session/recap", OK, &[]),
    route("POST /session/{sessionId}/btw", "_qwen/session/btw", OK, &[]),
    route("POST /session/{sessionId}/shell", "_qwen/session/shell", OK, &[]),
    route("POST /session/{sessionId}/branch", FORK, CREATED, &[Setup, Ignores(&["atRecordId"], Rest)]),
    route("POST /session/{sessionId}/detach", "_qwen/session/detach", NO_CONTENT, &[]),
    route("GET /session/{sessionId}/context", "_qwen/session/context", OK, &[]),
    route("GET /session/{sessionId}/context-usage", "_qwen/session/context_usage", OK, &[Flag("detail")]),
    route("GET /session/{sessionId}/supported-commands", "_qwen/session/supported_commands", OK, &[]),
    route("GET /session/{sessionId}/tasks", "_qwen/session/tasks", OK, &[Flag("includeWorkflows")]),
    route("POST /session/{sessionId}/tasks/{taskId}/cancel", "_qwen/session/tasks/cancel", OK, &[]),
    route("POST /session/{sessionId}/tasks/{taskId}/workflow-action", "_qwen/session/tasks/workflow_action", OK, &[]),
    route("GET /session/{sessionId}/agents", "_qwen/session/agents", OK, &[]),
    route("GET /session/{sessionId}/agent-trace", "_qwen/session/agent_trace", OK, &[]),
    route("GET /session/{sessionId}/lsp", "_qwen/session/lsp", OK, &[]),
    route("GET /session/{sessionId}/saved-workflows/{name}", "_qwen/session/saved_workflow", OK, &[]),
    route("GET /workspace/mcp", "_qwen/workspace/mcp", OK, &[]),
    route("GET /workspace/skills", "_qwen/workspace/skills", OK, &[]),
    route("GET /workspace/providers", "_qwen/workspace/providers", OK, &[]),
    route("GET /workspace/env", "_qwen/workspace/env", OK, &[]),
    route("GET /workspace/preflight", "_qwen/workspace/preflight", OK, &[]),
    route("POST /workspace/init", "_qwen/workspace/init", OK, &[]),
    route("GET /workspace/trust", "_qwen/workspace/trust", OK, &[Ignores(&["statusVersion"], Rest)]),
    route("POST /workspace/trust/request", "_qwen/workspace/trust/request", ACCEPTED, &[]),
    route("GET /workspace/permissions", "_qwen/workspace/permissions", OK, &[]),
    route("POST /workspace/permissions", "_qwen/workspace/permissions/set", OK, &[]),
    route("GET /workspace/voice", "_qwen/workspace/voice", OK, &[]),
    route("POST /workspace/voice", "_qwen/workspace/voice/set", OK, &[]),
    route("POST /workspace/setup-github", "_qwen/workspace/setup-github", OK, &[]),
    route("GET /workspace/tools", "_qwen/workspace/tools", OK, &[]),
    route("GET /workspace/memory", "_qwen/workspace/memory", OK, &[]),
    route("POST /workspace/memory", "_qwen/workspace/memory/write", OK, &[]),
    route("POST /workspace/memory/remember", "_qwen/workspace/memory/remember", ACCEPTED, &[]),
    route("GET /workspace/memory/remember/{taskId}", "_qwen/workspace/memory/remember/get", OK, &[]),
    route("POST /workspace/memory/forget", "_qwen/workspace/memory/forget", ACCEPTED, &[]),
    route("GET /workspace/memory/forget/{taskId}", "_qwen/workspace/memory/forget/get", OK, &[]),
    route("POST /workspace/memory/dream", "_qwen/workspace/memory/dream", ACCEPTED, &[]),
    route("GET /workspace/memory/dream/{taskId}", "_qwen/workspace/memory/dream/get", OK, &[]),
    route("GET /workspace/agents", "_qwen/workspace/agents/list", OK, &[]),
    route("POST /workspace/agents", "_qwen/workspace/agents/create", CREATED, NEW_AGENT),
    route("GET /workspace/agents/{agentType}", "_qwen/workspace/agents/get", OK, &[Ignores(&["scope"], Rest)]),
    route("DELETE /workspace/agents/{agentType}", "_qwen/workspace/agents/delete", NO_CONTENT, &[ReadsOnly("scope", &[r#""workspace""#, r#""global""#], Rest)]),
    route("GET /workspace/mcp/{serverName}/tools", "_qwen/workspace/mcp/tools", OK, &[]),
    route("GET /workspace/mcp/{serverName}/resources", "_qwen/workspace/mcp/resources", OK, &[]),
    route("POST /workspace/mcp/servers", "_qwen/workspace/mcp/servers/add", OK, &[]),
    route("DELETE /workspace/mcp/servers/{name}", "_qwen/workspace/mcp/servers/remove", OK, &[]),
    route("POST /workspace/set-tool-enabled", "_qwen/workspace/set_tool_enabled", OK, &[ReadsOnly("enabled", &["true", "false"], Refuse)]),
    route("POST /workspace/tools/{toolName}/enable", "_qwen/workspace/set_tool_enabled", OK, &[ReadsOnly("enabled", &["true", "false"], Rest)]),
    route("POST /workspace/mcp/{serverName}/restart", "_qwen/workspace/restart_mcp_server", OK, &[Number("entryIndex"), OmitIf("entryIndex", "*")]),
    route("GET /workspace/auth/status", "_qwen/workspace/auth/status", OK, &[]),
    route("POST /workspace/auth/device-flow", "_qwen/workspace/auth/device_flow/start", CREATED, &[]),
    route("GET /workspace/auth/device-flow/{id}", "_qwen/workspace/auth/device_flow/get", OK, &[]),
    route("DELETE /workspace/auth/device-flow/{id}", "_qwen/workspace/auth/device_flow/cancel", NO_CONTENT, &[]),
    route("GET /workspace/{workspaceCwd}/sessions", "session/list", OK, &[Number("size"), Meta("size", "size")]),
    route("GET /workspace/{workspaceCwd}/session-groups", "_qwen/workspace/session_groups/list", OK, &[]),
    route("POST /workspace/{workspaceCwd}/session-groups", "_qwen/workspace/session_groups/create", CREATED, &[]),
    route("PATCH /workspace/{workspaceCwd}/session-groups/{groupId}", "_qwen/workspace/session_groups/update", OK, &[]),
    route("DELETE /workspace/{workspaceCwd}/session-groups/{groupId}", "_qwen/workspace/session_groups/delete", OK, &[]),
    route("GET /file", "_qwen/file/read", OK, &[Number("maxBytes"), Number("line"), Number("limit")]),
    route("GET /file/bytes", "_qwen/file/read_bytes", OK, &[Number("offset"), Number("maxBytes")]),
    route("GET /stat", "_qwen/file/stat", OK, &[]),
    route("GET /list", "_qwen/file/list", OK, &[Ignores(&["includeIgnored"], Rest)]),
    route("GET /glob", "_qwen/file/glob", OK, &[Number("maxResults"), Ignores(&["cwd", "includeIgnored"], Rest)]),
    route("POST /file/write", "_qwen/file/write", OK, &[Ignores(&["mode", "expectedHash", "bom", "encoding", "lineEnding"], Rest)]),
    route("POST /file/edit", "_qwen/file/edit", OK, &[Ignores(&["expectedHash"], Rest)]),
    route("POST /sessions/delete", "_qwen/sessions/delete", OK, &[]),
    route("POST /sessions/archive", "_qwen/sessions/archive", OK, &[]),
    route("POST /sessions/unarchive", "_qwen/sessions/unarchive", OK, &[]),
];
