name: After a failed attempt, the next call tries again
clause: lazy-init
rule: 3
each:
  reset: {transports: acp, op: initialize, with: {drop: reset}, pauseMs: 0}
  # The daemon closes a WebSocket that goes on after the refusal, and the next call shouldn't race that.
  error-reply: {transports: acp, op: initialize, with: {error: {}}, pauseMs: 150}
  server-error: {transports: acp-http, op: initialize, with: {http: {status: 500}}, pauseMs: 0}
  refused-upgrade: {transports: acp-ws, op: upgrade, with: {http: {status: 503}}, pauseMs: 0}
  dropped-upgrade: {transports: acp-ws, op: upgrade, with: {drop: reset}, pauseMs: 0, edition: 3}
steps:
  - daemon.answer: {op: $op, with: $with, times: 1}
  - call: {request: any, status: any, error: any}
  - outlast: $pauseMs
  - call: {request: any, status: 2xx}
