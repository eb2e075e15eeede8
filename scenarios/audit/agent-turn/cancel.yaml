name: A turn is cancelled while the model speaks
clause: agent-turn
rule: 4
transports: acp
setup:
  - newSession: s
  - ask: {acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Count to 2000 and use no tools. HANG}]}}
  - hear: {update: agent_message_chunk, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model didn't start to count}
steps:
  - ask: {acp: session/cancel, session: $s, notify: true}
  # A real model may finish first. It can't in cancel-at-permission.yaml, which allows no other stop reason.
  - hear:
      to: session/prompt
      is: {message: {result: {stopReason: cancelled}}}
      unlessAlready: {data: {stopReason: {$oneOf: [end_turn, max_tokens, max_turn_requests, refusal]}}}
      or: the turn ended first
