name: A call can be aborted while it connects, and a call that waits with it goes on
clause: abort-ordinary
rule: 1
each:
  initialize: {transports: acp, held: initialize}
  upgrade: {transports: acp-ws, held: upgrade}
  reply-stream: {transports: acp-http, held: connection-stream, edition: 3}
setup:
  - daemon.hold: $held
  - start: {as: first, request: any}
  - daemon.saw: $held
  - start: {as: second, request: any}
steps:
  - abort: first
  - await: {call: first, error: aborted}
  - daemon.release: $held
  - await: {call: second, status: 2xx}
