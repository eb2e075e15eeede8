name: An event has the v, type and data that REST gives it
clause: event-shape
rule: 1
edition: 2
# A row for each of the fake's samples. `diff` and the snapshots use these rows.
each:
  session_update-shell_output: {sample: session_update-shell_output}
  pending_prompt_added: {sample: pending_prompt_added}
  pending_prompt_started: {sample: pending_prompt_started}
  pending_prompt_completed: {sample: pending_prompt_completed}
  mid_turn_message_injected: {sample: mid_turn_message_injected}
  followup_suggestion: {sample: followup_suggestion}
  channel_delivery_result: {sample: channel_delivery_result}
  permission_partial_vote: {sample: permission_partial_vote}
  permission_forbidden: {sample: permission_forbidden}
  model_switched: {sample: model_switched}
  model_switch_failed: {sample: model_switch_failed}
  approval_mode_changed: {sample: approval_mode_changed}
  user_shell_command: {sample: user_shell_command}
  user_shell_result: {sample: user_shell_result}
  artifact_changed: {sample: artifact_changed}
  source_changed: {sample: source_changed}
  session_rewound: {sample: session_rewound}
  session_branched: {sample: session_branched}
  session_recording_degraded: {sample: session_recording_degraded}
  session_died: {sample: session_died}
  session_snapshot: {sample: session_snapshot}
  history_truncated: {sample: history_truncated}
  slow_client_warning: {sample: slow_client_warning}
  client_evicted: {sample: client_evicted}
  stream_error: {sample: stream_error}
  memory_changed: {sample: memory_changed}
  workspace_initialized: {sample: workspace_initialized}
  tool_toggled: {sample: tool_toggled}
  settings_changed: {sample: settings_changed}
  settings_reloaded: {sample: settings_reloaded}
  extensions_changed: {sample: extensions_changed}
  trust_change_requested: {sample: trust_change_requested}
  git_branch_changed: {sample: git_branch_changed}
  git_status_changed: {sample: git_status_changed}
  mcp_server_added: {sample: mcp_server_added}
  mcp_server_removed: {sample: mcp_server_removed}
  mcp_server_changed: {sample: mcp_server_changed}
  mcp_server_restarted: {sample: mcp_server_restarted}
  mcp_server_restart_refused: {sample: mcp_server_restart_refused}
  mcp_budget_warning: {sample: mcp_budget_warning}
  mcp_child_refused_batch: {sample: mcp_child_refused_batch}
  auth_device_flow_started: {sample: auth_device_flow_started}
  auth_device_flow_throttled: {sample: auth_device_flow_throttled}
  auth_device_flow_authorized: {sample: auth_device_flow_authorized}
  auth_device_flow_failed: {sample: auth_device_flow_failed}
  auth_device_flow_cancelled: {sample: auth_device_flow_cancelled}
  github_setup_completed: {sample: github_setup_completed}
  session_update-user_message_chunk: {sample: session_update-user_message_chunk, edition: 1}
  session_update-agent_message_chunk: {sample: session_update-agent_message_chunk, edition: 1}
  session_update-tool_call: {sample: session_update-tool_call, edition: 1}
  session_update-tool_call_update: {sample: session_update-tool_call_update, edition: 1}
  session_update-available_commands_update: {sample: session_update-available_commands_update, edition: 1}
  session_update-session_info_update: {sample: session_update-session_info_update, edition: 1}
  permission_request: {sample: permission_request, edition: 1}
  permission_resolved: {sample: permission_resolved, edition: 1}
  permission_already_resolved: {sample: permission_already_resolved, edition: 1}
  prompt_cancelled: {sample: prompt_cancelled, edition: 1}
  turn_complete: {sample: turn_complete, edition: 1}
  turn_error: {sample: turn_error, edition: 1}
  agent_changed: {sample: agent_changed, edition: 1}
  session_metadata_updated: {sample: session_metadata_updated, edition: 1}
  state_resync_required: {sample: state_resync_required, edition: 1}
  replay_complete: {sample: replay_complete, edition: 1}
  session_closed: {sample: session_closed, edition: 1}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - daemon.emit: {session: $s, notes: before}
  - receive: {from: a, notes: before}
  - daemon.emit: {session: $s, type: $sample, bind: {type: /type, data: /data}}
  - daemon.emit: {session: $s, notes: after}
  # An event that never comes has no shape to judge, and is for `event-delivery` to blame.
  - next: {from: a, is: {$not: {$contains: "[note after]"}}, bind: {event: ""}}
steps:
  - check: {that: event, is: {v: 1, type: $type, data: {$exactly: $data}}}
