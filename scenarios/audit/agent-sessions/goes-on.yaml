name: A conversation goes on over another connection
clause: agent-sessions
rule: 5
each:
  load: {transports: acp-http, method: session/load, offered: {loadSession: true}}
  resume: {transports: acp-ws, method: session/resume, offered: {sessionCapabilities: {resume: {}}}}
setup:
  - connect: {as: author}
  - assume: {that: agent, is: {agentCapabilities: $offered}, or: the agent lacks the method}
  - newSession: {by: author, as: s}
  - ask: {by: author, acp: session/prompt, session: $s, as: first, params: &hello {prompt: [{type: text, text: Say hello and use no tools. SAY_HELLO}]}}
  - hear: {by: author, to: session/prompt, where: {data: {}}, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model used a tool}
  - hangUp: {by: author, politely: true}
  - ask: {acp: $method, session: $s, eventually: true}
  - listen: {session: $s}
steps:
  - ask: {acp: session/prompt, session: $s, id: second, as: second, params: *hello}
  - hear:
      to: session/prompt
      is: {message: {result: {stopReason: {$type: string}}}}
      unless: {type: permission_request}
      or: the model used a tool
