name: A turn that succeeds says why it ended
clause: turn-course
rule: 3
transports: sse
setup:
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - ask:
      as: turn
      acp: session/prompt
      session: $s
      body: {prompt: [{type: text, text: Say hello. Use no tool. SAY_HELLO}]}
steps:
  - hear:
      type: turn_complete
      is: {data: {stopReason: {$type: string}}}
      unless: {type: {$oneOf: [permission_request, turn_error]}}
      or: the model didn't simply answer
