name: A shutdown ends streams in good order, and then refuses connections
clause: x-scripting
rule: 5
transports: rest
setup:
  - newSession: s
steps:
  - daemon.shutdown
  - hear: session_died
  - hear: {type: end, is: {how: clean}}
  - call: {request: GET /health, error: closed}
