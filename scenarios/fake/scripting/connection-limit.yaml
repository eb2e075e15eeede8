name: One connection too many is refused until another goes
clause: x-scripting
rule: 2
transports: acp-ws
daemon: {maxConnections: 1}
setup:
  - connect: {as: main}
steps:
  - http:
      request: POST /acp
      body: &initialize {jsonrpc: '2.0', id: 0, method: initialize, params: {}}
      status: 503
      replyHeaders: {Retry-After: 5}
  - connect: {as: second, handshake: false}
  - post: {by: second, message: *initialize}
  - hear: {by: second, type: reply, is: {message: {error: {code: -32603}}}}
  - hear: {by: second, type: end, is: {code: 1013}}
  - hangUp: {}
  - daemon.open: {channel: websocket, count: 0}
  - http: {request: POST /acp, body: *initialize, status: 200}
