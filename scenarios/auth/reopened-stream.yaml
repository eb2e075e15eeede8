name: The token is on a stream that is opened again
clause: auth
rule: 1
edition: 3
each:
  session: {transports: sse, channel: session-stream}
  connection: {transports: acp-http, channel: connection-stream}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - next: {from: a, containing: Hello}
steps:
  - daemon.sever: {how: end, channel: $channel}
  # A client need not open it again, so there is nothing to wait for.
  - outlast: 300
  - daemon.saw: {authorized: false, times: 0}
