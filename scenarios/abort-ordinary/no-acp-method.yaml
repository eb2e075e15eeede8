name: A call that has no ACP method can be aborted too
clause: abort-ordinary
rule: 1
edition: 3
transports: acp
setup:
  # A transport that never reaches the daemon would pass the next step too.
  - call: {request: any, reply: $anyReply}
  - call: {request: GET /health, mayRefuse: true}
  - daemon.hold: health
  - start: {as: slow, request: GET /health}
  - daemon.saw: {op: health, atLeast: 2}
steps:
  - abort: slow
  - await: {call: slow, error: aborted}
