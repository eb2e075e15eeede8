name: The client's prompt outlives a stream that is reset a dozen times
clause: client-prompt
rule: 6
edition: 3
transports: rest
long: true
setup:
  - session: s
  - prompt: {as: turn, session: $s, text: HANG}
  - daemon.saw: prompt
  - daemon.open: {channel: session-stream, count: 1}
steps:
  - repeat:
      times: 12
      steps:
        - daemon.emit: {session: $s, notes: n$i}
        - outlast: 1000
        - daemon.sever: {how: reset, channel: session-stream}
        - daemon.open: {channel: session-stream, count: 1}
          withinMs: 10000
  - daemon.finish: {session: $s, stopReason: max_tokens}
  - await: {call: turn, reply: {stopReason: max_tokens}}
