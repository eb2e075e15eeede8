//! A session's model and approval mode.

use serde_json::{Value, json};

use crate::Event;
use crate::event::Origin;
use crate::message::{OpRequest, OpResult, Refusal, ReplyTo, merged};
use crate::state::{DaemonState, Mode};

pub(super) const MODEL: &str = "scripted";
pub(super) const MODEL_ID: &str = "$runtime|openai|scripted(openai)";

pub(super) fn set_model(state: &mut DaemonState, request: &OpRequest, reply: ReplyTo) {
    let model = state.sessions.of(request).and_then(|_| {
        request.text("modelId").ok_or_else(|| {
            Refusal::bad("`modelId` is required and must be a non-empty string")
                .rpc_message("`modelId` is required")
        })
    });
    let switch = json!({
        "authType": "openai", "modelId": MODEL, "baseUrl": "(default)", "apiKey": "***", "isRuntime": true,
    });
    let answer =
        if request.is_rest() { json!({"_meta": {"qwenModelSwitch": switch}}) } else { json!({}) };
    match model {
        Ok(model) => switch_model(state, request, model, reply, answer),
        Err(refusal) => state.reply(reply, Err(refusal)),
    }
}

fn switch_model(
    state: &mut DaemonState,
    request: &OpRequest,
    model: &str,
    reply: ReplyTo,
    answer: Value,
) {
    let (id, origin) = (request.session_id(), request.origin());
    if ![MODEL, MODEL_ID].contains(&model) {
        let why = format!("Model '{model}' not found for authType 'openai'");
        state.reply(reply, Err(Refusal::of_agent(&why)));
        let data = json!({"sessionId": id, "requestedModelId": model, "error": why});
        return state.publish(id, Event::new("model_switch_failed", data), &origin);
    }
    state.reply(reply, Ok(answer));
    state.publish(
        id,
        Event::new("model_switched", json!({"sessionId": id, "modelId": model})),
        &origin,
    );
    let setting = Event::new("settings_changed", json!({"key": "model.name", "value": MODEL}));
    state.publish_everywhere(&setting, &origin);
}

pub(super) fn set_mode(state: &mut DaemonState, request: &OpRequest) -> OpResult {
    let (id, name) = (request.session_id(), request.string("mode").unwrap_or_default());
    state.sessions.named(id)?;
    let mut mode = Mode::named(name).ok_or_else(|| {
        unknown_mode("`mode` is required and must be one of the allowed values")
            .rpc_message(invalid("modeId", name))
    })?;
    let persist = request.optional("persist", Value::as_bool, || {
        Refusal::bad("`persist` must be a boolean when provided").code("invalid_persist_flag")
    })?;
    let planning = request.optional(
        "planMode",
        |flag| flag.as_bool().filter(|_| name != "plan"),
        || {
            Refusal::bad("`planMode` must be a boolean with a non-plan execution mode")
                .code("invalid_plan_mode")
        },
    )?;
    if planning == Some(true) {
        mode = mode.planning();
    }
    state.sessions.of(request)?;
    let answer = switch_mode(state, id, mode, persist == Some(true), &request.origin())?;
    Ok(if request.is_rest() { answer } else { json!({}) })
}

/// Switches the mode and publishes the event, even if the mode is unchanged. Returns REST's
/// response.
pub(super) fn switch_mode(
    state: &mut DaemonState,
    id: &str,
    mode: Mode,
    persisted: bool,
    origin: &Origin,
) -> OpResult {
    let session = state.sessions.named(id)?;
    let (previous, mode) = (session.switch_mode(mode), session.mode());
    let change = json!({"sessionId": id, "previous": previous.name(), "persisted": persisted});
    let change = merged(change, execution(mode).unwrap_or_default());
    let origin = Origin { client: origin.client.clone(), ..state.running_origin(id) };
    let data = merged(json!({"next": mode.name()}), change.clone());
    state.publish(id, Event::new("approval_mode_changed", data), &origin);
    Ok(merged(json!({"mode": mode.name()}), change))
}

