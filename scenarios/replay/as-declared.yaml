name: A cursor is honoured if supportsReplay is true, and ignored if it is false
clause: replay
setup:
  - session: s
  - daemon.emit: {session: $s, notes: seen, bindId: cursor}
  - daemon.emit: {session: $s, notes: missed}
steps:
  - subscribe: {as: a, session: $s, lastEventId: $cursor}
  - daemon.emit: {session: $s, notes: live}
  - receive: {from: a, notes: [missed, live]}
    when: replay
  - receive: {from: a, notes: live}
    when: no-replay
