name: When the daemon evicts a consumer, the consumer is told
clause: backlog
rule: 1
transports: sse
setup:
  - session: s
  # Keeps the session loaded, should the transport give up its whole connection.
  - bystander: POST /session/$s/resume
  - subscribe: {as: a, session: $s}
  - pause: a
steps:
  - daemon.emit: {session: $s, type: client_evicted, data: {reason: queue_overflow, droppedAfter: 1}, unnumbered: true}
  - daemon.sever: {channel: session-stream, how: end, optional: true}
  - daemon.emit: {session: $s, notes: missed}
  - receive: {from: a, notes: missed, or: error, orTold: true}
