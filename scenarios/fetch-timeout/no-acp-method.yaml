name: The timeout also ends a call that has no ACP method
clause: fetch-timeout
rule: 1
edition: 3
transports: acp
setup:
  # A transport that never reaches the daemon would pass the next step too.
  - call: {request: any, reply: $anyReply}
  - call: {request: GET /health, mayRefuse: true}
  - daemon.saw: health
steps:
  # On a slow machine, the time may be up before the request is sent.
  - daemon.hold: {op: health, optional: true}
  - call: {request: GET /health, timeoutMs: 50, error: any, notBeforeMs: 40}
