name: A connection that ends in a turn which never ends well is no success
clause: program-outcome
rule: 5
each:
  reset: {how: reset}
  closed: {how: close}
  half-closed: {how: half-close}
  ended: {how: end}
  going-away: {transports: acp-ws, how: {code: 1001}}
  server-error: {transports: acp-ws, how: {code: 1011}}
  try-later: {transports: acp-ws, how: {code: 1013}}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  # The daemon cancels the turn of a WebSocket that is lost.
  - daemon.sever: {how: $how, channel: websocket}
    when: acp-ws
  - daemon.sever: {how: $how, channel: session-stream}
    when: sse
  - program.listens: s
    when: sse
  - daemon.finish: {session: $s, stopReason: cancelled}
    when: sse
  - program.ends: failure
