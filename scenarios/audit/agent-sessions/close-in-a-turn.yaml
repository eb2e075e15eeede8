name: Closing a session cancels its turn
clause: agent-sessions
rule: 7
transports: acp
setup:
  - connect: {as: main}
  - assume: {that: agent, is: {agentCapabilities: {sessionCapabilities: {close: {}}}}, or: the agent can't close sessions}
  - newSession: s
  - ask: {acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Count to 2000 and use no tools. HANG}]}}
  - hear: {update: agent_message_chunk, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model didn't start to count}
steps:
  - ask: {acp: session/close, session: $s, as: close}
  - hear:
      where: {$oneOf: [{to: session/prompt}, {type: end}]}
      is: {type: reply, message: {result: {stopReason: cancelled}}}
      unlessAlready: {data: {stopReason: {$oneOf: [end_turn, max_tokens, max_turn_requests, refusal]}}}
      or: the turn ended first
