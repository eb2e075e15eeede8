name: The answer goes on after an event of another kind
clause: program-answer
rule: 3
each:
  tool-call: {event: {session: $s, type: session_update-tool_call}}
  tool-result: {event: {session: $s, type: session_update-tool_call_update}}
  commands: {event: {session: $s, type: session_update-available_commands_update}}
  renamed: {event: {session: $s, type: session_metadata_updated}}
  model-switched: {event: {session: $s, type: model_switched}}
  switch-failed: {event: {session: $s, type: model_switch_failed}}
  anothers-vote: {event: {session: $s, type: permission_resolved}}
  anothers-late-vote: {event: {session: $s, type: permission_already_resolved}}
  slow-client: {event: {session: $s, type: slow_client_warning}}
  workspace: {event: {type: agent_changed}}
  unknown-type: {event: {session: $s, type: from_the_future, data: {error: none}}}
  unknown-update:
    event: {session: $s, type: session_update, data: {sessionId: $s, update: {sessionUpdate: from_the_future}}}
  image:
    event:
      session: $s
      type: session_update
      data:
        sessionId: $s
        update: {sessionUpdate: agent_message_chunk, content: {type: image, mimeType: image/png, data: AAAA}}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.emit: {session: $s, chunks: first-part}
  - daemon.emit: $event
  - daemon.emit: {session: $s, chunks: second-part}
  - daemon.finish: {session: $s}
  - program.ends: {with: success, answer: [first-part, second-part]}
