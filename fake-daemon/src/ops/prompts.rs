//! Starting and stopping turns.

use serde_json::{Value, json};

use super::checks;
use crate::Event;
use crate::event::Origin;
use crate::message::{OpRequest, OpResult, Refusal, ReplyTo, check_media, uuid};
use crate::state::{DaemonState, Prompt, TurnEnd};

pub(super) fn prompt(state: &mut DaemonState, request: &OpRequest, mut reply: ReplyTo) {
    let id = uuid();
    let (blocks, receipt) = match validate(state, request, &id) {
        Ok(admitted) => admitted,
        Err(refusal) => return state.reply(reply, Err(refusal)),
    };
    if request.is_rest() && !state.host.config.blocking_prompts {
        state.reply(std::mem::replace(&mut reply, ReplyTo::Nobody), Ok(receipt));
    }
    let prompt = Prompt::new(id, blocks, request, reply);
    state.submit(request.session_id(), prompt, request.connection.as_deref());
}

/// Checks a prompt, and returns its blocks and REST's receipt.
fn validate(
    state: &mut DaemonState,
    request: &OpRequest,
    id: &str,
) -> Result<(Vec<Value>, Value), Refusal> {
    checks::detail_mode(request, "eventDetailMode", "invalid_event_detail_mode")?;
    let blocks = request.params.get("prompt").and_then(Value::as_array);
    let blocks = blocks.filter(|blocks| !blocks.is_empty()).ok_or_else(|| {
        Refusal::bad("`prompt` is required and must be a non-empty array of content blocks")
    })?;
    if !blocks.iter().all(Value::is_object) {
        return Err(Refusal::bad("each `prompt` element must be an object (content block)")
            .rpc_message("each `prompt` element must be an object"));
    }
    if request.is_rest() {
        check_media(blocks)?;
    }
    let is_deadline = |ms: &Value| (ms.is_null() || ms.as_u64() > Some(0)).then_some(());
    request.optional("deadlineMs", is_deadline, || {
        Refusal::bad("`deadlineMs` must be a positive integer (milliseconds)")
            .code("invalid_deadline_ms")
    })?;
    let (session, limit) = (state.sessions.of(request)?, state.host.config.max_pending_prompts);
    if (1..=session.prompts.len()).contains(&limit) {
        let id = request.session_id();
        let message = format!("Prompt queue full for session \"{id}\" ({limit}/{limit} pending)");
        let details = json!({"sessionId": id, "limit": limit, "pendingCount": limit});
        return Err(Refusal::of_kind(503, "prompt_queue_full", message, details));
    }
    let log = &session.event_log;
    let receipt = json!({"promptId": id, "lastEventId": log.last_id(), "eventEpoch": log.epoch()});
    Ok((blocks.clone(), receipt))
}

pub(super) fn cancel(state: &mut DaemonState, request: &OpRequest, reply: ReplyTo) {
    if let Err(refusal) = state.sessions.of(request) {
        return state.reply(reply, Err(refusal));
    }
    let session = request.session_id();
    let origin = Origin { client: request.client.clone(), ..state.running_origin(session) };
    state.announce_cancel(session, &origin);
    state.reply(reply, Ok(json!({})));
    state.stop_turn(session, TurnEnd::Cancelled);
}

pub(super) fn pending(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    Ok(json!({"pendingPrompts": state.sessions.of(request)?.prompts.describe()}))
}

pub(super) fn remove(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let (session, id) = (request.session_id(), request.text("promptId").unwrap_or_default());
    let prompts = &mut state.sessions.of(request)?.prompts;
    let Some(position) = prompts.position(id) else { return Ok(json!({"removed": false})) };
    prompts.mark_completion_sent(position);
    state.announce_abort(session, id);
    let origin = Origin { prompt: Some(id.to_owned()), ..request.origin() };
    let data = json!({"sessionId": session, "promptId": id, "state": "removed"});
    state.publish(session, Event::new("pending_prompt_completed", data), &origin);
    state.stop_prompt(session, id);
    Ok(json!({"removed": true}))
}
