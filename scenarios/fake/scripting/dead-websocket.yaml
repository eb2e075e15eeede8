name: A WebSocket on a dead path keeps its session
clause: x-scripting
rule: 5
transports: acp-ws
setup:
  - newSession: s
steps:
  - daemon.sever: {channel: websocket, how: black-hole}
  - hangUp: {}
  - http: {request: POST /session/$s/heartbeat, body: {}, status: 200}
  - daemon.sever: {channel: websocket, how: reset}
  - http: {request: POST /session/$s/heartbeat, body: {}, status: 404}
