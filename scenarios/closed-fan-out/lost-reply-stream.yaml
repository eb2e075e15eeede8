name: When the stream on which a reply is due is lost, the call fails or gets its reply
clause: closed-fan-out
rule: 10
typed: 8
transports: acp-http
each:
  connection-reset: {op: $anyOp, request: any, body: null, channel: connection-stream, how: reset}
  connection-ended: {op: $anyOp, request: any, body: null, channel: connection-stream, how: end}
  session-reset: {op: prompt, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}, channel: session-stream, how: reset}
  session-ended: {op: prompt, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}, channel: session-stream, how: end}
  connection-cut: {op: $anyOp, request: any, body: null, channel: connection-stream, how: close, edition: 3}
  session-cut: {op: prompt, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}, channel: session-stream, how: close, edition: 3}
setup:
  - session: s
  - daemon.hold: $op
  - start: {as: due, request: $request, body: $body}
  - daemon.saw: $op
  - daemon.open: {channel: $channel, count: 1}
steps:
  - daemon.sever: {channel: $channel, how: $how}
  - daemon.release: $op
  - await: {call: due, status: 2xx, error: any}
