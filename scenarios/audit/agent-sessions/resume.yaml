name: Another connection resumes a session
clause: agent-sessions
transports: acp-ws
each:
  schema: {rule: 2, judge: {heard: {to: session/resume, acpSchema: true}}}
  no-replay:
    rule: 6
    judge:
      heard:
        where: {update: {$oneOf: [user_message_chunk, agent_message_chunk]}}
        before: {to: session/resume, message: {result: {}}}
        count: 0
setup:
  - connect: {as: author}
  - assume: {that: agent, is: {agentCapabilities: {sessionCapabilities: {resume: {}}}}, or: the agent can't resume sessions}
  - newSession: {by: author, as: s}
  - ask: {by: author, acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Say hello and use no tools. SAY_HELLO}]}}
  - hear: {by: author, to: session/prompt, where: {data: {}}, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model used a tool}
  - hangUp: {by: author, politely: true}
  - ask: {acp: session/resume, session: $s, eventually: true}
steps:
  - $judge
