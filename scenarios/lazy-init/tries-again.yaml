name: After a failed attempt, the next call tries again
clause: lazy-init
level: should
each:
  reset: {transports: acp, op: initialize, with: {drop: reset}}
  error-reply: {transports: acp, op: initialize, with: {error: {}}}
  server-error: {transports: acp-http, op: initialize, with: {http: {status: 500}}}
  refused-upgrade: {transports: acp-ws, op: upgrade, with: {http: {status: 503}}}
steps:
  - daemon.answer: {op: $op, with: $with, times: 1}
  - call: {request: GET /workspace/agents, status: any, error: any}
  - call: {request: GET /workspace/agents, status: 2xx}
