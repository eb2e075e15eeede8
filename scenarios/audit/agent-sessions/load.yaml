name: Another connection loads a session
clause: agent-sessions
transports: acp-ws
each:
  schema: {rule: 2, judge: {heard: {to: session/load, acpSchema: true}}}
  # Only a WebSocket has both in one order.
  order:
    rule: 4
    judge: {heard: {inOrder: [{update: user_message_chunk}, {to: session/load}]}}
setup:
  - connect: {as: author}
  - assume: {that: agent, is: {agentCapabilities: {loadSession: true}}, or: the agent can't load sessions}
  - newSession: {by: author, as: s}
  - ask: {by: author, acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Say hello and use no tools. SAY_HELLO}]}}
  - hear: {by: author, to: session/prompt, where: {data: {}}, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model used a tool}
  - hangUp: {by: author, politely: true}
  - ask: {acp: session/load, session: $s, eventually: true}
steps:
  - $judge
