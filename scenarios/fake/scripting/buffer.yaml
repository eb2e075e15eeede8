name: A proxy's buffer keeps events until it fills or is lifted
clause: x-scripting
rule: 5
transports: rest
setup:
  - newSession: s
  - hear: {where: {retry: 3000}}
steps:
  - daemon.framing: {buffer: 1000}
  - daemon.emit: {session: $s, type: kept, data: {}}
  - daemon.emit: {session: $s, notes: [filler], size: 1000}
  - hear: kept
  - daemon.emit: {session: $s, type: again, data: {}}
  - daemon.framing: {}
  - hear: again
