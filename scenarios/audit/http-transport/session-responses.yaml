name: A request about a session is answered on its stream
clause: http-transport
rule: 15
transports: acp-http
each:
  set-mode: {method: session/set_mode, params: {modeId: default}, offered: {}}
  close: {method: session/close, params: {}, offered: {agentCapabilities: {sessionCapabilities: {close: {}}}}}
setup:
  - connect: {as: main}
  - assume: {that: agent, is: $offered, or: the agent lacks the method}
  - newSession: s
steps:
  - ask: {acp: $method, session: $s, params: $params, as: call}
  - hear:
      to: $method
      where: {message: {$not: {error: {code: -32601}}}}
      is: {stream: session}
      unless: {to: $method}
      or: the agent lacks the method
