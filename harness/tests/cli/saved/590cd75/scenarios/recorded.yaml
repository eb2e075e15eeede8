name: An event has the v, type and data that REST gives it
clause: event-shape
# One row for each kind of event that the real daemon sends in a conversation. `diff` and the snapshots use these rows.
each:
  session_update-user_message_chunk:
    type: session_update
    data:
      sessionId: $s
      update: {sessionUpdate: user_message_chunk, content: {type: text, text: Hi}, _meta: {serverTimestamp: 1000, source: bridge-echo}}
  session_update-agent_message_chunk:
    type: session_update
    data: {sessionId: $s, update: {sessionUpdate: agent_message_chunk, content: {type: text, text: "Hello, "}}}
  session_update-tool_call:
    type: session_update
    data:
      sessionId: $s
      update:
        {sessionUpdate: tool_call, toolCallId: call-1, title: WriteFile, kind: edit, status: pending, content: [], locations: [],
         rawInput: {}, _meta: {toolName: write_file, provenance: builtin, phase: preparing}}
  session_update-tool_call_update:
    type: session_update
    data:
      sessionId: $s
      update:
        sessionUpdate: tool_call_update
        toolCallId: call-1
        status: completed
        content: [{type: diff, path: /workspace/a.txt, oldText: "", newText: "hi\n"}]
        rawOutput: {fileName: a.txt, diffStat: {model_added_lines: 1, model_removed_lines: 0}}
  session_update-available_commands_update:
    type: session_update
    data: {sessionId: $s, update: {sessionUpdate: available_commands_update, availableCommands: [], _meta: {availableSkills: [batch]}}}
  session_update-session_info_update:
    type: session_update
    data: {sessionId: $s, update: {sessionUpdate: session_info_update, title: demo}}
  permission_request:
    type: permission_request
    data:
      requestId: request-1
      sessionId: $s
      toolCall: {toolCallId: call-1, title: Writing to a.txt, kind: edit, status: pending, _meta: {toolName: write_file}}
      options: [{optionId: proceed_once, name: Allow, kind: allow_once}, {optionId: cancel, name: Reject, kind: reject_once}]
  permission_resolved:
    type: permission_resolved
    data: {requestId: request-1, outcome: {outcome: selected, optionId: proceed_once}}
  permission_already_resolved:
    type: permission_already_resolved
    data: {requestId: request-1, sessionId: $s, outcome: {outcome: selected, optionId: proceed_once}}
  prompt_cancelled:
    type: prompt_cancelled
    data: {sessionId: $s, reason: forward_failed}
  turn_complete:
    type: turn_complete
    data: {sessionId: $s, promptId: prompt-1, stopReason: end_turn, branchPoint: {assistantRecordUuid: record-1, checkpointUuid: checkpoint-1}}
  turn_error:
    type: turn_error
    data: {sessionId: $s, promptId: prompt-1, message: The model failed, code: "-32603"}
  agent_changed:
    type: agent_changed
    data: {change: created, name: helper, level: project}
  session_metadata_updated:
    type: session_metadata_updated
    data: {sessionId: $s, displayName: demo, titleSource: manual}
  state_resync_required:
    type: state_resync_required
    data: {reason: ring_evicted, lastDeliveredId: 1, earliestAvailableId: 6}
  replay_complete:
    type: replay_complete
    data: {lastReplayedEventId: 21, lastEventId: 21, replayedCount: 2}
  session_closed:
    type: session_closed
    data: {sessionId: $s, reason: client_close}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - daemon.emit: {session: $s, notes: before}
  - receive: {from: a, notes: before}
  - daemon.emit: {session: $s, type: $type, data: $data}
  - daemon.emit: {session: $s, notes: after}
  # An event that never comes has no shape to judge, and is for `event-delivery` to blame.
  - next: {from: a, is: {$not: {$contains: "[note after]"}}, bind: {event: ""}}
steps:
  - check: {that: event, is: {v: 1, type: $type, data: {$exactly: $data}}}
