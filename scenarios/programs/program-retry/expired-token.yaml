name: A stream whose token is refused in a turn isn't asked for again and again
clause: program-retry
rule: 3
transports: sse
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.answer: {op: events, with: {http: {status: 401}}, optional: true}
  - daemon.sever: {how: close, channel: session-stream}
  - daemon.finish: {session: $s}
  - program.ends: any
  # It may have had two streams, and ask for each once more.
  - daemon.saw: {op: events, atMost: 4}
