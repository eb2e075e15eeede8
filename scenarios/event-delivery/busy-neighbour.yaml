name: A busy subscriber doesn't hold up the others
clause: event-delivery
rule: 7
setup:
  - session: s
  - session: t
  - subscribe: {as: busy, session: $s}
  - subscribe: {as: keen, session: $t}
  - pause: busy
steps:
  - daemon.emit: {session: $s, count: 10}
  - daemon.emit: {session: $t, notes: through}
  - receive: {from: keen, notes: through}
  - receive: {from: busy, count: 10}
