name: A consumer that nears its limit is warned once
clause: x-scripting
rule: 2
transports: rest
daemon: {maxQueued: 100}
setup:
  - newSession: {as: s, listen: false}
steps:
  - daemon.hold: {op: events, stage: body, times: 1}
  - listen: {session: $s, query: maxQueued=16}
  - daemon.emit: {session: $s, count: 16}
  - daemon.release: events
  - hear: {type: slow_client_warning, is: {data: {queueSize: 12, threshold: frames}}}
  - heard: {type: session_update, before: {type: slow_client_warning}, count: 12}
  - repeat: {times: 16, steps: [hear: session_update]}
  - daemon.kill
  - hear: session_died
  - heard: {after: {type: slow_client_warning}, before: {type: session_died}, count: 4}
