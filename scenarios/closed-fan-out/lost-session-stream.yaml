name: When only a session's stream is lost, its subscription fails or misses nothing
clause: closed-fan-out
rule: 6
transports: sse
each:
  once: {again: 0, how: reset}
  # The second loss comes before any event, so the same cursor must serve twice.
  twice: {again: 1, how: reset}
  cut: {again: 0, how: close, edition: 3}
setup:
  - session: s
  # Keeps the session loaded, should the transport give up its whole connection.
  - bystander: POST /session/$s/resume
  - subscribe: {as: a, session: $s}
  - daemon.emit: {session: $s, notes: before}
  - receive: {from: a, notes: before}
steps:
  - daemon.answer: {op: events, optional: true, with: {drop: reset}, times: $again}
  - daemon.hold: {op: events, optional: true}
  - daemon.sever: {channel: session-stream, how: $how}
  - daemon.emit: {session: $s, notes: [missed, later]}
  - daemon.release: events
  - receive: {from: a, notes: [missed, later], or: error}
