name: Replies on the connection's stream survive the same framing as events
clause: framing
rule: 1
transports: acp-http
each:
  every-byte-a-chunk: {framing: {chunk: 1}}
  crlf-and-comments: {framing: {lineEnd: crlf, comments: true, multiline: true}}
  no-space: {framing: {noSpace: true}, edition: 3}
setup:
  - daemon.answer: {op: $anyOp, with: {result: {sessions: [], nextCursor: é中🦀}}}
  # Twice, so that a client which can't repeat a call isn't blamed for framing.
  - repeat: {times: 2, steps: [call: {request: any, reply: {nextCursor: é中🦀}}]}
steps:
  - daemon.framing: $framing
  - call: {request: any, reply: {nextCursor: é中🦀}}
