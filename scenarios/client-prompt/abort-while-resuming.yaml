name: An abort cancels the turn while the prompt's stream is being opened again
clause: client-prompt
rule: 3
edition: 3
transports: rest
setup:
  - session: s
  - prompt: {as: turn, session: $s, text: HANG}
  - daemon.saw: prompt
  - daemon.open: {channel: session-stream, count: 1}
  - daemon.hold: events
  - daemon.sever: {how: reset, channel: session-stream}
  # The daemon's `retry` field suggests a wait of 3 s.
  - daemon.saw: {op: events, atLeast: 2}
    withinMs: 10000
steps:
  - abort: turn
  - await: {call: turn, error: aborted}
  - daemon.saw: {op: {$oneOf: [remove-pending-prompt, cancel]}, session: $s}
