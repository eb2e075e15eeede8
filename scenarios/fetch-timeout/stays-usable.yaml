name: A timeout gives its own error, takes no other call with it, and its late reply does no harm
clause: fetch-timeout
rule: {rest: 2, acp: 4}
setup:
  - session: s
  - daemon.hold: context
  # On a slow machine, the time may be up before the request is sent.
  - daemon.hold: {op: $anyOp, optional: true}
  - start: {as: patient, request: GET /session/$s/context, timeoutMs: 0}
  - daemon.saw: context
steps:
  - call: {request: any, timeoutMs: 30, error: [timeout, aborted]}
  - daemon.release: $anyOp
  - daemon.release: context
  - await: {call: patient, reply: {sessionId: $s}}
  - call: POST /session/$s/heartbeat
