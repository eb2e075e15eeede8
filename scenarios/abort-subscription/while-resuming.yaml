name: A subscription can be aborted while its stream is being opened again
clause: abort-subscription
rule: 1
edition: 3
transports: sse
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - daemon.emit: {session: $s, notes: before}
  - receive: {from: a, notes: before}
  - daemon.hold: {op: events, optional: true}
  - daemon.sever: {how: reset, channel: session-stream}
  - outlast: 100
steps:
  - abort: a
  # A transport that doesn't resume has failed the subscription already.
  - ends: {from: a, with: [clean, error]}
