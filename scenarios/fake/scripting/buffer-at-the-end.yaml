name: What a proxy's buffer holds arrives only if the stream ends in good order
clause: x-scripting
rule: 5
transports: rest
each:
  end: {how: end, arrived: 1}
  close: {how: close, arrived: 0}
setup:
  - newSession: s
  - hear: {where: {retry: 3000}}
steps:
  - daemon.framing: {buffer: 1000}
  - daemon.emit: {session: $s, type: kept, data: {}}
  - daemon.sever: {channel: session-stream, how: $how}
  - hear: end
  - heard: {type: kept, count: $arrived}
