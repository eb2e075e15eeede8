name: A failed turn is told as a failure, and as nothing else
clause: turn-course
each:
  error:
    rule: 4
    transports: [rest, acp-ws]
    assertion: {heard: {type: turn_error, each: {data: {message: {$type: string}}}}}
  once:
    rule: 7
    transports: [rest, acp-ws]
    assertion: {heard: {type: {$oneOf: [turn_complete, turn_error]}, count: 1, each: {data: {sessionId: $s}}}}
  not-cancelled: {rule: 5, transports: rest, assertion: {heard: {type: prompt_cancelled, count: 0}}}
setup:
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - ask:
      as: turn
      acp: session/prompt
      session: $s
      body: {prompt: [{type: text, text: Say hello. Use no tool. MODEL_FAIL}]}
  - hear:
      type: turn_error
      unless: {type: {$oneOf: [permission_request, turn_complete]}}
      or: the model didn't fail
  - http: {request: PATCH /session/$s/metadata, body: {displayName: Fence}}
  - hear: {where: {data: {displayName: Fence}}}
steps:
  - $assertion
