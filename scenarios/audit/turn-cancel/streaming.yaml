name: A turn is cancelled in the middle of its answer
clause: turn-cancel
rule: 1
transports: rest
setup:
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - http: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: Count to 300. Use no tool. HANG}]}}
  - hear:
      where: {$oneOf: [update: agent_message_chunk, data: {sessionUpdate: agent_message_chunk}]}
      unless: {type: {$oneOf: [permission_request, turn_complete, turn_error]}}
      or: the model said nothing
steps:
  - http: {request: POST /session/$s/cancel, status: 204}
  - hear:
      type: {$oneOf: [turn_complete, turn_error]}
      is: {type: turn_complete, data: {stopReason: cancelled}}
      unlessAlready: {data: {stopReason: {$oneOf: [end_turn, max_tokens, max_turn_requests, refusal]}}}
      or: the turn ended first
