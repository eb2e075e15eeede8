name: A frame without data yields no event, and ends nothing
clause: framing
rule: 1
transports: sse
each:
  comment: {raw: ": heartbeat\n\n"}
  id-with-empty-data: {raw: "id: 900\ndata:\n\n", rule: 10}
  other-fields: {raw: "retry: 10\nfuture: field\n\n\n\n"}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - daemon.emit: {session: $s, notes: before}
  - receive: {from: a, notes: before}
steps:
  - daemon.send: {session: $s, raw: $raw}
  - daemon.emit: {session: $s, notes: after}
  - receive: {from: a, notes: after, only: true}
