name: A write doesn't go out on a socket that its server has given up
clause: liveness
rule: 9
transports: rest
long: true
setup:
  - daemon.answer: {op: health, with: {http: {headers: {connection: keep-alive, keep-alive: "timeout=2, max=100"}}}}
  - call: GET /health
steps:
  - outlast: 1500
  # The client can't see this, just as it can't see a close that is still on its way.
  - daemon.sever: {how: black-hole, channel: idle, optional: true}
  - call: {request: POST /session, body: {sessionScope: thread}, status: 2xx}
