name: On ACP, a connection that completes after dispose leaves `connected` false
clause: connected
rule: 3
edition: 3
each:
  initialize: {transports: acp, held: initialize}
  upgrade: {transports: acp-ws, held: upgrade}
setup:
  - daemon.hold: $held
  - start: {as: first, request: any}
  - daemon.saw: $held
steps:
  - dispose
  - daemon.release: $held
  - outlast: 50
  - state: {connected: false}
