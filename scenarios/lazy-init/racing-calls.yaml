name: Calls that race share one initialize
clause: lazy-init
rule: 2
each:
  slow-initialize: {transports: acp, held: initialize}
  slow-upgrade: {transports: acp-ws, held: upgrade}
  slow-reply-stream: {transports: acp-http, held: connection-stream, edition: 3}
steps:
  - daemon.hold: $held
  - start: {as: c1, request: any}
  - start: {as: c2, request: any}
  - daemon.saw: $held
  - start: {as: c3, request: any}
  - daemon.saw: {op: $held, times: 1}
  - daemon.release: $held
  - repeat: {times: 3, steps: [await: c$i]}
  - daemon.saw: {op: initialize, times: 1}
