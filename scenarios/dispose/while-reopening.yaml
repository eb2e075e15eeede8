name: On acp-http, a stream that is being opened again doesn't outlive dispose
clause: dispose
rule: 4
edition: 3
transports: acp-http
each:
  session: {op: events, channel: session-stream}
  connection: {op: connection-stream, channel: connection-stream}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - next: {from: a, containing: Hello}
  - daemon.hold: {op: $op, optional: true}
  - daemon.sever: {how: end, channel: $channel}
  - outlast: 100
steps:
  - dispose
  - daemon.release: $op
  - outlast: 100
  - daemon.open: {channel: $channel, count: 0}
