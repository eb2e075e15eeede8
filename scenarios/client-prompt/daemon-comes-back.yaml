name: The client's prompt fails, or gives the turn's real end, if the daemon is away for a moment
clause: client-prompt
rule: 1
transports: rest
edition: 3
setup:
  - session: s
  - prompt: {as: turn, session: $s, text: HANG}
  - daemon.saw: prompt
  - daemon.open: {channel: session-stream, count: 1}
steps:
  - daemon.reach: refuse
  - daemon.sever: reset
  - outlast: 400
  - daemon.finish: {session: $s, stopReason: max_tokens}
  - daemon.reach: up
  # The daemon's `retry` field suggests a wait of 3 s.
  - await: {call: turn, error: any, status: any, reply: {stopReason: max_tokens}}
    withinMs: 10000
