//! Every operation: its route and its method, the values that the real daemon reads, and its handler.

use super::field::{Field, flag, integer, list, object, text};
use super::row::Access::{Any, Owner};
use super::row::{Row, handled_by_wire, replies, responds, returns};
use super::{
    agents, catalog, files, forks, prompts, sessions, settings, status, transcripts, votes,
    workspace, writes,
};
use crate::Op;

const RESTORE_FIELDS: &[Field] = &[
    text("cwd"),
    text("approvalMode").rest_only(),
    integer("historyPageSize").rest_only(),
    text("liveReplayMode").rest_only(),
    text("compactedReplayMode").rest_only(),
];

/// The last row is the fallback for unknown routes and methods.
pub(crate) static ROWS: &[Row] = &[
    handled_by_wire(Op::Initialize)
        .acp("initialize", Any)
        .fields(&[integer("protocolVersion"), object("clientInfo")]),
    handled_by_wire(Op::Upgrade),
    handled_by_wire(Op::ConnectionStream),
    handled_by_wire(Op::Disconnect),
    handled_by_wire(Op::Events).rest(&["GET /session/{sessionId}/events"], 200).fields(&[
        integer("maxQueued").rest_only(),
        text("snapshot").rest_only(),
        integer("lastEventId").header("last-event-id"),
        text("epoch").header("x-qwen-event-epoch"),
    ]),
    returns(Op::Authenticate, status::authenticate)
        .acp("authenticate", Any)
        .fields(&[text("methodId")]),
    returns(Op::Health, status::health)
        .rest(&["GET /health"], 200)
        .fields(&[text("deep").rest_only()]),
    returns(Op::Capabilities, status::capabilities).rest(&["GET /capabilities"], 200),
    returns(Op::NewSession, sessions::create)
        .rest(&["POST /session"], 200)
        .acp("session/new", Any)
        .fields(&[
            text("cwd"),
            text("sessionId").acp_at(&["/_meta/qwen-code~1sessionId"]),
            text("sourceType"),
            text("sourceId"),
            text("sessionScope").rest_only(),
            text("modelServiceId").rest_only(),
            text("approvalMode").rest_only(),
        ]),
    returns(Op::LoadSession, sessions::restore)
        .rest(&["POST /session/{sessionId}/load"], 200)
        .acp("session/load", Any)
        .fields(RESTORE_FIELDS),
    returns(Op::ResumeSession, sessions::restore)
        .rest(&["POST /session/{sessionId}/resume"], 200)
        .acp("session/resume", Any)
        .fields(RESTORE_FIELDS),
    returns(Op::ForkSession, forks::fork)
        .rest(&["POST /session/{sessionId}/branch"], 201)
        .acp("session/fork", Owner)
        .fields(&[text("name"), text("atRecordId").rest_only()]),
    returns(Op::CloseSession, sessions::close)
        .rest(&["DELETE /session/{sessionId}"], 204)
        .acp("session/close", Owner),
    returns(Op::DeleteSessions, catalog::delete)
        .rest(&["POST /sessions/delete"], 200)
        .acp("_qwen/sessions/delete", Any)
        .fields(&[list("sessionIds")]),
    returns(Op::Detach, sessions::detach)
        .rest(&["POST /session/{sessionId}/detach"], 204)
        .acp("_qwen/session/detach", Owner),
    returns(Op::Heartbeat, sessions::heartbeat)
        .rest(&["POST /session/{sessionId}/heartbeat"], 200)
        .acp("_qwen/session/heartbeat", Owner),
    replies(Op::Prompt, prompts::prompt)
        .rest(&["POST /session/{sessionId}/prompt"], 202)
        .or_status(200, |config, _| config.blocking_prompts)
        .acp("session/prompt", Owner)
        .on_session_stream()
        .fields(&[
            list("prompt"),
            object("_meta"),
            text("eventDetailMode"),
            integer("deadlineMs").rest_only(),
        ]),
    replies(Op::Cancel, prompts::cancel)
        .rest(&["POST /session/{sessionId}/cancel"], 204)
        .acp("session/cancel", Owner)
        .on_session_stream(),
    returns(Op::PendingPrompts, prompts::pending)
        .rest(&["GET /session/{sessionId}/pending-prompts"], 200),
    returns(Op::RemovePendingPrompt, prompts::remove)
        .rest(&["DELETE /session/{sessionId}/pending-prompts/{promptId}"], 200)
        .fields(&[text("promptId")]),
    replies(Op::Vote, votes::vote)
        .rest(
            &["POST /session/{sessionId}/permission/{requestId}", "POST /permission/{requestId}"],
            200,
        )
        .acp("session/permission", Any)
        .fields(&[text("requestId"), object("outcome"), object("answers")]),
    replies(Op::SetModel, settings::set_model)
        .rest(&["POST /session/{sessionId}/model"], 200)
        .acp("session/set_model", Owner)
        .on_session_stream()
        .fields(&[text("modelId").stringified()]),
    returns(Op::SetMode, settings::set_mode)
        .rest(&["POST /session/{sessionId}/approval-mode"], 200)
        .acp("session/set_mode", Owner)
        .on_session_stream()
        .fields(&[
            text("mode").acp_at(&["/modeId"]),
            flag("persist").rest_only(),
            flag("planMode").rest_only(),
        ]),
    replies(Op::SetConfigOption, settings::set_config_option)
        .rest(&["POST /session/{sessionId}/config-option"], 200)
        .acp("session/set_config_option", Owner)
        .on_session_stream()
        .fields(&[text("configId"), text("value"), flag("persist")]),
    replies(Op::UpdateMetadata, catalog::update_metadata)
        .rest(&["PATCH /session/{sessionId}/metadata"], 200)
        .acp("_qwen/session/update_metadata", Owner)
        .fields(&[text("displayName").acp_at(&["/metadata/displayName"])]),
    returns(Op::Recap, status::recap)
        .rest(&["POST /session/{sessionId}/recap"], 200)
        .acp("_qwen/session/recap", Owner),
    returns(Op::Btw, status::btw)
        .rest(&["POST /session/{sessionId}/btw"], 200)
        .acp("_qwen/session/btw", Owner)
        .fields(&[text("question")]),
    returns(Op::Shell, status::shell)
        .rest(&["POST /session/{sessionId}/shell"], 200)
        .acp("_qwen/session/shell", Owner)
        .fields(&[text("command")]),
    returns(Op::Context, status::context)
        .rest(&["GET /session/{sessionId}/context"], 200)
        .acp("_qwen/session/context", Owner),
    returns(Op::ContextUsage, status::context_usage)
        .rest(&["GET /session/{sessionId}/context-usage"], 200)
        .acp("_qwen/session/context_usage", Owner)
        .fields(&[flag("detail")]),
    returns(Op::SessionStatus, status::session).rest(&["GET /session/{sessionId}/status"], 200),
    returns(Op::SupportedCommands, status::supported_commands)
        .rest(&["GET /session/{sessionId}/supported-commands"], 200)
        .acp("_qwen/session/supported_commands", Owner),
    returns(Op::Tasks, status::tasks)
        .rest(&["GET /session/{sessionId}/tasks"], 200)
        .acp("_qwen/session/tasks", Owner),
    responds(Op::Transcript, transcripts::page)
        .rest(&["GET /session/{sessionId}/transcript"], 200)
        .fields(&[
            integer("limit"),
            text("cursor"),
            text("direction"),
            text("beforeRecordId"),
            text("compactedReplayMode"),
        ]),
    responds(Op::Export, transcripts::export)
        .rest(&["GET /session/{sessionId}/export"], 200)
        .fields(&[text("format")]),
    returns(Op::McpStatus, workspace::fixed)
        .rest(&["GET /workspace/mcp"], 200)
        .acp("_qwen/workspace/mcp", Any),
    returns(Op::Providers, workspace::providers)
        .rest(&["GET /workspace/providers"], 200)
        .acp("_qwen/workspace/providers", Any),
    returns(Op::Environment, workspace::environment)
        .rest(&["GET /workspace/env"], 200)
        .acp("_qwen/workspace/env", Any),
    returns(Op::Preflight, workspace::fixed)
        .rest(&["GET /workspace/preflight"], 200)
        .acp("_qwen/workspace/preflight", Any),
    returns(Op::Tools, workspace::fixed)
        .rest(&["GET /workspace/tools"], 200)
        .acp("_qwen/workspace/tools", Any),
    returns(Op::Skills, workspace::fixed)
        .rest(&["GET /workspace/skills"], 200)
        .acp("_qwen/workspace/skills", Any),
    returns(Op::Settings, workspace::fixed).rest(&["GET /workspace/settings"], 200),
    responds(Op::Generate, workspace::generate)
        .rest(&["POST /workspace/generate"], 200)
        .fields(&[text("prompt")]),
    returns(Op::ListAgents, agents::list)
        .rest(&["GET /workspace/agents"], 200)
        .acp("_qwen/workspace/agents/list", Any),
    replies(Op::CreateAgent, agents::create)
        .rest(&["POST /workspace/agents"], 201)
        .acp("_qwen/workspace/agents/create", Any)
        .fields(&[
            text("name"),
            text("description"),
            text("systemPrompt"),
            text("scope"),
            list("tools"),
            text("model"),
            list("disallowedTools").rest_only(),
            text("color").rest_only(),
            text("approvalMode").rest_only(),
            text("permissionMode").rest_only(),
            integer("maxTurns").rest_only(),
            flag("background").rest_only(),
            object("mcpServers").rest_only(),
            object("hooks").rest_only(),
            object("runConfig").rest_only(),
        ]),
    returns(Op::GetAgent, agents::get)
        .rest(&["GET /workspace/agents/{agentType}"], 200)
        .acp("_qwen/workspace/agents/get", Any)
        .fields(&[text("agentType"), text("scope").rest_only()]),
    replies(Op::DeleteAgent, agents::delete)
        .rest(&["DELETE /workspace/agents/{agentType}"], 204)
        .acp("_qwen/workspace/agents/delete", Any)
        .fields(&[text("agentType"), text("scope")]),
    returns(Op::ListSessions, catalog::list)
        .rest(&["GET /workspace/{workspaceCwd}/sessions"], 200)
        .acp("session/list", Any)
        .fields(&[
            text("workspaceCwd").lenient(),
            integer("size").acp_at(&["/_meta/size"]),
            text("cursor").lenient(),
            text("archiveState").acp_at(&["/archiveState", "/_meta/archiveState"]).lenient(),
            text("view").lenient(),
            text("group").lenient(),
            text("parentSessionId").lenient(),
            text("sourceType"),
            text("sourceId"),
        ]),
    returns(Op::McpTools, status::mcp_tools)
        .rest(&["GET /workspace/mcp/{serverName}/tools"], 200)
        .acp("_qwen/workspace/mcp/tools", Any)
        .fields(&[text("serverName").stringified()]),
    returns(Op::ReadFile, files::read)
        .rest(&["GET /file"], 200)
        .acp("_qwen/file/read", Any)
        .fields(&[
            text("path").stringified(),
            integer("maxBytes"),
            integer("line"),
            integer("limit"),
            text("cursor"),
        ]),
    returns(Op::ReadFileBytes, files::read_bytes)
        .rest(&["GET /file/bytes"], 200)
        .acp("_qwen/file/read_bytes", Any)
        .fields(&[text("path").stringified(), integer("offset"), integer("maxBytes")]),
    returns(Op::Stat, files::stat)
        .rest(&["GET /stat"], 200)
        .acp("_qwen/file/stat", Any)
        .fields(&[text("path").stringified()]),
    returns(Op::ListDirectory, files::list)
        .rest(&["GET /list"], 200)
        .acp("_qwen/file/list", Any)
        .fields(&[text("path").stringified(), flag("includeIgnored").rest_only()]),
    returns(Op::Glob, files::glob).rest(&["GET /glob"], 200).acp("_qwen/file/glob", Any).fields(&[
        text("pattern").stringified(),
        integer("maxResults"),
        text("cwd").rest_only(),
        flag("includeIgnored").rest_only(),
    ]),
    returns(Op::WriteFile, writes::write)
        .rest(&["POST /file/write"], 200)
        .or_status(201, |_, request| request.text("mode") == Some("create"))
        .acp("_qwen/file/write", Any)
        .fields(&[
            text("path").stringified(),
            text("content"),
            text("mode").rest_only(),
            text("expectedHash").rest_only(),
            flag("bom").rest_only(),
            text("encoding").rest_only(),
            text("lineEnding").rest_only(),
        ]),
    returns(Op::EditFile, writes::edit)
        .rest(&["POST /file/edit"], 200)
        .acp("_qwen/file/edit", Any)
        .fields(&[
            text("path").stringified(),
            text("oldText"),
            text("newText"),
            text("expectedHash").rest_only(),
        ]),
    handled_by_wire(Op::Unknown),
];
