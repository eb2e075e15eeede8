name: Nothing of a turn follows the event that ends it
clause: turn-order
rule: 2
transports: rest
each:
  finished: {keyword: SAY_HELLO}
  failed: {keyword: MODEL_FAIL}
setup:
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - ask: {acp: session/prompt, session: $s, as: turn, body: {prompt: [{type: text, text: Say hello and use no tools. $keyword}]}}
  - hear: {where: &end {type: {$oneOf: [turn_complete, turn_error]}}, unless: {type: permission_request}, or: the model used a tool}
  - outlast: 100
  - http: {request: PATCH /session/$s/metadata, body: {displayName: Fence}}
  - hear: {where: {data: {displayName: Fence}}}
steps:
  - heard:
      where: {update: {$oneOf: [agent_message_chunk, agent_thought_chunk, tool_call, tool_call_update]}}
      after: *end
      count: 0
