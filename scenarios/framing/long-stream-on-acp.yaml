name: A session's stream on acp-http has no limit on its total size
clause: framing
rule: 12
edition: 3
transports: acp-http
slow: true
setup:
  - session: s
  - subscribe: {as: a, session: $s}
steps:
  - repeat: {times: 72, steps: [daemon.emit: {session: $s, notes: n$i, size: 262144}, receive: {from: a, notes: n$i}]}
