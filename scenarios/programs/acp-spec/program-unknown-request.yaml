name: A request that a program doesn't know is answered with -32601
clause: acp-spec
rule: 6
transports: acp
each:
  text-id: {id: r7}
  zero-id: {id: 0}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.send: {session: $s, rpc: {jsonrpc: "2.0", id: $id, method: _future/ask, params: {sessionId: $s}}}
  - daemon.saw: {rpcId: $id, body: {code: -32601}}
