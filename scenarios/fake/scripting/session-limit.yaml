name: One session too many is refused until another goes
clause: x-scripting
rule: 2
transports: acp-ws
daemon: {maxSessions: 1}
setup:
  - newSession: s
steps:
  - http: {request: POST /session, body: {}, status: 503, reply: {code: session_limit_exceeded}}
  - ask: {acp: session/new, rpcError: {data: {limit: 1}}}
  - hangUp: {}
  - daemon.open: {channel: websocket, count: 0}
  - http: {request: POST /session, body: {}, status: 200}
