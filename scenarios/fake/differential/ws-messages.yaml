name: A WebSocket takes one `initialize`, first, and messages of up to 10 MiB
clause: x-differential
daemon: {}
transports: acp-ws
slow: true
steps:
  - connect: {as: early, handshake: false}
  - ask: {by: early, acp: session/new, exactly: true, rpcError: {code: -32600}}
  - hear: {by: early, type: end, is: {code: 1002}}

  - ask: {acp: initialize, params: {protocolVersion: 1}, rpcError: {code: -32601}}

  # The padding makes a message of exactly 10 MiB, and then one of a byte more.
  - post: {message: {jsonrpc: "2.0", id: 9, method: large, params: {pad: {$repeat: {text: " ", times: 10485699}}}}}
  - hear: {to: large, is: {message: {error: {code: -32601}}}}
  - post: {message: {jsonrpc: "2.0", id: 9, method: large, params: {pad: {$repeat: {text: " ", times: 10485700}}}}}
  - hear: {type: end, is: {code: 1009}}
