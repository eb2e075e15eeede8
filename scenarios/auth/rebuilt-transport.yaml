name: The token is on all that the wrapper sends after a rebuild
clause: auth
rule: 1
edition: 3
typed: never
transports: acp-ws
each:
  preferred: {refusals: 0}
  rest-fallback: {refusals: 9}
setup:
  - transport: {via: auto-reconnect}
  - call: {request: any, reply: $anyReply}
  - daemon.answer: {op: upgrade, times: $refusals, optional: true, with: {http: {status: 503}}}
  - daemon.answer: {op: get-agent, with: {drop: reset}, times: 1}
steps:
  - call: {request: GET /workspace/agents/dropped, status: any, error: any}
  - call: {request: any, status: any, error: any}
  - daemon.saw: {authorized: false, times: 0}
