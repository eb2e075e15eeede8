name: An unknown request that belongs to no session is answered with -32601
clause: acp-spec
rule: 6
edition: 3
transports: acp
setup:
  - call: any
  - daemon.open: {channel: connection-stream, count: 1}
    when: acp-http
steps:
  - daemon.send: {rpc: {jsonrpc: "2.0", id: r7, method: _future/ask, params: {}}}
  - daemon.saw: {rpcId: r7, body: {code: -32601}}
