name: A tool call is followed to its end
clause: events-updates
transports: rest
each:
  provenance: {rule: 2, update: {_meta: {provenance: {$oneOf: [builtin, mcp, subagent]}}}}
  refused: {rule: 3, update: {sessionUpdate: tool_call_update, status: failed}}
# On REST, the daemon puts an update under `data.update`, and its documents show it as `data`. Either will do.
setup:
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - http:
      request: POST /session/$s/prompt
      body: {prompt: [{type: text, text: Create the file $unique.txt with the word hi in it. WRITE_FILE}]}
  - hear:
      type: permission_request
      where: {data: {toolCall: {kind: edit}}}
      unless: {type: {$oneOf: [permission_request, turn_complete, turn_error]}}
      or: the model didn't ask to write
      bind: {request: /data/requestId, call: /data/toolCall/toolCallId}
  - http: {request: POST /session/$s/permission/$request, body: {outcome: {outcome: cancelled}}}
  - hear: {type: {$oneOf: [turn_complete, turn_error]}, unless: {type: permission_request}, or: the model asked again}
steps:
  - heard:
      type: session_update
      where: {data: {$oneOf: [toolCallId: $call, update: {toolCallId: $call}]}}
      inOrder: [data: {$oneOf: [$update, update: $update]}]
