name: Replies on the connection's stream survive the same framing as events
clause: framing
transports: acp-http
each:
  every-byte-a-chunk: {framing: {chunk: 1}}
  crlf-and-comments: {framing: {lineEnd: crlf, comments: true, multiline: true}}
setup:
  - call: GET /workspace/agents
steps:
  - daemon.framing: $framing
  - daemon.answer: {op: list-agents, with: {result: {text: é中🦀}}}
  - call: {request: GET /workspace/agents, reply: {text: é中🦀}}
