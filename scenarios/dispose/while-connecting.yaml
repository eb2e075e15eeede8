name: On ACP, dispose fails a call that is still connecting
clause: dispose
rule: 2
typed: 5
each:
  initialize: {transports: acp, held: initialize}
  upgrade: {typed: never, transports: acp-ws, held: upgrade}
  reply-stream: {transports: acp-http, held: connection-stream, edition: 3}
setup:
  - daemon.hold: $held
  - start: {as: first, request: any}
  - daemon.saw: $held
steps:
  - dispose
  - await: {call: first, error: closed}
