name: The client's prompt outlives its event stream
clause: client-prompt
rule: 6
transports: rest
each:
  ended: {how: end}
  reset: {how: reset}
  cut: {how: close, edition: 3}
setup:
  - session: s
  - prompt: {as: turn, session: $s, text: HANG}
  - daemon.saw: prompt
  - daemon.open: {channel: session-stream, count: 1}
steps:
  - daemon.sever: {how: $how, channel: session-stream}
  - daemon.finish: {session: $s, stopReason: max_tokens}
  # The daemon's `retry` field suggests a wait of 3 s.
  - await: {call: turn, reply: {stopReason: max_tokens}}
    withinMs: 10000
