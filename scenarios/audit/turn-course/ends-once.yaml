name: A turn that succeeds ends once, and names its session
clause: turn-course
rule: 7
transports: sse
setup:
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - ask:
      as: turn
      acp: session/prompt
      session: $s
      body: {prompt: [{type: text, text: Say hello. Use no tool. SAY_HELLO}]}
  - hear:
      type: turn_complete
      unless: {type: {$oneOf: [permission_request, turn_error]}}
      or: the model didn't simply answer
  - http: {request: PATCH /session/$s/metadata, body: {displayName: Fence}}
  - hear: {where: {data: {displayName: Fence}}}
steps:
  - heard: {type: {$oneOf: [turn_complete, turn_error]}, count: 1, each: {data: {sessionId: $s}}}
