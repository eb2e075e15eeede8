name: A consumer that passes its limit loses its socket
clause: x-scripting
rule: 2
transports: rest
daemon: {maxQueued: 100}
setup:
  - newSession: {as: s, listen: false}
steps:
  - daemon.hold: {op: events, stage: body, times: 1}
  - listen: {session: $s, query: maxQueued=16}
  - daemon.emit: {session: $s, count: 17}
  - daemon.release: events
  - hear: {type: end, is: {how: cut}}
