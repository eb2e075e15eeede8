name: A loaded session's conversation is replayed
clause: agent-sessions
rule: 3
transports: acp
setup:
  - connect: {as: author}
  - assume: {that: agent, is: {agentCapabilities: {loadSession: true}}, or: the agent can't load sessions}
  - newSession: {by: author, as: s}
  - ask: {by: author, acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Say hello and use no tools. SAY_HELLO}]}}
  - hear: {by: author, update: agent_message_chunk, unless: {to: session/prompt}, or: the model said nothing}
  - hear: {by: author, to: session/prompt, where: {data: {}}, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model used a tool}
  - hangUp: {by: author, politely: true}
steps:
  # A server may open the session's stream before the load or after it.
  - listen: {session: $s, as: early, status: any}
    when: acp-http
  - ask: {acp: session/load, session: $s, eventually: true}
  - listen: {session: $s, as: late, status: any}
  - hear: {update: user_message_chunk, is: {data: {sessionId: $s}}, acpSchema: true}
  - hear: {update: agent_message_chunk, is: {data: {sessionId: $s}}, acpSchema: true}
