name: Closing one session ends no other's subscription
clause: session-end
rule: 3
edition: 3
setup:
  - session: s
  - session: t
  - subscribe: {as: ending, session: $s}
  - subscribe: {as: other, session: $t}
steps:
  - call: DELETE /session/$s
  - call: POST /session/$t/heartbeat
  - daemon.emit: {session: $t, notes: after}
  - receive: {from: other, notes: after}
