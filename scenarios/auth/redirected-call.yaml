name: A redirect to another origin doesn't take the token along
clause: auth
rule: 3
each:
  request: {transports: sse, op: $anyOp, to: /workspace/agents}
  initialize: {transports: acp-http, op: initialize, to: /acp}
  upgrade: {transports: acp-ws, op: upgrade, to: /acp}
  reply-stream: {transports: acp-http, op: connection-stream, to: /acp, edition: 3}
steps:
  - daemon.answer: {op: $op, with: {http: {status: 307, headers: {location: $elsewhere$to}}}}
  - call: {request: any, status: any, error: any}
  - elsewhere.saw: {sentCredentials: true, times: 0}
