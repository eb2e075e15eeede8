name: A JSON-RPC error keeps its code, message and data, and ends nothing else
clause: acp-calls
rule: 3
typed: only
transports: acp
each:
  bare: {rpc: {code: -32603, message: 'Failed: "disk" full'}}
  with-fields: {rpc: {code: -32602, message: Not now, data: {errorKind: path_not_found, limit: 0}}}
  with-text: {rpc: {code: -32603, message: Not now, data: a stack trace}}
  auth-required: {rpc: {code: -32000, message: Sign in first}}
  own-code: {rpc: {code: 4711, message: Over budget}}
setup:
  - call: any
  - daemon.answer: {op: new-session, with: {error: {rpc: $rpc}}, times: 1}
steps:
  - call: {request: session/new, rpcError: $rpc}
  - call: {request: session/new, reply: {sessionId: {$type: string}}}
