name: A plain turn
clause: agent-turn
transports: acp
each:
  stop-reason: {rule: 1, judge: {heard: {to: session/prompt, acpSchema: true}}}
  updates:
    rule: 2
    judge: {heard: {type: session_update, acpSchema: true, each: {message: {jsonrpc: "2.0", id: {$absent: true}, params: {sessionId: $s}}}}}
setup:
  - newSession: s
  - ask: {acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Say hello and use no tools. SAY_HELLO}]}}
steps:
  - hear: {to: session/prompt, where: {data: {}}, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model used a tool}
  - $judge
