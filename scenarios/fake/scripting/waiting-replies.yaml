name: A connection ends when too many replies wait for its stream
clause: x-scripting
rule: 2
transports: acp-http
daemon: {}
setup:
  - connect: {as: main, handshake: false}
  - ask: {acp: initialize}
steps:
  - repeat:
      times: 257
      steps:
        - post: {message: &call {jsonrpc: '2.0', id: 1, method: authenticate, params: {}}, status: 202}
  - post: {message: *call, status: 404}
