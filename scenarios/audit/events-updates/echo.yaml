name: A prompt is echoed
clause: events-updates
rule: 4
transports: rest
# On REST, the daemon puts an update under `data.update`, and its documents show it as `data`. Either will do.
setup:
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - http:
      request: POST /session/$s/prompt
      body: {prompt: [&block {type: text, text: Say hello. Use no tool. SAY_HELLO}]}
  - hear: {type: {$oneOf: [permission_request, turn_complete, turn_error]}}
steps:
  - heard:
      type: session_update
      inOrder: [data: {$oneOf: [&echo {sessionUpdate: user_message_chunk, content: *block}, update: *echo]}]