/// REST and ACP have no option in common.
pub(super) fn set_config_option(state: &mut DaemonState, request: &OpRequest, reply: ReplyTo) {
    let options = |state: &mut DaemonState| {
        Ok(json!({"configOptions": config_options(state.sessions.of(request)?.mode())}))
    };
    let option = request.string("configId").unwrap_or_default();
    let outcome = match (options(state), option, request.text("value")) {
        (Err(refusal), ..) => Err(refusal),
        _ if request.is_rest() => Err(reasoning_refusal(request)),
        (_, _, None) => Err(Refusal::bad("`value` must be a non-empty string")),
        (Ok(answer), "model", Some(model)) => {
            return switch_model(state, request, model, reply, answer);
        }
        (_, "mode", Some(name)) => {
            Mode::named(name).ok_or_else(|| Refusal::bad(invalid("mode", name))).and_then(|mode| {
                let persist = request.params.get("persist") == Some(&Value::Bool(true));
                switch_mode(state, request.session_id(), mode, persist, &request.origin())?;
                options(state)
            })
        }
        _ => Err(Refusal::bad(format!(
            "ConfigId not supported by this transport: {option} (supported: model, mode)"
        ))),
    };
    state.reply(reply, outcome);
}

/// The refusal for REST, whose only option, `reasoning_effort`, the scripted model doesn't support.
fn reasoning_refusal(request: &OpRequest) -> Refusal {
    match (request.text("configId"), request.text("value")) {
        (Some("reasoning_effort"), Some(_)) => {
            Refusal::internal("Invalid params: Reasoning is not supported by the current model")
                .with(json!({"code": -32602}))
        }
        (Some("reasoning_effort"), None) => {
            Refusal::bad("`value` is required and must be a non-empty string")
        }
        _ => Refusal::bad("`configId` must be reasoning_effort"),
    }
}

pub(super) fn unknown_mode(message: &str) -> Refusal {
    Refusal::bad(message).code("invalid_approval_mode").with(json!({"allowed": Mode::NAMES}))
}

fn invalid(field: &str, name: &str) -> String {
    format!("invalid {field} \"{name}\" (expected one of: {})", Mode::NAMES.join(", "))
}

fn execution(mode: Mode) -> Option<Value> {
    mode.execution().map(|name| json!({"planExecutionMode": name}))
}

fn modes(id_field: &str) -> Value {
    Mode::NAMES
        .iter()
        .map(|mode| json!({id_field: mode, "name": mode, "description": ""}))
        .collect()
}

fn config_options(mode: Mode) -> Value {
    let option = |id: &str, current: &str, options: Value| {
        json!({
            "id": id, "name": id, "description": "", "category": id, "type": "select",
            "currentValue": current, "options": options,
        })
    };
    let models = json!([{"value": MODEL_ID, "name": MODEL, "description": ""}]);
    json!([option("mode", mode.name(), modes("value")), option("model", MODEL_ID, models)])
}

/// A session's models and modes, in REST's shape.
pub(super) fn rest_state(mode: Mode) -> Value {
    let model = json!({"modelId": MODEL_ID, "name": MODEL, "description": null, "_meta": {"contextLimit": 200_000}});
    let meta = execution(mode).map(|meta| json!({"_meta": meta})).unwrap_or_default();
    json!({
        "configOptions": config_options(mode),
        "models": {"currentModelId": MODEL_ID, "availableModels": [model]},
        "modes": merged(json!({"currentModeId": mode.name(), "availableModes": modes("id")}), meta),
    })
}

/// A session's models and modes, as ACP's `session/new` and `session/load` return them.
pub(super) fn acp_state(mode: Mode) -> Value {
    json!({
        "configOptions": config_options(mode),
        "models": {"currentModelId": MODEL_ID, "availableModels": [{"id": MODEL_ID}]},
        "modes": {"currentModeId": mode.name(), "availableModes": Mode::NAMES.map(|id| json!({"id": id}))},
    })
}
