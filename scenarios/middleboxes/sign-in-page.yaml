name: A web page in place of the daemon's answer fails the call
clause: middleboxes
rule: 5
each:
  upgrade: {transports: acp-ws, op: upgrade}
  initialize: {transports: acp-http, op: initialize}
  post: {transports: acp-http, op: $anyOp}
  reply-stream: {transports: acp-http, op: connection-stream, edition: 3}
steps:
  - daemon.answer: {op: $op, with: {http: {status: 200, headers: {content-type: text/html}, body: <p>Sign in</p>}}}
  - call: {request: any, status: [4xx, 5xx], error: any}
  - daemon.saw: $op
