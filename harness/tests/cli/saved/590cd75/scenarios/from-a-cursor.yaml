name: A cursor yields exactly the later events, then replay_complete, then live ones
clause: replay
transports: sse
needsReplay: true
each:
  zero: {cursor: 0, replayed: [one, two, three]}
  middle: {cursor: $first, replayed: [two, three]}
  one-behind: {cursor: $second, replayed: [three]}
setup:
  - session: s
  - daemon.emit: {session: $s, notes: one, bindId: first}
  - daemon.emit: {session: $s, notes: two, bindId: second}
  - daemon.emit: {session: $s, notes: three}
steps:
  - subscribe: {as: a, session: $s, lastEventId: $cursor}
  - daemon.emit: {session: $s, notes: live}
  - receive: {from: a, notes: $replayed}
  - next: {from: a, is: {$contains: replay_complete}}
  - receive: {from: a, notes: live}
