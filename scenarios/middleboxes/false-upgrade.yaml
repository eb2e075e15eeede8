name: A 101 that doesn't complete the WebSocket handshake fails the call, and nothing is sent on its socket
clause: middleboxes
rule: 12
transports: acp-ws
# No row has a subprotocol that wasn't offered. That crashes Node 22's WebSocket, and leaves no verdict.
each:
  no-upgrade: {headers: {connection: Upgrade}}
  other-protocol: {headers: {connection: Upgrade, upgrade: h2c}}
  no-connection: {headers: {upgrade: websocket}}
  wrong-key: {headers: {connection: Upgrade, upgrade: websocket, sec-websocket-accept: AAAAAAAAAAAAAAAAAAAAAAAAAAA=}}
  unasked-extension: {headers: {connection: Upgrade, upgrade: websocket, sec-websocket-extensions: x-future}}
steps:
  - daemon.answer: {op: upgrade, with: {http: {status: 101, headers: $headers}}}
  - call: {request: any, status: [4xx, 5xx], error: any}
  - daemon.saw: upgrade
  - daemon.saw: {op: initialize, times: 0}
