name: A transport whose wire is refused doesn't move to another
clause: fallback
rule: 1
each:
  upgrade: {transports: acp-ws, op: upgrade}
  initialize: {transports: acp-http, op: initialize}
  rest-route: {transports: rest, op: $anyOp}
  reply-stream: {transports: acp-http, op: connection-stream, edition: 3}
steps:
  - daemon.answer: {op: $op, with: {http: {status: 404}}}
  - call: {request: any, status: any, error: any}
  - call: {request: any, status: any, error: any}
  - daemon.saw: {op: $anyOp, wire: {$not: $transport}, times: 0}
