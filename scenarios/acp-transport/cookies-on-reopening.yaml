name: A stream that is opened again has the cookie too
clause: acp-transport
rule: 3
edition: 3
transports: acp-http
each:
  connection-stream: {op: connection-stream, channel: connection-stream}
  session-stream: {op: events, channel: session-stream}
setup:
  - daemon.framing: {cookie: true}
  - session: s
  - subscribe: {as: a, session: $s}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - next: {from: a, containing: Hello}
  - daemon.saw: {op: $op, headers: {cookie: {$contains: affinity=one}}}
steps:
  - daemon.sever: {how: end, channel: $channel}
  # A client need not open it again, so there is nothing to wait for.
  - outlast: 300
  - daemon.saw: {op: $op, headers: {cookie: {$absent: true}}, times: 0}
