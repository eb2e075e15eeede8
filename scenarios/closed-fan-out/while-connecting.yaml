name: Calls fail when the connection dies just before or just after initialize
clause: closed-fan-out
rule: 5
edition: 3
typed: 8
each:
  upgrade: {typed: never, transports: acp-ws, held: upgrade}
  reply-stream: {transports: acp-http, held: connection-stream}
setup:
  - daemon.hold: $held
  - start: {as: first, request: any}
  - start: {as: second, request: any}
  - daemon.saw: $held
steps:
  - daemon.reach: refuse
  - daemon.sever: reset
  - await: {call: first, error: any}
  - await: {call: second, error: any}
