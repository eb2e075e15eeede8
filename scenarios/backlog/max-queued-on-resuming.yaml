name: A REST stream that is opened again keeps its maxQueued
clause: backlog
rule: 2
edition: 3
transports: rest
setup:
  - session: s
  - subscribe: {as: a, session: $s, maxQueued: 16}
  - daemon.saw: {op: events, params: {maxQueued: 16}}
  - daemon.emit: {session: $s, notes: before}
  - receive: {from: a, notes: before}
steps:
  - daemon.sever: {how: end, channel: session-stream}
  # A transport need not open it again, so there is nothing to wait for.
  - outlast: 300
  - daemon.saw: {op: events, params: {maxQueued: {$absent: true}}, times: 0}
