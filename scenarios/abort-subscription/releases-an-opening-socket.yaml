name: On REST, a subscription that is aborted before its stream opens releases its socket
clause: abort-subscription
rule: 3
edition: 3
transports: rest
setup:
  - session: s
  - daemon.hold: events
  - subscribe: {as: a, session: $s, live: false}
  - daemon.saw: events
  - abort: a
  - ends: {from: a, with: [clean, error]}
steps:
  - daemon.release: events
  - outlast: 20
  - daemon.open: {channel: session-stream, count: 0}
